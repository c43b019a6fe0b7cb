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

/// Users cannot name this, so they cannot add a precision.
pub trait Sealed: Sized + 'static {
    /// One opaque item, because whatever is here is in scope wherever [`Float`] is a bound.
    const FOURIER_INTERNALS: Internals<Self>;
}

/// What cannot be generic over the precision.
pub struct Internals<T: 'static> {
    pub(crate) kernels: fn(Isa) -> &'static dyn Kernels<T>,
    /// The small scratch that all of a thread's transforms share.
    #[cfg(feature = "std")]
    pub(crate) thread_scratch: &'static std::thread::LocalKey<
        core::cell::Cell<Option<alloc::boxed::Box<crate::Scratch<T>>>>,
    >,
}

macro_rules! precision {
    ($real:ty) => {
        impl Float for $real {}

        impl Sealed for $real {
            const FOURIER_INTERNALS: Internals<Self> = {
                // Inlined, this would compile every kernel again in the user's crate.
                #[inline(never)]
                fn kernels(isa: Isa) -> &'static dyn Kernels<$real> {
                    kernels::instantiate(isa)
                }
                #[cfg(feature = "std")]
                std::thread_local! {
                    static SCRATCH: core::cell::Cell<Option<alloc::boxed::Box<crate::Scratch<$real>>>> =
                        const { core::cell::Cell::new(None) };
                }
                Internals {
                    kernels,
                    #[cfg(feature = "std")]
                    thread_scratch: &SCRATCH,
                }
            };
        }
    };
}

precision!(f32);
precision!(f64);

/// The nearest number in the precision `T`.
#[inline(always)]
pub fn nearest<T: Float>(value: f64) -> T {
    T::from(value).unwrap_or_else(T::nan)
}

#[inline(always)]
pub fn widened<T: Float>(value: T) -> f64 {
    value.to_f64().unwrap_or(f64::NAN)
}
