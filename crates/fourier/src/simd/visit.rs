//! The vector type of each instruction set.

#[cfg(target_arch = "x86_64")]
use super::x86::{avx2, avx512, sse2};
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
    ($real:ty: $portable:ident, $sse2:ident, $avx2:ident, $avx512:ident) => {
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
                const LANES: usize = SEGMENT_BYTES / size_of::<$real>();
                #[cfg(target_arch = "x86_64")]
                return visitor.visit::<sse2::$sse2, LANES>(
                    fourier_simd::Sse2::detect().expect("every x86-64 processor has SSE2"),
                );
                #[cfg(not(target_arch = "x86_64"))]
                fearless_simd::dispatch!(
                    fearless_simd::Level::baseline(),
                    token => visitor.visit::<fearless_simd::$portable<_>, LANES>(token)
                )
            }
        }
    };
}

vectors!(f32: f32x4, F32x4, F32x8, F32x16);
vectors!(f64: f64x2, F64x2, F64x4, F64x8);
