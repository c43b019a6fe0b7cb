//! Proof that an x86-64 processor has an instruction set.

macro_rules! token {
    ($token:ident, $name:literal: $($feature:tt),*) => {
        #[doc = concat!("Proof that the processor has ", $name)]
        #[derive(Clone, Copy, Debug)]
        pub struct $token(pub(crate) ());

        impl $token {
            /// `None` if it does not.
            #[inline]
            pub fn detect() -> Option<Self> {
                #[cfg(feature = "std")]
                let present = $(std::is_x86_feature_detected!($feature))&&*;
                #[cfg(not(feature = "std"))]
                let present = cfg!(all($(target_feature = $feature),*));
                present.then_some(Self(()))
            }

            /// Calls `body` from a function that has those features.
            #[inline(always)]
            pub fn vectorize<R>(self, body: impl FnOnce() -> R) -> R {
                // Or every kernel would be in one codegen unit, and compile on one core.
                crate::with_features!($token, #[inline] fn with_features<R>(body: impl FnOnce() -> R) -> R {
                    body()
                });
                // SAFETY: only `detect` makes the token, and it checks each feature.
                unsafe { with_features(body) }
            }
        }
    };
}

token!(Sse2, "SSE2.": "sse2");
token!(Avx2, "AVX2, FMA, F16C and BMI.": "avx2", "fma", "f16c", "bmi1", "bmi2");
token!(Avx512, "AVX-512 F and BW, as Skylake and Cascade Lake do.": "avx512f", "avx512bw");

/// Gives a function the features that a token proves.
#[doc(hidden)]
#[macro_export]
macro_rules! with_features {
    (Sse2, $function:item) => {
        #[target_feature(enable = "sse2")]
        $function
    };
    (Avx2, $function:item) => {
        #[target_feature(enable = "avx2,fma,f16c,bmi1,bmi2")]
        $function
    };
    (Avx512, $function:item) => {
        #[target_feature(enable = "avx512f,avx512bw")]
        $function
    };
}
