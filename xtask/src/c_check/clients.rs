//! Programs in C and C++, built in each way that people build theirs. The first holds the library to the manual's rules.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::c_library::{COMPANIONS, PRECISIONS, Precision};

pub fn check(shell: &Shell, ours: &Path, tests: &Path) -> Result<()> {
    by_pkg_config(shell, ours, &tests.join("client.c"))?;
    as_configure_does(shell, ours)?;

    let quiet = |command: xshell::Cmd| command.quiet().ignore_stdout().run();
    quiet(cmd!(shell, "cmake -S {tests}/cmake -B cmake -DCMAKE_PREFIX_PATH={ours}"))?;
    quiet(cmd!(shell, "cmake --build cmake"))?;
    quiet(cmd!(shell, "cmake/eigen"))?;
    println!("CMake finds both packages, and Eigen's FFT runs on them.");
    Ok(())
}

/// A script looks for threads by linking one function from one library.
fn as_configure_does(shell: &Shell, ours: &Path) -> Result<()> {
    for Precision { library, prefix, .. } in PRECISIONS {
        shell.write_file(
            "probe.c",
            format!("int {prefix}init_threads(); int main() {{ return !{prefix}init_threads(); }}"),
        )?;
        for suffix in COMPANIONS {
            cmd!(shell, "cc probe.c -o probe -L{ours}/lib -l{library}{suffix}").quiet().run()?;
            cmd!(shell, "./probe").env("LD_LIBRARY_PATH", ours.join("lib")).quiet().run()?;
        }
    }
    println!("Each library for threads links by itself.");
    Ok(())
}

fn by_pkg_config(shell: &Shell, ours: &Path, client: &Path) -> Result<()> {
    let lib = ours.join("lib");
    let _packages = shell.push_env("PKG_CONFIG_PATH", lib.join("pkgconfig"));
    for (compiler, language) in [("cc", "-xc"), ("c++", "-xc++")] {
        for is_static in [false, true] {
            let linkage = is_static.then_some("--static");
            let flags =
                cmd!(shell, "pkg-config {linkage...} --cflags --libs fftw3 fftw3f").read()?;
            // A wholly static program cannot have the sanitizer.
            let flags = flags.split_whitespace().flat_map(|flag| {
                match is_static && flag.starts_with("-lfftw3") {
                    true => vec!["-Wl,-Bstatic", flag, "-Wl,-Bdynamic"],
                    false => vec![flag],
                }
            });
            let companion = (!is_static).then_some("-lfftw3_threads");
            cmd!(shell, "{compiler} -Wall -Wextra -Werror -g -fsanitize=address {language} {client} -o client")
                .args(companion)
                .args(flags)
                .args(["-lm", "-pthread"])
                .quiet()
                .run()?;
            let needs = cmd!(shell, "readelf --dynamic client").read()?;
            ensure!(
                needs.contains("libfftw3f.so.3") != is_static,
                "the client was linked in the wrong way"
            );
            cmd!(shell, "./client")
                .env("LD_LIBRARY_PATH", &lib)
                .env("ASAN_OPTIONS", "allocator_may_return_null=1")
                .quiet()
                .run()?;
        }
    }
    println!("The client passes as C and as C++, shared and static, under AddressSanitizer.");
    Ok(())
}
