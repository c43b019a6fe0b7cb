//! Each cosine and sine transform, as a list of turns, a Fourier transform, and another list.
//!
//! With V for the Fourier transform of v:
//!
//! - **I:** v is the whole symmetric sequence, and the outputs are the real or the imaginary parts of V.
//! - **II:** v is the even samples, and then the odd ones backwards. Outputs k and n − k are the parts
//!   of the conjugate of 2·exp(−πik/2n)·V[k].
//! - **III:** the same steps, backwards.
//! - **IV, even:** v[j] = (x[2j] + i·x[n−1−2j])·exp(−πi(4j + 1)/4n) for j below n/2. Outputs 2k and
//!   n − 1 − 2k are the parts of the conjugate of 2·exp(−πik/n)·V[k].
//! - **IV, odd:** see [`OddFour`].
//!
//! A sine transform of type II is the cosine one with every other input negated and its outputs in
//! reverse order. For types III and IV, the inputs are reversed and every other output is negated.

use alloc::{boxed::Box, vec, vec::Vec};
use core::f64::consts::SQRT_2;

use num_complex::Complex;

use super::real::{add_sites, correction, line_schedule, with_twiddles_of};
use crate::base::{Element, Kind, NoMemory, Roots, root, try_list};
use crate::kernels::{Operation, Schedule, Site, Slots, Turn, TurnSeries};
use crate::plan::Recipe;
use crate::problem::Line;
use crate::simd::VectorSet;

type TurnList = Vec<TurnSeries>;

/// Turns with one factor between their jumps.
fn series(count: usize, at: impl Fn(usize) -> Turn + 'static) -> TurnSeries {
    TurnSeries { count, at: Box::new(at), rotates: false }
}

fn rotating(count: usize, at: impl Fn(usize) -> Turn + 'static) -> TurnSeries {
    TurnSeries { rotates: true, ..series(count, at) }
}

fn only_if(is_there: bool, turn: Turn) -> TurnSeries {
    series(is_there.into(), move |_| turn)
}

fn mapped(list: TurnList, change: impl Fn(Turn) -> Turn + Copy + 'static) -> TurnList {
    let each = |TurnSeries { count, at, rotates }| TurnSeries {
        count,
        at: Box::new(move |index| change(at(index))),
        rotates,
    };
    list.into_iter().map(each).collect()
}

/// Those from a line to its Fourier transform, and those from that to its outputs.
pub fn turns(line: Line) -> [TurnList; 2] {
    let (kind, n) = (line.kind().expect("it is a cosine line"), line.len);
    let (sine, end) = (kind.is_sine(), end_weight(line));
    let [before, after] = match kind {
        Kind::Dct1 | Kind::Dst1 => type_one(n, sine, end),
        Kind::Dct2 | Kind::Dst2 => {
            [evens_then_reversed_odds(n, sine), twiddle_bins(n, sine, 2.0, end.recip())]
        }
        Kind::Dct3 | Kind::Dst3 => {
            [twiddle_bins(n, sine, 1.0, end), evens_then_reversed_odds(n, sine)]
                .map(|list| mapped(list, transposed))
        }
        _ if n.is_multiple_of(2) => even_four(n, sine),
        _ => OddFour { n, sine }.turns(),
    };
    let scale = correction::<f64>(line.fourier());
    [before, mapped(after, move |turn| Turn { factor: turn.factor * scale, ..turn })]
}

/// What an input at an end is multiplied by, and an output there divided by, if it has no mirror image.
pub fn end_weight(line: Line) -> f64 {
    if line.cosine.is_some_and(|cosine| cosine.orthogonal) { SQRT_2 } else { 1.0 }
}

/// Moves two reals, and negates those that it is told to.
fn carry(from: [usize; 2], to: [usize; 2], negated: [bool; 2]) -> Turn {
    with_signs(Turn { from, to, factor: Complex::ONE, conjugates: false }, negated)
}

/// Moves one, times a factor.
fn single(from: usize, to: usize, factor: f64) -> Turn {
    Turn { from: [from; 2], to: [to; 2], factor: factor.into(), conjugates: false }
}

fn with_signs(turn: Turn, negated: [bool; 2]) -> Turn {
    let factor = if negated[0] { -turn.factor } else { turn.factor };
    Turn { factor, conjugates: turn.conjugates ^ negated[0] ^ negated[1], ..turn }
}

/// The same, with its outputs listed the other way about.
fn outputs_swapped(turn: Turn) -> Turn {
    let factor = turn.factor * if turn.conjugates { Complex::i() } else { -Complex::i() };
    Turn { to: [turn.to[1], turn.to[0]], factor, conjugates: !turn.conjugates, ..turn }
}

/// The one whose matrix is the transpose.
fn transposed(turn: Turn) -> Turn {
    let factor = if turn.conjugates { turn.factor } else { turn.factor.conj() };
    Turn { from: turn.to, to: turn.from, factor, ..turn }
}

fn type_one(n: usize, sine: bool, end: f64) -> [TurnList; 2] {
    let (half, skip) = if sine { (n + 1, 1) } else { (n - 1, 0) };
    let [first, last] = if sine {
        [single(0, 0, 0.0), single(0, half, 0.0)]
    } else {
        [single(0, 0, end), single(half, half, end)]
    };
    let inside = series(half - 1, move |j| {
        carry([j + 1 - skip; 2], [j + 1, 2 * half - j - 1], [false, sine])
    });
    let [low, high] = [0, half].map(|k| only_if(!sine, single(2 * k, k, end.recip())));
    let bins = series(half / 2, move |index| {
        let k = index + 1;
        carry([2 * k + skip, 2 * (half - k) + skip], [k - skip, half - k - skip], [sine; 2])
    });
    [vec![only_if(true, first), only_if(true, last), inside], vec![low, high, bins]]
}

/// The even samples go to the front in order, and the odd ones to the back in reverse order.
fn evens_then_reversed_odds(n: usize, sine: bool) -> TurnList {
    let pairs = series(n / 2, move |j| carry([2 * j, 2 * j + 1], [j, n - 1 - j], [false, sine]));
    vec![pairs, only_if(n % 2 == 1, single(n - 1, n / 2, 1.0))]
}

/// From the bins to the outputs of type II, times `scale`, and the first times `end` too.
fn twiddle_bins(n: usize, sine: bool, scale: f64, end: f64) -> TurnList {
    let (roots, place) = (Roots::new(4 * n), move |k: usize| if sine { n - 1 - k } else { k });
    let pairs = rotating(n.div_ceil(2) - 1, move |index| {
        let k = index + 1;
        let factor = roots.get::<f64>(k) * scale;
        let turn = Turn {
            from: [2 * k, 2 * k + 1],
            to: [place(k), place(n - k)],
            factor,
            conjugates: true,
        };
        if sine { outputs_swapped(turn) } else { turn }
    });
    // The middle bin is real, and its factor comes to the same in type III.
    let middle = only_if(n.is_multiple_of(2), single(n, place(n / 2), SQRT_2));
    vec![middle, only_if(true, single(0, place(0), scale * end)), pairs]
}

fn even_four(n: usize, sine: bool) -> [TurnList; 2] {
    let (early, late) = (Roots::new(8 * n), Roots::new(2 * n));
    let before = rotating(n / 2, move |j| {
        let factor = early.get::<f64>(4 * j + 1);
        // Reversing the inputs swaps the parts, which is to conjugate them and multiply by i.
        let factor = if sine { (factor * Complex::i()).conj() } else { factor };
        Turn { from: [2 * j, n - 1 - 2 * j], to: [2 * j, 2 * j + 1], factor, conjugates: sine }
    });
    let after = rotating(n / 2, move |k| {
        let factor = late.get::<f64>(k) * 2.0;
        Turn { from: [2 * k, 2 * k + 1], to: [2 * k, n - 1 - 2 * k], factor, conjugates: !sine }
    });
    [vec![before], vec![after]]
}

/// Type IV of an odd length, by a real transform of that length.
///
/// Output k is 2Σ x[j]·cos(2π·ab/8n), with a = ±(2j + 1) and b = ±(2k + 1). Take the signs that leave 1
/// when divided by 4. As 8 and n are coprime, that root of unity is an eighth root times an nth, and the
/// eighth root depends on a only by a sign. So v[a mod n] = ±x[j], and the output is twice the real part
/// of exp(−2πi·nb/8)·V[t], where 8t = b mod n. The two outputs for ±t are the parts of one product.
#[derive(Clone, Copy)]
struct OddFour {
    n: usize,
    sine: bool,
}

impl OddFour {
    fn turns(self) -> [TurnList; 2] {
        // The signs repeat after four inputs.
        let before = [0, 2].map(|first| {
            series((self.n + 3 - first) / 4, move |index| {
                let j = first + 4 * index;
                let [(p, to_p, negates_p), (q, to_q, negates_q)] =
                    [j, (j + 1).min(self.n - 1)].map(|j| self.input(j));
                carry([p, q], [to_p, to_q], [negates_p, negates_q])
            })
        });
        let eighths = [0, 1, 2, 3, 4, 5, 6, 7].map(|k| root(k, 8) * 2.0);
        let after = series(self.n / 2 + 1, move |t| {
            let [(k, own), (other_k, other)] = [t as i64, -(t as i64)].map(|t| self.output(t));
            let turn = match t {
                0 => single(0, k, eighths[own].re),
                _ => Turn {
                    from: [2 * t, 2 * t + 1],
                    to: [k, other_k],
                    factor: eighths[own],
                    conjugates: (own + other) % 8 == 2,
                },
            };
            with_signs(turn, turn.to.map(|k| self.sine && k % 2 == 1))
        });
        [before.into(), vec![after]]
    }

    /// Where input j is, where it goes, and whether it is negated.
    fn input(self, j: usize) -> (usize, usize, bool) {
        let a = (2 * j as i64 + 1) * if j.is_multiple_of(2) { 1 } else { -1 };
        (
            if self.sine { self.n - 1 - j } else { j },
            a.rem_euclid(self.n as i64) as usize,
            a.rem_euclid(8) == 5,
        )
    }

    /// The output that takes bin t, and the exponent of its eighth root.
    fn output(self, t: i64) -> (usize, usize) {
        let n = self.n as i64;
        let mut choices = (-2..2).map(|turns| (8 * t).rem_euclid(n) + turns * n);
        let b =
            choices.find(|b| b.rem_euclid(4) == 1).expect("an odd step reaches every remainder");
        (b.unsigned_abs() as usize / 2, (n * b).rem_euclid(8) as usize)
    }
}

/// The schedule for a cosine line, around the one for its Fourier transform. Its own elements have the
/// slots after those.
pub fn cosine_schedule(line: Line, recipe: &Recipe, isa: VectorSet) -> Result<Schedule, NoMemory> {
    let inner = &line_schedule(line.fourier(), recipe, isa)?;
    let (own, [inward, outward]) = (line.slot_elements()[0], line.fourier().slot_elements());
    let slots = try_list((0..line.len / own.reals()).map(|slot| (inner.span() + slot) as u32))?;
    let (slots, mut schedule) = (Slots::new(slots), with_twiddles_of(inner)?);
    if inward == Element::Real {
        schedule.add_pass(
            Operation::Zero,
            1,
            inner.inputs().iter().map(|&slot| Site::new(slot as usize, 0)),
        )?;
    }
    let [before, after] = turns(line);
    add_turns(&mut schedule, before, [(&slots, own), (inner.inputs(), inward)])?;
    add_sites(&mut schedule, inner, &[])?;
    add_turns(&mut schedule, after, [(inner.outputs(), outward), (&slots, own)])?;
    Ok(schedule.with_slots(try_list(slots.iter().copied())?, try_list(slots.iter().copied())?))
}

/// Takes the slots that they read and those that they write, each with what a slot holds.
fn add_turns(
    schedule: &mut Schedule,
    list: TurnList,
    sides: [(&Slots, Element); 2],
) -> Result<(), NoMemory> {
    let turns = list.iter().flat_map(|series| (0..series.count).map(&series.at));
    let turns =
        try_list(turns.map(|turn| if turn.conjugates { outputs_swapped(turn) } else { turn }))?;
    let first = schedule.add_twiddles(turns.iter().map(|turn| turn.factor))?;
    let sites = turns.iter().zip(first..).flat_map(|(Turn { from, to, .. }, twiddle)| {
        [(0, from[0]), (0, from[1]), (1, to[0]), (1, to[1])].map(|(side, real)| {
            let (slots, reals) = (sides[side].0, sides[side].1.reals());
            Site::new(2 * slots[real / reals] as usize + real % reals, twiddle)
        })
    });
    schedule.add_pass(Operation::Turn, 1, sites)
}
