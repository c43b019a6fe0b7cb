//! Passes down the lanes of a tile. Each applies one operation at each of its sites, with twiddles that are the same in
//! every lane.
//!
//! A [`Schedule`](schedule::Schedule) lists them as plain data, and [`Passes`](bound::Passes) is one that has been
//! bound to kernels. The butterflies by decimation in time do nearly all the work, and have three forms.
//!
//! | File | Reads | Twiddles | Writes |
//! |---|---|---|---|
//! | `first` | The caller's lines, or the tile | None | The tile |
//! | `middle` | The tile | On its inputs | The tile |
//! | `last` | The tile | On its inputs | The caller's lines |
//!
//! `gathering` is one more first pass, for rows of doubles. `others` has the butterflies of the named algorithms and the
//! small steps around a convolution. `direct` is the sum for a prime that has no butterfly, and `mirror` and
//! `turns` make real and cosine transforms of complex ones.

pub mod bound;
mod direct;
pub mod first;
pub mod gathering;
pub mod last;
mod middle;
pub mod mirror;
pub mod others;
pub mod panel;
pub mod pieces;
pub mod runs;
pub mod schedule;
pub mod tiles;
mod turns;

use num_complex::Complex;

use self::runs::Run;
use self::schedule::{Operation, Site};
use crate::base::Real;
use crate::kernels::{Butterfly, Prefetch};
use crate::simd::{ComplexVector, Vector, inlined, kernel_type};

/// What the kernel of a pass is given. Butterflies by decimation in time have runs, and all others have sites.
#[derive(Clone, Copy)]
pub struct Pass<T> {
    pub runs: *const [Run],
    pub sites: *const [Site],
    /// The slots from one leg to the next.
    pub stride: usize,
    /// For a first pass, the inputs from one leg to the next.
    pub apart: usize,
    pub twiddles: *const Complex<T>,
}

// SAFETY: it points only into tables that are never changed.
unsafe impl<T: Sync> Send for Pass<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for Pass<T> {}

impl<T> Pass<T> {
    /// # Safety
    /// Its tables must be alive.
    #[inline(always)]
    unsafe fn sites(&self) -> &[Site] {
        // SAFETY: that is the condition above.
        unsafe { &*self.sites }
    }

    /// # Safety
    /// Its tables must be alive, and it must have runs.
    #[inline(always)]
    unsafe fn runs(&self) -> &[Run] {
        // SAFETY: those are the conditions above.
        unsafe {
            core::hint::assert_unchecked(!self.runs.is_empty());
            &*self.runs
        }
    }
}

kernel_type! {
    /// Runs a pass from one tile to another, which is nearly always the same. A first pass instead reads inputs that
    /// are `step` reals apart, and only a butterfly by decimation in time heeds `from`.
    ///
    /// The pass must be of a schedule that fits both, which must be the same or apart.
    pub struct PassFn<T>(fn(pass: *const Pass<T>, from: *const T, step: isize, to: *mut T, ahead: &mut Prefetch));
}

/// The kernel for an operation on a tile. Panics if these vectors have none.
pub fn kernel<V: Vector>(token: V::Token, operation: Operation) -> PassFn<V::Real> {
    match operation {
        Operation::Butterfly { family: Butterfly::Dit, .. } | Operation::Direct { .. } => {
            factor_kernel::<V>(token, operation)
        }
        Operation::Mirror => mirror::in_tile::<V>(token),
        Operation::Turn => turns::in_tile::<V>(token),
        _ => others::kernel::<V>(token, operation),
    }
}

/// Likewise, for just the passes of a complex transform by its factors.
pub fn factor_kernel<V: Vector>(token: V::Token, operation: Operation) -> PassFn<V::Real> {
    match operation {
        Operation::Butterfly { family: Butterfly::Dit, radix, twiddled: false } => {
            first::of_split::<V>(token, radix)
        }
        Operation::Butterfly { family: Butterfly::Dit, radix, twiddled: true } => {
            middle::kernel::<V>(token, radix)
        }
        Operation::Direct { .. } => direct::kernel::<V>(token),
        _ => unreachable!("{operation:?} transforms no factor"),
    }
}

/// Looks up the twiddles from `first` on, each in every lane.
///
/// # Safety
/// The result may be called only for twiddles that are there.
#[inline(always)]
unsafe fn twiddles_from<T: Real, V: Vector<Real = T>>(
    token: V::Token,
    first: *const Complex<T>,
) -> impl Fn(usize) -> ComplexVector<V> + Copy {
    // SAFETY: that is the condition above.
    inlined!(let lookup = move |index: usize| unsafe { ComplexVector::splat(token, *first.wrapping_add(index)) });
    lookup
}
