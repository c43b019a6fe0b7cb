//! ndrustfft: the last axis out of place, and then the others in place, which allocates least.
//!
//! Every view has a fixed rank, because `ndarray` walks a dynamic one more slowly.

use anyhow::{Result, ensure};
use fourier::internal::{as_pairs, as_pairs_mut};
use ndarray::{ArrayView3, ArrayViewMut3};
use ndrustfft::{FftHandler, R2cFftHandler};
use ndrustfft::{ndfft, ndfft_inplace, ndfft_inplace_par, ndfft_par, ndfft_r2c};
use suites::Call;

use crate::jobs::{Precise, Transforms};
use crate::runner::Runner;

enum Last<T> {
    Complex(FftHandler<T>),
    Real(R2cFftHandler<T>),
}

pub fn get_ready<T: Precise>(parallel: bool, job: &Transforms<T>) -> Result<Runner<Transforms<T>>> {
    let Call { inverse, in_place, padding, .. } = job.call;
    ensure!(
        !inverse && !in_place && padding == 0,
        "it is raced only forward, packed and out of place, and RustFFT races for it otherwise"
    );
    let (shape, spectrum) = (&job.shape[..], &job.arrays[1].shape[1..]);
    // The blocks before the axis, the axis, and the lines side by side in a block.
    let view = |shape: &[usize], axis: usize| {
        let [before, after] =
            [&shape[..axis], &shape[axis + 1..]].map(|sides| sides.iter().product::<usize>());
        (job.rows * before, shape[axis], after)
    };
    let axis = job.sides().len() - 1;
    let (from, to) = (view(shape, axis), view(spectrum, axis));
    let last = match job.call.is_real() {
        true => Last::Real(R2cFftHandler::new(shape[axis])),
        false => Last::Complex(FftHandler::new(shape[axis])),
    };
    let others = Vec::from_iter(
        (0..axis).rev().map(|axis| (view(spectrum, axis), FftHandler::new(shape[axis]))),
    );

    Ok(Transforms::runner(move |data| {
        let (input, output) = (data.separate_input.unwrap_or_default(), as_pairs_mut(data.output));
        // It is quickest along a view's own last axis, so a side of 1 goes before that.
        let (from, to, along) =
            if from.2 == 1 { ((1, from.0, from.1), (1, to.0, to.1), 2) } else { (from, to, 1) };
        let mut bins = ArrayViewMut3::from_shape(to, &mut *output)?;
        match &last {
            Last::Real(fft) => {
                ndfft_r2c(&ArrayView3::from_shape(from, input)?, &mut bins, fft, along)
            }
            Last::Complex(fft) => {
                let signal = ArrayView3::from_shape(from, as_pairs(input))?;
                match parallel {
                    true => ndfft_par(&signal, &mut bins, fft, along),
                    false => ndfft(&signal, &mut bins, fft, along),
                }
            }
        }
        for (shape, fft) in &others {
            let mut bins = ArrayViewMut3::from_shape(*shape, &mut *output)?;
            match parallel {
                true => ndfft_inplace_par(&mut bins, fft, 1),
                false => ndfft_inplace(&mut bins, fft, 1),
            }
        }
        Ok(())
    }))
}
