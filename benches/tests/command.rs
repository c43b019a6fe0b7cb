//! The benchmark as a user runs it, on cases too small to say anything about speed.

use std::process::Command;

/// Whether it succeeded, and what it printed to each stream.
fn bench(arguments: &str) -> (bool, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_comparison"));
    let output = command.args(arguments.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.success(), text(output.stdout), text(output.stderr))
}

#[test]
fn every_suite_runs_and_fits_100_columns() {
    let (success, report, errors) = bench("pow2 any algorithms kl --quick --len 16 --rows 3");
    assert!(success, "{report}{errors}");
    for words in [
        "fftw-3.",
        "RustFFT: 6.",
        "pow2: f64, 3 rows",
        "split-radix",
        "K-L (16) (scaled)",
        "Verdict",
    ] {
        assert!(report.contains(words), "no {words:?} in {report}");
    }
    assert!(report.lines().all(|line| line.chars().count() <= 100), "{report}");
}

#[test]
fn a_users_own_case_has_only_what_was_asked_for() {
    let (success, report, errors) =
        bench("--quick --len 12,7 --rows 2 --precision f64 --isa baseline --contender OURS,rust");
    assert!(success, "{report}{errors}");
    let table = report.split_once("custom: f64, 2 rows").expect(&report).1;
    assert!(table.contains("\n 12 ") && table.contains("\n 7 ") && table.contains("RustFFT"));
    assert!(!table.contains("FFTW") && !report.contains("f32") && !report.contains("on avx"));
}

#[test]
fn a_contender_that_cannot_run_is_listed_once_with_the_reason() {
    let (success, report, _) = bench("pow2 --quick --len 6,10 --rows 1 --contender ours");
    assert!(success);
    assert_eq!(report.matches("needs a power of two").count(), 1, "{report}");
}

#[test]
fn a_bad_flag_gets_one_line_that_names_it() {
    for (arguments, named) in [
        ("--len 0", "'0' for '--len"),
        ("--len -4", "'-4' for '--len"),
        ("--len 1e3", "'1e3' for '--len"),
        ("--rows 0", "'0' for '--rows"),
        ("--len 1099511627776", "1099511627776 is over the limit"),
        ("--len 1000000 --rows 18446744073709551615", "of memory is free"),
        ("kl --len 18446744073709551615 --rows 18446744073709551615", "of memory is free"),
        ("--precision f16", "f32, f64"),
        ("pow3", "pow2, any"),
        ("any --contender mkl", "FFTW, RustFFT"),
    ] {
        let (success, report, errors) = bench(arguments);
        assert!(!success && report.is_empty(), "{arguments}");
        assert!(errors.lines().count() == 1 && errors.contains(named), "{arguments}: {errors}");
    }
}
