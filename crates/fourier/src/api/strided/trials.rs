//! Plans for any processor and any weights, and their candidates, for the program that fits those weights.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{Prepared, Request, StridedFft, stated};
use crate::kernels::Ends;
use crate::plan::{Machine, Weights};
use crate::simd::VectorSet;
use crate::{Error, Float, Plan};

/// One way to do a request that transforms along one axis, for calls on `count` arrays.
pub struct Candidate {
    plan: Plan,
    count: usize,
}

impl Candidate {
    /// The one that the planner would choose with these weights.
    pub fn chosen<T: Float>(
        request: &Request,
        count: usize,
        isa: VectorSet,
        weights: &'static Weights,
    ) -> Self {
        let (problem, _, approach) = stated::<T>(request);
        let approach = crate::plan::Approach { rows: approach.rows.map(|_| count), ..approach };
        Self {
            plan: Plan::weighed_by(weights, problem, approach, Machine::with(isa), size_of::<T>()),
            count,
        }
    }

    /// The others, from the likeliest.
    pub fn rivals(&self) -> Vec<Self> {
        Vec::from_iter(
            self.plan
                .candidates(0, self.count)
                .into_iter()
                .map(|plan| Self { plan, count: self.count }),
        )
    }

    /// As a transform spells it out.
    pub fn name(&self) -> String {
        self.plan.name()
    }

    /// What the model makes of it, with these weights.
    pub fn cost(&self, weights: &'static Weights) -> u64 {
        self.plan.cost(weights, self.count)
    }

    /// Panics unless this processor has its vectors.
    pub fn transform<T: Float>(&self) -> Result<StridedFft<T>, Error> {
        let program = (T::FOURIER_INTERNALS.prepare_any)(self.plan.clone())?;
        Ok(StridedFft::of(
            Prepared::Kept(program),
            Ends::new(self.plan.problem().direction, T::one()),
            Arc::default(),
        ))
    }
}
