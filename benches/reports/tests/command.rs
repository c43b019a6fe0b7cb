//! `report` and `profile`, as a user runs them.

use std::fs::File;
use std::process::Command;

/// What it printed, with single spaces: to standard output, or as an error.
fn run(arguments: &[&str]) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_reports")).args(arguments).output().unwrap();
    let words = |bytes| Vec::from_iter(str::from_utf8(bytes).unwrap().split_whitespace()).join(" ");
    if output.status.success() { Ok(words(&output.stdout)) } else { Err(words(&output.stderr)) }
}

fn profile(json: &str) -> Result<String, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, json).unwrap();
    run(&["profile", file.path().to_str().unwrap()])
}

#[test]
fn a_profile_is_listed_by_descending_sum_for_each_data_set() {
    let json = r#"{"p.fut": {"datasets": {
        "a": {"runtimes": [1], "profiling": {"events": [
            {"name": "copy", "duration": 10},
            {"name": "map", "duration": 12.5, "provenance": "p.fut:3"},
            {"name": "map", "duration": 17.5, "provenance": "p.fut:3"}]}},
        "b": {"runtimes": [1]},
        "c": "out of memory"}}}"#;
    let expected = "p.fut, data set a 40.00 µs in 3 events \
        name provenance count sum µs mean min max share \
        map p.fut:3 2 30.00 15.00 12.50 17.50 75.0% \
        copy unknown 1 10.00 10.00 10.00 10.00 25.0% \
        p.fut, data set b no profile: run `futhark bench` with --profile \
        p.fut, data set c failed: out of memory";
    assert_eq!(profile(json).unwrap(), expected);
    assert_eq!(profile(r#"{"events": []}"#).unwrap(), "no events");
    let negative = profile(r#"{"events": [{"name": "map", "duration": -1}]}"#).unwrap_err();
    assert!(negative.contains("event \"map\" has a negative duration"), "{negative}");
}

#[test]
fn a_record_is_printed_and_drawn_again() {
    let (folder, record) = (tempfile::tempdir().unwrap(), "tests/data/version-1.json");
    let out = folder.path().to_str().unwrap();
    let text = run(&["report", record, "--baseline", record, "--out", out]).unwrap();
    assert!(text.contains("Verdict") && text.contains("0 better, 0 worse"), "{text}");
    let page = std::fs::read_to_string(folder.path().join("version-1.html")).unwrap();
    assert!(page.contains("<h1>Verdict") && page.contains("0 better, 0 worse"));
}

#[test]
fn a_file_over_the_limit_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge.json");
    File::create(&path).unwrap().set_len(257 << 20).unwrap();
    for (command, limit) in [("report", "limit of 64 MiB"), ("profile", "limit of 256 MiB")] {
        let error = run(&[command, path.to_str().unwrap()]).unwrap_err();
        assert!(error.contains("huge.json") && error.contains(limit), "{error}");
    }
}
