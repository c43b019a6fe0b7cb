//! Any transform, from a library that has only those of contiguous rows.
//!
//! Its users would do the same: copy a few columns into rows that stay in the cache, transform those
//! and copy them back. On several threads, each takes a share of the rows or columns.

#![allow(unsafe_code, reason = "threads write to interleaved columns")]

use std::ops::Range;

use anyhow::Result;
use fourier::internal::{Aligned, Data};
use rayon::prelude::*;
use suites::{Arrays, Kind};

use super::lines::{Line, Rows};
use crate::jobs::{Precise, Transforms};
use crate::runner::Runner;

type Planner<'a, T> = &'a dyn Fn(Line) -> Result<Box<dyn Rows<T>>>;

/// The last axis goes from the input to the output, and the others are in place there. A real inverse
/// must do the others first, so it works in a copy if its input is to be kept.
pub fn get_ready<T: Precise>(
    threads: usize,
    job: &Transforms<T>,
    plan: Planner<'_, T>,
) -> Result<Runner<Transforms<T>>> {
    let (call, [input, output], last) = (job.call, &job.arrays, job.sides().len());
    let axis = |axis: usize, arrays, in_place| {
        let kind = if call.is_real() && axis < last { Kind::Complex } else { call.kind };
        let line = Line { len: job.shape[axis - 1], kind, direction: job.direction, in_place };
        Axis::new(line, axis, arrays, threads, plan)
    };
    let in_turn = |axes: &mut [Axis<T>], mut data: Data<'_, T>| {
        axes.iter_mut().try_for_each(|axis| {
            axis.run(data.reborrow())?;
            data.separate_input = None;
            anyhow::Ok(())
        })
    };
    let mut along_last = axis(last, [input, output], call.in_place)?;
    if !(call.is_real() && call.inverse && last > 1) {
        let others = (1..last).rev().map(|other| axis(other, [output; 2], true));
        let mut axes = [Ok(along_last)].into_iter().chain(others).collect::<Result<Vec<_>>>()?;
        return Ok(Transforms::runner(move |data| in_turn(&mut axes, data)));
    }
    let others = (1..last).map(|other| axis(other, [input; 2], call.in_place || other > 1));
    let mut others = others.collect::<Result<Vec<_>>>()?;
    let mut copy = Aligned::zeros(if call.in_place { 0 } else { input.reals() })?;
    Ok(Transforms::runner(move |mut data| match data.separate_input {
        Some(bins) => {
            in_turn(&mut others, Data::new(bins, &mut copy))?;
            along_last.run(Data::new(&copy, data.output))
        }
        None => in_turn(&mut others, data.reborrow()).and_then(|()| along_last.run(data)),
    }))
}

/// The columns that are copied at a time: a cache line or two of each row.
const STRIP: usize = 8;
/// A few shares for each thread even out their speeds.
const SHARES_PER_THREAD: usize = 4;

struct Axis<T> {
    lines: Lines,
    workers: Vec<Worker<T>>,
}

/// The lines along one axis, in blocks. Each pair is for the input and the output, and counts reals.
struct Lines {
    line: Line,
    /// The length of each buffer.
    reals: [usize; 2],
    starts: [Vec<usize>; 2],
    /// The lines in a block. They are side by side if there are steps, and otherwise whole rows.
    width: usize,
    /// From one element of a line to the next, if they are not neighbours.
    steps: Option<[usize; 2]>,
    parts: [usize; 2],
}

struct Worker<T> {
    rows: Box<dyn Rows<T>>,
    /// A strip's lines before and after, each a `pitch` from the last.
    copies: [Aligned<T>; 2],
    pitch: usize,
}

#[derive(Clone, Copy)]
struct Pointers<T>(*const T, *mut T);

// SAFETY: workers use them only for separate strips.
unsafe impl<T> Sync for Pointers<T> {}

impl Lines {
    fn new(line: Line, axis: usize, arrays: [&Arrays; 2]) -> Self {
        let (shape, last) = (&arrays[0].shape, arrays[0].shape.len() - 1);
        let is_packed = |arrays: &Arrays, room| arrays.strides[last - 1] * arrays.parts == room;
        // Packed lines make one block with their neighbours, and padded ones do not.
        let in_a_block = if axis == last {
            let extent = line.extent();
            let packed = is_packed(arrays[0], extent.input) && is_packed(arrays[1], extent.output);
            if packed { 0..last } else { last..last }
        } else {
            let packed = arrays.iter().all(|arrays| is_packed(arrays, shape[last] * arrays.parts));
            if packed { axis + 1..last + 1 } else { last..last + 1 }
        };
        let others = (0..=last).filter(|other| *other != axis && !in_a_block.contains(other));
        Self {
            line,
            reals: arrays.map(Arrays::reals),
            starts: arrays.map(|arrays| arrays.starts(others.clone())),
            width: shape[in_a_block.clone()].iter().product(),
            steps: (axis < last).then(|| arrays.map(|arrays| arrays.strides[axis] * arrays.parts)),
            parts: arrays.map(|arrays| arrays.parts),
        }
    }

    /// A strip is what a worker takes at a time: some columns, or one row.
    fn strips_in_a_block(&self) -> usize {
        if self.steps.is_some() { self.width.div_ceil(STRIP) } else { self.width }
    }

    fn strips(&self) -> usize {
        self.starts[0].len() * self.strips_in_a_block()
    }
}

impl<T: Precise> Axis<T> {
    fn new(
        line: Line,
        axis: usize,
        arrays: [&Arrays; 2],
        threads: usize,
        plan: Planner<'_, T>,
    ) -> Result<Self> {
        let lines = Lines::new(line, axis, arrays);
        let shares = if threads == 1 { 1 } else { SHARES_PER_THREAD * threads };
        // An odd number of cache lines, so that the lines of a strip do not evict one another.
        let longest = line.used().input.max(line.used().output);
        let pitch = lines.steps.map_or(0, |_| longest.next_multiple_of(32) + 64 / size_of::<T>());
        let worker = |_| {
            let copy = || Aligned::zeros(STRIP.min(lines.width) * pitch);
            let rows = plan(Line { in_place: line.in_place && lines.steps.is_none(), ..line })?;
            Ok(Worker { rows, copies: [copy()?, copy()?], pitch })
        };
        let workers = (0..shares.min(lines.strips())).map(worker).collect::<Result<_>>()?;
        Ok(Self { lines, workers })
    }

    fn run(&mut self, data: Data<'_, T>) -> Result<()> {
        let (lines, strips) = (&self.lines, self.lines.strips());
        assert_eq!([data.input().len(), data.output.len()], lines.reals);
        assert_eq!(data.separate_input.is_none(), lines.line.in_place);
        let (to, share) = (data.output.as_mut_ptr(), strips.div_ceil(self.workers.len()));
        let pointers = &Pointers(data.separate_input.map_or(to.cast_const(), <[T]>::as_ptr), to);
        let transform = match (lines.steps, lines.parts) {
            (None, _) => Worker::rows,
            (_, [1, 1]) => Worker::columns::<1, 1>,
            (_, [1, _]) => Worker::columns::<1, 2>,
            (_, [_, 1]) => Worker::columns::<2, 1>,
            _ => Worker::columns::<2, 2>,
        };
        // SAFETY: the buffers were just checked, and each worker has its own strips.
        let work = |(index, worker)| unsafe {
            transform(worker, lines, *pointers, index * share..strips.min((index + 1) * share))
        };
        match &mut self.workers[..] {
            [only] => work((0, only)),
            workers => workers.par_iter_mut().enumerate().try_for_each(work),
        }
    }
}

impl<T: Precise> Worker<T> {
    /// The rows of a block go to the library in one call.
    ///
    /// # Safety
    /// Both buffers must have these strips, and nothing else may be using them.
    unsafe fn rows(
        &mut self,
        Lines { line, starts, width, .. }: &Lines,
        Pointers(from, to): Pointers<T>,
        strips: Range<usize>,
    ) -> Result<()> {
        // There is one block, or else a block for each row.
        let (blocks, rows) = if *width == 1 { (strips, 0..1) } else { (0..1, strips) };
        let (before, all) = (line.extent() * rows.start, line.extent() * rows.len());
        for block in blocks.filter(|_| !rows.is_empty()) {
            // SAFETY: these are the caller's rows, and the input is borrowed only if it is separate.
            (self.rows)(unsafe {
                let from = from.add(starts[0][block] + before.input);
                let to = to.add(starts[1][block] + before.output);
                let input = (!line.in_place).then(|| std::slice::from_raw_parts(from, all.input));
                Data {
                    separate_input: input,
                    output: std::slice::from_raw_parts_mut(to, all.output),
                }
            })?;
        }
        Ok(())
    }

    /// Each element of the input is `N` reals, and each of the output `M`.
    ///
    /// # Safety
    /// As for [`Worker::rows`].
    unsafe fn columns<const N: usize, const M: usize>(
        &mut self,
        lines: &Lines,
        Pointers(from, to): Pointers<T>,
        strips: Range<usize>,
    ) -> Result<()> {
        let (Self { rows, copies: [before, after], pitch }, used) = (self, lines.line.used());
        let ([step, to_step], in_a_block) =
            (lines.steps.unwrap_or_default(), lines.strips_in_a_block());
        for strip in strips {
            let (block, first) = (strip / in_a_block, strip % in_a_block * STRIP);
            let count = STRIP.min(lines.width - first);
            // SAFETY: these are the caller's strips, and each copy has room for `count` lines.
            unsafe {
                let from = from.add(lines.starts[0][block] + first * N).cast::<[T; N]>();
                let copy = before.as_mut_ptr().cast();
                transpose(from, [step / N, 1], copy, [1, *pitch / N], [used.input / N, count]);
                for (before, after) in
                    before.chunks(*pitch).zip(after.chunks_mut(*pitch)).take(count)
                {
                    rows(Data::new(&before[..used.input], &mut after[..used.output]))?;
                }
                let to = to.add(lines.starts[1][block] + first * M).cast::<[T; M]>();
                let copy = after.as_ptr().cast();
                transpose(copy, [1, *pitch / M], to, [to_step / M, 1], [used.output / M, count]);
            }
        }
        Ok(())
    }
}

/// Copies a matrix between two pairs of strides. The usual widths get loops that unroll.
///
/// # Safety
/// Every element must be within both buffers.
#[inline(always)]
unsafe fn transpose<X: Copy>(
    from: *const X,
    from_strides: [usize; 2],
    to: *mut X,
    to_strides: [usize; 2],
    [height, width]: [usize; 2],
) {
    macro_rules! copy {
        ($width:expr) => {
            for row in 0..height {
                for column in 0..$width {
                    let at = |[down, across]: [usize; 2]| row * down + column * across;
                    // SAFETY: the caller's matrix.
                    unsafe { *to.add(at(to_strides)) = *from.add(at(from_strides)) };
                }
            }
        };
    }
    match width {
        2 => copy!(2),
        3 => copy!(3),
        4 => copy!(4),
        STRIP => copy!(STRIP),
        _ => copy!(width),
    }
}
