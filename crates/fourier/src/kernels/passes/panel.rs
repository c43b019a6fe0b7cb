//! Runs passes on lines that are side by side: a strip of them to each tile of a panel.

use super::bound::Passes;
use super::schedule::Schedule;
use crate::base::{CACHE_LINE, Form, NoMemory, Real};
use crate::kernels::movers::neighbouring::Panel;
use crate::kernels::{Ends, Kernels, Lines, Prefetch, Sink, Source};
use crate::simd::{prefetch_far, strips};

/// The rows of the array that are taken across a wide panel together, while the next so many are fetched.
const ROWS_AT_ONCE: usize = 16;

pub struct PanelPasses<T: 'static> {
    pub passes: Passes<T>,
    kernels: &'static dyn Kernels<T>,
    /// Whether two reals of a line share each slot.
    paired: bool,
}

impl<T: Real> PanelPasses<T> {
    pub fn new(
        schedule: Schedule,
        kernels: &'static dyn Kernels<T>,
        paired: bool,
        writes: bool,
    ) -> Result<Self, NoMemory> {
        Ok(Self {
            passes: Passes::on_lines(schedule, kernels, Form::Interleaved, writes)?,
            kernels,
            paired,
        })
    }

    /// Fills a panel, and runs every pass on each of its tiles. Panics unless they suit the lines.
    pub fn transform(&self, from: Source<'_, T>, tiles: &mut [T], ahead: &mut Prefetch) {
        self.check(&from, self.passes.inputs().len(), from.count, tiles.len());
        // SAFETY: the lines and the tiles were just checked.
        unsafe {
            let done = self.fill(&from, tiles.as_mut_ptr(), true, ahead);
            for tile in tiles
                .chunks_mut(self.passes.tile_len())
                .take(strips(from.count, self.passes.lanes()).len())
            {
                self.passes.run_some(done..self.passes.count(), tile.as_mut_ptr(), ahead);
            }
        }
    }

    /// Empties a panel. Panics as [`PanelPasses::transform`] does.
    pub fn store(&self, tiles: &mut [T], to: Sink<'_, T>, ends: Ends<T>) {
        self.check(&to, self.passes.outputs().len(), to.count, tiles.len());
        // SAFETY: the lines and the tiles were just checked.
        unsafe { self.empty(tiles.as_mut_ptr(), &to, ends) }
    }

    /// Panics unless they are neighbours that fill so many slots, and tiles of so many reals hold `count` of them.
    #[inline]
    pub(in crate::kernels) fn check(
        &self,
        lines: &Lines<'_, T>,
        slots: usize,
        count: usize,
        reals: usize,
    ) {
        assert!(lines.are_neighbours() && (lines.form == Form::Real || lines.len == slots));
        assert!(strips(count, self.passes.lanes()).len() <= reals / self.passes.tile_len());
    }

    /// Returns how many of the passes were done on the way. A panel that is `wide` fetches the rows of the array ahead.
    ///
    /// # Safety
    /// The lines must be readable, and pass [`PanelPasses::check`] with these tiles.
    #[inline(always)]
    pub(in crate::kernels) unsafe fn fill(
        &self,
        from: &Lines<'_, T>,
        tiles: *mut T,
        wide: bool,
        ahead: &mut Prefetch,
    ) -> usize {
        let (passes, lanes) = (&self.passes, self.passes.lanes());
        // SAFETY: a first pass reads only full strips of interleaved lines, and the mover takes any.
        unsafe {
            if passes.reading().is_none() || from.form != Form::Interleaved || from.count < lanes {
                self.kernels.load_neighbours(from, &self.panel(tiles, passes.inputs()));
                return 0;
            }
            if wide && from.count > lanes {
                self.read_across(from, tiles, ahead);
                return 1;
            }
            for (strip, first) in strips(from.count, lanes).enumerate() {
                passes.read(
                    None,
                    from.first.re.add(2 * first),
                    from.step,
                    tiles.add(strip * passes.tile_len()),
                    ahead,
                );
            }
        }
        1
    }

    /// Runs the first pass on a few of its sites at a time, in each tile in turn.
    ///
    /// # Safety
    /// As for [`Passes::read`], for each strip and its tile.
    #[inline(never)]
    unsafe fn read_across(&self, from: &Lines<'_, T>, tiles: *mut T, ahead: &mut Prefetch) {
        let (passes, lanes) = (&self.passes, self.passes.lanes());
        let (runs, apart) = passes.reading().expect("only a first pass that reads is asked to");
        let radix = passes.len() / apart;
        let second_line = if 2 * lanes * size_of::<T>() > CACHE_LINE { CACHE_LINE } else { 0 };
        let sites = ROWS_AT_ONCE.div_ceil(radix);
        let mut rows = [0; 2 * ROWS_AT_ONCE];
        for run in runs {
            for part in (0..run.count as usize).step_by(sites).map(|first| run.some(first, sites)) {
                let (next, mut count) = ((part.index + part.count) as usize, 0);
                for site in next..apart.min(next + sites) {
                    for leg in 0..radix {
                        (rows[count], count) =
                            ((site + leg * apart) as isize * from.step, count + 1);
                    }
                }
                for (strip, first) in strips(from.count, lanes).enumerate() {
                    let start = from.first.re.wrapping_add(2 * first);
                    for row in rows[..count].iter().map(|&row| start.wrapping_offset(row)) {
                        prefetch_far(row);
                        if second_line > 0 {
                            prefetch_far(row.wrapping_byte_add(second_line));
                        }
                    }
                    // SAFETY: it is part of one of the pass's own runs.
                    unsafe {
                        passes.read(
                            Some(&part),
                            start,
                            from.step,
                            tiles.add(strip * passes.tile_len()),
                            ahead,
                        )
                    };
                }
            }
        }
    }

    /// # Safety
    /// The lines must be writable, and pass [`PanelPasses::check`] with these tiles.
    #[inline(always)]
    pub(in crate::kernels) unsafe fn empty(&self, tiles: *mut T, to: &Lines<'_, T>, ends: Ends<T>) {
        // SAFETY: these are the mover's conditions.
        unsafe {
            self.kernels.store_neighbours(&self.panel(tiles, self.passes.outputs()), to, ends)
        }
    }

    fn panel<'a>(&self, start: *mut T, slots: &'a [u32]) -> Panel<'a, T> {
        Panel { start, span: self.passes.span_in_panel(), slots, paired: self.paired }
    }
}
