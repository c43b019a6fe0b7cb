//! The kernels that take lines which are side by side from a source to a sink, a strip at a time.

use super::codelets::dense_columns::DenseColumns;
use super::interleaved::columns::ColumnButterflies;
use super::movers::lines::bands;
use super::{Ends, Lines, PanelPasses, Prefetch, Transfer};
use crate::base::{Form, Real};
use crate::simd::strips;

/// One for complex lines serves both directions, and any other serves only its own.
#[allow(clippy::large_enum_variant, reason = "a box would be one more load in every call")]
pub enum ColumnKernel<T: 'static> {
    Butterflies(ColumnButterflies<T>),
    Dense(DenseColumns<T>),
    Panels(Panels<T>),
}

/// Passes, on a panel of tiles at a time.
pub struct Panels<T: 'static> {
    pub passes: PanelPasses<T>,
    /// The lines in each panel but the last, which also takes any that would not fill a strip. So where it is in
    /// place, the strip that overlaps another is read before that is written.
    pub width: usize,
    /// The most tiles in any.
    pub tiles: usize,
    /// Whether the lines are too many for the cache.
    pub overflows: bool,
    /// What the passes leave out of the scale.
    pub correction: T,
}

/// So many transfers like the one that is given, with the reals from each source and each sink to the next.
#[derive(Clone, Copy)]
pub struct Repeats {
    pub count: usize,
    pub distances: [isize; 2],
}

impl Repeats {
    pub const ONCE: Self = Self { count: 1, distances: [0; 2] };

    /// The input and the output of each.
    #[inline(always)]
    pub fn of<T>(self, from: *mut T, to: *mut T) -> impl Iterator<Item = [*mut T; 2]> {
        (0..self.count).map(move |index| self.at(index, from, to))
    }

    /// Those of one.
    #[inline(always)]
    pub fn at<T>(self, index: usize, from: *mut T, to: *mut T) -> [*mut T; 2] {
        [
            from.wrapping_offset(index as isize * self.distances[0]),
            to.wrapping_offset(index as isize * self.distances[1]),
        ]
    }
}

impl<T: Real> ColumnKernel<T> {
    /// The reals of scratch that it needs.
    pub fn tile_len(&self) -> usize {
        match self {
            Self::Butterflies(kernel) => kernel.spare_len(),
            Self::Dense(_) => 0,
            Self::Panels(panels) => panels.tiles * panels.passes.passes.tile_len(),
        }
    }

    /// The lines that it takes together, and the fewest that a call may have if there are more.
    pub fn widths(&self) -> [usize; 2] {
        match self {
            Self::Butterflies(kernel) => kernel.widths(),
            Self::Dense(_) => [1; 2],
            Self::Panels(panels) => [panels.width, panels.passes.passes.lanes()],
        }
    }

    /// Panics unless the lines and the tiles suit it.
    pub fn run(&self, lines: &mut Transfer<'_, T>, ends: Ends<T>, tiles: &mut [T]) {
        // SAFETY: it is asked for no more than the transfer.
        unsafe { self.run_repeated(lines, Repeats::ONCE, ends, tiles) }
    }

    /// # Safety
    /// Each repeat of the transfer must be as valid as it is.
    #[inline]
    pub unsafe fn run_repeated(
        &self,
        lines: &mut Transfer<'_, T>,
        repeats: Repeats,
        ends: Ends<T>,
        tiles: &mut [T],
    ) {
        self.check(lines.source(), lines.sink(), tiles.len());
        // SAFETY: the lines and the tiles were just checked.
        unsafe {
            self.run_unchecked(lines.source(), lines.sink(), repeats, ends, tiles.as_mut_ptr())
        }
    }

    /// Panics unless the lines, and tiles of so many reals, suit it.
    #[inline]
    pub fn check(&self, from: &Lines<'_, T>, to: &Lines<'_, T>, tile_len: usize) {
        let are = |form, len| {
            [from, to].iter().all(|side| {
                side.are_neighbours() && side.is_plain() && (side.form, side.len) == (form, len)
            })
        };
        match self {
            Self::Butterflies(kernel) => {
                assert!(
                    are(Form::Interleaved, kernel.radix)
                        && from.count >= kernel.widths()[1]
                        && tile_len >= kernel.spare_len()
                );
            }
            Self::Dense(kernel) => assert!(are(Form::Real, kernel.len)),
            Self::Panels(Panels { passes: panel, width, .. }) => {
                let widest = from.count.min(width + (from.count & (panel.passes.lanes() - 1)));
                panel.check(from, panel.passes.inputs().len(), widest, tile_len);
                panel.check(to, panel.passes.outputs().len(), widest, tile_len);
            }
        }
    }

    /// # Safety
    /// Each repeat must be as a [`Transfer`] is, and pass [`ColumnKernel::check`] with these tiles.
    #[inline]
    pub unsafe fn run_unchecked(
        &self,
        from: &Lines<'_, T>,
        to: &Lines<'_, T>,
        repeats: Repeats,
        ends: Ends<T>,
        tiles: *mut T,
    ) {
        // SAFETY: these are the conditions of each.
        unsafe {
            match self {
                Self::Butterflies(kernel) => kernel.run(from, to, repeats, ends, tiles),
                Self::Dense(kernel) => kernel.run(from, to, repeats, ends.scale),
                Self::Panels(panels) => {
                    panels.run(from, to, repeats, ends.times(panels.correction), tiles)
                }
            }
        }
    }
}

impl<T: Real> Panels<T> {
    /// # Safety
    /// As for [`ColumnKernel::run_unchecked`].
    #[inline(never)]
    unsafe fn run(
        &self,
        from: &Lines<'_, T>,
        to: &Lines<'_, T>,
        repeats: Repeats,
        ends: Ends<T>,
        tiles: *mut T,
    ) {
        let (passes, ahead) = (&self.passes.passes, &mut Prefetch::none());
        let writes = passes.last.is_some()
            && to.form == Form::Interleaved
            && to.count >= passes.lanes()
            && ends.scale == T::one();
        for repeat in 0..repeats.count as isize {
            for (first, count) in bands(from.count, self.width, passes.lanes()) {
                let panel = |all: &Lines<'_, T>, side: usize| {
                    all.first
                        .moved(repeat * repeats.distances[side] + first as isize * all.lane_step)
                };
                let output = panel(to, 1);
                // SAFETY: these are some of the lines, and there is a tile for each of their strips.
                unsafe {
                    let done = self.passes.fill(
                        &Lines { first: panel(from, 0), count, ..*from },
                        tiles,
                        self.overflows,
                        ahead,
                    );
                    for (strip, first) in strips(count, passes.lanes()).enumerate() {
                        let tile = tiles.add(strip * passes.tile_len());
                        passes.run_some(done..passes.count() - usize::from(writes), tile, ahead);
                        if writes {
                            passes.write(tile, output.re.add(2 * first), to.step, ends.inverse);
                        }
                    }
                    if !writes {
                        self.passes.empty(tiles, &Lines { first: output, count, ..*to }, ends);
                    }
                }
            }
        }
    }
}
