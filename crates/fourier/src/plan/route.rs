//! Chooses the order of the axes, and which of them share one trip through memory.

use alloc::vec::Vec;
use core::ops::Range;

use super::steps::simplify;
use super::{Approach, Buffer, Chunks, Job, LinePlan, Loop, Model, Plan, Step};
use crate::base::sort_by_score;
use crate::base::{Direction, Form, Kind};
use crate::kernels::{BLOCK_SIDE, has_blocks};
use crate::problem::{Line, Placement, Problem, SPECTRUM};

/// An axis of the problem, or the count of its arrays. Lists of them run from the innermost in the
/// spectrum's memory, and end with the count.
#[derive(Clone, Copy)]
pub struct Dimension {
    pub axis: usize,
    pub line: Option<Line>,
    /// Its length is the spectrum's.
    pub along: Loop,
}

/// The transforms along one of a list of dimensions, from one buffer to another.
#[derive(Clone, Copy)]
pub struct Sweep {
    pub dimension: usize,
    pub buffers: [Buffer; 2],
    pub scales: bool,
}

pub struct Router<'a> {
    pub problem: &'a Problem,
    pub approach: Approach,
    pub model: Model,
    /// The line plans of this plan so far, and those that another has made already.
    pub lines: Vec<LinePlan>,
    pub known: &'a [LinePlan],
}

impl Router<'_> {
    pub fn plan(problem: Problem, approach: Approach, model: Model, known: &[LinePlan]) -> Plan {
        let mut router = Router { problem: &problem, approach, model, lines: Vec::new(), known };
        let (steps, lines) = (router.steps(), router.lines);
        Plan { problem, approach, model, lines, steps }
    }

    fn steps(&mut self) -> Vec<Step> {
        let inverts = self.problem.is_halved() && self.problem.direction == Direction::Inverse;
        let all = self.dimensions(if inverts { 0 } else { 1 });
        if let Some(step) = self.blocks(&all) {
            return Vec::from([step]);
        }
        let transformed = || (0..all.len()).filter_map(|index| Some((index, all[index].line?)));
        // The real axis if there is one, and otherwise the innermost that has any work.
        let (main, _) = (transformed()
            .min_by_key(|(_, line)| (line.real.is_none(), line.len == 1)))
        .expect("a geometry has an axis to transform");
        let others = transformed()
            .filter(|&(index, line)| index != main && (line.len > 1 || line.cosine.is_some()));
        let others = Vec::from_iter(others.map(|(index, _)| index));
        let near = others
            .partition_point(|&index| self.bytes(&all[..=index]) <= self.model.machine.l2_bytes);
        let sweep = |dimension, buffers| Sweep { dimension, buffers, scales: dimension == main };

        if !inverts || others.is_empty() {
            let rest = others.iter().map(|&index| sweep(index, [Buffer::Output; 2]));
            let sweeps = Vec::from_iter(
                [sweep(main, [Buffer::Input, Buffer::Output])].into_iter().chain(rest),
            );
            return self.in_order(&all, &sweeps, 0..1 + near);
        }
        // A real inverse ends with its real axis, and needs somewhere to work until then.
        let work =
            if self.problem.placement == Placement::Kept { Buffer::Spare } else { Buffer::Input };
        let first =
            others[near..].iter().chain(&others[..near]).map(|&index| sweep(index, [work; 2]));
        let mut sweeps = Vec::from_iter(first.chain([sweep(main, [work, Buffer::Output])]));
        sweeps[0].buffers[0] = Buffer::Input;
        let together = others.len() - near..sweeps.len();
        if work == Buffer::Input {
            return self.in_order(&all, &sweeps, together);
        }
        let (loops, mut inner, at_once) = self.cut(&all, &sweeps);
        let mut stride = Form::Interleaved.unit_stride();
        for Dimension { along, .. } in &mut inner {
            along.strides[Buffer::Spare as usize] = stride;
            stride *= along.len as isize;
        }
        let spare_len = at_once * stride as usize;
        let steps = self.in_order(&inner, &sweeps, together);
        Vec::from([Step { loops, job: Job::Chunks(Chunks { at_once, spare_len, steps }) }])
    }

    /// The one step for packed 8×8 blocks, if both axes have the same cosine transform and that has a codelet.
    fn blocks(&mut self, all: &[Dimension]) -> Option<Step> {
        let ([rows, columns], others) = all.split_first_chunk()?;
        let line = rows.line.filter(|line| {
            line.len == BLOCK_SIDE && matches!(line.kind(), Some(Kind::Dct2 | Kind::Dct3))
        })?;
        let is_packed =
            [rows, columns].map(|dimension| dimension.along.strides) == [[1, 1, 0], [8, 8, 0]];
        let model =
            self.model.and_narrower().find(|model| has_blocks(model.machine.isa, model.lanes()))?;
        (is_packed && columns.line == Some(line) && others.iter().all(|other| other.line.is_none()))
            .then(|| {
                let mut loops = Vec::from_iter(others.iter().map(|dimension| dimension.along));
                simplify(&mut loops);
                self.lines.push(LinePlan::Blocks(line, model.machine.isa));
                Step { loops, job: Job::Blocks(0) }
            })
    }

    /// `spectrum` is the buffer that has the spectrum or, for a complex problem, is written.
    fn dimensions(&self, spectrum: usize) -> Vec<Dimension> {
        let Problem { axes, every, forms, .. } = self.problem;
        let in_reals = |strides: [isize; 2]| {
            let [input, output] =
                self.problem.domains().map(|domain| strides[domain] * forms[domain].unit_stride());
            [input, output, 0]
        };
        let mut all = Vec::with_capacity(axes.len() + 1);
        all.extend(axes.iter().enumerate().rev().map(|(index, axis)| {
            let along = Loop {
                len: self.problem.stored(axis)[SPECTRUM],
                per_array: false,
                strides: in_reals(axis.strides),
            };
            Dimension { axis: index, line: self.problem.line(axis), along }
        }));
        sort_by_score(&mut all, &|dimension| {
            dimension.along.strides[spectrum].unsigned_abs() as u64
        });
        all.push(Dimension::count(in_reals(*every)));
        all
    }

    /// A step for each sweep, but with those that are `together` sharing their chunks.
    fn in_order(
        &mut self,
        all: &[Dimension],
        sweeps: &[Sweep],
        together: Range<usize>,
    ) -> Vec<Step> {
        if together.len() < 2 {
            return sweeps.iter().map(|&sweep| self.lines_along(all, sweep)).collect();
        }
        let (loops, inner, at_once) = self.cut(all, &sweeps[together.clone()]);
        let mut steps = self.in_order(all, &sweeps[..together.start], 0..0);
        let inner = self.in_order(&inner, &sweeps[together.clone()], 0..0);
        steps
            .push(Step { loops, job: Job::Chunks(Chunks { at_once, spare_len: 0, steps: inner }) });
        steps.extend(self.in_order(all, &sweeps[together.end..], 0..0));
        steps
    }

    /// Parts the loops that lie outside all the sweeps from the dimensions of a chunk, and says how
    /// much of the innermost loop makes one.
    fn cut(&self, all: &[Dimension], sweeps: &[Sweep]) -> (Vec<Loop>, Vec<Dimension>, usize) {
        let (inner, outer) =
            all.split_at(sweeps.iter().fold(0, |end, sweep| end.max(sweep.dimension + 1)));
        let mut loops = Vec::from_iter(outer.iter().map(|dimension| dimension.along));
        simplify(&mut loops);
        let at_once = (self.model.machine.l2_bytes / 4).div_ceil(self.bytes(inner));
        let inner = [inner, &[Dimension::count(loops[0].strides)]].concat();
        (loops, inner, at_once)
    }

    fn bytes(&self, dimensions: &[Dimension]) -> usize {
        self.model.row_bytes(dimensions.iter().map(|dimension| dimension.along.len).product())
    }
}

impl Dimension {
    fn count(strides: [isize; 3]) -> Self {
        Self { axis: 0, line: None, along: Loop { len: 1, per_array: true, strides } }
    }
}
