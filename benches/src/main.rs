//! What `cargo xtask bench` runs.

use std::process::ExitCode;

use comparison::options::{self, Options};
use criterion::Criterion;

fn main() -> ExitCode {
    let options: Options = options::parse_or_exit();
    reports::exit_code(match options.criterion {
        true => comparison::criterion::run(&options, Criterion::default()),
        false => comparison::run::run(&options),
    })
}
