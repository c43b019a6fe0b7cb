//! The two precisions.

use core::fmt::{Debug, Display};

use num_traits::{FloatConst, NumAssign};

use crate::kernels::{self, Kernels};
use crate::simd::Isa;

/// `f32` or `f64`. This one bound is enough for generic code that does arithmetic and transforms.
///
/// ```
/// use fourier::{Complex, Error, Fft, Float};
///
/// fn power<T: Float>(signal: &mut [Complex<T>]) -> Result<Vec<T>, Error> {
///     Fft::new(signal.len())?.forward(signal)?;
///     Ok(signal.iter().map(|bin| bin.norm_sqr() / T::TAU()).collect())
/// }
/// assert_eq!(power(&mut [Complex::new(1.0_f32, 0.0); 2])?[1], 0.0);
/// # Ok::<(), Error>(())
/// ```
pub trait Float:
    num_traits::Float + FloatConst + NumAssign + Debug + Display + Default + Send + Sync + Sealed
{
}

/// What the engine needs of a precision. Users cannot name this, so they cannot add one.
pub trait Sealed: Sized + 'static {
    fn nearest(value: f64) -> Self;

    fn widened(self) -> f64;

    fn kernels(isa: Isa) -> &'static dyn Kernels<Self>;

    /// The small scratch that all of a thread's transforms share.
    #[cfg(feature = "std")]
    fn thread_scratch() -> &'static std::thread::LocalKey<core::cell::Cell<crate::Scratch<Self>>>;
}

macro_rules! precision {
    ($real:ty) => {
        impl Float for $real {}

        impl Sealed for $real {
            #[inline(always)]
            fn nearest(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn widened(self) -> f64 {
                self.into()
            }

            // Inlined, this would compile every kernel again in the user's crate.
            #[inline(never)]
            fn kernels(isa: Isa) -> &'static dyn Kernels<Self> {
                kernels::select(isa)
            }

            #[cfg(feature = "std")]
            fn thread_scratch()
            -> &'static std::thread::LocalKey<core::cell::Cell<crate::Scratch<Self>>> {
                std::thread_local!(static SCRATCH: core::cell::Cell<crate::Scratch<$real>> = Default::default());
                &SCRATCH
            }
        }
    };
}

precision!(f32);
precision!(f64);
