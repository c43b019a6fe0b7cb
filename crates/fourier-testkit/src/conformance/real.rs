//! The promises of [`RealTransform`], on rows.

use fourier::{Complex, Direction, Error, Float, MAX_LEN, Norm, RealTransform};

use super::{ArrayBackend, LENGTHS, NORMS};
use crate::reference::{Spectra, to_f64};
use crate::{Deviation, error_bound, random_reals, unit_roundoff};

pub(super) fn forward<T: Float>(fft: &dyn RealTransform<T>, samples: &[T]) -> Vec<Complex<T>> {
    let mut bins =
        vec![Complex::new(T::nan(), T::nan()); samples.len() / fft.len() * fft.spectrum_len()];
    fft.forward_into(samples, &mut bins).unwrap();
    bins
}

pub(super) fn inverse<T: Float>(fft: &dyn RealTransform<T>, bins: &[Complex<T>]) -> Vec<T> {
    let (mut samples, lent) =
        (vec![T::nan(); bins.len() / fft.spectrum_len() * fft.len()], bins.to_vec());
    fft.inverse_into(&lent, &mut samples).unwrap();
    assert!(
        lent.iter().zip(bins).all(|(a, b)| a == b || b.norm().is_nan()),
        "{fft:?} changed its input"
    );
    samples
}

/// The relative L2 distance of `actual` from `scale` times `expected`.
fn distance<T: Float>(actual: &[T], expected: &[T], scale: f64) -> f64 {
    let parts = actual.iter().zip(expected).map(|(&a, &e)| (to_f64(a), to_f64(e) * scale));
    parts.map(|(a, e)| Deviation::new(a - e, e)).sum::<Deviation>().relative()
}

/// Holds `fft`, with the default scaling, to the error bound in both directions: on many arrays at
/// once, and on one at a time.
pub fn check_real<T: Float>(fft: &dyn RealTransform<T>, shape: &[usize], axes: &[usize]) {
    let (len, bins) = (fft.len(), fft.spectrum_len());
    let rows = if len <= 4096 {
        2000_usize.div_ceil(len).max(19) | 1
    } else {
        1 + usize::from(len < 20_000)
    };
    let samples = random_reals::<T>(rows * len, len as u64);
    let exact = Spectra::of_reals(&samples, shape, axes);
    let (rounded, bound) =
        (exact.rounded(), error_bound::<T>(axes.iter().map(|&axis| shape[axis]).product(), false));
    for at_a_time in [rows, 1] {
        let spectrum: Vec<_> =
            samples.chunks(at_a_time * len).flat_map(|part| forward(fft, part)).collect();
        let error =
            exact.deviations(&spectrum, Direction::Forward, 1.0).sum::<Deviation>().relative();
        assert!(error <= bound, "{fft:?}, {at_a_time} at a time: {error:e} is over {bound:e}");

        let back: Vec<_> =
            rounded.chunks(at_a_time * bins).flat_map(|part| inverse(fft, part)).collect();
        // Rounding the exact spectrum adds up to half a unit of its own.
        let (error, bound) =
            (distance(&back, &samples, 1.0), bound.hypot(unit_roundoff::<T>() / 2.0));
        assert!(error <= bound, "{fft:?} back, {at_a_time} at a time: {error:e} is over {bound:e}");
    }
}

/// Every length to 130, and some long ones, are within the error bound.
pub fn real_lengths_are_accurate<T: Float>(backend: &impl ArrayBackend) {
    let long = [254, 400, 441, 1001, 2 * 1031, 3 * 1031, 2187, 44_100, 59_049, 2 * 20_011];
    for len in (1..=130).chain(LENGTHS).chain(long) {
        check_real(&*backend.real::<T>(len, Norm::Backward).unwrap(), &[len], &[0]);
    }
}

/// Each norm has its factor in each direction.
pub fn real_norms_scale_as_they_say<T: Float>(backend: &impl ArrayBackend) {
    for (len, rows) in [(1, 3), (2, 3), (12, 21), (15, 21), (1000, 1), (1001, 1)] {
        let (samples, bound) =
            (random_reals::<T>(rows * len, 2), 3.0 * error_bound::<T>(len, false));
        let exact = Spectra::of_reals(&samples, &[len], &[0]);
        for (norm, there, back) in NORMS {
            let (fft, power) =
                (backend.real::<T>(len, norm).unwrap(), |power| (len as f64).powf(power));
            let bins = forward(&*fft, &samples);
            let error: Deviation = exact.deviations(&bins, Direction::Forward, power(there)).sum();
            assert!(error.relative() <= bound, "{fft:?}");
            assert!(
                distance(&inverse(&*fft, &exact.rounded()), &samples, power(1.0 + back)) <= bound,
                "{fft:?}"
            );
        }
    }
}

/// A NaN or a huge value in one row changes no bit of any other, in either direction.
pub fn real_rows_are_independent<T: Float>(backend: &impl ArrayBackend) {
    for len in [2, 7, 100, 107, 441, 4099, 6000] {
        check_independence(&*backend.real::<T>(len, Norm::Backward).unwrap());
    }
}

pub(super) fn check_independence<T: Float>(fft: &dyn RealTransform<T>) {
    fn same_outside<X: PartialEq>(a: &[X], b: &[X], len: usize) -> bool {
        a[..3 * len] == b[..3 * len] && a[5 * len..] == b[5 * len..]
    }
    let (len, mut samples) = (fft.len(), random_reals::<T>(37 * fft.len(), 4));
    let clean = forward(fft, &samples);
    (samples[3 * len + len / 2], samples[5 * len - 1]) = (T::nan(), T::from(1e30).unwrap());
    let spoilt = forward(fft, &samples);
    assert!(spoilt[3 * fft.spectrum_len()].re.is_nan(), "{fft:?} lost a NaN");
    assert!(same_outside(&spoilt, &clean, fft.spectrum_len()), "{fft:?}");
    assert!(same_outside(&inverse(fft, &spoilt), &inverse(fft, &clean), len), "{fft:?}");
}

/// A slice may start anywhere in an allocation, and nothing around it is written.
pub fn real_slices_may_start_anywhere<T: Float>(backend: &impl ArrayBackend) {
    for (len, rows) in [(3, 5), (8, 21), (45, 21), (100, 1), (1024, 1), (1001, 1)] {
        let fft = &*backend.real::<T>(len, Norm::Backward).unwrap();
        let (original, guard) = (random_reals::<T>(rows * len + 40, 3), Complex::from(T::PI()));
        for offset in [1, 2, 3] {
            let (reals, complex) =
                (offset..offset + rows * len, offset..offset + rows * fft.spectrum_len());
            let (mut samples, mut bins) = (original.clone(), vec![guard; complex.end + 20]);
            fft.forward_into(&samples[reals.clone()], &mut bins[complex.clone()]).unwrap();
            samples[reals.clone()].fill(T::nan());
            fft.inverse_into(&bins[complex.clone()], &mut samples[reals.clone()]).unwrap();
            assert!(
                distance(&samples, &original, 1.0) <= 3.0 * error_bound::<T>(len, false),
                "{fft:?}"
            );
            assert!(
                samples[..offset] == original[..offset]
                    && samples[reals.end..] == original[reals.end..]
            );
            assert!(bins[..offset].iter().chain(&bins[complex.end..]).all(|&bin| bin == guard));
        }
    }
}

/// The first bin of a real row is real, and so is the last if the length is even.
pub fn the_inverse_ignores_impossible_imaginary_parts<T: Float>(backend: &impl ArrayBackend) {
    let (a, b) = (0.5 + 0.5_f64.sqrt(), 0.5_f64.sqrt() - 0.5);
    let cases: [(&[(u8, u8)], &[_]); 3] = [
        (&[(0, 0), (0, 1), (0, 2), (0, 3), (0, 4)], &[0.0, -a, 0.5, -b, 0.0, b, -0.5, a]),
        (&[(1, 100), (0, 0), (0, 0), (0, 0)], &[1.0 / 6.0; 6]),
        (&[(1, 100), (0, 0), (0, 0)], &[0.2; 5]),
    ];
    for ((bins, expected), rows) in cases.into_iter().flat_map(|case| [(case, 1), (case, 33)]) {
        let fft = backend.real::<T>(expected.len(), Norm::Backward).unwrap();
        let bin = |&(re, im): &(u8, u8)| Complex::new(T::from(re).unwrap(), T::from(im).unwrap());
        let samples = inverse(&*fft, &bins.iter().map(bin).collect::<Vec<_>>().repeat(rows));
        for (actual, expected) in samples.into_iter().zip(expected.repeat(rows)) {
            assert!((to_f64(actual) - expected).abs() <= 4.0 * unit_roundoff::<T>(), "{fft:?}");
        }
    }
}

/// Bad lengths and buffers are errors that name the numbers and write nothing.
pub fn bad_real_buffers_are_refused_and_left_alone<T: Float>(backend: &impl ArrayBackend) {
    assert!(matches!(backend.real::<T>(0, Norm::Backward), Err(Error::ZeroLength)));
    for len in [MAX_LEN + 1, usize::MAX] {
        assert!(matches!(backend.real::<T>(len, Norm::Backward), Err(Error::TooLong { .. })));
    }
    let fft = backend.real::<T>(12, Norm::Backward).unwrap();
    let (mut samples, mut bins) = ([T::one(); 36], [Complex::from(T::one()); 36]);
    for (reals, complex, named) in
        [(25, 14, [25, 12]), (24, 24, [24, 14]), (24, 7, [7, 14]), (0, 7, [0, 7])]
    {
        let (samples, bins) = (&mut samples[..reals], &mut bins[..complex]);
        for result in [fft.forward_into(samples, bins), fft.inverse_into(bins, samples)] {
            let message = result.unwrap_err().to_string();
            assert!(named.iter().all(|number| message.contains(&number.to_string())), "{message}");
        }
    }
    assert!(samples == [T::one(); 36] && bins == [Complex::from(T::one()); 36]);
    assert!(fft.forward_into(&[], &mut []).is_ok() && fft.inverse_into(&[], &mut []).is_ok());
}
