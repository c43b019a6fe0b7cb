//! Vectors of complex numbers in the layout of memory.

use core::ops::{Add, Sub};

use num_complex::Complex;

use super::{ComplexVector, SEGMENT_BYTES, Vector, inlined, step, unroll};

/// Complex numbers as the caller has them, each real part beside its imaginary one.
///
/// Turning them takes a shuffle, but a butterfly needs only half as many registers.
#[derive(Clone, Copy)]
pub struct Interleaved<V>(pub V);

impl<V: Vector> Interleaved<V> {
    /// Whether a segment holds two complex numbers, and not one.
    pub const IN_PAIRS: bool = SEGMENT_BYTES == 2 * size_of::<Complex<V::Real>>();

    /// Takes element `j` of `len` from each lane's row. Where numbers go in pairs, the compiler
    /// shares the loads between this call and that for its neighbour.
    ///
    /// # Safety
    /// The rows must be readable, and at least a segment long.
    #[inline(always)]
    pub unsafe fn gather(
        token: V::Token,
        row: impl Fn(usize) -> *const Complex<V::Real>,
        j: usize,
        len: usize,
    ) -> Self {
        // SAFETY: each segment is inside a row.
        inlined!(let load = |j: usize, step: usize, lane: usize| unsafe {
            V::load_segments(token, inlined!(|segment| row(segment * step + lane).add(j).cast()))
        });
        if const { !Self::IN_PAIRS } {
            return Self(load(j, 1, 0));
        }
        let first = (j - j % 2).min(len - 2);
        let (even, odd) = load(first, 2, 0).zip_pairs(load(first, 2, 1));
        Self(if j == first { even } else { odd })
    }

    /// Takes each vector's numbers in blocks of `block`, and trades the odd blocks of `a` for the even ones of `b`.
    #[inline(always)]
    pub fn trade(a: V, b: V, block: usize) -> (V, V) {
        match block * size_of::<Complex<V::Real>>() {
            ..SEGMENT_BYTES => a.zip_pairs(b),
            bytes if 2 * bytes == size_of::<V>() => a.trade_halves(b),
            _ => a.trade_segments(b),
        }
    }

    /// Transposes the first few vectors, as a square of complex numbers.
    #[inline(always)]
    pub fn transpose(square: &mut [V]) {
        unroll!(round in 0..(V::LANES / 2).ilog2() as usize => unroll!(pair in 0..V::LANES / 4 => {
            let gap = 1 << round;
            let low = pair / gap * 2 * gap + pair % gap;
            (square[low], square[low + gap]) = Self::trade(square[low], square[low + gap], gap);
        }));
    }

    /// The product with roots c + is, which are given as pairs of lanes: (c, c), and (−s, s).
    #[inline(always)]
    pub fn twiddled(self, roots: ComplexVector<V>) -> Self {
        step!(self.0.token() => Self(self.0.swap_pairs().mul_add(roots.im, self.0 * roots.re)))
    }
}

impl<V: Vector> Add for Interleaved<V> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        step!(self.0.token() => Self(self.0 + other.0))
    }
}

impl<V: Vector> Sub for Interleaved<V> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        step!(self.0.token() => Self(self.0 - other.0))
    }
}
