//! The command, on files that are written here as NumPy and safetensors write them.

mod names;
mod padding;

use std::process::Command;

use half::{bf16, f16};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::Value;

const BASE: [f32; 12] = [1.0, 2.0, 3.0, 0.0, 0.0, 4.0, 2.0, 1.0, 0.5, -1.0, 0.0, 1.0];
const OTHER: [f32; 12] = [1.0, 2.5, 3.0, 0.0, 5.0, 4.0, 2.0, 1.0, 0.5, -1.0, 0.25, 1.0];

fn npy(descr: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!(
        "{:<117}\n",
        format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape}), }}")
    );
    [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), data].concat()
}

fn bytes<const N: usize>(logits: &[f32], each: fn(f32) -> [u8; N]) -> Vec<u8> {
    logits.iter().copied().flat_map(each).collect()
}

fn singles(shape: &str, logits: &[f32]) -> Vec<u8> {
    npy("<f4", shape, &bytes(logits, f32::to_le_bytes))
}

fn tokens(shape: &str, tokens: &[i64]) -> Vec<u8> {
    npy("<i8", shape, &Vec::from_iter(tokens.iter().flat_map(|token| token.to_le_bytes())))
}

fn tensors(all: &[(&str, Dtype, &[usize], &[u8])]) -> Vec<u8> {
    let views = all.iter().map(|&(name, dtype, shape, data)| {
        (name, TensorView::new(dtype, shape.into(), data).unwrap())
    });
    safetensors::serialize(views, None).unwrap()
}

/// The start of an archive whose first member has this name.
fn zip(name: &str) -> Vec<u8> {
    [b"PK\x03\x04", &[0; 22][..], &(name.len() as u32).to_le_bytes(), name.as_bytes(), &[0; 99]]
        .concat()
}

/// What it prints for the files `a`, `b`, `t` and `m`, or its one line of error.
fn run(files: &[&[u8]], flags: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    files
        .iter()
        .zip(["a", "b", "t", "m"])
        .for_each(|(content, name)| std::fs::write(folder.path().join(name), content).unwrap());
    let mut command = Command::new(env!("CARGO_BIN_EXE_compare-logits"));
    let output = command
        .current_dir(&folder)
        .args(["a", "b"])
        .args(flags.split_whitespace())
        .output()
        .unwrap();
    let [printed, error] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert_eq!(
        (output.status.code(), error.lines().count()),
        if printed.is_empty() { (Some(1), 1) } else { (Some(0), 0) },
        "{error}"
    );
    if output.status.success() { Ok(printed) } else { Err(error) }
}

fn json(files: &[&[u8]], flags: &str) -> Value {
    serde_json::from_str(&run(files, &format!("--json {flags}")).unwrap()).unwrap()
}

fn log_softmax(logits: &[f32], row: usize) -> Vec<f64> {
    let row = logits[3 * row..][..3].iter().map(|&logit| f64::from(logit));
    row.clone().map(|logit| logit - row.clone().map(f64::exp).sum::<f64>().ln()).collect()
}

#[track_caller]
fn assert_statistics(report: &Value, rows: &[(usize, usize)]) {
    let mean = |of: fn(&[f64], &[f64], usize) -> f64| {
        rows.iter()
            .map(|&(row, token)| of(&log_softmax(&BASE, row), &log_softmax(&OTHER, row), token))
            .sum::<f64>()
            / rows.len() as f64
    };
    assert_eq!(report["rows"], rows.len());
    for (ours, exact) in [
        (
            &report["kl_divergence"]["mean"],
            mean(|p, q, _| p.iter().zip(q).map(|(p, q)| p.exp() * (p - q)).sum()),
        ),
        (&report["base_perplexity"], mean(|p, _, token| -p[token]).exp()),
        (&report["perplexity_ratio"], mean(|p, q, token| p[token] - q[token]).exp()),
        (
            &report["probability_change"]["mean"],
            mean(|p, q, token| q[token].exp() - p[token].exp()),
        ),
    ] {
        assert!((ours["value"].as_f64().unwrap() / exact - 1.0).abs() < 1e-6, "{ours} for {exact}");
    }
}

#[test]
fn every_format_and_type_gives_the_same_statistics() {
    let (base, labels) = (singles("2, 2, 3", &BASE), tokens("2, 2", &[2, 1, 0, 1]));
    let brain = bytes(&OTHER, |x| bf16::from_f32(x).to_le_bytes());
    let others = [
        (singles("1, 2, 2, 3", &OTHER), ""),
        (npy(">f8", "2, 2, 3", &bytes(&OTHER, |x| f64::from(x).to_be_bytes())), ""),
        (npy("<f2", "2, 2, 3", &bytes(&OTHER, |x| f16::from_f32(x).to_le_bytes())), ""),
        (npy("<V2", "2, 2, 3", &brain), "--bf16"),
        (tensors(&[("any", Dtype::BF16, &[2, 2, 3], &brain)]), ""),
        (
            tensors(&[
                ("ids", Dtype::I64, &[1], &[0; 8]),
                ("logits", Dtype::BF16, &[2, 2, 3], &brain),
            ]),
            "--tensor logits",
        ),
    ];
    for (other, flags) in others {
        let report = json(&[&base, &other, &labels], &format!("--tokens t {flags}"));
        assert_statistics(&report, &[(0, 2), (1, 1), (2, 0), (3, 1)]);
        assert_eq!(report["same_top"]["value"], 0.75);
    }
    let (other, inputs) = (singles("2, 2, 3", &OTHER), npy("|u1", "4,", &[9, 1, 9, 2]));
    assert_statistics(&json(&[&base, &other, &inputs], "--tokens t --shift"), &[(0, 1), (2, 2)]);
    assert!(json(&[&base, &other], "")["base_perplexity"].is_null());
    assert!(run(&[&base, &other], "").unwrap().contains("Same top token      75.000% ± 25.000%"));
}

#[test]
fn rows_and_tokens_are_counted_across_chunks() {
    let (rows, mut logits) = (40_000, vec![0.0; 80_000]);
    let labels = tokens("40000,", &Vec::from_iter((0..rows).map(|row| row % 2)));
    let base = singles("40000, 2", &[0.0, 1.0, 1.0, 0.0].repeat(20_000));
    let report = json(&[&base, &base, &labels], "--tokens t --shift");
    assert!(
        (report["base_perplexity"]["value"].as_f64().unwrap() - 1.0 - (-1_f64).exp()).abs() < 1e-6
    );
    logits[79_999] = f32::NAN;
    assert!(
        run(&[&base, &singles("40000, 2", &logits)], "")
            .unwrap_err()
            .contains("\"b\" has NaN at index 1 of row 39999")
    );
}

#[test]
fn each_fault_gets_one_line_that_names_it() {
    let (base, data) = (singles("4, 3", &BASE), bytes(&BASE, f32::to_le_bytes));
    let fortran = [
        &base[..10],
        String::from_utf8_lossy(&base[10..128]).replace("False", "True ").as_bytes(),
        &data,
    ]
    .concat();
    let two = tensors(&[("x", Dtype::F32, &[4, 3], &data), ("y\n", Dtype::F32, &[4, 3], &data)]);
    let faults: [(&[u8], &str, &str); 22] = [
        (&base.repeat(2), "", "more data follows"),
        (&singles("3, 4", &BASE), "", "the shapes differ: \"a\" has [4, 3], and \"b\" has [3, 4]"),
        (&base[..170], "", "cut short: [4, 3] in F32 takes 48 bytes, and it has 42"),
        (&base[..50], "", "header is cut short"),
        (&two[..two.len() - 1], "--tensor y\\n", "no tensor"),
        (&two[..two.len() - 60], "--tensor x", "cut short"),
        (&two[..20], "", "header is cut short"),
        (&two, "", "2 tensors, [\"x\", \"y\\n\"]; choose one with --tensor"),
        (&fortran, "", "Fortran order"),
        (&npy("<V2", "4, 3", &data), "", "--bf16"),
        (&npy("<i4", "4, 3", &data), "", "holds I32"),
        (&npy("<f4", "4294967296, 4294967296, 3", &data), "", "cut short"),
        (&npy("<f4", "0, 3", &[]), "", "no rows"),
        (&data, "", "neither .npy nor .safetensors"),
        (b"PK\x03\x04", "", "zip archive"),
        (&zip("arr_0.npy"), "", "a NumPy .npz archive; unzip it"),
        (&zip("logits/data.pkl"), "", "a PyTorch file"),
        (b"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19", "", "a PyTorch file"),
        (b"_logits_\0\x02\0\0", "", "llama.cpp's own file"),
        (b"GGUF\x03\0\0\0", "", "a GGUF model"),
        (&[], "", "empty"),
        (&base, "--temperature -1", "temperature is -1"),
    ];
    let with_tokens = [
        (tokens("4,", &[0, 1, 3, 0]), "the token 3 at index 2, outside the vocabulary of 3"),
        (tokens("4,", &[-1, 1, 2, 0]), "the token -1 at"),
        (tokens("3,", &[0; 3]), "a token for each row of [4]"),
        (singles("4,", &[0.0; 4]), "must be integers"),
    ];
    let results =
        faults.map(|(other, flags, words)| (run(&[&base, other], flags), words)).into_iter();
    let results = results.chain(
        with_tokens.map(|(labels, words)| (run(&[&base, &base, &labels], "--tokens t"), words)),
    );
    for (result, words) in results.chain([(run(&[&base], ""), "cannot read \"b\"")]) {
        let message = result.unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_safetensors_header_may_start_with_white_space() {
    let base = singles("4, 3", &BASE);
    let other = tensors(&[("x", Dtype::F32, &[4, 3], &bytes(&OTHER, f32::to_le_bytes))]);
    let (length, rest) = other.split_first_chunk().unwrap();
    for space in [" ", "\n\t  ", "\r\n"] {
        let length = u64::from_le_bytes(*length) + space.len() as u64;
        let spaced = [&length.to_le_bytes(), space.as_bytes(), rest].concat();
        safetensors::SafeTensors::deserialize(&spaced).unwrap();
        assert_eq!(run(&[&base, &spaced], "").unwrap(), run(&[&base, &other], "").unwrap());
    }
}
