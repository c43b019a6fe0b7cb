//! Overlap-save on a stream, with the kernel cut into equal partitions.
//!
//! A block is as long as a partition. Its transform is made in the tick that ends it, the products
//! in the ticks that follow, and the inverse in the last before the next block ends. So the output
//! is late by two partitions less a tick, which is where the stage's taps must start.
//!
//! A stream cannot be run again if it overflows. So once a sample is large enough for that, the stage
//! lowers all that it holds and takes in, and raises its output to match.
//!
//! A [`Stage`] has the history of the stream, and a [`Voice`] has all that belongs to one kernel. While a
//! filter changes kernels, it has two.

use num_complex::Complex;
use num_traits::{Float as _, one};

use super::sample::internals;
use super::spectral::Spectral;
use super::{Sample, range};
use crate::Error;
use crate::base::{Aligned, nearest};
use crate::kernels::Partitions;

use crate::simd::{VectorSet, position_in_memory};

/// More than the factor by which a transform of the longest partition can exceed its samples.
const HEADROOM: f64 = (1 << 20) as f64;

#[derive(Clone)]
pub struct Stage<S: Sample> {
    isa: VectorSet,
    fft: Spectral<S>,
    tick: usize,
    /// The last block, and then this one so far.
    input: Aligned<S>,
    filled: usize,
    /// As in [`Partitions`].
    blocks: Aligned<S::FourierPart>,
    newest: usize,
    count: usize,
    /// Whether a sample has come that is not safe as it is.
    lowered: bool,
}

#[derive(Clone)]
pub struct Voice<S: Sample> {
    /// As in [`Partitions`].
    kernel: Aligned<S::FourierPart>,
    /// What the taps were divided by.
    excess: S::FourierPart,
    /// The largest sample that is safe as it is.
    limit: S::FourierPart,
    /// Padded to whole vectors.
    bins: Aligned<Complex<S::FourierPart>>,
    /// Its second half is the block that is being played.
    output: Aligned<S>,
    /// Whether its bins are those of the stage's last block.
    is_current: bool,
}

impl<S: Sample> Voice<S> {
    /// For so many partitions of half the transform's length, which are zeros after the taps.
    pub fn new(
        taps: &[S],
        count: usize,
        fft: &mut Spectral<S>,
        isa: VectorSet,
    ) -> Result<Self, Error> {
        let (lanes, partition) = ((internals::<S>().kernels)(isa).lanes(), fft.len() / 2);
        let mut bins = Aligned::zeros(fft.bins().next_multiple_of(lanes))?;
        let mut output = Aligned::zeros(2 * partition)?;
        let mut kernel = Aligned::zeros(2 * bins.len() * count)?;
        let safe = S::FourierPart::max_value() / nearest(HEADROOM);
        let excess = if range::is_within(taps, safe) { one() } else { nearest(HEADROOM) };
        let limit = safe / range::sizes(taps).fold(one(), |sum, size| sum + size / excess);
        for (index, taps) in taps.chunks(partition).enumerate() {
            output[..taps.len()].copy_from_slice(taps);
            range::scale(&mut output, excess.recip());
            let spectrum = &mut bins[..fft.bins()];
            fft.forward(&output, spectrum);
            output.fill(S::default());
            let slots = kernel.chunks_mut(2 * lanes).skip(index).step_by(count);
            for (slot, vector) in slots.zip(bins.chunks(lanes)) {
                for lane in 0..lanes {
                    let bin = vector[position_in_memory::<S::FourierPart>(lanes, lane)];
                    (slot[lane], slot[lanes + lane]) = (bin.re, bin.im);
                }
            }
        }
        bins.fill(Complex::default());
        Ok(Self { kernel, excess, limit, bins, output, is_current: true })
    }

    /// Makes it wait for the next block, since it has not followed the stream.
    pub fn wait(&mut self) {
        self.is_current = false;
    }

    /// Makes it that of a silent stream.
    pub fn reset(&mut self) {
        self.output.fill(S::default());
        self.bins.fill(Complex::default());
        self.is_current = true;
    }
}

impl<S: Sample> Stage<S> {
    /// For voices like this one, which was made with that transform.
    pub fn new(
        voice: &Voice<S>,
        fft: Spectral<S>,
        tick: usize,
        isa: VectorSet,
    ) -> Result<Self, Error> {
        let (input, blocks) = (Aligned::zeros(fft.len())?, Aligned::zeros(voice.kernel.len())?);
        let count = blocks.len() / (2 * voice.bins.len());
        Ok(Self { isa, fft, tick, input, filled: 0, blocks, newest: 0, count, lowered: false })
    }

    fn partition(&self) -> usize {
        self.input.len() / 2
    }

    /// What a voice adds to the current tick.
    pub fn output<'a>(&self, voice: &'a Voice<S>) -> &'a [S] {
        // The inverse came one tick before the end of a block.
        let played = (self.filled + self.tick) % self.partition();
        &voice.output[self.partition() + played..][..self.tick]
    }

    /// Takes the samples of a tick that has ended, and does the work that is due. No sample so far has been
    /// larger than `loudest`.
    pub fn tick(&mut self, samples: &[S], loudest: S::FourierPart, voices: &mut [&mut Voice<S>]) {
        let (partition, bins) = (self.partition(), self.fft.bins());
        self.take_in(samples, loudest, voices);
        self.filled = (self.filled + self.tick) % partition;
        let (step, steps) = (self.filled / self.tick, partition / self.tick);
        if let (0, [first, others @ ..]) = (step, &mut *voices) {
            self.fft.forward(&self.input, &mut first.bins[..bins]);
            others.iter_mut().for_each(|other| other.bins.copy_from_slice(&first.bins));
            voices.iter_mut().for_each(|voice| voice.is_current = true);
            self.input.copy_within(partition.., 0);
            self.newest = self.newest.checked_sub(1).unwrap_or(self.count - 1);
        }
        for voice in voices.iter_mut().filter(|voice| voice.is_current) {
            // The ticks that have a transform are spared the products, if there are others.
            match steps {
                1 => self.multiply(voice, 0, 1),
                _ if (1..steps - 1).contains(&step) => self.multiply(voice, step - 1, steps - 2),
                _ => {}
            }
            if step == steps - 1 {
                let raised = if self.lowered { nearest(HEADROOM) } else { one() };
                self.fft.inverse(&voice.bins[..bins], voice.excess * raised, &mut voice.output);
            }
        }
    }

    fn take_in(&mut self, samples: &[S], loudest: S::FourierPart, voices: &mut [&mut Voice<S>]) {
        let lower = nearest(HEADROOM.recip());
        if !self.lowered && voices.iter().any(|voice| loudest > voice.limit) {
            range::scale(&mut self.input, lower);
            range::scale::<S::FourierPart>(&mut self.blocks, lower);
            voices
                .iter_mut()
                .for_each(|voice| range::scale::<Complex<S::FourierPart>>(&mut voice.bins, lower));
            self.lowered = true;
        }
        let start = self.partition() + self.filled;
        let taken = &mut self.input[start..][..self.tick];
        taken.copy_from_slice(samples);
        if self.lowered {
            range::scale(taken, lower);
        }
    }

    /// Does a voice's products for one of so many shares of the bins.
    fn multiply(&mut self, voice: &mut Voice<S>, share: usize, shares: usize) {
        let kernels = (internals::<S>().kernels)(self.isa);
        let (lanes, newest, count) = (kernels.lanes(), self.newest, self.count);
        let [start, end] =
            [share, share + 1].map(|share| voice.bins.len() / lanes * share / shares * lanes);
        let slots = 2 * count * start..2 * count * end;
        let (blocks, kernel) = (&mut self.blocks[slots.clone()], &voice.kernel[slots]);
        (internals::<S>().sums)(self.isa).sum_partitions(
            &mut voice.bins[start..end],
            Partitions { blocks, newest, kernel, count },
        );
    }

    pub fn reset(&mut self) {
        self.input.fill(S::default());
        self.blocks.fill(S::FourierPart::default());
        (self.filled, self.lowered) = (0, false);
    }
}
