//! Many short rows of logits, which share vectors.

use fastrand::Rng;
use kl_divergence::half::{bf16, f16};
use kl_divergence::logits::{self, Comparison};
use kl_divergence::{Error, Isa, Logit, Rows};

use crate::reference::{self, tempered};
use crate::support::{Real, assert_close, in_both_precisions, logits, map};

in_both_precisions!(each_row_keeps_the_promises, the_first_bad_row_is_named);

/// Far apart, close or equal, at any offset, and perhaps with an outcome that one or both rule out.
fn two_rows<T: Real>(rng: &mut Rng, len: usize, temperature: f64) -> [Vec<T>; 2] {
    let (deviation, noise) =
        ([0.3, 3.0, 12.0][rng.usize(..3)], [0.0, 1e-4, 0.05, 1.0, 6.0][rng.usize(..5)]);
    let (offset, shift) = ([0.0, -120.0, 700.0][rng.usize(..3)], [0.0, 0.4, -31.0][rng.usize(..3)]);
    let mut a = logits::<f64>(rng, len, deviation);
    let mut b = Vec::from_iter(
        logits::<f64>(rng, len, noise).iter().zip(&a).map(|(noise, a)| a + noise + shift),
    );
    match rng.u8(..8) {
        0 if len > 2 => (a[1], b[1]) = (f64::NEG_INFINITY, f64::NEG_INFINITY),
        1 if len > 2 => a[2] = f64::NEG_INFINITY,
        _ => {}
    }
    [a, b].map(|row| map(&row, |logit| (logit + offset) * temperature))
}

fn each_row_keeps_the_promises<T: Real>() {
    let mut rng = Rng::with_seed(1);
    let shapes = (1..=34).map(|len| (19, len)).chain([
        (300, 2),
        (140, 5),
        (9, 64),
        (9, 65),
        (3, 512),
        (3, 513),
        (3, 1024),
        (3, 1025),
    ]);
    for (count, len) in shapes {
        let temperature = [1.0, 2.0, 0.7][rng.usize(..3)];
        let pairs = Vec::from_iter((0..count).map(|_| two_rows::<T>(&mut rng, len, temperature)));
        let [a, b] =
            [0, 1].map(|side| Vec::from_iter(pairs.iter().flat_map(|pair| pair[side].clone())));
        let down = [&a, &b].map(|rows| {
            Vec::from_iter((0..count * len).map(|at| rows[at % count * len + at / count]))
        });
        let [a_down, b_down] = down.each_ref().map(|values| Rows::new(values, count).unwrap());
        let (a, b) = (Rows::new(&a, len).unwrap(), Rows::new(&b, len).unwrap());
        let exact = Vec::from_iter(
            pairs
                .iter()
                .map(|pair| pair.each_ref().map(|row| tempered(&map(row, |x| x), temperature))),
        );
        let divergences =
            Vec::from_iter(exact.iter().map(|[(p, _), (q, _)]| reference::kl_divergence(p, q)));
        for isa in Isa::ALL {
            let (mut loss, mut gradient) =
                (vec![f64::NAN; count], vec![T::of(f64::NAN); count * len]);
            let mut compared = vec![Comparison::default(); count];
            isa.cap(|| logits::kl_gradient_rows(a, b, temperature, None, &mut loss, &mut gradient))
                .unwrap();
            isa.cap(|| logits::compare_rows(a, b, None, temperature, &mut compared)).unwrap();
            let mut of_columns = vec![f64::NAN; count];
            isa.cap(|| logits::kl_loss_columns(a_down, b_down, temperature, &mut of_columns))
                .unwrap();
            for (row, [(p, p_total), (q, q_total)]) in exact.iter().enumerate() {
                let case = format!("row {row} of {len}, {isa}");
                // An impossible outcome sends a row the careful way, which divides by the temperature first.
                let is_rounded = temperature == 0.7 && p.iter().any(|p| p.high == 0.0);
                let of_close = 8.0 * f64::EPSILON / divergences[row].sqrt();
                let tolerance = T::PROMISE.max(if is_rounded { of_close } else { 0.0 });
                // The reference loses what is under its own rounding.
                for ours in [loss[row], of_columns[row]] {
                    if (ours - divergences[row]).abs() > 1e-28 {
                        assert_close(&case, Ok(ours), divergences[row], tolerance);
                    }
                }
                assert_eq!(compared[row].kl_divergence, loss[row]);
                for (ours, exact) in compared[row].log_sum_exps.into_iter().zip([p_total, q_total])
                {
                    assert!((ours - exact).abs() <= T::PROMISE + 4e-16 * ours.abs(), "{case}");
                }
                for ((&ours, &p), &q) in gradient[row * len..].iter().zip(p).zip(q) {
                    let allowed = T::PROMISE * p.high.max(q.high) / temperature + 1e-30;
                    assert!((ours.into() - (q - p).high / temperature).abs() <= allowed, "{case}");
                }
            }
        }
    }
}

fn the_first_bad_row_is_named<T: Real>() {
    for (len, bad, isa) in [3, 40]
        .into_iter()
        .flat_map(|len| [f64::NAN, f64::INFINITY].map(|bad| Isa::ALL.map(|isa| (len, bad, isa))))
        .flatten()
    {
        let (good, mut out) = (vec![T::of(1.0); 200 * len], [0.0; 200]);
        let mut spoilt = good.clone();
        (spoilt[150 * len + 2], spoilt[170 * len]) = (T::of(bad), T::of(bad));
        let [ones, columns] = [&good, &spoilt].map(|values| Rows::new(values, 200).unwrap());
        let column = ((150 * len + 2) % 200).min(170 * len % 200);
        let result = isa.cap(|| logits::kl_loss_columns(ones, columns, 1.0, &mut out));
        assert!(matches!(result, Err(Error::BadColumn { column: found, .. }) if found == column));
        let [good, spoilt] = [&good, &spoilt].map(|values| Rows::new(values, len).unwrap());
        let results = isa.cap(|| {
            [
                logits::kl_divergence_rows(good, spoilt, &mut out),
                logits::kl_divergence_rows(spoilt, good, &mut out),
                logits::kl_divergence_rows(spoilt, spoilt, &mut out),
                logits::entropy_rows(spoilt, &mut out),
            ]
        });
        for result in results {
            assert!(
                matches!(result, Err(Error::BadLogit { row: Some(150), index: 2, .. })),
                "{result:?}"
            );
        }
    }
}

fn kept_losses<A: Logit, B: Logit>(
    a: &[A],
    b: &[B],
    [len, stride]: [usize; 2],
    keep: &[bool],
) -> (Vec<f64>, Vec<f32>) {
    let (a, b) = (Rows::strided(a, len, stride).unwrap(), Rows::strided(b, len, stride).unwrap());
    let (mut loss, mut alone) = (vec![f64::NAN; keep.len()], vec![f64::NAN; keep.len()]);
    let mut gradient = vec![f32::NAN; keep.len() * len];
    logits::kl_gradient_rows(a, b, 2.0, Some(keep), &mut loss, &mut gradient).unwrap();
    logits::kl_loss_rows(a, b, 2.0, Some(keep), &mut alone).unwrap();
    assert_eq!(loss, alone);
    (loss, gradient)
}

#[test]
fn halves_padding_and_rows_that_are_left_out_change_no_bit() {
    let mut rng = Rng::with_seed(2);
    for (len, stride) in [(2, 2), (7, 9), (33, 33), (200, 201), (2100, 2100)] {
        let keep = Vec::from_iter((0..150).map(|row| row < 70 || rng.bool()));
        // Both types of 16 bits hold these exactly.
        let [whole, b] = [(); 2]
            .map(|()| Vec::from_iter((0..150 * stride).map(|_| f32::from(rng.i8(..)) / 16.0)));
        for isa in Isa::ALL {
            let (mut loss, mut gradient) =
                isa.cap(|| kept_losses(&b, &whole, [len, stride], &[true; 150]));
            let mut a = whole.clone();
            for row in (0..150).filter(|&row| !keep[row]) {
                loss[row] = 0.0;
                gradient[row * len..][..len].fill(0.0);
                a[row * stride] = f32::NAN;
            }
            let halves = |values: &[f32]| Vec::from_iter(values.iter().map(|&x| f16::from_f32(x)));
            let (brains, expected) =
                (Vec::from_iter(a.iter().map(|&x| bf16::from_f32(x))), (loss, gradient));
            assert!(isa.cap(|| kept_losses(&b, &a, [len, stride], &keep)) == expected);
            assert!(
                isa.cap(|| kept_losses(&halves(&b), &halves(&a), [len, stride], &keep)) == expected
            );
            assert!(isa.cap(|| kept_losses(&b, &brains, [len, stride], &keep)) == expected);
        }
    }
}

#[test]
fn long_columns_lose_nothing() {
    let mut rng = Rng::with_seed(3);
    let [a, b] = [(); 2].map(|()| logits::<f32>(&mut rng, 8 * 3, 3.0));
    let (mut once, mut repeated) = ([f64::NAN; 3], [f64::NAN; 3]);
    let wide = [&a, &b].map(|values| map::<f32, f64>(values, |x| x));
    let rows = wide.each_ref().map(|values| Rows::new(values, 3).unwrap());
    logits::kl_loss_columns(rows[0], rows[1], 1.0, &mut once).unwrap();
    let long = [a, b].map(|values| values.repeat(1 << 14));
    let rows = long.each_ref().map(|values| Rows::new(values, 3).unwrap());
    for isa in Isa::ALL {
        isa.cap(|| logits::kl_loss_columns(rows[0], rows[1], 1.0, &mut repeated)).unwrap();
        for (ours, exact) in repeated.into_iter().zip(once) {
            assert_close(isa, Ok(ours), exact, f32::PROMISE);
        }
    }
}
