//! The command line. `xtask` compiles this file too, so it depends on `clap` alone.

use std::path::PathBuf;

/// Read what the benchmark or Futhark has recorded.
#[derive(Debug, clap::Parser)]
pub enum Reader {
    /// Print a benchmark's record again, and draw its page.
    Report {
        /// A record that `cargo xtask bench` wrote, of up to 64 MiB
        file: PathBuf,
        /// List what changed since this saved baseline, or this other record
        #[arg(long, value_name = "NAME")]
        baseline: Option<String>,
        /// The folder for the page, and of the baselines [default: target/bench]
        #[arg(long, value_name = "FOLDER")]
        out: Option<PathBuf>,
        /// Also draw the verdict as an SVG file, beside the page
        #[arg(long)]
        chart: bool,
    },
    /// Print where the time went in a JSON profile.
    Profile {
        /// A profile from Futhark or from `cargo xtask bench --profile`, of up to 256 MiB
        file: PathBuf,
    },
}
