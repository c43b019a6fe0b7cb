//! The race that `cargo xtask bench` runs. Its rules are in `docs/performance.md`.
//!
//! Data flows through `suites`, `jobs`, `contenders` and `race`, and on to the `reports` package.

mod contenders;
pub mod criterion;
mod gpu;
mod jobs;
mod machine;
pub mod options;
mod race;
pub mod run;
mod runner;
mod suites;
