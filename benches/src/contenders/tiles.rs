//! Convolution of arrays for a library that has only transforms: overlap-save, at its fastest size of tile.
//!
//! Plans, buffers and the kernel's spectrum are made ahead.

use anyhow::Result;
use fearless_simd::{Level, dispatch};
use fourier::Direction;
use fourier::internal::{Aligned, Geometry, as_pairs, as_pairs_mut};
use suites::{Contender, Kind};

use super::overlap_save::multiply;
use super::real_rows::overwriting;
use crate::jobs::{ArrayConvolution, Part, Precise};
use crate::runner::{Runner, fastest};

pub fn get_ready<T: Precise>(
    who: Contender,
    job: &mut ArrayConvolution<T>,
) -> Result<Runner<ArrayConvolution<T>>> {
    let [shape, taps, _] = job.shapes.clone();
    let least = (2 * taps[0]).next_power_of_two().max(if shape.len() == 2 { 32 } else { 16 });
    let mut tiles = Vec::from_iter((0..3).map(|doublings| {
        Vec::from_iter(shape.iter().map(|side| side.next_power_of_two().min(least << doublings)))
    }));
    tiles.dedup();
    fastest(job, tiles, move |tile, job| of(who, tile, job))
}

fn of<T: Precise>(
    who: Contender,
    tile: Vec<usize>,
    job: &ArrayConvolution<T>,
) -> Result<Runner<ArrayConvolution<T>>> {
    let (geometry, [_, taps, valid], level) =
        (Geometry::real(&tile, None)?, &job.shapes, Level::new());
    let (mut forward, mut inverse) = (
        overwriting(who, Kind::Real, &tile, Direction::Forward)?,
        overwriting(who, Kind::Real, &tile, Direction::Inverse)?,
    );
    let (mut block, reals) = (Aligned::<T>::zeros(geometry.len())?, 2 * geometry.spectrum_len());
    let (mut gains, mut bins) = (Aligned::zeros(reals)?, Aligned::zeros(reals)?);
    Part(taps, 0).copy(&job.arrays.kernel, taps, Part(&tile, 0), &mut block);
    block.iter_mut().for_each(|tap| *tap *= T::narrowed(1.0 / geometry.len() as f64));
    forward(&mut block, &mut gains)?;

    // Each tile's first output, and how many it has, along each axis.
    let mut places = vec![Vec::new()];
    for ((side, taps), &valid) in tile.iter().zip(taps).zip(valid) {
        let kept = side + 1 - taps;
        let along = (0..valid).step_by(kept).map(|first| [first, kept.min(valid - first)]);
        places = places
            .iter()
            .flat_map(|outer| along.clone().map(move |place| [outer, &[place][..]].concat()))
            .collect();
    }
    let boxes = Vec::from_iter(places.iter().map(|place| {
        let first = |shape| Part::index(shape, place.iter().map(|[first, _]| *first));
        let outputs = Vec::from_iter(place.iter().map(|[_, count]| *count));
        let inputs = Vec::from_iter(outputs.iter().zip(taps).map(|(count, taps)| count + taps - 1));
        (first(&job.shapes[0]), inputs, first(valid), outputs)
    }));
    let skipped = Part::index(&tile, taps.iter().map(|taps| taps - 1));
    Ok(Box::new(move |ArrayConvolution { shapes, arrays }: &mut ArrayConvolution<T>| {
        for (from, inputs, to, outputs) in &boxes {
            if *inputs != tile {
                block.fill(T::zero());
            }
            Part(&shapes[0], *from).copy(&arrays.signal, inputs, Part(&tile, 0), &mut block);
            forward(&mut block, &mut bins)?;
            dispatch!(level, _ => multiply(as_pairs_mut(&mut bins), as_pairs(&gains)));
            inverse(&mut bins, &mut block)?;
            Part(&tile, skipped).copy(&block, outputs, Part(&shapes[2], *to), &mut arrays.output);
        }
        Ok(())
    }))
}
