//! Statistics of a stream of divergences, in constant memory.

use std::fmt;

use tdigest::TDigest;

/// Ten times the default, which is too coarse in the tail.
const CENTROIDS: usize = 1000;

pub struct Summary {
    rows: usize,
    total: f64,
    /// The first row with the greatest divergence, and that divergence.
    worst: (usize, f64),
    /// A digest cannot hold infinity, which a row has if only the candidate rules a token out.
    finite: TDigest,
}

impl Summary {
    pub fn new() -> Self {
        Self { rows: 0, total: 0.0, worst: (0, 0.0), finite: TDigest::new_with_size(CENTROIDS) }
    }

    pub fn extend(&mut self, divergences: &[f64]) {
        for &divergence in divergences {
            if divergence > self.worst.1 {
                self.worst = (self.rows, divergence);
            }
            self.rows += 1;
            self.total += divergence;
        }
        let finite = divergences.iter().copied().filter(|divergence| divergence.is_finite());
        self.finite = self.finite.merge_unsorted(finite.collect());
    }

    fn quantile(&self, fraction: f64) -> f64 {
        let among_finite = fraction * self.rows as f64 / self.finite.count();
        let estimate = (among_finite <= 1.0).then(|| self.finite.estimate_quantile(among_finite));
        estimate.flatten().unwrap_or(f64::INFINITY)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "rows             {}", self.rows)?;
        writeln!(f, "mean             {:.4e}", self.total / self.rows as f64)?;
        writeln!(f, "99th percentile  {:.4e}", self.quantile(0.99))?;
        writeln!(f, "worst            {:.4e} in row {}", self.worst.1, self.worst.0)
    }
}
