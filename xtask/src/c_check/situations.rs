//! Programs that use the library where that is hard: beside FFTW's wisdom, across forks, on a small stack and with little memory.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

const PROGRAMS: [(&str, &str); 4] = [
    ("shared_wisdom", "The installed FFTW finds all of its wisdom in what we export."),
    ("forks", "A forked child can make every call, whatever the other threads were doing."),
    ("stack", "Every call fits a stack of 32 KiB."),
    ("no_memory", "Short of memory, a planner estimates or gives null, and a plan needs no more."),
];

pub fn check(shell: &Shell, ours: &Path, tests: &Path) -> Result<()> {
    for (name, verdict) in PROGRAMS {
        for precision in ["-DDOUBLE", "-DSINGLE"] {
            // Linking statically leaves FFTW's name free for the installed one.
            cmd!(
                shell,
                "cc -Wall -Wextra -Werror {precision} -I{ours}/include {tests}/{name}.c -o {name}"
            )
            .arg(ours.join("lib/libfftw3.a"))
            .args(["-lm", "-pthread", "-ldl"])
            .quiet()
            .run()?;
            cmd!(shell, "./{name}").env_remove("LD_LIBRARY_PATH").quiet().run()?;
        }
        println!("{verdict}");
    }
    Ok(())
}
