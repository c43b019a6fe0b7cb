//! Bad input gets an error that names its numbers, before anything is written.

use fourier_signal::*;

#[track_caller]
pub fn says<X>(result: Result<X, Error>, words: &str) {
    let message = result.err().expect("it is refused").to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn what_makes_no_sense_is_not_made() {
    let hann = window::hann::<f32>(400);
    says(Stft::new(&hann, 0), "hop must be from 1 to 2147483647, not 0");
    says(Stft::<f32>::new(&[], 1), "window must be at least 1, not 0");
    says(Stft::new(&[1.0, f32::NAN], 1), "finite, not NaN");
    says(
        Stft::new(&hann, 1).unwrap().with_fft_len(256),
        "400 samples is longer than a transform of 256",
    );
    says(Stft::new(&hann, 1).unwrap().with_fft_len(usize::MAX), "limit");
    says(Mel::<f32>::new(16_000.0, 64, 128), "band 0 of 128 has no bin of a transform of 64");
    says(Mel::<f32>::new(16_000.0, 400, usize::MAX), "has no bin");
    says(Mel::<f32>::new(f64::NAN, 400, 80), "sample rate");
    says(
        Mel::<f32>::between(8000.0, 400, 8, 300.0..200.0, MelScale::Htk),
        "above the lowest, 300, not 200",
    );
    says(Welch::new(&hann, 0, 1.0), "hop");
    says(welch(&hann, 1.0, usize::MAX), "there are 400 samples");
    says(welch(&hann, 1.0, 0), "not 0");
    says(hilbert::<f32>(&[]), "not 0");
    says(resample(&hann, 0), "not 0");
    says(resample(&hann, usize::MAX), "limit");
    says(Czt::<f32>::new(4, 4, Complex::ZERO, Complex::ONE), "size of w");
    says(Czt::<f32>::new(0, 4, Complex::ONE, Complex::ONE), "at least 1, not 0");
    says(Czt::<f32>::zoom_inclusive(4, 4, 0.0..=f64::NAN, 8.0), "a frequency");
    says(window::Shape::Hann.symmetric::<f32>(usize::MAX), "could not allocate");
    says(Czt::<f32>::zoom(usize::MAX, 4, 0.0..1.0, 8.0), "sum of the lengths");
}

#[test]
#[should_panic = "could not allocate"]
fn a_window_that_is_too_long_panics_as_documented() {
    window::hann::<f32>(usize::MAX);
}

#[test]
fn a_refused_call_writes_nothing() {
    let (stft, samples) = (Stft::new(&window::hann::<f32>(1024), 256).unwrap(), [1.0; 2048]);
    let (frames, mut output) = (super::frames_of(&stft, &samples), [7.0; 2600]);
    says(stft.inverse_into(&frames, &mut output[..2048]), "sample 0 has no weight");
    says(
        stft.clone().centred(Pad::Zeros).inverse_into(&frames, &mut output),
        "sample 1536 has no weight",
    );
    says(stft.clone().centred(Pad::Zeros).inverse_into(&[], &mut output), "sample 0 has no weight");
    let gapped = Stft::new(&[1.0; 1024], 1025).unwrap();
    says(gapped.inverse_into(&frames, &mut output), "sample 1024 has no weight in any of 5 frames");
    says(stft.inverse_into(&frames[1..], &mut output), "rows of 513");
    says(stft.power_into(&samples[..1023], &mut output), "1023 samples, and a frame needs 1024");
    says(stft.power_into(&samples, &mut output), "2600 elements, and needs 2565");
    says(
        Mel::new(8000.0, 512, 20).unwrap().power_into(&stft, &samples, &mut output),
        "512, and the frames have one of 1024",
    );
    says(Resampler::new(1000, 1300).unwrap().apply_into(&samples, &mut output), "rows of 1000");
    says(
        Welch::new(&[0.0; 8], 4, 1.0).unwrap().estimate_into(&samples, &mut output[..5]),
        "gain of the window",
    );
    assert_eq!(output, [7.0; 2600]);
}
