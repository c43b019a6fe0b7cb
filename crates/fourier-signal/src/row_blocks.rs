//! Giving the rows of a signal to a job, a block at a time.
//!
//! The job sees packed rows in the middle of the range. Rows that are so already are used where they lie. Any
//! others are copied, and each is scaled by its own power of two, so that none affects another.

use std::sync::OnceLock;

use bytemuck::{Pod, cast_slice_mut};
use fourier_simd::Isa;

use crate::range::{Parts, Shift, excess, is_below_loud, peak};
use crate::spare::{Spare, room_for_all, take};
use crate::steps::{gather, scatter};
use crate::{Channels, Error, Float, nearest, widened};

/// The longest rows that go to a transform together, so that each takes a lane.
const LONGEST_BATCHED: usize = 512;
/// About how many samples a block of such rows has.
const BLOCK_SAMPLES: usize = 4096;
/// The most lanes that a vector has.
const LANES: usize = 16;

/// Transforms for a few rows and for a batch. Each is made when it is first needed.
#[derive(Clone, Debug)]
pub struct Plans<P>([OnceLock<P>; 2]);

impl<P> Plans<P> {
    pub fn new() -> Self {
        Self([OnceLock::new(), OnceLock::new()])
    }

    /// Those for so many rows. `make` takes the number of rows to plan for.
    #[inline]
    pub fn get(
        &self,
        rows: usize,
        make: impl FnOnce(usize) -> Result<P, fourier::Error>,
    ) -> Result<&P, Error> {
        let (kept, rows) = if rows < LANES / 2 { (&self.0[0], 1) } else { (&self.0[1], LANES) };
        match kept.get() {
            Some(plans) => Ok(plans),
            None => Ok(make(rows).map(|plans| kept.get_or_init(|| plans))?),
        }
    }
}

/// The lengths and the layout of a job's rows, and its working memory.
#[derive(Clone, Debug)]
pub struct RowBlocks<T: Float> {
    /// The elements in a row of the input, and of the output.
    pub lens: [usize; 2],
    pub channels: Channels,
    /// The job's results are to be multiplied by 2 to this.
    pub gain: i32,
    pub isa: Isa,
    /// The most rows in a block.
    block: usize,
    spare: Spare<T>,
}

impl<T: Float> RowBlocks<T> {
    /// Neither length may be 0.
    pub fn new(from: usize, to: usize) -> Self {
        let block = match from.max(to) {
            len @ ..=LONGEST_BATCHED => (BLOCK_SAMPLES / len).next_multiple_of(LANES),
            _ => 1,
        };
        let (channels, isa, spare) = (Channels::ONE, Isa::best(), Spare::default());
        Self { lens: [from, to], channels, gain: 0, isa, block, spare }
    }

    /// Calls `job` with a number of rows, their input, their output, and `work_len` reals for each. Returns
    /// whether any row had to be scaled.
    #[inline]
    pub fn run<X: Parts<T> + Pod, Y: Parts<T> + Pod>(
        &self,
        input: &[X],
        output: &mut [Y],
        work_len: usize,
        job: impl Fn(usize, &[X], &mut [Y], &mut [T]) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let ([from, to], count) = (self.lens, self.channels.count());
        let samples = self.channels.samples(input.len())?;
        let each = if samples == from { 1 } else { samples / from };
        if each * from != samples {
            return Err(Error::PartialRow { len: samples, row_len: from });
        }
        let rows = each.saturating_mul(count);
        Error::unless_len("output", output, rows.saturating_mul(to))?;

        let ([step, channel_step], mut first) = (self.channels.steps(samples), 0);
        if self.gain == 0 && step == 1 && (count == 1 || channel_step == samples) {
            self.spare.lend(rows.min(self.block) * work_len, |work| {
                while first < rows {
                    let block = self.block.min(rows - first);
                    let input = &input[first * from..][..block * from];
                    if !self.is_ordinary(input) {
                        break;
                    }
                    let output = &mut output[first * to..][..block * to];
                    job(block, input, output, &mut work[..block * work_len])?;
                    first += block;
                }
                Ok(())
            })?;
        }
        if first == rows {
            return Ok(false);
        }
        self.run_copies(input, output, [first, each], work_len, job)
    }

    /// Whether no row needs scaling. One look at the block finds loud rows, and one sample shows that most are
    /// not faint.
    #[inline]
    fn is_ordinary<X: Parts<T>>(&self, block: &[X]) -> bool {
        let fits = |size: f64| excess::<T>(size) == 0;
        let row_fits = |row: &[X]| {
            let sample = widened(row[row.len() / 2].parts()[0]);
            (sample != 0.0 && fits(sample)) || fits(peak(self.isa, row))
        };
        is_below_loud(self.isa, block) && block.chunks(self.lens[0]).all(row_fits)
    }

    /// Runs the rows from `first` on, where a channel has `each`.
    #[inline(never)]
    fn run_copies<X: Parts<T> + Pod, Y: Parts<T> + Pod>(
        &self,
        input: &[X],
        output: &mut [Y],
        [first, each]: [usize; 2],
        work_len: usize,
        job: impl Fn(usize, &[X], &mut [Y], &mut [T]) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let ([from, to], rows) = (self.lens, each * self.channels.count());
        let steps = [self.channels.steps(each * from), self.channels.packed().steps(each * to)];
        let start = |side: usize, row: usize| {
            row % each * self.lens[side] * steps[side][0] + row / each * steps[side][1]
        };
        let reals = [from * size_of::<X>(), to * size_of::<Y>()].map(|size| size / size_of::<T>());
        let lens = [reals[0], reals[1], work_len, 1].map(|len| len * rows.min(self.block));
        self.spare.lend(room_for_all(lens), |mut memory| {
            let [copies, results, work, exponents] = lens.map(|len| take(&mut memory, len));
            let mut scaled = false;
            for first in (first..rows).step_by(self.block) {
                let block = self.block.min(rows - first);
                let copies: &mut [X] = &mut cast_slice_mut(copies)[..block * from];
                let results: &mut [Y] = &mut cast_slice_mut(results)[..block * to];
                for (row, copy) in copies.chunks_mut(from).enumerate() {
                    gather(&input[start(0, first + row)..], steps[0][0], copy);
                    let excess = excess::<T>(peak(self.isa, copy));
                    if excess != 0 {
                        Shift::by(-excess).apply(copy);
                    }
                    exponents[row] = nearest(f64::from(excess + self.gain));
                    scaled |= excess != 0;
                }
                job(block, copies, results, &mut work[..block * work_len])?;
                for (row, result) in results.chunks_mut(to).enumerate() {
                    if !exponents[row].is_zero() {
                        Shift::by(widened(exponents[row]) as i32).apply(result);
                    }
                    scatter(result, &mut output[start(1, first + row)..], steps[1][0]);
                }
            }
            Ok(scaled)
        })
    }
}
