//! The chirp z-transform on any spiral, and on long rows.

use std::f64::consts::TAU;

use double_double::{Wide, wide};
use fastrand::Rng;
use fourier_signal::*;
use fourier_testkit::memory::usage;
use fourier_testkit::reference::Spectra;
use fourier_testkit::{random_signal, unit_roundoff};

use super::{assert_near, parts, seeds};

/// A complex number of 31 digits, times 2 to a power.
#[derive(Clone, Copy)]
struct Exact(Wide, Wide, i32);

impl Exact {
    fn of<T: Float>(z: Complex<T>) -> Self {
        Self(wide(z.re.to_f64().unwrap()), wide(z.im.to_f64().unwrap()), 0).tidied()
    }

    fn tidied(self) -> Self {
        let size = self.0.high.abs().max(self.1.high.abs());
        let by = if size == 0.0 { 0 } else { size.log2() as i32 };
        Self(self.0.shifted(-by), self.1.shifted(-by), self.2 + by)
    }

    fn times(self, Self(re, im, power): Self) -> Self {
        Self(self.0 * re - self.1 * im, self.0 * im + self.1 * re, self.2 + power).tidied()
    }

    fn reciprocal(self) -> Self {
        let square = self.0 * self.0 + self.1 * self.1;
        Self(self.0 / square, -self.1 / square, -self.2)
    }

    /// In units of 2 to a power.
    fn parts(self, unit: i32) -> [Wide; 2] {
        [self.0, self.1].map(|part| part.shifted((self.2 - unit).clamp(-2000, 1000)))
    }
}

/// Holds each output's error to a few roundings of the sum of its terms' sizes. Returns how many of those
/// sums fit the type.
fn check<T: Float>(samples: &[Complex<T>], len: usize, [w, a]: [Complex<f64>; 2]) -> usize {
    let (mut ratio, mut in_range) = (Exact::of(a).reciprocal(), 0);
    let [least, most] =
        [T::min_positive_value(), T::max_value()].map(|x| x.to_f64().unwrap().log2());
    for (k, ours) in czt(samples, len, w, a).unwrap().into_iter().enumerate() {
        let (mut power, mut terms) = (Exact::of(Complex::from(1.0)), Vec::new());
        for &sample in samples {
            terms.extend((sample != Complex::default()).then(|| Exact::of(sample).times(power)));
            power = power.times(ratio);
        }
        ratio = ratio.times(Exact::of(w));
        let unit = terms.iter().map(|term| term.2).max().unwrap_or(0);
        let (mut sum, mut sizes) = ([wide(0); 2], 0.0);
        for [re, im] in terms.iter().map(|term| term.parts(unit)) {
            (sum, sizes) = ([sum[0] + re, sum[1] + im], sizes + re.high.hypot(im.high));
        }
        assert!(!ours.re.is_nan() && !ours.im.is_nan(), "output {k}");
        match sizes.log2() + f64::from(unit) {
            size if size < least => assert!(ours.norm() <= T::min_positive_value(), "output {k}"),
            size if size < most => {
                assert!(ours.norm().is_finite(), "output {k}");
                let [re, im] = Exact::of(ours).parts(unit);
                let error = (re - sum[0]).high.hypot((im - sum[1]).high);
                let units = error / sizes / unit_roundoff::<T>();
                assert!(units <= 20.0, "output {k} of {len}, w = {w}, a = {a}: {units:.1} units");
                in_range += 1;
            }
            _ => {}
        }
    }
    in_range
}

fn check_drawn<T: Float>(rng: &mut Rng) -> usize {
    let [inputs, outputs] = [(); 2].map(|()| 200.0_f64.powf(rng.f64()).round() as usize);
    let w_and_a = [9.0, 4.0].map(|decades| {
        let size = 3.0 * 10.0_f64.powf(-decades * rng.f64()) * if rng.bool() { 1.0 } else { -1.0 };
        Complex::from_polar(size.exp(), TAU * rng.f64())
    });
    let (mut samples, top) =
        (random_signal::<T>(inputs, rng.u64(..)), T::max_value().to_f64().unwrap());
    let (kind, spike, level) = (rng.usize(..5), rng.usize(..inputs), 2.0 * rng.f64() - 1.0);
    for (j, sample) in samples.iter_mut().enumerate() {
        let scale = match kind {
            0 => 1.0,
            1 => f64::from(j == spike),
            2 => top.powf(level),
            3 => top.powf(level * j as f64 / inputs as f64),
            _ => top.powf(2.0 * rng.f64() - 1.0) * f64::from(rng.bool()),
        };
        *sample *= T::from_f64(scale).unwrap();
    }
    check(&samples, outputs, w_and_a)
}

#[test]
fn on_any_spiral_an_error_is_small_beside_the_terms() {
    let checked: usize =
        seeds(600).map(|mut rng| check_drawn::<f32>(&mut rng) + check_drawn::<f64>(&mut rng)).sum();
    assert!(checked > 20_000, "{checked}");
}

#[test]
fn ones_give_geometric_sums() {
    let ones = vec![Complex::from(1.0); 100_000];
    let values = czt(&ones[..100], 100, 0.99.into(), Complex::ONE).unwrap();
    assert_near(&parts(&values[..3]), &[100.0, 0.0, 63.396_765_9, 0.0, 43.518_609_3, 0.0], 1e7);
    assert_eq!(check(&ones[..100], 100, [0.99.into(), Complex::ONE]), 100);
    assert_eq!(check(&ones[..4000], 4, [-Complex::I, 1.1.into()]), 4);
    assert_eq!(check(&[Complex::from(1.0_f32); 4000], 4, [-Complex::I, 1.1.into()]), 4);
    // Were no terms left out, this would be ten thousand million tiles.
    let halves = czt(&ones, ones.len(), 0.5.into(), Complex::ONE).unwrap();
    let sum = |k: usize| if k == 0 { 1e5 } else { 1.0 / (1.0 - 0.5_f64.powi(k as i32)) };
    assert!(halves.iter().enumerate().all(|(k, z)| (z / sum(k) - 1.0).norm() < 1e-13));
}

#[test]
fn terms_that_are_out_of_range_may_have_a_sum_that_is_not() {
    let samples = [f64::MAX, f64::MAX, -f64::MAX, -f64::MAX / 2.0].map(Complex::from);
    for (w, a) in [(1.0, 1.0), (0.1, 1.0)] {
        let sum = czt(&samples, 1, w.into(), a.into()).unwrap()[0];
        assert_near(&[sum.re / f64::MAX, sum.im / f64::MAX], &[0.5, 0.0], 20.0);
    }
}

#[test]
fn a_nan_spoils_its_own_row_however_small_its_factor() {
    let (mut rows, mut values) = ([Complex::from(1.0_f32); 2 * 300], [Complex::default(); 2 * 5]);
    rows[299].im = f32::NAN;
    Czt::new(300, 5, 0.1.into(), 2.0.into()).unwrap().apply_into(&rows, &mut values).unwrap();
    assert!(values[..5].iter().all(|z| z.is_nan()) && values[5..].iter().all(|z| z.is_finite()));
}

#[test]
fn a_long_arc_is_as_accurate_as_a_transform() {
    let len = 60_000;
    let (samples, mut values) = (random_signal::<f64>(len, 8), vec![f64::NAN.into(); len]);
    let exact = Spectra::of(&samples, len).rounded::<f64>();
    let [w, a] = [-1.0, 7001.0].map(|steps| Complex::cis(TAU * steps / len as f64));
    let hertz = |bin: usize| 3.0 * bin as f64;
    for (first, count, czt) in [
        (0, len, Czt::new(len, len, w, Complex::ONE)),
        (7001, 50_000, Czt::new(len, 50_000, w, a)),
        (0, len, Czt::zoom(len, len, 0.0..0.7, 0.7)),
        (7001, 50_000, Czt::zoom(len, 50_000, hertz(7001)..hertz(57_001), hertz(len))),
        (7001, 50_000, Czt::zoom_inclusive(len, 50_000, hertz(7001)..=hertz(57_000), hertz(len))),
    ] {
        czt.unwrap().apply_into(&samples, &mut values[..count]).unwrap();
        assert_near(&parts(&values[..count]), &parts(&exact[first..][..count]), 9.0);
    }
}

#[test]
fn a_high_power_of_any_point_keeps_its_digits() {
    let (mut samples, w) =
        (vec![Complex::from(0.0); 1 << 16], Complex::from_polar(1.0 + 1e-11, 2.1));
    samples[(1 << 16) - 1] = Complex::ONE;
    let (step, mut power) = (Exact::of(w), Exact::of(Complex::from(1.0)));
    let step = (1..samples.len()).fold(power, |power, _| power.times(step));
    for ours in czt(&samples, 1 << 15, w, Complex::ONE).unwrap() {
        assert_near(&[ours.re, ours.im], &power.parts(0).map(|part| part.high), 20.0);
        power = power.times(step);
    }
}

#[test]
fn a_few_outputs_of_a_long_row_are_their_sums() {
    for (len, outputs, size) in
        [(4100, 38, 1.0), (60_000, 3, 1.0001), (30_000, 1, 0.9999), (9000, 300, 1.0)]
    {
        // Within a rounding of the circle, each would be taken to be on it.
        let spiral =
            [Complex::from_polar(1.0 + 1e-13, -0.37), Complex::from_polar(size + 1e-13, 0.9)];
        assert_eq!(check(&random_signal::<f32>(len, 1), outputs, spiral), outputs);
        assert_eq!(check(&random_signal::<f64>(len, 2), outputs, spiral), outputs);
    }
}

#[test]
fn threads_can_share_a_kept_transform_that_allocates_nothing_when_it_is_repeated() {
    for (len, outputs, w) in [(50, 40, 1.0), (3000, 2000, 1.0), (20_000, 9, 1.0), (300, 200, 0.999)]
    {
        let kept = Czt::new(len, outputs, Complex::from_polar(w, -0.01), Complex::ONE).unwrap();
        let (samples, mut output) = (random_signal::<f64>(len, 1), vec![Complex::ZERO; outputs]);
        kept.apply_into(&samples, &mut output).unwrap();
        assert_eq!(usage(|| kept.apply_into(&samples, &mut output).unwrap()).allocations, 0);
        let is_same = || {
            let mut own = vec![Complex::ZERO; outputs];
            kept.apply_into(&samples, &mut own).is_ok() && own == output
        };
        std::thread::scope(|scope| [(); 3].map(|()| scope.spawn(|| assert!(is_same()))).map(drop));
    }
}
