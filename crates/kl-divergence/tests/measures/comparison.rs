//! Rows of any two types, at any temperature.

use fastrand::Rng;
use kl_divergence::half::{bf16, f16};
use kl_divergence::logits::{self, Comparison, compare_rows};
use kl_divergence::{Error, Isa, Logit, Rows};

use crate::reference::{self, tempered};
use crate::support::{check, two_models};

trait Stored: Logit + Into<f64> {
    fn of(value: f64) -> Self;
}

macro_rules! stored {
    ($($type:ty = $of:expr),*) => {$(
        impl Stored for $type {
            fn of(value: f64) -> Self {
                $of(value)
            }
        }
    )*};
}

stored!(f16 = f16::from_f64, bf16 = bf16::from_f64, f32 = |x| x as f32, f64 = |x| x);

fn compared<A: Logit, B: Logit>(
    a: &[A],
    b: &[B],
    token: u32,
    temperature: f64,
) -> Result<Comparison, Error> {
    let mut out = [Comparison::default()];
    compare_rows(
        Rows::new(a, a.len())?,
        Rows::new(b, b.len())?,
        Some(&[token]),
        temperature,
        &mut out,
    )
    .map(|()| out[0])
}

fn check_pair<A: Stored, B: Stored>(rng: &mut Rng) {
    let temperature = [1.0, 1.0, 2.0, 0.7, 13.3][rng.usize(..5)];
    let [a, b] = two_models(rng, temperature);
    let (a, b) =
        (Vec::from_iter(a.into_iter().map(A::of)), Vec::from_iter(b.into_iter().map(B::of)));
    let wide =
        [Vec::from_iter(a.iter().map(|&x| x.into())), Vec::from_iter(b.iter().map(|&x| x.into()))];
    let (exact, token) =
        (wide.each_ref().map(|row| tempered(row, temperature)), rng.usize(..a.len().min(5)));
    let (divergence, is_wide) = (
        reference::kl_divergence(&exact[0].0, &exact[1].0),
        size_of::<A>().max(size_of::<B>()) == 8,
    );
    let unit = if is_wide { 1e-14 } else { 1e-6 };
    // Rows that are this close keep fewer digits, and those of 16 bits can differ by just a shift.
    let tolerance = unit * (1e-2 / divergence.abs().sqrt()).max(1.0) + 1e-30 / divergence.abs();
    check(temperature, divergence, tolerance, || {
        let row = compared(&a, &b, token as u32, temperature)?;
        for (side, ((softmax, log_sum_exp), logits)) in exact.iter().zip(&wide).enumerate() {
            let near = |ours: f64, exact: f64| {
                (ours - exact).abs() <= unit + 4.0 * f64::EPSILON * exact.abs()
            };
            assert!(near(row.log_sum_exps[side], *log_sum_exp), "{row:?}: {log_sum_exp}");
            assert!(
                near(row.token_log_probabilities.unwrap()[side], softmax[token].ln().high),
                "{row:?}"
            );
            let top = logits.iter().copied().fold(f64::MIN, f64::max);
            assert_eq!(Some(row.argmaxes[side]), logits.iter().position(|&logit| logit == top));
        }
        Ok(row.kl_divergence)
    });
}

#[test]
fn every_statistic_is_right_for_any_two_types() {
    let checks = [
        check_pair::<f32, f32>,
        check_pair::<f64, f64>,
        check_pair::<f16, f16>,
        check_pair::<bf16, bf16>,
        check_pair::<f32, bf16>,
        check_pair::<f16, f64>,
        check_pair::<f64, f32>,
    ];
    for seed in 0..700 {
        println!("seed {seed}");
        checks[seed % checks.len()](&mut Rng::with_seed(seed as u64));
    }
}

#[test]
fn halves_give_what_their_singles_do() {
    let mut rng = Rng::with_seed(1);
    let [a, b] =
        [(); 2].map(|()| Vec::from_iter((0..248_320).map(|_| bf16::from_f32(20.0 * rng.f32()))));
    let [wide_a, wide_b] = [&a, &b].map(|row| Vec::from_iter(row.iter().map(|x| x.to_f32())));
    check("equal", 0.0, 0.0, || logits::kl_divergence(&a, &a));
    check("apart", logits::kl_divergence(&wide_a, &wide_b).unwrap(), 1e-6, || {
        logits::kl_divergence(&a, &b)
    });
    check("entropy", logits::entropy(&wide_a).unwrap(), 1e-6, || logits::entropy(&a));
    check("the ends", 0.0, 0.0, || logits::entropy(&[f16::MAX, f16::MIN]));

    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| compared(&a, &wide_b, 7, 1.5))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn a_bad_logit_is_found_wherever_it_is() {
    for (bad, index) in [f16::NAN, f16::INFINITY]
        .into_iter()
        .flat_map(|bad| [0, 17, 2048, 9000, 9002].map(|index| (bad, index)))
    {
        let (a, mut b) = (Vec::from_iter((0..9003).map(|j| (j % 7) as f32)), vec![f16::ONE; 9003]);
        b[index] = bad;
        for isa in Isa::ALL {
            for result in isa.cap(|| [compared(&a, &b, 0, 2.0), compared(&b, &a, 0, 1.0)]) {
                assert!(
                    matches!(result, Err(Error::BadLogit { index: found, row: Some(0), .. }) if found == index),
                    "{result:?}"
                );
            }
        }
    }
}

#[test]
fn extreme_rows_keep_their_meaning_at_a_temperature() {
    let divergence = |a: &[f32], b: &[f32], temperature| {
        compared(a, b, 0, temperature).map(|row| row.kl_divergence)
    };
    check("ruled out", f64::INFINITY, 0.0, || {
        divergence(&[0.0, -1e4], &[0.0, f32::NEG_INFINITY], 2.0)
    });
    check("far", 399.30685281944, 1e-13, || divergence(&[0.0, 0.0], &[0.0, -400.0], 0.5));
    check("huge", 2_f64.ln(), 1e-6, || divergence(&[f32::MAX, f32::MIN], &[0.0, 0.0], 1e-6));
    // Each piece is ordinary, but they are far from one another.
    let stairs = |step: f32| Vec::from_iter((0..6144).map(|j| (j / 2048) as f32 * step));
    check("stairs", 1000.0, 1e-6, || divergence(&stairs(400.0), &stairs(-500.0), 1.0));
}

#[test]
fn models_that_confidently_disagree_keep_their_log_sum_exps() {
    for gap in (10..80).map(|gap| 0.1 - gap as f32) {
        let (a, b) = ([0.3, gap, gap], [gap, 0.3, -0.5]);
        let exact = tempered(&b.map(f64::from), 1.0).1;
        check(gap, exact, 5e-7, || Ok(compared(&a, &b, 0, 1.0)?.log_sum_exps[1]));
    }
}

#[test]
fn bad_arguments_are_named() {
    let says = |result: Result<Comparison, Error>, words: &str| {
        assert!(result.unwrap_err().to_string().contains(words), "{words}")
    };
    says(
        compared(&[1.0; 3], &[1.0_f32; 3], 3, 1.0),
        "row 0 is 3, but it must be under the vocabulary's 3",
    );
    for temperature in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        says(compared(&[1.0; 3], &[1.0_f32; 3], 0, temperature), "temperature");
    }
    says(compared(&[1.0; 3], &[1.0_f32; 2], 0, 1.0), "length 3");
    let rows = Rows::new(&[1.0; 4], 2).unwrap();
    says(
        compare_rows(rows, rows, Some(&[0]), 1.0, &mut []).map(|()| Comparison::default()),
        "`tokens` has length 1, but it must have 2",
    );
}

#[test]
fn a_row_that_is_left_out_is_not_read() {
    let mut rng = Rng::with_seed(2);
    // Enough rows to be shared among threads.
    let (count, len) = (300, 257);
    let [a, mut b] = [(); 2].map(|()| Vec::from_iter((0..count * len).map(|_| 9.0 * rng.f32())));
    let mut tokens = Vec::from_iter((0..count).map(|_| rng.u32(..len as u32)));
    let keep = Vec::from_iter((0..count).map(|_| rng.bool()));
    let (a, mut all) = (Rows::new(&a, len).unwrap(), vec![Comparison::default(); count]);
    compare_rows(a, Rows::new(&b, len).unwrap(), Some(&tokens), 2.0, &mut all).unwrap();

    for row in (0..count).filter(|&row| !keep[row]) {
        b[row * len..][..len].fill([f32::NAN, f32::NEG_INFINITY][row % 2]);
        tokens[row] = u32::MAX;
    }
    let (b, mut out) = (Rows::new(&b, len).unwrap(), vec![Some(Comparison::default()); count]);
    let mut compare = |keep| logits::compare_kept_rows(a, b, Some(&tokens), 2.0, keep, &mut out);
    assert!(matches!(compare(None), Err(Error::BadToken { .. })));
    assert!(matches!(compare(Some(&keep[1..])), Err(Error::WrongLength { name: "keep", .. })));
    compare(Some(&keep)).unwrap();
    assert_eq!(out, Vec::from_iter(keep.iter().zip(all).map(|(keep, row)| keep.then_some(row))));
}
