//! The only module that names instruction sets.

use std::cell::Cell;
use std::str::FromStr;

use fearless_simd::{Level, Simd};

/// The widest x86 instruction set to use. Other architectures ignore it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Isa {
    /// 128 bits, with no fused multiply-add.
    Sse2,
    /// 256 bits.
    Avx2,
    /// 512 bits, from Ice Lake and Zen 4 on. As the widest, it is no cap at all.
    Avx512,
}

thread_local! {
    static CAP: Cell<Isa> = const { Cell::new(Isa::Avx512) };
}

impl Isa {
    /// Every cap, narrowest first.
    pub const ALL: [Self; 3] = [Self::Sse2, Self::Avx2, Self::Avx512];

    /// Runs `work` with nothing wider than this in the calls that it makes on this thread,
    /// including the parts of them that other threads take. Call it inside `ThreadPool::install`.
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

    /// The instruction set that a call on this thread would use, if this is an x86.
    pub fn in_use() -> Option<Self> {
        match level() {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(_) => Some(Self::Avx512),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(_) => Some(Self::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse2(_) => Some(Self::Sse2),
            _ => None,
        }
    }

    #[cfg(feature = "rayon")]
    pub(crate) fn current_cap() -> Self {
        CAP.get()
    }
}

impl FromStr for Isa {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "sse2" => Ok(Self::Sse2),
            "avx2" => Ok(Self::Avx2),
            "avx512" => Ok(Self::Avx512),
            _ => Err(format!("unknown instruction set `{name}`: expected sse2, avx2 or avx512")),
        }
    }
}

/// The best level that the processor has and the cap allows.
fn level() -> Level {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    match (best.as_avx512(), best.as_avx2(), best.as_sse2()) {
        (Some(simd), ..) if CAP.get() >= Isa::Avx512 => return simd.level(),
        (_, Some(simd), _) if CAP.get() >= Isa::Avx2 => return simd.level(),
        (.., Some(simd)) => return Level::Sse2(simd),
        _ => {}
    }
    best
}

/// Work that is compiled once for each instruction set. `run`, and all that it calls on vectors,
/// must be `#[inline(always)]`: a function that is left out of line loses the instruction set.
pub(crate) trait Job: Sized {
    type Output;

    fn run<S: Simd>(self, simd: S) -> Self::Output;

    fn dispatch(self) -> Self::Output {
        match level() {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(simd) => vectorize(simd, self),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(simd) => vectorize(simd, self),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse2(simd) => vectorize(simd, self),
            #[cfg(target_arch = "x86_64")]
            _ => unreachable!("every x86-64 has SSE2"),
            #[cfg(not(target_arch = "x86_64"))]
            other => fearless_simd::dispatch!(other, simd => vectorize(simd, self)),
        }
    }
}

fn vectorize<S: Simd, J: Job>(simd: S, job: J) -> J::Output {
    simd.vectorize(
        #[inline(always)]
        || {
            // The compiler aligns the stack for a variable, but not for spilled registers, which
            // would then straddle cache lines.
            std::hint::black_box(&std::mem::MaybeUninit::<S::f64s>::uninit());
            job.run(simd)
        },
    )
}

/// Asks for the memory some way past `values[index]`, which need not exist.
///
/// A logarithm is so many instructions that the processor cannot look far enough ahead by itself
/// to keep memory busy.
#[inline(always)]
#[allow(unsafe_code, unused_unsafe, unused_variables)]
pub(crate) fn prefetch_beyond<T>(values: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        const BYTES_AHEAD: usize = 2048;
        let ahead = values.as_ptr().wrapping_add(index).cast::<i8>().wrapping_add(BYTES_AHEAD);
        // SAFETY: every x86-64 has SSE, and a prefetch is a hint that cannot fault at any address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(ahead) };
    }
}
