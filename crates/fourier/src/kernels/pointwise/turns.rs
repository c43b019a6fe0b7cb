//! The steps on either side of the Fourier transform inside a cosine transform, along one row.
//!
//! Each is a list of [`Turn`]s. Most of a list is in runs whose indices move by fixed steps, and a run of
//! one of the known forms is done a vector at a time. The rest are done one by one.

use alloc::vec::Vec;

use num_complex::Complex;

use crate::base::{NoMemory, Real, rounded, try_extend};
use crate::simd::{ComplexVector, Vector, inlined, strips_of};

/// Takes two reals as a complex number, multiplies it by a factor, and puts its parts in two places.
#[derive(Clone, Copy, Debug)]
pub struct Turn<T = f64> {
    pub from: [usize; 2],
    pub to: [usize; 2],
    pub factor: Complex<T>,
    /// Whether the second part is then negated.
    pub conjugates: bool,
}

/// How one index of a turn moves through a run. Those that skip every other real are even or odd.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stream {
    step: isize,
    parity: usize,
}

const UP: Stream = Stream { step: 1, parity: 0 };
const DOWN: Stream = Stream { step: -1, parity: 0 };
const EVEN_UP: Stream = Stream { step: 2, parity: 0 };
const EVEN_DOWN: Stream = Stream { step: -2, parity: 0 };
const ODD_UP: Stream = Stream { step: 2, parity: 1 };
const ODD_DOWN: Stream = Stream { step: -2, parity: 1 };

/// The parts of neighbouring complex numbers.
const PAIRS: [Stream; 2] = [EVEN_UP, ODD_UP];

/// The streams that a run reads, and those that it writes.
const FORMS: [[[Stream; 2]; 2]; 7] = [
    [PAIRS, [UP, DOWN]],
    [[UP, DOWN], PAIRS],
    [[EVEN_UP, ODD_DOWN], PAIRS],
    [PAIRS, [EVEN_UP, ODD_DOWN]],
    [[UP, UP], [UP, DOWN]],
    [[EVEN_UP, EVEN_DOWN], [UP, DOWN]],
    [[ODD_UP, ODD_DOWN], [UP, DOWN]],
];

/// A run of turns.
struct Stretch {
    form: usize,
    /// The indices that its first turn reads, and those that it writes.
    starts: [[usize; 2]; 2],
    count: usize,
    conjugates: bool,
    /// The index of its first factor.
    factors: usize,
    /// Whether the first stands for them all.
    is_constant: bool,
}

pub struct Turns<T> {
    /// The reals that it may read, and write.
    lens: [usize; 2],
    lanes: usize,
    runs: Vec<Stretch>,
    /// The real parts of their factors, and the imaginary.
    factors: [Vec<T>; 2],
    singles: Vec<Turn<T>>,
}

impl Stretch {
    fn indices(&self, turn: usize) -> [[usize; 2]; 2] {
        let index = |side: usize, part: usize| {
            self.starts[side][part]
                .wrapping_add_signed(FORMS[self.form][side][part].step * turn as isize)
        };
        [0, 1].map(|side| [index(side, 0), index(side, 1)])
    }

    /// Whether the turn is its next, and all that a vector would touch for it is within the rows.
    fn takes<T>(&self, turn: &Turn<T>, lens: [usize; 2]) -> bool {
        let fits = |side: usize, indices: [usize; 2]| {
            let streams = FORMS[self.form][side];
            let fits = |(stream, index): (Stream, usize)| {
                stream.step.abs() == 1 || index % 2 == stream.parity && index | 1 < lens[side]
            };
            streams.into_iter().zip(indices).all(fits)
                && (streams != PAIRS || indices[1] == indices[0] + 1)
        };
        (self.indices(self.count), self.conjugates) == ([turn.from, turn.to], turn.conjugates)
            && fits(0, turn.from)
            && fits(1, turn.to)
    }
}

impl<T: Real> Turns<T> {
    /// For vectors of so many lanes. Panics unless each turn is within rows of these lengths.
    pub fn new(
        turns: impl Iterator<Item = Turn>,
        lens: [usize; 2],
        lanes: usize,
    ) -> Result<Self, NoMemory> {
        let mut this = Self {
            lens,
            lanes,
            runs: Vec::new(),
            factors: [Vec::new(), Vec::new()],
            singles: Vec::new(),
        };
        let check = |turn: &Turn<T>| {
            assert!((0..2).all(|part| turn.from[part] < lens[0] && turn.to[part] < lens[1]))
        };
        let turns = turns.map(|Turn { from, to, factor, conjugates }| Turn {
            from,
            to,
            factor: rounded(factor),
            conjugates,
        });
        let mut turns = turns.inspect(check).peekable();
        while let Some(first) = turns.next() {
            let (starts, conjugates, factors) =
                ([first.from, first.to], first.conjugates, this.factors[0].len());
            let of = |form, count| Stretch {
                form,
                starts,
                count,
                conjugates,
                factors,
                is_constant: true,
            };
            let goes_on = |&form: &usize| {
                of(form, 0).takes(&first, lens)
                    && turns.peek().is_some_and(|next| of(form, 1).takes(next, lens))
            };
            let Some(form) = (0..FORMS.len()).find(goes_on) else {
                try_extend(&mut this.singles, [first].into_iter())?;
                continue;
            };
            let (mut run, mut next) = (of(form, 0), Some(first));
            while let Some(Turn { factor, .. }) = next {
                try_extend(&mut this.factors[0], [factor.re].into_iter())?;
                try_extend(&mut this.factors[1], [factor.im].into_iter())?;
                (run.count, run.is_constant) =
                    (run.count + 1, run.is_constant && factor == first.factor);
                next = turns.next_if(|turn| run.takes(turn, lens));
            }
            this.finish(run)?;
        }
        Ok(this)
    }

    /// Keeps a run, with no more factors than it needs, if it fills a vector.
    fn finish(&mut self, run: Stretch) -> Result<(), NoMemory> {
        let kept = match (run.count < self.lanes, run.is_constant) {
            (true, _) => 0,
            (false, true) => self.lanes,
            (false, false) => run.count,
        };
        let singles = (0..if kept == 0 { run.count } else { 0 }).map(|index| {
            let [from, to] = run.indices(index);
            let [re, im] = self.factors.each_ref().map(|parts| parts[run.factors + index]);
            Turn { from, to, factor: Complex { re, im }, conjugates: run.conjugates }
        });
        try_extend(&mut self.singles, singles)?;
        self.factors.iter_mut().for_each(|parts| parts.truncate(run.factors + kept));
        self.runs.extend((kept > 0).then_some(run));
        Ok(())
    }

    /// Panics unless it was made for these vectors and rows.
    #[inline(always)]
    pub fn run<V: Vector<Real = T>>(&self, token: V::Token, from: &[T], to: &mut [T], scale: T) {
        assert!((self.lanes, self.lens) == (V::LANES, [from.len(), to.len()]));
        V::vectorize(
            token,
            inlined!(move || {
                for run in &self.runs {
                    let rows = [from.as_ptr().cast_mut(), to.as_mut_ptr()];
                    let factors =
                        self.factors.each_ref().map(|parts| parts[run.factors..].as_ptr());
                    // SAFETY: the constructor checked each turn of the run, and kept its factors.
                    inlined!(let by = |form| unsafe { along::<V>(token, form, run, rows, factors, scale) });
                    match run.form {
                        0 => by(FORMS[0]),
                        1 => by(FORMS[1]),
                        2 => by(FORMS[2]),
                        3 => by(FORMS[3]),
                        4 => by(FORMS[4]),
                        5 => by(FORMS[5]),
                        _ => by(FORMS[6]),
                    }
                }
                for turn in &self.singles {
                    let y =
                        Complex::new(from[turn.from[0]], from[turn.from[1]]) * turn.factor * scale;
                    (to[turn.to[0]], to[turn.to[1]]) =
                        (y.re, if turn.conjugates { -y.im } else { y.im });
                }
            }),
        );
    }
}

/// # Safety
/// The run must have this form, fill a vector, and be within the rows and the factors.
#[inline(always)]
unsafe fn along<V: Vector>(
    token: V::Token,
    [reads, writes]: [[Stream; 2]; 2],
    run: &Stretch,
    [from, to]: [*mut V::Real; 2],
    factors: [*const V::Real; 2],
    scale: V::Real,
) {
    let &Stretch { starts: [inputs, outputs], count, conjugates, is_constant, .. } = run;
    let scales = [V::splat(token, scale), V::splat(token, if conjugates { -scale } else { scale })];
    // SAFETY: each strip is within the run.
    inlined!(let strip = |first: usize| unsafe {
        let factor = if is_constant { 0 } else { first };
        let factor = ComplexVector { re: V::load(token, factors[0].add(factor)), im: V::load(token, factors[1].add(factor)) };
        let re = reads[0].load(token, reads[0].window::<V>(from, inputs[0], first));
        let other = if reads == PAIRS { inputs[0] + 1 } else { inputs[1] };
        let y = ComplexVector { re, im: reads[1].load(token, reads[1].window::<V>(from, other, first)) } * factor;
        let (re, im, window) = (y.re * scales[0], y.im * scales[1], writes[0].window::<V>(to, outputs[0], first));
        if writes == PAIRS {
            re.permuted(im, inlined!(|lane| lane / 2 + lane % 2 * V::LANES)).store(window);
            re.permuted(im, inlined!(|lane| (lane + V::LANES) / 2 + lane % 2 * V::LANES)).store(window.add(V::LANES));
        } else {
            writes[0].store(re, window);
            writes[1].store(im, writes[1].window::<V>(to, outputs[1], first));
        }
    });
    for first in strips_of(0..count, V::LANES) {
        strip(first);
    }
}

impl Stream {
    /// The start of the one or two vectors that hold its reals for the turns from number `first` on.
    #[inline(always)]
    fn window<V: Vector>(self, row: *mut V::Real, start: usize, first: usize) -> *mut V::Real {
        let lowest = if self.step < 0 { first + V::LANES - 1 } else { first };
        row.wrapping_add(start - self.parity).wrapping_offset(self.step * lowest as isize)
    }

    /// The lane of the turn whose real is so many steps into the window, and the other way about.
    #[inline(always)]
    fn lane<V: Vector>(self, steps: usize) -> usize {
        if self.step < 0 { V::LANES - 1 - steps } else { steps }
    }

    #[inline(always)]
    unsafe fn load<V: Vector>(self, token: V::Token, window: *const V::Real) -> V {
        // SAFETY: `Stretch::takes` found the whole window to be within the row.
        let (low, high) = unsafe {
            (
                V::load(token, window),
                V::load(token, window.add((self.step.unsigned_abs() - 1) * V::LANES)),
            )
        };
        low.permuted(
            high,
            inlined!(|lane| self.lane::<V>(lane) * self.step.unsigned_abs() + self.parity),
        )
    }

    /// The reals between its own are written back as they were.
    #[inline(always)]
    unsafe fn store<V: Vector>(self, values: V, window: *mut V::Real) {
        // SAFETY: as for `load`.
        inlined!(let half = |first: usize| unsafe {
            let source = |lane: usize| match lane % 2 == self.parity {
                true => self.lane::<V>((first + lane) / 2),
                false => V::LANES + lane,
            };
            values.permuted(V::load(values.token(), window.add(first)), source).store(window.add(first));
        });
        if self.step.abs() == 1 {
            // SAFETY: as for `load`.
            return unsafe {
                values.permuted(values, inlined!(|lane| self.lane::<V>(lane))).store(window)
            };
        }
        half(0);
        half(V::LANES);
    }
}
