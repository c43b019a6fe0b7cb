//! The twiddles of a row that stays interleaved.

use num_complex::Complex;

use crate::base::{Aligned, CACHE_LINE, NoMemory, Real, Roots, rounded};
use crate::kernels::has_compact_twiddles;
use crate::simd::{VectorSet, strips};

/// Tables with a vector for each pass, each strip of a leg and each output but the first. If they are compact, they have
/// the twiddles and then their conjugates. Otherwise they have the cosines as `Interleaved::twiddled` takes them, the
/// sines, and the sines of an inverse.
pub fn interleaved_twiddles<T: Real>(
    radices: &[usize],
    width: usize,
    isa: VectorSet,
) -> Result<Aligned<T>, NoMemory> {
    let (len, lanes) =
        (radices.iter().product::<usize>() * width, isa.vector_bytes() / size_of::<Complex<T>>());
    if radices.is_empty() {
        return Ok(Aligned::default());
    }
    // The passes have one twiddle fewer than the matrix has lines, for each strip.
    let (each, is_compact) =
        ((len / width - 1) * width.div_ceil(lanes) * lanes, has_compact_twiddles(isa));
    let (roots, mut twiddles) =
        (Roots::new(len), Aligned::zeros(2 * each * if is_compact { 2 } else { 3 })?);
    let (pairs, mut next, mut subarrays) = (twiddles.as_chunks_mut().0, 0, 1);
    let vector = &mut [Complex::ZERO; CACHE_LINE / size_of::<Complex<f32>>()][..lanes.min(width)];
    for &radix in radices {
        for line in (0..len / subarrays / radix).step_by(width) {
            for first in strips(width, lanes) {
                for k in 1..radix {
                    roots.fill(vector, (line + first) * k * subarrays, k * subarrays);
                    for (at, Complex { re, im }) in
                        (next..).zip(vector.iter().map(|&root| rounded::<T>(root)))
                    {
                        match is_compact {
                            true => (pairs[at], pairs[each + at]) = ([re, im], [re, -im]),
                            false => {
                                (pairs[at], pairs[each + at], pairs[2 * each + at]) =
                                    ([re; 2], [-im, im], [im, -im])
                            }
                        }
                    }
                    next += lanes;
                }
            }
        }
        subarrays *= radix;
    }
    Ok(twiddles)
}
