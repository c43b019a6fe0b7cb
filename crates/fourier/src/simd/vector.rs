//! The vectors of `fourier-simd`, as the kernels see them.

use fourier_simd::Isa;

use super::VectorSet;
use crate::base::Real;

/// One register of this crate's real numbers.
pub trait Vector: fourier_simd::Vector<Real: Real> {
    const SET: VectorSet = match Self::ISA {
        Isa::Baseline => VectorSet::BASELINE,
        Isa::Avx2 => VectorSet::Avx2,
        Isa::Avx512 => VectorSet::Avx512,
    };
}

impl<V: fourier_simd::Vector<Real: Real>> Vector for V {}

/// Aligns the stack of a kernel that works on so many vectors at once, if it may have to spill some. Aligning it takes
/// as long as a small butterfly.
#[inline(always)]
pub fn spill_aligned<V: Vector>(vectors: usize) {
    if vectors + 6 > V::SET.registers() {
        fourier_simd::align_stack::<V>();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::nearest;
    use crate::simd::{NEAR, VectorVisitor, VisitVector};

    struct Shuffles;

    impl<T: Real> VectorVisitor<T> for Shuffles {
        type Output = ();

        fn visit<V: Vector<Real = T>, const L: usize>(self, token: V::Token) {
            let numbers: [T; 32] = core::array::from_fn(|lane| nearest(lane as f64));
            // SAFETY: no vector has more than 16 lanes.
            let [a, b] = [0, L].map(|first| unsafe { V::load(token, numbers[first..].as_ptr()) });
            let check = |vector: V, source: &dyn Fn(usize) -> usize| {
                let mut lanes = [T::nan(); L];
                // SAFETY: the array has room for every lane.
                unsafe { vector.store(lanes.as_mut_ptr()) };
                assert_eq!(lanes, core::array::from_fn(|lane| numbers[source(lane)]), "{}", V::SET);
            };
            check(a.swap_pairs(), &|lane| lane ^ 1);
            for offset in 0..3 * NEAR {
                // SAFETY: the last load starts at 12.
                let near = unsafe { V::load_near(token, numbers.as_ptr(), offset) };
                check(near, &|lane| offset + lane);
            }
            if size_of::<T>() == 4 {
                let (first, second) = a.zip_pairs(b);
                check(first, &|lane| lane / 4 * 4 + [0, 1, L, L + 1][lane % 4]);
                check(second, &|lane| lane / 4 * 4 + [2, 3, L + 2, L + 3][lane % 4]);
            }
        }
    }

    #[test]
    fn each_instruction_sets_shuffles_move_the_lanes_that_they_should() {
        for isa in VectorSet::best().and_narrower() {
            f32::visit_vector(isa, Shuffles);
            f64::visit_vector(isa, Shuffles);
        }
    }
}
