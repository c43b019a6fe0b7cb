//! Bad input is refused, with the place named.

use kl_divergence::Argument::{First, Second};
use kl_divergence::{self as kl, Error, Isa, Rows, logits, scaled};

use crate::support::{Measure, Real, divergences, in_both_precisions};

in_both_precisions!(a_bad_weight_is_found_anywhere, a_bad_logit_is_found_anywhere);

const INF: f64 = f64::INFINITY;
/// Lengths, and an index in each: in whole vectors, in the remainder, and in later blocks.
const PLACES: [(usize, usize); 6] =
    [(1, 0), (16, 15), (37, 5), (37, 36), (9000, 8192), (70_001, 70_000)];

fn measures<T: Real>() -> Vec<Measure<T>> {
    let mut measures: Vec<Measure<T>> = vec![kl::cross_entropy, scaled::cross_entropy, |p, q| {
        kl::f_divergence(p, q, |t| t - 1.0, 1.0)
    }];
    measures.extend(divergences().into_iter().flat_map(|case| [case.as_given, case.scaled]));
    measures
}

/// Compares by text, because an error that holds NaN is not equal to itself.
#[track_caller]
fn refused<R: std::fmt::Debug>(expected: &Error, call: impl Fn() -> Result<R, Error>) {
    for isa in Isa::ALL {
        assert_eq!(isa.cap(&call).unwrap_err().to_string(), expected.to_string());
    }
}

fn a_bad_weight_is_found_anywhere<T: Real>() {
    for value in [f64::NAN, -f64::NAN, -1.0, -0.5_f64.powi(140), INF, -INF] {
        for (len, index) in PLACES {
            let (mut bad, mut other) = (vec![T::of(0.5); len], vec![T::of(0.25); len]);
            (bad[index], other[index]) = (T::of(value), T::of(0.0));
            let error = |argument| Error::BadWeight { argument, index, value };
            for measure in measures() {
                refused(&error(First), || measure(&bad, &other));
                refused(&error(Second), || measure(&other, &bad));
            }
            refused(&error(First), || kl::entropy(&bad));
            refused(&error(First), || scaled::entropy(&bad));
            refused(&error(First), || kl::scale(&mut bad.clone()));
        }
    }
}

fn a_bad_logit_is_found_anywhere<T: Real>() {
    for value in [f64::NAN, INF] {
        for (len, index) in PLACES {
            let (mut bad, other) = (vec![T::of(-1.0); len], vec![T::of(2.0); len]);
            bad[index] = T::of(value);
            let error = |argument| Error::BadLogit { argument, row: None, index, value };
            refused(&error(First), || logits::kl_divergence(&bad, &other));
            refused(&error(Second), || logits::kl_divergence(&other, &bad));
            refused(&error(First), || logits::entropy(&bad));
        }
    }
}

#[test]
fn the_earliest_of_many_bad_weights_is_named() {
    let (mut p, mut q) = (vec![1.0; 200_000], vec![1.0; 200_000]);
    p[90_001..].fill(-1.0);
    q[90_000..].fill(-2.0);
    refused(&Error::BadWeight { argument: Second, index: 90_000, value: -2.0 }, || {
        kl::kl_divergence(&p, &q)
    });
}

#[test]
fn the_earliest_bad_row_is_named() {
    let (good, mut bad) = (vec![0.0; 100_000], vec![0.0; 100_000]);
    let compare = |b: &[f64]| {
        logits::kl_divergence_rows(Rows::new(&good, 100)?, Rows::new(b, 100)?, &mut [0.0; 1000])
    };
    bad[45_607..].fill(f64::NAN);
    assert_eq!(
        compare(&bad).unwrap_err().to_string(),
        "the second argument has NaN at index 7 in row 456, but a logit must be finite or -inf"
    );
    bad[300..400].fill(-INF);
    refused(&Error::NoFiniteLogit { argument: Second, row: Some(3) }, || compare(&bad));
}

#[test]
fn lengths_must_agree_and_not_be_zero() {
    for measure in measures::<f64>().into_iter().chain([logits::kl_divergence as Measure<f64>]) {
        refused(&Error::Empty { argument: First }, || measure(&[], &[]));
        refused(&Error::Empty { argument: Second }, || measure(&[1.0], &[]));
        refused(&Error::UnequalLengths { first: 1, second: 2 }, || measure(&[1.0], &[1.0, 1.0]));
    }
    for entropy in [kl::entropy::<f32>, scaled::entropy, logits::entropy] {
        refused(&Error::Empty { argument: First }, || entropy(&[]));
    }
}

#[test]
fn something_must_be_possible() {
    for case in divergences() {
        refused(&Error::ZeroTotal { argument: First }, || (case.scaled)(&[0.0, -0.0], &[1.0, 1.0]));
        refused(&Error::ZeroTotal { argument: Second }, || (case.scaled)(&[1.0, 1.0], &[0.0, 0.0]));
    }
    refused(&Error::ZeroTotal { argument: Second }, || scaled::cross_entropy(&[1.0], &[0.0]));
    refused(&Error::ZeroTotal { argument: First }, || scaled::entropy(&[0.0]));
    refused(&Error::ZeroTotal { argument: First }, || kl::scale(&mut [0.0]));
    refused(&Error::NoFiniteLogit { argument: First, row: None }, || logits::entropy(&[-INF; 3]));
}

#[test]
fn shapes_must_fit() {
    let values = [0.0; 12];
    for (len, stride) in [(0, 0), (0, 4), (5, 5), (4, 3), (3, 5), (usize::MAX, usize::MAX)] {
        refused(&Error::BadShape { values: 12, len, stride }, || {
            Rows::strided(&values, len, stride)
        });
    }
    let rows = |len, stride| Rows::strided(&values, len, stride).unwrap();
    let compare = |a, b| logits::kl_divergence_rows(a, b, &mut [0.0; 3]);
    refused(&Error::UnequalLengths { first: 3, second: 4 }, || compare(rows(3, 4), rows(4, 4)));
    refused(&Error::UnequalRows { first: 3, second: 4 }, || compare(rows(3, 4), rows(3, 3)));
    refused(&Error::OutputLength { rows: 4, len: 3 }, || compare(rows(3, 3), rows(3, 3)));
}

#[test]
fn parameters_must_give_a_number() {
    for alpha in [f64::NAN, INF] {
        refused(&Error::BadAlpha { alpha }, || kl::alpha_divergence(&[1.0], &[1.0], alpha));
    }
    refused(&Error::Undefined, || kl::f_divergence(&[0.0], &[1.0], |t| t * t.ln(), INF));
}
