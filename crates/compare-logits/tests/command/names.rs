//! Which tensor of a file is read.

use super::*;

fn integers(values: [i64; 4]) -> Vec<u8> {
    values.into_iter().flat_map(i64::to_le_bytes).collect()
}

fn named(all: &[(&str, [i64; 4])]) -> Vec<u8> {
    let data = Vec::from_iter(all.iter().map(|&(_, values)| integers(values)));
    let views =
        all.iter().zip(&data).map(|(&(name, _), data)| (name, Dtype::I64, &[4][..], &data[..]));
    tensors(&Vec::from_iter(views))
}

const IDS: (&str, [i64; 4]) = ("input_ids", [2, 1, 0, 1]);
const ATTENTION: (&str, [i64; 4]) = ("attention_mask", [1, 1, 1, 0]);
const LOSS: (&str, [i64; 4]) = ("loss_mask", [0, 1, 1, 0]);

#[test]
fn a_name_is_never_ignored_and_a_doubtful_one_is_never_guessed() {
    let (base, mask) = (singles("4, 3", &BASE), named(&[ATTENTION]));
    let plain = tokens("4,", &[1; 4]);
    let logits = |name| tensors(&[(name, Dtype::F32, &[4, 3], &bytes(&BASE, f32::to_le_bytes))]);
    let types = ("token_type_ids", [0; 4]);
    let faults: [(&[u8], &[u8], &str, &str); 14] = [
        (
            &base,
            &mask,
            "--tokens t --tokens-tensor input_ids",
            r#"no tensor "input_ids", but ["attention_mask"]"#,
        ),
        (&base, &mask, "--tokens t", r#"only ["attention_mask"]"#),
        (&base, &named(&[types]), "--tokens t", r#"only ["token_type_ids"]"#),
        (&base, &named(&[types, ATTENTION]), "--tokens t", "2 tensors"),
        (&base, &named(&[IDS, LOSS]), "--tokens t", "choose one with --tokens-tensor"),
        (&base, &plain, "--tokens t --tokens-tensor input_ids", "no names"),
        (&base, &named(&[ATTENTION, LOSS]), "--mask t", "choose one with --mask-tensor"),
        (&base, &mask, "--mask t --mask-tensor loss_mask", r#"no tensor "loss_mask""#),
        (&base, &plain, "--mask t --mask-tensor loss_mask", "no names"),
        (&base, &named(&[IDS]), "--mask t", "neither 0 nor 1 at index 0"),
        (&logits("hidden"), &[], "--tensor logits", r#"no tensor "logits", but ["hidden"]"#),
        (&logits("causal_mask"), &[], "", r#"only ["causal_mask"]"#),
        (&base, &[], "--tensor logits", "no names"),
        (&base, &[], "--other-tensor logits", "no names"),
    ];
    for (other, third, flags, words) in faults {
        let message = run(&[&base, other, third], flags).unwrap_err();
        assert!(message.contains(words), "{flags}: {message}");
    }
}

#[test]
fn a_tokenizer_s_file_needs_no_names() {
    let (base, other) = (singles("4, 3", &BASE), singles("4, 3", &OTHER));
    let (batch, all) = (named(&[IDS, ATTENTION]), named(&[IDS, ATTENTION, LOSS]));
    let files: [&[u8]; 4] = [&base, &other, &batch, &all];
    for flags in ["--tokens t", "--tokens t --mask t", "--tokens m --tokens-tensor input_ids"] {
        assert_statistics(&json(&files, flags), &[(0, 2), (1, 1), (2, 0)]);
    }
    let report = json(&files, "--tokens t --mask m --mask-tensor loss_mask");
    assert_statistics(&report, &[(1, 1), (2, 0)]);
}

#[test]
fn the_two_logits_may_have_different_names() {
    let [base, other] = [BASE, OTHER].map(|logits| bytes(&logits, f32::to_le_bytes));
    let both = tensors(&[("x", Dtype::F32, &[4, 3], &base), ("y", Dtype::F32, &[4, 3], &other)]);
    let labels = tokens("4,", &[2, 1, 0, 1]);
    let report = json(&[&both, &both, &labels], "--tokens t --tensor x --other-tensor y");
    assert_statistics(&report, &[(0, 2), (1, 1), (2, 0), (3, 1)]);
}
