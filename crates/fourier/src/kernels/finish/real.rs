//! One row of n = 2·height·L reals, as a matrix with a column to each of the L lanes.
//!
//! Two neighbouring lines of the matrix are taken as the parts of one complex vector, which takes no
//! shuffle. Let Z be the transform of those, down the lanes. As in `passes/mirror.rs`, the real columns
//! have the bins 2Y[k] = (1 + u)·Z[k] + (1 − u)·Z[height − k]*. That is (1 − u)·(Z[height − k]* +
//! i·t·Z[k]) for a *slope* t between −1 and 1. The factor 1 − u joins the twiddle that Y[k] needs next,
//! so the whole real step is two multiply-adds.
//!
//! A square then gives the bins k + 2·height·j of the row. Those past n/2 are
//! stored as the conjugates of their mirror images, so lines below `height` give nearly every bin. The
//! rest come from Y[height], which is real, by a small matrix.
//!
//! The inverse takes the same steps backwards.
//!
//! For a cosine transform, bin m is also turned by exp(−πi·m/2n), and its parts are coefficients m and n − m. The part
//! of that which depends on k is in the tables, and the rest is a constant for each run.

use num_traits::zero;

use super::square;
use crate::base::{Aligned, Real, nearest, root};
use crate::kernels::Prefetch;
use crate::kernels::butterflies::{Ports, across_lanes};
use crate::simd::{
    ComplexVector, Forward, Interleaved, Vector, each_strip_with, inlined, kernel_type, opaque,
    spill_aligned, transposed, unroll,
};

pub struct RealTables<T> {
    /// A split vector for each k below the height, with its factor 1 − u.
    pub twiddles: Aligned<T>,
    /// One for each such k.
    pub slopes: Aligned<T>,
    /// L vectors that take Y[height] to its bins, and then their transpose.
    pub middle: Aligned<T>,
    /// For a cosine transform: what multiplies the first coefficient of type III, and divides that of type II.
    pub end: T,
}

impl<T> RealTables<T> {
    /// Panics unless they are for this height, and vectors of so many lanes.
    pub fn check(&self, height: usize, lanes: usize) {
        assert!(
            [self.twiddles.len(), self.slopes.len(), self.middle.len()]
                == [height * 2 * lanes, height, 2 * lanes * lanes]
        );
    }
}

kernel_type! {
    /// Takes Z from the tile to the bins or, for an inverse, the bins through the tile to Z at `slots`.
    ///
    /// The tables must be for these vectors and a height that fills a square. The tile must have a slot to spare.
    pub struct RealFn<T>(fn(tables: &RealTables<T>, tile: *mut T, bins: *mut T, slots: *mut T, scale: T, ahead: &mut Prefetch));
}

/// Forward, and then inverse.
pub fn kernels<V: Vector, const L: usize>(token: V::Token) -> [RealFn<V::Real>; 2] {
    // SAFETY: a `RealFn` has the conditions of both.
    unsafe {
        [
            RealFn::new::<V>(
                token,
                inlined!(move |tables, tile, bins, _, scale, ahead| {
                    Steps::<V, L>::in_tile(token, tables).to_bins(tile, bins, scale, ahead)
                }),
            ),
            RealFn::new::<V>(
                token,
                inlined!(move |tables, tile, bins, slots, scale, ahead| {
                    Steps::<V, L>::in_tile(token, tables).to_slots(bins, tile, slots, scale, ahead)
                }),
            ),
        ]
    }
}

/// The steps between Z and the bins.
pub struct Steps<'a, V: Vector, const L: usize, const COSINES: bool = false> {
    pub token: V::Token,
    pub tables: &'a RealTables<V::Real>,
    /// That of the tables, which a codelet gives as a constant.
    pub height: usize,
}

impl<'a, V: Vector, const L: usize, const COSINES: bool> Steps<'a, V, L, COSINES> {
    #[inline(always)]
    pub fn in_tile(token: V::Token, tables: &'a RealTables<V::Real>) -> Self {
        spill_aligned::<V>(2 * L);
        Self { token, tables, height: tables.slopes.len() }
    }
}

/// `other* + i·slope·own`
#[inline(always)]
fn mirrored<V: Vector>(
    own: ComplexVector<V>,
    other: ComplexVector<V>,
    slope: V,
) -> ComplexVector<V> {
    ComplexVector {
        re: own.im.negated_mul_add(slope, other.re),
        im: own.re.mul_sub(slope, other.im),
    }
}

/// The factors that scale interleaved numbers, and those that also conjugate them.
#[inline(always)]
fn scales<V: Vector>(token: V::Token, scale: V::Real) -> [V; 2] {
    let scale = V::splat(token, scale);
    [scale, scale.zip_in_segments(scale.negated()).0]
}

/// Where a square is: in each table, and among the bins from either end.
#[derive(Clone, Copy)]
struct Cursor<T, const L: usize, const COSINES: bool> {
    slot: *mut T,
    /// The slot of height − k.
    mirror: *mut T,
    twiddles: *const T,
    slopes: *const T,
    low: *mut T,
    high: *mut T,
    /// The reals from one of its runs of bins to the next.
    step: usize,
}

impl<T, const L: usize, const COSINES: bool> Cursor<T, L, COSINES> {
    /// The reals that each bin has at either end.
    const UNIT: usize = if COSINES { 1 } else { 2 };

    #[inline(always)]
    fn first(tables: &RealTables<T>, height: usize, tile: *mut T, bins: *mut T) -> Self {
        let (twiddles, slopes, mirror) =
            (tables.twiddles.as_ptr(), tables.slopes.as_ptr(), tile.wrapping_add(height * 2 * L));
        let high = bins.wrapping_add(Self::UNIT * (2 * height + 1 - L / 2));
        Self {
            slot: tile,
            mirror,
            twiddles,
            slopes,
            low: bins,
            high,
            step: Self::UNIT * 2 * height,
        }
    }

    #[inline(always)]
    fn moved(self, k: usize) -> Self {
        Self {
            slot: self.slot.wrapping_add(k * 2 * L),
            mirror: self.mirror.wrapping_sub(k * 2 * L),
            twiddles: self.twiddles.wrapping_add(k * 2 * L),
            slopes: self.slopes.wrapping_add(k),
            low: opaque(self.low.wrapping_add(Self::UNIT * k)),
            high: opaque(self.high.wrapping_sub(Self::UNIT * k)),
            ..self
        }
    }

    /// The starts of the coefficients of output `j`: those that run forwards, and those that run backwards.
    #[inline(always)]
    fn halves(self, j: usize) -> [*mut T; 2] {
        [self.low.wrapping_add(j * self.step), self.high.wrapping_add((L - 1 - j) * self.step)]
    }

    /// Of real `part` of the middle bins, for a first square.
    #[inline(always)]
    fn middle(self, part: usize, height: usize) -> *mut T {
        match (COSINES, part % 2) {
            (false, _) => self.run(part / 2).wrapping_add(2 * height + part % 2),
            (true, 0) => self.low.wrapping_add((part + 1) * height),
            (true, _) => self.low.wrapping_add((2 * L - part) * height),
        }
    }

    /// The start of output `j`. The later half run backwards.
    #[inline(always)]
    fn run(self, j: usize) -> *mut T {
        if j < L / 2 {
            self.low.wrapping_add(j * self.step)
        } else {
            self.high.wrapping_add((L - 1 - j) * self.step)
        }
    }
}

/// Takes the bins of run `j` to their two coefficients, or back. The factors are those of [`scales`].
#[inline(always)]
fn turned<V: Vector>(x: V, j: usize, [scale, conjugating]: [V; 2]) -> V {
    const ROOTS: [num_complex::Complex<f64>; 16] = {
        let (mut roots, mut j) = ([num_complex::Complex::ONE; 16], 0);
        while j < 16 {
            (roots[j], j) = (root(j, 64), j + 1);
        }
        roots
    };
    let root = ROOTS[j * 16 / V::LANES];
    if j == 0 {
        x * conjugating
    } else {
        x.mul_add(
            x.constant(root.re).zip_in_segments(x.constant(-root.re)).0,
            x.swap_pairs() * x.constant(-root.im),
        ) * scale
    }
}

/// The sum of `L` vectors, each times its own number.
///
/// # Safety
/// The vectors must be readable.
#[inline(always)]
unsafe fn combination<V: Vector, const L: usize>(
    token: V::Token,
    vectors: *const V::Real,
    number: impl Fn(usize) -> V::Real,
) -> V {
    let mut sums = [V::splat(token, zero()); 2];
    unroll!(j in 0..L => {
        // SAFETY: it is one of the `L` vectors.
        let (vector, number) = (unsafe { V::load(token, vectors.add(j * L)) }, V::splat(token, number(j)));
        sums[j % 2] = if j < 2 { vector * number } else { vector.mul_add(number, sums[j % 2]) };
    });
    sums[0] + sums[1]
}

impl<T: Real, V: Vector<Real = T>, const L: usize, const COSINES: bool> Steps<'_, V, L, COSINES> {
    /// # Safety
    /// The slot must be readable.
    #[inline(always)]
    unsafe fn slot(&self, table: *const T, k: isize) -> ComplexVector<V> {
        // SAFETY: that is the condition above.
        unsafe { ComplexVector::load_split(self.token, table.offset(k * 2 * L as isize)) }
    }

    /// # Safety
    /// Z must be in a tile with a slot to spare, and the bins writable.
    #[inline(always)]
    pub unsafe fn to_bins(&self, tile: *mut T, bins: *mut T, scale: T, ahead: &mut Prefetch) {
        let height = self.height;
        let token = self.token;
        let [scale, conjugating] =
            scales::<V>(self.token, if COSINES { scale } else { scale * nearest(0.5) });
        let first = Cursor::<T, L, COSINES>::first(self.tables, height, tile, bins);
        let mut lanes = [zero(); L];
        // SAFETY: each square ends within the height, and its runs within the n/2 + 1 bins.
        unsafe {
            let z0 = self.slot(tile, 0);
            z0.store_split(first.mirror);
            (z0.re - z0.im).store(lanes.as_mut_ptr());
            // From memory each takes one load, and not two shuffles.
            let y = core::hint::black_box(lanes.as_ptr());
            let middle =
                combination::<V, L>(token, self.tables.middle.as_ptr(), inlined!(|j| *y.add(j)));
            let mut runs = [zero(); L];
            (middle * scale).store(runs.as_mut_ptr());

            unroll!(j in 0..L / 2 => if COSINES {
                (*first.middle(2 * j, height), *first.middle(2 * j + 1, height)) = (runs[2 * j], runs[2 * j + 1]);
            } else {
                first.middle(2 * j, height).copy_from_nonoverlapping(runs.as_ptr().add(2 * j), 2);
            });
            // There is no coefficient n, so the run that would have it goes to a copy.
            let last = runs.as_mut_ptr();

            inlined!(let finish = |at: Cursor<T, L, COSINES>| {
                let mut ports = Ports::new(
                    Forward,
                    inlined!(|k| {
                        let (slope, k) = (V::splat(token, *at.slopes.add(k)), k as isize);
                        mirrored(self.slot(at.slot, k), self.slot(at.mirror, -k), slope) * self.slot(at.twiddles, k)
                    }),
                    inlined!(|j, y: V| if COSINES {
                        let (y, [low, high]) = (turned(y, j, [scale, conjugating]), at.halves(j));
                        let y = y.permuted(y, inlined!(|lane| if lane < L / 2 { 2 * lane } else { 2 * (L - lane) - 1 }));
                        y.store_halves(low, if j == 0 && at.slot == tile { last } else { high });
                    } else {
                        if j < L / 2 { y * scale } else { (y * conjugating).reversed_pairs() }.store(at.run(j));
                    }),
                );
                square::<V, L>(&mut ports, inlined!(|column| column));
                ahead.advance_by::<V, L>(L / 2);
            });
            each_strip_with(height, L / 2, first, Cursor::moved, finish);
            if COSINES {
                first.halves(0)[1].copy_from_nonoverlapping(last, L / 2 - 1);
                *bins /= self.tables.end;
            } else {
                (*bins.add(1), *bins.add(height * 2 * L + 1)) = (zero(), zero());
            }
        }
    }

    /// Gives Z in reverse order, so that a forward transform down the lanes gives the samples.
    ///
    /// # Safety
    /// The bins must be readable. The tile and the slots must have the tables' height, and the slots may be the bins.
    #[inline(always)]
    pub unsafe fn to_slots(
        &self,
        bins: *const T,
        tile: *mut T,
        slots: *mut T,
        scale: T,
        ahead: &mut Prefetch,
    ) {
        let height = self.height;
        let (token, [scale, conjugating]) = (self.token, scales::<V>(self.token, scale));
        let first = Cursor::<T, L, COSINES>::first(self.tables, height, tile, bins.cast_mut());
        let mut y0 = scale;
        // SAFETY: as for `to_bins`.
        unsafe {
            // There is no coefficient n, so the run that would have it comes from a copy.
            let mut last = [zero::<T>(); L];
            if COSINES {
                last.as_mut_ptr()
                    .add(L / 2)
                    .copy_from_nonoverlapping(first.halves(0)[1], L / 2 - 1);
            }
            inlined!(let coefficients = |at: Cursor<T, L, COSINES>, j: usize| {
                let [low, high] = at.halves(j);
                let high = V::load(token, if j == 0 && at.slot == tile { last.as_ptr() } else { high.sub(L / 2) });
                let source = |lane: usize| if lane & 1 == 0 { lane / 2 } else { 2 * L - 1 - lane / 2 };
                turned(V::load(token, low).permuted(high, source), j, [scale, conjugating])
            });
            inlined!(let start = |at: Cursor<T, L, COSINES>| {
                let mut columns = [scale; L];
                across_lanes::<V, _>(&mut Ports::new(
                    Forward,
                    inlined!(|j| Interleaved(match j {
                        _ if COSINES => coefficients(at, j),
                        _ if j < L / 2 => V::load(token, at.run(j)) * scale,
                        _ => V::load(token, at.run(j)).reversed_pairs() * conjugating,
                    })),
                    inlined!(|j, Interleaved::<V>(y)| columns[(L - j) % L] = y),
                ));
                let parts = transposed(columns);
                if at.slot == tile {
                    // Before its twiddle can mix in the imaginary parts that are to be ignored.
                    y0 = parts[0];
                }
                unroll!(k in 0..L / 2 => {
                    let y = ComplexVector { re: parts[2 * k], im: parts[2 * k + 1] };
                    (y * self.slot(at.twiddles, k as isize).conjugate()).store_split(at.slot.add(k * 2 * L));
                });
                ahead.advance_by::<V, L>(L / 2);
            });
            each_strip_with(height, L / 2, first, Cursor::moved, start);

            if COSINES {
                y0 = V::splat(token, *bins * (self.tables.end - T::one())).mul_add(scale, y0);
            }
            inlined!(let part = |j: usize| *first.middle(j, height));
            let middle =
                combination::<V, L>(token, self.tables.middle.as_ptr().add(L * L), part) * scale;
            ComplexVector { re: y0 + middle, im: y0 - middle }.store_split(slots);
            for k in 1..height / 2 + 1 {
                let [own, other] = [k * 2 * L, (height - k) * 2 * L];
                let low = self.slot(tile.add(own), 0);
                let high = self.slot(tile.add(other), 0);
                let slope = V::splat(token, *first.slopes.add(k));
                mirrored(high, low, slope).store_split(slots.add(own));
                mirrored(low, high, slope.negated()).store_split(slots.add(other));
            }
        }
    }
}
