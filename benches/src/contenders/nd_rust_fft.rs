//! ndrustfft: the last axis out of place, and then the others in place, which allocates least.
//!
//! Every view has a fixed rank, because `ndarray` walks a dynamic one more slowly.

use anyhow::Result;
use fourier::Complex;
use fourier::internal::Geometry;
use ndarray::{ArrayView2, ArrayViewMut2, ArrayViewMut3};
use ndrustfft::{FftHandler, R2cFftHandler};
use ndrustfft::{ndfft, ndfft_inplace, ndfft_inplace_par, ndfft_par, ndfft_r2c};

use crate::jobs::{Point, Precise, RealTransforms, Transforms};
use crate::runner::Runner;

pub fn complex<T: Precise>(parallel: bool, job: &Transforms<T>) -> Runner<Transforms<T>> {
    let handler = FftHandler::new(last(job.geometry.shape()));
    with_last_axis(&job.geometry, parallel, move |input, output| match parallel {
        true => ndfft_par(input, output, &handler, 1),
        false => ndfft(input, output, &handler, 1),
    })
}

pub fn real<T: Precise>(job: &RealTransforms<T>) -> Runner<RealTransforms<T>> {
    let handler = R2cFftHandler::new(last(job.geometry.shape()));
    with_last_axis(&job.geometry, false, move |input, output| ndfft_r2c(input, output, &handler, 1))
}

fn last(shape: &[usize]) -> usize {
    shape[shape.len() - 1]
}

fn with_last_axis<T: Precise, S: Point<T>>(
    geometry: &Geometry,
    parallel: bool,
    last_axis: impl Fn(&ArrayView2<S>, &mut ArrayViewMut2<Complex<T>>) + 'static,
) -> Runner<Transforms<T, S>> {
    let shape = geometry.shape();
    let handlers = Vec::from_iter(shape[..shape.len() - 1].iter().copied().map(FftHandler::new));
    Box::new(
        move |Transforms { geometry, input, output, .. }: &mut Transforms<T, S>| -> Result<()> {
            let (side, spectrum) = (last(geometry.shape()), geometry.spectrum_shape());
            let (lines, mut inner) = (input.len() / side, last(spectrum));
            let mut bins = ArrayViewMut2::from_shape((lines, inner), output)?;
            last_axis(&ArrayView2::from_shape((lines, side), input)?, &mut bins);
            for (&side, handler) in spectrum.iter().zip(&handlers).rev() {
                let shape = (output.len() / (side * inner), side, inner);
                let mut bins = ArrayViewMut3::from_shape(shape, output)?;
                match parallel {
                    true => ndfft_inplace_par(&mut bins, handler, 1),
                    false => ndfft_inplace(&mut bins, handler, 1),
                }
                inner *= side;
            }
            Ok(())
        },
    )
}
