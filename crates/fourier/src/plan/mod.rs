//! Chooses: from a [`Problem`] and a [`Machine`] to a [`Plan`]. Every decision is made here.
//!
//! `route` orders the axes and cuts the array into chunks. `access` chooses how the lines along each
//! axis reach the kernels. `rows` and `columns` plan those lines, by way of the recipes that `row`,
//! `interleaved`, `in_order` and `lanes` find cheapest. Only integers are involved, and no table is made.

mod access;
#[allow(missing_docs, reason = "the named functions document them")]
mod algorithm;
mod columns;
mod cost;
mod dense;
mod division;
mod fused;
mod in_order;
mod interleaved;
mod lanes;
pub mod lengths;
mod machine;
#[cfg(feature = "std")]
mod name;
mod print;
mod recipe;
mod route;
mod row;
mod rows;
mod small;
mod steps;

use alloc::vec::Vec;

pub use algorithm::{Algorithm, Approach, Tier};
pub use columns::{Abreast, ColumnsPlan, ColumnsRecipe, PanelSize};
pub use cost::{Model, Weights};
pub use dense::{Dense, grouped_terms};
pub use division::Division;

pub use lanes::for_spectrum;
pub use machine::Machine;
pub use recipe::{
    CyclicRecipe, Decimation, Factor, FourStep, InterleavedRecipe, OneTile, Product, Recipe,
    RowRecipe,
};
use route::Router;
pub use rows::{Arrangement, ManyRows, RowsPlan, Spacing, TilesPlan};
pub use small::{MOST_SMALL_ARRAYS, SmallStep};
pub use steps::{Access, AxisLines, Buffer, Chunks, Copies, Job, Loop, Step};

use crate::base::Form;
use crate::problem::{Line, Problem};
use crate::simd::VectorSet;

/// A call on more points than this hardly gains from going straight to its kernels.
pub const MOST_SMALL_POINTS: usize = 1 << 14;

/// A call on less data than this ends before a second thread has repaid its waking.
pub const LEAST_SHARED_BYTES: usize = 768 << 10;

/// How a transform goes through its data, and the algorithms that it runs. Print it to see them; the
/// text may change.
///
/// ```
/// let fft = fourier::planned::decompose::<f32>(4099)?;
/// assert!(fft.plan().to_string().contains("Rader"));
/// println!("{}", fourier::RealFftNd::<f32>::new(&[1080, 1920])?.plan());
/// # Ok::<(), fourier::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    problem: Problem,
    approach: Approach,
    model: Model,
    /// Steps with the same kind of line share one of these.
    lines: Vec<LinePlan>,
    steps: Vec<Step>,
}

/// How to transform lines of one length, in either direction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(clippy::large_enum_variant, reason = "a plan has few, and a box would slow planning")]
pub enum LinePlan {
    Rows(RowsPlan),
    Columns(ColumnsPlan),
    /// Both axes of 8×8 blocks, by one codelet.
    Blocks(Line, VectorSet),
}

impl Plan {
    /// The approach must support the length of each axis.
    pub(crate) fn new(
        problem: Problem,
        approach: Approach,
        machine: Machine,
        real_bytes: usize,
    ) -> Self {
        let counts_tables = approach.tier == Tier::Adhoc;
        Router::plan(
            problem,
            approach,
            Model { counts_tables, ..Model::new(machine, real_bytes) },
            &[],
        )
    }

    /// Likewise, with other weights than the fitted ones.
    #[cfg(feature = "std")]
    pub(crate) fn weighed_by(
        weights: &'static Weights,
        problem: Problem,
        approach: Approach,
        machine: Machine,
        real_bytes: usize,
    ) -> Self {
        Router::plan(problem, approach, Model { weights, ..Model::new(machine, real_bytes) }, &[])
    }

    /// That of its first line plan by these weights: for all the rows of so many arrays, or for the columns of one.
    #[cfg(feature = "std")]
    pub(crate) fn cost(&self, weights: &'static Weights, count: usize) -> u64 {
        let model = Model { weights, ..self.model };
        match &self.lines[0] {
            LinePlan::Rows(rows) => {
                rows.cost(model, count * self.problem.signal_len() / rows.line.len)
            }
            LinePlan::Columns(columns) => model.columns(columns).run,
            LinePlan::Blocks(..) => 0,
        }
    }

    /// The plan for another problem, by the same approach and for the same machine.
    pub(crate) fn sibling(&self, problem: Problem) -> Self {
        Router::plan(problem, self.approach, self.model, &self.lines)
    }

    /// The plans that differ from this one only in that one of its line plans, from the likeliest for
    /// calls on so many arrays.
    #[cfg_attr(not(feature = "std"), allow(dead_code, reason = "only `measured` asks for them"))]
    pub(crate) fn candidates(&self, index: usize, count: usize) -> Vec<Self> {
        let (approach, model) = (self.approach, self.model);
        let rivals = match &self.lines[index] {
            LinePlan::Rows(rows) => {
                let all = count.saturating_mul(self.problem.signal_len() / rows.line.len);
                Vec::from_iter(rows.rivals(approach, model, all).into_iter().map(LinePlan::Rows))
            }
            LinePlan::Columns(columns) => {
                Vec::from_iter(columns.rivals(approach, model).into_iter().map(LinePlan::Columns))
            }
            LinePlan::Blocks(..) => Vec::new(),
        };
        let with = |rival| {
            let mut lines = self.lines.clone();
            lines[index] = rival;
            Router::plan(self.problem.clone(), approach, model, &lines)
        };
        rivals.into_iter().map(with).collect()
    }

    /// Leaves out whatever a call on just so many packed rows would not use.
    pub(crate) fn for_count(mut self, count: usize) -> Self {
        if let (Some(each), [LinePlan::Rows(rows)]) = (self.packed_rows(), &mut self.lines[..]) {
            rows.narrow(self.model, count * each);
        }
        self
    }

    /// The rows in each array, if it does nothing but transform packed rows.
    pub(crate) fn packed_rows(&self) -> Option<usize> {
        let [Step { loops, job: Job::Lines(lines @ AxisLines { access: Access::Rows, .. }) }] =
            &self.steps[..]
        else {
            return None;
        };
        (loops.len() == 1 && loops[0].strides_in(lines.buffers) == lines.line.extent().both())
            .then(|| loops[0].len)
    }

    /// A call with more arrays than this fetches each row ahead. In a smaller one, that costs more
    /// than it saves. It costs more where it `is_apart` from the kernels, since their work then does not hide it.
    pub(crate) fn most_cached_arrays(&self, is_apart: bool) -> usize {
        let machine = self.model.machine;
        (if is_apart { machine.last_cache_bytes() } else { machine.cached_bytes() })
            / self.signal_bytes()
    }

    /// Whether a call on so many arrays is worth sharing among threads.
    pub(crate) fn is_shared(&self, count: usize) -> bool {
        count.saturating_mul(self.signal_bytes()) >= LEAST_SHARED_BYTES
    }

    fn signal_bytes(&self) -> usize {
        let reals = self.problem.signal_len()
            * if self.problem.forms.contains(&Form::Real) { 1 } else { 2 };
        reals.saturating_mul(self.model.real_bytes)
    }

    pub(crate) fn problem(&self) -> &Problem {
        &self.problem
    }

    #[cfg(feature = "std")]
    pub(crate) fn keeps_tables(&self) -> bool {
        self.approach.tier != Tier::Adhoc
    }

    pub(crate) fn line_plans(&self) -> &[LinePlan] {
        &self.lines
    }

    pub(crate) fn steps(&self) -> &[Step] {
        &self.steps
    }
}
