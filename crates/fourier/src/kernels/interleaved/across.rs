//! The last pass of an interleaved row whose lines are one butterfly each, with a line to each lane.
//!
//! Output k of line k₁ is output k₁ + k·height of the row, so neighbouring lines store one vector.

use num_complex::Complex;

use super::{least_side, place};
use crate::kernels::Prefetch;
use crate::kernels::butterflies::{
    HasButterfly, Radix, butterfly, has_interleaved_butterfly, with_radix,
};
use crate::kernels::legs::Legs;
use crate::simd::{
    Interleaved, Signed, Vector, inlined, kernel_type, spill_aligned, strips_of, unroll,
};

kernel_type! {
    /// There must be [enough](least_side) lines, which must be whole lines of the tile. The list must
    /// be readable as far as a vector has lanes. The output must have room for all their points.
    pub struct AcrossFn<T>(fn(tile: *const Complex<T>, lines: *const u32, height: usize, to: *mut T, sign: T, scale: T, ahead: &mut Prefetch));
}

pub fn kernel<V: Vector, const L: usize>(token: V::Token, width: usize) -> AcrossFn<V::Real> {
    with_radix!(token, R = width, if has_interleaved_butterfly(V::SET, R) && R >= least_side(V::SET, L / 2) => of_radix::<V, L, R>(token))
}

#[inline(always)]
fn of_radix<V: Vector, const L: usize, const R: usize>(token: V::Token) -> AcrossFn<V::Real>
where
    Radix<R>: HasButterfly,
{
    AcrossFn::new::<V>(
        token,
        inlined!(move |tile: *const Complex<V::Real>,
                       lines: *const u32,
                       height: usize,
                       to: *mut V::Real,
                       sign,
                       scale,
                       ahead: &mut Prefetch| {
            // SAFETY: each strip is within the lines, and each column within a line.
            unsafe {
                spill_aligned::<V>(R);
                let (sign, scale) = (Signed(V::splat(token, sign)), V::splat(token, scale));
                let filled = if const { V::SET.has_masks() } { height.min(L / 2) } else { L / 2 };
                for first in strips_of(0..height.max(L / 2), L / 2) {
                    let mut starts = [tile; L];
                    let outputs = Legs::new(to.add(2 * first), 2 * height as isize);
                    // Volatile, or the addresses are computed in the vector unit.
                    unroll!(lane in 0..L / 2 => starts[lane] = tile.add(lines.add(first + lane).read_volatile() as usize));
                    butterfly!(
                        R,
                        sign,
                        inlined!(|j| Interleaved::<V>::gather(
                            token,
                            inlined!(|lane| starts[lane]),
                            place(j, R, L / 2),
                            R.next_multiple_of(L / 2)
                        )),
                        inlined!(|k, Interleaved::<V>(y)| if const { V::SET.has_masks() } {
                            (y * scale).store_first(outputs.at(k), 2 * filled)
                        } else {
                            (y * scale).store(outputs.at(k))
                        }),
                    );
                    ahead.advance_by::<V, R>(R.div_ceil(2));
                }
            }
        }),
    )
}
