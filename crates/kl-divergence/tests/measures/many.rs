//! Many distributions of weights in one call, along rows and down columns.

use double_double::Wide;
use fastrand::Rng;
use kl_divergence::{self as kl, Argument, Error, Isa, Rows, scaled};
use rayon::ThreadPoolBuilder;

use crate::accuracy::{independent, rescaled};
use crate::reference::{self, NOISE, as_given, normalised};
use crate::support::{Measure, Real, assert_close, in_both_precisions, map, weights};

in_both_precisions!(
    each_keeps_the_promise,
    close_and_confident_ones_keep_their_digits,
    extreme_ones_are_as_they_are_alone_and_change_no_other,
    proportional_ones_are_next_to_nothing_apart,
    the_first_bad_one_is_named,
    a_long_column_loses_nothing,
    the_pool_changes_no_bit,
);

type OfMany<T> = fn(Rows<T>, Rows<T>, &mut [f64]) -> Result<(), Error>;

pub struct Case<T> {
    name: &'static str,
    is_scaled: bool,
    /// For rows, and for columns.
    pub many: [OfMany<T>; 2],
    one: Measure<T>,
    reference: fn(&[Wide], &[Wide]) -> f64,
}

pub fn cases<T: Real>() -> Vec<Case<T>> {
    macro_rules! form {
        ($module:ident, $is_scaled:expr) => {
            [
                Case {
                    name: concat!(stringify!($module), " entropy"),
                    is_scaled: $is_scaled,
                    many: [
                        |p, _, out| $module::entropy_rows(p, out),
                        |p, _, out| $module::entropy_columns(p, out),
                    ],
                    one: |p, _| $module::entropy(p),
                    reference: |p, _| reference::cross_entropy(p, p),
                },
                Case {
                    name: concat!(stringify!($module), " K-L"),
                    is_scaled: $is_scaled,
                    many: [
                        |p, q, out| $module::kl_divergence_rows(p, q, out),
                        |p, q, out| $module::kl_divergence_columns(p, q, out),
                    ],
                    one: $module::kl_divergence,
                    reference: reference::kl_divergence,
                },
                Case {
                    name: concat!(stringify!($module), " Jensen-Shannon"),
                    is_scaled: $is_scaled,
                    many: [
                        |p, q, out| $module::js_distance_rows(p, q, out),
                        |p, q, out| $module::js_distance_columns(p, q, out),
                    ],
                    one: $module::js_distance,
                    reference: |p, q| reference::js_divergence(p, q).sqrt(),
                },
            ]
        };
    }
    form!(kl, false).into_iter().chain(form!(scaled, true)).collect()
}

type Pairs<T> = [(Vec<T>, Vec<T>)];

impl<T: Real> Case<T> {
    fn exact(&self, p: &[T], q: &[T]) -> f64 {
        let wide =
            |values| if self.is_scaled { normalised(&as_given(values)) } else { as_given(values) };
        (self.reference)(&wide(p), &wide(q))
    }

    /// Lays the pairs out, with so many NaNs after each row of the first matrix but its last.
    fn run(&self, pairs: &Pairs<T>, is_down: bool, padding: usize) -> Result<Vec<f64>, Error> {
        let (count, len) = (pairs.len(), pairs[0].0.len());
        let [height, width] = if is_down { [len, count] } else { [count, len] };
        let stride = width + padding;
        let (mut p, mut q) =
            (vec![T::of(f64::NAN); (height - 1) * stride + width], vec![T::of(0.0); count * len]);
        for (index, pair) in pairs.iter().enumerate() {
            for outcome in 0..len {
                let [row, column] = if is_down { [outcome, index] } else { [index, outcome] };
                (p[row * stride + column], q[row * width + column]) =
                    (pair.0[outcome], pair.1[outcome]);
            }
        }
        let mut out = vec![f64::NAN; count];
        self.many[usize::from(is_down)](
            Rows::strided(&p, width, stride)?,
            Rows::new(&q, width)?,
            &mut out,
        )?;
        Ok(out)
    }

    fn check(&self, pairs: &Pairs<T>, padding: usize, tolerance: f64) {
        let exact = Vec::from_iter(pairs.iter().map(|(p, q)| self.exact(p, q)));
        for (isa, is_down) in ways() {
            let out = isa.cap(|| self.run(pairs, is_down, padding)).unwrap();
            for (at, (&ours, &exact)) in out.iter().zip(&exact).enumerate() {
                let shape = (pairs.len(), pairs[0].0.len(), is_down, isa);
                let power = if self.name.ends_with("Shannon") { 2 } else { 1 };
                if (ours.powi(power) - exact.powi(power)).abs() < NOISE {
                    continue;
                }
                assert_close(
                    format_args!("{} {at} of {shape:?}", self.name),
                    Ok(ours),
                    exact,
                    tolerance,
                );
            }
        }
    }
}

fn ways() -> impl Iterator<Item = (Isa, bool)> {
    Isa::ALL.into_iter().flat_map(|isa| [(isa, false), (isa, true)])
}

/// Both sides of each change of method, with counts on both sides of a strip, a panel and a batch.
fn shapes() -> impl Iterator<Item = (usize, usize)> {
    let counts = [1, 2, 3, 7, 8, 9, 16, 17, 33].into_iter().cycle();
    let longer = [(5, 127), (2, 256), (3, 257), (8, 300), (2, 512), (9, 513), (2, 1025), (4, 2049)];
    counts.zip(1..=66).chain(longer).chain([(300, 2), (257, 3), (129, 10), (70, 65)])
}

fn each_keeps_the_promise<T: Real>() {
    let mut rng = Rng::with_seed(1);
    for (count, len) in shapes() {
        let given = Vec::from_iter((0..count).map(|_| independent::<T>(&mut rng, len)));
        let weights = Vec::from_iter(
            given.iter().map(|(p, q)| (rescaled(&mut rng, p), rescaled(&mut rng, q))),
        );
        for case in cases() {
            case.check(
                if case.is_scaled { &weights } else { &given },
                [0, 0, 1, 5][rng.usize(..4)],
                T::PROMISE,
            );
        }
    }
}

fn close_and_confident_ones_keep_their_digits<T: Real>() {
    let mut rng = Rng::with_seed(2);
    for (len, digits) in
        [2, 5, 40, 200].into_iter().flat_map(|len| [1, 3, 5, 9, 12].map(|digits| (len, digits)))
    {
        let delta = 0.1_f64.powi(digits).max(8.0 * T::UNIT);
        let mut pair = |_| {
            let (mut w, mut sign) = (weights::<T>(&mut rng, len, 1), 1.0);
            let v = map(&w, |weight| {
                sign = -sign;
                3.3 * weight * (1.0 + sign * delta * (0.5 + rng.f64()))
            });
            let close = (w.clone(), v);
            w[rng.usize(..len)] = T::of(len as f64 / delta);
            (close, (w.clone(), w))
        };
        let (close, confident): (Vec<_>, Vec<_>) = (0..11).map(&mut pair).unzip();
        let [.., entropy, kl, js] = &cases()[..] else { unreachable!() };
        entropy.check(&confident, 0, T::PROMISE);
        // This is far less than the 16u/δ that is promised.
        for case in [kl, js] {
            case.check(&close, 0, T::PROMISE.max(100.0 * T::UNIT * T::UNIT / delta));
        }
    }
}

fn extreme_ones_are_as_they_are_alone_and_change_no_other<T: Real>() {
    let mut rng = Rng::with_seed(3);
    let (least, most) = if size_of::<T>() == 4 { (1e-45_f64, 3e38) } else { (5e-324, 1.7e308) };
    let odd = [0.0, -0.0, least, 1e4 * least, 1e12 * least, least.sqrt(), most, most / 3.0, 1.0];
    for (count, len) in [(17, 3), (400, 2), (400, 3), (60, 9), (60, 70), (5, 300)] {
        let ordinary = Vec::from_iter((0..count).map(|_| independent::<T>(&mut rng, len)));
        let mut pairs = ordinary.clone();
        for (p, q) in pairs.iter_mut().step_by(2) {
            for row in [&mut *p, &mut *q] {
                let (one, share) = (odd[rng.usize(..odd.len())], [0.3, 1.0][rng.usize(..2)]);
                *row = map(row, |x| {
                    if rng.f64() > share {
                        x
                    } else {
                        [one, odd[rng.usize(..odd.len())]][rng.usize(..2)]
                    }
                });
                if row.iter().all(|&x| x.into() == 0.0) {
                    row[0] = T::of(1.0);
                }
            }
            if rng.u8(..5) == 0 {
                q.clone_from(p);
            }
        }
        for (case, (isa, is_down)) in
            cases().iter().flat_map(|case| ways().map(move |way| (case, way)))
        {
            let [out, without] =
                [&pairs, &ordinary].map(|pairs| isa.cap(|| case.run(pairs, is_down, 0)).unwrap());
            for (at, (p, q)) in pairs.iter().enumerate() {
                let alone = isa.cap(|| (case.one)(p, q)).unwrap();
                // A subnormal result has few digits.
                let tolerance = T::PROMISE + 1e-322 / alone.abs();
                assert_close(
                    format_args!("{} of {p:?} and {q:?}", case.name),
                    Ok(out[at]),
                    alone,
                    tolerance.min(1.0),
                );
                assert!(at % 2 == 0 || out[at] == without[at], "{} {at} of {len}", case.name);
            }
        }
    }
}

fn proportional_ones_are_next_to_nothing_apart<T: Real>() {
    let mut rng = Rng::with_seed(6);
    // Three times any of these is exact, but their totals are not.
    let bits = if size_of::<T>() == 4 { 22 } else { 51 };
    for len in [2, 3, 9, 70] {
        let mut weight = |_| T::of(rng.u64(1..1 << bits) as f64 * 0.5_f64.powi(rng.i32(0..30)));
        let rows = Vec::from_iter((0..600).map(|_| Vec::from_iter((0..len).map(&mut weight))));
        let pairs = Vec::from_iter(rows.iter().map(|w| (w.clone(), map(w, |x| 3.0 * x))));
        for (case, (isa, is_down)) in
            cases()[4..].iter().flat_map(|case| ways().map(move |way| (case, way)))
        {
            for value in isa.cap(|| case.run(&pairs, is_down, 0)).unwrap() {
                assert!((0.0..1e-15).contains(&value), "{} of {len}, {isa}: {value:e}", case.name);
            }
        }
    }
}

fn the_first_bad_one_is_named<T: Real>() {
    for (count, len, at) in [(300, 3, 2), (20, 70, 69), (20, 9000, 8200)] {
        for (case, (isa, is_down)) in
            cases::<T>().iter().flat_map(|case| ways().map(move |way| (case, way)))
        {
            for bad in [-1e-30, f64::NAN, f64::INFINITY, 0.0] {
                let mut pairs = vec![(vec![T::of(0.5); len], vec![T::of(0.5); len]); count];
                let is_second = !case.name.ends_with("entropy");
                for index in [count - 3, count - 1] {
                    let row = if is_second { &mut pairs[index].1 } else { &mut pairs[index].0 };
                    row[if bad == 0.0 { 0 } else { at }..].fill(T::of(bad));
                }
                let result = isa.cap(|| case.run(&pairs, is_down, 0));
                let (index, cause) = match result {
                    Ok(_) if bad == 0.0 && !case.is_scaled => continue,
                    Err(Error::BadRow { row, cause, .. }) if !is_down => (row, *cause),
                    Err(Error::BadColumn { column, cause, .. }) if is_down => (column, *cause),
                    other => panic!("{} of {bad}: {other:?}", case.name),
                };
                let expected = if is_second { Argument::Second } else { Argument::First };
                assert_eq!(index, count - 3);
                assert!(match cause {
                    Error::BadWeight { argument, index, .. } => (argument, index) == (expected, at),
                    Error::ZeroTotal { argument } => argument == expected && bad == 0.0,
                    _ => false,
                });
            }
        }
    }
}

/// Repeating a pattern is the worst case for a sum, because its rounding errors all lean one way.
fn a_long_column_loses_nothing<T: Real>() {
    const REPEATS: usize = 1 << 14;
    let mut rng = Rng::with_seed(4);
    for (count, padding) in [(2, 0), (3, 1)] {
        let patterns = Vec::from_iter(
            (0..count).map(|_| (weights::<T>(&mut rng, 8, 2), weights::<T>(&mut rng, 8, 2))),
        );
        let pairs =
            Vec::from_iter(patterns.iter().map(|(w, v)| (w.repeat(REPEATS), v.repeat(REPEATS))));
        for case in &cases()[3..] {
            let more = if case.name.ends_with("entropy") { (REPEATS as f64).ln() } else { 0.0 };
            for isa in Isa::ALL {
                for (ours, (w, v)) in
                    isa.cap(|| case.run(&pairs, true, padding)).unwrap().into_iter().zip(&patterns)
                {
                    assert_close(case.name, Ok(ours), case.exact(w, v) + more, T::PROMISE);
                }
            }
        }
    }
}

fn the_pool_changes_no_bit<T: Real>() {
    let mut rng = Rng::with_seed(5);
    let pairs = Vec::from_iter((0..15_000).map(|_| independent::<T>(&mut rng, 5)));
    let everything = || {
        Vec::from_iter(
            cases()
                .iter()
                .map(|case| [false, true].map(|is_down| case.run(&pairs, is_down, 0).unwrap())),
        )
    };
    let [one, seven] = [1, 7].map(|threads| {
        ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(everything)
    });
    assert!(one == seven);
}

#[test]
fn the_output_may_be_single() {
    let mut out = [f32::NAN; 2];
    scaled::entropy_rows(Rows::new(&[1.0, 1.0, 0.0, 3.0], 2).unwrap(), &mut out).unwrap();
    assert_eq!(out, [std::f32::consts::LN_2, 0.0]);
}

#[test]
fn shapes_that_disagree_are_refused() {
    let (rows, mut out) = (|values: &'static [f64], len| Rows::new(values, len).unwrap(), [0.0; 2]);
    let (square, wide, tall) = (rows(&[1.0; 4], 2), rows(&[1.0; 6], 3), rows(&[1.0; 6], 2));
    assert_eq!(
        kl::kl_divergence_rows(square, wide, &mut out),
        Err(Error::UnequalLengths { first: 2, second: 3 })
    );
    assert_eq!(
        kl::js_distance_columns(square, tall, &mut out),
        Err(Error::UnequalRows { first: 2, second: 3 })
    );
    assert_eq!(kl::entropy_rows(tall, &mut out), Err(Error::OutputLength { rows: 3, len: 2 }));
    assert!(matches!(
        kl::entropy_columns(wide, &mut out),
        Err(Error::WrongLength { needed: 3, .. })
    ));
    assert_eq!(
        kl::entropy_columns(rows(&[], 2), &mut out),
        Err(Error::Empty { argument: Argument::First })
    );
    assert_eq!(kl::entropy_rows(rows(&[], 2), &mut out[..0]), Ok(()));
}
