//! Step 4: check each contender, then time them in turns.
//!
//! A machine's speed drifts, so only times from the same round are compared.

use std::hint::black_box;
use std::time::Duration;

use anyhow::Result;
use perf_cycles::tick;

use crate::jobs::Job;
use crate::record::{Outcome, Side, Timing};

/// A contender that is ready.
pub type Runner<J> = Box<dyn Run<J>>;

pub trait Run<J> {
    /// Does the job so many times.
    fn run(&mut self, job: &mut J, calls: u32) -> Result<()>;

    /// Tries settings on a library's behalf. It is not charged for the time.
    fn tune(&mut self, _job: &mut J) {}
}

impl<J, F: FnMut(&mut J) -> Result<()>> Run<J> for F {
    fn run(&mut self, job: &mut J, calls: u32) -> Result<()> {
        (0..calls).try_for_each(|_| self(black_box(job)))
    }
}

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

/// A runner, and how it has done so far.
struct Lane<J> {
    runner: Runner<J>,
    calls_per_turn: u32,
    /// An untimed turn first brings back this runner's tables, and lets the processor's clock
    /// recover from the last runner's wide vectors.
    warms_up: bool,
    rounds: Vec<f64>,
}

impl<J> Lane<J> {
    /// Doubles the calls in a turn until the turn is long enough.
    fn new(runner: Runner<J>, job: &mut J, budget: Budget) -> Result<Self> {
        let mut lane = Self { runner, calls_per_turn: 1, warms_up: true, rounds: Vec::new() };
        let mut turn = lane.time(job)?;
        while turn < budget.turn {
            lane.calls_per_turn *= 2;
            turn = lane.time(job)?;
        }
        Ok(Self { warms_up: turn < LONG_TURN, ..lane })
    }

    fn time(&mut self, job: &mut J) -> Result<Duration> {
        let (cycles, result) = tick(|job| self.runner.run(job, self.calls_per_turn), job);
        result.map(|()| cycles.to_duration())
    }

    fn take_turn(&mut self, job: &mut J) -> Result<()> {
        if self.warms_up {
            self.time(job)?;
        }
        let seconds = self.time(job)?.as_secs_f64();
        self.rounds.push(seconds / f64::from(self.calls_per_turn));
        Ok(())
    }
}

/// Races the `contenders`, and returns the floor's rounds and an outcome for each.
pub fn race<J: Job + 'static, C>(
    job: &mut J,
    contenders: impl IntoIterator<Item = (C, Side)>,
    get_ready: impl Fn(C, &mut J) -> Result<Runner<J>>,
    budget: Budget,
) -> Result<(Vec<f64>, Vec<Outcome>)> {
    let (mut outcomes, mut lanes) = (Vec::new(), Vec::new());
    for (contender, side) in contenders {
        job.reset();
        let first_result = |job: &mut J| {
            let mut runner = get_ready(contender, job)?;
            runner.run(job, 1).map(|()| runner)
        };
        let (planning, ready) = tick(first_result, &mut *job);
        let mut runner = match ready {
            Ok(runner) => runner,
            Err(reason) => {
                outcomes.push(Outcome::CannotRun(format!("{reason:#}")));
                continue;
            }
        };
        runner.tune(job);
        // The call that is checked is a repeat, like those that will be timed.
        job.reset();
        runner.run(job, 1)?;
        let accuracy = job.check(side);
        outcomes.push(if accuracy.acceptable {
            lanes.push(Lane::new(runner, job, budget)?);
            let planning = planning.to_duration().as_secs_f64();
            Outcome::Timed(Timing { rounds: Vec::new(), planning, error: accuracy.error })
        } else {
            Outcome::Wrong(accuracy.error)
        });
    }

    let floor: Runner<J> = Box::new(|job: &mut J| {
        job.floor();
        Ok(())
    });
    lanes.push(Lane::new(floor, job, budget)?);
    let count = lanes.len();
    for round in 0..budget.rounds {
        // Every other round goes backwards, so that no one always follows the same rival.
        for turn in 0..count {
            lanes[if round % 2 == 0 { turn } else { count - 1 - turn }].take_turn(job)?;
        }
    }

    let mut rounds = lanes.into_iter().map(|lane| lane.rounds);
    for outcome in &mut outcomes {
        if let Outcome::Timed(timing) = outcome {
            timing.rounds = rounds.next().unwrap_or_default();
        }
    }
    Ok((rounds.next().unwrap_or_default(), outcomes))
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
                if fault == "last bin is a little off" {
                    job.output[35].re += 1e-4;
                }
                Ok(())
            }))
        };
        let faults = ["none", "does nothing", "absent", "last bin is a little off", "none"];
        let budget = Budget { rounds: 3, turn: Duration::ZERO };
        let (floor, outcomes) = race(
            &mut Transforms::new(12, 3).unwrap(),
            faults.map(|fault| (fault, Side::Peer)),
            get_ready,
            budget,
        )
        .unwrap();

        let rounds =
            outcomes.iter().map(|outcome| outcome.timing().map(|timing| timing.rounds.len()));
        assert!(rounds.eq([Some(3), None, None, None, Some(3)]));
        assert_eq!(floor.len(), 3);
        assert_eq!(outcomes[1], Outcome::Wrong(f64::INFINITY));
        assert_eq!(outcomes[2], Outcome::CannotRun("not installed".into()));
        assert!(matches!(outcomes[3], Outcome::Wrong(error) if error.is_finite()));
    }
}
