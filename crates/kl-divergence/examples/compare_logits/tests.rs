use super::*;

fn bytes(logits: &[f32]) -> Vec<u8> {
    logits.iter().flat_map(|&logit| half::f16::from_f32(logit).to_le_bytes()).collect()
}

/// What the example prints for two files, or its error.
fn run(vocabulary: usize, reference: &[u8], candidate: &[u8]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let [reference, candidate] =
        [("a.f16", reference), ("b.f16", candidate)].map(|(name, content)| {
            let path = folder.path().join(name);
            std::fs::write(&path, content).unwrap();
            path
        });
    let arguments = Arguments { vocabulary: vocabulary.try_into().unwrap(), reference, candidate };
    compare(&arguments).map_or_else(|error| format!("{error:#}"), |summary| summary.to_string())
}

#[track_caller]
fn assert_says(output: &str, expected: &str) {
    assert!(output.contains(expected), "`{expected}` is not in:\n{output}");
}

#[test]
fn prints_the_mean_the_percentile_and_the_worst_row() {
    // Against [0, 0], the row [0, −2x] diverges by x − ln 2 for large x. Here x is 100 to 1099.
    let candidate: Vec<f32> =
        (0..1000).flat_map(|row| [0.0, -2.0 * (100 + row * 7 % 1000) as f32]).collect();
    let output = run(2, &bytes(&[0.0; 2000]), &bytes(&candidate));
    assert_says(&output, "rows             1000\nmean             5.9881e2\n99th percentile  1.08");
    assert_says(&output, "worst            1.0983e3 in row 857");
}

#[test]
fn rows_are_counted_across_chunks() {
    let (len, rows) = (CHUNK_VALUES / 2, 5);
    let zeros = bytes(&vec![0.0; rows * len]);
    let with_last = |logit| [&zeros[2..], &bytes(&[logit])].concat();
    assert_says(&run(len, &zeros, &with_last(3.0)), "in row 4");
    assert_says(
        &run(len, &zeros, &with_last(f32::NAN)),
        &format!("second argument has NaN at index {} in row 4", len - 1),
    );
}

#[test]
fn an_infinite_divergence_is_a_result() {
    let output = run(2, &bytes(&[0.0; 4]), &bytes(&[0.0, 1.0, 0.0, f32::NEG_INFINITY]));
    assert_says(&output, "99th percentile  inf\nworst            inf in row 1");
}

#[test]
fn files_must_be_the_same_number_of_whole_rows() {
    assert_says(&run(3, &[0; 12], &[0; 13]), "b.f16 has 13 bytes, which is not whole rows of 3");
    assert_says(&run(4, &[0; 12], &[0; 16]), "a.f16 has 12 bytes, which is not whole rows of 4");
    assert_says(&run(usize::MAX, &[0; 12], &[0; 12]), "not whole rows");
    assert_says(&run(3, &[0; 12], &[0; 18]), "have 2 and 3 rows");
    assert_says(&run(3, &[], &[]), "a.f16 is empty");
}

#[test]
fn a_missing_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let error = LogitFile::open(&folder.path().join("absent.f16"), 1).err().unwrap();
    assert_says(&error.to_string(), "absent.f16");
}
