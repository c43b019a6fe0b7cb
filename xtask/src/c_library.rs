//! `cargo xtask c-library`: FFTW's libraries, header and pkg-config files, from one archive.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::bindings;

/// The name of each precision's library, and the prefix of its functions.
pub const PRECISIONS: [(&str, &str); 2] = [("fftw3", "fftw_"), ("fftw3f", "fftwf_")];
const MANIFEST: &str = "--manifest-path=bindings/fftw3/Cargo.toml";
/// The release of FFTW whose interface it has.
const INTERFACE: &str = "3.3.10";
/// What Rust's standard library needs.
const SYSTEM_LIBRARIES: [&str; 3] = ["-lm", "-lpthread", "-ldl"];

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
    let lib = shell.create_dir(folder.join("lib"))?;
    cmd!(shell, "cargo build {MANIFEST} --release --locked").run()?;
    shell.copy_file("bindings/fftw3/include/fftw3.h", shell.create_dir(folder.join("include"))?)?;
    let (archive, scratch) =
        (bindings::target()?.join("release/libfourier_fftw3.a"), shell.create_temp_dir()?);
    let _inside = shell.push_dir(lib);
    // What a link leads to is not ours to write over.
    let replace = |name: &str| cmd!(shell, "rm -f {name}").quiet().run();
    let link = |to: &str, name: String| cmd!(shell, "ln -sf {to} {name}").quiet().run();
    replace("libfftw3.a")?;
    cmd!(shell, "strip --strip-debug -o libfftw3.a {archive}").quiet().run()?;

    for (name, prefix) in PRECISIONS {
        let exports = scratch.path().join(name);
        shell.write_file(&exports, format!("{{ global: {prefix}*; local: *; }};"))?;
        for suffix in ["", "_threads", "_omp"] {
            let (file, main) = (format!("lib{name}{suffix}.so.3"), format!("lib{name}.so.3"));
            replace(&file)?;
            // Threads outlive a `dlclose`, so the code must too.
            let cc = cmd!(shell, "cc -shared -s -o {file} -Wl,-soname,{file},-z,nodelete").quiet();
            if suffix.is_empty() {
                let all =
                    ["-Wl,--gc-sections,--whole-archive", "libfftw3.a", "-Wl,--no-whole-archive"];
                cc.args(["-Xlinker", "--version-script", "-Xlinker"])
                    .arg(&exports)
                    .args(all)
                    .args(SYSTEM_LIBRARIES)
                    .run()?;
            } else {
                // The functions for threads are in the main library, so a companion only leads there.
                cc.args(["-Wl,--no-as-needed,-rpath,$ORIGIN", &main]).run()?;
            }
            link(&file, format!("lib{name}{suffix}.so"))?;
            if format!("{name}{suffix}") != "fftw3" {
                link("libfftw3.a", format!("lib{name}{suffix}.a"))?;
            }
        }
        shell.write_file(format!("pkgconfig/{name}.pc"), package(name))?;
    }
    Ok(())
}

/// It finds the rest from its own place, so the folder can be moved.
fn package(name: &str) -> String {
    let system = SYSTEM_LIBRARIES.join(" ");
    format!(
        "prefix=${{pcfiledir}}/../..\nlibdir=${{prefix}}/lib\nincludedir=${{prefix}}/include\n\n\
         Name: {name}\nDescription: FFTW's interface, on the engine of the fourier workspace\nVersion: {INTERFACE}\n\
         Cflags: -I${{includedir}}\nLibs: -L${{libdir}} -l{name}\nLibs.private: {system}\n"
    )
}
