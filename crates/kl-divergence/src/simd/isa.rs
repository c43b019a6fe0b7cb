//! Runs a job on the instruction set that `fourier-simd` chooses.

pub use fourier_simd::Isa;
use fourier_simd::{align_stack, on_baseline, prefetch_near};

use super::Simd;

/// Work that is compiled once for each instruction set. `run`, and all that it calls on vectors,
/// must be `#[inline(always)]`: a function that is left out of line loses the instruction set.
pub(crate) trait Job: Sized {
    type Output;

    fn run<S: Simd>(self, simd: S) -> Self::Output;

    /// Inlined, it would be compiled again for each part of the crate that calls it.
    #[inline(never)]
    fn dispatch(self) -> Self::Output {
        #[cfg(target_arch = "x86_64")]
        {
            let isa = Isa::best();
            if isa == Isa::Avx512
                && let Some(simd) = fourier_simd::Avx512::detect()
            {
                return simd.vectorize(
                    #[inline(always)]
                    || run_aligned(self, simd),
                );
            } else if isa == Isa::Avx2
                && let Some(simd) = fourier_simd::Avx2::detect()
            {
                return simd.vectorize(
                    #[inline(always)]
                    || run_aligned(self, simd),
                );
            }
        }
        on_baseline!(simd => run_apart(self, simd))
    }
}

/// Inlined, the baseline's buffers would be on the stack beneath those of every other instruction set.
#[inline(never)]
fn run_apart<S: Simd, J: Job>(job: J, simd: S) -> J::Output {
    run_aligned(job, simd)
}

#[inline(always)]
fn run_aligned<S: Simd, J: Job>(job: J, simd: S) -> J::Output {
    align_stack::<S::F64>();
    job.run(simd)
}

/// Asks for the memory some way past `values[index]`, which need not exist.
///
/// A logarithm is so many instructions that the processor cannot look far enough ahead by itself
/// to keep memory busy.
#[inline(always)]
pub(crate) fn prefetch_beyond<T>(values: &[T], index: usize) {
    const BYTES_AHEAD: usize = 4096;
    prefetch_near(values.as_ptr().wrapping_add(index).wrapping_byte_add(BYTES_AHEAD));
}
