//! Chooses the instruction set at run time.

use std::cell::Cell;

use fearless_simd::Level;

use super::Simd;
#[cfg(target_arch = "x86_64")]
use super::avx512::Avx512;

/// The widest x86-64 instruction set to use. Other architectures ignore it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Isa {
    /// 128 bits, with no fused multiply-add.
    Sse2,
    /// 256 bits.
    Avx2,
    /// 512 bits. As the widest, it is no cap at all.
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

    /// The instruction set that a call on this thread would use, if this is an x86-64.
    pub fn in_use() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        return Some(match (avx512(), avx2()) {
            (Some(_), _) => Self::Avx512,
            (_, Some(_)) => Self::Avx2,
            _ => Self::Sse2,
        });
        #[cfg(not(target_arch = "x86_64"))]
        None
    }

    #[cfg(feature = "rayon")]
    pub(crate) fn current_cap() -> Self {
        CAP.get()
    }
}

#[cfg(target_arch = "x86_64")]
fn avx512() -> Option<Avx512> {
    Avx512::detect().filter(|_| CAP.get() >= Isa::Avx512)
}

#[cfg(target_arch = "x86_64")]
fn avx2() -> Option<fearless_simd::Avx2> {
    Level::new().as_avx2().filter(|_| CAP.get() >= Isa::Avx2)
}

/// Work that is compiled once for each instruction set. `run`, and all that it calls on vectors,
/// must be `#[inline(always)]`: a function that is left out of line loses the instruction set.
pub(crate) trait Job: Sized {
    type Output;

    fn run<S: Simd>(self, simd: S) -> Self::Output;

    #[cfg(target_arch = "x86_64")]
    fn dispatch(self) -> Self::Output {
        use fearless_simd::Simd as _;

        if let Some(simd) = avx512() {
            simd.vectorize(
                #[inline(always)]
                || run_aligned(self, simd),
            )
        } else if let Some(simd) = avx2() {
            simd.vectorize(
                #[inline(always)]
                || run_aligned(self, simd),
            )
        } else {
            run_aligned(self, Level::new().as_sse2().expect("every x86-64 has SSE2"))
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn dispatch(self) -> Self::Output {
        fearless_simd::dispatch!(Level::new(), simd => run_aligned(self, simd))
    }
}

/// The compiler aligns the stack for a variable, but not for spilled registers, which would then
/// straddle cache lines.
#[inline(always)]
fn run_aligned<S: Simd, J: Job>(job: J, simd: S) -> J::Output {
    std::hint::black_box(&std::mem::MaybeUninit::<S::F64>::uninit());
    job.run(simd)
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
