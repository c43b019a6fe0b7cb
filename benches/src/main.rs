//! What `cargo xtask bench` and `c-bench` run.

use std::process::ExitCode;

use suites::C_LIBRARY_VARIABLE;
use suites::options::{self, Interface, Options};

fn main() -> ExitCode {
    let mut options: Options = options::parse_or_exit();
    if std::env::var_os(C_LIBRARY_VARIABLE).is_some() {
        options.interface = Interface::C;
    }
    reports::exit_code(match options.criterion {
        #[cfg(feature = "criterion")]
        true => comparison::criterion::run(&options, criterion::Criterion::default()),
        #[cfg(not(feature = "criterion"))]
        true => Err(anyhow::anyhow!("this build lacks the feature `criterion`")),
        false => comparison::run::run(options),
    })
}
