//! Flattens the steps of a plan for small arrays. Following their loops would take as long as the transform does.

use alloc::vec::Vec;

use super::{Access, AxisLines, Job, Loop, MOST_SMALL_POINTS, Plan, Step};
use crate::base::Form;

/// A call on more arrays than this fills its vectors better by taking them together.
pub const MOST_SMALL_ARRAYS: usize = 8;

/// All the lines of one array along one axis: so many along one loop, at each index of another.
pub struct SmallStep<'a> {
    pub lines: &'a AxisLines,
    pub loops: [Loop; 2],
}

impl Plan {
    /// The steps for one array and the reals in its spare, if it is small and each step has two loops at most. Lines that
    /// are copied must go in one copy.
    pub(crate) fn small_steps(&self) -> Option<(Vec<SmallStep<'_>>, usize)> {
        let problem = &self.problem;
        if problem.axes.len() == 1
            || problem.signal_len() > MOST_SMALL_POINTS
            || problem.forms.contains(&Form::Split)
        {
            return None;
        }
        let (mut steps, mut count, mut spare_len) = (&self.steps[..], 1, 0);
        while let [Step { loops, job: Job::Chunks(chunks) }] = steps {
            let len = loops[0].len_for(count);
            if len > chunks.at_once || loops[1..].iter().any(|along| along.len_for(count) > 1) {
                return None;
            }
            (steps, count, spare_len) =
                (&chunks.steps, len, spare_len + chunks.spare_len / chunks.at_once * len);
        }
        let mut flat = Vec::new();
        for step in steps {
            let Job::Lines(lines @ AxisLines { packing: None, window: None, .. }) = &step.job
            else {
                return None;
            };
            let (inner, outer) = match lines.access {
                Access::Rows => (step.loops[0], &step.loops[1..]),
                Access::Columns(abreast) => (abreast, &step.loops[..]),
                Access::Tiles(copies) | Access::Copies(copies) => {
                    let bytes = self.model.row_bytes(problem.signal_len());
                    let suits = copies.joins_groups
                        && bytes <= self.model.machine.l1_bytes
                        && step.loops[1..].iter().all(|along| along.len_for(count) == 1);
                    suits.then_some((copies.abreast, &step.loops[..]))?
                }
            };
            let mut outer = outer.iter().filter(|along| along.len_for(count) > 1);
            let loops = [inner, *outer.next().unwrap_or(&Loop::ONCE)];
            outer.next().is_none().then(|| {
                flat.push(SmallStep {
                    lines,
                    loops: loops.map(|along| Loop {
                        len: along.len_for(count),
                        per_array: false,
                        ..along
                    }),
                })
            })?;
        }
        Some((flat, spare_len))
    }
}
