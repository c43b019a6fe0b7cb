//! Intel's MKL, loaded at run time, on one thread, with one descriptor for all the rows.

#![allow(unsafe_code, reason = "calls C")]

use std::ffi::{CStr, c_int, c_long, c_void};
use std::ptr::null_mut;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use libloading::Library;

use crate::jobs::{Precise, Transforms};
use crate::runner::Runner;

const SEQUENTIAL: c_int = 1;
const COMPLEX: c_int = 32;
const NUMBER_OF_TRANSFORMS: c_int = 7;
const PLACEMENT: c_int = 11;
const INPUT_DISTANCE: c_int = 14;
const OUTPUT_DISTANCE: c_int = 15;
const NOT_IN_PLACE: c_int = 44;

type Handle = *mut c_void;
type Create = unsafe extern "C" fn(&mut Handle, c_int, c_long) -> c_long;

struct Api {
    create_f32: Create,
    create_f64: Create,
    set: unsafe extern "C" fn(Handle, c_int, ...) -> c_long,
    commit: unsafe extern "C" fn(Handle) -> c_long,
    forward: unsafe extern "C" fn(Handle, *const c_void, ...) -> c_long,
    free: unsafe extern "C" fn(&mut Handle) -> c_long,
    version: unsafe extern "C" fn(*mut u8, c_int),
    _library: Library,
}

static API: LazyLock<Option<Api>> = LazyLock::new(|| load().ok());

fn load() -> Result<Api> {
    // SAFETY: these are the functions' types, and they are kept beside their library.
    unsafe {
        let library = Library::new("libmkl_rt.so.3")?;
        library.get::<unsafe extern "C" fn(c_int) -> c_int>("MKL_Set_Threading_Layer")?(SEQUENTIAL);
        Ok(Api {
            create_f32: *library.get("DftiCreateDescriptor_s_1d")?,
            create_f64: *library.get("DftiCreateDescriptor_d_1d")?,
            set: *library.get("DftiSetValue")?,
            commit: *library.get("DftiCommitDescriptor")?,
            forward: *library.get("DftiComputeForward")?,
            free: *library.get("DftiFreeDescriptor")?,
            version: *library.get("MKL_Get_Version_String")?,
            _library: library,
        })
    }
}

/// `None` if it is not installed.
pub fn version() -> Option<String> {
    let mut text = [0; 256];
    // SAFETY: it writes no more than the length that it is given.
    unsafe { (API.as_ref()?.version)(text.as_mut_ptr(), 255) };
    let text = CStr::from_bytes_until_nul(&text).ok()?.to_string_lossy();
    let number = text.split_whitespace().skip_while(|&word| word != "Version").nth(1);
    Some(format!("{}, on one thread", number.unwrap_or("unknown")))
}

fn check(status: c_long) -> Result<()> {
    ensure!(status == 0, "it gave the status {status}");
    Ok(())
}

struct Descriptor {
    api: &'static Api,
    handle: Handle,
}

impl Drop for Descriptor {
    fn drop(&mut self) {
        // SAFETY: the handle was created, and is ours alone.
        unsafe { (self.api.free)(&mut self.handle) };
    }
}

impl Descriptor {
    fn new<T>(len: c_long, rows: c_long) -> Result<Self> {
        let (api, mut handle) = (API.as_ref().context("it is not installed")?, null_mut());
        let create = if size_of::<T>() == 4 { api.create_f32 } else { api.create_f64 };
        // SAFETY: each setting gets a value of the type that it reads.
        unsafe {
            check(create(&mut handle, COMPLEX, len))?;
            let descriptor = Self { api, handle };
            check((api.set)(handle, PLACEMENT, NOT_IN_PLACE))?;
            check((api.set)(handle, NUMBER_OF_TRANSFORMS, rows))?;
            check((api.set)(handle, INPUT_DISTANCE, len))?;
            check((api.set)(handle, OUTPUT_DISTANCE, len))?;
            check((api.commit)(handle))?;
            Ok(descriptor)
        }
    }
}

pub fn get_ready<T: Precise>(job: &Transforms<T>) -> Result<Runner<Transforms<T>>> {
    let descriptor = Descriptor::new::<T>(job.len.try_into()?, job.rows().try_into()?)?;
    let points = job.len * job.rows();
    Ok(Box::new(move |job: &mut Transforms<T>| {
        assert_eq!([job.input.len(), job.output.len()], [points; 2]);
        let descriptor = &descriptor;
        let (input, output) = (job.input.as_ptr().cast(), job.output.as_mut_ptr());
        // SAFETY: both buffers have the size and the precision that were committed.
        check(unsafe { (descriptor.api.forward)(descriptor.handle, input, output) })
    }))
}
