//! Step 1: the cases and their contenders, as data, and what the options make of them.

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::contenders::{Algorithm::*, Contender, Contender::*, Tier::*};
use crate::options::{Options, Precision, SuiteName};

/// The cases of each heat that `--quick` keeps, at most.
const QUICK_CASES: usize = 9;

/// Cases that share their contenders, and make one table.
#[derive(Clone, Debug)]
pub struct Heat {
    pub suite: &'static str,
    pub precision: Precision,
    pub rows: usize,
    pub lengths: Vec<usize>,
    /// The first is the one that the verdict is about.
    pub contenders: Vec<Contender>,
}

const OURS: Contender = Ours(Planned, Auto);
const BOTH: &[Precision] = &[Precision::F32, Precision::F64];

fn heats(
    suite: &'static str,
    precisions: &[Precision],
    rows: usize,
    lengths: impl IntoIterator<Item = usize>,
    contenders: &[Contender],
) -> Vec<Heat> {
    let (lengths, contenders) = (Vec::from_iter(lengths), contenders.to_vec());
    let heat = Heat { suite, precision: Precision::F32, rows, lengths, contenders };
    precisions.iter().map(|&precision| Heat { precision, ..heat.clone() }).collect()
}

fn suite(name: SuiteName, algorithms_in: Precision) -> Vec<Heat> {
    let powers_of_two = (10..=15).map(|bits| 1 << bits);
    match name {
        SuiteName::Pow2 => heats(
            "pow2",
            BOTH,
            16,
            powers_of_two,
            &[OURS, Ours(Planned, SplitRadix), Fftw, RustFft],
        ),
        SuiteName::Any => heats("any", BOTH, 2048, 64..=128, &[OURS, Fftw, RustFft]),
        SuiteName::Algorithms => {
            let for_powers_of_two = [
                OURS,
                Ours(Adhoc, SplitRadix),
                Ours(Preprocessed, SplitRadix),
                Ours(Adhoc, Dit2),
                Ours(Preprocessed, Dit2),
                Ours(Planned, Dit2),
                Ours(Preprocessed, Dif2),
            ];
            let for_any_length = [
                OURS,
                Ours(Planned, Decompose),
                Ours(Planned, Chirp235),
                Ours(Planned, Chirp2),
                Ours(Adhoc, Auto),
                Ours(Adhoc, Chirp235),
                Ours(Adhoc, Chirp2),
            ];
            let long = heats("algorithms", &[algorithms_in], 16, powers_of_two, &for_powers_of_two);
            [long, heats("algorithms", &[algorithms_in], 4096, 1..=128, &for_any_length)].concat()
        }
    }
}

/// The heats that the options ask for.
pub fn select(options: &Options) -> Result<Vec<Heat>> {
    let mut heats = if options.suites.is_empty() && !options.len.is_empty() {
        heats("custom", BOTH, 1, [], &[OURS, Fftw, RustFft])
    } else {
        let named = |name: &&SuiteName| options.suites.is_empty() || options.suites.contains(name);
        let precision = options.precision.unwrap_or(Precision::F32);
        SuiteName::value_variants()
            .iter()
            .filter(named)
            .flat_map(|&name| suite(name, precision))
            .collect()
    };
    heats.retain(|heat| options.precision.is_none_or(|only| only == heat.precision));

    let matches = |contender: &Contender, word: &String| {
        contender.name().to_lowercase().contains(&word.trim().to_lowercase())
    };
    let entered = || heats.iter().flat_map(|heat| &heat.contenders);
    for word in &options.contender {
        let mut names: Vec<_> = entered().map(|contender| contender.name()).collect();
        names.sort();
        names.dedup();
        let found = entered().any(|contender| matches(contender, word));
        ensure!(found, "no contender's name contains {word:?}; this race has {}", names.join(", "));
    }

    for heat in &mut heats {
        heat.rows = options.rows.map_or(heat.rows, usize::from);
        if !options.len.is_empty() {
            heat.lengths = options.len.iter().map(|len| len.get()).collect();
        } else if options.quick {
            // An odd step meets odd and even lengths alike.
            let step = heat.lengths.len().div_ceil(QUICK_CASES) | 1;
            heat.lengths = heat.lengths.iter().copied().step_by(step).collect();
        }
        if !options.contender.is_empty() {
            heat.contenders
                .retain(|contender| options.contender.iter().any(|word| matches(contender, word)));
        }
    }
    heats.retain(|heat| !heat.contenders.is_empty());
    Ok(heats)
}
