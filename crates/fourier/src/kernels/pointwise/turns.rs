//! The steps on either side of the Fourier transform inside a cosine transform, along one row.
//!
//! Each is a list of [`Turn`]s. A list is a few runs whose indices move by fixed steps, and a run of
//! one of the known forms is done a vector at a time. The rest are done one by one.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem::MaybeUninit;

use num_complex::Complex;

use crate::base::{NoMemory, Real, rounded, try_push};
use crate::simd::{ComplexVector, SEGMENT_BYTES, Vector, inlined, opaque, strips, strips_of};

/// Takes two reals as a complex number, multiplies it by a factor, and puts its parts in two places.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub from: [usize; 2],
    pub to: [usize; 2],
    pub factor: Complex<f64>,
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

/// The turn of a strip that a lane takes, and the other way about. Where every stream skips every other real, vectors of two
/// segments take them in the order that spares the shuffles between those.
#[inline(always)]
fn turn_in(lane: usize, form: [[Stream; 2]; 2], lanes: usize, vector_bytes: usize) -> usize {
    let skips = form[0][0].step.abs() == 2 && form[1][0].step.abs() == 2;
    let traded = skips
        && vector_bytes == 2 * SEGMENT_BYTES
        && (lane & (lanes / 2) == 0) != (lane & (lanes / 4) == 0);
    if traded { lane ^ (3 * lanes / 4) } else { lane }
}

/// So many turns of a series are checked one by one, before the end of their run is sought by halves.
const CHECKED: usize = 8;

/// A longer run keeps the factors of one block, and one more for each block. That spares the memory, and the time to plan.
const MOST_LISTED: usize = 1 << 13;
const BLOCK: usize = 256;

/// Turns whose indices move by fixed steps, but for a few jumps. After one, they never return to the course that they left.
pub struct TurnSeries {
    pub count: usize,
    pub at: Box<dyn Fn(usize) -> Turn>,
    /// Whether each factor is the one before times a fixed root. Otherwise they change only at the jumps.
    pub rotates: bool,
}

/// A run of turns.
#[derive(Clone, Copy)]
struct Stretch {
    /// Unless they are done one by one.
    form: Option<usize>,
    /// The indices that its first turn reads, and those that it writes.
    starts: [[usize; 2]; 2],
    steps: [[isize; 2]; 2],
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
    /// The real parts of their factors, and the imaginary. A run that has a form has a vector for each strip.
    factors: [Vec<T>; 2],
}

impl Stretch {
    /// The longest that starts at that turn of a series.
    fn longest(series: &TurnSeries, first: usize) -> Self {
        let (left, turn) = (series.count - first, (series.at)(first));
        let (starts, next) = ([turn.from, turn.to], (series.at)(first + usize::from(left > 1)));
        let steps = [0, 1].map(|side| {
            [0, 1].map(|part| {
                [next.from, next.to][side][part].wrapping_sub(starts[side][part]) as isize
            })
        });
        let run = Self {
            form: None,
            starts,
            steps,
            count: 1,
            conjugates: turn.conjugates,
            factors: 0,
            is_constant: !series.rotates,
        };
        let takes = |index: usize| {
            let Turn { from, to, factor, conjugates } = (series.at)(first + index);
            (run.indices(index), run.conjugates) == ([from, to], conjugates)
                && (series.rotates || factor == turn.factor)
        };
        let checked = left.min(CHECKED);
        let (mut count, mut most) = (1..checked)
            .find(|&index| !takes(index))
            .map_or((checked, left), |count| (count, count));
        while count < most {
            // Most runs go on to the end.
            let tried = if most == left { most } else { (count + most).div_ceil(2) };
            if takes(tried - 1) { count = tried } else { most = tried - 1 }
        }
        Self { count, ..run }
    }

    #[inline(always)]
    fn indices(&self, turn: usize) -> [[usize; 2]; 2] {
        let index = |side: usize, part: usize| {
            self.starts[side][part]
                .wrapping_add_signed(self.steps[side][part].wrapping_mul(turn as isize))
        };
        [[index(0, 0), index(0, 1)], [index(1, 0), index(1, 1)]]
    }

    /// Whether that turn has this form, and all that a vector would touch for it is within the rows.
    fn suits(&self, form: usize, turn: usize, lens: [usize; 2]) -> bool {
        (0..2).all(|side| {
            let (streams, indices) = (FORMS[form][side], self.indices(turn)[side]);
            let fits = |part: usize| {
                let (Stream { step, parity }, index) = (streams[part], indices[part]);
                step == self.steps[side][part]
                    && (step.abs() == 1 || index % 2 == parity && index | 1 < lens[side])
            };
            fits(0) && fits(1) && (streams != PAIRS || indices[1] == indices[0] + 1)
        })
    }

    /// As much of it as vectors can take. If they cannot start on it yet, that is its first turn.
    fn in_vectors(self, lens: [usize; 2], lanes: usize) -> Self {
        let Some(form) =
            (0..FORMS.len()).find(|&form| self.count >= lanes && self.suits(form, 1, lens))
        else {
            return self;
        };
        let count = self.count - usize::from(!self.suits(form, self.count - 1, lens));
        match self.suits(form, 0, lens) {
            true if count >= lanes => Self { form: Some(form), count, ..self },
            true => self,
            false => Self { count: 1, ..self },
        }
    }

    #[inline(always)]
    fn is_in_blocks(&self) -> bool {
        !self.is_constant && self.count > MOST_LISTED
    }
}

impl<T: Real> Turns<T> {
    /// For vectors of so many lanes. Panics unless each turn is within rows of these lengths.
    pub fn new(list: Vec<TurnSeries>, lens: [usize; 2], lanes: usize) -> Result<Self, NoMemory> {
        let mut this = Self { lens, lanes, runs: Vec::new(), factors: [Vec::new(), Vec::new()] };
        for series in list {
            let mut first = 0;
            while first < series.count {
                let run = Stretch {
                    factors: this.factors[0].len(),
                    ..Stretch::longest(&series, first).in_vectors(lens, lanes)
                };
                let ends = [0, run.count - 1].map(|turn| run.indices(turn));
                assert!(ends.iter().all(|indices| {
                    (0..2).all(|side| indices[side].iter().all(|&index| index < lens[side]))
                }));
                let factor = |turn: usize| (series.at)(first + turn).factor;
                let listed = if run.is_constant {
                    lanes
                } else if run.is_in_blocks() {
                    BLOCK
                } else {
                    run.count
                };
                let origin = factor(0);
                let fine = (0..listed.next_multiple_of(if run.form.is_some() { lanes } else { 1 }))
                    .map(|index| match run.form {
                        _ if run.is_constant => origin,
                        None => factor(index),
                        Some(form) => {
                            let lane = index & (lanes - 1);
                            factor(
                                (index - lane).min(listed - lanes)
                                    + turn_in(lane, FORMS[form], lanes, lanes * size_of::<T>()),
                            )
                        }
                    });
                let blocks = strips(if run.is_in_blocks() { run.count } else { 0 }, BLOCK);
                for Complex { re, im } in
                    fine.chain(blocks.map(|turn| factor(turn) / origin)).map(rounded)
                {
                    try_push(&mut this.factors[0], re)?;
                    try_push(&mut this.factors[1], im)?;
                }
                this.runs.push(run);
                first += run.count;
            }
        }
        Ok(this)
    }

    /// Panics unless it was made for these vectors and rows.
    #[inline(always)]
    pub fn run<V: Vector<Real = T>>(&self, token: V::Token, from: &[T], to: &mut [T], scale: T) {
        assert!((self.lanes, self.lens) == (V::LANES, [from.len(), to.len()]));
        let rows = [from.as_ptr().cast_mut(), to.as_mut_ptr()];
        // SAFETY: the constructor checked both ends of each run, and kept its factors.
        V::vectorize(
            token,
            inlined!(move || unsafe {
                let mut products = MaybeUninit::<[[T; BLOCK]; 2]>::uninit();
                for whole in &self.runs {
                    let listed = [
                        self.factors[0].as_ptr().add(whole.factors),
                        self.factors[1].as_ptr().add(whole.factors),
                    ];
                    if whole.count == 1 {
                        one_by_one(whole, 1, rows, listed, scale);
                        continue;
                    }
                    let (mut block, mut blocks) = (0, strips(whole.count, BLOCK));
                    loop {
                        let (mut starts, mut count, mut factors) =
                            (whole.starts, whole.count, listed);
                        if whole.is_in_blocks() {
                            let Some(first) = blocks.next() else { break };
                            let parts =
                                [0, BLOCK].map(|part| products.as_mut_ptr().cast::<T>().add(part));
                            let coarse = ComplexVector::<V>::splat(
                                token,
                                Complex::new(
                                    *listed[0].add(BLOCK + block),
                                    *listed[1].add(BLOCK + block),
                                ),
                            );
                            for turn in strips_of(0..BLOCK, V::LANES) {
                                let product = ComplexVector {
                                    re: V::load(token, listed[0].add(turn)),
                                    im: V::load(token, listed[1].add(turn)),
                                } * coarse;
                                product.re.store(parts[0].add(turn));
                                product.im.store(parts[1].add(turn));
                            }
                            (starts, count, factors, block) = (
                                whole.indices(first),
                                BLOCK,
                                [parts[0], parts[1]].map(<*mut T>::cast_const),
                                block + 1,
                            );
                        }
                        let run = &Stretch { starts, count, ..*whole };
                        inlined!(let by = |form| along::<V>(token, form, run, rows, factors, scale));
                        match run.form {
                            None => one_by_one(run, count, rows, factors, scale),
                            Some(0) => by(FORMS[0]),
                            Some(1) => by(FORMS[1]),
                            Some(2) => by(FORMS[2]),
                            Some(3) => by(FORMS[3]),
                            Some(4) => by(FORMS[4]),
                            Some(5) => by(FORMS[5]),
                            _ => by(FORMS[6]),
                        }
                        if !whole.is_in_blocks() {
                            break;
                        }
                    }
                }
            }),
        );
    }
}

/// # Safety
/// So many turns of the run must be within the rows and the factors.
#[inline(always)]
unsafe fn one_by_one<T: Real>(
    run: &Stretch,
    count: usize,
    [from, to]: [*mut T; 2],
    factors: [*const T; 2],
    scale: T,
) {
    let other_scale = if run.conjugates { -scale } else { scale };
    for turn in 0..count {
        let ([inputs, outputs], factor) =
            (run.indices(turn), if run.is_constant { 0 } else { turn });
        // SAFETY: these are the conditions above.
        unsafe {
            let y = Complex::new(*opaque(from.add(inputs[0])), *from.add(inputs[1]))
                * Complex::new(*factors[0].add(factor), *factors[1].add(factor));
            (*to.add(outputs[0]), *to.add(outputs[1])) = (y.re * scale, y.im * other_scale);
        }
    }
}

/// # Safety
/// The run must have this form, fill a vector, and be within the rows and the factors.
#[inline(always)]
unsafe fn along<V: Vector>(
    token: V::Token,
    form @ [reads, writes]: [[Stream; 2]; 2],
    run: &Stretch,
    [from, to]: [*mut V::Real; 2],
    factors: [*const V::Real; 2],
    scale: V::Real,
) {
    let &Stretch { starts: [inputs, outputs], count, conjugates, is_constant, .. } = run;
    let scales = [V::splat(token, scale), V::splat(token, if conjugates { -scale } else { scale })];
    inlined!(let turn = |lane: usize| turn_in(lane, form, V::LANES, size_of::<V>()));
    // SAFETY: each strip is within the run.
    inlined!(let strip = |first: usize| unsafe {
        let factor = if is_constant { 0 } else { (first + V::LANES - 1) & !(V::LANES - 1) };
        let factor = ComplexVector { re: V::load(token, factors[0].add(factor)), im: V::load(token, factors[1].add(factor)) };
        let re = reads[0].load(token, reads[0].window::<V>(from, inputs[0], first), turn);
        let other = if reads == PAIRS { inputs[0] + 1 } else { inputs[1] };
        let y = ComplexVector { re, im: reads[1].load(token, reads[1].window::<V>(from, other, first), turn) } * factor;
        let (re, im, window) = (y.re * scales[0], y.im * scales[1], writes[0].window::<V>(to, outputs[0], first));
        if writes == PAIRS {
            re.permuted(im, inlined!(|lane| turn(lane / 2) + lane % 2 * V::LANES)).store(window);
            re.permuted(im, inlined!(|lane| turn((lane + V::LANES) / 2) + lane % 2 * V::LANES)).store(window.add(V::LANES));
        } else {
            writes[0].store(re, window, turn);
            writes[1].store(im, writes[1].window::<V>(to, outputs[1], first), turn);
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
    unsafe fn load<V: Vector>(
        self,
        token: V::Token,
        window: *const V::Real,
        turn: impl Fn(usize) -> usize,
    ) -> V {
        // SAFETY: `Stretch::takes` found the whole window to be within the row.
        let (low, high) = unsafe {
            (
                V::load(token, window),
                V::load(token, window.add((self.step.unsigned_abs() - 1) * V::LANES)),
            )
        };
        low.permuted(
            high,
            inlined!(|lane| self.lane::<V>(turn(lane)) * self.step.unsigned_abs() + self.parity),
        )
    }

    /// The reals between its own are written back as they were.
    #[inline(always)]
    unsafe fn store<V: Vector>(
        self,
        values: V,
        window: *mut V::Real,
        turn: impl Fn(usize) -> usize,
    ) {
        // SAFETY: as for `load`.
        inlined!(let half = |first: usize| unsafe {
            let source = |lane: usize| match lane % 2 == self.parity {
                true => turn(self.lane::<V>((first + lane) / 2)),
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
