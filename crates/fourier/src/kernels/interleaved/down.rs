//! Butterflies down the columns of a matrix, with twiddles on their outputs.
//!
//! In a subarray of m points, with legs m/R apart, y[k] = exp(−2πi·jk/m)·Σ
//! x[r]·exp(−2πi·rk/R), where j is the place of the first leg. A vector holds neighbouring j, and y[k] goes where x[k]
//! was.

use alloc::vec::Vec;

use crate::base::{NoMemory, try_filled};
use crate::kernels::Prefetch;
use crate::kernels::butterflies::{butterfly, has_interleaved_butterfly, with_radix};
use crate::kernels::legs::Legs;
use crate::simd::{
    ComplexVector, Interleaved, Signed, Vector, inlined, kernel_type, spill_aligned, strips,
};

/// One pass of a row. Everything counts reals.
pub struct DownPass {
    /// From one leg to the next, where they are read and where they are written.
    strides: [isize; 2],
    strips: Vec<Strip>,
    /// In each vector that it reads. Only a first pass, on vectors with masks, may have fewer than they hold.
    filled: usize,
}

#[derive(Clone, Copy, Default)]
struct Strip {
    from: u32,
    to: u32,
    twiddles: u32,
}

impl DownPass {
    /// For legs that are `below` lines apart, in each of `subarrays`, with twiddles from vector number `twiddles` on. A
    /// pass with one subarray is the first, and reads the row itself. The subarrays count complex numbers.
    pub fn new(
        radix: usize,
        width: usize,
        below: usize,
        subarrays: &[u32],
        twiddles: usize,
        lanes: usize,
    ) -> Result<Self, NoMemory> {
        let (pitch, per_line, is_first) =
            (width.next_multiple_of(lanes), width.div_ceil(lanes), subarrays.len() == 1);
        let mut all = try_filled(Strip::default(), subarrays.len() * below * per_line)?;
        for (all, &subarray) in all.chunks_mut(below * per_line).zip(subarrays) {
            for (line, all) in all.chunks_mut(per_line).enumerate() {
                for ((vector, strip), column) in
                    (line * per_line..).zip(all).zip(strips(width, lanes))
                {
                    let to = 2 * subarray as usize + vector * lanes;
                    let from = if is_first { line * width + column } else { to };
                    *strip = Strip {
                        from: from as u32,
                        to: to as u32,
                        twiddles: ((twiddles + vector * (radix - 1)) * lanes) as u32,
                    };
                }
            }
        }
        Ok(Self {
            strides: [if is_first { width } else { pitch }, pitch]
                .map(|len| (below * len) as isize),
            strips: all,
            filled: if is_first { width.min(lanes) } else { lanes },
        })
    }

    /// Whether it keeps within so many reals read, written and of cosines. A vector has `lanes` reals.
    pub fn fits(&self, radix: usize, lanes: usize, [read, written, cosines]: [usize; 3]) -> bool {
        let reach = [(0, self.filled), (1, lanes)]
            .map(|(side, last)| (radix - 1) * self.strides[side] as usize + last);
        self.strips.iter().all(|strip| {
            strip.from as usize + reach[0] <= read
                && strip.to as usize + reach[1] <= written
                && strip.twiddles as usize + (radix - 1) * lanes <= cosines
        })
    }
}

kernel_type! {
    /// The pass must [fit](DownPass::fits) both buffers and both tables. The sines must have that sign.
    pub struct DownFn<T>(fn(pass: *const DownPass, from: *const T, to: *mut T, cosines: *const T, sines: *const T, sign: T, ahead: &mut Prefetch));
}

pub fn in_row<V: Vector>(token: V::Token, radix: usize) -> DownFn<V::Real> {
    with_radix!(token, R = radix, if has_interleaved_butterfly(V::SET, R) => DownFn::new::<V>(
        token,
        // SAFETY: every strip fits the buffers and the tables.
        inlined!(move |pass: *const DownPass, from: *const V::Real, to: *mut V::Real, cosines: *const V::Real, sines: *const V::Real, sign, ahead: &mut Prefetch| unsafe {
            spill_aligned::<V>(R);
            let (strides, filled, sign) = ((*pass).strides, (*pass).filled,  Signed(V::splat(token, sign)));
            for strip in &(*pass).strips {
                let (cosines, sines) = (cosines.add(strip.twiddles as usize), sines.add(strip.twiddles as usize));
                let (inputs, outputs) = (Legs::new(from.add(strip.from as usize), strides[0]), Legs::new(to.add(strip.to as usize), strides[1]));
                inlined!(let load = |j| if const { V::SET.has_masks() } { V::load_first(token, inputs.at(j), filled) } else { V::load(token, inputs.at(j)) });
                butterfly!(R, sign, inlined!(|j| Interleaved(load(j))), inlined!(|k, y: Interleaved<V>| {
                    inlined!(let part = |table: *const V::Real| V::load(token, table.add((k - 1) * V::LANES)));
                    if k == 0 { y } else { y.twiddled(ComplexVector { re: part(cosines), im: part(sines) }) }.0.store(outputs.at(k));
                }));
                ahead.advance_by::<V, R>(R.div_ceil(2));
            }
        }),
    ))
}
