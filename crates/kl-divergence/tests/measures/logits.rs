//! Measures of logits, for one row and for many.

use std::f64::consts::LN_2;

use fastrand::Rng;
use kl_divergence::Rows;
use kl_divergence::logits::{entropy, entropy_rows, kl_divergence, kl_divergence_rows};

use crate::extremes::cases;
use crate::reference::{self, softmax};
use crate::support::{Real, assert_close, check, in_both_precisions, lengths, logits, map};

const INF: f64 = f64::INFINITY;

in_both_precisions!(independent_logits, a_shift_changes_nothing, rows_are_measured_one_by_one);

cases! {
    close_or_equal {
        kl_divergence(&[1.0_f32, 2.0, 3.0], &[1.0, 2.0, 3.0]) => 0.0, 0.0;
        kl_divergence(&[1.0_f32, 2.0, 3.0], &[9.0, 10.0 + 0.5_f32.powi(11), 11.0]) => 2.2036e-8, 5e-5;
    }
    only_minus_infinity_is_impossible {
        kl_divergence(&[0.0, 0.0], &[0.0, -800.0]) => 399.30685281944, 1e-13;
        kl_divergence(&[0.0_f32, 0.0], &[0.0, -800.0]) => 399.30685281944, 1e-6;
        kl_divergence(&[0.0, -800.0], &[0.0, 0.0]) => LN_2, 1e-15;
        kl_divergence(&[0.0, -1e4], &[0.0, -INF]) => INF, 0.0;
        kl_divergence(&[0.0_f32, 0.0], &[0.0, f32::NEG_INFINITY]) => INF, 0.0;
        kl_divergence(&[0.0, -INF, -INF], &[0.0, 0.0, -INF]) => LN_2, 1e-15;
        kl_divergence(&[0.0_f32, -300.0], &[0.0, -301.0]) => (-301_f64).exp(), 1e-14;
        entropy(&[0.0, 0.0, -INF]) => LN_2, 1e-15;
        entropy(&[65504.0_f32, -65504.0]) => 0.0, 0.0;
        entropy(&[0.0_f32, -300.0]) => 301.0 * (-300_f64).exp(), 1e-14;
    }
    the_ends_of_the_range {
        kl_divergence(&[1.0, 1.0, f32::MIN], &[2.0, f32::MIN, f32::MIN]) => -0.5 * f64::from(f32::MIN), 1e-6;
        kl_divergence(&[1.0, f32::MIN, f32::MIN], &[2.0, 2.0, f32::MIN]) => LN_2, 1e-6;
        kl_divergence(&[0.0, -100.0], &[0.0, f32::MIN]) => (-100_f64).exp() * f64::from(f32::MAX), 1e-6;
        kl_divergence(&[f32::MAX, f32::MIN], &[0.0, 0.0]) => LN_2, 1e-6;
        kl_divergence(&[f64::MAX, f64::MIN], &[0.0, 0.0]) => LN_2, 1e-15;
        kl_divergence(&[0.0, 0.0], &[1e308, -1e308]) => 1e308, 1e-15;
        entropy(&[f64::MAX, f64::MAX, f64::MIN]) => LN_2, 1e-15;
    }
}

fn independent_logits<T: Real>() {
    let mut rng = Rng::with_seed(11);
    for len in lengths() {
        let deviation = [0.1, 0.5, 1.0, 3.0, 6.0][rng.usize(..5)];
        let (mut a, b) =
            (logits::<T>(&mut rng, len, deviation), logits::<T>(&mut rng, len, deviation));
        if len > 8 && rng.bool() {
            a[rng.usize(..len)] = T::of(-INF);
        }
        let (p, q) = (softmax(&a), softmax(&b));
        let case = format!("{len} logits of deviation {deviation}");
        check(&case, reference::kl_divergence(&p, &q), T::PROMISE, || kl_divergence(&a, &b));
        check(&case, reference::cross_entropy(&p, &p), T::PROMISE, || entropy(&a));
    }
}

#[test]
fn a_quantised_copy_keeps_its_digits_at_any_offset() {
    let mut rng = Rng::with_seed(12);
    for (a_offset, b_offset) in
        [(0.0, 0.0), (30.0, 30.0), (-1000.0, -1000.0), (0.0, 1000.0), (-7.3, 0.1)]
    {
        for (len, noise) in [(3, 1e-3), (100, 1e-2), (5000, 2e-4), (20_000, 0.1)] {
            let model = logits::<f64>(&mut rng, len, 3.0);
            let a: Vec<f32> = map(&model, |logit| logit + a_offset);
            let b: Vec<f32> = map(&model, |logit| logit + b_offset + noise * (rng.f64() - 0.5));
            let expected = reference::kl_divergence(&softmax(&a), &softmax(&b));
            check(format!("{len} at {a_offset} and {b_offset}"), expected, 1e-5, || {
                kl_divergence(&a, &b)
            });
        }
    }
}

fn a_shift_changes_nothing<T: Real>() {
    let mut rng = Rng::with_seed(13);
    for len in [2, 40, 9000] {
        // On this grid, the shifts are exact.
        let [a, b]: [Vec<T>; 2] = [(); 2]
            .map(|()| map(&logits::<f64>(&mut rng, len, 2.0), |x| (x * 256.0).round() / 256.0));
        let (high, low): (Vec<T>, Vec<T>) = (map(&a, |x| x + 5000.0), map(&b, |x| x - 77.0));
        check(len, kl_divergence(&a, &b).unwrap(), T::PROMISE, || kl_divergence(&high, &low));
        check(len, entropy(&a).unwrap(), T::PROMISE, || entropy(&high));
        check(len, 0.0, 0.0, || kl_divergence(&a, &high));
    }
}

fn rows_are_measured_one_by_one<T: Real>() {
    let mut rng = Rng::with_seed(14);
    for (count, len, stride) in
        [(0, 4, 6), (1, 1, 1), (5, 33, 40), (900, 100, 101), (3, 70_000, 70_001)]
    {
        let (mut a, b) =
            (logits::<T>(&mut rng, count * stride, 2.0), logits::<T>(&mut rng, count * len, 2.0));
        a.chunks_mut(stride).for_each(|row| row[len..].fill(T::of(f64::NAN)));
        let unpadded_end = a.len().saturating_sub(stride - len);
        let rows = |values| Rows::strided(values, len, stride).unwrap();

        let (mut divergences, mut entropies) = (vec![f64::NAN; count], vec![f64::NAN; count]);
        kl_divergence_rows(rows(&a), Rows::new(&b, len).unwrap(), &mut divergences).unwrap();
        entropy_rows(rows(&a[..unpadded_end]), &mut entropies).unwrap();
        for (row, (a, b)) in a.chunks(stride).zip(b.chunks(len)).enumerate() {
            // Many short rows share vectors, which changes their last bits.
            let tolerance = if len > 1024 { 0.0 } else { T::PROMISE };
            assert_close(row, kl_divergence(&a[..len], b), divergences[row], tolerance);
            assert_close(row, entropy(&a[..len]), entropies[row], tolerance);
        }
    }
}
