//! Wisdom belongs to the process, so this is one test in a process of its own.

#![cfg(any(not(windows), feature = "system"))]

use std::collections::BTreeSet;

use fourier_fftw::{Fft, wisdom};

/// FFTW lists its entries in no fixed order.
fn entries() -> BTreeSet<String> {
    wisdom::export::<f32>().lines().map(String::from).collect()
}

#[test]
fn wisdom_survives_a_round_trip_and_bad_text_changes_nothing() {
    let blank = entries();
    Fft::<f32>::new(60).unwrap().prepare(4).unwrap();
    let (text, learnt) = (wisdom::export::<f32>(), entries());
    assert!(learnt.len() > blank.len());

    let as_saved_on_windows = format!("\u{feff}\r\n{}", text.replace('\n', "\r\n"));
    for good in [&text, text.trim_end(), &as_saved_on_windows] {
        wisdom::forget::<f32>();
        assert_eq!(entries(), blank);
        wisdom::import::<f32>(good).unwrap();
        assert_eq!(entries(), learnt);
    }

    let wide_flags = text.replace(" 0 #x", " 0 #xf00");
    for bad in [
        "",
        "not wisdom",
        &wide_flags,
        "nul\0inside",
        &text[..text.len() / 2],
        &wisdom::export::<f64>(),
    ] {
        let message = wisdom::import::<f32>(bad).unwrap_err().to_string();
        assert!(message.contains("not f32 wisdom"), "{message}");
        assert_eq!(entries(), learnt);
    }
}
