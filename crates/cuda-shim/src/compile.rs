//! From a kernel's source to a function in this process.

use std::collections::BTreeMap;
use std::error::Error;
use std::ffi::c_void;
use std::fs;
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};

use libloading::Library;

use crate::Fault;

/// A kernel, loaded for the life of the process.
#[derive(Clone, Copy, Debug)]
pub struct Compiled {
    /// Runs a `Thread`, with a word for each parameter.
    pub run: unsafe extern "C" fn(*const c_void, *const u64),
    pub threads: u32,
    pub parameters: usize,
}

/// Compiles each source once, however many tests ask for it at the same time.
pub fn compile(source: &str) -> Result<Compiled, Fault> {
    type Slot = Arc<OnceLock<Result<Compiled, Fault>>>;
    static CACHE: Mutex<BTreeMap<String, Slot>> = Mutex::new(BTreeMap::new());
    let slot = CACHE.lock().expect("nothing panics").entry(source.into()).or_default().clone();
    slot.get_or_init(|| build(source).map_err(|error| Fault::Compile(error.to_string()))).clone()
}

fn build(source: &str) -> Result<Compiled, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let (input, output) = (folder.path().join("kernel.cpp"), folder.path().join("kernel.so"));
    fs::write(&input, [include_str!("prelude.hpp"), source, "\nEXPORT_KERNEL\n"].concat())?;

    let mut command = Command::new(env!("SHIM_COMPILER"));
    // As on the GPU, only `fma` fuses. The loader would share an inline variable among kernels.
    command.args(["-std=c++17", "-O1", "-ffp-contract=off", "-fvisibility-inlines-hidden"]);
    command.args(["-fno-exceptions", "-shared", "-fPIC", "-nodefaultlibs", "-pipe"]);
    #[cfg(target_arch = "x86_64")]
    command.args(is_x86_feature_detected!("fma").then_some("-mfma"));
    let result = command.arg(input).arg("-o").arg(&output).args(["-lm", "-lc"]).output()?;
    if !result.status.success() {
        return Err(String::from_utf8_lossy(&result.stderr).into());
    }

    // SAFETY: the library was built just above and has no initialisers. `EXPORT_KERNEL` gives the
    // symbols these types, and they stay valid because the library is leaked.
    unsafe {
        let library = Box::leak(Box::new(Library::new(&output)?));
        let [threads, parameters] = **library.get::<*const [u32; 2]>("shim_signature")?;
        Ok(Compiled { run: *library.get("shim_run")?, threads, parameters: parameters as usize })
    }
}
