//! The divergence of ordinary logits, a piece at a time.
//!
//! A piece is scanned for its extremes, which brings it into the cache, and is then summed while the next is
//! fetched. Each run is summed in three short loops, whose rounds overlap.
//!
//! The sums are those of `careful.rs`, for t = (b − a − c)/T, where the *centre* c is the difference of the piece's
//! maxima. Its logits must be finite and within [`SPAN`] of one another, so no lane needs a test. A NaN reaches the
//! sums, which makes it give up too. If they cancel, they are made once more, about the centre that the first ones show.

use std::ops::Range;

use fourier_simd::prefetch_far;

use super::Softmaxes;
use super::group::{Group, Sums};
use super::terms::{LARGEST, Odds, SPAN, Weights, centred};
use crate::input::Sealed;
use crate::logit::{Logits, Room, Rooms, pieces};
use crate::reduce::{RUN, Source, Staged, for_each_vector, threads};
use crate::simd::isa::Job;
use crate::simd::{Exp, Mask, Simd, Temperature, Vector};

/// Enough logits to repay clearing a block's buffers.
const BLOCK: usize = 1 << 15;

/// For each vector of a run: its weight, and the three parts of its [`Odds`].
type Prepared<V> = [[V; 4]; RUN];

pub fn compare(input: Staged<2>, temperature: Temperature) -> Option<Softmaxes> {
    let sum = |centre| {
        let mut all = None;
        let block = |range| Block { input, temperature, centre, range }.dispatch().ok_or(());
        threads::map_blocks_of(input.len(), BLOCK, &block, &mut |group| {
            all = Some(Group::after(all, group, temperature))
        })
        .ok()?;
        all.filter(|all| all.divergence > 0.0)
    };
    let resolves = |all: &Group| input.resolves(all.divergence, all.magnitude());
    let first = sum(None)?;
    let all = if resolves(&first) {
        first
    } else {
        sum(Some(first.best_centre(temperature))).filter(resolves)?
    };
    Some(all.softmaxes(temperature))
}

struct Block<'a> {
    input: Staged<'a, 2>,
    temperature: Temperature,
    /// The one at which eᵗ has a mean of 1 over the whole row, if that is known.
    centre: Option<f64>,
    range: Range<usize>,
}

impl Job for Block<'_> {
    type Output = Option<Group>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let mut rooms = <Rooms>::NEW;
        if self.input.is_wide {
            self.group::<S::F64>(simd, &mut rooms)
        } else {
            self.group::<S::F32>(simd, &mut rooms)
        }
    }
}

impl Block<'_> {
    #[inline(always)]
    fn group<V: Vector>(&self, simd: V::Token, rooms: &mut Rooms) -> Option<Group> {
        let (&Self { input, temperature, .. }, mut all) = (self, None);
        let [a_room, b_room] = &mut rooms.split();
        let prepared = &mut [[V::filled(simd, 0.0); 4]; RUN];
        for piece in pieces(self.range.clone()) {
            let given = [input.rows[0].part(piece.clone()), input.rows[1].part(piece.clone())];
            let (rows, extremes) = scanned::<V>(simd, given, [&mut *a_room, &mut *b_room]);
            let maxima = ordinary_maxima(extremes, temperature.value)?;
            let weights = Weights::new(V::filled(simd, maxima[0]), temperature);
            let own = maxima[1] - maxima[0];
            let centre = self
                .centre
                .filter(|centre| (centre - own).abs() < 2.0 * temperature.value)
                .unwrap_or(own);
            let sums = if V::IS_SINGLE && temperature.value == 1.0 && weights.shift.first() == 0.0 {
                // As constants, these take four operations from each vector.
                let weights = Weights { shift: V::filled(simd, 0.0), ..weights };
                sums::<V>(simd, rows, given, (maxima, centre), weights, Temperature::ONE, prepared)
            } else {
                sums::<V>(simd, rows, given, (maxima, centre), weights, temperature, prepared)
            };
            all = Some(Group::after(all, Group::new(sums, maxima, piece), temperature));
        }
        all
    }
}

/// Both pieces in the lanes' type, and the least and the greatest of each.
#[inline(always)]
fn scanned<'a, V: Vector>(
    simd: V::Token,
    given: [Logits<'a>; 2],
    [a_room, b_room]: [&'a mut Room; 2],
) -> ([&'a [V::Real]; 2], [[V; 2]; 2]) {
    let firsts = [given[0].get(0), given[1].get(0)];
    let mut extremes = [[V::filled(simd, firsts[0]); 2], [V::filled(simd, firsts[1]); 2]];
    let mut scan = std::convert::identity(
        #[inline(always)]
        |_, logits: [V; 2]| {
            for ([least, greatest], logits) in extremes.iter_mut().zip(logits) {
                (*least, *greatest) = (least.min(logits), greatest.max(logits));
            }
        },
    );
    let mut done = 0;
    let rows: [&[V::Real]; 2] = if let [Logits::F16(a), Logits::F16(b)] = given {
        // Scanning them as they are widened hides most of the cost of that.
        let (len, mut rows) = (a.len(), [a_room.take(a.len()), b_room.take(a.len())]);
        while len - done >= V::LANES
            && let (Some(a), Some(b)) =
                (V::read_halves(simd, &a[done..]), V::read_halves(simd, &b[done..]))
        {
            for (row, mut logits) in rows.iter_mut().zip([a, b]) {
                row[done..][..V::LANES].copy_from_slice(logits.lanes());
            }
            scan(0, [a, b]);
            done += V::LANES;
        }
        for (row, given) in rows.iter_mut().zip(given) {
            given.part(done..len).widen::<V>(simd, &mut row[done..]);
        }
        rows.map(|row| &*row)
    } else {
        [given[0].widened::<V>(simd, a_room), given[1].widened::<V>(simd, b_room)]
    };
    for_each_vector(simd, [&rows[0][done..], &rows[1][done..]], firsts, scan);
    (rows, extremes)
}

#[inline(always)]
fn ordinary_maxima<V: Vector>(extremes: [[V; 2]; 2], temperature: f64) -> Option<[f64; 2]> {
    let mut maxima = [0.0; 2];
    for (maximum, [least, greatest]) in maxima.iter_mut().zip(extremes) {
        *maximum = greatest
            .across(
                #[inline(always)]
                |a, b| a.max(b),
            )
            .first();
        let is_spanned = least.simd_ge(least.constant(*maximum - SPAN * temperature));
        (maximum.abs() <= LARGEST * temperature && !(!is_spanned).any_true()).then_some(())?;
    }
    Some(maxima)
}

#[inline(always)]
fn sums<V: Vector>(
    simd: V::Token,
    rows: [&[V::Real]; 2],
    given: [Logits; 2],
    (maxima, centre): ([f64; 2], f64),
    weights: Weights<V>,
    temperature: Temperature,
    prepared: &mut Prepared<V>,
) -> Sums {
    let zero = V::filled(simd, 0.0);
    let centre = V::Real::kl_round(centre).into();
    let mut totals = [zero.to_doubles(); 4];
    let next = [given[0].end(), given[1].end()];
    for start in (0..rows[0].len()).step_by(RUN * V::LANES) {
        let len = (rows[0].len() - start).min(RUN * V::LANES);
        let fetch = |(first, bytes): (*const u8, usize), position: usize| {
            prefetch_far(first.wrapping_add((start + position * V::LANES) * bytes))
        };
        let [mut a, mut b, mut moment, mut excess] = [zero; 4];
        let run = [&rows[0][start..][..len], &rows[1][start..][..len]];
        for_each_vector(
            simd,
            [run[0]],
            [maxima[0]],
            #[inline(always)]
            |position, [logits]: [V; 1]| {
                fetch(next[0], position);
                prepared[position][0] = weights.of(logits, temperature);
            },
        );
        if !len.is_multiple_of(V::LANES) {
            prepared[len / V::LANES][0].lanes()[len % V::LANES..].fill(V::Real::kl_round(0.0));
        }
        for_each_vector(
            simd,
            run,
            maxima,
            #[inline(always)]
            |position, logits: [V; 2]| {
                let (centred, lost) = centred(logits[0], logits[1], zero.constant(centre));
                let (weight, Odds { exp, linear }) =
                    (prepared[position][0], Odds::new(centred, lost, temperature));
                moment = weight.mul_add(centred + lost, moment);
                prepared[position] = [weight, exp.power, exp.r, linear];
            },
        );
        for (position, &[weight, power, r, linear]) in
            prepared[..len.div_ceil(V::LANES)].iter().enumerate()
        {
            fetch(next[1], position);
            let odds = Odds { exp: Exp { power, r }, linear };
            (a, b, excess) = (
                a + weight,
                weight.mul_add(odds.exp.value(), b),
                weight.mul_add(odds.excess(), excess),
            );
        }
        for (total, run) in totals.iter_mut().zip([a, b, moment, excess]) {
            *total = *total + run.to_doubles();
        }
    }
    let mut sums = [0.0; 4];
    for (sum, total) in sums.iter_mut().zip(totals) {
        *sum = total.total().first();
    }
    let ([a, b, moment, excess], peak) =
        (sums, weights.of(zero.constant(maxima[0]), temperature).first());
    Sums {
        centre,
        total: a / peak,
        ratio: b / a,
        mean: moment * temperature.reciprocal / a,
        excess: excess / a,
    }
}
