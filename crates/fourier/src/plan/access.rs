//! Chooses how the lines along one axis reach the kernels.

use alloc::vec::Vec;

use super::route::{Dimension, Router, Sweep};
use super::steps::simplify;
use super::{
    Abreast, Access, Arrangement, AxisLines, Buffer, ColumnsPlan, Copies, Job, LinePlan, Loop,
    ManyRows, RowsPlan, Spacing, Step,
};
use crate::base::sort_by_score;
use crate::base::{CACHE_LINE, Form};

use crate::kernels::LONGEST_DENSE_ROW;
use crate::problem::Line;
use crate::simd::VectorSet;

/// So many channels are quick to copy apart, which beats leaving most of the lanes idle.
const MOST_CHANNELS: usize = 4;
/// Lines that lie side by side are transposed in squares, with so many bytes of their reals abreast.
const TRANSPOSED_BYTES: usize = 2 * CACHE_LINE;

/// How lines lie, as far as their plan depends on that.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lie {
    Rows(Spacing),
    Columns(Abreast),
}

impl Router<'_> {
    pub fn lines_along(&mut self, all: &[Dimension], sweep: Sweep) -> Step {
        let Sweep { dimension, buffers, scales } = sweep;
        let Dimension { axis, line, along } = all[dimension];
        let line = line.expect("a sweep is along an axis that is transformed");
        let forms = buffers.map(|buffer| {
            self.problem
                .direction
                .order(self.problem.forms)
                .get(buffer as usize)
                .copied()
                .unwrap_or(Form::Interleaved)
        });
        let units = forms.map(Form::unit_stride);
        let strides = if line.len == 1 { units } else { along.strides_in(buffers) };
        let mut loops = loops_around(all, dimension, buffers);

        let (window, packing) = (self.problem.window, self.problem.axes[axis].role.packing());
        // Whether the kernels can take each side as it is. Bins that are kept as reals must always be copied.
        let plain = [0, 1].map(|side| match forms[side] {
            Form::Real => window.is_none() && line.forms()[side] == Form::Real,
            form => form == Form::Interleaved,
        });
        let mut lines = AxisLines {
            axis,
            line,
            window,
            packing,
            plan: 0,
            buffers,
            forms,
            strides,
            scales,
            access: Access::Rows,
        };
        let (abreast, widest) = (loops[0], self.model.lanes());
        let (most, neighbours) = (lines.most_along(abreast), abreast.strides_in(buffers) == units);
        let lanes = self.model.on(self.model.machine.isa.min(VectorSet::Avx2)).lanes();
        // A panel for one width suits a smaller one only if both fit a single tile.
        let count = if abreast.per_array && most > widest { usize::MAX } else { most };
        let columns = Abreast { count, is_exact: !abreast.per_array, is_plain: plain == [true; 2] };
        // Reals would need a mover.
        let are_channels = most <= MOST_CHANNELS
            && (line.real.is_some()
                || most < lanes
                    && ColumnsPlan::by_butterflies(line, columns, self.approach, self.model)
                        .is_none());
        let is_packed = strides == units && abreast.strides_in(buffers) == line.extent().both();
        if neighbours && !are_channels && !is_packed && packing.is_none() {
            (lines.plan, lines.access) =
                (self.line_plan(line, Lie::Columns(columns)), Access::Columns(loops.remove(0)));
            loops.extend(loops.is_empty().then_some(Loop::ONCE));
            return Step { loops, job: Job::Lines(lines) };
        }

        let shortest = line.len * units[0].min(units[1]) as usize;
        let spacing = match plain == [true; 2] && strides == units {
            true if !is_packed && shortest < widest => Spacing::Spaced,
            false
                if line.len <= LONGEST_DENSE_ROW
                    && packing.is_none()
                    && (strides == units || neighbours) =>
            {
                Spacing::Copied
            }
            _ => Spacing::Packed,
        };
        lines.plan = self.line_plan(line, Lie::Rows(spacing));
        let LinePlan::Rows(rows) = &mut self.lines[lines.plan] else {
            unreachable!("it was asked for rows")
        };
        let batch = rows.best_count();
        let tiles = match &mut rows.many_rows {
            Some(ManyRows::Tiles(tiles)) if batch > 1 && packing.is_none() => Some(tiles),
            _ => None,
        };
        // Tiles want a copy of rows that are shorter than a square, or that are too few along one loop to fill them.
        let fill_tiles = |along: Loop, reals: usize| {
            reals >= widest && (along.per_array || along.len >= 2 * batch)
        };
        let are_rows = strides == units && (tiles.is_none() || fill_tiles(abreast, shortest));
        if plain == [true; 2] && (is_packed || are_rows) {
            return Step { loops, job: Job::Lines(lines) };
        }
        let contiguous = [0, 1].map(|side| plain[side] && strides[side] == units[side]);
        let are_frames = neighbours
            && !abreast.per_array
            && plain == [true; 2]
            && strides == units.map(|unit| unit * abreast.len as isize);
        let (channels, along) = if are_frames {
            (abreast, loops.get(1).copied().unwrap_or(Loop::ONCE))
        } else {
            (Loop::ONCE, abreast)
        };
        let arrangement =
            Arrangement { channels: channels.len, split: forms.map(|form| form == Form::Split) };
        let tiles = tiles.filter(|tiles| {
            let fits = channels.len * tiles.recipe.slots() * self.model.slot_bytes()
                <= self.model.machine.l1_bytes;
            (are_rows || are_frames && fits && fill_tiles(along, widest))
                && tiles.other.is_none_or(|other| other == arrangement)
        });
        let in_tiles = tiles
            .map(|tiles| tiles.other = Some(arrangement).filter(|&own| own != Arrangement::PLAIN))
            .is_some();
        if are_frames || !in_tiles {
            loops.remove(0);
            loops.extend(loops.is_empty().then_some(Loop::ONCE));
        }
        lines.access = match in_tiles {
            true => Access::Tiles(self.copies(&lines, contiguous, channels, along)),
            false => Access::Copies(self.copies(&lines, contiguous, abreast, loops[0])),
        };
        Step { loops, job: Job::Lines(lines) }
    }

    fn copies(
        &self,
        lines: &AxisLines,
        contiguous: [bool; 2],
        abreast: Loop,
        next: Loop,
    ) -> Copies {
        let LinePlan::Rows(rows) = &self.lines[lines.plan] else { unreachable!("copies are rows") };
        let (machine, extents) = (self.model.machine, lines.line.extent().both());
        let row_bytes = lines.line.extent().larger() * self.model.real_bytes;
        let batch = rows.best_count();
        // Enough to fill the lanes, to share a call's cost, and to use each cache line whole.
        let are_rows =
            lines.strides == lines.forms.map(Form::unit_stride) && contiguous[0] | contiguous[1];
        let mut sides = abreast.strides_in(lines.buffers).into_iter().zip(lines.forms);
        // A vector of two lanes has no square of complex numbers.
        let is_transposed =
            self.model.lanes() > 2 && sides.any(|(stride, form)| stride == form.unit_stride());
        let bytes = if is_transposed { TRANSPOSED_BYTES } else { CACHE_LINE / 2 };
        let neighbours = if are_rows { 1 } else { bytes / self.model.real_bytes };
        // A window, and the frames that it overlaps, need room too.
        let room = machine.l1_bytes / if lines.window.is_some() { 8 } else { 2 };
        let wanted = (room / row_bytes).max(neighbours).next_multiple_of(batch);
        let width =
            lines.most_along(abreast).min(wanted).min((machine.cached_bytes() / row_bytes).max(1));
        let is_whole = width == abreast.len && !abreast.per_array;
        let unit = (batch >> width.trailing_zeros()).max(1);
        let groups =
            wanted.div_ceil(width).next_multiple_of(unit).min(machine.l2_bytes / row_bytes / width);
        let groups = if is_whole { groups.clamp(1, lines.most_along(next)) } else { 1 };
        let [near, far] = [abreast, next].map(|along| along.strides_in(lines.buffers));
        let lens = [0, 1].map(|side| {
            let packed = contiguous[side]
                && (width == 1 || near[side] == extents[side])
                && (groups == 1 || far[side] == extents[side] * width as isize);
            if packed { 0 } else { extents[side] as usize * width * groups }
        });
        Copies {
            abreast,
            width,
            groups,
            lens,
            joins_groups: is_whole
                && width > 1
                && !lens.contains(&0)
                && (lines.window, lines.packing) == (None, None)
                && (0..2).all(|side| {
                    far[side] == lines.strides[side] * lines.line.sides()[side].1 as isize
                }),
            in_place: lines.line.real.is_none() && !lens.contains(&0),
            // That costs a tenth of the time until the rows overflow the last cache.
            most_unfetched: if lens.contains(&0) {
                8 * machine.cached_bytes() / row_bytes
            } else {
                usize::MAX
            },
        }
    }

    /// The index of a plan for rows, or for columns.
    fn line_plan(&mut self, line: Line, lie: Lie) -> usize {
        let line = line.going(crate::base::Direction::Forward);
        let suits = |plan: &LinePlan| match plan {
            LinePlan::Rows(rows) => (rows.line, Lie::Rows(rows.spacing)) == (line, lie),
            LinePlan::Columns(columns) => {
                (columns.line, Lie::Columns(columns.abreast)) == (line, lie)
            }
            LinePlan::Blocks(..) => false,
        };
        self.lines.iter().position(suits).unwrap_or_else(|| {
            let planned = || match lie {
                Lie::Rows(spacing) => {
                    LinePlan::Rows(RowsPlan::new(line, spacing, self.approach, self.model))
                }
                Lie::Columns(abreast) => {
                    LinePlan::Columns(ColumnsPlan::new(line, abreast, self.approach, self.model))
                }
            };
            let mut plan =
                self.known.iter().find(|plan| suits(plan)).cloned().unwrap_or_else(planned);
            if let LinePlan::Rows(RowsPlan { many_rows: Some(ManyRows::Tiles(tiles)), .. }) =
                &mut plan
            {
                tiles.other = None;
            }
            self.lines.push(plan);
            self.lines.len() - 1
        })
    }
}

impl AxisLines {
    /// How long a loop can be. Only so many arrays can be written between a line's elements.
    fn most_along(&self, along: Loop) -> usize {
        let [distance, stride] =
            [along.strides_in(self.buffers)[1], self.strides[1]].map(isize::unsigned_abs);
        match distance {
            _ if !along.per_array || distance == 0 => along.len,
            _ if distance < stride => stride / distance,
            _ => usize::MAX,
        }
    }
}

/// The loops over all the other dimensions, from the innermost in the buffer that is written.
fn loops_around(all: &[Dimension], dimension: usize, buffers: [Buffer; 2]) -> Vec<Loop> {
    let others = all.iter().enumerate().filter(|&(index, _)| index != dimension);
    let mut loops = Vec::from_iter(others.map(|(_, &Dimension { along, .. })| {
        let mut strides = [0; 3];
        buffers
            .iter()
            .for_each(|&buffer| strides[buffer as usize] = along.strides[buffer as usize]);
        Loop { strides, ..along }
    }));
    // A stride of 0 is that of a count that is always 1, which goes last.
    sort_by_score(&mut loops, &|along| {
        along.strides_in(buffers)[1].unsigned_abs().wrapping_sub(1) as u64
    });
    simplify(&mut loops);
    loops
}
