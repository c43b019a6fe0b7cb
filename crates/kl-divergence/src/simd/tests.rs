//! The vector `ln` and `exp`, over the whole exponent range, against wide arithmetic.

use double_double::{Wide, wide};

use super::halves::from_bf16;
use super::isa::{Isa, Job};
use super::{Exp, Ln, Simd, Vector, x_minus_ln_1p};
use crate::input::Output;
use crate::logit::Logits;

/// ln(x/y) and eˣ, in single or double precision.
#[derive(Clone, Copy)]
struct Evaluate {
    single: bool,
    x: f64,
    y: f64,
}

impl Job for Evaluate {
    type Output = [f64; 2];

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> [f64; 2] {
        if self.single {
            self.on(S::F32::filled(simd, 1.0))
        } else {
            self.on(S::F64::filled(simd, 1.0))
        }
    }
}

impl Evaluate {
    #[inline(always)]
    fn on<V: Vector>(self, one: V) -> [f64; 2] {
        let (x, y) = (one.constant(self.x), one.constant(self.y));
        [Ln::of_ratio(x, y, one).value().first(), Exp::new(x, one.constant(0.0), 0).value().first()]
    }

    /// Checks one of the two outputs to within so many roundings.
    fn check(self, output: usize, expected: Wide, roundings: f64) {
        let unit = 0.5 * if self.single { f32::EPSILON.into() } else { f64::EPSILON };
        for isa in Isa::ALL {
            let value = isa.cap(|| self.dispatch())[output];
            let error = (wide(value) - expected).high.abs();
            let (x, y) = (self.x, self.y);
            assert!(
                error <= roundings * unit * expected.high.abs(),
                "{isa:?}: {value:e} from {x:e} and {y:e}"
            );
        }
    }
}

fn round(single: bool, value: f64) -> f64 {
    if single { (value as f32).into() } else { value }
}

#[test]
fn ln_is_within_five_roundings() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (single, octaves) in [(true, -149..127), (false, -1074..1023)] {
        for octave in octaves.clone().cycle().take(40_000) {
            // Half the ratios are near 1, where the parts of the logarithm cancel.
            let nearby = (octave + rng.i32(-1..=1)).clamp(octaves.start, octaves.end);
            let other = if rng.bool() { nearby } else { rng.i32(octaves.clone()) };
            let [x, y] =
                [octave, other].map(|n| round(single, wide(1.0 + rng.f64()).shifted(n).high));
            Evaluate { single, x, y }.check(0, wide(x).ln() - wide(y).ln(), 5.0);
        }
    }
}

#[test]
fn exp_is_within_three_roundings() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (single, least, greatest) in [(true, -87.3, 88.3), (false, -708.3, 709.4)] {
        for _ in 0..40_000 {
            let nearness = if rng.bool() { 1.0 } else { 0.5_f64.powi(rng.i32(0..60)) };
            let x = round(single, nearness * (least + (greatest - least) * rng.f64()));
            Evaluate { single, x, y: 1.0 }.check(1, wide(x).exp(), 3.0);
        }
        for x in [least - 1.0, -1e30, f64::NEG_INFINITY] {
            Evaluate { single, x, y: 1.0 }.check(1, wide(0), 0.0);
        }
    }
}

#[test]
fn x_minus_ln_1p_does_not_cancel() {
    for x in [-0.33, -1e-3, 1e-7, 0.1, 0.33] {
        let expected = (wide(x) - (wide(1) + wide(x)).ln()).high;
        assert!((x_minus_ln_1p(x) / expected - 1.0).abs() < 1e-15, "{x}");
    }
}

#[test]
fn every_half_is_widened_as_its_own_crate_does() {
    let all = Vec::from_iter(0..=u16::MAX);
    let same = |a: f64, b: f64| a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan();
    for isa in Isa::ALL {
        let (mut singles, mut doubles) = (vec![0.0_f32; 1 << 16], vec![0.0_f64; 1 << 16]);
        isa.cap(|| {
            Logits::F16(&all).widen_any(Output::F32(&mut singles));
            Logits::F16(&all).widen_any(Output::F64(&mut doubles));
        });
        for (&bits, (single, double)) in all.iter().zip(singles.into_iter().zip(doubles)) {
            let exact = half::f16::from_bits(bits).into();
            assert!(same(single.into(), exact) && same(double, exact));
            assert!(same(from_bf16(bits).into(), half::bf16::from_bits(bits).into()));
        }
    }
}
