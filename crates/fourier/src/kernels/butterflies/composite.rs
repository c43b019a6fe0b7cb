//! Butterflies of radix A·B: B of radix A down the columns of an array, then A of radix B along its
//! rows.

use core::mem::MaybeUninit;

use super::root::{Power, Root, Stepped};
use super::{HasButterfly, Leg, Ports, Radix, butterfly, define};
use crate::simd::{Arithmetic, Sines, inlined, unroll};

/// Names the A rows of B numbers that the butterflies down the columns give. `$x` is the input at (j, k).
macro_rules! columns {
    ($rows:ident = $a:literal by $b:literal, $sines:ident, |$j:ident, $k:ident| $x:expr; $root:ty) => {
        let mut rows = MaybeUninit::<[[C; $b]; $a]>::uninit();
        let first = rows.as_mut_ptr().cast::<C>();
        unroll!($k in 0..$b => butterfly!(
            $a,
            $sines,
            inlined!(|$j| $x),
            // SAFETY: a butterfly of radix A has outputs below A.
            inlined!(|j, value: C| unsafe { first.add(j * $b + $k).write(value) });
            $root
        ));
        // SAFETY: each butterfly gave all its outputs.
        let $rows = unsafe { &*first.cast::<[[C; $b]; $a]>() };
    };
}

/// Input j·B + k is at (j, k), and output j + k·A too. Row j takes its twiddles as a constant root, so each row is a
/// call of its own.
macro_rules! cooley_tukey {
    ($radix:literal = $a:literal by $b:literal, rows $($j:literal)*) => {
        define!($radix, |sines, x, y| {
            columns!(rows = $a by $b, sines, |j, k| x(j * $b + k); Power<W, $b>);
            $(butterfly!(
                $b,
                sines,
                inlined!(|k| rows[$j][k]),
                inlined!(|k, value: C| y($j + k * $a, value));
                Stepped<W, $j, $a, $b>
            );)*
        });
    };
}

// Most butterflies are made of this one, and written out it is much quicker to compile.
define!(4, |sines, x, y| {
    let (even_sum, even_difference) = Power::<W, 2>::plus_minus(sines, x(0).value(), x(2));
    let (odd_sum, odd_difference) = Power::<W, 2>::plus_minus(sines, x(1).value(), x(3));
    let (sum, difference) = W::plus_minus(sines, even_sum, odd_sum);
    y(0, sum);
    y(2, difference);
    let (sum, difference) =
        Stepped::<W, 1, 2, 2>::plus_minus(sines, even_difference, odd_difference);
    y(1, sum);
    y(3, difference);
});

cooley_tukey!(8 = 4 by 2, rows 0 1 2 3);
cooley_tukey!(9 = 3 by 3, rows 0 1 2);
cooley_tukey!(16 = 4 by 4, rows 0 1 2 3);

/// For coprime factors, which need no twiddles. Input j·B + k·A mod AB is at (j, k), and output k
/// is at (k mod A, k mod B).
macro_rules! good_thomas {
    ($($radix:literal = $a:literal by $b:literal),*) => {$(
        define!($radix, |sines, x, y| {
            const { assert!(W::IS_ONE) };
            columns!(rows = $a by $b, sines, |j, k| x((j * $b + k * $a) % $radix); W);
            unroll!(j in 0..$a => butterfly!(
                $b,
                sines,
                inlined!(|k| rows[j][k]),
                inlined!(|k, value: C| y((j * const { unit($a, $b) } + k * const { unit($b, $a) }) % $radix, value)),
            ));
        });
    )*};
}

good_thomas!(6 = 3 by 2, 10 = 2 by 5, 12 = 4 by 3, 14 = 2 by 7, 15 = 3 by 5);

/// The number that is 1 mod `a`, and 0 mod `b`.
const fn unit(a: usize, b: usize) -> usize {
    let mut multiple = b;
    while multiple % a != 1 {
        multiple += b;
    }
    multiple
}
