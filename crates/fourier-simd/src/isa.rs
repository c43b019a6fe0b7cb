//! Which instruction sets the processor has.

use core::fmt;

/// An instruction set that kernels are compiled for, from the narrowest to the widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Isa {
    /// The 128-bit vectors that the target always has: SSE2, NEON, WebAssembly SIMD, or arrays.
    Baseline,
    /// AVX2 with FMA.
    Avx2,
    /// AVX-512 F and BW.
    Avx512,
}

#[cfg(feature = "std")]
std::thread_local!(static CAP: core::cell::Cell<Isa> = const { core::cell::Cell::new(Isa::Avx512) });

impl Isa {
    /// Every instruction set, whether or not this processor has it.
    pub const ALL: [Self; 3] = [Self::Baseline, Self::Avx2, Self::Avx512];

    /// Whether this processor has it, and all the narrower ones.
    #[inline]
    pub fn is_available(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return match self {
            Self::Baseline => true,
            Self::Avx2 => crate::Avx2::detect().is_some(),
            Self::Avx512 => crate::Avx512::detect().is_some() && crate::Avx2::detect().is_some(),
        };
        #[cfg(not(target_arch = "x86_64"))]
        return self == Self::Baseline;
    }

    /// This instruction set, and then each narrower one.
    #[inline]
    pub fn and_narrower(self) -> impl Iterator<Item = Self> + Clone {
        Self::ALL.into_iter().rev().filter(move |&isa| isa <= self)
    }

    /// The widest that the processor has and this thread's cap allows.
    #[inline]
    pub fn best() -> Self {
        #[cfg(feature = "std")]
        let cap = CAP.get();
        #[cfg(not(feature = "std"))]
        let cap = Self::Avx512;
        cap.and_narrower().find(|isa| isa.is_available()).unwrap_or(Self::Baseline)
    }

    /// Runs `work` with [`Isa::best`] no wider than this, on this thread.
    ///
    /// A transform or a filter that it makes keeps to that for life. A function that plans on each
    /// call, such as a convolution or a divergence, takes the cap of the call.
    #[cfg(feature = "std")]
    pub fn cap<R>(self, work: impl FnOnce() -> R) -> R {
        struct Restore(Isa);
        impl Drop for Restore {
            fn drop(&mut self) {
                CAP.set(self.0);
            }
        }
        let _restore = Restore(CAP.replace(self));
        work()
    }

    /// Calls `body` compiled for this instruction set, or for the baseline if the processor lacks it. Plain
    /// loops are vectorised with it only if they are inlined, so mark `body` with `#[inline(always)]`.
    #[inline(always)]
    pub fn vectorize<R>(self, body: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        match (self, crate::Avx2::detect(), crate::Avx512::detect()) {
            (Self::Avx2, Some(token), _) => return token.vectorize(body),
            (Self::Avx512, _, Some(token)) => return token.vectorize(body),
            _ => {}
        }
        body()
    }

    /// The size of a register.
    pub const fn vector_bytes(self) -> usize {
        match self {
            Self::Baseline => 16,
            Self::Avx2 => 32,
            Self::Avx512 => 64,
        }
    }

    /// How many there are.
    pub const fn registers(self) -> usize {
        if matches!(self, Self::Avx512) || cfg!(target_arch = "aarch64") { 32 } else { 16 }
    }

    /// Whether a product and a sum are one instruction.
    pub const fn has_fma(self) -> bool {
        !matches!(self, Self::Baseline) || cfg!(target_arch = "aarch64")
    }
}

impl fmt::Display for Isa {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Baseline if cfg!(target_feature = "sse2") => "sse2",
            Self::Baseline if cfg!(target_feature = "neon") => "neon",
            Self::Baseline if cfg!(target_feature = "simd128") => "simd128",
            Self::Baseline => "scalar",
        })
    }
}

/// Evaluates the body with a name for the token of [`Isa::Baseline`].
#[macro_export]
macro_rules! on_baseline {
    ($token:ident => $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let result = {
            let $token = $crate::Sse2::detect().expect("every x86-64 processor has SSE2");
            $body
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = $crate::fearless_simd::dispatch!($crate::fearless_simd::Level::baseline(), $token => $body);
        result
    }};
}
