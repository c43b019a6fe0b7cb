//! Our header and our libraries, against the installed FFTW's.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::c_library::PRECISIONS;

/// Those that only serve to write FFTW's header.
const PRIVATE_MACROS: [&str; 5] =
    ["FFTW_CDECL", "FFTW_CONCAT", "FFTW_DEFINE_", "FFTW_EXTERN", "FFTW_MANGLE_"];

/// All that FFTW 3.3.11 added to the interface, which an installed one may lack.
pub const NEWEST: &str = "copy_plan";

pub fn check(shell: &Shell, ours: &Path) -> Result<()> {
    shell.write_file("header.c", "#include <fftw3.h>\n")?;
    let theirs =
        prototypes(shell, &[]).context("this needs an installed FFTW (Debian: libfftw3-dev)")?;
    let include = [format!("-I{}", ours.join("include").display())];
    let own = prototypes(shell, &include)?;
    ensure!(theirs.len() > 100, "only {} of FFTW's prototypes were found", theirs.len());
    ensure_same("the prototypes", &own, &theirs)?;

    let (text, macros) =
        (cmd!(shell, "gcc -E -P header.c").read()?, cmd!(shell, "gcc -E -dM header.c").read()?);
    let names = words(&text)
        .chain(words(&macros).filter(|word| macros.contains(&format!("#define {word} "))));
    let is_public = |name: &&str| {
        name.starts_with("FFTW_") && !PRIVATE_MACROS.iter().any(|start| name.starts_with(start))
    };
    let sizes = [
        "sizeof(fftw_iodim)",
        "sizeof(fftwf_iodim64)",
        "sizeof(fftw_r2r_kind)",
        "sizeof(fftwf_complex)",
    ];
    let constants = BTreeSet::from_iter(names.filter(is_public).chain(sizes));
    let prints = String::from_iter(
        constants.iter().map(|name| format!("printf(\"{name} %.17g\\n\", (double){name});\n")),
    );
    shell.write_file(
        "constants.c",
        format!("#include <fftw3.h>\nint main(void) {{\n{prints}}}\n"),
    )?;
    let values = |flags: &[String]| {
        cmd!(shell, "gcc {flags...} constants.c -o constants").quiet().run()?;
        cmd!(shell, "./constants").read()
    };
    ensure!(values(&[])? == values(&include)?, "a constant's value differs from FFTW's");

    let data = text
        .split(';')
        .filter(|declaration| declaration.trim_start().starts_with("extern const char"));
    let declared = BTreeSet::from_iter(
        theirs.iter().filter_map(|prototype| function(prototype)).chain(data.flat_map(words)),
    );
    let mut all = BTreeSet::new();
    for precision in PRECISIONS {
        let name = precision.library;
        let mut wanted = BTreeSet::from_iter(
            declared.iter().filter(|name| precision.has(name)).map(|name| name.to_string()),
        );
        for suffix in ["", "_threads"] {
            let installed = cmd!(shell, "gcc -print-file-name=lib{name}{suffix}.so").read()?;
            let symbols = symbols(shell, "--dynamic", installed.as_ref())?;
            wanted.extend(
                symbols.into_iter().filter(|name| name.starts_with(precision.fortran_prefix)),
            );
        }
        let (c, fortran) = (precision.prefix, precision.fortran_prefix);
        wanted.extend([
            format!("{c}{NEWEST}"),
            format!("{fortran}{NEWEST}_"),
            format!("{fortran}{NEWEST}__"),
        ]);
        let exported = symbols(shell, "--dynamic", &ours.join(format!("lib/lib{name}.so.3")))?;
        ensure_same(&format!("the symbols of {name}"), &exported, &wanted)?;
        println!(
            "{name} exports FFTW's {} names for C and Fortran, and no others.",
            exported.len()
        );
        all.extend(wanted);
    }
    ensure_same(
        "the static library's symbols",
        &symbols(shell, "--extern-only", &ours.join("lib/libfftw3.a"))?,
        &all,
    )?;
    println!("The header has FFTW's {} prototypes and {} constants.", own.len(), constants.len());
    Ok(())
}

pub fn ensure_same(what: &str, ours: &BTreeSet<String>, theirs: &BTreeSet<String>) -> Result<()> {
    ensure!(
        !ours.is_empty() && ours == theirs,
        "{what} differ: {:#?}",
        Vec::from_iter(ours.symmetric_difference(theirs))
    );
    Ok(())
}

/// Those that it defines.
fn symbols(shell: &Shell, which: &str, library: &Path) -> Result<BTreeSet<String>> {
    let text = cmd!(shell, "nm {which} --defined-only --format=just-symbols {library}").read()?;
    Ok(text.lines().map(String::from).collect())
}

/// In three precisions, as the compiler spells them.
fn prototypes(shell: &Shell, flags: &[String]) -> Result<BTreeSet<String>> {
    cmd!(shell, "gcc {flags...} -fsyntax-only -aux-info prototypes header.c").quiet().run()?;
    let text = shell.read_file("prototypes")?;
    let all = text.lines().filter_map(|line| Some(line.split_once("*/ ")?.1));
    Ok(all
        .filter(|prototype| function(prototype).is_some_and(|name| !name.ends_with(NEWEST)))
        .map(String::from)
        .collect())
}

/// Its name, if it is one of those precisions'.
fn function(prototype: &str) -> Option<&str> {
    // It follows `extern` and its result's type.
    let name = words(prototype).skip(2).find(|word| prototype.contains(&format!("{word} (")))?;
    (name.starts_with("fftwl_") || PRECISIONS.iter().any(|precision| precision.has(name)))
        .then_some(name)
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}
