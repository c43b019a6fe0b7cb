//! The twiddles of a row that stays interleaved.

use num_complex::Complex;

use crate::base::{Aligned, CACHE_LINE, NoMemory, Real, Roots, rounded};
use crate::simd::strips;

/// Three tables, with a vector for each pass, each strip of a leg and each output but the first: the cosines as
/// `Interleaved::twiddled` takes them, the sines, and the sines of an inverse. A vector has `lanes` complex numbers.
pub fn interleaved_twiddles<T: Real>(
    radices: &[usize],
    width: usize,
    lanes: usize,
) -> Result<Aligned<T>, NoMemory> {
    let len = radices.iter().product::<usize>() * width;
    if radices.is_empty() {
        return Ok(Aligned::default());
    }
    // The passes have one twiddle fewer than the matrix has lines, for each strip.
    let each = (len / width - 1) * width.div_ceil(lanes) * lanes;
    let (roots, mut twiddles) = (Roots::new(len), Aligned::zeros(3 * 2 * each)?);
    let (pairs, mut next, mut subarrays) = (twiddles.as_chunks_mut().0, 0, 1);
    let mut vector = [Complex::ZERO; CACHE_LINE / size_of::<Complex<f32>>()];
    for &radix in radices {
        for line in (0..len / subarrays / radix).step_by(width) {
            for first in strips(width, lanes) {
                for k in 1..radix {
                    roots.fill(&mut vector[..lanes], (line + first) * k * subarrays, k * subarrays);
                    for root in vector[..lanes].iter().map(|&root| rounded::<T>(root)) {
                        (pairs[next], pairs[each + next], pairs[2 * each + next]) =
                            ([root.re; 2], [-root.im, root.im], [root.im, -root.im]);
                        next += 1;
                    }
                }
            }
        }
        subarrays *= radix;
    }
    Ok(twiddles)
}
