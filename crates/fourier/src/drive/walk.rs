//! Follows a plan's steps through the caller's memory.
//!
//! Every function here has the conditions of [`Runnable::run`](super::Runnable::run), for the part of the
//! arrays that its call has. Only the router makes steps, and a step's loops and lines are the
//! problem's own axes, each once. So it stays within the arrays, and no two of its indices have an
//! element of the output in common, which is what lets threads share them.

#![allow(unsafe_code, reason = "a slice over a strided array would alias its neighbours")]

use core::ops::Range;
use core::slice::{from_raw_parts, from_raw_parts_mut};

use super::program::Driver;
use super::{Call, Columns, Data, Program, Rows, Workspace};
use crate::base::{Element, Form, Real};
use crate::kernels::{
    BLOCK_SIDE, Ends, Lines, Place, Precision, Repeats, RowKernel, SelectWeighing, Transfer,
};
use crate::plan::{Access, AxisLines, Buffer, Chunks, Copies, Job, Loop, Step};
use crate::simd::inlined;

/// The lines that a step reads, which is side 0, or writes: so many along one of its loops, from `first`.
///
/// # Safety
/// If it has a window, `weights` must be the place of that.
#[inline(always)]
pub unsafe fn lines_of<T: Real>(
    lines: &AxisLines,
    side: usize,
    along: &Loop,
    count: usize,
    [first, weights]: [Place<T>; 2],
) -> Lines<'static, T> {
    let (element, len) = lines.line.sides()[side];
    let len = if lines.packing.is_some() { lines.line.len } else { len };
    let window = lines.window.filter(|_| element == Element::Real);
    // SAFETY: this is the condition above.
    let weights = window.map_or(&[][..], |len| unsafe { from_raw_parts(weights.re, len) });
    let (form, step, lane_step) =
        (lines.forms[side], lines.strides[side], along.strides_in(lines.buffers)[side]);
    Lines { first, form, len: window.unwrap_or(len), step, count, lane_step, weights }
}

impl<T: Precision> Call<T> {
    /// The same, from that index of a loop on.
    #[inline]
    fn moved(&self, along: &Loop, index: usize) -> Self {
        let place = |buffer: usize| {
            self.places[buffer].moved(along.strides[buffer].wrapping_mul(index as isize))
        };
        Self { places: [0, 1, 2].map(place), ..*self }
    }

    #[inline(always)]
    unsafe fn lines(
        &self,
        lines: &AxisLines,
        side: usize,
        along: &Loop,
        count: usize,
    ) -> Lines<'static, T> {
        // SAFETY: a call on a problem with a window has its weights.
        unsafe {
            lines_of(
                lines,
                side,
                along,
                count,
                [self.places[lines.buffers[side] as usize], self.window],
            )
        }
    }

    #[inline(always)]
    unsafe fn transfer(
        &self,
        lines: &AxisLines,
        along: &Loop,
        count: usize,
    ) -> Transfer<'static, T> {
        // SAFETY: a step's lines are within the arrays, and are written where they are read or apart from that.
        unsafe {
            Transfer::new(self.lines(lines, 0, along, count), self.lines(lines, 1, along, count))
        }
    }
}

impl<T: Precision> Program<T> {
    pub(super) unsafe fn walk(&self, steps: &[Step], call: &Call<T>, mut work: Workspace<'_, T>) {
        for Step { loops, job } in steps {
            let (innermost, outer) = loops.split_first().expect("a step has a loop");
            let count = outer.iter().map(|along| along.len_for(call.count)).product();
            work.share_or_lend(work.scratch.len(), count, |mut index, work| {
                let mut call = *call;
                for along in outer {
                    let len = along.len_for(call.count);
                    // A division takes as long as a short transform.
                    let (rest, digit) =
                        if index < len { (0, index) } else { (index / len, index % len) };
                    (index, call) = (rest, call.moved(along, digit));
                }
                // SAFETY: the call was moved to an index within each outer loop.
                unsafe {
                    match job {
                        Job::Chunks(chunks) => self.chunks(chunks, innermost, &call, work),
                        Job::Lines(lines) => self.along_axis(lines, innermost, &call, work),
                        &Job::Blocks(plan) => match &self.drivers[plan] {
                            Driver::Blocks(kernel) => as_blocks(kernel, innermost, &call, work),
                            _ => unreachable!("blocks have their own kind of line plan"),
                        },
                    }
                }
            });
        }
    }

    unsafe fn chunks(
        &self,
        chunks: &Chunks,
        along: &Loop,
        call: &Call<T>,
        mut work: Workspace<'_, T>,
    ) {
        let (&Chunks { at_once, spare_len, ref steps }, len) = (chunks, along.len_for(call.count));
        let count = if len <= at_once { 1 } else { len.div_ceil(at_once) };
        work.share_or_lend(work.scratch.len(), count, |index, mut work| {
            let mut call = call.moved(along, index * at_once);
            call.count = at_once.min(len - index * at_once);
            if spare_len > 0 {
                let (spare, rest) = work.take(spare_len);
                (call.places[Buffer::Spare as usize], work) =
                    (Place::new(spare.as_mut_ptr()), rest);
            }
            // SAFETY: the chunk ends within the loop, and the spare has room for a whole one.
            unsafe { self.walk(steps, &call, work) }
        });
    }

    unsafe fn along_axis(
        &self,
        lines: &AxisLines,
        along: &Loop,
        call: &Call<T>,
        mut work: Workspace<'_, T>,
    ) {
        let direction = lines.packing.and(lines.line.real).unwrap_or(call.ends.direction());
        let ends = Ends::new(direction, if lines.scales { call.ends.scale } else { T::one() });
        let count = along.len_for(call.count);
        // SAFETY: `Router::lines_along` gave the lines an access that suits their strides.
        unsafe {
            match (&self.drivers[lines.plan], &lines.access) {
                (Driver::Rows(driver), Access::Rows) => {
                    driver.run(call.transfer(lines, along, count), ends, work)
                }
                (Driver::Rows(driver), Access::Tiles(copies)) => {
                    in_tiles(driver, lines, copies, along, &Call { ends, ..*call }, work)
                }
                (Driver::Rows(driver), Access::Copies(copies))
                    if call.weighing.is_some_and(|select| {
                        as_weighed(
                            driver,
                            select,
                            lines,
                            [&copies.abreast, along],
                            &Call { ends, ..*call },
                            work.reborrow(),
                        )
                    }) => {}
                (Driver::Rows(driver), Access::Copies(copies)) => by_copies(
                    driver,
                    lines,
                    copies,
                    (along, 0..count),
                    &Call { ends, ..*call },
                    work,
                ),
                (Driver::Columns(driver), Access::Columns(abreast)) => {
                    as_columns(driver, lines, abreast, along, &Call { ends, ..*call }, work)
                }
                _ => unreachable!("an access has its own kind of line plan"),
            }
        }
    }
}

impl<T: Precision> Rows<T> {
    /// # Safety
    /// So many packed rows must be readable at the first, and writable at the second. The two must be the same or apart.
    #[inline]
    pub(super) unsafe fn run_packed(
        &self,
        [from, to]: [*mut T; 2],
        count: usize,
        ends: Ends<T>,
        work: Workspace<'_, T>,
    ) {
        let line = self.line.going(ends.direction());
        let (extent, forms, sides) = (line.extent(), line.forms(), line.sides());
        // SAFETY: these are those rows, and in place only the output is made a slice.
        unsafe {
            if count == 1 {
                let separate_input =
                    (from != to).then(|| from_raw_parts(from.cast_const(), extent.input));
                return self.run_row(
                    Data { separate_input, output: from_raw_parts_mut(to, extent.output) },
                    ends,
                    work,
                );
            }
            self.run(
                Transfer::new(
                    Lines::rows(from, forms[0], sides[0].1, count),
                    Lines::rows(to, forms[1], sides[1].1, count),
                ),
                ends,
                work,
            );
        }
    }
}

/// Takes windowed rows with no copy, if their kernel can weigh them, and returns whether it did. The bits are the same.
unsafe fn as_weighed<T: Precision>(
    driver: &Rows<T>,
    select: SelectWeighing<T>,
    lines: &AxisLines,
    loops: [&Loop; 2],
    call: &Call<T>,
    work: Workspace<'_, T>,
) -> bool {
    let count = loops[0].len_for(call.count);
    let is_alone = work.helpers.is_none() && loops[1].len_for(call.count) == 1;
    driver.kernel_for(count).filter(|_| is_alone).is_some_and(|kernel| {
        // SAFETY: these are all the step's lines.
        let rows = &mut unsafe { call.transfer(lines, loops[0], count) };
        kernel.try_weighed(select, rows, call.ends, work.scratch, work.streaming)
    })
}

unsafe fn as_blocks<T: Precision>(
    kernel: &RowKernel<T>,
    along: &Loop,
    call: &Call<T>,
    mut work: Workspace<'_, T>,
) {
    let [from, to] = [0, 1].map(|side| {
        let blocks = Lines::rows(
            call.places[side].re,
            Form::Real,
            BLOCK_SIDE * BLOCK_SIDE,
            along.len_for(call.count),
        );
        Lines { lane_step: along.strides[side], ..blocks }
    });
    // SAFETY: `Router::blocks` found each block to be packed.
    let (pieces, ends) =
        (unsafe { Transfer::new(from, to) }.bands(work.per_piece(from.len), 1), call.ends);
    work.share(0, pieces, |mut blocks, work| kernel.run(&mut blocks, ends, work.scratch, false));
}

unsafe fn as_columns<T: Precision>(
    driver: &Columns<T>,
    lines: &AxisLines,
    abreast: &Loop,
    along: &Loop,
    call: &Call<T>,
    mut work: Workspace<'_, T>,
) {
    let (width, count) = (abreast.len_for(call.count), along.len_for(call.count));
    if work.helpers.is_none() {
        let (kernel, ends) = driver.0.get(call.ends);
        let repeats = Repeats { count, distances: along.strides_in(lines.buffers) };
        // SAFETY: the repeats are the columns at each index. A call for each could cost more than its arithmetic.
        return unsafe {
            kernel.run_repeated(
                &mut call.transfer(lines, abreast, width),
                repeats,
                ends,
                work.scratch,
            )
        };
    }
    work.share_or_lend(driver.scratch_len(), count, |index, work| {
        // SAFETY: the index is within its loop.
        driver.run(
            unsafe { call.moved(along, index).transfer(lines, abreast, width) },
            call.ends,
            work,
        );
    });
}

/// Tiles take as many of the rows as they are worth, and the rest are copied.
unsafe fn in_tiles<T: Precision>(
    driver: &Rows<T>,
    lines: &AxisLines,
    copies: &Copies,
    along: &Loop,
    call: &Call<T>,
    mut work: Workspace<'_, T>,
) {
    let (count, channels) = (along.len_for(call.count), copies.abreast.len);
    let tiled = if channels > 1 { driver.division.in_full_tiles() } else { driver.division }
        .rows_in_tiles(count);
    // SAFETY: `Router::lines_along` found that a row's channels, together, have no gaps.
    unsafe {
        if tiled > 0 {
            let [from, to] = [0, 1].map(|side| {
                let rows = call.lines(lines, side, along, tiled);
                Lines { len: rows.len * channels, step: rows.form.unit_stride(), ..rows }
            });
            driver.run_in_tiles(
                Transfer::new(from, to),
                channels > 1 || lines.forms.contains(&Form::Split),
                call.ends,
                work.reborrow(),
            );
        }
        by_copies(driver, lines, copies, (along, tiled..count), call, work);
    }
}

/// Takes a few lines along `abreast`, for a few of those indices (*groups*) of `along`, as packed rows.
unsafe fn by_copies<T: Precision>(
    driver: &Rows<T>,
    lines: &AxisLines,
    copies: &Copies,
    (along, indices): (&Loop, Range<usize>),
    call: &Call<T>,
    mut work: Workspace<'_, T>,
) {
    let (abreast, all_abreast) = (&copies.abreast, copies.abreast.len_for(call.count));
    let across = all_abreast.div_ceil(copies.width);
    let [near, far] = [abreast.strides_in(lines.buffers), along.strides_in(lines.buffers)];
    // The first line of each side, as the caller has it and as a packed row.
    // SAFETY: the step has a line.
    let given = unsafe { [call.lines(lines, 0, abreast, 1), call.lines(lines, 1, abreast, 1)] };
    let packed = lines
        .line
        .sides()
        .map(|(element, len)| Lines::rows(core::ptr::null(), element.form(), len, 1));
    let count = indices.len().div_ceil(copies.groups) * across;
    work.share_or_lend(work.scratch.len(), count, |index, work| {
        let (group, line) = if across == 1 { (index, 0) } else { (index / across, index % across) };
        let (group, line) = (indices.start + group * copies.groups, line * copies.width);
        let groups = copies.groups.min(indices.end - group);
        let width = copies.width.min(all_abreast - line);
        let first = |side: usize| {
            given[side].first.moved(group as isize * far[side] + line as isize * near[side])
        };
        // With one line in each group, one copy takes them all.
        let (nearest, width, groups) =
            if width == 1 { (&far, groups, 1) } else { (&near, width, groups) };

        let streaming = work.streaming && indices.len() * all_abreast > copies.most_unfetched;
        let (input, work) = work.take(copies.lens[0]);
        let (output, work) = work.take(if copies.in_place { 0 } else { copies.lens[1] });
        let input = input.as_mut_ptr();
        let own = [input, if copies.in_place { input } else { output.as_mut_ptr() }];
        inlined!(let copy = |side: usize| {
            let joined = if copies.joins_groups { groups } else { 1 };
            for group in 0..if copies.is_copied(side) { if copies.joins_groups { 1 } else { groups } } else { 0 } {
                let first =  first(side).moved(group as isize * far[side]);
                let given = Lines { first, len: given[side].len * joined, count: width, lane_step: nearest[side], ..given[side] };
                let rows = own[side].wrapping_add(group * width * packed[side].reals());
                // SAFETY: the lines end within both loops, and `lens` has room for the most there can be.
                unsafe {
                    match lines.packing.filter(|_| packed[side].form != Form::Real) {
                        Some(packing) => driver.kernels.move_bins(packing, &given, rows, side == 0),
                        None => driver.kernels.copy(&given, rows, packed[side].len * joined, side == 0),
                    }
                }
            }
        });
        inlined!(let rows = |side: usize| {
            let first = if copies.is_copied(side) { Place::new(own[side]) } else { first(side) };
            Lines { first, count: groups * width, ..packed[side] }
        });
        copy(0);
        // SAFETY: each side is a copy of these lines, or `Router::copies` found them to be packed.
        driver.run(
            unsafe { Transfer::new(rows(0), rows(1)) },
            call.ends,
            Workspace { streaming, ..work },
        );
        copy(1);
    });
}
