//! Chooses the plans whose small calls go straight to their kernels, with no walk through the steps and no scratch.

use alloc::vec::Vec;

use super::{Access, AxisLines, Buffer, ColumnsRecipe, Job, LinePlan, Plan, Step};
use crate::base::Direction;
use crate::kernels::LARGE_STACK;

impl Plan {
    /// The steps of a plan for small packed arrays, if one kernel can take the rows of each, and others its columns
    /// where the rows went. Every tile must fit on the stack.
    pub(crate) fn small_arrays(&self) -> Option<(&AxisLines, Vec<(&AxisLines, usize)>)> {
        let steps = match self.steps() {
            [Step { job: Job::Chunks(chunks), .. }] => &chunks.steps[..],
            steps => steps,
        };
        let [
            Step { job: Job::Lines(first @ AxisLines { access: Access::Rows, .. }), .. },
            others @ ..,
        ] = steps
        else {
            return None;
        };
        let LinePlan::Rows(rows) = &self.lines[first.plan] else { return None };
        let count = self.problem.signal_len() / first.line.len;
        if count == 1 && others.is_empty()
            || self.problem.packed_reals().is_none()
            || self.problem.is_halved() && self.problem.direction == Direction::Inverse
            || !rows.has_one_kernel_for(count, self.model)
        {
            return None;
        }
        let columns = others.iter().map(|step| {
            let Job::Lines(
                lines @ AxisLines {
                    access: Access::Columns(abreast),
                    buffers: [Buffer::Output, Buffer::Output],
                    ..
                },
            ) = &step.job
            else {
                return None;
            };
            let LinePlan::Columns(columns) = &self.lines[lines.plan] else { return None };
            let fits = match &columns.recipe {
                ColumnsRecipe::Panels(recipe, panel) => {
                    recipe.is_in_order()
                        && panel.tiles
                            * (recipe.slots() | 1)
                            * self.model.on(columns.isa).slot_bytes()
                            <= LARGE_STACK
                }
                ColumnsRecipe::Butterfly | ColumnsRecipe::Dense => true,
            };
            (fits && !abreast.per_array).then_some((lines, abreast.len))
        });
        Some((first, columns.collect::<Option<_>>()?))
            .filter(|_| self.problem.signal_len() <= super::MOST_SMALL_POINTS)
    }
}
