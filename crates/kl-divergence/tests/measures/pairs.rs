//! A divergence for every pair of rows.

use fastrand::Rng;
use kl_divergence::scaled::{self, js_distance_pairs, kl_divergence_pairs};
use kl_divergence::{Error, Isa, Rows};

use crate::reference::{self, as_given, normalised};
use crate::support::{Measure, Real, assert_close, in_both_precisions, map, weights};

in_both_precisions!(
    each_pair_keeps_the_promise,
    close_equal_sparse_and_extreme_rows_are_as_they_are_alone
);

type Pairs<T> = fn(Rows<T>, Rows<T>, &mut [f64]) -> Result<(), Error>;

fn check<T: Real>(
    pairs: Pairs<T>,
    [rows, others]: [&[T]; 2],
    len: usize,
    exact: impl Fn(&[T], &[T]) -> f64,
) {
    let exact = Vec::from_iter(
        rows.chunks(len).flat_map(|row| others.chunks(len).map(|other| exact(row, other))),
    );
    for isa in Isa::ALL {
        let mut out = vec![f64::NAN; exact.len()];
        isa.cap(|| pairs(Rows::new(rows, len)?, Rows::new(others, len)?, &mut out)).unwrap();
        for (at, (&ours, &exact)) in out.iter().zip(&exact).enumerate() {
            assert_close(format_args!("pair {at} of {len}"), Ok(ours), exact, T::PROMISE);
        }
    }
}

fn each_pair_keeps_the_promise<T: Real>() {
    let (mut rng, scaled) = (Rng::with_seed(1), |row: &[T]| normalised(&as_given(row)));
    for (count, other_count, len, power) in [
        (0, 2, 3, 1),
        (2, 0, 3, 1),
        (40, 35, 9, 1),
        (300, 3, 2, 1),
        (25, 21, 40, 1),
        (9, 11, 200, 1),
        (9, 5, 203, 8),
        (2, 3, 20_001, 2),
    ] {
        let [rows, others] =
            [count, other_count].map(|count| weights::<T>(&mut rng, count * len, power));
        check(js_distance_pairs, [&rows, &others], len, |p, q| {
            reference::js_divergence(&scaled(p), &scaled(q)).sqrt()
        });
        check(kl_divergence_pairs, [&rows, &others], len, |p, q| {
            reference::kl_divergence(&scaled(p), &scaled(q))
        });
    }
}

fn close_equal_sparse_and_extreme_rows_are_as_they_are_alone<T: Real>() {
    let (mut rng, len) = (Rng::with_seed(2), 300);
    let first = weights::<T>(&mut rng, len, 3);
    let tiny = if size_of::<T>() == 4 { 1e-40 } else { 1e-310 };
    let rows = (0..70).flat_map(|row| {
        map::<T, T>(&first, |x| match row % 7 {
            0 => x,
            1 => x * (1.0 + 1e-9 * rng.f64()),
            2 => x * (1.0 + 1e-3 * rng.f64()),
            3 => f64::from(rng.u8(..3)),
            4 => [tiny, 1.0][rng.usize(..2)],
            5 => rng.f64() * 1e-5 / tiny.sqrt(),
            _ => [-0.0, tiny][rng.usize(..2)],
        })
    });
    let rows = Vec::from_iter(rows);
    let both: [(Pairs<T>, Measure<T>); 2] =
        [(js_distance_pairs, scaled::js_distance), (kl_divergence_pairs, scaled::kl_divergence)];
    for (pairs, one) in both {
        for isa in Isa::ALL {
            let (all, mut out) = (Rows::new(&rows, len).unwrap(), vec![f64::NAN; 70 * 70]);
            isa.cap(|| pairs(all, all, &mut out)).unwrap();
            for (at, &ours) in out.iter().enumerate() {
                let alone =
                    isa.cap(|| one(&rows[at / 70 * len..][..len], &rows[at % 70 * len..][..len]));
                // Rows that are a billionth apart are promised only 16u/δ, but keep far more.
                let is_close = [at / 70 % 7, at % 7].iter().all(|&kind| kind < 2);
                let tolerance = T::PROMISE.max(if is_close { 1e-10 } else { 0.0 });
                assert_close(at, Ok(ours), alone.unwrap(), tolerance);
            }
        }
    }
}

/// So many rows take tables in either precision, and for both measures.
#[test]
fn tables_agree_with_the_function_for_one_pair_and_name_a_bad_row() {
    let (len, mut out) = (67, vec![f64::NAN; 170 * 170]);
    let mut values = weights::<f32>(&mut Rng::with_seed(3), 170 * len, 2);
    let rows = Rows::new(&values, len).unwrap();
    js_distance_pairs(rows, rows, &mut out).unwrap();
    for (at, &ours) in out.iter().enumerate() {
        let alone =
            scaled::js_distance(&values[at / 170 * len..][..len], &values[at % 170 * len..][..len]);
        assert_close(at, Ok(ours), alone.unwrap(), f32::PROMISE);
    }
    let good = values.clone();
    values[100 * len + 5] = -1.0;
    let result = js_distance_pairs(
        Rows::new(&good, len).unwrap(),
        Rows::new(&values, len).unwrap(),
        &mut out,
    );
    assert!(
        result
            .unwrap_err()
            .to_string()
            .contains("in row 100, the second argument has -1.0 at index 5")
    );
}

#[test]
fn a_pair_that_differs_by_a_billionth_is_a_little_apart() {
    let (rows, mut out) = ([0.25, 0.75, 0.25 + 1e-9, 0.75 - 1e-9], [f64::NAN; 4]);
    let rows = Rows::new(&rows, 2).unwrap();
    js_distance_pairs(rows, rows, &mut out).unwrap();
    assert_close("close", Ok(out[2]), 1e-9 * (2.0_f64 / 3.0).sqrt(), 1e-6);
}

#[test]
fn a_bad_row_is_named_before_anything_is_written() {
    let (good, mut out) = (Rows::new(&[1.0; 4], 2).unwrap(), [7.0; 4]);
    let mut says = |others: &[f64], len, words: &str| {
        let message = kl_divergence_pairs(good, Rows::new(others, len).unwrap(), &mut out)
            .unwrap_err()
            .to_string();
        assert!(message.contains(words), "{message}");
    };
    says(&[1.0, 1.0, 1.0, -1.0], 2, "in row 1, the second argument has -1.0 at index 1");
    says(&[0.0, 0.0, 1.0, 1.0], 2, "in row 0, the second argument sums to zero");
    says(&[1.0; 6], 3, "length 3");
    says(&[1.0; 6], 2, "`out` has length 4, but it must have 6");
    assert_eq!(out, [7.0; 4]);
}
