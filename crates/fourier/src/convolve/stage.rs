//! Overlap-save on a stream, with the kernel cut into equal partitions.
//!
//! A block is as long as a partition. Its transform is made in the tick that ends it, the products
//! in the ticks that follow, and the inverse in the last before the next block ends. So the output
//! is late by two partitions less a tick, which is where the stage's taps must start.

use num_complex::Complex;

use super::Sample;
use super::spectral::Spectral;
use crate::Error;
use crate::kernels::{self, Partitions};
use crate::simd::{Isa, position_in_memory};
use crate::tables::Aligned;

#[derive(Clone)]
pub struct Stage<S: Sample> {
    isa: Isa,
    fft: Spectral<S>,
    tick: usize,
    /// The last block, and then this one so far.
    input: Aligned<S>,
    filled: usize,
    /// Padded to whole vectors.
    bins: Aligned<Complex<S::FourierPart>>,
    /// Its second half is the block that is being played.
    output: Aligned<S>,
    /// As in [`Partitions`].
    blocks: Aligned<S::FourierPart>,
    newest: usize,
    kernel: Aligned<S::FourierPart>,
    count: usize,
}

impl<S: Sample> Stage<S> {
    pub fn new(taps: &[S], partition: usize, tick: usize) -> Result<Self, Error> {
        let (isa, mut fft) = (Isa::best(), Spectral::<S>::new(2 * partition)?);
        let (lanes, count) =
            (kernels::select::<S::FourierPart>(isa).lanes(), taps.len().div_ceil(partition));
        let mut bins = Aligned::zeros(fft.bins().next_multiple_of(lanes))?;
        let (mut input, mut kernel) =
            (Aligned::zeros(2 * partition)?, Aligned::zeros(2 * bins.len() * count)?);
        for (index, taps) in taps.chunks(partition).enumerate() {
            input[..taps.len()].copy_from_slice(taps);
            let spectrum = &mut bins[..fft.bins()];
            fft.forward(&input, spectrum);
            input.fill(S::default());
            let slots = kernel.chunks_mut(2 * lanes).skip(index).step_by(count);
            for (slot, vector) in slots.zip(bins.chunks(lanes)) {
                for lane in 0..lanes {
                    let bin = vector[position_in_memory::<S::FourierPart>(lanes, lane)];
                    (slot[lane], slot[lanes + lane]) = (bin.re, bin.im);
                }
            }
        }
        bins.fill(Complex::default());
        let (output, blocks) = (Aligned::zeros(2 * partition)?, Aligned::zeros(kernel.len())?);
        Ok(Self {
            isa,
            fft,
            tick,
            input,
            filled: 0,
            bins,
            output,
            blocks,
            newest: 0,
            kernel,
            count,
        })
    }

    fn partition(&self) -> usize {
        self.input.len() / 2
    }

    /// What it adds to the current tick.
    pub fn output(&self) -> &[S] {
        // The inverse came one tick before the end of a block.
        let played = (self.filled + self.tick) % self.partition();
        &self.output[self.partition() + played..][..self.tick]
    }

    /// Takes the samples of a tick that has ended, and does the work that is due.
    pub fn tick(&mut self, samples: &[S]) {
        let (partition, bins) = (self.partition(), self.fft.bins());
        self.input[partition + self.filled..][..self.tick].copy_from_slice(samples);
        self.filled = (self.filled + self.tick) % partition;
        let (step, steps) = (self.filled / self.tick, partition / self.tick);
        if step == 0 {
            self.fft.forward(&self.input, &mut self.bins[..bins]);
            self.input.copy_within(partition.., 0);
            self.newest = self.newest.checked_sub(1).unwrap_or(self.count - 1);
        }
        // The ticks that have a transform are spared the products, if there are others.
        match steps {
            1 => self.multiply(0, 1),
            _ if (1..steps - 1).contains(&step) => self.multiply(step - 1, steps - 2),
            _ => {}
        }
        if step == steps - 1 {
            self.fft.inverse(&self.bins[..bins], &mut self.output);
        }
    }

    /// Does the products for one of so many shares of the bins.
    fn multiply(&mut self, share: usize, shares: usize) {
        let kernels = kernels::select(self.isa);
        let (lanes, newest, count) = (kernels.lanes(), self.newest, self.count);
        let [start, end] =
            [share, share + 1].map(|share| self.bins.len() / lanes * share / shares * lanes);
        let slots = 2 * count * start..2 * count * end;
        let (blocks, kernel) = (&mut self.blocks[slots.clone()], &self.kernel[slots]);
        kernels.sum_partitions(
            &mut self.bins[start..end],
            Partitions { blocks, newest, kernel, count },
        );
    }

    pub fn reset(&mut self) {
        self.input.fill(S::default());
        self.output.fill(S::default());
        self.bins.fill(Complex::default());
        self.blocks.fill(S::FourierPart::default());
        self.filled = 0;
    }
}
