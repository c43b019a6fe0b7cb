//! Arithmetic on arrays that the compiler keeps as vectors.

use crate::Float;

/// `a·b + sum`, which is fused only where that is one instruction.
#[inline(always)]
pub fn multiply_add<T: Float, const LANES: usize, const FMA: bool>(
    a: [T; LANES],
    b: [T; LANES],
    mut sum: [T; LANES],
) -> [T; LANES] {
    for lane in 0..LANES {
        sum[lane] =
            if FMA { a[lane].mul_add(b[lane], sum[lane]) } else { a[lane] * b[lane] + sum[lane] };
    }
    sum
}
