//! Every call fits a small stack. One that does not ends the whole process, with the name of its thread.

use kl_divergence::half::{bf16, f16};
use kl_divergence::logits::{self, Comparison, Report};
use kl_divergence::{self as kl, Error, Isa, Logit, Rows, scaled};

use crate::support::{Real, divergences, map};

const STACK_BYTES: usize = 64 << 10;

/// Short, more than a piece, and enough to share among threads.
const LENGTHS: [usize; 3] = [2, 5000, 70_000];

/// Runs `work` on each instruction set, in pools of one and of two threads that have small stacks.
fn on_small_stacks(work: impl Fn() -> Result<(), Error> + Sync) {
    for (isa, threads) in Isa::ALL.into_iter().flat_map(|isa| [(isa, 1), (isa, 2)]) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
        let pool = pool.thread_name(move |_| format!("{isa}, of {threads}")).build().unwrap();
        pool.install(|| isa.cap(&work)).unwrap();
    }
}

/// Two rows that are far apart, and two that are so close that they take the second pass.
fn pairs(len: usize) -> [[Vec<f64>; 2]; 2] {
    let row = |each: fn(f64) -> f64| Vec::from_iter((0..len).map(|at| each((at % 7) as f64)));
    [[row(|x| 1.0 + x), row(|x| 9.0 - x)], [row(|x| 1.0 + x), row(|x| 1.0 + 1.0001 * x)]]
}

fn of_weights<T: Real>(p: &[T], q: &[T]) -> Result<(), Error> {
    let mut values = vec![kl::entropy(p)?, scaled::entropy(p)?];
    for case in divergences() {
        values.extend([(case.as_given)(p, q)?, (case.scaled)(p, q)?]);
    }
    values.extend([kl::cross_entropy(p, q)?, scaled::cross_entropy(p, q)?]);
    let f = |t: f64| (t - 1.0).abs();
    values.extend([kl::f_divergence(p, q, f, 1.0)?, scaled::f_divergence(p, q, f, 1.0)?]);
    kl::scale(&mut p.to_vec())?;
    let both = [p, q].concat();
    for measure in [scaled::js_distance_pairs, scaled::kl_divergence_pairs] {
        let (rows, mut out) = (Rows::new(&both, p.len())?, [f64::NAN; 4]);
        measure(rows, rows, &mut out)?;
        values.extend(out);
    }
    // As one row and as rows of two, and down the columns of both.
    for (case, is_down) in
        crate::many::cases().iter().flat_map(|case| [(case, false), (case, true)])
    {
        for width in [p.len(), 2] {
            let (p, q) = (Rows::new(p, width)?, Rows::new(q, width)?);
            let mut out = vec![f64::NAN; if is_down { width } else { p.count() }];
            case.many[usize::from(is_down)](p, q, &mut out)?;
            values.extend(out);
        }
    }
    assert!(values.iter().all(|value| value.is_finite()), "{values:?}");
    Ok(())
}

#[test]
#[cfg_attr(debug_assertions, ignore = "unoptimised vector code has far larger frames")]
fn every_measure_of_weights_fits() {
    on_small_stacks(|| {
        LENGTHS.into_iter().flat_map(pairs).try_for_each(|[p, q]| {
            of_weights(&p, &q).and_then(|()| of_weights::<f32>(&map(&p, |x| x), &map(&q, |x| x)))
        })
    });
}

fn of_logits<A: Logit, B: Logit>(
    [a, b]: &[Vec<f64>; 2],
    first: fn(f64) -> A,
    second: fn(f64) -> B,
) -> Result<(), Error> {
    let len = a.len();
    let [a, like_a] = [a, b].map(|row| Vec::from_iter(row.iter().copied().map(first)));
    let b = Vec::from_iter(b.iter().copied().map(second));
    let mut out = [logits::entropy(&a)? + logits::kl_divergence(&a, &like_a)?];
    let (a, like_a, b) = (Rows::new(&a, len)?, Rows::new(&like_a, len)?, Rows::new(&b, len)?);
    logits::entropy_rows(a, &mut out)?;
    logits::kl_divergence_rows(a, like_a, &mut out)?;
    for temperature in [1.0, 2.0] {
        let (mut all, mut kept) = ([Comparison::default()], [None]);
        logits::compare_rows(a, b, Some(&[0]), temperature, &mut all)?;
        logits::compare_kept_rows(a, b, Some(&[0]), temperature, Some(&[true]), &mut kept)?;
        assert_eq!(all.map(Some), kept);
        logits::kl_gradient_rows(a, b, temperature, None, &mut out, &mut vec![0.0_f32; len])?;
        logits::kl_gradient_rows(a, b, temperature, None, &mut out, &mut vec![0.0_f64; len])?;
    }
    Ok(())
}

#[test]
#[cfg_attr(debug_assertions, ignore = "unoptimised vector code has far larger frames")]
fn every_measure_of_logits_fits() {
    on_small_stacks(|| {
        for [apart, close] in LENGTHS.map(pairs) {
            // An impossible outcome sends a row the slower way.
            let mut impossible = apart.clone();
            impossible[0][1] = f64::NEG_INFINITY;
            for pair in [apart, close, impossible] {
                of_logits(&pair, |x| x, |x| x)?;
                of_logits(&pair, |x| x as f32, |x| x as f32)?;
                of_logits(&pair, f16::from_f64, bf16::from_f64)?;
                of_logits(&pair, bf16::from_f64, |x| x)?;
            }
        }
        Ok(())
    });
}

#[test]
#[cfg_attr(debug_assertions, ignore = "unoptimised vector code has far larger frames")]
fn a_report_fits() {
    on_small_stacks(|| {
        let (mut report, mut row) = (Report::new(), Comparison::default());
        // Enough rows to need the digest.
        for index in 0..1_100_000 {
            row.kl_divergence = f64::from(index % 1009);
            report.add([&row]);
        }
        report.merge(&report.clone());
        assert!(report.to_string().contains("2200000"));
        Ok(())
    });
}
