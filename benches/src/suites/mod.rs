//! Step 1: the cases and their contenders, as data.

mod case;
mod select;

pub use case::{Case, Work};
pub use select::select;

use crate::contenders::{Algorithm::*, Contender, Contender::*, Tier::*};
use crate::jobs::Measure;
use crate::options::{Precision, SuiteName};

/// Cases that share their contenders, and make one table.
#[derive(Clone, Debug)]
pub struct Heat {
    pub suite: &'static str,
    pub precision: Precision,
    pub cases: Vec<Case>,
    /// The first is the one that the verdict is about.
    pub contenders: Vec<Contender>,
}

const OURS: Contender = OurFft(Planned, Auto);
const BOTH: &[Precision] = &[Precision::F32, Precision::F64];

fn heats(
    suite: &'static str,
    precisions: &[Precision],
    cases: &[Case],
    contenders: &[Contender],
) -> Vec<Heat> {
    let heat =
        |&precision| Heat { suite, precision, cases: cases.into(), contenders: contenders.into() };
    precisions.iter().map(heat).collect()
}

fn transforms(rows: usize, lengths: impl IntoIterator<Item = usize>) -> Vec<Case> {
    lengths.into_iter().map(|len| Case { work: Work::Transform, len, rows }).collect()
}

/// The race at a user's own lengths, which take the place of this one.
fn custom() -> Vec<Heat> {
    heats("custom", BOTH, &transforms(1, [1]), &[OURS, Fftw, RustFft])
}

fn suite(name: SuiteName, algorithms_in: Precision) -> Vec<Heat> {
    let powers_of_two = transforms(16, (10..=15).map(|bits| 1 << bits));
    match name {
        SuiteName::Pow2 => {
            heats("pow2", BOTH, &powers_of_two, &[OURS, OurFft(Planned, SplitRadix), Fftw, RustFft])
        }
        SuiteName::Any => heats("any", BOTH, &transforms(2048, 64..=128), &[OURS, Fftw, RustFft]),
        SuiteName::Algorithms => {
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
            let long = heats("algorithms", &[algorithms_in], &powers_of_two, &for_powers_of_two);
            let short =
                heats("algorithms", &[algorithms_in], &transforms(4096, 1..=128), &for_any_length);
            [long, short].concat()
        }
        SuiteName::Kl => {
            let cases = [
                (Measure::Kl, 10_000_000, 1),
                (Measure::ScaledKl, 10_000_000, 1),
                (Measure::SparseKl, 10_000_000, 1),
                (Measure::Entropy, 10_000_000, 1),
                (Measure::ScaledEntropy, 10_000_000, 1),
                (Measure::Kl, 1000, 1),
                (Measure::Logits, 128_256, 256),
            ];
            let cases = cases.map(|(measure, len, rows)| Case {
                work: Work::Divergence(measure),
                len,
                rows,
            });
            let contenders = [
                OurKl { parallel: false },
                OurKl { parallel: true },
                PlainLoop { parallel: false },
                PlainLoop { parallel: true },
                NumKong,
            ];
            heats("kl", BOTH, &cases, &contenders)
        }
    }
}
