//! A whole row in registers: n = H·L points, in H vectors of L lanes, with no tile and no table.
//!
//! This is radix 2 by decimation in time, in Stockham's self-sorting form. When transforms of m
//! points lie one after another, the two halves of the row give those of 2m: runs of m from
//! low + w·high alternate with runs from low − w·high. Once m is L, each vector is one transform,
//! and the rest is a butterfly across the vectors.

use num_complex::Complex;
use num_traits::{one, zero};

use super::passes::with_radix;
use super::{Butterfly, Ends, butterflies, pointers};
use crate::Buffers;
use crate::simd::{ComplexVector, Vector, position_in_memory, unroll};
use crate::tables::{root, rounded};

/// Panics unless `len` is a power of two that fills from 2 vectors to half the registers.
pub fn run<V: Vector, const L: usize>(
    token: V::Token,
    rows: Buffers<'_, V::Real>,
    len: usize,
    ends: Ends<V::Real>,
) {
    if const { V::ISA.registers() >= 32 } && len == 16 * L {
        return transform::<V, L, 16>(token, rows, ends);
    }
    with_radix!(H = len / L, in [2, 4, 8] => transform::<V, L, H>(token, rows, ends));
}

#[inline(always)]
fn transform<V: Vector, const L: usize, const H: usize>(
    token: V::Token,
    rows: Buffers<'_, V::Real>,
    ends: Ends<V::Real>,
) {
    let count = rows.input().len() / (H * L);
    let (from, to) = pointers(rows, count * H * L);
    V::vectorize(
        token,
        #[inline(always)]
        move || {
            let (from, to, ends) = (from, to, ends);
            for start in (0..count).map(|row| row * H * L) {
                let mut x = [ComplexVector::<V>::zero(token); H];
                // SAFETY: the buffers were cut to whole rows.
                unroll!(i in 0..H => x[i] = unsafe {
                    ComplexVector::load_interleaved(token, from.add(start + i * L), L)
                });
                swap_all_if(&mut x, ends.swap);
                unroll!(stage in 0..L.ilog2() as usize => x = doubled::<V, L, H>(x, 1 << stage));
                x = butterflies::dit(
                    x,
                    #[inline(always)]
                    |index| {
                        roots::<V, L, H>(
                            token,
                            #[inline(always)]
                            |k| Butterfly::twiddle_exponent(H, index, k, H * L),
                        )
                    },
                );
                if ends.scale != one() {
                    unroll!(i in 0..H => x[i] = x[i].scaled(V::splat(token, ends.scale)));
                }
                swap_all_if(&mut x, ends.swap);
                // SAFETY: as for the loads.
                unroll!(i in 0..H => unsafe { x[i].store_interleaved(to.add(start + i * L), L) });
            }
        },
    );
}

#[inline(always)]
fn swap_all_if<V: Vector, const H: usize>(x: &mut [ComplexVector<V>; H], swap: bool) {
    if swap {
        // Keeps this a branch: selecting each register would cost as much as a stage.
        core::hint::black_box(());
        unroll!(i in 0..H => x[i] = x[i].swapped_if(true));
    }
}

/// From transforms of `m` points, fewer than the lanes, to those of twice as many.
#[inline(always)]
fn doubled<V: Vector, const L: usize, const H: usize>(
    x: [ComplexVector<V>; H],
    m: usize,
) -> [ComplexVector<V>; H] {
    let twiddle = roots::<V, L, H>(
        x[0].token(),
        #[inline(always)]
        |k| k % m * (H * L / (2 * m)),
    );
    let mut y = x;
    unroll!(i in 0..H / 2 => {
        let (low, high) = (x[i], x[i + H / 2]);
        let (plus, minus) =
            if m == 1 { (low + high, low - high) } else { low.plus_minus(high, twiddle) };
        unroll!(half in 0..2 => y[2 * i + half] = plus.shuffled(minus, #[inline(always)] |position| {
            let position = half * L + position;
            position / m % 2 * L + position / (2 * m) * m + position % m
        }));
    });
    y
}

/// exp(−2πi·exponent(k)/n) at each position k, as a constant.
#[inline(always)]
fn roots<V: Vector, const L: usize, const H: usize>(
    token: V::Token,
    exponent: impl Fn(usize) -> usize,
) -> ComplexVector<V> {
    let table = &const {
        let mut table = [[Complex::new(0.0, 0.0); L]; H];
        let mut k = 0;
        while k < H * L {
            table[k / L][k % L] = root(k, H * L);
            k += 1;
        }
        table
    };
    let mut parts = [[zero::<V::Real>(); L]; 2];
    unroll!(lane in 0..L => {
        let k = exponent(position_in_memory::<V::Real>(L, lane));
        let root = rounded(table[k / L][k % L]);
        (parts[0][lane], parts[1][lane]) = (root.re, root.im);
    });
    // SAFETY: the array is two vectors.
    unsafe { ComplexVector::load_split(token, parts.as_ptr().cast()) }
}
