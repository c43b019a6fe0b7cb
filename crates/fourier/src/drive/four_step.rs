//! The four-step driver: the row is a matrix, and the lanes take its columns, and then its rows.
//!
//! All the input is in tiles before any output is written, so working in place costs nothing.

use super::{Workspace, padded};
use crate::base::{Aligned, Buffers, NoMemory, as_reals, as_reals_mut};
use crate::kernels::{
    self, Ends, Kernels, PanelPasses, Precision, Prefetch, Sink, Source, Squares,
};
use crate::plan::{FourStep, PanelSize};
use crate::simd::strips;
use crate::tables::{schedule, square_twiddles};

pub struct FourStepRow<T: 'static> {
    kernels: &'static dyn Kernels<T>,
    down: PanelPasses<T>,
    across: PanelPasses<T>,
    twiddles: Aligned<T>,
    /// For the columns, and for the rows.
    panels: [PanelSize; 2],
    /// Of fetching the next panel's tiles.
    rate: usize,
}

impl<T: Precision> FourStepRow<T> {
    pub fn new(
        &FourStep { isa, ref down, ref across, panels }: &FourStep,
        select: kernels::Select<T>,
    ) -> Result<Self, NoMemory> {
        let (kernels, height) = (select(isa), down.len());
        let twiddles = square_twiddles(height, across.len(), kernels.lanes())?;
        let passes = |recipe| PanelPasses::new(schedule(recipe, isa)?, kernels, false, false);
        let (down, across) = (passes(down)?, passes(across)?);
        // The first pass is part of loading a panel, which does its own fetching.
        let visits = down.passes.visits().saturating_sub(height);
        let rate = if panels[0].overflows {
            Prefetch::rate(isa, height * isa.vector_bytes(), visits)
        } else {
            0
        };
        Ok(Self { kernels, down, across, twiddles, panels, rate })
    }

    /// The reals in the tiles of all the columns, and in each thread's panel of rows.
    fn scratch_lens(&self) -> [usize; 2] {
        let (down, across) = (&self.down.passes, &self.across.passes);
        [
            strips(across.len(), down.lanes()).len() * down.tile_len(),
            self.panels[1].tiles * across.tile_len(),
        ]
    }

    pub fn scratch_len(&self) -> usize {
        self.scratch_lens().map(padded).iter().sum()
    }

    pub fn run(&self, mut row: Buffers<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        let (&Self { kernels, ref twiddles, panels: [columns, rows], .. }, down, across) =
            (self, &self.down.passes, &self.across.passes);
        let ([columns_len, rows_len], lanes, height, width) =
            (self.scratch_lens(), down.lanes(), down.len(), across.len());
        let (tiles, mut work) = work.take(columns_len);
        let input = Source::columns(as_reals(row.input()), height, width);
        let panels = tiles.chunks_mut(down.tile_len() * (columns.width >> lanes.trailing_zeros()));
        work.share(0, panels.zip((0..width).step_by(columns.width)), |(tiles, first), _| {
            let next = tiles.as_ptr_range().end;
            let ahead = &mut Prefetch::new([next, next.wrapping_add(tiles.len() / 2)], self.rate);
            self.down.transform(
                input.some(first.min(width.saturating_sub(lanes)), columns.width),
                tiles,
                ahead,
            );
        });

        let output = Sink::columns(as_reals_mut(row.output()), width, height);
        let band = work.band_width(height, width, rows.width);
        let strip_twiddles = (lanes + strips(width, lanes).len()) * 2 * lanes;
        work.share(rows_len, output.bands(band, lanes), |(start, band), work| {
            for (offset, output) in band.bands(rows.width, lanes) {
                for (strip, first) in strips(output.count, lanes).enumerate() {
                    let first = start + offset + first;
                    let tile = &mut work.scratch[strip * across.tile_len()..];
                    let twiddles = &twiddles
                        [((first + lanes - 1) >> lanes.trailing_zeros()) * strip_twiddles..];
                    let squares = Squares {
                        tiles,
                        down,
                        first,
                        twiddles,
                        fetches: columns.overflows,
                        inverse: ends.inverse,
                    };
                    kernels.transpose_squares(squares, across.inputs(), tile);
                    across.run(tile, &mut Prefetch::none());
                }
                self.across.store(work.scratch, output, ends);
            }
        });
    }
}
