//! The convolution of one block of n complex points, whose bins are never put in order.
//!
//! A convolution is a product of polynomials modulo zⁿ − c. A complex block has c = 1, and is cyclic. A real one has 2n
//! samples, whose later half are the imaginary parts, and c = i. That is the product modulo z²ⁿ + 1, so what wraps
//! round is negated, which does no harm where it is zeros or is dropped. It takes no step between real and complex bins.
//!
//! The block is a matrix with a column to each of the L lanes. On the way down, each pass splits a remainder into those
//! modulo its factors, with the same twiddles at every site of a *group* of slots. The middle finishes a square,
//! multiplies it by the kernel's bins, and starts it back with its parts swapped, which makes a forward transform an
//! inverse. The way back is decimation in time. Both ways use the passes that every transform does.
//!
//! A *leaf* is a run of slots that fits the first cache. Each goes down and comes back before the next is begun.

pub mod ends;
pub mod middle;

use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::ops::Range;

use num_complex::Complex;

use self::ends::{END_RADIX, End, EndFn, Window};
use self::middle::{Middle, MiddleFn};
use super::passes::runs::Run;
use super::passes::{Pass, PassFn};
use super::{Butterfly, Kernels, Operation, Prefetch, SumKernels};
use crate::base::{Aligned, NoMemory, Real, try_collect};

/// The twiddles of a block. Each pass between the ends and the middle has its radix less one for each group on the way
/// down, and then as many for each site of a group on the way back.
pub struct BlockTables<T> {
    pub passes: Vec<[Vec<Complex<T>>; 2]>,
    pub last: Vec<Complex<T>>,
    /// A split vector for each slot of a leaf and, if there are several leaves, one for each of those.
    pub fine: Aligned<T>,
    pub coarse: Aligned<T>,
}

/// What a block is made of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockShape {
    pub is_real: bool,
    /// Whether the lanes are neighbouring samples of one block. Otherwise each has a block of its own.
    pub across: bool,
    /// Of the passes between the ends and the middle, on the way down.
    pub radices: smallvec::SmallVec<[u8; 16]>,
    /// The slots in the tile, and in a leaf.
    pub slots: usize,
    pub leaf: usize,
}

/// One of those passes, both ways.
struct Level<T> {
    kernels: [PassFn<T>; 2],
    /// For a leaf, or for a group if that is larger.
    runs: [Vec<Run>; 2],
    radix: usize,
    /// The slots in a group.
    span: usize,
}

pub struct FusedBlock<T> {
    pub shape: BlockShape,
    lanes: usize,
    ends: [EndFn<T>; 2],
    middles: [MiddleFn<T>; 3],
    levels: Vec<Level<T>>,
    tables: BlockTables<T>,
}

/// What is done to the slots between the first pass and the last.
#[derive(Clone, Copy)]
pub enum Trip<'a, T> {
    /// They become bins, times a scale.
    Down(T),
    /// They become the convolution with the kernel that has these bins.
    Both(&'a [T]),
    /// They become the convolution of the two that have these bins.
    Back(&'a [T], &'a [T]),
}

/// The most lanes in a vector.
pub const WIDEST: usize = 16;

#[repr(align(64))]
struct Vectors<X>(X);

/// The ends reach two buffers from one address.
fn exposed<T>(address: *mut T) -> *mut T {
    address.expose_provenance();
    address
}

/// Copies so many reals, with no call if they are a whole vector.
///
/// # Safety
/// As for any copy between places that are apart.
#[inline(always)]
unsafe fn copy_vector<T>(from: *const T, to: *mut T, len: usize) {
    let (from, to) = (from.cast::<u8>(), to.cast::<u8>());
    // SAFETY: each arm copies those reals.
    unsafe {
        match len * size_of::<T>() {
            32 => to.cast::<[u8; 32]>().write(from.cast::<[u8; 32]>().read()),
            64 => to.cast::<[u8; 64]>().write(from.cast::<[u8; 64]>().read()),
            bytes => to.copy_from_nonoverlapping(from, bytes),
        }
    }
}

impl<T: Real> Level<T> {
    fn new(
        kernels: &dyn Kernels<T>,
        radix: usize,
        span: usize,
        leaf: usize,
    ) -> Result<Self, NoMemory> {
        let (slot, stride, groups) = (2 * kernels.lanes(), span / radix, (leaf / span).max(1));
        let runs = |group_index: usize, site_index: usize| {
            // Each run is along whichever there are more of, the sites of a group or the groups.
            let mut loops = [(groups, span * slot, group_index), (stride, slot, site_index)];
            loops.rotate_left(usize::from(groups > stride));
            let [outer, inner] =
                loops.map(|(count, slot, index)| [count, slot, index].map(|x| x as u32));
            try_collect((0..outer[0]).map(|run| Run {
                count: inner[0],
                slot: run * outer[1],
                slot_step: inner[1],
                index: run * outer[2],
                index_step: inner[2],
            }))
        };
        let pass = |twiddled| {
            kernels.pass(Operation::Butterfly { family: Butterfly::Dit, radix, twiddled })
        };
        // A pass with no twiddles takes the index of its first input.
        let back = if stride == 1 { runs(span, 1)? } else { runs(0, radix - 1)? };
        Ok(Self {
            kernels: [pass(true), pass(stride > 1)],
            runs: [runs(radix - 1, 0)?, back],
            radix,
            span,
        })
    }
}

impl<T: Real> FusedBlock<T> {
    /// Panics unless the shape is whole, and the tables are for it.
    pub fn new(
        kernels: &dyn Kernels<T>,
        sums: &dyn SumKernels<T>,
        shape: BlockShape,
        tables: BlockTables<T>,
    ) -> Result<Self, NoMemory> {
        let (slots, leaf, lanes) = (shape.slots, shape.leaf, kernels.lanes());
        let (mut levels, mut span) = (Vec::new(), slots / END_RADIX);
        for (index, radix) in shape.radices.iter().map(|&radix| usize::from(radix)).enumerate() {
            let lens = tables.passes[index].each_ref().map(Vec::len);
            assert!(lens == [slots / span, span / radix].map(|sets| sets * (radix - 1)));
            assert!(span.is_multiple_of(radix) && span.max(leaf).is_multiple_of(span.min(leaf)));
            levels.push(Level::new(kernels, radix, span, leaf)?);
            span /= radix;
        }
        assert!(
            span == 1 && tables.last.len() == slots && u32::try_from(2 * lanes * slots).is_ok()
        );
        assert!(
            slots.is_multiple_of(END_RADIX)
                && (leaf == slots || (slots / END_RADIX).is_multiple_of(leaf))
        );
        let factors =
            [leaf, if leaf < slots { slots / leaf } else { 0 }].map(|count| count * 2 * lanes);
        assert!(
            !shape.across
                || leaf.is_multiple_of(8) && factors == [tables.fine.len(), tables.coarse.len()]
        );
        let (ends, middles) = (sums.block_ends(shape.is_real), sums.block_middles(shape.across));
        Ok(Self { shape, lanes, ends, middles, levels, tables })
    }

    /// In the block, and in its tile.
    pub fn reals(&self) -> usize {
        self.shape.slots * 2 * self.lanes
    }

    /// Of the first pass, and of the last.
    pub fn sites(&self) -> usize {
        self.shape.slots / END_RADIX
    }

    /// The reals in each part of the tile that can make its [trip](Self::trip) alone.
    pub fn part_len(&self) -> usize {
        self.shape.leaf.max(self.sites()) * 2 * self.lanes
    }

    /// Runs some sites of the first pass.
    ///
    /// # Safety
    /// The window must be readable. The tile must be long enough, and nothing else may use the slots of those sites.
    pub unsafe fn first_pass(&self, from: &Window<T>, tile: *mut T, sites: Range<usize>) {
        // SAFETY: these are its conditions.
        unsafe { self.end(false, from, tile, sites) };
    }

    /// Runs some sites of the last pass, and tells whether their outputs are sure to be finite.
    ///
    /// # Safety
    /// The window must be writable, and within the block. The tile must be long enough.
    pub unsafe fn last_pass(&self, tile: *const T, to: &Window<T>, sites: Range<usize>) -> bool {
        // SAFETY: these are its conditions, since the last pass only reads the tile.
        unsafe { self.end(true, to, tile.cast_mut(), sites) }
    }

    /// A site that has a vector which is only partly in the window is done by itself, on a copy.
    #[inline(always)]
    unsafe fn end(
        &self,
        is_last: bool,
        Window { start, valid }: &Window<T>,
        tile: *mut T,
        sites: Range<usize>,
    ) -> bool {
        let (lanes, all, kernel) = (self.lanes, self.sites(), self.ends[usize::from(is_last)]);
        assert!(sites.start <= sites.end && sites.end <= all);
        let site_step = if self.shape.is_real { lanes } else { 2 * lanes };
        let steps = [
            site_step,
            all * site_step,
            if self.shape.is_real { END_RADIX * all * lanes } else { lanes },
        ];
        let whole = (valid.start + lanes - 1) & !(lanes - 1)..valid.end & !(lanes - 1);
        let (mut outside, mut is_finite) = (Vectors([T::zero(); WIDEST]), true);
        let of_site = |site: usize| End {
            slot: tile.wrapping_add(site * 2 * lanes),
            stride: all,
            twiddles: self.tables.last.as_ptr().wrapping_add(site * END_RADIX),
            sites: 1,
            whole: exposed(start.re.wrapping_add(whole.start - valid.start)),
            len: whole.len() * size_of::<T>(),
            outside: core::ptr::null_mut(),
            offset: (site * site_step).wrapping_sub(whole.start).wrapping_mul(size_of::<T>()),
            steps: steps.map(|step| step * size_of::<T>()),
        };
        // SAFETY: the constructor checked the twiddles. Each copy is of a part of the window that is within one vector.
        unsafe {
            let mut odd = [valid.start, valid.end]
                .map(|edge| if edge & (lanes - 1) == 0 { all } else { edge / site_step % all });
            odd.sort_unstable();
            let mut next = sites.start;
            for site in odd.into_iter().chain([all]) {
                if next < site.min(sites.end) {
                    let end = End {
                        sites: site.min(sites.end) - next,
                        outside: exposed(outside.0.as_mut_ptr()),
                        ..of_site(next)
                    };
                    kernel.call(&end, &mut is_finite);
                }
                if site >= sites.end {
                    break;
                } else if site < next {
                    continue;
                }
                next = site + 1;
                let mut copy = MaybeUninit::<Vectors<[T; 2 * END_RADIX * WIDEST]>>::uninit();
                let (copy, bytes) =
                    (exposed(copy.as_mut_ptr().cast::<T>()), lanes * size_of::<T>());
                let end = End {
                    whole: copy,
                    len: usize::MAX,
                    offset: 0,
                    steps: [0, 2 * bytes, bytes],
                    ..of_site(site)
                };
                if is_last {
                    kernel.call(&end, &mut is_finite);
                }
                for index in 0..2 * END_RADIX {
                    let first = site * site_step + index / 2 * steps[1] + index % 2 * steps[2];
                    let part = first.max(valid.start)..valid.end.min(first + lanes);
                    let vector = copy.add(index * lanes);
                    if !is_last && part.len() < lanes {
                        copy_vector(outside.0.as_ptr(), vector, lanes);
                    }
                    if !part.is_empty() {
                        let (own, copy) = (
                            start.re.add(part.start - valid.start),
                            vector.add(part.start - first),
                        );
                        let (from, to) = if is_last { (copy, own) } else { (own, copy) };
                        copy_vector(from, to, part.len());
                    }
                }
                if !is_last {
                    kernel.call(&end, &mut is_finite);
                }
            }
        }
        is_finite
    }

    /// Takes whole [parts](Self::part_len) of the tile, which start so many reals into it. Panics if they are not, or
    /// any bins are not a whole block's.
    pub fn trip(&self, trip: Trip<'_, T>, parts: &mut [T], first: usize, ahead: &mut Prefetch) {
        let (slot, leaf, end) = (2 * self.lanes, self.shape.leaf, first + parts.len());
        assert!(
            parts.len() == self.reals() && first == 0
                || end <= self.reals() && [first, end].map(|at| at % self.part_len()) == [0; 2]
        );
        let tile = parts.as_mut_ptr().wrapping_sub(first);
        let whole = |bins: &[T]| bins[..self.reals()].as_ptr();
        let (which, from, response, scale) = match trip {
            Trip::Down(scale) => (0, tile.cast_const(), tile.cast_const(), scale),
            Trip::Back(bins, response) => (1, whole(bins), whole(response), T::one()),
            Trip::Both(response) => (2, tile.cast_const(), whole(response), T::one()),
        };
        let BlockTables { passes, fine, coarse, .. } = &self.tables;
        let mut start = first >> slot.ilog2();
        while start * slot < end {
            let run = |level: &Level<T>, way: usize, first: usize, twiddles: *const Complex<T>| {
                let (stride, slots) = (level.span / level.radix, tile.wrapping_add(first * slot));
                let pass = Pass {
                    runs: &level.runs[way][..],
                    sites: &[],
                    stride,
                    apart: stride,
                    twiddles,
                };
                // SAFETY: the runs cover this leaf, or the group that has it, and those have their twiddles.
                unsafe {
                    level.kernels[way].call(
                        &pass,
                        slots,
                        slot as isize,
                        slots,
                        &mut Prefetch::none(),
                    )
                };
            };
            for (level, [twiddles, _]) in self.levels.iter().zip(passes).filter(|_| which != 1) {
                if level.span <= leaf || start.is_multiple_of(level.span) {
                    run(
                        level,
                        0,
                        start,
                        twiddles[start / level.span * (level.radix - 1)..].as_ptr(),
                    );
                }
            }
            let coarse = if coarse.is_empty() {
                core::ptr::null()
            } else {
                coarse[start / leaf * slot..].as_ptr()
            };
            let at = start * slot;
            let middle = Middle {
                slots: leaf,
                fine: fine.as_ptr(),
                coarse,
                response: response.wrapping_add(at),
                scale,
            };
            // SAFETY: the leaf is within the parts and the bins, and the constructor checked its twiddles.
            unsafe {
                self.middles[which].call(
                    &middle,
                    from.wrapping_add(at),
                    tile.wrapping_add(at),
                    ahead,
                )
            };
            start += leaf;
            for (level, [_, twiddles]) in
                self.levels.iter().zip(passes).rev().filter(|_| which != 0)
            {
                if level.span <= leaf || start.is_multiple_of(level.span) {
                    run(level, 1, start - level.span.max(leaf), twiddles.as_ptr());
                }
            }
        }
    }
}
