//! The suites.

use std::collections::BTreeMap;

use crate::case::{arrays, lines};
use crate::options::{Options, Precision, SuiteName};
use crate::{Algorithm::*, Contender, Contender::*, OURS, Tier::*};
use crate::{Call, Case, Cosine, Heat, Logits, Measure, Pace, Statistic, Work};
use crate::{drawn, everyday, gpu};

const RUST_FFT: Contender = RustFft { parallel: false };
const ZAFT: Contender = Zaft { parallel: false };
const DUCC: Contender = Ducc { parallel: false };
const IPP: Contender = Ipp { parallel: false };
const MKL: Contender = Mkl { parallel: false };

pub const COMPLEX_PEERS: [Contender; 9] =
    [Fftw, NewFftw, RUST_FFT, PhastFt, ZAFT, TfheFft, DUCC, IPP, MKL];
pub const REAL_PEERS: [Contender; 8] = [Fftw, NewFftw, RealFft, PhastFt, ZAFT, DUCC, IPP, MKL];
pub const ARRAY_PEERS: [Contender; 8] =
    [Fftw, NewFftw, RUST_FFT, NdRustFft { parallel: false }, ZAFT, DUCC, IPP, MKL];
pub const COSINE_PEERS: [Contender; 6] = [Fftw, NewFftw, RustDct, PxDct, DUCC, IPP];
pub const CONVOLUTION_PEERS: [Contender; 7] =
    [Fftw, NewFftw, RealFft, FftConvolver, ZAFT, IPP, MKL];
pub const IMAGE_PEERS: [Contender; 4] = [Fftw, NewFftw, IPP, MKL];
/// zaft and ducc0 keep tables that they cannot be made to forget, and tfhe-fft plans by measuring.
pub const PLANNING_PEERS: [Contender; 5] = [FftwEstimate, RUST_FFT, PhastFt, IPP, MKL];

pub fn suite(name: SuiteName, options: &Options) -> Vec<Heat> {
    // A run of every suite leaves out some kinds of case here, and `select` samples the rest.
    let is_whole = options.suites.contains(&name) || options.criterion;
    match name {
        SuiteName::Drawn => drawn::heats(options),
        SuiteName::Everyday => everyday::heats(options.fixed_seed()),
        SuiteName::Pow2 => {
            let contenders = [&[OURS, OurFft(Planned, DitSplitRadix)][..], &COMPLEX_PEERS].concat();
            Heat { family: "2^n", ..Heat::new("pow2", &powers_of_two(), &contenders) }
                .in_both_precisions()
        }
        SuiteName::Any => against_peers("any", &complex(2048, 64..=128)),
        SuiteName::Short => against_peers("short", &complex(4096, 2..=63)),
        SuiteName::Single => {
            let others = [1000, 1920, 4099, 44100, 65537, 1_000_003];
            against_peers("single", &complex(1, (4..=22).map(|bits| 1 << bits).chain(others)))
        }
        SuiteName::Rows => against_peers("rows", &rows(options.fixed_seed())),
        SuiteName::Planning => planning(),
        SuiteName::Real => real(),
        SuiteName::Nd => nd(),
        SuiteName::Cosine => cosine(if is_whole { 3 } else { 1 }),
        SuiteName::Stft => stft(),
        SuiteName::NdConvolve => nd_convolve(is_whole),
        SuiteName::Convolve => convolve(),
        SuiteName::Threads => threads(),
        SuiteName::Algorithms => algorithms(options.precision.unwrap_or(Precision::F32)),
        SuiteName::Kl => kl(is_whole),
        SuiteName::Batches => gpu::batches(),
    }
}

/// The race at a user's own lengths, which take the place of this one.
pub fn custom() -> Vec<Heat> {
    against_peers("custom", &complex(1, [1]))
}

fn complex(rows: usize, lengths: impl IntoIterator<Item = usize>) -> Vec<Case> {
    lines(Work::Transform(Call::COMPLEX), rows, lengths)
}

fn powers_of_two() -> Vec<Case> {
    complex(16, (10..=15).map(|bits| 1 << bits))
}

fn against_peers(suite: &'static str, cases: &[Case]) -> Vec<Heat> {
    Heat::new(suite, cases, &[&[OURS][..], &COMPLEX_PEERS].concat()).in_both_precisions()
}

/// Thirty different lengths. Their rows are uniform in the logarithm, so that a few are as likely
/// as hundreds.
fn rows(seed: u64) -> Vec<Case> {
    let (mut rng, mut rows_at) = (fastrand::Rng::with_seed(seed), BTreeMap::new());
    while rows_at.len() < 30 {
        let rows = 3.0 * (1000.0_f64 / 3.0).powf(rng.f64());
        rows_at.insert(rng.usize(129..=4096), rows.round() as usize);
    }
    rows_at
        .into_iter()
        .map(|(len, rows)| Case::new(Work::Transform(Call::COMPLEX), &[len], rows))
        .collect()
}

fn planning() -> Vec<Heat> {
    let lengths = [16, 100, 127, 1000, 1024, 4099, 44100, 65536, 65537, 1_000_003, 1 << 20];
    let cases = lines(Work::FirstResult(Call::COMPLEX), 1, lengths);
    Heat::per_call("planning", &cases, &[&[OURS][..], &PLANNING_PEERS].concat())
        .in_both_precisions()
}

fn real() -> Vec<Heat> {
    let work = Work::Transform(Call::REAL);
    let many = [lines(work, 3000, [400]), lines(work, 1000, [441, 512, 960, 2048])];
    let parts = [many.concat(), lines(work, 1, [1024, 4096, 44100, 1 << 20])];
    let heat = |cases: &Vec<_>| Heat::new("real", cases, &[&[OURS][..], &REAL_PEERS].concat());
    parts.iter().map(heat).flat_map(Heat::in_both_precisions).collect()
}

fn nd() -> Vec<Heat> {
    let complex = arrays(Call::COMPLEX, &[&[256; 2], &[1024; 2], &[1000; 2], &[128; 3]]);
    let heat = |precision, real: &[&[usize]]| {
        let cases = [complex.clone(), arrays(Call::REAL, real)].concat();
        Heat { precision, ..Heat::new("nd", &cases, &[&[OURS][..], &ARRAY_PEERS].concat()) }
    };
    vec![heat(Precision::F32, &[&[1080, 1920]]), heat(Precision::F64, &[&[128; 3], &[192; 3]])]
}

fn cosine(types: usize) -> Vec<Heat> {
    let timed = [
        (Cosine::Two, ["DCT-II, batches", "DCT-II"]),
        (Cosine::Three, ["DCT-III, batches", "DCT-III"]),
        (Cosine::Four, ["DCT-IV, batches", "DCT-IV"]),
    ];
    let heats = timed.into_iter().take(types).flat_map(|(kind, timed)| {
        let work = Work::Transform(Call { in_place: true, ..Call::cosine(kind) });
        let mut batches = lines(work, 512, [32, 40, 128, 512, 960]);
        batches.push(Case::new(work, &[8, 8], 2048));
        [batches, lines(work, 1, [64, 512, 960, 4096])].into_iter().zip(timed).map(
            |(cases, timed)| Heat {
                timed: Some(timed),
                ..Heat::new("cosine", &cases, &[&[OURS][..], &COSINE_PEERS].concat())
            },
        )
    });
    heats.flat_map(Heat::in_both_precisions).collect()
}

/// The frames of Whisper, of many other speech models, and of librosa.
fn stft() -> Vec<Heat> {
    let frames = [(400, 160, 3000), (512, 128, 1000), (2048, 512, 300)];
    let cases =
        frames.map(|(len, hop, rows)| Case::new(Work::Frames { hop, power: false }, &[len], rows));
    Heat::new("stft", &cases, &[&[OURS][..], &REAL_PEERS].concat()).in_both_precisions()
}

fn nd_convolve(is_whole: bool) -> Vec<Heat> {
    let kernels: [&[usize]; 5] = [&[3; 2], &[7; 2], &[31; 2], &[101; 2], &[9; 3]];
    let cases = kernels.map(|kernel| {
        let sides = if kernel.len() == 2 { [1080, 1920, 1] } else { [128; 3] };
        Case::new(Work::ArrayConvolution { sides }, kernel, 1)
    });
    Heat::per_call(
        "nd-convolve",
        if is_whole { &cases } else { &cases[2..3] },
        &[&[OURS][..], &IMAGE_PEERS].concat(),
    )
    .in_both_precisions()
}

fn convolve() -> Vec<Heat> {
    let whole = lines(Work::Convolution(Pace::Whole(1_000_000)), 1, [16, 256, 4096, 100_000]);
    let stream = |statistic, timed| {
        let cases = lines(Work::Convolution(Pace::Blocks(statistic)), 1, [144_000]);
        Heat { timed: Some(timed), ..Heat::per_call("convolve", &cases, &[OURS, FftConvolver]) }
    };
    let contenders = [&[OURS][..], &CONVOLUTION_PEERS].concat();
    let heats = [
        Heat { timed: Some("1e6 samples"), ..Heat::per_call("convolve", &whole, &contenders) },
        stream(Statistic::Mean, "mean block"),
        stream(Statistic::Tail, "99.9th-percentile block"),
    ];
    heats.into_iter().flat_map(Heat::in_both_precisions).collect()
}

/// Ours on one thread is there to show what the other threads add.
fn threads() -> Vec<Heat> {
    let cases: [(&[usize], _); 3] = [(&[1000], 2048), (&[1 << 22], 1), (&[1024; 2], 1)];
    let cases = cases.map(|(shape, rows)| Case::new(Work::Transform(Call::COMPLEX), shape, rows));
    let parallel = true;
    let contenders = [
        OurParallelFft,
        OURS,
        FftwThreads,
        RustFft { parallel },
        NdRustFft { parallel },
        Zaft { parallel },
        Ducc { parallel },
        Ipp { parallel },
        Mkl { parallel },
    ];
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

fn kl(is_whole: bool) -> Vec<Heat> {
    let cases = [
        (Measure::Kl, 10_000_000, 1),
        (Measure::ScaledKl, 10_000_000, 1),
        (Measure::SparseKl, 10_000_000, 1),
        (Measure::Entropy, 10_000_000, 1),
        (Measure::ScaledEntropy, 10_000_000, 1),
        (Measure::Kl, 1000, 1),
        (Measure::Logits(Logits::Plain), 128_256, 256),
    ];
    let kinds = [
        Logits::Independent,
        Logits::Close,
        Logits::F16,
        Logits::Bf16,
        Logits::Compared,
        Logits::Gradient,
    ];
    let more = kinds.map(|kind| (Measure::Logits(kind), 128_256, 256)).into_iter().chain([(
        Measure::Pairs,
        200,
        500,
    )]);
    let cases = cases.into_iter().chain(more.filter(|_| is_whole));
    let cases = Vec::from_iter(
        cases.map(|(measure, len, rows)| Case::new(Work::Divergence(measure), &[len], rows)),
    );
    let contenders = [
        OurKl { parallel: false },
        OurKl { parallel: true },
        PlainLoop { parallel: false },
        PlainLoop { parallel: true },
        NumKong,
    ];
    let mut heats =
        Heat { family: "CPU", ..Heat::new("kl", &cases, &contenders) }.in_both_precisions();
    heats[1].cases.retain(|case| {
        !matches!(case.work, Work::Divergence(Measure::Logits(Logits::F16 | Logits::Bf16)))
    });
    heats
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_fixes_thirty_cases_within_their_ranges() {
        assert!(rows(1) == rows(1) && rows(1) != rows(2));
        for cases in (0..50).map(rows) {
            assert_eq!(cases.len(), 30);
            assert!(cases.iter().all(|case| (129..=4096).contains(&case.size())));
            assert!(cases.iter().all(|case| (3..=1000).contains(&case.rows)));
        }
    }
}
