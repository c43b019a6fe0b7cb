//! `cargo xtask c-library`: FFTW's libraries, and the files that programs are built with, from one archive and one header.

mod fortran;
mod packages;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::bindings;

pub struct Precision {
    pub library: &'static str,
    /// Of its C functions.
    pub prefix: &'static str,
    /// Of its legacy Fortran subroutines.
    pub fortran_prefix: &'static str,
}

pub const PRECISIONS: [Precision; 2] = [
    Precision { library: "fftw3", prefix: "fftw_", fortran_prefix: "dfftw_" },
    Precision { library: "fftw3f", prefix: "fftwf_", fortran_prefix: "sfftw_" },
];
/// FFTW keeps its functions for threads in these. Ours are in the main library.
pub const COMPANIONS: [&str; 2] = ["_threads", "_omp"];
const MANIFEST: &str = "--manifest-path=bindings/fftw3/Cargo.toml";
/// What Rust's standard library needs.
const SYSTEM_LIBRARIES: [&str; 3] = ["-lm", "-lpthread", "-ldl"];

impl Precision {
    pub fn has(&self, symbol: &str) -> bool {
        symbol.starts_with(self.prefix) || symbol.starts_with(self.fortran_prefix)
    }
}

#[derive(clap::Args)]
pub struct Options {
    /// The folder to leave `lib` and `include` in
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let folder = std::path::absolute(&options.out)?;
    build(&bindings::shell()?, &folder)?;
    println!(
        "A program that was linked with FFTW runs on ours with {} in LD_LIBRARY_PATH.",
        folder.join("lib").display()
    );
    Ok(ExitCode::SUCCESS)
}

/// Builds it for the other tasks, and returns its folder.
pub fn in_target(shell: &Shell) -> Result<PathBuf> {
    let folder = bindings::target()?.join("c-library");
    build(shell, &folder).map(|()| folder)
}

fn build(shell: &Shell, folder: &Path) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the C library is built only on Linux");
    cmd!(shell, "cargo build {MANIFEST} --release --locked").run()?;
    let (header, include) =
        ("bindings/fftw3/include/fftw3.h", shell.create_dir(folder.join("include"))?);
    shell.copy_file(header, &include)?;
    fortran::write(shell, header, &include)?;

    let scratch = shell.create_temp_dir()?;
    let object = scratch.path().join("fourier.o");
    join(shell, &bindings::target()?.join("release/libfourier_fftw3.a"), &object)?;
    let _inside = shell.push_dir(shell.create_dir(folder.join("lib"))?);
    // What a link leads to is not ours to write over.
    let replace = |name: &str| cmd!(shell, "rm -f {name}").quiet().run();
    let link = |to: &str, name: String| cmd!(shell, "ln -sf {to} {name}").quiet().run();
    replace("libfftw3.a")?;
    cmd!(shell, "ar crs libfftw3.a {object}").quiet().run()?;
    // Threads outlive a `dlclose`, so the code must too.
    let shared = |file: &str| {
        replace(file)
            .map(|()| cmd!(shell, "cc -shared -s -o {file} -Wl,-soname,{file},-z,nodelete").quiet())
    };

    for Precision { library, prefix, fortran_prefix } in PRECISIONS {
        let (exports, main) = (scratch.path().join(library), format!("lib{library}.so.3"));
        shell.write_file(
            &exports,
            format!("{{ global: {prefix}*; {fortran_prefix}*; local: *; }};"),
        )?;
        shared(&main)?
            .args([
                "-Wl,--gc-sections,-Bsymbolic-functions",
                "-Xlinker",
                "--version-script",
                "-Xlinker",
            ])
            .args([&exports, &object])
            .args(SYSTEM_LIBRARIES)
            .run()?;
        // A program that was linked with FFTW loads these.
        for suffix in COMPANIONS {
            let companion = shared(&format!("lib{library}{suffix}.so.3"))?;
            companion.args(["-Wl,--no-as-needed,-rpath,$ORIGIN", &main]).run()?;
        }
        // The linker's names all lead to the main library, so that any one of them is enough.
        for name in [""].into_iter().chain(COMPANIONS).map(|suffix| format!("lib{library}{suffix}"))
        {
            link(&main, format!("{name}.so"))?;
            if name != "libfftw3" {
                link("libfftw3.a", format!("{name}.a"))?;
            }
        }
        packages::write(shell, library)?;
    }
    Ok(())
}

/// Makes one object of what FFTW's names need, with no other name left global. Rust's archive has its own `fmod`, `cbrt`
/// and more, which would take the place of the system's in a program that was linked with it.
fn join(shell: &Shell, archive: &Path, object: &Path) -> Result<()> {
    let symbols = cmd!(shell, "readelf --symbols --wide {archive}").read()?;
    let names = symbols
        .lines()
        .filter(|line| line.contains(" GLOBAL "))
        .filter_map(|line| line.rsplit(' ').next());
    let ours =
        Vec::from_iter(names.filter(|name| PRECISIONS.iter().any(|precision| precision.has(name))));
    let each = |flag: &'static str| ours.iter().map(move |name| format!("{flag}={name}"));
    // A group of sections could be dropped for that of another library in Rust.
    cmd!(shell, "ld --relocatable --gc-sections --force-group-allocation -o {object} {archive}")
        .args(each("--undefined"))
        .quiet()
        .run()?;
    cmd!(
        shell,
        "objcopy --strip-debug --remove-section=.llvmbc --remove-section=.llvmcmd {object}"
    )
    .args(each("--keep-global-symbol"))
    .quiet()
    .run()?;
    Ok(())
}
