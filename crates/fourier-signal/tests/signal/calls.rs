//! Every call of the crate, for the tests of what they need from the machine.

use fourier_signal::window::Shape;
use fourier_signal::*;

type Call = Box<dyn Fn() -> Result<(), Error>>;

/// The tests' own buffers must not abort either.
fn filled<X: Clone>(value: X, len: usize) -> Result<Vec<X>, Error> {
    let mut items = Vec::new();
    if items.try_reserve_exact(len).is_err() {
        // Only the crate can make its error for a lack of memory.
        Shape::Hann.periodic::<f64>(usize::MAX)?;
    }
    items.resize(len, value);
    Ok(items)
}

fn stft<T: Float>(len: usize) -> Result<Stft<T>, Error> {
    let stft = Stft::new(&Shape::Hamming.periodic(len - 1)?, len / 2)?;
    Ok(stft.with_fft_len(len)?.centred(Pad::Reflect))
}

fn frames<T: Float>(len: usize, x: T) -> Result<(), Error> {
    let (stft, mut samples) = (stft(len)?, filled(x, 9 * len)?);
    let count = stft.frame_count(samples.len()) * stft.bins();
    let mut bins = filled(Complex::default(), count)?;
    stft.forward_into(&samples, &mut bins)?;
    stft.power_into(&samples, &mut filled(x, count)?)?;
    stft.inverse_into(&bins, &mut samples)?;
    let mut samples = filled(Complex::from(x), len)?;
    let mut bins = filled(Complex::default(), stft.frame_count(len) * len)?;
    stft.forward_complex_into(&samples, &mut bins)?;
    stft.inverse_complex_into(&bins, &mut samples)
}

fn stream<T: Float>(len: usize, x: T) -> Result<(), Error> {
    let mut inverse = stft(len)?.inverse_stream()?;
    inverse.push(&filled(Complex::from(x), len / 2 + 1)?, |_| {})?;
    inverse.finish(|_| {})?;
    let mut live = stft(len)?.try_stream()?;
    live.push(&filled(x, len)?, |_| {}).and_then(|()| live.finish(|_| {}))
}

fn bands<T: Float>(len: usize, x: T) -> Result<(), Error> {
    let (stft, count) = (stft(len)?, len.min(20_000));
    let mel = Mel::allowing_empty_bands(8000.0, len, count, 0.0..4000.0, MelScale::Htk)?;
    let mut output = filled(x, stft.frame_count(len) * count)?;
    mel.decibels_into(&stft, &filled(x, len)?, &mut output)?;
    mel.cepstrum_into(&stft, &filled(x, len)?, count, &mut output)?;
    mel.with_unit_peaks().with_exponent(1.0).power_into(&stft, &filled(x, len)?, &mut output)
}

fn spectra<T: Float>(len: usize, x: T) -> Result<(), Error> {
    let (samples, window) = (filled(x, 9 * len)?, Shape::Kaiser(3.0).symmetric(len - 1)?);
    let mut spectrum = welch(&samples, 1.0, len)?;
    let median = Welch::new(&window, len / 2, 1.0)?.with_fft_len(len)?;
    median.try_frequencies()?;
    let median = median.with_average(Average::Median).with_detrend(Detrend::Linear);
    median.cross_into(&samples, &samples[1..], &mut filled(Complex::default(), median.bins())?)?;
    median.coherence_into(&samples, &samples, &mut spectrum)?;
    median.frames_complex_into(&filled(Complex::from(x), len)?, &mut filled(x, len)?)?;
    median.estimate_into(&samples, &mut spectrum)
}

fn rows<T: Float>(len: usize, x: T) -> Result<(), Error> {
    let samples = filled(x, len)?;
    let rates = Polyphase::with_taps(3, 2, &Shape::Cosine.symmetric(len.min(5000))?)?;
    rates.stream()?.push(&rates.apply(&samples[..len.min(100)])?, |_| {})?;
    hilbert(&samples).and(resample(&samples, len + len / 2)).map(drop)
}

fn chirps<T: Float>(len: usize, x: T) -> Result<(), Error> {
    let samples = filled(Complex::from(x), len)?;
    let mut values = czt(&samples, len, (1.0 - 4.0 / (len as f64).powi(2)).into(), Complex::I)?;
    Czt::zoom_inclusive(len, len, 0.1..=0.2, 1.0)?.apply_into(&samples, &mut values)
}

/// With rows or frames of `len`, on ordinary samples and on those that must be rescaled.
pub fn every_call<T: Float>(len: usize) -> Vec<(&'static str, Call)> {
    type Job<T> = fn(usize, T) -> Result<(), Error>;
    let jobs: [(_, Job<T>); 6] = [
        ("frames", frames),
        ("stream", stream),
        ("bands", bands),
        ("spectra", spectra),
        ("rows", rows),
        ("chirps", chirps),
    ];
    let calls = jobs.into_iter().flat_map(|(name, job)| {
        [T::one(), T::max_value()].map(|x| (name, Box::new(move || job(len, x)) as Call))
    });
    calls.collect()
}
