//! The suite `everyday`: calls as programs make them, which are mostly small, and seldom aligned.

use std::ops::Range;

use fastrand::Rng;

use crate::Contender::*;
use crate::case::{arrays, lines};
use crate::cpu::{ARRAY_PEERS, COMPLEX_PEERS, PLANNING_PEERS, REAL_PEERS};
use crate::dealer::{log_uniform, smooth_below};
use crate::{Call, Case, Contender, Heat, OURS, Work};

const COMPLEX: Call = Call { offset: Call::UNALIGNED, ..Call::COMPLEX };
const REAL: Call = Call { offset: Call::UNALIGNED, ..Call::REAL };
const IN_PLACE: Call = Call { in_place: true, ..COMPLEX };

pub fn heats(seed: u64) -> Vec<Heat> {
    let rng = &mut Rng::with_seed(seed);
    let frames = with_drawn(&[64, 256, 400, 1024, 4096, 44_100, 48_000], 3, 64..48_000, rng);
    let in_place = with_drawn(&[128, 512, 2048, 8192, 65_536], 2, 128..65_536, rng);
    let one_row = |call, lengths: &[usize]| lines(Work::Transform(call), 1, lengths.to_vec());
    let powers_of_two = Vec::from_iter((6..=16).map(|bits| 1 << bits));

    let batches = with_drawn(&[64, 256, 1000, 1024, 4096], 1, 64..4096, rng).into_iter();
    let batches = batches.map(|len| Case::new(Work::Transform(IN_PLACE), &[len], 65_536 / len));
    let few = with_drawn(&[4, 12, 18, 24, 1200], 5, 4..1200, rng).into_iter().map(|len| {
        let rows = log_uniform(1..15, rng);
        Case::new(Work::Transform(COMPLEX), &[len], rows)
    });
    let few = Vec::from_iter(few);
    let drawn = [(); 2].map(|()| smooth(8..128, rng));
    let small: [&[usize]; 7] = [&[8; 2], &[16; 2], &[32; 2], &[64; 2], &[128; 2], &[16; 3], &drawn];
    let channels: [&[usize]; 3] = [&[4096, 2], &[48_000, 2], &[1080, 1920, 3]];
    // Ten and thirty seconds of sound, and a recording of any length.
    let recordings = [480_000, 1 << 20, 1_323_000, log_uniform(100_000..1_000_000, rng)];
    let once = lines(Work::FirstResult(REAL), 1, recordings);

    let heat = |timed, cases: &[Case], peers: &[Contender]| Heat {
        timed: Some(timed),
        ..Heat::per_call("everyday", cases, &[&[OURS], peers].concat())
    };
    let planning =
        PLANNING_PEERS.map(|peer| if let RustFft { .. } = peer { RealFft } else { peer });
    let heats = [
        heat("real row", &one_row(REAL, &frames), &REAL_PEERS),
        heat("real inverse", &one_row(Call { inverse: true, ..REAL }, &frames), &REAL_PEERS),
        heat("aligned row", &one_row(Call::COMPLEX, &powers_of_two), &COMPLEX_PEERS),
        heat("row in place", &one_row(IN_PLACE, &in_place), &COMPLEX_PEERS),
        heat(
            "inverse in place",
            &one_row(Call { inverse: true, ..IN_PLACE }, &in_place),
            &COMPLEX_PEERS,
        ),
        heat("in place", &Vec::from_iter(batches), &COMPLEX_PEERS),
        heat("short", &few, &COMPLEX_PEERS),
        heat("small arrays", &arrays(COMPLEX, &small), &ARRAY_PEERS),
        heat("stereo and RGB", &arrays(Call { channels: true, ..REAL }, &channels), &ARRAY_PEERS),
        heat("plan and run once", &once, &planning),
    ];
    heats.into_iter().flat_map(Heat::in_both_precisions).collect()
}

fn smooth(range: Range<usize>, rng: &mut Rng) -> usize {
    smooth_below(log_uniform(range, rng))
}

/// The fixed lengths and so many other smooth ones, in order.
fn with_drawn(fixed: &[usize], count: usize, range: Range<usize>, rng: &mut Rng) -> Vec<usize> {
    let mut lengths = std::collections::BTreeSet::from_iter(fixed.iter().copied());
    while lengths.len() < fixed.len() + count {
        lengths.insert(smooth(range.clone(), rng));
    }
    lengths.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_draws_part_of_each_run_of_lengths() {
        let cases = |seed| Vec::from_iter(heats(seed).into_iter().flat_map(|heat| heat.cases));
        let first = cases(1);
        assert_eq!(cases(1), first);
        for other in (2..20).map(cases) {
            let shared = other.iter().filter(|case| first.contains(case)).count();
            assert!(other.len() == first.len() && (first.len() / 2..first.len()).contains(&shared));
        }
    }
}
