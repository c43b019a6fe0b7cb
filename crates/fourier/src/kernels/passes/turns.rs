//! The steps on either side of the Fourier transform inside a cosine transform, down the lanes of a tile.

use super::{Pass, PassFn};
use crate::kernels::Prefetch;
use crate::kernels::prefetch::Fetching;
use crate::simd::{ComplexVector, Vector, inlined};

/// The sites come in fours: the two vectors of reals that are the parts of a number, and the two that
/// take the parts of its product with the twiddle.
pub fn in_tile<V: Vector>(token: V::Token) -> PassFn<V::Real> {
    PassFn::new::<V>(
        token,
        inlined!(move |pass: *const Pass<V::Real>,
                       _,
                       _,
                       first: *mut V::Real,
                       ahead: &mut Prefetch| {
            // SAFETY: a pass is run only by the owner of its tables.
            let (pass, sites) = unsafe { (*pass, (*pass).sites()) };
            let mut fetching = Fetching::<1>::start(ahead);
            for sites in sites.as_chunks::<4>().0 {
                inlined!(let part = |index: usize| first.wrapping_add(sites[index].slot() * V::LANES));
                // SAFETY: the schedule's span covers every site, and each has a twiddle.
                unsafe {
                    let x =
                        ComplexVector { re: V::load(token, part(0)), im: V::load(token, part(1)) };
                    let y =
                        x * ComplexVector::splat(token, *pass.twiddles.add(sites[0].twiddles()));
                    y.re.store(part(2));
                    y.im.store(part(3));
                }
                fetching.advance::<V>();
            }
            fetching.end();
        }),
    )
}
