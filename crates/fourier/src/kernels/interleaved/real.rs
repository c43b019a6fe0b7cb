//! The steps that let an odd row of reals take half the work of a complex one.
//!
//! Each two neighbouring columns of its matrix go down the passes as the parts of one. With Z for their transform, the
//! first has 2Y[k] = Z[k] + Z[h − k]*, and the second has 2i·Y[k] = Z[k] − Z[h − k]*. Only the lines up to half the height
//! h are then twiddled and transformed. Any of their bins that is past n/2 is the conjugate of one that they lack.
//!
//! The Hartley transform, which is the real part of a bin less its imaginary part, is its own inverse. So an inverse takes
//! the bins to that, does the forward transform, and takes its bins to that again.

use alloc::vec::Vec;

use bytemuck::cast_slice_mut;
use num_complex::Complex;
use num_traits::zero;

use super::across::AcrossFn;
use crate::base::{Aligned, NoMemory, Real, Roots, nearest, try_list};
use crate::kernels::{Ends, Kernels, Prefetch};
use crate::simd::{
    ComplexVector, Interleaved, Vector, VectorSet, inlined, kernel_type, strips, strips_of,
};

/// Whether vectors of so many reals can take an odd matrix of reals.
pub const fn takes_reals(isa: VectorSet, lanes: usize, height: usize, width: usize) -> bool {
    isa.looks_up()
        && height / 2 >= lanes / 2
        && (width >= lanes || isa.has_masks() && width > lanes / 4)
}

pub struct RealSteps<T> {
    kernels: [StepFn<T>; 3],
    across: AcrossFn<T>,
    height: usize,
    width: usize,
    /// For each vector of a parted line, the reals before its source in a line of the tile, and 1 if it starts
    /// with the second column of a pair.
    sources: Vec<[u32; 2]>,
    /// The places of its lanes there, and then the cosines and the sines of each line in turn.
    tables: Aligned<T>,
    /// Where each parted line starts, in complex numbers.
    parted_lines: Vec<u32>,
    /// The reals in the tile before those lines, and in all of it.
    parted: usize,
    pub tile_len: usize,
}

kernel_type! {
    /// One of the steps, whose buffers must be as `RealSteps` lays them out.
    pub struct StepFn<T>(fn(steps: &RealSteps<T>, lines: *const u32, from: *const T, to: *mut T, runs: [usize; 2]));
}

impl<T: Real> RealSteps<T> {
    /// Panics unless the vectors [take](takes_reals) the matrix.
    pub fn new(kernels: &dyn Kernels<T>, height: usize, width: usize) -> Result<Self, NoMemory> {
        let (lanes, half, words) = (kernels.lanes(), height / 2 + 1, size_of::<T>() / 4);
        assert!(
            takes_reals(kernels.set(), lanes, height, width) && height % 2 == 1 && width % 2 == 1
        );
        let (count, roots) = (width.div_ceil(lanes / 2), Roots::new(height * width));
        let (mut tables, mut sources) =
            (Aligned::zeros(count * lanes * (1 + 2 * half))?, Vec::new());
        for (vector, first) in strips(width, lanes / 2).enumerate() {
            let strip = (width.min(first + lanes / 2) - 1) / lanes;
            let start = (strip * lanes).min(width.saturating_sub(lanes));
            sources.push([strip * lanes, (first - start) % 2].map(|number| number as u32));
            for (lane, column) in (0..lanes).step_by(2).zip(first..width) {
                let places = cast_slice_mut::<T, u32>(&mut tables[vector * lanes + lane..][..2]);
                places
                    .iter_mut()
                    .zip(((column - start) & !1) * words..)
                    .for_each(|(word, place)| *word = place as u32);
                for k in 0..half {
                    // The second column of a pair is divided by i.
                    let root = roots.get::<f64>(k * column) / 2.0;
                    let root = if (column - start) % 2 == 1 {
                        Complex::new(root.im, -root.re)
                    } else {
                        root
                    };
                    let table = &mut tables[(count + 2 * (k * count + vector)) * lanes + lane..];
                    [table[0], table[1], table[lanes], table[lanes + 1]] =
                        [root.re, root.re, -root.im, root.im].map(nearest);
                }
            }
        }
        let parted =
            (height * width.next_multiple_of(lanes)).max(2 * half * width).next_multiple_of(lanes);
        Ok(Self {
            kernels: kernels.real_steps(),
            across: kernels.across(width),
            height,
            width,
            sources,
            tables,
            parted_lines: try_list((0..half).map(|k| (k * count * lanes / 2) as u32))?,
            parted,
            tile_len: parted + half * count * lanes,
        })
    }

    /// Takes the bins of an inverse to the reals that the passes are to read, which it returns.
    ///
    /// # Safety
    /// The bins must be readable, and the tile must have its length.
    #[inline]
    pub unsafe fn start_inverse(&self, bins: *const T, tile: *mut T) -> *const T {
        // SAFETY: the parted lines have room for a row.
        unsafe {
            let reals = tile.add(self.parted);
            self.kernels[2].call(
                self,
                core::ptr::null(),
                bins,
                reals,
                [1, self.height * self.width / 2 + 1],
            );
            reals
        }
    }

    /// From the tile that the passes leave, where these are the starts of the lines, to the bins or the samples.
    ///
    /// # Safety
    /// The tile must have its length, and the output must be writable.
    #[inline]
    pub unsafe fn finish(
        &self,
        lines: &[u32],
        tile: *mut T,
        to: *mut T,
        ends: Ends<T>,
        ahead: &mut Prefetch,
    ) {
        let runs = [self.width, self.parted_lines.len()];
        // SAFETY: the constructor made room for the parted lines, and for their runs of bins at the start of the tile.
        unsafe {
            let parted = tile.add(self.parted);
            self.kernels[0].call(self, lines.as_ptr(), tile, parted, runs);
            self.across.call(
                parted.cast(),
                self.parted_lines.as_ptr(),
                runs[1],
                tile,
                T::one(),
                ends.scale,
                ahead,
            );
            self.kernels[1 + usize::from(ends.inverse)].call(self, lines.as_ptr(), tile, to, runs);
        }
    }
}

/// Parts the columns, takes runs of bins to their places, and takes such runs to a Hartley transform.
pub fn kernels<V: Vector, const L: usize>(token: V::Token) -> [StepFn<V::Real>; 3] {
    match const { if V::SET.looks_up() { Some(steps::<V, L> as fn(_) -> _) } else { None } } {
        Some(steps) => steps(token),
        None => unreachable!("{} takes no matrix of reals", V::SET),
    }
}

fn steps<V: Vector, const L: usize>(token: V::Token) -> [StepFn<V::Real>; 3] {
    inlined!(let alternating = move |even: f64, odd: f64| {
        let any = V::splat(token, zero());
        any.constant(even).zip_in_segments(any.constant(odd)).0
    });
    // SAFETY: each source is within a line of the tile, and the tables have each vector of each parted line.
    inlined!(let part = move |steps: &RealSteps<V::Real>, lines: *const u32, tile: *const V::Real, to: *mut V::Real, [_, half]: [usize; 2]| unsafe {
        let (height, count, tables, conjugating) = (steps.height, steps.sources.len(), steps.tables.as_ptr(), alternating(1.0, -1.0));
        let signs = conjugating.permuted(conjugating, inlined!(|lane| (lane ^ (lane / 2)) % 2));
        for (vector, &[source, is_odd]) in steps.sources.iter().enumerate() {
            let (places, signs) = (V::load(token, tables.add(vector * L)), if is_odd == 1 { signs.negated() } else { signs });
            inlined!(let line = |k: usize| V::load(token, tile.add(2 * *lines.add(k) as usize + source as usize)).looked_up(places));
            for k in 0..half {
                let (at, both) = ((k * count + vector) * L, line(if k == 0 { 0 } else { height - k }).mul_add(signs, line(k)));
                Interleaved(both).twiddled(ComplexVector::load_split(token, tables.add(count * L + 2 * at))).0.store(to.add(at));
            }
        }
    });
    // SAFETY: each run fills a vector, and it or its mirror image is within the bins.
    inlined!(let to_bins = move |steps: &RealSteps<V::Real>, _, from: *const V::Real, to: *mut V::Real, [width, half]: [usize; 2]| unsafe {
        let (height, conjugating) = (steps.height, alternating(1.0, -1.0));
        for run in 0..width / 2 + 1 {
            for k in strips_of(0..half, L / 2) {
                if run > 0 {
                    let images = V::load(token, from.add(2 * ((width - run) * half + k))) * conjugating;
                    images.reversed_pairs().store(to.add(2 * (run * height + 1 - k - L / 2)));
                }
                V::load(token, from.add(2 * (run * half + k))).store(to.add(2 * (run * height + k)));
            }
        }
        *to.add(1) = zero();
    });
    // SAFETY: each run fills a vector even without bin 0, and it and its mirror image are within the row.
    inlined!(let to_hartley = move |steps: &RealSteps<V::Real>, _, from: *const V::Real, to: *mut V::Real, [runs, each]: [usize; 2]| unsafe {
        let (height, len, signs) = (steps.height, steps.height * steps.width, alternating(-1.0, 1.0));
        for run in 0..runs {
            for k in strips_of(usize::from(run == 0)..each, L / 2) {
                let (bins, first) = (V::load(token, from.add(2 * (run * each + k))), run * height + k);
                let both = bins.swap_pairs().mul_add(signs, bins);
                let in_order = both.permuted(both, inlined!(|lane| if lane < L / 2 { 2 * lane } else { 2 * (L - lane) - 1 }));
                in_order.store_halves(to.add(first), to.add(len + 1 - first - L / 2));
            }
        }
        *to = *from;
    });
    [
        StepFn::new::<V>(token, part),
        StepFn::new::<V>(token, to_bins),
        StepFn::new::<V>(token, to_hartley),
    ]
}
