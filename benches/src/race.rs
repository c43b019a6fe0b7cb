//! Step 4: check each contender, then time them in turns.
//!
//! A machine's speed drifts, so only times from the same round are compared.

use std::time::Duration;

use anyhow::Result;
use perf_cycles::profile::Profiler;
use perf_cycles::tick;
use reports::record::{Outcome, Side, Timing};

use crate::jobs::{Accuracy, Job};
use crate::runner::Runner;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub rounds: usize,
    /// A turn repeats the job for at least this long.
    pub turn: Duration,
}

impl Budget {
    pub const FULL: Self = Self { rounds: 21, turn: Duration::from_millis(3) };
    pub const QUICK: Self = Self { rounds: 9, turn: Duration::from_millis(2) };
}

/// A turn this long is not swayed by what ran before it.
const LONG_TURN: Duration = Duration::from_millis(50);

/// What a coarse counter's reading of nothing is taken for, since a record holds no zero times.
const LEAST_SECONDS: f64 = 1e-12;

/// A runner, and how it has done so far.
struct Lane<J> {
    runner: Runner<J>,
    /// What its turns are called in a profile.
    phase: &'static str,
    calls_per_turn: u64,
    /// An untimed turn first brings back this runner's tables, and lets the processor's clock
    /// recover from the last runner's wide vectors.
    warms_up: bool,
    rounds: Vec<f64>,
}

impl<J> Lane<J> {
    fn new(runner: Runner<J>, phase: &'static str) -> Self {
        Self { runner, phase, calls_per_turn: 1, warms_up: true, rounds: Vec::new() }
    }

    /// Doubles the calls in a turn until the turn is long enough.
    fn calibrate(&mut self, job: &mut J, budget: Budget) -> Result<()> {
        loop {
            let (turn, seconds) = tick(|job| self.runner.time(job, self.calls_per_turn), &mut *job);
            seconds?;
            if turn.to_duration() >= budget.turn {
                self.warms_up = turn.to_duration() < LONG_TURN;
                return Ok(());
            }
            self.calls_per_turn *= 2;
        }
    }

    fn take_turn(&mut self, job: &mut J) -> Result<()> {
        if self.warms_up {
            self.runner.time(job, self.calls_per_turn)?;
        }
        self.rounds.push(self.runner.time(job, self.calls_per_turn)?.max(LEAST_SECONDS));
        Ok(())
    }
}

/// Gets a contender ready and checks it. Only a right one has a runner, and it has no rounds yet.
pub fn admit<J: Job>(
    job: &mut J,
    side: Side,
    get_ready: impl FnOnce(&mut J) -> Result<Runner<J>>,
    profiler: &Profiler,
) -> Result<(Outcome, Option<Runner<J>>)> {
    let plan = profiler.scope("plan");
    let first_result = |job: &mut J| {
        let mut runner = get_ready(job)?;
        runner.run(job, 1).map(|()| runner)
    };
    let (planning, mut runner) = match tick(first_result, &mut *job) {
        (planning, Ok(runner)) => (planning.to_duration().as_secs_f64(), runner),
        (_, Err(reason)) => return Ok((Outcome::CannotRun(format!("{reason:#}")), None)),
    };
    runner.tune(job)?;
    drop(plan);

    let _check = profiler.scope("check");
    // The call that is checked is a repeat, like those that will be timed.
    job.reset();
    runner.run(job, 1)?;
    let Accuracy { error, acceptable } = job.check(side);
    if !acceptable {
        return Ok((Outcome::Wrong(error.is_finite().then_some(error)), None));
    }
    let timing = Timing { rounds: Vec::new(), planning: planning.max(LEAST_SECONDS), error };
    Ok((Outcome::Timed(timing), Some(runner)))
}

/// Races the `contenders`, and returns the floor's rounds and an outcome for each.
pub fn race<J: Job, C>(
    job: &mut J,
    contenders: impl IntoIterator<Item = (C, Side)>,
    get_ready: impl Fn(C, &mut J) -> Result<Runner<J>>,
    budget: Budget,
    profiler: &Profiler,
) -> Result<(Vec<f64>, Vec<Outcome>)> {
    let (mut outcomes, mut lanes) = (Vec::new(), Vec::new());
    for (contender, side) in contenders {
        let (outcome, runner) = admit(job, side, |job| get_ready(contender, job), profiler)?;
        outcomes.push(outcome);
        lanes.extend(runner.map(|runner| Lane::new(runner, "run")));
    }
    lanes.push(Lane::new(job.floor()?, "copy"));

    let calibration = profiler.scope("calibrate");
    lanes.iter_mut().try_for_each(|lane| lane.calibrate(job, budget))?;
    drop(calibration);
    let count = lanes.len();
    for round in 0..budget.rounds {
        for turn in 0..count {
            // Every other round goes backwards, so that no one always follows the same rival.
            let lane = &mut lanes[if round % 2 == 0 { turn } else { count - 1 - turn }];
            let _turn = profiler.scope(lane.phase);
            lane.take_turn(job)?;
        }
    }

    let floor = lanes.pop().expect("the floor has the last lane").rounds;
    let timings = outcomes.iter_mut().filter_map(|outcome| match outcome {
        Outcome::Timed(timing) => Some(timing),
        _ => None,
    });
    // `admit` gave a lane to just these, in this order.
    timings.zip(lanes).for_each(|(timing, lane)| timing.rounds = lane.rounds);
    Ok((floor, outcomes))
}

#[cfg(test)]
mod tests {
    use anyhow::bail;
    use fourier::Fft;

    use super::*;
    use crate::jobs::Transforms;

    #[test]
    fn only_right_results_are_timed() {
        let get_ready = |fault: &'static str, _: &mut _| -> Result<Runner<Transforms<f32>>> {
            if fault == "absent" {
                bail!("not installed");
            }
            let fft = Fft::new(12)?;
            Ok(Box::new(move |job: &mut Transforms<f32>| {
                if fault != "does nothing" {
                    fft.forward_into(&job.input, &mut job.output)?;
                }
                job.output[35].re += match fault {
                    "a little off" => 1e-4,
                    "far off" => 1e-2,
                    _ => 0.0,
                };
                Ok(())
            }))
        };
        let faults = [
            ("none", Side::Ours),
            ("does nothing", Side::Peer),
            ("absent", Side::Peer),
            ("a little off", Side::Ours),
            ("a little off", Side::Peer),
            ("far off", Side::Peer),
        ];
        let budget = Budget { rounds: 3, turn: Duration::ZERO };
        let (floor, outcomes) = race(
            &mut Transforms::new(&[12], 3).unwrap(),
            faults,
            get_ready,
            budget,
            &Profiler::new(),
        )
        .unwrap();

        let rounds =
            outcomes.iter().map(|outcome| outcome.timing().map(|timing| timing.rounds.len()));
        assert!(rounds.eq([Some(3), None, None, None, Some(3), None]));
        assert_eq!(floor.len(), 3);
        assert_eq!(outcomes[1], Outcome::Wrong(None));
        assert_eq!(outcomes[2], Outcome::CannotRun("not installed".into()));
        assert!(matches!(outcomes[3..], [Outcome::Wrong(Some(_)), _, Outcome::Wrong(Some(_))]));
    }
}
