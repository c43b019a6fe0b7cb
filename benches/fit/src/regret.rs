//! How far the plans that some weights choose are from the best that were timed.

use std::fmt;

use anyhow::Result;
use fourier::internal::Weights;

use crate::problem::Problem;
use crate::timings::Timings;

/// The choices that the summary counts take more than this times the best.
const FAR: f64 = 1.2;

pub struct Regrets {
    /// The chosen plan's time over the best, with the problem and both names, from the worst.
    pub each: Vec<(f64, Problem, [String; 2])>,
    /// The problems whose chosen plan was not timed.
    untimed: usize,
}

impl Regrets {
    pub fn of(timings: &Timings, weights: &'static Weights) -> Result<Self> {
        let mut each = Vec::new();
        for (problem, times) in &timings.problems {
            let name = problem.chosen(timings.isa, weights)?.name();
            let best = times.iter().min_by(|a, b| a.1.total_cmp(&b.1));
            let both = times.iter().find(|(timed, _)| *timed == name).zip(best);
            each.extend(
                both.map(|(own, best)| {
                    (f64::from(own.1 / best.1), *problem, [name, best.0.clone()])
                }),
            );
        }
        each.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(Self { untimed: timings.problems.len() - each.len(), each })
    }

    /// It is geometric.
    pub fn mean(&self) -> f64 {
        (self.each.iter().map(|(ratio, ..)| ratio.ln()).sum::<f64>() / self.each.len() as f64).exp()
    }
}

impl fmt::Display for Regrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((worst, ..)) = self.each.first() else {
            return f.write_str("no chosen plan was timed");
        };
        let percent = |ratio: f64| 100.0 * (ratio - 1.0);
        let (far, all) = (self.each.partition_point(|&(ratio, ..)| ratio > FAR), self.each.len());
        write!(
            f,
            "{:.1}% from the best on the mean, and {:.0}% at worst; {far} of {all} over {:.0}%",
            percent(self.mean()),
            percent(*worst),
            percent(FAR)
        )?;
        if self.untimed > 0 { write!(f, "; {} more not timed", self.untimed) } else { Ok(()) }
    }
}
