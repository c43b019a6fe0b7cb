//! The sets of vectors that kernels are compiled for.

use core::fmt;

use fourier_simd::Isa;

pub(super) const LACKING: &str = "plans name only the instruction sets that the processor has";

/// The vectors of one instruction set, from the narrowest. Every target can name them all, so the plan for any
/// processor can be made on any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum VectorSet {
    /// WebAssembly's `simd128`, or plain arrays.
    Portable,
    /// 128 bits, on Arm.
    Neon,
    /// 128 bits.
    Sse2,
    /// 256 bits.
    Avx2,
    /// 512 bits.
    Avx512,
}

impl VectorSet {
    /// The one that the target always has.
    pub const BASELINE: Self = if cfg!(target_arch = "x86_64") {
        Self::Sse2
    } else if cfg!(target_arch = "aarch64") {
        Self::Neon
    } else {
        Self::Portable
    };

    /// The widest that this build has kernels for. Unoptimised, AVX-512 would not repay its time to compile.
    pub const WIDEST: Self = if cfg!(optimised) { Self::Avx512 } else { Self::Avx2 };

    /// The widest that this processor has, as far as [`Isa::cap`] and this build allow.
    pub fn best() -> Self {
        match Isa::best() {
            Isa::Baseline => Self::BASELINE,
            Isa::Avx2 => Self::Avx2,
            Isa::Avx512 => Self::WIDEST,
        }
    }

    /// This one, and then each narrower one that a processor with it has too.
    #[inline]
    pub fn and_narrower(self) -> impl Iterator<Item = Self> + Clone {
        let sets: &[Self] = match self {
            Self::Portable => &[Self::Portable],
            Self::Neon => &[Self::Neon],
            _ => &[Self::Avx512, Self::Avx2, Self::Sse2][Self::Avx512 as usize - self as usize..],
        };
        sets.iter().copied()
    }

    /// Calls `body` compiled for this set, which the processor must have. Plain loops are vectorised with it only if they
    /// are inlined, so mark `body` with `#[inline(always)]`. A constant set compiles it only once.
    #[inline(always)]
    pub fn vectorize<R>(self, body: impl FnOnce() -> R) -> R {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => fourier_simd::Avx512::detect().expect(LACKING).vectorize(body),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => fourier_simd::Avx2::detect().expect(LACKING).vectorize(body),
            _ => body(),
        }
    }

    /// The size of one vector.
    pub const fn vector_bytes(self) -> usize {
        match self {
            Self::Avx512 => 64,
            Self::Avx2 => 32,
            _ => 16,
        }
    }

    /// How many vectors the registers hold.
    pub const fn registers(self) -> usize {
        if matches!(self, Self::Avx512 | Self::Neon) { 32 } else { 16 }
    }

    /// SSE2 is a last resort, so it has only the kernels that wider sets need for short rows, and shortens the build.
    pub const fn has_all_kernels(self) -> bool {
        !matches!(self, Self::Sse2)
    }

    /// Whether its vectors have `looked_up`.
    pub const fn looks_up(self) -> bool {
        matches!(self, Self::Avx2 | Self::Avx512)
    }

    /// Whether loading or storing part of a vector costs no more than the whole does.
    pub const fn has_masks(self) -> bool {
        matches!(self, Self::Avx512)
    }

    /// Whether a product and a sum are one instruction.
    pub const fn has_fma(self) -> bool {
        !matches!(self, Self::Portable | Self::Sse2)
    }
}

impl fmt::Display for VectorSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Portable if cfg!(target_feature = "simd128") => "simd128",
            Self::Portable if cfg!(target_feature = "sse2") => "sse2",
            Self::Portable => "scalar",
            Self::Neon => "neon",
            Self::Sse2 => "sse2",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        })
    }
}
