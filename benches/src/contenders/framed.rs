//! A short-time transform for a library that has only transforms of rows.
//!
//! A few frames at a time are windowed, by a vector loop, into a buffer that stays in the cache.

use anyhow::Result;
use fearless_simd::{Level, dispatch};
use fourier::Direction;
use fourier::internal::{Aligned, Data};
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
        Ok(Box::new(move |Frames { window, hop, samples, output, .. }: &mut Frames<T>| {
            let mut frames = samples.windows(len).step_by(*hop);
            for bins in output.chunks_mut(at_once * line.extent().output) {
                let count = bins.len() / line.extent().output;
                let block = &mut block[..count * len];
                dispatch!(level, _ => for (row, frame) in block.chunks_mut(len).zip(&mut frames) {
                    row.iter_mut().zip(frame).zip(&*window).for_each(|((y, &x), &w)| *y = x * w);
                });
                plans[usize::from(count < at_once)](Data::new(block, bins))?;
            }
            Ok(())
        }))
    })
}
