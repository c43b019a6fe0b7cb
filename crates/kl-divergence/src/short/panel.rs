//! A few vectors' worth of distributions, and the walk through their outcomes.
//!
//! A *strip* is as many distributions as a vector has lanes. Columns are walked down a strip at a time, where they
//! are. Very short rows are first transposed into a tile, and then walked likewise. A longer row is walked along by
//! itself, and only its tallies go to its lane. Either way, a result depends on no other distribution.

#![allow(unsafe_code, reason = "vector loads that are checked once for a whole panel")]

use std::marker::PhantomData;

use fourier_simd::prefetch_near;

use super::{Many, Tally, Tallying, Term, Tiles, tile};
use crate::Float;
use crate::reduce::{RUN, in_two_loops};
use crate::simd::{Mask, Vector, cold};

/// The strips in a panel. Each step of a measure is a loop over them, whose rounds overlap.
pub const STRIPS: usize = 8;

pub type EachStrip<X> = [X; STRIPS];

/// The outcomes that a strip goes down before the next has its turn, so that each row of a matrix is fetched once.
const TURN: usize = 2 * RUN;

/// Longer distributions repay two loops.
const BRIEF: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Walk {
    Down,
    Transposed,
    Along,
}

impl Walk {
    /// Long rows, or very few, fill more lanes by themselves than joining those lanes costs.
    #[inline(always)]
    pub fn of<V: Vector, const M: usize>(many: &Many<M>) -> Self {
        let is_few = many.whole < V::LANES && many.whole * (many.len / V::LANES + 3) < many.len;
        match many.is_down {
            true => Self::Down,
            false if is_few || many.len > 4 * V::LANES => Self::Along,
            false => Self::Transposed,
        }
    }

    /// The most distributions of this length that one panel takes.
    #[inline(always)]
    pub fn capacity<V: Vector>(self, len: usize) -> usize {
        let strips = if self == Self::Transposed { tile::strips::<V>(len) } else { STRIPS };
        strips.min(STRIPS) * V::LANES
    }
}

/// The vectors of one argument. A *line* is a strip that is walked down, or a row that is walked along.
#[derive(Clone, Copy)]
struct Lines<T> {
    first: *const T,
    /// From one line to the next, and from one of its vectors to the next.
    pitch: usize,
    step: usize,
    /// From a vector to one that will soon be wanted.
    ahead: usize,
}

#[derive(Clone, Copy)]
struct Shape {
    count: usize,
    len: usize,
    is_along: bool,
    /// The lanes that can be read in the last strip, or in the last vector of a row.
    last_width: usize,
    /// A bit for each distribution. The tallies of those that are clear need not be made.
    wanted: u128,
}

#[derive(Clone, Copy)]
pub struct Panel<'a, V: Vector, const M: usize> {
    token: V::Token,
    arguments: [Lines<V::Real>; M],
    shape: Shape,
    values: PhantomData<&'a [V::Real]>,
}

impl<'a, V: Vector, const M: usize> Panel<'a, V, M> {
    /// The first `count` rows of `len` values or, if it walks down, that many columns of `len` rows.
    #[inline(always)]
    pub fn new(
        token: V::Token,
        values: [&'a [V::Real]; M],
        strides: [usize; M],
        [count, len]: [usize; 2],
        walk: Walk,
        tiles: &'a mut Tiles,
    ) -> Self {
        let (is_down, is_along) = (walk == Walk::Down, walk == Walk::Along);
        let [rows, width] = if is_down { [len, count] } else { [count, len] };
        assert!(count <= walk.capacity::<V>(len));
        let mut arguments = [Lines { first: std::ptr::null(), pitch: 0, step: 0, ahead: 0 }; M];
        for (i, (lines, tile)) in arguments.iter_mut().zip(&mut tiles.0).enumerate() {
            let (first, stride) = (values[i].as_ptr(), strides[i]);
            assert!(holds(values[i], stride, rows, width));
            *lines = match walk {
                Walk::Down => {
                    // Unless its columns are long, the next turns are soon over, and a later panel is wanted.
                    let ahead = match len.div_ceil(TURN) {
                        1 => 2 * STRIPS * V::LANES,
                        2..=8 => STRIPS * V::LANES,
                        _ => TURN * stride,
                    };
                    Lines { first, pitch: V::LANES, step: stride, ahead }
                }
                Walk::Along => {
                    Lines { first, pitch: stride, step: V::LANES, ahead: count * stride }
                }
                Walk::Transposed => {
                    let (first, pitch) =
                        tile.transpose::<V>(token, values[i], stride, [count, len]);
                    Lines { first, pitch, step: V::LANES, ahead: 0 }
                }
            };
        }
        let last_width = if is_down || is_along { (width - 1) % V::LANES + 1 } else { V::LANES };
        Self {
            token,
            arguments,
            shape: Shape { count, len, is_along, last_width, wanted: !0 },
            values: PhantomData,
        }
    }

    #[inline(always)]
    pub fn zero(&self) -> V {
        V::filled(self.token, 0.0)
    }

    #[inline(always)]
    pub fn strips(&self) -> usize {
        self.shape.count.div_ceil(V::LANES).min(STRIPS)
    }

    /// One of its arguments.
    #[inline(always)]
    pub fn only(&self, argument: usize) -> Panel<'a, V, 1> {
        let &Self { token, arguments, shape, values } = self;
        Panel { token, arguments: [arguments[argument]], shape, values }
    }

    /// A bit for each of a strip's distributions whose lane is set.
    #[inline(always)]
    pub fn those(&self, strip: usize, mask: V::Mask) -> u128 {
        if !mask.any_true() {
            return 0;
        }
        let (mut flags, mut bits) = (self.zero().constant(1.0).only_where(mask), 0_u32);
        for (lane, &flag) in flags.lanes().iter().enumerate() {
            bits |= u32::from(flag.into() != 0.0) << lane;
        }
        let lanes = V::LANES.min(self.shape.count - strip * V::LANES);
        u128::from(bits & !(!0 << lanes)) << (strip * V::LANES)
    }

    /// The same panel, where only [`those`](Self::those) are wanted.
    #[inline(always)]
    pub fn wanting(&self, wanted: u128) -> Self {
        Self { shape: Shape { wanted, ..self.shape }, ..*self }
    }

    #[inline(always)]
    fn wants(&self, line: usize) -> bool {
        let Shape { wanted, is_along, .. } = self.shape;
        let lanes = if is_along { 1 } else { V::LANES };
        wanted == !0 || (wanted >> (line * lanes)) as u32 & !(!0 << lanes) != 0
    }

    /// For a few long columns with no padding: most rows, taken as many at a time as there are lanes, and the rest.
    #[inline(always)]
    pub(super) fn folded(&self) -> Option<[Self; 2]> {
        let Shape { count, len, is_along, last_width, .. } = self.shape;
        let is_narrow = !is_along && last_width == count && count < V::LANES && count <= STRIPS;
        if !is_narrow
            || len < 16 * V::LANES
            || self.arguments.iter().any(|lines| lines.step != count)
        {
            return None;
        }
        let (mut folded, mut rest, folds) = (*self, *self, (len - 1) / V::LANES);
        folded.shape = Shape {
            count: count * V::LANES,
            len: folds,
            is_along,
            last_width: V::LANES,
            wanted: !0,
        };
        rest.shape.len = len - folds * V::LANES;
        for (folded, rest) in folded.arguments.iter_mut().zip(&mut rest.arguments) {
            (folded.step, folded.ahead) = (count * V::LANES, TURN * count * V::LANES);
            rest.first = rest.first.wrapping_add(folds * folded.step);
        }
        Some([folded, rest])
    }

    /// Tallies to be overwritten.
    #[inline(always)]
    pub fn blank<const N: usize>(&self) -> EachStrip<[Tally<V>; N]> {
        [[Tally::empty(self.zero(), Tallying::Sum); N]; STRIPS]
    }

    /// The number of lines, and of the vectors in each.
    #[inline(always)]
    fn extent(&self) -> [usize; 2] {
        let Shape { count, len, is_along, .. } = self.shape;
        if is_along { [count, len.div_ceil(V::LANES)] } else { [self.strips(), len] }
    }

    /// The first vector of a line that cannot be read whole.
    #[inline(always)]
    fn whole_vectors(&self, line: usize) -> usize {
        let ([lines, vectors], Shape { is_along, last_width, .. }) = (self.extent(), self.shape);
        match last_width < V::LANES {
            true if is_along => vectors - 1,
            true if line + 1 == lines => 0,
            _ => vectors,
        }
    }

    #[inline(always)]
    fn settings_of<const K: usize>(&self, line: usize, settings: &mut EachStrip<[V; K]>) -> [V; K] {
        if !self.shape.is_along {
            return settings[line];
        }
        let mut own = [self.zero(); K];
        for (own, all) in own.iter_mut().zip(&mut settings[line / V::LANES]) {
            *own = V::splat(self.token, all.lanes()[line % V::LANES]);
        }
        own
    }

    /// # Safety
    /// The line and the index must be within the extent, and a vector before index `whole` must be whole.
    #[inline(always)]
    unsafe fn load(&self, line: usize, index: usize, whole: usize, impossible: f64) -> [V; M] {
        let (mut values, width) = ([self.zero(); M], self.shape.last_width);
        for (value, Lines { first, pitch, step, ahead }) in values.iter_mut().zip(self.arguments) {
            let from = first.wrapping_add(line * pitch + index * step);
            prefetch_near(from.wrapping_add(ahead));
            // SAFETY: the constructors checked these places, or wrote them.
            *value = unsafe {
                if index < whole {
                    V::load(self.token, from)
                } else {
                    cold();
                    V::read_padded(self.token, std::slice::from_raw_parts(from, width), impossible)
                }
            };
        }
        values
    }

    /// Tallies the terms of each distribution. It is a function of its own, so that each term is compiled once.
    #[inline(never)]
    pub fn tally<T: Term<M, K, P, N>, const K: usize, const P: usize, const N: usize>(
        &self,
        term: &T,
        settings: &mut EachStrip<[V; K]>,
        tallies: &mut EachStrip<[Tally<V>; N]>,
    ) {
        V::vectorize(
            self.token,
            #[inline(always)]
            move || {
                let this = *self;
                let done = this.tally_briefly(term, settings, tallies);
                let ([lines, vectors], is_along) = (this.extent(), this.shape.is_along);
                let (mut first, turn) = (0, if is_along { vectors } else { TURN });
                while first < vectors {
                    let end = vectors.min(first + turn);
                    for line in done..lines {
                        if !this.wants(line) {
                            continue;
                        }
                        let settings = this.settings_of(line, settings);
                        // SAFETY: both are within the extent.
                        let parts = unsafe { this.tally_line(term, settings, line, first..end) };
                        for (i, part) in parts.into_iter().enumerate() {
                            if is_along {
                                tallies[line / V::LANES][i].set(
                                    line % V::LANES,
                                    &mut part.across(T::TALLYING),
                                    0,
                                );
                            } else {
                                let to = &mut tallies[line][i];
                                *to = if first == 0 {
                                    part
                                } else {
                                    to.merged(part, T::TALLYING).settled()
                                };
                            }
                        }
                    }
                    first = end;
                }
            },
        )
    }

    /// Tallies the whole strips of very short distributions, where setting up runs would be most of the work. Returns
    /// how many those are.
    #[inline(always)]
    fn tally_briefly<T: Term<M, K, P, N>, const K: usize, const P: usize, const N: usize>(
        &self,
        term: &T,
        settings: &EachStrip<[V; K]>,
        tallies: &mut EachStrip<[Tally<V>; N]>,
    ) -> usize {
        let Shape { len, is_along, last_width, .. } = self.shape;
        if is_along || len > BRIEF {
            return 0;
        }
        let whole = self.strips().saturating_sub(usize::from(last_width < V::LANES));
        for line in 0..whole {
            if !self.wants(line) {
                continue;
            }
            let mut sums = [Tally::empty(self.zero(), T::TALLYING); N];
            for index in 0..len {
                // SAFETY: both are within the extent, and every vector of this strip is whole.
                let values = unsafe { self.load(line, index, usize::MAX, T::IMPOSSIBLE) };
                let terms = term.finish(term.prepare(settings[line], values));
                for i in 0..N {
                    sums[i].add(terms[i], T::TALLYING);
                }
            }
            tallies[line] = sums;
        }
        whole
    }

    /// # Safety
    /// The line and the range must be within the extent.
    #[inline(always)]
    unsafe fn tally_line<T: Term<M, K, P, N>, const K: usize, const P: usize, const N: usize>(
        &self,
        term: &T,
        settings: [V; K],
        line: usize,
        std::ops::Range { mut start, end }: std::ops::Range<usize>,
    ) -> [Tally<V>; N] {
        let (empty, whole) = (Tally::empty(self.zero(), T::TALLYING), self.whole_vectors(line));
        let mut tallies = [empty; N];
        while start < end {
            let indices = start..end.min(start + RUN);
            let mut run = if T::TALLYING == Tallying::Sum { [empty; N] } else { tallies };
            in_two_loops::<_, RUN>(
                T::IS_LONG,
                indices,
                #[inline(always)]
                |index| {
                    // SAFETY: the index is in the range.
                    term.prepare(settings, unsafe { self.load(line, index, whole, T::IMPOSSIBLE) })
                },
                #[inline(always)]
                |_, values| {
                    let terms = term.finish(values);
                    for i in 0..N {
                        run[i].add(terms[i], T::TALLYING);
                    }
                },
            );
            // A turn is only a few runs, so their sums are added plainly.
            for i in 0..N {
                if T::TALLYING == Tallying::Sum {
                    tallies[i].add(run[i].high, Tallying::Sum)
                } else {
                    tallies[i] = run[i]
                }
            }
            start += RUN;
        }
        tallies
    }

    /// Writes each outcome's term to `out`, which has a row for each distribution.
    #[inline(always)]
    pub fn map<T: Term<M, K, P>, const K: usize, const P: usize, G: Float>(
        &self,
        term: &T,
        settings: &mut EachStrip<[V; K]>,
        out: &mut [G],
    ) {
        let (this, [lines, vectors], len) = (*self, self.extent(), self.shape.len);
        let out = &mut out[..this.shape.count * len];
        for line in 0..lines {
            let (settings, whole) = (this.settings_of(line, settings), this.whole_vectors(line));
            for index in 0..vectors {
                // SAFETY: both are within the extent.
                let values = unsafe { this.load(line, index, whole, T::IMPOSSIBLE) };
                let [mut terms] = term.finish(term.prepare(settings, values));
                if this.shape.is_along {
                    // What passes the end of a row is overwritten by the next.
                    terms.write(&mut out[line * len + index * V::LANES..]);
                } else {
                    let rows = out[line * V::LANES * len + index..].chunks_mut(len);
                    rows.zip(terms.lanes())
                        .for_each(|(row, term)| row[0] = G::kl_round((*term).into()));
                }
            }
        }
    }
}

/// Whether the slice has so many rows of this width, and at least one.
#[inline(always)]
pub(super) fn holds<T>(values: &[T], stride: usize, rows: usize, width: usize) -> bool {
    let before_last = rows.checked_sub(1).and_then(|rows| rows.checked_mul(stride));
    width > 0 && before_last.is_some_and(|start| start.saturating_add(width) <= values.len())
}
