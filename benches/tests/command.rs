//! The benchmark as a user runs it, on cases too small to say anything about speed.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use reports::files;

const HAS_FFTW: bool = cfg!(any(feature = "system", all(feature = "bundled", not(windows))));

/// Whether it succeeded, and what it printed to each stream.
fn bench(arguments: &str) -> (bool, String, String) {
    bench_in(tempfile::tempdir().unwrap().path(), &format!("{arguments} --out ."))
}

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_comparison"));
    command
        .current_dir(folder)
        .env("CRITERION_HOME", folder)
        .args(shlex::split(arguments).unwrap());
    // These tests are of the report, which a GPU would add heats to.
    command.env("CUDA_VISIBLE_DEVICES", "-1");
    command
}

fn bench_in(folder: &Path, arguments: &str) -> (bool, String, String) {
    let output = command(folder, arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.success(), text(output.stdout), text(output.stderr))
}

#[test]
fn every_suite_runs_and_fits_100_columns() {
    let (success, report, errors) = bench(
        "everyday pow2 any short single rows planning real nd cosine stft convolve threads algorithms kl --quick --len 16 --rows 3",
    );
    assert!(success, "{report}{errors}");
    let fftw = if HAS_FFTW { "fftw-3." } else { "Not racing FFTW" };
    for words in
        [fftw, "RustFFT", "pow2: f64, 3 rows", "K-L (16) (scaled)", "real 16x16x16", "Verdict"]
    {
        assert!(report.contains(words), "no {words:?} in {report}");
    }
    // A title is stacked, so the name runs down one column.
    let stacked = report.lines().zip(report.lines().skip(1)).any(|(upper, lower)| {
        upper.find("split-").is_some_and(|at| lower.get(at..at + 6) == Some(" radix"))
    });
    assert!(stacked, "no split-radix in {report}");
    let excused = report.lines().filter_map(|line| line.strip_suffix(" could not run every case:"));
    assert_eq!(excused.count(), 0, "{report}");
    let verdict = report.split_once("Verdict").unwrap().1;
    assert!(
        verdict.contains("f64, stereo and RGB") && verdict.contains("real inverse"),
        "{verdict}"
    );
    assert!(report.lines().all(|line| line.chars().count() <= 100), "{report}");
}

#[test]
fn every_contender_is_right_at_odd_and_tiny_sizes() {
    let (success, report, errors) = bench(
        "everyday single real nd cosine stft threads convolve kl --quick --len 1,2,9 --rows 2 --precision f32",
    );
    assert!(success, "{report}{errors}");
}

#[test]
fn every_contender_is_right_at_every_kind_of_drawn_call() {
    let mut calls = Vec::new();
    for work in ["complex", "real", "dct2", "dct3", "dct4"] {
        let ways: &[_] = if work.starts_with("dct") { &[""] } else { &["", "inverse"] };
        for size in ["13", "16 rows=3", "9 rows=2 padding=1", "8x8", "4x5x6 rows=2"]
            .into_iter()
            .chain(["4x8 channels=3", "7 channels=2", "3x4x8 padding=3"])
        {
            let can_be_in_place =
                work != "real" || !size.contains("padding") && !size.contains("channels");
            let places = ["unaligned"].into_iter().chain(can_be_in_place.then_some("in-place"));
            calls.extend(places.flat_map(|place| {
                ways.iter().map(move |way| format!("{work} {size} {way} {place}"))
            }));
        }
    }
    for measure in ["kl", "scaled-kl", "entropy", "js"] {
        calls.extend(
            ["2 rows=3000", "5 rows=7 columns", "60"].map(|size| format!("{measure} {size}")),
        );
    }
    let others = "logits 3 rows=900,js-pairs 2 rows=90,frames 30 hop=7 rows=9,resample 16 to=32,\
        resample 30 to=9 rows=2,resample 9 to=9,resample 32 to=16,convolve 300 taps=300,\
        convolve 300 taps=7,convolve 20x31 taps=3x5,convolve 9x8x7 taps=3x3x3";
    calls.extend(others.split(',').map(String::from));
    let flags = Vec::from_iter(calls.iter().map(|call| format!("--case '{call}'"))).join(" ");
    let (success, report, errors) = bench(&format!("--quick --precision f32 {flags}"));
    assert!(success, "{report}{errors}");
    let excused = report.lines().filter_map(|line| line.strip_suffix(" could not run every case:"));
    let may_decline = |name| ["PhastFT", "ndrustfft", "IPP", "NumKong"].contains(&name);
    assert!(excused.into_iter().all(may_decline), "{report}");
    assert!(report.lines().all(|line| line.chars().count() <= 100), "{report}");
}

#[test]
fn the_worst_drawn_cases_run_again_by_their_flags_and_a_baseline_keeps_its_draw() {
    let folder = tempfile::tempdir().unwrap();
    let run = |flags: &str| {
        let common = "--quick --contender ours,rust,real,plain --out .";
        let (success, report, errors) = bench_in(folder.path(), &format!("{common} {flags}"));
        assert!(success, "{report}{errors}");
        report
    };
    let first = run("drawn --len 6 --precision f32 --seed 8 --save-baseline first");
    assert!(first.contains("by --seed 8") && first.contains("f32, resampling"), "{first}");
    assert!(run("drawn --len 6 --precision f32 --baseline first").contains("by --seed 8"));

    let worst = first.split_once("The worst of arrays").expect(&first).1;
    let flags = worst.lines().nth(1).unwrap().trim().split_once("  ").unwrap().1;
    let (success, again, errors) = bench(&format!("--quick {flags}"));
    assert!(success && again.contains(flags), "{again}{errors}");
}

#[test]
fn every_contender_convolves_an_image_and_a_volume() {
    let (success, report, errors) = bench("nd-convolve --quick --len 4 --precision f32");
    assert!(success && report.contains("4x4x4 taps"), "{report}{errors}");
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
        ("nd --len 100000000", "of memory is free"),
        ("convolve --len 18446744073709551615", "of memory is free"),
        ("--precision f16", "f32, f64"),
        ("pow3", "pow2, any"),
        ("any --contender cooley", "FFTW, "),
        ("--baseline never-saved", "no baseline \"never-saved\""),
        ("--save-baseline a/b", "cannot name a baseline"),
    ] {
        let (success, report, errors) = bench(arguments);
        assert!(!success && report.is_empty(), "{arguments}");
        assert!(errors.lines().count() == 1 && errors.contains(named), "{arguments}: {errors}");
    }
}

#[test]
fn a_run_leaves_its_record_page_profile_and_baseline() {
    let folder = tempfile::tempdir().unwrap();
    let run = |flags| bench_in(folder.path(), &format!("--quick --len 12 --out . {flags}"));
    let (success, report, errors) = run("--save-baseline first --profile");
    assert!(success, "{report}{errors}");
    let path = |title| {
        let line = report.lines().find_map(|line| line.strip_prefix(title));
        folder.path().join(line.expect(title))
    };
    let record = files::open(&path("Record: ")).unwrap();
    assert!(record.finished && record.heats.len() == 2);
    assert_eq!(files::open(&path("Baseline: ")).unwrap(), record);
    assert!(std::fs::read_to_string(path("Page: ")).unwrap().contains("<svg"));
    let profile = perf_cycles::futhark::Document::open(path("Profile: ")).unwrap();
    let table = reports::profile::document(&profile);
    assert!(report.contains(&table), "{report}");
    for phase in ["plan", "check", "run", "copy"] {
        assert!(table.contains(&format!("\n {phase} ")), "no {phase} in {table}");
    }

    let (_, second, _) = run("--baseline first");
    assert!(second.contains("Against baseline first") && second.contains("mean ratio"), "{second}");
    assert_eq!(files::open(&path("Record: ")).unwrap(), record);
}

#[test]
fn an_interrupted_run_keeps_the_cases_that_it_finished() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = command(folder.path(), "pow2 any --rows 1 --contender ours --out .");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let name = lines.find_map(|line| Some(line.split_once("each case: ")?.1.to_owned())).unwrap();
    lines.find(|line| line.starts_with("pow2: f32")).unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();

    let record = files::open(&folder.path().join(name)).unwrap();
    assert!(!record.finished && record.heats[0].cases.len() == 6);
}

#[test]
fn criterion_runs_the_same_suites() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, id) in [
        match HAS_FFTW {
            true => ("pow2 --precision f32 --contender fftw", "float/2^n/FFTW/16"),
            false => ("pow2 --precision f32 --contender rustfft", "float/2^n/RustFFT/16"),
        },
        ("algorithms --contender dif2", "2^n/dif2 preprocessed/16"),
        ("kl --precision f64 --contender one", "CPU/K-L (16) (scaled)"),
    ] {
        let arguments = format!("{arguments} --criterion --quick --len 16 --rows 2");
        let (success, report, errors) = bench_in(folder.path(), &arguments);
        let timed = report.lines().any(|line| line.starts_with(id)) && report.contains("time:");
        assert!(success && timed, "{report}{errors}");
    }
    let in_two_batches = "real --criterion --quick --len 16 --precision f32 --contender realfft";
    let (success, report, errors) = bench_in(folder.path(), in_two_batches);
    assert!(success && report.contains("realfft/16 (3000 rows)"), "{report}{errors}");
}
