//! Function pointers to kernels that have their vectors' features themselves.
//!
//! A call through one is a single indirect call, with its arguments in registers. The kernels that have many
//! radices take pointers and not references, whose promise of no aliases is slow to compile into each copy.

/// Defines the type of one kind of kernel. The conditions in its doc comment are those of its `call`.
macro_rules! kernel_type {
    ($(#[$doc:meta])* pub struct $name:ident<T>(fn($($argument:ident: $type:ty),* $(,)?));) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<T>(unsafe fn($($type),*));

        impl<T> $name<T> {
            /// Compiles `kernel` for the vectors `V`. It must be `inlined!`, and may capture only their token.
            #[inline(always)]
            pub fn new<V: $crate::simd::Vector<Real = T>>(token: V::Token, kernel: impl Fn($($type),*) + Copy) -> Self {
                Self::of::<V, _>(token, kernel)
            }

            #[inline(always)]
            fn of<V: $crate::simd::Vector<Real = T>, K: Fn($($type),*) + Copy>(_: V::Token, _: K) -> Self {
                const { assert!(size_of::<K>() == 0) };
                #[cfg(target_arch = "x86_64")]
                {
                    use $crate::simd::VectorSet::{Avx2, Avx512};
                    fourier_simd::with_features!(Avx2, #[inline] unsafe fn avx2<T, K: Fn($($type),*)>($($argument: $type),*) {
                        // SAFETY: it has no bytes, and `of` was given one.
                        unsafe { core::mem::zeroed::<K>()($($argument),*) }
                    });
                    fourier_simd::with_features!(Avx512, #[inline] unsafe fn avx512<T, K: Fn($($type),*)>($($argument: $type),*) {
                        // SAFETY: as for `avx2`.
                        unsafe { core::mem::zeroed::<K>()($($argument),*) }
                    });
                    if const { matches!(V::SET, Avx2) } {
                        return Self(avx2::<T, K>);
                    } else if const { matches!(V::SET, Avx512) } {
                        return Self(avx512::<T, K>);
                    }
                }
                #[inline]
                unsafe fn baseline<T, K: Fn($($type),*)>($($argument: $type),*) {
                    // SAFETY: it has no bytes, and `of` was given one.
                    unsafe { core::mem::zeroed::<K>()($($argument),*) }
                }
                Self(baseline::<T, K>)
            }

            /// # Safety
            /// As its type says.
            #[inline(always)]
            #[allow(clippy::too_many_arguments, reason = "they go in registers")]
            pub unsafe fn call(self, $($argument: $type),*) {
                // SAFETY: the constructor took a token, which proves the features.
                unsafe { (self.0)($($argument),*) }
            }
        }
    };
}
pub(crate) use kernel_type;
