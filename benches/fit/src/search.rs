//! Fits the weights, one at a time, so that the candidates which they make cheapest are the fastest.
//!
//! The regret of the cheapest candidate changes by jumps, which gives a search no slope. So each candidate is given a
//! chance that falls steeply with its cost, and the loss is the regret to be expected. Two small terms keep the costs in
//! proportion to the times, and the weights that the timings say little about where they are.

use anyhow::Result;
use fourier::internal::{Candidate, Weights};

use crate::timings::Timings;

/// A candidate that costs 1% more is about so many percent less likely.
const STEEPNESS: f64 = 16.0;
/// Of the square of a regret, so that one deep loss counts for more than several slight ones.
const TAIL: f64 = 5.0;
/// Of the variance of a problem's log(cost / time).
const PROPORTION: f64 = 0.15;
/// Of each squared log(weight / its start).
const ANCHOR: f64 = 5e-5;
/// No processor's loss may rise by more than this, so that a fit on one cannot spoil another.
const SLACK: f64 = 0.002;
/// A sweep through the weights tries to multiply and divide each by one of these.
const FACTORS: [f64; 12] = [1.3, 1.3, 2.0, 1.3, 1.15, 1.5, 1.15, 1.3, 1.07, 1.15, 1.07, 1.07];

/// For each problem, the candidates that were timed and that the planner still has, with the logs of their times.
struct Contests(Vec<Vec<(Candidate, f64)>>);

impl Contests {
    fn of(timings: &Timings) -> Result<Self> {
        let mut contests = Vec::new();
        for (problem, times) in &timings.problems {
            let time = |name: &str| {
                times.iter().find(|(timed, _)| timed == name).map(|&(_, time)| f64::from(time).ln())
            };
            let candidates = problem.candidates(timings.isa)?.into_iter();
            contests.push(Vec::from_iter(
                candidates.filter_map(|(name, candidate)| Some((candidate, time(&name)?))),
            ));
        }
        contests.retain(|contest| contest.len() > 1);
        Ok(Self(contests))
    }

    fn loss(&self, weights: &'static Weights) -> f64 {
        let each =
            self.0.iter().map(|contest| {
                loss(&Vec::from_iter(contest.iter().map(|(candidate, time)| {
                    [(candidate.cost(weights).max(1) as f64).ln(), *time]
                })))
            });
        each.sum::<f64>() / self.0.len().max(1) as f64
    }
}

/// Takes the logs of each candidate's cost and time.
fn loss(logs: &[[f64; 2]]) -> f64 {
    let [cheapest, fastest] =
        [0, 1].map(|side| logs.iter().map(|pair| pair[side]).fold(f64::INFINITY, f64::min));
    let chances =
        logs.iter().map(|[cost, time]| ((STEEPNESS * (cheapest - cost)).exp(), time - fastest));
    let (all, regret) = chances.fold((0.0, 0.0), |(all, sum), (chance, regret)| {
        (all + chance, sum + chance * regret * (1.0 + TAIL * regret))
    });
    let (errors, count) = (logs.iter().map(|[cost, time]| cost - time), logs.len() as f64);
    let mean = errors.clone().sum::<f64>() / count;
    regret / all + PROPORTION * errors.map(|error| (error - mean).powi(2)).sum::<f64>() / count
}

pub fn values(weights: &Weights) -> Vec<(&'static str, u64)> {
    Vec::from_iter(weights.clone().each().map(|(name, value)| (name, *value)))
}

pub fn fitted(timings: &[Timings], start: &'static Weights) -> Result<&'static Weights> {
    let contests = timings.iter().map(Contests::of).collect::<Result<Vec<_>>>()?;
    let (limits, first) =
        (Vec::from_iter(contests.iter().map(|own| own.loss(start) + SLACK)), values(start));
    let score = |weights: &'static Weights| {
        let losses = contests.iter().map(|own| own.loss(weights)).zip(&limits);
        let total: f64 =
            losses.map(|(loss, &limit)| if loss > limit { f64::INFINITY } else { loss }).sum();
        let drift = values(weights)
            .into_iter()
            .zip(&first)
            .map(|(now, first)| (now.1 as f64 / first.1 as f64).ln().powi(2));
        total / contests.len() as f64 + ANCHOR * drift.sum::<f64>()
    };
    let (mut best, mut lowest) = (start, score(start));
    for (factor, index) in
        FACTORS.into_iter().flat_map(|factor| (0..first.len()).map(move |index| (factor, index)))
    {
        for factor in [factor, factor.recip()] {
            let mut trial = best.clone();
            let (_, value) = trial.each().nth(index).expect("it is one of them");
            *value = ((*value as f64 * factor).round() as u64).max(1);
            // Plans keep their weights by reference, and a whole fit leaks a few megabytes.
            let trial = &*Box::leak(Box::new(trial));
            if let Some(score) = Some(score(trial)).filter(|&score| score < lowest) {
                (best, lowest) = (trial, score);
                break;
            }
        }
    }
    Ok(best)
}
