//! Times a plan against its candidates. Nothing else lets timing choose a plan.

#![allow(unsafe_code, reason = "a trial calls a program on buffers that it made for it")]

use std::string::String;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::vec::Vec;

use super::{Prepared, Relay, StridedFft};
use crate::base::Aligned;
use crate::kernels::Ends;
use crate::problem::{Problem, SIGNAL, SPECTRUM};
use crate::{Direction, Error, Float, Placement, Plan};

/// No candidate is started after this. `measured` states all three limits to its users.
const BUDGET: Duration = Duration::from_millis(250);
/// For each length in the plan.
const MOST_CANDIDATES: usize = 8;
/// In each buffer. More rows would be no further from the caches.
const MOST_BYTES: usize = 32 << 20;
/// Likewise for a request that is in place, since its user is short of memory.
const MOST_BYTES_IN_PLACE: usize = 8 << 20;

/// Far more than it takes to read the clock.
const SAMPLE: Duration = Duration::from_micros(100);
/// Two plans take so many samples each, in turns, so that a slow spell falls on both.
const ROUNDS: usize = 9;
/// Timing cannot tell a smaller gain from noise.
const MARGIN: f64 = 0.98;

impl<T: Float> StridedFft<T> {
    /// As [`Fft::measured`](crate::Fft::measured), for calls on `count` arrays. For a request that is in place, the buffers
    /// have 8 MiB at most.
    ///
    /// # Errors
    /// As for that.
    pub fn measured(self, count: usize) -> Result<Self, Error> {
        let has_clock = !cfg!(all(target_family = "wasm", target_os = "unknown"));
        if !has_clock || !self.plan().keeps_tables() {
            return Ok(self);
        }
        let (start, mut best) = (Instant::now(), self.packed()?);
        let only_moves = self.stages.as_ref().is_some_and(|stages| stages.only_moves);
        let lines = if only_moves { 0 } else { best.plan().line_plans().len() };
        let room = if self.given().placement == Placement::InPlace {
            MOST_BYTES_IN_PLACE
        } else {
            MOST_BYTES
        };
        let count = timed_count::<T>(best.plan().problem(), count);
        let deadline = |line: usize| start + BUDGET * (line as u32 + 1) / lines as u32;
        if lines > 0 && array_bytes::<T>(best.plan().problem()) <= room {
            let mut trial = Trial::new(best.plan().problem(), count, room)?;
            best = (0..lines)
                .try_fold(best, |best, line| trial.fastest(best, line, deadline(line)))?;
            return self.with_algorithms_of(&best);
        }
        for line in 0..lines {
            let mut axes = 0..best.plan().problem().axes.len();
            let Some(axis) = axes.find(|&axis| best.plan().line_along(axis) == Some(line)) else {
                continue;
            };
            let Some(sample) = sample::<T>(best.plan().problem(), axis, room) else { continue };
            let sample = best.with_plan(best.plan().sibling(sample))?;
            let Some(own) = sample.plan().line_along(axis) else { continue };
            let fastest = Trial::new(sample.plan().problem(), 1, room)?.fastest(
                sample,
                own,
                deadline(line),
            )?;
            best = best.with_plan(best.plan().clone().with_line_named(
                line,
                &fastest.plan().line_name(own),
                count,
            ))?;
        }
        self.with_algorithms_of(&best)
    }

    /// One word that spells out the algorithms that were [measured](Self::measured) or
    /// [recalled](Self::with_plan_named). If none were, it spells out those of its own plan.
    pub fn plan_name(&self) -> String {
        self.chosen_name.as_deref().map_or_else(|| self.plan().name(), String::from)
    }

    /// As [`Fft::with_plan_named`](crate::Fft::with_plan_named), with the name from any request that prints as its own.
    ///
    /// # Errors
    /// As for that.
    pub fn with_plan_named(self, count: usize, name: &str) -> Result<Self, Error> {
        if !self.plan().keeps_tables() {
            return Ok(self);
        }
        let packed = self.packed()?;
        let plan =
            packed.plan().clone().named(name, timed_count::<T>(packed.plan().problem(), count));
        self.with_algorithms_of(&packed.with_plan(plan)?)
    }

    /// Every transform that differs from this one in the way that it takes the lines of one length.
    pub(in crate::api) fn candidates(&self, count: usize) -> Result<Vec<Self>, Error> {
        let lines = 0..self.plan().line_plans().len();
        let plans = lines.flat_map(|line| self.plan().candidates(line, count));
        plans.map(|plan| self.with_plan(plan)).collect()
    }

    /// The forward transform of packed arrays of the same shape, which is what is timed.
    fn packed(&self) -> Result<Self, Error> {
        let mut problem = self.plan().problem().clone();
        (problem.direction, problem.placement) = (Direction::Forward, Placement::Kept);
        problem.pack(SIGNAL);
        problem.pack(SPECTRUM);
        let packed = Self::of(self.program.sibling(problem)?, Ends::plain(), self.shared.clone());
        Ok(Self { pool: self.pool, ..packed })
    }

    fn with_algorithms_of(self, packed: &Self) -> Result<Self, Error> {
        let program = packed.program.sibling(self.plan().problem().clone())?;
        Ok(Self { chosen_name: Some(packed.plan().name().into()), ..self.with_program(program) })
    }

    fn with_plan(&self, plan: Plan) -> Result<Self, Error> {
        self.program.sharing_tables(plan).map(|program| self.with_program(program))
    }

    fn with_program(&self, program: Prepared<T>) -> Self {
        let shortcut = program.shortcut(self.ends.direction()).filter(|_| self.stages.is_none());
        let relay = self.relay.as_ref().and_then(|_| Relay::new(&program, self.ends)).map(Arc::new);
        Self { program, shortcut, relay, ..self.clone() }
    }
}

/// The reals in a signal and in a spectrum of a packed problem.
fn reals(packed: &Problem) -> [usize; 2] {
    [SIGNAL, SPECTRUM]
        .map(|domain| (packed.every[domain] * packed.forms[domain].unit_stride()) as usize)
}

fn array_bytes<T>(packed: &Problem) -> usize {
    let [signal, spectrum] = reals(packed);
    size_of::<T>() * signal.max(spectrum)
}

fn timed_count<T>(packed: &Problem, count: usize) -> usize {
    count.min(MOST_BYTES / array_bytes::<T>(packed)).max(1)
}

/// The same packed problem with its other axes cut short, from the outermost, so that an array fits the buffers. There is
/// none if that takes nearly all its lines.
fn sample<T>(packed: &Problem, kept: usize, room: usize) -> Option<Problem> {
    let mut sample = packed.clone();
    while array_bytes::<T>(&sample) > room {
        let (_, cut) = sample
            .axes
            .iter_mut()
            .enumerate()
            .find(|(index, axis)| *index != kept && axis.len > 2)?;
        cut.len = cut.len.div_ceil(2);
        sample.pack(SIGNAL);
        sample.pack(SPECTRUM);
    }
    Some(sample)
}

/// Packed arrays of zeros, which take as long as any others.
struct Trial<T> {
    /// The candidates are those for this many arrays, as they are when a name is recalled.
    planned_count: usize,
    count: usize,
    input: Aligned<T>,
    output: Aligned<T>,
}

impl<T: Float> Trial<T> {
    fn new(packed: &Problem, planned_count: usize, room: usize) -> Result<Self, Error> {
        let (count, [signal, spectrum]) =
            (planned_count.min(room / array_bytes::<T>(packed)), reals(packed));
        Ok(Self {
            planned_count,
            count,
            input: Aligned::zeros(count * signal)?,
            output: Aligned::zeros(count * spectrum)?,
        })
    }

    /// The fastest of a transform and of its candidates for one line plan. It must be for this trial's problem.
    fn fastest(
        &mut self,
        mut best: StridedFft<T>,
        line: usize,
        deadline: Instant,
    ) -> Result<StridedFft<T>, Error> {
        let plans =
            best.plan().candidates(line, self.planned_count).into_iter().take(MOST_CANDIDATES);
        for plan in plans.take_while(|_| Instant::now() < deadline) {
            let rival = best.with_plan(plan)?;
            if self.prefers(&rival, &best, deadline)? {
                best = rival;
            }
        }
        Ok(best)
    }

    /// The transform must be for the problem that it was made for.
    fn time(&mut self, fft: &StridedFft<T>, calls: u32) -> Result<Duration, Error> {
        let (input, output, start) =
            (self.input.as_ptr(), self.output.as_mut_ptr(), Instant::now());
        // SAFETY: the buffers are so many of the problem's arrays, and are apart.
        (0..calls).try_for_each(|_| unsafe { fft.run_raw([input; 2], [output; 2], self.count) })?;
        Ok(start.elapsed())
    }

    /// Whether the rival is clearly faster, in most rounds. There are fewer past the deadline.
    fn prefers(
        &mut self,
        rival: &StridedFft<T>,
        best: &StridedFft<T>,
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
