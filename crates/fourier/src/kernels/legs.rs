//! The addresses of up to 16 places that are a fixed step apart, as a butterfly's legs are.

use crate::simd::opaque;

/// An offset for each leg would overflow the registers. So every fourth leg has an address, and an instruction
/// reaches the three after it by the step, twice the step, or one more register.
#[derive(Clone, Copy)]
pub struct Legs<T> {
    fourths: [*mut T; 4],
    /// In bytes.
    step: isize,
}

impl<T> Legs<T> {
    /// The step is in units of `T`.
    #[inline(always)]
    pub fn new(first: *const T, step: isize) -> Self {
        let (a, step) = (opaque(first), step.wrapping_mul(size_of::<T>() as isize));
        let b = opaque(a.wrapping_byte_offset(step.wrapping_mul(4)));
        let c = opaque(b.wrapping_byte_offset(step.wrapping_mul(4)));
        Self { fourths: [a, b, c, opaque(c.wrapping_byte_offset(step.wrapping_mul(4)))], step }
    }

    #[inline(always)]
    pub fn at(&self, leg: usize) -> *mut T {
        self.fourths[leg / 4].wrapping_byte_offset(self.step.wrapping_mul((leg % 4) as isize))
    }
}
