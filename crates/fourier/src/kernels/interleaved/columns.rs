//! Complex columns that are one butterfly each: as in `down`, but with the scale in place of twiddles.

use crate::base::Real;
use crate::kernels::butterflies::{butterfly, has_interleaved_butterfly, with_radix};
use crate::kernels::legs::Legs;
use crate::kernels::{Ends, Kernels, Lines, Repeats};
use crate::simd::{
    Interleaved, SEGMENT_BYTES, Signed, Vector, inlined, kernel_type, opaque, spill_aligned,
};

kernel_type! {
    /// Each buffer must have R lines that are its stride apart, of so many reals. Those must be whole vectors
    /// or, if it has masks, part of one. The buffers must be the same or apart.
    pub struct ColumnsFn<T>(fn(from: *const T, to: *mut T, from_stride: isize, to_stride: isize, reals: usize, sign: T, scale: T));
}

pub fn kernel<V: Vector>(token: V::Token, radix: usize) -> ColumnsFn<V::Real> {
    with_radix!(token, R = radix, if has_interleaved_butterfly(V::SET, R) && V::SET.has_all_kernels() => ColumnsFn::new::<V>(
        token,
        inlined!(move |from: *const V::Real, to: *mut V::Real, from_stride, to_stride, reals: usize, sign, scale| {
            spill_aligned::<V>(R);
            let (sign, scale) = (Signed(V::splat(token, sign)), V::splat(token, scale));
            let count = V::LANES.min(reals);
            for first in (0..reals.div_ceil(V::LANES)).map(|vector| vector * V::LANES) {
                let (inputs, outputs) = (Legs::new(from.wrapping_add(first), from_stride), Legs::new(to.wrapping_add(first), to_stride));
                // SAFETY: the vector, or its mask, is within each line.
                unsafe {
                    inlined!(let load = |j| if const { V::SET.has_masks() } { V::load_first(token, inputs.at(j), count) } else { V::load(token, inputs.at(j)) });
                    inlined!(let store = |k, y: V| if const { V::SET.has_masks() } { y.store_first(outputs.at(k), count) } else { y.store(outputs.at(k)) });
                    butterfly!(R, sign, inlined!(|j| Interleaved(load(j))), inlined!(|k, y: Interleaved<V>| store(k, y.0 * scale)));
                }
            }
        }),
    ))
}

/// A masked load waits for any store that its whole vector would reach. So repeats of less than a strip go so far
/// apart, through so many at a time.
const APART: usize = 4;
const TOGETHER: usize = 128;

/// Complex columns that are one butterfly each.
pub struct ColumnButterflies<T> {
    kernel: ColumnsFn<T>,
    pub(in crate::kernels) radix: usize,
    /// The reals in a vector.
    lanes: usize,
    has_masks: bool,
}

impl<T: Real> ColumnButterflies<T> {
    pub fn new(kernels: &dyn Kernels<T>, radix: usize) -> Self {
        Self {
            kernel: kernels.column_butterflies(radix),
            radix,
            lanes: kernels.lanes(),
            has_masks: kernels.set().has_masks(),
        }
    }

    /// The columns in a strip, and the fewest that a call may have.
    pub fn widths(&self) -> [usize; 2] {
        [self.lanes / 2, if self.has_masks { 1 } else { self.lanes / 2 }]
    }

    /// The reals in a strip.
    pub fn spare_len(&self) -> usize {
        self.radix * self.lanes
    }

    /// Where the lanes do not divide the width, the last strip overlaps the one before. It goes first, to a spare
    /// strip, so that the columns can be transformed in place.
    ///
    /// # Safety
    /// Each repeat must be interleaved columns of its radix, as a `Transfer` has them, and not too few.
    #[inline]
    pub(in crate::kernels) unsafe fn run(
        &self,
        from: &Lines<'_, T>,
        to: &Lines<'_, T>,
        repeats: Repeats,
        ends: Ends<T>,
        spare: *mut T,
    ) {
        let (&Self { kernel, radix, lanes, .. }, reals) = (self, 2 * from.count);
        if reals < lanes {
            for start in (0..repeats.count).step_by(TOGETHER) {
                let end = repeats.count.min(start + TOGETHER);
                for first in start..end.min(start + APART) {
                    for index in (first..end).step_by(APART) {
                        let [input, output] = repeats.at(index, from.first.re, to.first.re);
                        // SAFETY: it is one of the repeats, and only vectors with masks are given so few columns.
                        unsafe {
                            kernel.call(
                                input,
                                output,
                                from.step,
                                to.step,
                                reals,
                                ends.sign(),
                                ends.scale,
                            )
                        };
                    }
                }
            }
            return;
        }
        let (taken, last) = (reals & !(lanes - 1), reals - lanes);
        let (has_tail, segment) = (taken < reals, SEGMENT_BYTES / size_of::<T>());
        let is_in_place = from.first.re == to.first.re;
        for [input, output] in repeats.of(from.first.re, to.first.re) {
            // SAFETY: every strip is within the columns.
            unsafe {
                if has_tail {
                    let (to, step) = if is_in_place {
                        (spare, lanes as isize)
                    } else {
                        (output.add(last), to.step)
                    };
                    kernel.call(
                        input.add(last),
                        to,
                        from.step,
                        step,
                        lanes,
                        ends.sign(),
                        ends.scale,
                    );
                }
                kernel.call(input, output, from.step, to.step, taken, ends.sign(), ends.scale);
                let mut column = if is_in_place { reals } else { 0 };
                while column > taken {
                    column -= segment;
                    for line in 0..radix {
                        let to = opaque(output.offset(line as isize * to.step).add(column));
                        to.copy_from_nonoverlapping(
                            spare.add(line * lanes + column - last),
                            segment,
                        );
                    }
                }
            }
        }
    }
}
