//! Looks for a C++ compiler, because a test can be marked as ignored only when it is built.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-env-changed=CXX");
    println!("cargo::rustc-check-cfg=cfg(can_emulate)");
    let compiler = env::var("CXX").unwrap_or("c++".into());
    println!("cargo::rustc-env=SHIM_COMPILER={compiler}");

    let found = Command::new(compiler).arg("--version").output();
    let native = env::var("HOST") == env::var("TARGET") && cfg!(unix);
    if native && found.is_ok_and(|output| output.status.success()) {
        println!("cargo::rustc-cfg=can_emulate");
    } else if native {
        // It would be installed beside the C compiler, and then Cargo asks again.
        let path = env::var_os("PATH").unwrap_or_default();
        for folder in env::split_paths(&path).filter(|folder| folder.join("cc").exists()) {
            println!("cargo::rerun-if-changed={}", folder.display());
        }
    }
}
