//! The last butterflies of a schedule whose outputs are in order, from the tile straight to interleaved lines.

use num_complex::Complex;

use super::middle::twiddled;
use crate::kernels::butterflies::{HasButterfly, Radix, butterfly, has_butterfly, with_radix};
use crate::kernels::legs::Legs;
use crate::kernels::tile::Tile;
use crate::simd::{ComplexVector, Forward, Vector, VectorSet, inlined, kernel_type, spill_aligned};

kernel_type! {
    /// Runs `sites` butterflies, whose legs are that many slots apart. Output 0 goes to `first`, and any other output
    /// k to `k * step` reals from `origin`. So an inverse starts past the end, and steps backwards.
    ///
    /// The tile must have the slots, there must be R − 1 twiddles for each site, and each output must be writable.
    pub struct LastFn<T>(fn(
        tile: *const T,
        twiddles: *const Complex<T>,
        sites: usize,
        first: *mut T,
        origin: *mut T,
        step: isize,
    ));
}

/// Whether a last pass can have this radix. One that overflows the registers is no faster than two that do not.
pub const fn has_last_pass(isa: VectorSet, radix: usize) -> bool {
    has_butterfly(isa, radix)
        && (radix <= 9 || isa.registers() >= 32 && matches!(radix, 10 | 12 | 16))
}

/// Whether that pass has a kernel of its own. SSE2 is a last resort, and leaves the writing to a mover.
pub const fn writes_lines(isa: VectorSet, radix: usize) -> bool {
    has_last_pass(isa, radix) && !matches!(isa, VectorSet::Sse2)
}

pub fn kernel<V: Vector>(token: V::Token, radix: usize) -> LastFn<V::Real> {
    with_radix!(token, R = radix, in [2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16], if writes_lines(V::SET, R) => of_radix::<V, R>(token))
}

#[inline(always)]
fn of_radix<V: Vector, const R: usize>(token: V::Token) -> LastFn<V::Real>
where
    Radix<R>: HasButterfly,
{
    LastFn::new::<V>(
        token,
        inlined!(move |mut tile: *const V::Real,
                       mut twiddles,
                       sites: usize,
                       mut first: *mut V::Real,
                       mut origin,
                       step: isize| {
            spill_aligned::<V>(2 * R);
            for _ in 0..sites {
                let inputs = Legs::new(tile, (sites * Tile::<V>::SLOT) as isize);
                let outputs = Legs::new(origin, sites as isize * step);
                // SAFETY: these are the slots, the twiddles and the outputs that a `LastFn` requires.
                unsafe {
                    butterfly!(
                        R,
                        Forward,
                        inlined!(|j| twiddled::<V>(token, inputs.at(j), twiddles, j)),
                        inlined!(|k, y: ComplexVector<V>| {
                            y.store_interleaved(
                                if k == 0 { first } else { outputs.at(k) }.cast(),
                                V::LANES,
                            );
                        }),
                    );
                }
                (tile, twiddles) =
                    (inputs.at(0).wrapping_add(Tile::<V>::SLOT), twiddles.wrapping_add(R - 1));
                origin = outputs.at(0).wrapping_offset(step);
                first = origin;
            }
        }),
    )
}
