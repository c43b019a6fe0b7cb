//! What `cargo xtask bench` refuses before it builds anything.

use std::process::Command;

/// With no Cargo to be found, a race that is not refused fails at the start of its build.
fn errors(arguments: &str) -> String {
    let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
    let output =
        xtask.env("CARGO", "no-such-cargo").arg("bench").args(arguments.split(' ')).output();
    String::from_utf8(output.unwrap().stderr).unwrap()
}

#[test]
fn a_bad_race_gets_one_line_and_no_build() {
    assert!(errors("--len 12 --contender ours").contains("could not start cargo"));
    for (arguments, named) in [
        ("--quik", "'--quik'"),
        ("--len 0", "'0' for '--len"),
        ("--len 134217729", "134217729 is over the limit"),
        ("everyday --len 100000000", "of memory is free"),
        ("--len 1000 --rows 1000000000000", "of memory is free"),
        ("any --contender cooley", "FFTW, "),
        ("kl --contender fftw", "no contender's name contains \"fftw\""),
        ("any --precision f32 --contender tfhe", "in this precision"),
        // In other suites, the FFTW that `cargo xtask peers` adds could still race.
        ("planning --contender fftw", "no contender is left"),
        ("--baseline never-saved", "no baseline \"never-saved\""),
        ("--save-baseline a/b", "cannot name a baseline"),
        ("--case real", "the work and its size"),
        ("--case real\t134217729", "over the limit"),
        ("--case real\t8\tpadding=99999999999999", "of memory is free"),
        ("--case real\t8\tnorm=ortho", "only python-bench has keywords"),
        ("--against no-such-commit", "no commit \"no-such-commit\""),
    ] {
        let errors = errors(&format!("{arguments} --fftw none"));
        assert!(errors.lines().count() == 1 && errors.contains(named), "{arguments}: {errors}");
    }
}
