//! A short-time transform for a library that has only transforms of rows.
//!
//! A few frames at a time are windowed, by a vector loop, into a buffer that stays in the cache. So do their bins,
//! if only the power is wanted.

use anyhow::Result;
use fearless_simd::{Level, dispatch};
use fourier::Direction;
use fourier::internal::{Aligned, Data, as_pairs};
use suites::Contender;

use super::lines::Line;
use super::real_rows::keeping;
use crate::jobs::{Frames, Precise};
use crate::runner::{Runner, fastest};

pub fn get_ready<T: Precise>(who: Contender, job: &mut Frames<T>) -> Result<Runner<Frames<T>>> {
    // A multiple of 4 keeps the alignment of the output.
    fastest(job, [4, 16], move |at_once: usize, job| {
        let (len, level) = (job.window.len(), Level::new());
        let line = Line::real(len, Direction::Forward);
        let (mut plans, mut block) = (
            [keeping(who, line, at_once)?, keeping(who, line, (job.rows % at_once).max(1))?],
            Aligned::zeros(at_once * len)?,
        );
        let (each, mut spare) =
            (job.output.len() / job.rows, Aligned::zeros(at_once * line.extent().output)?);
        Ok(Box::new(move |Frames { window, hop, samples, output, power, .. }: &mut Frames<T>| {
            let mut frames = samples.windows(len).step_by(*hop);
            for bins in output.chunks_mut(at_once * each) {
                let count = bins.len() / each;
                let block = &mut block[..count * len];
                dispatch!(level, _ => for (row, frame) in block.chunks_mut(len).zip(&mut frames) {
                    row.iter_mut().zip(frame).zip(&*window).for_each(|((y, &x), &w)| *y = x * w);
                });
                let plan = &mut plans[usize::from(count < at_once)];
                if !*power {
                    plan(Data::new(block, bins))?;
                    continue;
                }
                plan(Data::new(block, &mut spare[..2 * bins.len()]))?;
                dispatch!(level, _ => bins.iter_mut().zip(as_pairs(&spare)).for_each(|(power, bin)| *power = bin.norm_sqr()));
            }
            Ok(())
        }))
    })
}
