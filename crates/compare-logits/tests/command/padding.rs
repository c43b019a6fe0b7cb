//! Rows and columns that are left out, and the two mistakes that stop a run.

use super::*;

/// `OTHER`, with NaN or −∞ in every row but these.
fn spoiled(shape: &str, rows: &[(usize, usize)]) -> Vec<u8> {
    let mut logits = OTHER;
    for (row, logits) in logits.chunks_mut(3).enumerate() {
        if rows.iter().all(|&(kept, _)| kept != row) {
            logits.fill([f32::NAN, f32::NEG_INFINITY][row % 2]);
        }
    }
    singles(shape, &logits)
}

#[track_caller]
fn check(shape: &str, labels: [i64; 4], mask: [u8; 4], flags: &str, rows: &[(usize, usize)]) {
    let (labels, mask) = (tokens("4,", &labels), npy("|b1", "4,", &mask));
    let files: [&[u8]; 4] = [&singles(shape, &BASE), &spoiled(shape, rows), &labels, &mask];
    assert_statistics(&json(&files, &format!("--tokens t {flags}")), rows);
}

#[test]
fn only_the_rows_that_count_are_read() {
    check("4, 3", [2, -100, 0, 1], [1; 4], "", &[(0, 2), (2, 0), (3, 1)]);
    check("4, 3", [2, 77, 0, -5], [1, 0, 1, 0], "--mask m", &[(0, 2), (2, 0)]);
    check("4, 3", [2, -100, 0, 1], [1, 1, 1, 0], "--mask m", &[(0, 2), (2, 0)]);
    check("4, 3", [1, 2, 1, 0], [1; 4], "--pad-token 1", &[(1, 2), (2, 1), (3, 0)]);
    check("2, 2, 3", [2, -1, -1, 0], [1; 4], "--pad-token -1", &[(0, 2), (3, 0)]);
    check("2, 2, 3", [9, 9, 1, 0], [1; 4], "--pad-token 9", &[(2, 1), (3, 0)]);
    check("2, 2, 3", [9, 1, 9, 0], [1; 4], "--skip 1", &[(1, 1), (3, 0)]);
    check("4, 3", [0, 1, 0, 2], [1, 1, 0, 1], "--skip 1 --mask m --pad-token 2", &[(1, 1)]);
}

#[test]
fn a_shifted_row_needs_the_mask_at_its_input_and_its_target_but_only_its_own_label() {
    check("4, 3", [0, 1, 2, 0], [0, 1, 1, 1], "--shift --mask m", &[(1, 2), (2, 0)]);
    check("4, 3", [0, 1, 2, 0], [1, 1, 1, 0], "--shift --mask m", &[(0, 1), (1, 2)]);
    check("4, 3", [0, 1, 2, 0], [1; 4], "--shift --pad-token 0", &[(1, 2)]);
    check("4, 3", [-100, 1, -100, 0], [1; 4], "--shift", &[(0, 1), (2, 0)]);
    check("4, 3", [0, 1, 2, 0], [1; 4], "--shift --skip 1", &[(1, 2), (2, 0)]);
}

#[test]
fn a_mask_has_any_type_and_needs_no_tokens() {
    let (base, other) = (singles("4, 3", &BASE), singles("4, 3", &OTHER));
    let with = |mask: &[u8]| run(&[&base, &other, mask], "--mask t");
    let expected = with(&npy("|b1", "4,", &[0, 1, 1, 0])).unwrap();
    assert!(expected.starts_with("Rows                2\n"), "{expected}");
    for mask in [
        tokens("1, 4", &[0, 1, 1, 0]),
        singles("4,", &[0.0, 1.0, 1.0, -0.0]),
        tensors(&[("keep", Dtype::BOOL, &[4], &[0, 1, 1, 0])]),
    ] {
        assert_eq!(with(&mask).unwrap(), expected);
    }
    for (mask, words) in [
        (singles("4,", &[0.0, 0.0, f32::NEG_INFINITY, 0.0]), "neither 0 nor 1 at index 2"),
        (singles("4,", &[1.0, f32::NAN, 0.5, 0.0]), "neither 0 nor 1 at index 1"),
        (tokens("3,", &[1; 3]), "a mask's value for each row of [4]"),
        (tokens("4,", &[0; 4]), "all 4 rows are left out"),
    ] {
        let message = with(&mask).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn only_the_vocabulary_s_columns_count() {
    let wide = |logits: [f32; 12], more| {
        let rows = logits.chunks(3).flat_map(|row| [row, &vec![f32::NAN; more]].concat());
        singles(&format!("4, {}", 3 + more), &Vec::from_iter(rows))
    };
    let labels = tokens("4,", &[2, 1, 0, 1]);
    for more in [[0, 1], [2, 0], [1, 1]] {
        let files: [&[u8]; 3] = [&wide(BASE, more[0]), &wide(OTHER, more[1]), &labels];
        let report = json(&files, "--tokens t --vocabulary 3");
        assert_statistics(&report, &[(0, 2), (1, 1), (2, 0), (3, 1)]);
    }
    for (flags, words) in [
        ("", "pass --vocabulary 3"),
        ("--vocabulary 4", "from 1 to the 3"),
        ("--vocabulary 0", "from 1 to the 3"),
        ("--vocabulary 2 --tokens t", "the token 2 at index 0, outside the vocabulary of 2"),
    ] {
        let message = run(&[&wide(BASE, 0), &wide(OTHER, 1), &labels], flags).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}

/// Runs on sequences of `len` rows, in which both models are sure of `tops`, out of five tokens.
fn predicting(len: usize, tops: &[i64], labels: &[i64], flags: &str) -> Result<String, String> {
    let rows = tops.iter().flat_map(|&top| (0..5).map(move |at| f32::from(at == top)));
    let logits = singles(&format!("{}, {len}, 5", tops.len() / len), &Vec::from_iter(rows));
    let shape = format!("{},", labels.len());
    let (mask, labels) = (npy("|b1", &shape, &vec![1; labels.len()]), tokens(&shape, labels));
    run(&[&logits, &logits, &labels, &mask], &format!("--tokens t {flags}"))
}

fn text(len: usize) -> Vec<i64> {
    (0..len as i64).map(|at| at % 4).collect()
}

#[test]
fn padding_that_nothing_names_stops_the_run() {
    let batch =
        |padding: usize| [text(10), vec![4; 2], text(12 - padding), vec![4; padding]].concat();
    let with = |labels: &[i64], flags| predicting(12, labels, labels, flags);
    let message = with(&batch(8), "").unwrap_err();
    assert!(message.contains("sequence 1 ends with 8 of the token 4"), "{message}");
    assert!(message.contains("--pad-token 4"), "{message}");
    let reversed = Vec::from_iter(batch(9).into_iter().rev());
    assert!(with(&reversed, "--skip 1").unwrap_err().contains("sequence 0 begins with 9"));

    for (flags, rows) in [("--no-checks", 24), ("--mask m", 24), ("--pad-token 4", 14)] {
        assert!(with(&batch(8), flags).unwrap().starts_with(&format!("{:<20}{rows}\n", "Rows")));
    }
    assert!(with(&batch(7), "").is_ok());
    // The token is used in the text too, as a space is in indented code; or the labels say what is left out.
    for label in [4, -100] {
        let mut labels = batch(8);
        labels[5] = label;
        assert!(with(&labels, "").is_ok());
    }
}

#[test]
fn inputs_that_are_taken_for_targets_stop_the_run() {
    let (inputs, targets) = (&text(41)[..40], &text(41)[1..]);
    let message = predicting(40, targets, inputs, "").unwrap_err();
    assert!(message.contains("on 39 rows, and its own on 0") && message.contains("pass --shift"));
    for flags in ["--shift", "--no-checks", "--skip 20"] {
        assert!(predicting(40, targets, inputs, flags).is_ok(), "{flags}");
    }
    assert!(predicting(40, targets, inputs, "--skip 19").is_err());
    assert!(predicting(40, targets, targets, "").is_ok());
    // The next row of a sequence's last is none.
    assert!(predicting(1, targets, inputs, "").is_ok());
    // On 30 rows against 10 it is three times as often, and on 29 against 11 it is not.
    let mixed = |own: usize| [&targets[..40 - own], &inputs[40 - own..]].concat();
    assert!(predicting(40, &mixed(10), inputs, "").unwrap_err().contains("on 30 rows"));
    assert!(predicting(40, &mixed(11), inputs, "").is_ok());
}

#[test]
fn padding_is_followed_across_chunks() {
    let sequence =
        |before, after| [vec![4; before], text(30_000 - before - after), vec![4; after]].concat();
    let inputs = [sequence(20_001, 0), sequence(0, 25_000), sequence(4097, 4096)].concat();
    let targets = [&inputs[1..], &[0]].concat();
    let with = |flags| predicting(30_000, &targets, &inputs, flags);
    assert!(with("--shift").unwrap_err().contains("sequence 0 begins with 20001"));
    assert!(with("--pad-token 4").unwrap_err().contains("on 36803 rows, and its own on 0"));
    let report: Value =
        serde_json::from_str(&with("--shift --pad-token 4 --json").unwrap()).unwrap();
    assert_eq!(report["rows"], 36_803);
    let perplexity = report["base_perplexity"]["value"].as_f64().unwrap();
    assert!((perplexity - 1.0 - 4.0 * (-1_f64).exp()).abs() < 1e-6, "{perplexity}");
}
