//! Every call fits a thread with a stack of 64 KiB, on drawn problems. One that does not ends the process.

// Without optimisation, each temporary of an inlined kernel has a place of its own.
#![cfg(optimised)]

use std::thread;

use fastrand::Rng;
use fourier::convolve::{self, Convolver, Filter, Method, Mode};
use fourier::internal::Isa;
use fourier::{
    Complex, Dct, DctNd, Error, Fft, FftNd, Float, Kind, Layout, Mdct, RealFft, RealFftNd, adhoc,
    planned, preprocessed,
};

const STACK_BYTES: usize = 64 << 10;
const MOST_POINTS: usize = 1 << 15;

/// A power of two, a smooth number or anything, of a size that is log-uniform from 2 up.
fn drawn_len(rng: &mut Rng, most: usize) -> usize {
    let limit = (2.0 * (most as f64 / 2.0).max(1.0).powf(rng.f64())) as usize;
    let primes: &[usize] = match rng.u8(..3) {
        0 => return limit,
        1 => &[2],
        _ => &[2, 2, 3, 5, 7, 13],
    };
    let lens = std::iter::successors(Some(2), |len| Some(len * rng.choice(primes)?));
    lens.take_while(|&len| len <= limit).last().unwrap()
}

fn drawn_shape(rng: &mut Rng) -> Vec<usize> {
    (0..rng.usize(1..=4)).fold(Vec::new(), |mut shape, _| {
        shape.push(drawn_len(rng, MOST_POINTS / shape.iter().product::<usize>()));
        shape
    })
}

fn zeros<X: Clone + Default>(len: usize) -> Vec<X> {
    vec![X::default(); len]
}

/// Each of these is out of line, so that the test's own frames are not on the stack together.
#[inline(never)]
fn rows<T: Float>(rng: &mut Rng) -> Result<(), Error> {
    let len = drawn_len(rng, MOST_POINTS);
    let (count, power) = (rng.usize(1..=(MOST_POINTS / len).min(20)), 1 << len.ilog2());
    let fft = match rng.u8(..12) {
        0 => adhoc::transform::<T>(len)?,
        1 => planned::decompose(len)?,
        2 => planned::chirp235(len)?,
        3 => planned::dit_split_radix(power)?,
        4 => preprocessed::dif2(power)?,
        5 if len < 1000 => Fft::new(len)?.measured(count)?,
        6 => Fft::new(len)?.with_plan_named(count, "no plan's name")?,
        7 => Fft::for_rows(len, count)?.parallel(),
        _ => Fft::new(len)?,
    };
    assert!(!fft.plan().to_string().is_empty() && !format!("{fft:?}").is_empty());
    let len = fft.len();
    fft.forward(&mut zeros(count * len))?;
    fft.inverse_split(&mut zeros(len), &mut zeros(len))?;
    let strided = fft.with_layouts(Layout::new(&[2]), Layout::packed())?;
    strided.forward_into(&zeros(2 * len - 1), &mut zeros(len))
}

#[inline(never)]
fn real_rows<T: Float>(rng: &mut Rng) -> Result<(), Error> {
    let len = drawn_len(rng, MOST_POINTS);
    let count = rng.usize(1..=(MOST_POINTS / len).min(20));
    let (real, kind) = (RealFft::<T>::new(len)?, rng.choice(Kind::ALL).unwrap());
    let (mut samples, mut bins) = (zeros(count * len), zeros(count * real.spectrum_len()));
    real.inverse_into(&bins, &mut samples)?;
    real.inverse_in_place(&mut bins)?;
    real.with_window(&zeros(len))?.forward_into(&samples, &mut bins)?;
    Dct::new(len, kind)?.forward(&mut samples)?;
    Mdct::<T>::new(2 * len)?.forward_into(&zeros(4 * len), &mut zeros(2 * len))
}

#[inline(never)]
fn arrays<T: Float>(rng: &mut Rng) -> Result<(), Error> {
    let shape = drawn_shape(rng);
    let (real, kind) = (RealFftNd::<T>::new(&shape)?, rng.choice(Kind::ALL).unwrap());
    let (mut samples, mut bins) = (zeros(real.len()), zeros(real.spectrum_len()));
    real.forward_into(&samples, &mut bins)?;
    real.inverse_into(&bins, &mut samples)?;
    real.inverse_overwriting(&mut bins, &mut samples)?;
    DctNd::new(&shape, kind)?.inverse(&mut samples)?;
    FftNd::<T>::new(&shape)?.forward(&mut zeros::<Complex<T>>(real.len()))
}

#[inline(never)]
fn convolutions<S: convolve::Sample + Default>(rng: &mut Rng) -> Result<(), Error> {
    let [signal, kernel] = [MOST_POINTS, 4096].map(|most| zeros::<S>(drawn_len(rng, most)));
    convolve::correlate(&signal, &kernel, Mode::Same)?;
    convolve::cyclic(&signal, &signal)?;
    Filter::new(&kernel, signal.len())?.process_in_place(&mut signal.clone())?;
    let shape = drawn_shape(rng);
    let taps = Vec::from_iter(shape.iter().map(|&len| rng.usize(1..=len.min(5))));
    let method = rng.choice([Method::Direct, Method::Fft]).unwrap();
    let convolver = Convolver::new(&zeros::<S>(taps.iter().product()), &taps, &shape, Mode::Same)?;
    convolver.with_method(method)?.apply(&zeros(shape.iter().product())).map(drop)
}

type Calls = fn(&mut Rng) -> Result<(), Error>;

fn check<const N: usize>(draws: u64, kinds: [Calls; N]) {
    for isa in Isa::best().and_narrower() {
        let each = move |seed| kinds.iter().try_for_each(|calls| calls(&mut Rng::with_seed(seed)));
        let all = move || (0..draws).try_for_each(each);
        let small = thread::Builder::new().name(isa.to_string()).stack_size(STACK_BYTES);
        small.spawn(move || isa.cap(all)).unwrap().join().unwrap().unwrap();
    }
}

#[test]
fn transforms_of_rows_fit() {
    check(150, [rows::<f32>, rows::<f64>, real_rows::<f32>, real_rows::<f64>]);
}

#[test]
fn transforms_of_arrays_fit() {
    check(100, [arrays::<f32>, arrays::<f64>]);
}

#[test]
fn convolutions_fit() {
    check(50, [convolutions::<f32>, convolutions::<Complex<f64>>]);
}

/// The C library promises 32 KiB. It is lent a larger stack to plan on, but not to execute.
fn running_fits_half<T: Float>(isa: Isa, rng: &mut Rng) -> Result<(), Error> {
    let shape = if rng.bool() { drawn_shape(rng) } else { vec![drawn_len(rng, MOST_POINTS)] };
    let (kind, count) = (rng.choice(Kind::ALL).unwrap(), rng.usize(1..=3));
    let (complex, real, cosine) = isa.cap(|| {
        (FftNd::<T>::new(&shape), RealFftNd::<T>::new(&shape), DctNd::<T>::new(&shape, kind))
    });
    // In boxes, so that the test's own frames hold no copies of them.
    let (complex, real, cosine) = (Box::new(complex?), Box::new(real?), Box::new(cosine?));
    let small = thread::Builder::new().name(isa.to_string()).stack_size(STACK_BYTES / 2);
    let run = move || {
        let (mut samples, mut bins) =
            (zeros(count * real.len()), zeros(count * real.spectrum_len()));
        complex.forward(&mut zeros(samples.len()))?;
        real.forward_into(&samples, &mut bins)?;
        real.inverse_into(&bins, &mut samples)?;
        cosine.forward(&mut samples)
    };
    small.spawn(run).unwrap().join().unwrap()
}

#[test]
fn running_a_plan_fits_half_of_that() {
    for (isa, seed) in Isa::best().and_narrower().flat_map(|isa| (0..150).map(move |n| (isa, n))) {
        running_fits_half::<f32>(isa, &mut Rng::with_seed(seed)).unwrap();
        running_fits_half::<f64>(isa, &mut Rng::with_seed(seed)).unwrap();
    }
}
