//! The two precisions.

use alloc::sync::Arc;
use core::fmt::{Debug, Display};
use core::iter::Sum;

use num_traits::{FloatConst, FromPrimitive, NumAssign};

use crate::base::{NoMemory, Real};
use crate::drive::{Driver, Program, Runnable, fused};
use crate::kernels::{self, FusedBlock, Kernels, SumKernels};
use crate::plan::{Model, Plan};
use crate::simd::VectorSet;

/// `f32` or `f64`. This one bound is enough for generic code that does arithmetic and transforms.
///
/// ```
/// use fourier::{Complex, Error, Fft, Float};
///
/// fn mean_power<T: Float>(signal: &mut [Complex<T>]) -> Result<T, Error> {
///     Fft::new(signal.len())?.forward(signal)?;
///     let total: T = signal.iter().map(Complex::norm_sqr).sum();
///     Ok(total / T::from_usize(signal.len()).unwrap())
/// }
/// assert_eq!(mean_power(&mut [Complex::new(1.0_f32, 0.0); 2])?, 2.0);
/// # Ok::<(), Error>(())
/// ```
pub trait Float:
    num_traits::Float
    + FloatConst
    + FromPrimitive
    + NumAssign
    + Sum
    + for<'a> Sum<&'a Self>
    + Debug
    + Display
    + Default
    + Send
    + Sync
    + Sealed
{
}

/// Users cannot name this, so they cannot add a precision.
pub trait Sealed: Real {
    /// One opaque item, because whatever is here is in scope wherever [`Float`] is a bound.
    const FOURIER_INTERNALS: Internals<Self>;
}

/// The ways into the engine, which is compiled behind them, once, in this crate.
pub struct Internals<T: 'static> {
    /// [`Program::prepare`] for a plan with no cosine transform, halfcomplex line or named kernel, so that a program which has none does not link them.
    pub(crate) prepare: Prepare<T>,
    /// The same for any plan.
    pub(crate) prepare_any: Prepare<T>,
    /// [`kernels::select`].
    pub(crate) kernels: fn(VectorSet) -> &'static dyn Kernels<T>,
    pub(crate) sums: fn(VectorSet) -> &'static dyn SumKernels<T>,
    pub(crate) cosines: fn(VectorSet) -> &'static dyn kernels::CosineKernels<T>,
    pub(crate) weighing: kernels::SelectWeighing<T>,
    /// [`fused::block`].
    pub(crate) block: MakeBlock<T>,
}

type MakeBlock<T> = fn(Model, usize, bool, bool) -> Result<Arc<FusedBlock<T>>, NoMemory>;
pub type Prepare<T> = fn(Plan) -> Result<Arc<dyn Runnable<T>>, NoMemory>;

macro_rules! precision {
    ($real:ty) => {
        impl Float for $real {}

        impl Sealed for $real {
            const FOURIER_INTERNALS: Internals<Self> = {
                // Inlined, these would compile the engine again in the user's crate.
                #[inline(never)]
                fn prepare(plan: Plan) -> Result<Arc<dyn Runnable<$real>>, NoMemory> {
                    Program::prepare(plan, Driver::fourier)
                }

                #[inline(never)]
                fn prepare_any(plan: Plan) -> Result<Arc<dyn Runnable<$real>>, NoMemory> {
                    Program::prepare(plan, Driver::any)
                }

                #[inline(never)]
                fn sums(isa: VectorSet) -> &'static dyn SumKernels<$real> {
                    kernels::select_sums(isa)
                }
                #[inline(never)]
                fn kernels(isa: VectorSet) -> &'static dyn Kernels<$real> {
                    kernels::select(isa)
                }
                #[inline(never)]
                fn block(
                    model: Model,
                    slots: usize,
                    is_real: bool,
                    across: bool,
                ) -> Result<Arc<FusedBlock<$real>>, NoMemory> {
                    fused::block(model, slots, is_real, across)
                }
                #[inline(never)]
                fn weighing(isa: VectorSet, radix: usize) -> Option<kernels::PassFn<$real>> {
                    kernels::select_weighing(isa, radix)
                }
                #[inline(never)]
                fn cosines(isa: VectorSet) -> &'static dyn kernels::CosineKernels<$real> {
                    kernels::select_cosines(isa)
                }
                Internals { prepare, prepare_any, kernels, sums, cosines, weighing, block }
            };
        }
    };
}

precision!(f32);
precision!(f64);
