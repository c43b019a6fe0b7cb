//! The launches of one call.

use std::ops::Range;

use cuda_jit::{Arg, Launch, Schedule};
use fourier::Direction;

use super::tables::Table;
use crate::plan::{MOST_SCRATCH_BYTES, Place, Plan, Step, Target};

/// A kernel counts its lines in 32 bits, so a batch has no more than this.
const MOST_LINES: usize = 1 << 30;
/// Each part of the scratch starts on a cache line.
const ALIGNMENT: usize = 128;

const SCRATCH: [Place; 4] = [Place::Filter, Place::Spare, Place::Padded(0), Place::Padded(1)];

impl Plan {
    /// Transforms `rows` rows from buffer 0 to the buffer with the index `output`, which may be 0.
    #[doc(hidden)]
    pub fn schedule(
        &self,
        direction: Direction,
        scale: f64,
        rows: usize,
        output: usize,
    ) -> Schedule {
        let row_scratch: usize = SCRATCH[1..].iter().map(|&place| self.row_bytes(place)).sum();
        let row_lines = self.steps.iter().map(Step::lines).fold(1, usize::max);
        let batch = self.batch(row_scratch).min(MOST_LINES / row_lines).min(rows).max(1);

        let mut scratch_bytes = 0;
        let scratch = SCRATCH.map(|place| {
            let start = usize::next_multiple_of(scratch_bytes, ALIGNMENT);
            scratch_bytes =
                start + self.row_bytes(place) * if place == Place::Filter { 1 } else { batch };
            (place, start..scratch_bytes)
        });
        let sign = if direction == Direction::Forward { 1.0 } else { -1.0 };
        let call = Call { plan: self, tables: self.tables(), scratch, output, sign, scale };

        let mut launches = Vec::new();
        for first in (0..rows).step_by(batch) {
            for (kernel, step) in self.all_steps().enumerate() {
                if kernel >= self.preparation.len() {
                    launches.push(call.launch(kernel, step, first..rows.min(first + batch)));
                } else if first == 0 {
                    launches.push(call.launch(kernel, step, 0..1));
                }
            }
        }
        Schedule { scratch_bytes, launches }
    }

    /// The rows that go through all the kernels before the next do, if each takes so much scratch.
    fn batch(&self, row_scratch: usize) -> usize {
        let Target { tuning, resources, .. } = self.target;
        let Some(most) = MOST_SCRATCH_BYTES.checked_div(row_scratch) else { return usize::MAX };
        let filling = self.steps.iter().map(|step| {
            let blocks = tuning.waves * resources.multiprocessors * step.block.resident;
            (blocks * step.block.lines).div_ceil(step.lines())
        });
        match tuning.batch_bytes / row_scratch {
            // If not even one row's stays in the cache, large batches at least save launches.
            0 => most,
            cached => filling.fold(cached, usize::max).min(most),
        }
    }

    /// The most that any step keeps in `place` for one row.
    fn row_bytes(&self, place: Place) -> usize {
        let users = self.all_steps().filter(|step| step.places().contains(&Some(place)));
        let points = users.map(|step| if place == Place::Spare { self.len } else { step.points() });
        points.fold(0, usize::max) * self.target.point_bytes
    }
}

struct Call<'a> {
    plan: &'a Plan,
    tables: Vec<Table<'a>>,
    scratch: [(Place, Range<usize>); 4],
    output: usize,
    /// −1 conjugates, at both ends.
    sign: f64,
    scale: f64,
}

impl Call<'_> {
    fn launch(&self, kernel: usize, step: &Step, rows: Range<usize>) -> Launch {
        let Plan { len, target, .. } = *self.plan;
        let bytes = rows.start * len * target.point_bytes..rows.end * len * target.point_bytes;
        let buffer = |place| match (place, self.scratch.iter().find(|part| Some(part.0) == place)) {
            (_, Some((_, bytes))) => Arg::Scratch(bytes.clone()),
            (Some(Place::Input), _) => Arg::Buffer(0, bytes.clone()),
            (Some(_), _) => Arg::Buffer(self.output, bytes.clone()),
            (None, _) => Arg::Null,
        };
        let table = |table: Option<Table>| {
            self.tables.iter().position(|&ours| Some(ours) == table).map_or(Arg::Null, Arg::Table)
        };
        let [twiddles, read, outer, chirp, mut filter, order] = Table::of(step, target).map(table);
        if step.block.filters && !target.tabulated {
            filter = buffer(Some(Place::Filter));
        }

        let input_sign = if step.signal[0] == Place::Input { self.sign } else { 1.0 };
        let [re_scale, im_scale] =
            if step.completes() { [self.scale, self.scale * self.sign] } else { [1.0; 2] };
        let reals = [input_sign, re_scale, im_scale].map(|x| real_argument(x, target.point_bytes));

        let lines = rows.len() * step.lines();
        let args = (step.places().map(buffer).into_iter())
            .chain([twiddles, read, outer, chirp, filter, order, Arg::Bits(lines as u64)])
            .chain(reals);
        Launch { kernel, blocks: lines.div_ceil(step.block.lines) as u32, args: args.collect() }
    }
}

/// A `Real` parameter.
pub fn real_argument(value: f64, point_bytes: usize) -> Arg {
    Arg::Bits(if point_bytes == 8 { (value as f32).to_bits().into() } else { value.to_bits() })
}
