//! The taps, arranged for the sums.
//!
//! An output meets one tap in every `up`, and which ones is its *phase*. So it is the dot product of its phase's
//! weights with a run of neighbouring samples. After `up` outputs the phases repeat, `down` samples later.
//!
//! The runs of neighbouring outputs mostly overlap. A *band* has a lane for each output of one vector, and a row for
//! each sample in any of their runs, with zeros where a lane does not use the sample. A *period* is a multiple of `up`
//! outputs that fills its vectors, or nearly does, and the same bands serve every period.
//!
//! Outputs are made a *block* of periods at a time, from a *window* that starts with the first one's run. Every index
//! here is counted from the start of a block or of its window, so none grows with the signal.

use std::fmt;

use fourier_simd::Isa;

use super::gcd;
use super::sums::PERIODS;
use crate::lanes::Table;
use crate::steps::scatter;
use crate::{Error, Float, nearest, zeros};

/// The most bytes of bands. Past it, each output is a dot product.
const MOST_BYTES: usize = 8 << 20;
/// What it costs to start a dot product and to add up its lanes, in products of vectors.
const DOT_OVERHEAD: usize = 12;
/// The vectors in a period that need not fill its last one.
const LONG_PERIOD: usize = 8;
/// About how many samples or outputs a block has, unless a few periods are more.
const BLOCK_SAMPLES: usize = 4096;

/// The bands of one period.
pub struct Bands<T> {
    pub table: Table<T>,
    /// The rows of each band.
    pub rows: usize,
    /// The sample of each band's first row.
    pub starts: Vec<usize>,
    /// The outputs in a period.
    pub period: usize,
    /// The samples from one period to the next.
    pub advance: usize,
}

/// A filter and its ratio.
pub struct Bank<T> {
    pub up: usize,
    pub down: usize,
    /// The length of the filter.
    len: usize,
    /// The samples in a run.
    run: usize,
    /// The same, rounded up to whole vectors.
    pub padded_run: usize,
    /// The zeros before the signal in its first window.
    pub lead: usize,
    /// The phase of a block's first output.
    first_phase: usize,
    /// A padded run of weights for each phase.
    pub phases: Table<T>,
    pub bands: Option<Bands<T>>,
    /// The outputs in a block.
    pub block: usize,
    /// The samples from one window to the next.
    pub advance: usize,
    pub isa: Isa,
}

impl<T: Float> Bank<T> {
    /// For a ratio in its lowest terms, and `len` taps.
    pub fn new(
        up: usize,
        down: usize,
        len: usize,
        tap: impl Fn(usize) -> f64,
    ) -> Result<Self, Error> {
        let (isa, run, centre) = (Isa::best(), len.div_ceil(up), (len - 1) / 2);
        let lanes = isa.vector_bytes() / size_of::<T>();
        let padded_run = run.next_multiple_of(lanes);
        let mut phases = Table::zeros(up.saturating_mul(padded_run), lanes)?;
        for (phase, weights) in phases.all_mut().chunks_mut(padded_run).enumerate() {
            for (weight, k) in weights[..run].iter_mut().rev().zip((phase..len).step_by(up)) {
                *weight = nearest(tap(k) * up as f64);
            }
        }
        let (lead, first_phase) = (run - 1 - centre / up, centre % up);
        let (bands, block, advance) = (None, 0, 0);
        let mut bank = Self {
            up,
            down,
            len,
            run,
            padded_run,
            lead,
            first_phase,
            phases,
            bands,
            block,
            advance,
            isa,
        };
        bank.bands = bank.make_bands(lanes)?;
        let repeats = bank.bands.as_ref().map_or(1, |bands| PERIODS * bands.period / up);
        let repeats = (BLOCK_SAMPLES / up.max(down)).max(1).next_multiple_of(repeats);
        (bank.block, bank.advance) = (repeats * up, repeats * down);
        Ok(bank)
    }

    /// There are none if they would be too large, or so full of zeros that dot products are quicker.
    fn make_bands(&self, lanes: usize) -> Result<Option<Bands<T>>, Error> {
        let filled = self.up * (lanes / gcd(self.up, lanes));
        let period = filled.min((LONG_PERIOD * lanes).next_multiple_of(self.up));
        let rows = self.run + ((lanes - 1) * self.down).div_ceil(self.up);
        let len = rows.saturating_mul(period.next_multiple_of(lanes));
        // A dot product loads twice as much for each product.
        if len > MOST_BYTES / size_of::<T>() || rows > 2 * self.run + DOT_OVERHEAD * lanes {
            return Ok(None);
        }
        let (mut table, mut starts) = (Table::zeros(len, lanes)?, zeros(period.div_ceil(lanes))?);
        for output in 0..period {
            let ((start, phase), band) = (self.place(output), output / lanes);
            starts[band] = self.place(band * lanes).0;
            let first = (band * rows + start - starts[band]) * lanes + output % lanes;
            let weights = &self.phases.all()[phase * self.padded_run..][..self.run];
            scatter(weights, &mut table.all_mut()[first..], lanes);
        }
        Ok(Some(Bands { table, rows, starts, period, advance: period / self.up * self.down }))
    }

    /// Where an output's run starts, and its phase.
    #[inline]
    pub fn place(&self, output: usize) -> (usize, usize) {
        let (at, up) = (output as u64 * self.down as u64 + self.first_phase as u64, self.up as u64);
        ((at / up) as usize, (at % up) as usize)
    }

    /// The weights and the samples of an output's sum, with no padding.
    pub fn terms<'a>(&'a self, window: &'a [T], output: usize) -> [&'a [T]; 2] {
        let (start, phase) = self.place(output);
        let used = self.run - self.len.saturating_sub(phase).div_ceil(self.up)..self.run;
        [&self.phases.all()[phase * self.padded_run..][used.clone()], &window[start..][used]]
    }

    /// The samples that may be read for so many outputs, padding included.
    pub fn span(&self, outputs: usize) -> usize {
        let read = self.bands.as_ref().map_or(self.padded_run, |bands| bands.rows);
        self.place(outputs).0 + read
    }

    /// The outputs whose runs lie in the first `filled` samples of a window.
    pub fn complete(&self, filled: usize) -> usize {
        let end = (filled + 1).saturating_sub(self.run) as u64 * self.up as u64;
        let outputs = end.saturating_sub(self.first_phase as u64).div_ceil(self.down as u64);
        outputs.min(self.block as u64) as usize
    }

    pub fn output_len(&self, samples: usize) -> usize {
        let outputs = (samples as u128 * self.up as u128).div_ceil(self.down as u128);
        outputs.try_into().unwrap_or(usize::MAX)
    }
}

impl<T> fmt::Debug for Bank<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Bank");
        fields.field("up", &self.up).field("down", &self.down).field("taps", &self.len);
        fields.finish_non_exhaustive()
    }
}
