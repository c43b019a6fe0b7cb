//! Products of an interleaved row, element by element.

use num_complex::Complex;

use crate::base::Buffers;
use crate::kernels::{Ends, pointers};
use crate::simd::{ComplexVector, Vector, inlined, keep_branch};

/// Takes as many elements of the buffers as there are factors. It conjugates the input if it `conjugates_input`, and
/// the product if the ends are an inverse's, each by a sign.
pub fn multiply<V: Vector>(
    token: V::Token,
    buffers: Buffers<'_, V::Real>,
    factors: &[Complex<V::Real>],
    conjugates_input: bool,
    ends: Ends<V::Real>,
) {
    let len = factors.len();
    let (from, to) = pointers(buffers, len);
    V::vectorize(
        token,
        #[inline(always)]
        move || {
            let (from, to, factors) = (from, to, factors);
            let before = V::splat(token, Ends { inverse: conjugates_input, ..ends }.sign());
            let after = [V::splat(token, ends.scale), V::splat(token, ends.scale * ends.sign())];
            inlined!(let run = |start: usize, count: usize| {
                // SAFETY: all three were cut to `len`, and `start + count` is within it.
                unsafe {
                    let x = ComplexVector::<V>::load_interleaved(token, from.add(start), count);
                    let factor = factors.as_ptr().add(start);
                    let factor = ComplexVector::load_interleaved(token, factor, count);
                    let ComplexVector { re, im } = ComplexVector { im: x.im * before, ..x } * factor;
                    ComplexVector { re: re * after[0], im: im * after[1] }.store_interleaved(to.add(start), count);
                }
            });
            let whole = len - len % V::LANES;
            for start in (0..whole).step_by(V::LANES) {
                run(start, V::LANES);
            }
            if whole < len {
                run(whole, len - whole);
            }
        },
    );
}

/// Multiplies each run of `fine.len()` elements by `fine` and by its own one of `coarse`, or by the conjugates of those.
/// Panics unless `fine` is whole vectors.
pub fn twiddle<V: Vector>(
    token: V::Token,
    row: &mut [Complex<V::Real>],
    [fine, coarse]: [&[Complex<V::Real>]; 2],
    conjugates: bool,
) {
    assert!(fine.len().is_multiple_of(V::LANES));
    let sign = Ends::<V::Real> { inverse: conjugates, ..Ends::plain() }.sign();
    V::vectorize(
        token,
        #[inline(always)]
        move || {
            for (run, &coarse) in row.chunks_mut(fine.len()).zip(coarse) {
                let mut vectors = run.chunks_exact_mut(V::LANES);
                for (x, fine) in (&mut vectors).zip(fine.chunks_exact(V::LANES)) {
                    // SAFETY: each chunk is one vector.
                    unsafe {
                        let factor = ComplexVector::<V>::splat(token, coarse)
                            * ComplexVector::load_interleaved(token, fine.as_ptr(), V::LANES);
                        let value = ComplexVector::load_interleaved(token, x.as_ptr(), V::LANES);
                        (value * ComplexVector { im: factor.im * V::splat(token, sign), ..factor })
                            .store_interleaved(x.as_mut_ptr(), V::LANES);
                    }
                }
                let left = vectors.into_remainder().len();
                for index in run.len() - left..run.len() {
                    // The compiler would otherwise vectorise this short loop, at great length.
                    keep_branch();
                    let factor = coarse * fine[index];
                    run[index] *= Complex::new(factor.re, factor.im * sign);
                }
            }
        },
    );
}
