//! What SciPy and librosa give, as `data/reference.py` saved it.

use std::sync::LazyLock;

use fourier_signal::*;

use super::{assert_near, frames_of, parts};

fn saved(name: &str) -> Vec<f64> {
    static ALL: LazyLock<serde_json::Value> =
        LazyLock::new(|| serde_json::from_str(include_str!("../data/reference.json")).unwrap());
    println!("{name}");
    serde_json::from_value(ALL[name].clone()).unwrap()
}

/// The libraries round too.
#[track_caller]
fn agrees<T: Float>(name: &str, ours: &[T]) {
    assert_near(ours, &saved(name), if size_of::<T>() == 4 { 12.0 } else { 60.0 });
}

/// Reals, and complex numbers made of them.
fn samples<T: Float>() -> (Vec<T>, Vec<Complex<T>>) {
    let x = Vec::from_iter(saved("samples").into_iter().map(|x| T::from_f64(x).unwrap()));
    let z = (0..20).map(|j| Complex::new(x[j], x[20 + j])).collect();
    (x, z)
}

#[test]
fn the_windows_are_scipys() {
    type Window = fn(usize) -> Vec<f64>;
    let windows: [(&str, Window); 8] = [
        ("hann", window::hann),
        ("hamming", window::hamming),
        ("blackman", window::blackman),
        ("blackman_harris", window::blackman_harris),
        ("flat_top", window::flat_top),
        ("kaiser", |len| window::kaiser(len, 8.6)),
        ("steep kaiser", |len| window::kaiser(len, 50.0)),
        ("tukey", |len| window::tukey(len, 0.3)),
    ];
    for ((name, window), len) in
        windows.into_iter().flat_map(|window| [1, 2, 7, 8].map(|len| (window, len)))
    {
        for (ours, form) in [(window(len), ""), (window::symmetric(len, window), "symmetric ")] {
            let theirs = saved(&format!("{form}{name} {len}"));
            assert!(
                ours.len() == len && ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() < 1e-14),
                "{ours:?}"
            );
        }
    }
    for len in 0..9 {
        let shape = window::Shape::Hamming;
        assert_eq!(
            shape.symmetric::<f64>(len).unwrap(),
            window::symmetric::<f64>(len, window::hamming)
        );
    }
}

fn frames_and_bands<T: Float>() -> Result<(), Error> {
    let ((x, z), hann) = (samples::<T>(), |len, hop| Stft::new(&window::hann(len), hop));
    agrees("stft", &parts(&frames_of(&hann(32, 24)?, &x)));
    agrees(
        "stft zeros",
        &parts(&frames_of(&hann(27, 24)?.centred(Pad::Zeros).with_fft_len(32)?, &x)),
    );
    agrees("stft reflect", &parts(&frames_of(&hann(31, 20)?.centred(Pad::Reflect), &x)));
    let mut back = [T::nan(); 7];
    hann(8, 2)?.centred(Pad::Zeros).inverse_into(&z, &mut back)?;
    agrees("istft", &back);

    let (stft, mel, mut bands) =
        (hann(64, 40)?.centred(Pad::Zeros), Mel::new(8000.0, 64, 11)?, [T::nan(); 44]);
    mel.power_into(&stft, &x, &mut bands)?;
    agrees("mel", &bands);
    mel.decibels_into(&stft, &x, &mut bands)?;
    agrees("decibels", &bands);
    Mel::between(8000.0, 64, 11, 50.0..3500.0, MelScale::Htk)?
        .with_unit_peaks()
        .power_into(&stft, &x, &mut bands)?;
    agrees("mel htk", &bands);
    Ok(())
}

#[test]
fn frames_and_bands_are_librosas() {
    frames_and_bands::<f32>().and(frames_and_bands::<f64>()).unwrap();
}

fn the_rest<T: Float>() -> Result<(), Error> {
    let ((x, z), mut spectrum, mut zoomed) =
        (samples::<T>(), [T::nan(); 11], [Complex::default(); 25]);
    agrees("welch", &welch(&x, 100.0, 25)?);
    let median = Welch::new(&window::hamming(16), 10, 100.0)?
        .with_fft_len(21)?
        .with_average(Average::Median);
    median
        .with_detrend(Detrend::Linear)
        .with_scaling(Scaling::Spectrum)
        .estimate_into(&x, &mut spectrum)?;
    agrees("welch median", &spectrum);
    let plain = Welch::new(&window::hann(16), 16, 1.0)?
        .with_detrend(Detrend::None)
        .with_average(Average::Median);
    plain.estimate_into(&x, &mut spectrum[..9])?;
    agrees("welch plain", &spectrum[..9]);
    for n in [9, 10] {
        agrees(&format!("hilbert {n}"), &parts(&hilbert(&x[..n])?));
        for m in [1, 6, 7, 10, 14, 15] {
            agrees(&format!("resample {n} {m}"), &resample(&x[..n], m)?);
        }
    }
    // SciPy's own errors are larger off the unit circle.
    let spiral = czt(&z, 13, Complex::from_polar(0.99, -0.2), Complex::from_polar(1.05, 0.4))?;
    assert_near(&parts(&spiral), &saved("czt"), 200.0);
    Czt::zoom(20, 25, 3.0..11.0, 50.0)?.apply_into(&z, &mut zoomed)?;
    agrees("zoom", &parts(&zoomed));
    Ok(())
}

#[test]
fn the_rest_is_scipys() {
    the_rest::<f32>().and(the_rest::<f64>()).unwrap();
}
