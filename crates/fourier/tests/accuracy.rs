//! Every function, on every instruction set that the processor has, against the reference.

mod common;

use common::{functions, supports};
use fourier::internal::Isa;
use fourier::{Complex, Fft, Float, RealFft, planned};
use fourier_testkit::conformance::Sample;
use fourier_testkit::{Deviation, error_bound, random_reals};

fn check<T: Float>(lengths: impl IntoIterator<Item = usize>) {
    for len in lengths {
        let sample = Sample::<T>::new(len);
        for (name, make) in functions::<T>().into_iter().filter(|(name, _)| supports(name, len)) {
            for isa in Isa::best().and_narrower() {
                let fft = isa.cap(|| make(len)).unwrap();
                let run =
                    std::panic::AssertUnwindSafe(|| sample.check(&fft, name.contains("chirp")));
                assert!(std::panic::catch_unwind(run).is_ok(), "failed on {}", fft.plan());
            }
        }
    }
}

macro_rules! in_both_precisions {
    ($($name:ident: $lengths:expr;)*) => {$(
        mod $name {
            #[test]
            fn single() {
                super::check::<f32>($lengths);
            }

            #[test]
            fn double() {
                super::check::<f64>($lengths);
            }
        }
    )*};
}

in_both_precisions! {
    every_length_to_512: 1..=512;
    powers_of_two: (10..=17).map(|bits| 1 << bits);
    smooth: [1000, 1920, 2187, 3125, 2401, 1331, 2197, 30_030, 44_100, 59_049, 162_000];
    // Squares and products of large primes, and primes p whose p − 1 is smooth, or twice a prime.
    awkward: [17 * 17 * 17, 37 * 37, 131 * 131, 131 * 137, 2 * 2879, 2879, 4099, 16_087, 65_537];
    // The product of two indices passes 2³¹.
    long_and_awkward: [46_500, 112_501];
}

/// Lengths whose convolution is a matrix: by Rader's algorithm, unpadded and padded, and Bluestein's.
#[test]
fn convolutions_of_millions_of_bytes() {
    for len in [786_433, 500_009] {
        let sample = Sample::<f32>::new(len);
        for isa in Isa::best().and_narrower() {
            sample.check(&isa.cap(|| planned::decompose(len)).unwrap(), false);
            sample.check(&isa.cap(|| planned::chirp2(len)).unwrap(), true);
        }
    }
}

/// Such a chirp is kept as runs, the last of which is part of one.
#[test]
fn chirps_of_over_a_million_points() {
    let len = 1031 * 1033;
    Sample::<f64>::new(len).check(&planned::chirp235(len).unwrap().parallel(), true);

    // A prime whose own convolution would be awkward.
    let (len, bound) = (1_048_703, error_bound::<f64>(1_048_703, true));
    let (fft, samples) = (RealFft::<f64>::new(len).unwrap(), random_reals::<f64>(len, 1));
    assert!(fft.plan().to_string().contains("Bluestein"), "{}", fft.plan());
    let complex = |reals: &[f64]| Vec::from_iter(reals.iter().map(Complex::from));
    let (mut expected, mut bins, mut back) =
        (complex(&samples), vec![Complex::default(); len / 2 + 1], vec![0.0; len]);
    planned::decompose(len).unwrap().forward(&mut expected).unwrap();
    fft.forward_into(&samples, &mut bins).unwrap();
    fft.inverse_into(&bins, &mut back).unwrap();
    assert!(Deviation::between(&bins, &expected[..bins.len()]).relative() < bound);
    assert!(Deviation::between(&complex(&back), &complex(&samples)).relative() < bound);
}

#[test]
fn millions_of_points() {
    Sample::<f32>::new(1 << 22).check(&Fft::new(1 << 22).unwrap(), false);
    Sample::<f32>::new(4_194_301).check(&Fft::new(4_194_301).unwrap(), false);
    Sample::<f64>::new(1_000_003).check(&Fft::new(1_000_003).unwrap(), false);
}

/// Few squares; many; and sides that no vector divides.
#[test]
fn rows_that_are_transposed_in_place() {
    for len in [1024 * 1024 * 3, 9 * 512 * 512, 3 * 875 * 875] {
        let sample = Sample::<f64>::new(len);
        sample.check(&Fft::new(len).unwrap(), false);
        assert!(Fft::<f64>::new(len).unwrap().plan().to_string().contains("transposed at the end"));
    }
    let len = 5 * 945 * 945;
    let sample = Sample::<f32>::new(len);
    for isa in Isa::best().and_narrower() {
        sample.check(&isa.cap(|| Fft::new(len)).unwrap().parallel(), false);
    }
}

/// The codelets and the dense kernel compute these parts, and do not just store a zero.
#[test]
fn the_bins_at_either_end_of_a_real_spectrum_are_exactly_real() {
    fn check<T: Float>(len: usize) {
        let samples = Vec::from_iter((0..len).map(|_| T::from_f64(fastrand::f64() - 0.3).unwrap()));
        for isa in Isa::best().and_narrower() {
            let fft = isa.cap(|| fourier::RealFft::<T>::new(len)).unwrap();
            let mut bins = vec![fourier::Complex::new(T::nan(), T::nan()); fft.spectrum_len()];
            fft.with_norm(fourier::Norm::Ortho).forward_into(&samples, &mut bins).unwrap();
            let last = if len.is_multiple_of(2) { len / 2 } else { 0 };
            assert!(bins[0].im.is_zero() && bins[last].im.is_zero(), "{len} on {isa:?}");
        }
    }
    fastrand::seed(1);
    for len in 1..=256 {
        check::<f32>(len);
        check::<f64>(len);
    }
}
