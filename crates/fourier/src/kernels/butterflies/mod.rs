//! Small transforms held in registers: y[k] = Σ x[j]·exp(−2πi·jk/R), in natural order.
//!
//! A butterfly asks for each input as it needs it, and hands over each output as soon as it has it,
//! which keeps the fewest registers in use. It takes every input before it gives any output, so it
//! can work in place.

mod composite;
mod leg;
mod prime;
mod root;
mod split_radix;

use core::marker::PhantomPinned;

pub use leg::{Leg, Twiddled};
pub use prime::PairSums;
pub use root::One;
use root::Root;
pub use split_radix::{split_radix, split_radix_step};

use crate::simd::{Arithmetic, LaneCount, Sines, Vector, VectorSet, inlined};

/// No butterfly is larger.
pub const LARGEST_RADIX: usize = 16;

/// Whether the passes down the lanes have this radix. SSE2 is a last resort, so its few shorten the build.
pub const fn has_butterfly(isa: VectorSet, radix: usize) -> bool {
    match isa {
        VectorSet::Sse2 => matches!(radix, 2..=5 | 7 | 8),
        _ => has_interleaved_butterfly(isa, radix),
    }
}

/// Likewise for the interleaved passes. Wider processors use SSE2's for the rows that fill only narrow vectors.
pub const fn has_interleaved_butterfly(isa: VectorSet, radix: usize) -> bool {
    matches!(radix, 2..=9) || isa.has_all_kernels() && matches!(radix, 10..=LARGEST_RADIX)
}

/// Evaluates `$body` with the constant `$name` equal to `$radix`, and with the token of the vectors `V`.
///
/// It is compiled only for those that pass the test. A constant chooses them, because the compiler would follow all that
/// a dead branch names, which takes a fifth of its memory.
macro_rules! with_radix {
    ($token:ident, $name:ident = $radix:expr, if $test:expr => $body:expr) => {
        $crate::kernels::butterflies::with_radix!(
            $token, $name = $radix, in [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16], if $test => $body
        )
    };
    ($token:ident, $name:ident = $radix:expr, in [$($value:literal),*], if $test:expr => $body:expr) => {{
        let kernel = match $radix {
            // Each arm makes its own call, which is inlined. One call for all would keep a function for each kernel.
            $($value => {
                const $name: usize = $value;
                match const { if $test { Some((|$token| $body) as fn(V::Token) -> _) } else { None } } {
                    Some(make) => Some(make($token)),
                    None => None,
                }
            })*
            _ => None,
        };
        match kernel {
            Some(kernel) => kernel,
            None => $crate::kernels::butterflies::no_butterfly($radix),
        }
    }};
}
pub(super) use with_radix;

#[cold]
pub fn no_butterfly(radix: usize) -> ! {
    unreachable!("the planner chose radix {radix}, which has no such butterfly")
}

/// A larger prime, up to this, can take its defining sum. That is quadratic, and its rounding errors
/// grow with √p.
pub const LARGEST_DIRECT: usize = 127;

/// Each radix that is not a prime power, with its two coprime factors in either order.
pub const PRODUCTS: [(usize, [usize; 2]); 5] =
    [(6, [2, 3]), (10, [2, 5]), (12, [4, 3]), (14, [2, 7]), (15, [3, 5])];

/// A family of butterflies, one for each of several radices. Twiddle number j − 1 is wʲ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Butterfly {
    /// Decimation in time: the twiddles are on the inputs.
    Dit,
    /// Decimation in frequency: the twiddles are on the outputs. Always twiddled.
    Dif,
    /// A whole split-radix transform. Never twiddled.
    SplitRadix,
}

pub struct Radix<const R: usize>;

/// The sign of a butterfly's sines, and the closures that give its inputs and take its outputs.
///
/// It is not `Unpin`, so that a reference to it is not marked as free of aliases. The optimiser would copy that mark
/// onto every load and store of each function that it inlines, which takes much of the time and memory to compile.
pub struct Ports<S, I, O> {
    pub sines: S,
    pub x: I,
    pub y: O,
    _may_alias: PhantomPinned,
}

/// A radix that has a butterfly.
///
/// # Safety
/// It must ask only for inputs below the radix, and give each output below it and no other.
pub unsafe trait HasButterfly {
    /// The butterfly of x[j]·Wʲ.
    fn run<W: Root, C: Arithmetic, X: Leg<C>>(
        ports: &mut Ports<impl Sines<C>, impl Fn(usize) -> X, impl FnMut(usize, C)>,
    );
}

/// Calls the butterfly of a radix, turned by a root, with its sines, inputs and outputs. As a function, this would be
/// one more level through which the optimiser copies each butterfly.
macro_rules! butterfly {
        ($radix:expr, $sines:expr, $x:expr, $y:expr $(,)?) => {
        $crate::kernels::butterflies::butterfly!($radix, $sines, $x, $y; $crate::kernels::butterflies::One)
    };
    ($radix:expr, $sines:expr, $x:expr, $y:expr; $root:ty) => {
        <$crate::kernels::butterflies::Radix<{ $radix }> as $crate::kernels::butterflies::HasButterfly>::run::<$root, _, _>(
            &mut $crate::kernels::butterflies::Ports::new($sines, $x, $y),
        )
    };
}
pub(super) use butterfly;

impl<S, I, O> Ports<S, I, O> {
    #[inline(always)]
    pub fn new<C, X>(sines: S, x: I, y: O) -> Self
    where
        I: Fn(usize) -> X,
        O: FnMut(usize, C),
    {
        Self { sines, x, y, _may_alias: PhantomPinned }
    }
}

/// Gives radices their butterflies, as a body that is generic over the root `W` and the numbers `C`.
macro_rules! define {
    ($radix:literal, |$sines:ident, $x:ident, $y:ident| $body:block) => {
        // SAFETY: each body visits just the product of its factors, which is the radix.
        unsafe impl HasButterfly for Radix<$radix> {
            #[inline(always)]
            fn run<W: Root, C: Arithmetic, X: Leg<C>>(
                ports: &mut Ports<impl Sines<C>, impl Fn(usize) -> X, impl FnMut(usize, C)>,
            ) {
                let ($sines, $x, $y) = (ports.sines, &ports.x, &mut ports.y);
                $body
            }
        }
    };
}
use define;

/// Defines a function for the butterfly that has so many legs, where a vector has 2, 4, 8 or 16 lanes.
macro_rules! by_lanes {
    ($(#[$doc:meta])* $name:ident: $($legs:literal)*) => {
        $(#[$doc])*
        #[inline(always)]
        pub fn $name<V: Vector, C: Arithmetic>(ports: &mut Ports<impl Sines<C>, impl Fn(usize) -> C, impl FnMut(usize, C)>) {
            V::Lanes::choose(ports, $(inlined!(|ports| Radix::<$legs>::run::<One, C, C>(ports))),*);
        }
    };
}

by_lanes! {
    /// The butterfly with a leg for each lane of `V`.
    across_lanes: 2 4 8 16
}
by_lanes! {
    /// The butterfly with a leg for each two lanes of `V`, which must have four or more.
    across_pairs: 2 2 4 8
}
