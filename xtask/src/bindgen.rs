//! `cargo xtask bindgen`: regenerates the bindings of `cufft-sys`.

use std::process::ExitCode;

use anyhow::Result;

use crate::workspace;

/// Starts the task again, in a build that has bindgen.
#[cfg(not(feature = "bindgen"))]
pub fn run() -> Result<ExitCode> {
    let shell = workspace::shell()?;
    xshell::cmd!(shell, "cargo run --package xtask --features bindgen -- bindgen").run()?;
    Ok(ExitCode::SUCCESS)
}

#[cfg(feature = "bindgen")]
pub fn run() -> Result<ExitCode> {
    use anyhow::Context;

    const OUTPUT: &str = "crates/cufft-sys/src/bindings.rs";
    const WHEELS: [(&str, &str); 3] = [
        ("nvidia-cufft", "12.0.0.61"),
        ("nvidia-cuda-runtime", "13.0.96"),
        ("nvidia-cuda-crt", "13.0.88"),
    ];

    let shell = workspace::shell()?;
    let mut builder = bindgen::builder().header_contents("wrapper.h", "#include <cufft.h>");
    for (name, version) in WHEELS {
        let headers = workspace::wheel(&shell, name, version)?.join("include");
        builder = builder.clang_arg(format!("-I{}", headers.display()));
    }
    let bindings = builder
        .allowlist_function("cufft.*")
        .allowlist_var("CUFFT_(FORWARD|INVERSE)")
        .dynamic_library_name("Cufft")
        // A newer library may return a code that a Rust enum would not have.
        .default_enum_style(bindgen::EnumVariation::NewType {
            is_bitfield: false,
            is_global: false,
        })
        .default_macro_constant_type(bindgen::MacroTypeVariation::Signed)
        // The headers' text is NVIDIA's.
        .generate_comments(false)
        .layout_tests(false)
        .wrap_unsafe_ops(true)
        .generate()
        .context("bindgen failed (Debian: install libclang1 and libclang-common-14-dev)")?;
    shell.write_file(OUTPUT, bindings.to_string())?;
    println!("Wrote {OUTPUT}");
    Ok(ExitCode::SUCCESS)
}
