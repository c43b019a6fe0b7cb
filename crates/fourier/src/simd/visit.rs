//! The vector type of each instruction set.

#[cfg(all(target_arch = "x86_64", optimised))]
use fourier_simd::x86::avx2;
#[cfg(target_arch = "x86_64")]
use fourier_simd::x86::avx512;
// It is this crate's profile that decides, since users optimise it alone in their debug builds.
#[cfg(all(target_arch = "x86_64", not(optimised)))]
use fourier_simd::x86::unoptimised as avx2;
use fourier_simd::{Vectors, on_baseline};

use super::{SEGMENT_BYTES, Vector, VectorSet};

/// Something to do with a vector type that is known only at run time.
pub trait VectorVisitor<T> {
    type Output;

    /// `L` is `V::LANES`, in a form that can size an array.
    fn visit<V: Vector<Real = T> + 'static, const L: usize>(self, token: V::Token) -> Self::Output;
}

/// A number that has a vector type in each instruction set.
pub trait VisitVector: Sized {
    /// Panics if the processor does not have `isa`.
    fn visit_vector<F: VectorVisitor<Self>>(isa: VectorSet, visitor: F) -> F::Output;

    /// The same for [`VectorSet::BASELINE`], which compiles the visitor for no other vectors.
    fn visit_baseline<F: VectorVisitor<Self>>(visitor: F) -> F::Output;
}

macro_rules! vectors {
    ($real:ty: $baseline:ident, $avx2:ident, $avx512:ident) => {
        impl VisitVector for $real {
            fn visit_vector<F: VectorVisitor<Self>>(isa: VectorSet, visitor: F) -> F::Output {
                let visited = match isa {
                    VectorSet::BASELINE => Some(Self::visit_baseline(visitor)),
                    #[cfg(target_arch = "x86_64")]
                    VectorSet::Avx2 => fourier_simd::Avx2::detect()
                        .map(|token| visitor.visit::<avx2::$avx2, { 32 / size_of::<$real>() }>(token)),
                    _ if const { !matches!(VectorSet::WIDEST, VectorSet::Avx512) } => None,
                    #[cfg(target_arch = "x86_64")]
                    VectorSet::Avx512 => fourier_simd::Avx512::detect()
                        .map(|token| visitor.visit::<avx512::$avx512, { 64 / size_of::<$real>() }>(token)),
                    _ => None,
                };
                visited.expect(super::set::LACKING)
            }

            fn visit_baseline<F: VectorVisitor<Self>>(visitor: F) -> F::Output {
                #[inline(always)]
                fn visit<S: Vectors, F: VectorVisitor<$real>>(token: S, visitor: F) -> F::Output {
                    visitor.visit::<S::$baseline, { SEGMENT_BYTES / size_of::<$real>() }>(token)
                }
                on_baseline!(token => visit(token, visitor))
            }
        }
    };
}

vectors!(f32: F32, F32x8, F32x16);
vectors!(f64: F64, F64x4, F64x8);
