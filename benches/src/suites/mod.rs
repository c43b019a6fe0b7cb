//! Step 1: the cases and their contenders, as data.

mod case;
mod gpu;
mod heat;
mod select;

pub use case::{Case, Visitor, Work};
pub use heat::Heat;
pub use select::select;

use std::collections::BTreeMap;

use reports::record::Unit;

use crate::contenders::{Algorithm::*, Contender, Contender::*, OURS, Tier::*};
use crate::jobs::{Measure, Pace, Statistic};
use crate::options::{Options, Precision, SuiteName};

const PEERS: [Contender; 5] = [Fftw, RustFft, PhastFt, Ipp, Mkl];

fn suite(name: SuiteName, options: &Options) -> Vec<Heat> {
    match name {
        SuiteName::Pow2 => {
            let contenders = [&[OURS, OurFft(Planned, DitSplitRadix)][..], &PEERS].concat();
            Heat { family: "2^n", ..Heat::new("pow2", &powers_of_two(), &contenders) }
                .in_both_precisions()
        }
        SuiteName::Any => against_peers("any", &complex(2048, 64..=128)),
        SuiteName::Short => against_peers("short", &complex(4096, 2..=63)),
        SuiteName::Single => {
            let others = [1000, 1920, 4099, 44100, 65537, 1_000_003];
            against_peers("single", &complex(1, (4..=22).map(|bits| 1 << bits).chain(others)))
        }
        SuiteName::Rows => against_peers("rows", &drawn(options.seed)),
        SuiteName::Planning => planning(),
        SuiteName::Real => real(),
        SuiteName::Nd => nd(),
        SuiteName::Convolve => convolve(),
        SuiteName::Threads => threads(),
        SuiteName::Algorithms => algorithms(options.precision.unwrap_or(Precision::F32)),
        SuiteName::Kl => kl(),
        SuiteName::Batches => gpu::batches(),
    }
}

/// The race at a user's own lengths, which take the place of this one.
fn custom() -> Vec<Heat> {
    against_peers("custom", &complex(1, [1]))
}

fn lines(work: Work, rows: usize, lengths: impl IntoIterator<Item = usize>) -> Vec<Case> {
    lengths.into_iter().map(|len| Case::new(work, &[len], rows)).collect()
}

fn complex(rows: usize, lengths: impl IntoIterator<Item = usize>) -> Vec<Case> {
    lines(Work::Complex, rows, lengths)
}

fn powers_of_two() -> Vec<Case> {
    complex(16, (10..=15).map(|bits| 1 << bits))
}

fn against_peers(suite: &'static str, cases: &[Case]) -> Vec<Heat> {
    Heat::new(suite, cases, &[&[OURS][..], &PEERS].concat()).in_both_precisions()
}

/// Thirty different lengths. Their rows are uniform in the logarithm, so that a few are as likely
/// as hundreds.
fn drawn(seed: u64) -> Vec<Case> {
    let (mut rng, mut rows_at) = (fastrand::Rng::with_seed(seed), BTreeMap::new());
    while rows_at.len() < 30 {
        let rows = 3.0 * (1000.0_f64 / 3.0).powf(rng.f64());
        rows_at.insert(rng.usize(129..=4096), rows.round() as usize);
    }
    rows_at.into_iter().map(|(len, rows)| Case::new(Work::Complex, &[len], rows)).collect()
}

fn per_call(suite: &'static str, cases: &[Case], contenders: &[Contender]) -> Heat {
    Heat { unit: Unit::MicrosecondsPerCall, ..Heat::new(suite, cases, contenders) }
}

fn planning() -> Vec<Heat> {
    let lengths = [16, 100, 127, 1000, 1024, 4099, 44100, 65536, 65537, 1_000_003, 1 << 20];
    let contenders = [OURS, FftwEstimate, RustFft, PhastFt, Ipp, Mkl];
    per_call("planning", &lines(Work::FirstResult, 1, lengths), &contenders).in_both_precisions()
}

fn real() -> Vec<Heat> {
    let many = [lines(Work::Real, 3000, [400]), lines(Work::Real, 1000, [441, 512, 960, 2048])];
    let parts = [many.concat(), lines(Work::Real, 1, [1024, 4096, 44100, 1 << 20])];
    let heat = |cases: &Vec<_>| Heat::new("real", cases, &[OURS, Fftw, RealFft]);
    parts.iter().map(heat).flat_map(Heat::in_both_precisions).collect()
}

fn nd() -> Vec<Heat> {
    let complex: [&[usize]; 4] = [&[256; 2], &[1024; 2], &[1000; 2], &[128; 3]];
    let heat = |precision, real: &[&[usize]]| {
        let complex = complex.iter().map(|shape| Case::new(Work::Complex, shape, 1));
        let cases =
            Vec::from_iter(complex.chain(real.iter().map(|shape| Case::new(Work::Real, shape, 1))));
        Heat { precision, ..Heat::new("nd", &cases, &[OURS, Fftw, NdRustFft { parallel: false }]) }
    };
    vec![heat(Precision::F32, &[&[1080, 1920]]), heat(Precision::F64, &[&[128; 3], &[192; 3]])]
}

fn convolve() -> Vec<Heat> {
    let whole = lines(Work::Convolution(Pace::Whole), 1, [16, 256, 4096, 100_000]);
    let stream = |statistic, timed| {
        let cases = lines(Work::Convolution(Pace::Blocks(statistic)), 1, [144_000]);
        Heat { timed: Some(timed), ..per_call("convolve", &cases, &[OURS, FftConvolver]) }
    };
    let contenders = [OURS, Fftw, RealFft, FftConvolver];
    let heats = [
        Heat { timed: Some("1e6 samples"), ..per_call("convolve", &whole, &contenders) },
        stream(Statistic::Mean, "mean block"),
        stream(Statistic::Tail, "99.9th-percentile block"),
    ];
    heats.into_iter().flat_map(Heat::in_both_precisions).collect()
}

/// Ours on one thread is there to show what the other threads add.
fn threads() -> Vec<Heat> {
    let cases: [(&[usize], _); 3] = [(&[1000], 2048), (&[1 << 22], 1), (&[1024; 2], 1)];
    let cases = cases.map(|(shape, rows)| Case::new(Work::Complex, shape, rows));
    let contenders =
        [OurParallelFft, OURS, FftwThreads, RustFftRayon, NdRustFft { parallel: true }];
    Heat::new("threads", &cases, &contenders).in_both_precisions()
}

fn algorithms(precision: Precision) -> Vec<Heat> {
    let for_powers_of_two = [
        OURS,
        OurFft(Adhoc, DitSplitRadix),
        OurFft(Preprocessed, DitSplitRadix),
        OurFft(Adhoc, Dit2),
        OurFft(Preprocessed, Dit2),
        OurFft(Planned, Dit2),
        OurFft(Preprocessed, Dif2),
    ];
    let for_any_length = [
        OURS,
        OurFft(Planned, Decompose),
        OurFft(Planned, Chirp235),
        OurFft(Planned, Chirp2),
        OurFft(Adhoc, Fastest),
        OurFft(Adhoc, Chirp235),
        OurFft(Adhoc, Chirp2),
    ];
    let heat = |family, cases: &[_], contenders: &[_]| Heat {
        family,
        precision,
        ..Heat::new("algorithms", cases, contenders)
    };
    vec![
        heat("2^n", &powers_of_two(), &for_powers_of_two),
        heat("any", &complex(4096, 1..=128), &for_any_length),
    ]
}

fn kl() -> Vec<Heat> {
    let cases = [
        (Measure::Kl, 10_000_000, 1),
        (Measure::ScaledKl, 10_000_000, 1),
        (Measure::SparseKl, 10_000_000, 1),
        (Measure::Entropy, 10_000_000, 1),
        (Measure::ScaledEntropy, 10_000_000, 1),
        (Measure::Kl, 1000, 1),
        (Measure::Logits, 128_256, 256),
    ];
    let cases =
        cases.map(|(measure, len, rows)| Case::new(Work::Divergence(measure), &[len], rows));
    let contenders = [
        OurKl { parallel: false },
        OurKl { parallel: true },
        PlainLoop { parallel: false },
        PlainLoop { parallel: true },
        NumKong,
    ];
    Heat { family: "CPU", ..Heat::new("kl", &cases, &contenders) }.in_both_precisions()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_fixes_thirty_cases_within_their_ranges() {
        assert!(drawn(1) == drawn(1) && drawn(1) != drawn(2));
        for cases in (0..50).map(drawn) {
            assert_eq!(cases.len(), 30);
            assert!(cases.iter().all(|case| (129..=4096).contains(&case.size())));
            assert!(cases.iter().all(|case| (3..=1000).contains(&case.rows)));
        }
    }
}
