//! The twiddles of a row that stays interleaved.

use num_complex::Complex;

use crate::base::{Aligned, CACHE_LINE, NoMemory, Real, Roots, rounded};

use crate::plan::InterleavedRecipe;
use crate::simd::{keep_branch, strips};

/// Three tables, with a vector for each pass, each strip of a leg and each output but the first: the cosines as
/// `Interleaved::twiddled` takes them, the sines, and the sines of an inverse.
pub fn interleaved_twiddles<T: Real>(recipe: &InterleavedRecipe) -> Result<Aligned<T>, NoMemory> {
    let &InterleavedRecipe { isa, ref radices, width, real } = recipe;
    let (len, lanes) = (recipe.len(), isa.vector_bytes() / size_of::<Complex<T>>());
    // A column of reals takes its own twiddles only once it is parted from its neighbour.
    let (columns, unit) = if real { (width.div_ceil(2), 0) } else { (width, 1) };
    if radices.is_empty() {
        return Ok(Aligned::default());
    }
    // The passes have one twiddle fewer than the matrix has lines, for each strip.
    let each = (len / width - 1) * columns.div_ceil(lanes) * lanes;
    let (roots, mut twiddles) = (
        if size_of::<T>() == size_of::<f64>() { Roots::for_all(len)? } else { Roots::new(len) },
        Aligned::zeros(3 * 2 * each)?,
    );
    let (forward, inverse) = twiddles.split_at_mut(4 * each);
    let ((cosines, sines), mut next, mut subarrays) =
        (forward.as_chunks_mut().0.split_at_mut(each), 0, 1);
    let [mut powers, mut step] = [[Complex::ZERO; CACHE_LINE / size_of::<Complex<f32>>()]; 2];
    let vector = &mut powers[..lanes.min(columns)];
    for radix in radices.iter().copied().map(usize::from) {
        for line in (0..len / subarrays / radix).step_by(width) {
            for first in strips(columns, lanes) {
                for k in 1..radix {
                    // For `f32`, errors in `f64` may add up, so each power is made from the one before.
                    if k == 1 || size_of::<T>() == size_of::<f64>() {
                        roots.fill(
                            vector,
                            (line + first * unit) * k * subarrays,
                            unit * k * subarrays,
                        );
                        step[..vector.len()].copy_from_slice(vector);
                    } else {
                        vector.iter_mut().zip(&step).for_each(|(root, step)| *root *= step);
                    }
                    let tables = cosines[next..].iter_mut().zip(&mut sines[next..]);
                    for (&root, (cosine, sine)) in vector.iter().zip(tables) {
                        // The compiler would otherwise vectorise this short loop, at great length.
                        keep_branch();
                        let Complex { re, im } = rounded::<T>(root);
                        (*cosine, *sine) = ([re; 2], [-im, im]);
                    }
                    next += lanes;
                }
            }
        }
        subarrays *= radix;
    }
    inverse.iter_mut().zip(sines.as_flattened()).for_each(|(to, &sine)| *to = -sine);
    Ok(twiddles)
}
