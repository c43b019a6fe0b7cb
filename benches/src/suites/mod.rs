//! Step 1: the cases and their contenders, as data.

mod case;
mod heat;
mod select;

pub use case::{Case, Visitor, Work};
pub use heat::Heat;
pub use select::select;

use crate::contenders::{Algorithm::*, Contender, Contender::*, Tier::*};
use crate::jobs::Measure;
use crate::options::{Options, Precision, SuiteName};

const OURS: Contender = OurFft(Planned, Auto);

fn suite(name: SuiteName, options: &Options) -> Vec<Heat> {
    match name {
        SuiteName::Pow2 => {
            let contenders = [OURS, OurFft(Planned, SplitRadix), Fftw, RustFft];
            Heat { family: "2^n", ..Heat::new("pow2", &powers_of_two(), &contenders) }
                .in_both_precisions()
        }
        SuiteName::Any => against_peers("any", &complex(2048, 64..=128)),
        SuiteName::Algorithms => algorithms(options.precision.unwrap_or(Precision::F32)),
        SuiteName::Kl => kl(),
    }
}

/// The race at a user's own lengths, which take the place of this one.
fn custom() -> Vec<Heat> {
    against_peers("custom", &complex(1, [1]))
}

fn complex(rows: usize, lengths: impl IntoIterator<Item = usize>) -> Vec<Case> {
    lengths.into_iter().map(|len| Case::new(Work::Complex, &[len], rows)).collect()
}

fn powers_of_two() -> Vec<Case> {
    complex(16, (10..=15).map(|bits| 1 << bits))
}

fn against_peers(suite: &'static str, cases: &[Case]) -> Vec<Heat> {
    Heat::new(suite, cases, &[OURS, Fftw, RustFft]).in_both_precisions()
}

fn algorithms(precision: Precision) -> Vec<Heat> {
    let for_powers_of_two = [
        OURS,
        OurFft(Adhoc, SplitRadix),
        OurFft(Preprocessed, SplitRadix),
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
        OurFft(Adhoc, Auto),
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
