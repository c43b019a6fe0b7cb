//! Convolutions against their defining sums.

use fourier::convolve::{self, Convolver, Filter, Method, Mode, Sample};
use fourier::internal::Isa;
use fourier::{Complex, Error};
use fourier_testkit::random_signal;

type Exact = Complex<f64>;

trait Number: Sample + PartialEq {
    const U: f64;
    fn narrowed(value: Complex<f32>) -> Self;
    fn widened(self) -> Exact;
}

macro_rules! numbers {
    ($($real:ty),*) => {$(
        impl Number for $real {
            const U: f64 = <$real>::EPSILON as f64 / 2.0;
            fn narrowed(value: Complex<f32>) -> Self {
                value.re.into()
            }
            fn widened(self) -> Exact {
                f64::from(self).into()
            }
        }

        impl Number for Complex<$real> {
            const U: f64 = <$real>::U;
            fn narrowed(value: Complex<f32>) -> Self {
                Self::new(value.re.into(), value.im.into())
            }
            fn widened(self) -> Exact {
                Complex::new(self.re.into(), self.im.into())
            }
        }
    )*};
}

numbers!(f32, f64);

/// Runs a generic check on each type of sample, and each instruction set.
macro_rules! for_each_kind {
    ($check:ident) => {
        for isa in Isa::best().and_narrower() {
            isa.cap(|| {
                $check::<f32>();
                $check::<f64>();
                $check::<Complex<f32>>();
                $check::<Complex<f64>>();
            });
        }
    };
}

mod arrays;
mod channels;
#[path = "../common/mod.rs"]
mod common;
mod few_taps;
mod long;
mod non_finite;
mod swaps;

/// Numbers of so few bits that [`sum`] is exact.
fn random<S: Number>(len: usize, seed: u64) -> Vec<S> {
    let short = |z: Complex<f32>| Complex::new((z.re * 4096.0).round(), (z.im * 4096.0).round());
    random_signal(len, seed).into_iter().map(|z| S::narrowed(short(z) / 4096.0)).collect()
}

fn sum<S: Number>(a: &[S], b: &[S]) -> Vec<Exact> {
    let mut full = vec![Exact::default(); a.len() + b.len() - 1];
    for (shift, x) in a.iter().enumerate() {
        full[shift..].iter_mut().zip(b).for_each(|(sum, y)| *sum += x.widened() * y.widened());
    }
    full
}

#[track_caller]
fn assert_within_bound<S: Number>(actual: &[S], expected: &[Exact], signal: &[S], kernel: &[S]) {
    assert_eq!(actual.len(), expected.len());
    let error: f64 = actual.iter().zip(expected).map(|(a, e)| (a.widened() - e).norm_sqr()).sum();
    let l2 = signal.iter().map(|x| x.widened().norm_sqr()).sum::<f64>().sqrt();
    let l1: f64 = kernel.iter().map(|h| h.widened().norm()).sum();
    let units = error.sqrt() / (S::U * l2 * l1);
    assert!(units < 20.0, "{} by {}: {units:.1} units", signal.len(), kernel.len());
}

#[test]
fn linear_is_the_sum_in_every_mode() {
    fn check<S: Number>() {
        let small = (1..=6).flat_map(|a| (1..=6).map(move |b| (a, b)));
        let large = [
            (3000, 16),
            (33, 2049),
            (20_000, 70),
            (9000, 400),
            (1500, 1100),
            (1100, 1100),
            (700, 2000),
        ];
        for (a_len, b_len) in small.chain(large) {
            let (a, b) = (random::<S>(a_len, 1), random::<S>(b_len, 2));
            let (full, shorter) = (sum(&a, &b), a_len.min(b_len));
            let (signal, kernel) = if a_len < b_len { (&b, &a) } else { (&a, &b) };
            for (mode, expected) in [
                (Mode::Full, &full[..]),
                (Mode::Same, &full[(full.len() - a_len) / 2..][..a_len]),
                (Mode::Valid, &full[shorter - 1..=full.len() - shorter]),
            ] {
                assert_within_bound(
                    &convolve::linear(&a, &b, mode).unwrap(),
                    expected,
                    signal,
                    kernel,
                );
            }
        }
    }
    for_each_kind!(check);
}

#[test]
fn the_modes_are_scipys() {
    assert_eq!(convolve::linear(&[1.0], &[1.0, -1.0], Mode::Same).unwrap(), [1.0]);
    let (short, long) = ([1.0, 2.0], [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(convolve::linear(&short, &long, Mode::Valid).unwrap(), [4.0, 7.0, 10.0]);
    assert_eq!(convolve::linear(&short, &long, Mode::Same).unwrap(), [4.0, 7.0]);
}

/// Every addition then rounds the same way.
#[test]
fn constants_keep_the_bound() {
    for taps in [30, 100, 500, 1024, 3000] {
        let (signal, kernel) = (vec![0.1_f32; 4000], vec![0.7; taps]);
        let full = sum(&signal, &kernel);
        assert_within_bound(
            &convolve::linear(&signal, &kernel, Mode::Full).unwrap(),
            &full,
            &signal,
            &kernel,
        );
        let one = convolve::linear(&signal[..taps], &kernel, Mode::Valid).unwrap();
        assert_within_bound(&one, &full[taps..=taps], &signal[..taps], &kernel);
    }
}

/// The same signal through `linear` and through a `Filter`, as far as the signal goes.
fn both_ways<S: Number>(signal: &[S], kernel: &[S]) -> [Vec<S>; 2] {
    let mut whole = convolve::linear(signal, kernel, Mode::Full).unwrap();
    whole.truncate(signal.len());
    [whole, stream(&mut Filter::new(kernel, 64).unwrap(), signal, || 50)]
}

/// Each small tap is just under half a unit of the large one, so a sum in turn loses them all.
#[test]
fn small_taps_are_not_lost_beside_a_large_one() {
    fn check<S: Number>() {
        let real = |value: f32| S::narrowed(value.into());
        for (taps, spacing) in [(16, 1), (32, 1), (100, 1), (128, 1), (128, 8), (1024, 32)] {
            for large in [0, taps / 2, taps - 1] {
                let small = |tap| if tap % spacing == 0 { 0.99 * S::U as f32 } else { 0.0 };
                let kernel = Vec::from_iter(
                    (0..taps).map(|tap| real(if tap == large { 1.0 } else { small(tap) })),
                );
                let (signal, lost) = (vec![real(1.0); 2000], (0..taps).filter(|&tap| tap != large));
                let excess: f64 = lost.map(|tap| f64::from(small(tap))).sum();
                let one = convolve::linear(&signal[..taps], &kernel, Mode::Valid).unwrap();
                for output in both_ways(&signal, &kernel).into_iter().chain([one]) {
                    let error = (output[output.len() - 1].widened() - 1.0 - excess).norm();
                    assert!(error < 20.0 * S::U, "tap {large} of {taps}: {} units", error / S::U);
                }
            }
        }
    }
    for_each_kind!(check);
}

#[test]
fn a_filter_of_millions_of_taps_keeps_the_bound() {
    const TAPS: usize = 2_000_000;
    let uniform = vec![1.0 / TAPS as f32; TAPS];
    // Each partition of this one adds less than half a unit to the first's sum.
    let mut peaked = vec![1.4e-11_f32; TAPS];
    peaked[10_000] = 1.0;
    for kernel in [uniform, peaked] {
        let signal = vec![0.2_f32; TAPS + 20_000];
        let output = stream(&mut Filter::new(&kernel, 64).unwrap(), &signal, || 64);
        let exact = f64::from(signal[0]) * kernel.iter().map(|&tap| f64::from(tap)).sum::<f64>();
        for &y in &output[TAPS..] {
            let units = (f64::from(y) - exact).abs() / (f32::U * exact);
            assert!(units < 20.0, "{units} units");
        }
    }
}

#[test]
fn no_output_overflows_that_the_type_can_hold() {
    let near = |actual: f32, exact: f32| (actual / exact - 1.0).abs() < 2e-6;
    let equal = [1e16_f32; 1024];
    assert!(near(convolve::linear(&equal, &equal, Mode::Full).unwrap()[1023], 1.024e35));
    assert!(convolve::cyclic(&equal, &equal).unwrap().iter().all(|&y| near(y, 1.024e35)));
    let valid = convolve::linear(&vec![1e17_f32; 100_000], &[1e15; 2000], Mode::Valid).unwrap();
    assert!(valid.iter().all(|&y| near(y, 2e35)));

    fn check<S: Number>() {
        let sizes = [(1e17, 1e17), (3e38, 1e-10), (1e-10, 3e38), (1e-30, 1e30), (1e-15, 1e-15)];
        for (sample, tap) in sizes {
            // It grows, so that a stream meets its large samples with a history.
            let level = |j: usize| sample * if j < 5000 { 1e-7 } else { 1.0 };
            let signal = Vec::from_iter(
                (0..9000).map(|j| S::narrowed(Complex::cis(0.001 * j as f32) * level(j))),
            );
            let kernel = vec![S::narrowed(Complex::new(tap, -tap)); 2100];
            let wide = |data: &[S]| Vec::from_iter(data.iter().map(|x| x.widened()));
            let exact = convolve::linear(&wide(&signal), &wide(&kernel), Mode::Full).unwrap();
            for output in both_ways(&signal, &kernel) {
                assert_within_bound(&output, &exact[..9000], &signal, &kernel);
            }
        }
    }
    for_each_kind!(check);

    for output in both_ways(&[1e152_f64; 5000], &[1e152; 3000]) {
        assert!((output[4999] / 3e307 - 1.0).abs() < 1e-14);
    }
}

#[test]
fn a_direct_sum_spoils_only_the_outputs_that_a_bad_number_is_in() {
    fn check<S: Number>() {
        let bad = [f32::NAN, f32::INFINITY].map(|bad| S::narrowed(bad.into()));
        let sizes = [(3, 4), (4, 3), (1, 5), (40, 70), (70, 40)];
        for ((a_len, b_len), bad) in sizes.into_iter().flat_map(|lens| bad.map(|bad| (lens, bad))) {
            for place in [0, a_len / 2, a_len - 1] {
                let (mut a, b) =
                    (vec![S::narrowed(2.0.into()); a_len], vec![S::narrowed(1.0.into()); b_len]);
                a[place] = bad;
                let (full, shorter) = (sum(&a, &b), a_len.min(b_len));
                let [_, streamed] = both_ways(&b, &a);
                let direct = |mode| {
                    Convolver::new(&b, &[b_len], &[a_len], mode)?
                        .with_method(Method::Direct)?
                        .apply(&a)
                };
                let swapped = Convolver::new(&a, &[a_len], &[b_len], Mode::Full)
                    .unwrap()
                    .with_method(Method::Direct)
                    .unwrap();
                for (output, first) in [
                    (direct(Mode::Full).unwrap(), 0),
                    (direct(Mode::Same).unwrap(), (b_len - 1) / 2),
                    (direct(Mode::Valid).unwrap(), shorter - 1),
                    (swapped.apply(&b).unwrap(), 0),
                    (streamed, 0),
                ] {
                    for (y, exact) in output.iter().map(|y| y.widened()).zip(&full[first..]) {
                        let same = y.re == exact.re || y.re.is_nan() && exact.re.is_nan();
                        assert!(same, "{y} for {exact}: {place} of {a_len}, with {b_len}");
                    }
                }
            }
        }
    }
    for_each_kind!(check);
}

#[test]
fn cyclic_is_the_sum_wrapped_round() {
    fn check<S: Number>() {
        for len in (1..=20).chain([107, 441, 1000]) {
            let (a, b) = (random::<S>(len, 3), random::<S>(len, 4));
            let full = sum(&a, &b);
            let wrapped: Vec<_> = (0..len).map(|k| full[k..].iter().step_by(len).sum()).collect();
            assert_within_bound(&convolve::cyclic(&a, &b).unwrap(), &wrapped, &a, &b);
        }
    }
    for_each_kind!(check);
}

fn stream<S: Number>(
    filter: &mut Filter<S>,
    signal: &[S],
    mut next_len: impl FnMut() -> usize,
) -> Vec<S> {
    let (mut output, mut done) = (signal.to_vec(), 0);
    while done < signal.len() {
        let block = done..signal.len().min(done + next_len());
        done = block.end;
        filter.process(&signal[block.clone()], &mut output[block]).unwrap();
    }
    output
}

#[test]
fn a_stream_in_uneven_blocks_is_the_one_shot_result() {
    fn check<S: Number>() {
        let mut rng = fastrand::Rng::with_seed(5);
        let cases =
            [(1, 1), (128, 7), (129, 64), (2047, 64), (2048, 64), (20_000, 64), (9000, 1000)];
        for (taps, max_block) in cases {
            let (signal, kernel) = (random::<S>(2 * taps + 3000, 6), random::<S>(taps, 7));
            let mut filter = Filter::new(&kernel, max_block).unwrap();
            let uneven = stream(&mut filter, &signal, || rng.usize(..=max_block));
            let wide = |data: &[S]| data.iter().map(|x| x.widened()).collect::<Vec<_>>();
            let whole = convolve::linear(&wide(&signal), &wide(&kernel), Mode::Full).unwrap();
            assert_within_bound(&uneven, &whole[..signal.len()], &signal, &kernel);

            filter.reset();
            assert!(stream(&mut filter.clone(), &signal, || max_block) == uneven);
        }
    }
    for_each_kind!(check);
}

#[test]
fn bad_arguments_are_errors_that_leave_the_buffers_and_the_stream_alone() {
    let message = |result: Result<Vec<f32>, Error>| result.unwrap_err().to_string();
    assert!(message(convolve::linear(&[], &[1.0], Mode::Full)).contains("`a` has 0"));
    assert!(message(convolve::cyclic(&[1.0], &[])).contains("`b` has 0"));
    assert!(message(convolve::cyclic(&[1.0; 2], &[1.0; 3])).contains("2 and 3"));
    assert!(matches!(Filter::<f32>::new(&[], 64), Err(Error::EmptyOperand { .. })));
    assert!(matches!(Filter::new(&[1.0], 0), Err(Error::ZeroBlock)));

    let (mut delay, mut output) = (Filter::new(&[0.0, 1.0], 2).unwrap(), [9.0; 3]);
    delay.process(&[5.0], &mut [0.0]).unwrap();
    assert!(matches!(delay.process(&[1.0; 3], &mut output), Err(Error::BlockTooLong { .. })));
    assert!(matches!(delay.process(&[1.0], &mut output[..2]), Err(Error::UnequalBuffers { .. })));
    delay.process(&[1.0], &mut output[..1]).unwrap();
    assert_eq!(output, [5.0, 9.0, 9.0]);
}
