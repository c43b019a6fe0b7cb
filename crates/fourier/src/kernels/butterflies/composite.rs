//! Butterflies of radix A·B: B of radix A down the columns of an array, then A of radix B along its
//! rows.

use core::mem::MaybeUninit;

use super::root::{Power, Root, Stepped};
use super::{HasButterfly, Leg, Radix};
use crate::simd::{Arithmetic, Sines, inlined, unroll};

/// Defines Cooley-Tukey for A rows. Input j·B + k is at (j, k), and output j + k·A too. Row j takes its twiddles as a
/// constant root, so each row is a call of its own.
macro_rules! cooley_tukey {
    ($name:ident, A = $a:literal: $($j:literal)*) => {
        #[inline(always)]
        pub fn $name<W: Root, C: Arithmetic, X: Leg<C>, const B: usize>(
            sines: impl Sines<C>,
            x: impl Fn(usize) -> X,
            mut y: impl FnMut(usize, C),
        ) where
            Radix<B>: HasButterfly,
        {
            let rows = columns::<Power<W, B>, C, X, $a, B>(sines, inlined!(|j, k| x(j * B + k)));
            $(Radix::<B>::turned::<Stepped<W, $j, $a, B>, C, C>(
                sines,
                inlined!(|k| rows[$j][k]),
                inlined!(|k, value| y($j + k * $a, value)),
            );)*
        }
    };
}

cooley_tukey!(two_rows, A = 2: 0 1);
cooley_tukey!(three_rows, A = 3: 0 1 2);
cooley_tukey!(four_rows, A = 4: 0 1 2 3);

/// For coprime factors, which need no twiddles. Input j·B + k·A mod AB is at (j, k), and output k
/// is at (k mod A, k mod B).
#[inline(always)]
pub fn good_thomas<W: Root, C: Arithmetic, X: Leg<C>, const A: usize, const B: usize>(
    sines: impl Sines<C>,
    x: impl Fn(usize) -> X,
    mut y: impl FnMut(usize, C),
) where
    Radix<A>: HasButterfly,
    Radix<B>: HasButterfly,
{
    const { assert!(W::IS_ONE) };
    let rows = columns::<W, C, X, A, B>(sines, inlined!(|j, k| x((j * B + k * A) % (A * B))));
    let (per_row, per_column) = const { (unit(A, B), unit(B, A)) };
    unroll!(j in 0..A => Radix::<B>::signed(
        sines,
        inlined!(|k| rows[j][k]),
        inlined!(|k, value| y((j * per_row + k * per_column) % (A * B), value)),
    ));
}

/// The number that is 1 mod `a`, and 0 mod `b`.
const fn unit(a: usize, b: usize) -> usize {
    let mut multiple = b;
    while multiple % a != 1 {
        multiple += b;
    }
    multiple
}

#[inline(always)]
fn columns<W: Root, C: Arithmetic, X: Leg<C>, const A: usize, const B: usize>(
    sines: impl Sines<C>,
    x: impl Fn(usize, usize) -> X,
) -> [[C; B]; A]
where
    Radix<A>: HasButterfly,
{
    let mut rows = MaybeUninit::<[[C; B]; A]>::uninit();
    let first = rows.as_mut_ptr().cast::<C>();
    unroll!(k in 0..B => Radix::<A>::turned::<W, C, X>(
        sines,
        inlined!(|j| x(j, k)),
        // SAFETY: a butterfly of radix A has outputs below A.
        inlined!(|j, value| unsafe { first.add(j * B + k).write(value) }),
    ));
    // SAFETY: each butterfly gave all its outputs.
    unsafe { rows.assume_init() }
}
