//! The suite `drawn`: calls that nobody chose, in classes. `docs/performance.md` has their ranges.

use anyhow::{Result, ensure};
use fastrand::Rng;

use crate::Contender::{self, *};
use crate::cpu::{
    ARRAY_PEERS, COMPLEX_PEERS, CONVOLUTION_PEERS, COSINE_PEERS, IMAGE_PEERS, REAL_PEERS,
};
use crate::dealer::Dealer;
use crate::options::{Interface, Options};
use crate::{Call, Case, Cosine, Heat, Keywords, Kind, Logits, Measure, OURS, Pace, Work};

/// The most points in a batch or an array.
const POINTS: usize = 600_000;

/// Past this length, FFTW would spend most of the race planning.
const LONGEST: usize = 1 << 17;

type Draw = fn(&mut Dealer) -> Vec<Case>;

/// The name of each class, its cases in a full run, and how they are drawn.
const CLASSES: [(&str, usize, Draw); 10] = [
    ("one row", 50, one_row),
    ("few rows", 50, few_rows),
    ("batches", 40, batches),
    ("arrays", 30, arrays),
    ("convolutions", 16, convolutions),
    ("frames", 10, frames),
    ("resampling", 10, resampling),
    ("divergences", 30, divergences),
    ("kept kernels", 18, kept_kernels),
    ("images", 12, images),
];

pub fn heats(options: &Options) -> Vec<Heat> {
    let mut rng = Rng::with_seed(options.drawn_seed());
    let heats = CLASSES.into_iter().flat_map(|(class, cases, draw)| {
        let cases = if options.quick { cases.div_ceil(5) } else { cases };
        let dealer = &mut Dealer { rng: rng.fork(), cases };
        let mut cases = draw(dealer);
        if options.interface == Interface::Python {
            // The package gives no power of frames, and keeps a kernel only in a filter.
            for case in &mut cases {
                if let Work::Frames { power, .. } = &mut case.work {
                    *power = false;
                }
            }
            cases.retain(|case| !matches!(case.work, Work::Convolution(pace) if pace.is_kept()));
            cases.iter_mut().for_each(|case| case.keywords = Keywords::drawn(case, dealer));
        }
        let distinct = (0..cases.len()).filter(|&at| !cases[..at].contains(&cases[at]));
        heat("drawn", class, &Vec::from_iter(distinct.map(|at| cases[at].clone())))
    });
    heats.collect()
}

/// The race at the calls that `--case` gives.
pub fn chosen(options: &Options) -> Result<Vec<Heat>> {
    for case in options.case.iter().filter(|_| options.interface != Interface::Python) {
        ensure!(case.keywords == Keywords::default(), "only python-bench has keywords: {case}");
    }
    // Divergences have other contenders of ours, and only transforms race from C.
    let part = |class, is_in: fn(&Case) -> bool| {
        heat("custom", class, &Vec::from_iter(options.case.iter().filter(|it| is_in(it)).cloned()))
    };
    let parts = [
        part("transforms", |case| case.call().is_some()),
        part("whole jobs", |case| case.call().is_none() && !is_divergence(case)),
        part("divergences", is_divergence),
    ];
    Ok(parts.concat())
}

fn is_divergence(case: &Case) -> bool {
    matches!(case.work, Work::Divergence(_))
}

/// It has every peer that does the kind of work of any case. Each excuses itself from the others.
fn heat(suite: &'static str, class: &'static str, cases: &[Case]) -> Vec<Heat> {
    let Some(first) = cases.first() else { return Vec::new() };
    let mut contenders = vec![if is_divergence(first) { OurKl { parallel: false } } else { OURS }];
    for peer in cases.iter().flat_map(peers) {
        if !contenders.contains(&peer) {
            contenders.push(peer);
        }
    }
    Heat { timed: Some(class), is_drawn: true, ..Heat::per_call(suite, cases, &contenders) }
        .in_both_precisions()
}

/// Those that do this kind of work.
pub fn peers(case: &Case) -> Vec<Contender> {
    match case.work {
        Work::Transform(call) | Work::FirstResult(call) => {
            let of_rows: &[_] = match call.kind {
                Kind::Complex => &COMPLEX_PEERS,
                Kind::Real => &REAL_PEERS,
                Kind::Cosine(_) => return COSINE_PEERS.into(),
            };
            match case.shape.len() {
                1 => of_rows.into(),
                // RustFFT's arrays have realfft's rows.
                _ => [of_rows, &ARRAY_PEERS]
                    .concat()
                    .into_iter()
                    .filter(|&it| it != RealFft)
                    .collect(),
            }
        }
        Work::Frames { .. } | Work::Resampling { .. } => REAL_PEERS.into(),
        Work::Convolution(_) => CONVOLUTION_PEERS.into(),
        Work::ArrayConvolution { .. } => IMAGE_PEERS.into(),
        Work::Divergence(_) => vec![PlainLoop { parallel: false }, NumKong],
    }
}

/// Of ten calls, four are complex, four real and two cosine. Half are inverses, half are unaligned,
/// and a third are in place.
fn calls(dealer: &mut Dealer) -> Vec<Call> {
    let cosine = Kind::Cosine(Cosine::Two);
    let kinds = dealer.cards(&[Kind::Complex, Kind::Complex, Kind::Real, Kind::Real, cosine]);
    let (inverse, in_place) = (dealer.cards(&[false, true]), dealer.cards(&[false, false, true]));
    let (offsets, is_fourth) = (dealer.cards(&[0, Call::UNALIGNED]), dealer.cards(&[1, 0, 0, 0]));
    let call = |at: usize| {
        let (kind, inverse) = match (kinds[at], inverse[at], is_fourth[at]) {
            (Kind::Cosine(_), _, 1) => (Kind::Cosine(Cosine::Four), false),
            (Kind::Cosine(_), true, _) => (Kind::Cosine(Cosine::Three), false),
            (kind, inverse, _) => (kind, inverse),
        };
        Call { kind, inverse, in_place: in_place[at], offset: offsets[at], ..Call::COMPLEX }
    };
    (0..dealer.cases).map(call).collect()
}

/// Transforms of rows under this length, with `rows` saying how many of each.
fn lines(dealer: &mut Dealer, end: usize, rows: fn(&mut Dealer, usize) -> usize) -> Vec<Case> {
    let lengths = dealer.lengths(2..end);
    let case = |(call, len)| (Work::Transform(call), len);
    let cases = Vec::from_iter(calls(dealer).into_iter().zip(lengths).map(case));
    cases.into_iter().map(|(work, len)| Case::new(work, &[len], rows(dealer, len))).collect()
}

fn one_row(dealer: &mut Dealer) -> Vec<Case> {
    lines(dealer, LONGEST, |_, _| 1)
}

fn few_rows(dealer: &mut Dealer) -> Vec<Case> {
    lines(dealer, 1 << 13, |dealer, _| dealer.within(2..25))
}

fn batches(dealer: &mut Dealer) -> Vec<Case> {
    lines(dealer, 1 << 13, |dealer, len| dealer.within(25..POINTS / len + 1))
}

/// Shares out about so many points among the sides of each array. None is over 4 times the mean side.
fn shapes(dealer: &mut Dealer, points: std::ops::Range<usize>, ranks: &[usize]) -> Vec<Vec<usize>> {
    let (ranks, mut left) = (dealer.cards(ranks), dealer.lengths(points));
    let mut shapes = vec![Vec::new(); dealer.cases];
    for axis in 0..3 {
        let sides = (0..dealer.cases).map(|at| {
            let remaining = ranks[at].saturating_sub(axis).max(1);
            let mean = (left[at] as f64).powf((remaining as f64).recip()) as usize;
            if remaining == 1 {
                mean.max(2)
            } else {
                dealer.within((mean / 2).max(2)..2 * mean + 1)
            }
        });
        let sides = Vec::from_iter(sides);
        for (at, side) in dealer.rounded(sides).into_iter().enumerate() {
            shapes[at].extend((axis < ranks[at]).then_some(side));
            left[at] = (left[at] / side).max(1);
        }
    }
    shapes
}

/// Of five arrays, one has channels and one has padded lines.
fn arrays(dealer: &mut Dealer) -> Vec<Case> {
    let (shapes, extras) = (shapes(dealer, 64..POINTS, &[2, 2, 3]), dealer.cards(&[0, 0, 0, 1, 2]));
    let cases = calls(dealer).into_iter().zip(shapes).zip(extras);
    let case = |((mut call, mut shape), extra): ((Call, Vec<usize>), _)| {
        call.in_place &= extra == 0 || !call.is_real();
        if extra == 1 {
            let channels = dealer.rng.usize(2..=4);
            while shape.iter().product::<usize>() * channels > POINTS {
                shape[0] /= 2;
            }
            shape.push(channels);
            call.channels = true;
        } else if extra == 2 {
            call.padding = dealer.within(1..17);
        }
        Case::new(Work::Transform(call), &shape, 1)
    };
    cases.map(case).collect()
}

/// Of four, three are of two sequences, the shorter of any length, and one is of an image or a volume.
fn convolutions(dealer: &mut Dealer) -> Vec<Case> {
    let (lengths, is_array) = (dealer.lengths(256..LONGEST), dealer.cards(&[0, 0, 0, 1]));
    let shapes = shapes(dealer, 4096..POINTS, &[2, 2, 2, 3]);
    let case = |at: usize| {
        if is_array[at] == 0 {
            let taps = dealer.within(2..lengths[at] + 1);
            return Case::new(Work::Convolution(Pace::Whole(lengths[at])), &[taps], 1);
        }
        let (mut sides, rank) = ([1; 3], shapes[at].len());
        sides[..rank].copy_from_slice(&shapes[at]);
        let shortest = sides[..rank].iter().fold(128, |least, &side| side.min(least));
        let taps = dealer.within(2..(shortest / 2).max(3)) | 1;
        Case::new(Work::ArrayConvolution { sides }, &vec![taps; rank], 1)
    };
    (0..lengths.len()).map(case).collect()
}

/// A third are complex. A signal has from 4 to 64 times the taps, but at least 4,096 samples and at most `POINTS`.
fn kept_kernels(dealer: &mut Dealer) -> Vec<Case> {
    let (taps, are_complex) = (dealer.lengths(4..100_001), dealer.cards(&[false, false, true]));
    let case = |(taps, is_complex): (usize, bool)| {
        let samples = dealer.within((4 * taps).max(4096)..(64 * taps).clamp(1 << 16, POINTS));
        Case::new(Work::Convolution(Pace::Kept { samples, is_complex }), &[taps], 1)
    };
    taps.into_iter().zip(are_complex).map(case).collect()
}

/// Odd kernels from 3×3 to 101×101, on sides of at least twice that. A quarter are volumes, with up to 21 taps a side.
fn images(dealer: &mut Dealer) -> Vec<Case> {
    let (taps, ranks) = (dealer.rising(3..102), dealer.cards(&[2, 2, 2, 3]));
    let case = |(taps, rank): (usize, usize)| {
        let (taps, least, most) =
            if rank == 2 { (taps | 1, 64, 1100) } else { ((taps / 5 + 2) | 1, 16, 100) };
        let sides = [0, 1, 2]
            .map(|axis| if axis < rank { dealer.within((2 * taps).max(least)..most) } else { 1 });
        Case::new(Work::ArrayConvolution { sides }, &vec![taps; rank], 1)
    };
    taps.into_iter().zip(ranks).map(case).collect()
}

fn frames(dealer: &mut Dealer) -> Vec<Case> {
    let lengths = dealer.lengths(32..1 << 13);
    let case = |(index, len): (usize, usize)| {
        let hop = [len / 4, len / 2, dealer.within(len / 8..len + 1)][dealer.rng.usize(..3)];
        Case::new(
            Work::Frames { hop, power: index % 2 == 1 },
            &[len],
            dealer.within(4..POINTS / len + 1),
        )
    };
    lengths.into_iter().enumerate().map(case).collect()
}

/// To between a third and three times the samples, in one row or in two.
fn resampling(dealer: &mut Dealer) -> Vec<Case> {
    let (lengths, rows) = (dealer.lengths(64..LONGEST), dealer.cards(&[1, 1, 2]));
    let others = lengths.iter().map(|&len| dealer.within(len / 3..3 * len)).collect();
    let others = dealer.rounded(others);
    let case = |at: usize| Case::new(Work::Resampling { to: others[at] }, &[lengths[at]], rows[at]);
    (0..dealer.cases).map(case).collect()
}

/// A third have one distribution. A third of the others' weights run down columns.
fn divergences(dealer: &mut Dealer) -> Vec<Case> {
    use Measure::*;

    let measures = [Kl, ScaledKl, ScaledEntropy, Js, Logits(self::Logits::Independent), Pairs];
    let (measures, lengths) = (dealer.cards(&measures), dealer.lengths(2..1 << 18));
    let (is_alone, columns) = (dealer.cards(&[1, 0, 0]), dealer.cards(&[true, false, false]));
    let case = |at: usize| {
        let (measure, len) = (measures[at], lengths[at]);
        let rows = match measure {
            Pairs => dealer.within(2..(4 * POINTS / len).isqrt() + 1),
            _ if is_alone[at] == 1 => 1,
            _ => dealer.within(2..POINTS / len + 1),
        };
        let columns = columns[at] && rows > 1 && !matches!(measure, Pairs | Logits(_));
        Case { columns, ..Case::new(Work::Divergence(measure), &[len], rows) }
    };
    (0..lengths.len()).map(case).collect()
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::dealer::smooth_below;

    fn drawn(seed: u64, interface: Interface) -> Vec<Heat> {
        heats(&Options { seed: Some(seed), interface, ..Options::parse_from(["bench"]) })
    }

    #[test]
    fn every_case_reads_back_from_its_text() {
        for interface in [Interface::Rust, Interface::Python] {
            for case in (0..40).flat_map(|seed| drawn(seed, interface)).flat_map(|heat| heat.cases)
            {
                assert_eq!(case.to_string().parse(), Ok(case));
            }
        }
    }

    #[test]
    fn the_transforms_keep_to_their_ranges_and_proportions() {
        let class = |name| {
            let heats = (0..40).flat_map(|seed| drawn(seed, Interface::Rust));
            Vec::from_iter(
                heats.filter(|heat| heat.timed == Some(name)).flat_map(|heat| heat.cases),
            )
        };
        assert!(class("few rows").iter().all(|case| (2..=24).contains(&case.rows)));
        for case in class("batches").into_iter().chain(class("arrays")) {
            assert!(case.size() * case.rows <= POINTS && case.shape.iter().all(|&side| side > 1));
            assert!(case.rows > 24 || (2..=3).contains(&case.rank()), "{case}");
        }

        let rows = class("one row");
        let share = |cases: &[Case], counts: &dyn Fn(&Case) -> bool| {
            cases.iter().filter(|case| counts(case)).count() as f64 / cases.len() as f64
        };
        let long = Vec::from_iter(rows.iter().filter(|case| case.size() > 500).cloned());
        let shares = [
            (share(&rows, &|case| case.size() < 512), 0.5),
            (share(&long, &|case| case.size().is_power_of_two()), 0.3),
            (share(&long, &|case| smooth_below(case.size()) < case.size()), 0.2),
            (share(&rows, &|case| case.call().unwrap().is_real()), 0.4),
            (share(&rows, &|case| case.call().unwrap().in_place), 0.33),
            (share(&class("arrays"), &|case| case.call().unwrap().padding > 0), 0.2),
        ];
        assert!(shares.iter().all(|(found, meant)| (found - meant).abs() < 0.05), "{shares:?}");
    }
}
