//! Times a plan against its candidates. Nothing else lets timing choose a plan.

use std::string::String;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::vec::Vec;

use super::transformer::Transformer;
use crate::base::Aligned;
use crate::{Direction, Error, Float, Layout, Plan};

/// No candidate is started after this. `measured` states all three limits to its users.
const BUDGET: Duration = Duration::from_millis(250);
/// For each length in the plan.
const MOST_CANDIDATES: usize = 8;
/// In each buffer, unless one array is larger. More rows would be no further from the caches.
const MOST_BYTES: usize = 32 << 20;

/// Far more than it takes to read the clock.
const SAMPLE: Duration = Duration::from_micros(100);
/// Two plans take so many samples each, in turns, so that a slow spell falls on both.
const ROUNDS: usize = 9;
/// Timing cannot tell a smaller gain from noise.
const MARGIN: f64 = 0.98;

impl<T: Float> Transformer<T> {
    pub fn measured(self, count: usize) -> Result<Self, Error> {
        let has_clock = !cfg!(all(target_family = "wasm", target_os = "unknown"));
        if !has_clock || !self.plan().keeps_tables() {
            return Ok(self);
        }
        let start = Instant::now();
        let mut trial = Trial::new(&self, count)?;
        let mut best = self.clone().with_layouts(Layout::packed(), Layout::packed())?;
        let lines = best.plan().line_plans().len();
        for line in 0..lines {
            let deadline = start + BUDGET * (line as u32 + 1) / lines as u32;
            let plans = best.plan().candidates(line, trial.count).into_iter().take(MOST_CANDIDATES);
            for plan in plans.take_while(|_| Instant::now() < deadline) {
                let rival = best.with_plan(plan)?;
                if trial.prefers(&rival, &best, deadline)? {
                    best = rival;
                }
            }
        }
        self.with_algorithms_of(&best)
    }

    pub fn plan_name(&self) -> String {
        self.plan().name()
    }

    pub fn with_plan_named(self, count: usize, name: &str) -> Result<Self, Error> {
        if !self.plan().keeps_tables() {
            return Ok(self);
        }
        let packed = self.clone().with_layouts(Layout::packed(), Layout::packed())?;
        let plan = packed.plan().clone().named(name, self.timed_count(count));
        self.with_algorithms_of(&packed.with_plan(plan)?)
    }

    fn with_algorithms_of(self, packed: &Self) -> Result<Self, Error> {
        let programs = packed.programs.with_layouts(self.programs.layouts.clone())?;
        Ok(Self { programs: Arc::new(programs), ..self })
    }

    fn timed_count(&self, count: usize) -> usize {
        let extent = self.geometry().extent(Direction::Forward);
        count.min(MOST_BYTES / size_of::<T>() / extent.larger()).max(1)
    }

    /// Every transform that differs from this one in the way that it takes the lines of one length.
    pub fn candidates(&self, count: usize) -> Result<Vec<Self>, Error> {
        let lines = 0..self.plan().line_plans().len();
        let plans = lines.flat_map(|line| self.plan().candidates(line, count));
        plans.map(|plan| self.with_plan(plan)).collect()
    }

    fn with_plan(&self, plan: Plan) -> Result<Self, Error> {
        Ok(Self { programs: Arc::new(self.programs.with_plan(plan)?), ..*self })
    }
}

/// Packed arrays of zeros, which take as long as any others.
struct Trial<T> {
    count: usize,
    input: Aligned<T>,
    output: Aligned<T>,
}

impl<T: Float> Trial<T> {
    fn new(transformer: &Transformer<T>, count: usize) -> Result<Self, Error> {
        let count = transformer.timed_count(count);
        let all = transformer.geometry().extent(Direction::Forward) * count;
        Ok(Self { count, input: Aligned::zeros(all.input)?, output: Aligned::zeros(all.output)? })
    }

    fn time(&mut self, transformer: &Transformer<T>, calls: u32) -> Result<Duration, Error> {
        let (Self { input, output, .. }, start) = (self, Instant::now());
        (0..calls)
            .try_for_each(|_| transformer.slices(Direction::Forward, Some(input), output, None))?;
        Ok(start.elapsed())
    }

    /// Whether the rival is clearly faster, in most rounds. There are fewer past the deadline.
    fn prefers(
        &mut self,
        rival: &Transformer<T>,
        best: &Transformer<T>,
        deadline: Instant,
    ) -> Result<bool, Error> {
        // The first call of each also finds its scratch.
        self.time(rival, 1)?;
        let mut calls = 1;
        while self.time(best, calls)? < SAMPLE && calls < 1 << 20 {
            calls *= 2;
        }
        let mut lead = 0_isize;
        for round in 1..=ROUNDS {
            let wins = self.time(rival, calls)? < self.time(best, calls)?.mul_f64(MARGIN);
            lead += if wins { 1 } else { -1 };
            if lead.unsigned_abs() > ROUNDS - round || Instant::now() > deadline {
                break;
            }
        }
        Ok(lead > 0)
    }
}
