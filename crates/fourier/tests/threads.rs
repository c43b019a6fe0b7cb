//! Threads change no bit.

use fourier::{Complex, Fft, FftNd, Float, RealFft, RealFftNd, RealTransform, Transform, adhoc};
use fourier_testkit::{random_reals, random_signal};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

/// `parallel` gives what `serial` does in pools of several sizes, and inside a `par_iter`.
fn assert_same<R: PartialEq + Send + Sync>(name: &str, serial: R, parallel: impl Fn() -> R + Sync) {
    assert!(parallel() == serial, "{name} in the global pool");
    for threads in [1, 2, 7] {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert!(pool.install(&parallel) == serial, "{name} on {threads} threads");
        let nested = pool.install(|| (0..3).into_par_iter().all(|_| parallel() == serial));
        assert!(nested, "{name} inside a par_iter on {threads} threads");
    }
}

fn check_complex<T: Float, F: Transform<T> + Clone>(fft: F, parallel: fn(F) -> F, rows: usize) {
    let input = random_signal(rows * fft.len(), 1);
    let both_ways = |fft: &F| {
        let (mut there, mut back) = (input.clone(), input.clone());
        fft.forward_into(&input, &mut there).and(fft.inverse(&mut back)).unwrap();
        (there, back)
    };
    let threaded = parallel(fft.clone());
    assert_same(&format!("{rows} of {fft:?}"), both_ways(&fft), || both_ways(&threaded));
}

fn check_real<F: RealTransform<f64> + Clone>(fft: F, parallel: fn(F) -> F, rows: usize) {
    let input = random_reals(rows * fft.len(), 2);
    let both_ways = |fft: &F| {
        let (mut bins, mut back) =
            (vec![Complex::default(); rows * fft.spectrum_len()], input.clone());
        fft.forward_into(&input, &mut bins).and(fft.inverse_into(&bins, &mut back)).unwrap();
        (bins, back)
    };
    let threaded = parallel(fft.clone());
    assert_same(&format!("{rows} of {fft:?}"), both_ways(&fft), || both_ways(&threaded));
}

/// Many short rows, a few long ones, and one that is smooth, Bluestein's or Rader's.
const ROWS: [(usize, usize); 12] = [
    (100, 1301),
    (7, 20_003),
    (48, 3001),
    (4099, 37),
    (50_000, 3),
    (1 << 18, 1),
    (1 << 19, 1),
    (16 * 3 * 5 * 7 * 11 * 27, 1),
    (3 * 59_049, 1),
    (2 * 50_021, 1),
    (65_537, 1),
    (350_003, 1),
];

const ARRAYS: [(&[usize], &[usize], usize); 8] = [
    (&[300, 500], &[0, 1], 1),
    (&[300, 500], &[1, 0], 1),
    (&[400, 130], &[0, 1], 2),
    (&[50, 64, 66], &[0, 1, 2], 1),
    (&[9, 10], &[0, 1], 2000),
    (&[2, 70_000], &[0, 1], 1),
    (&[200, 300, 3], &[0, 1], 1),
    (&[70_000, 2], &[0], 1),
];

#[test]
fn rows() {
    for (len, rows) in ROWS {
        check_complex(Fft::<f32>::new(len).unwrap(), Fft::parallel, rows);
        check_complex(Fft::<f64>::new(len).unwrap(), Fft::parallel, rows);
        check_real(RealFft::new(len).unwrap(), RealFft::parallel, rows);
    }
    check_complex(adhoc::dit2::<f32>(1024).unwrap(), Fft::parallel, 100);
}

#[test]
fn arrays() {
    for (shape, axes, batch) in ARRAYS {
        check_complex(FftNd::<f32>::along(shape, axes).unwrap(), FftNd::parallel, batch);
        check_real(RealFftNd::along(shape, axes).unwrap(), RealFftNd::parallel, batch);
    }
}

#[test]
fn overwriting_gives_the_inverse() {
    for (shape, axes, batch) in ARRAYS.into_iter().chain([(&[40, 50][..], &[0][..], 3)]) {
        let fft = RealFftNd::<f64>::along(shape, axes).unwrap();
        let bins = random_signal(batch * fft.spectrum_len(), 3);
        let invert = |fft: &RealFftNd<f64>| {
            let mut samples = vec![f64::NAN; batch * fft.len()];
            fft.inverse_overwriting(&mut bins.clone(), &mut samples).unwrap();
            samples
        };
        let (mut kept, threaded) = (invert(&fft), fft.clone().parallel());
        fft.inverse_into(&bins, &mut kept).unwrap();
        assert!(kept.iter().zip(invert(&fft)).all(|(a, b)| (a - b).abs() < 1e-15), "{fft:?}");
        assert_same(&format!("{fft:?}"), invert(&fft), || invert(&threaded));
    }
}
