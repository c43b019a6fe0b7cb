//! Our two files for Fortran against the installed FFTW's, and programs that must print the same on both libraries.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::interface::{NEWEST, ensure_same, words};
use super::programs::compare;

pub fn check(shell: &Shell, ours: &Path, tests: &Path) -> Result<()> {
    let installed = cmd!(shell, "pkg-config --variable=includedir fftw3").read()?;
    let folders = [installed.into(), ours.join("include")];
    for (file, start) in [("fftw3.f", ""), ("fftw3.f03", "use, intrinsic :: iso_c_binding")] {
        let [theirs, own] = folders.each_ref().map(|folder| declared(shell, folder, file, start));
        let (theirs, own) = (theirs.context("this needs gfortran")?, own?);
        ensure_same(&format!("the declarations of {file}"), &own, &theirs)?;
        println!("{file} has FFTW's {} declarations.", own.len());
    }

    for (source, flags, tolerance) in [
        ("legacy.F90", "-DDOUBLE", 1e-13),
        ("legacy.F90", "-DSINGLE -fsecond-underscore", 1e-5),
        ("modern.f90", "-std=f2008", 1e-6),
    ] {
        let (libraries, each_flag) =
            (["-lfftw3_threads", "-lfftw3f_threads", "-lfftw3", "-lfftw3f"], || flags.split(' '));
        let [theirs, own] = &folders;
        cmd!(shell, "gfortran -I{theirs} {tests}/{source} -o theirs {libraries...}")
            .args(each_flag())
            .quiet()
            .run()?;
        cmd!(shell, "gfortran -DOURS -I{own} {tests}/{source} -o own -L{ours}/lib {libraries...}")
            .args(each_flag())
            .quiet()
            .run()?;
        for (program, how) in [("./own", "built on ours"), ("./theirs", "built on FFTW")] {
            compare(
                shell,
                ours,
                &format!("{source} {flags}, {how}"),
                [&["./theirs".into()], &[program.into()]],
                tolerance,
            )?;
        }
        if source == "legacy.F90" {
            let text = cmd!(shell, "./own and-its-plan")
                .env("LD_LIBRARY_PATH", ours.join("lib"))
                .read()?;
            ensure!(text.contains("(60)"), "a plan was not printed:\n{text}");
        }
    }
    Ok(())
}

/// Each constant with its value, and each function as a prototype in C, with the names of its arguments.
fn declared(shell: &Shell, folder: &Path, file: &str, start: &str) -> Result<BTreeSet<String>> {
    let text = shell.read_file(folder.join(file))?;
    let constants = BTreeSet::from_iter(
        words(&text).filter(|word| word.starts_with("FFTW_") || word.starts_with("C_FFTW_")),
    );
    let prints = String::from_iter(
        constants.iter().map(|name| format!("      print *, '{name}'\n      print *, {name}\n")),
    );
    // The legacy file must be valid in fixed form.
    let source = if start.is_empty() { "declared.f" } else { "declared.f90" };
    shell.write_file(
        source,
        format!("      {start}\n      implicit none\n      include '{file}'\n{prints}      end\n"),
    )?;
    cmd!(shell, "gfortran -I{folder} {source} -o declared").quiet().run()?;
    let values = cmd!(shell, "./declared").read()?;
    let values = Vec::from_iter(values.split_whitespace());
    let prototypes =
        cmd!(shell, "gfortran -I{folder} -fc-prototypes -fsyntax-only {source}").read()?;
    let prototypes =
        prototypes.lines().filter(|line| line.contains("fftw") && !line.contains(NEWEST));
    Ok(values.chunks(2).map(|pair| pair.join(" = ")).chain(prototypes.map(String::from)).collect())
}
