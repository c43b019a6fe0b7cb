//! `cargo xtask size`: the budget of machine code, as the stripped size of a small program.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use xshell::cmd;

use crate::dependent::Dependent;
use crate::workspace;

/// The program's features, what they come to, and the most bytes that it may have. `docs/performance.md` gives
/// its sizes today.
const BUDGETS: [(&str, &str, u64); 2] =
    [("double", "both precisions", 2_376_000), ("", "f32 alone", 1_562_000)];

pub fn run() -> Result<ExitCode> {
    ensure!(
        cfg!(all(target_os = "linux", target_arch = "x86_64")),
        "the budget is for Linux on x86-64"
    );
    let root = workspace::shell()?.current_dir();
    let project = Dependent::new(&format!(
        "[[bin]]\nname = \"small\"\npath = {:?}\n[features]\ndouble = []\n[dependencies]\nfourier.path = {:?}\n\
         [profile.release]\nstrip = true\n",
        root.join("xtask/fixtures/small.rs"),
        root.join("crates/fourier"),
    ))?;
    let (program, mut status) =
        (workspace::target()?.join("dependent/release/small"), ExitCode::SUCCESS);
    for (features, name, most) in BUDGETS {
        cmd!(project.shell, "cargo run --quiet --release --features={features}")
            .env_remove("RUSTFLAGS")
            .run()?;
        let bytes = program.metadata()?.len();
        println!(
            "{name}: {bytes} bytes, {} the budget of {most}",
            if bytes <= most { "within" } else { "OVER" }
        );
        if bytes > most {
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}
