//! Every suite under `cargo bench`, which takes criterion's own filters and flags.

use std::process::ExitCode;

use clap::Parser;
use criterion::Criterion;
use suites::options::Options;

fn main() -> ExitCode {
    let every_suite = Options::parse_from(["comparison", "--criterion"]);
    let criterion = Criterion::default().configure_from_args();
    reports::exit_code(comparison::criterion::run(&every_suite, criterion))
}
