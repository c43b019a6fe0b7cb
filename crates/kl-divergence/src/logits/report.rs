//! What many comparisons add up to.

use std::fmt::{self, Write};

use super::spread::{Moments, NO_MEMORY};
use super::{Comparison, Estimate, Spread};
use crate::Error;

/// Sums up [`Comparison`]s, a chunk of rows at a time, in under 40 MB however many there are.
///
/// It has the statistics that llama.cpp's `llama-perplexity --kl-divergence` prints, and prints them as a
/// table. The first rows are called the *base*, and the second the *other*. Each statistic is `None` until
/// there is a row for it, which for some must have a token. [`compare_rows`](super::compare_rows) has an
/// example.
///
/// Its calls panic if memory runs out, but for [`try_add`](Self::try_add) and [`try_to_string`](Self::try_to_string).
#[derive(Clone, Debug, Default)]
pub struct Report {
    divergence: Spread,
    same_top: Moments,
    /// The base's, the other's, and their difference.
    surprises: [Moments; 3],
    probability_change: Spread,
}

impl Report {
    /// The percentages that are printed, from the greatest value to the least.
    pub const PERCENTAGES: [f64; 13] =
        [100.0, 99.9, 99.0, 95.0, 90.0, 75.0, 50.0, 25.0, 10.0, 5.0, 1.0, 0.1, 0.0];

    /// One with no rows.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes more rows.
    pub fn add<'a>(&mut self, rows: impl IntoIterator<Item = &'a Comparison>) {
        self.try_add(rows).expect(NO_MEMORY);
    }

    /// As [`add`](Self::add), where memory may run out.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`]. The report may then hold a part of a row, and should be dropped.
    pub fn try_add<'a>(
        &mut self,
        rows: impl IntoIterator<Item = &'a Comparison>,
    ) -> Result<(), Error> {
        for row in rows {
            self.divergence.add(row.kl_divergence)?;
            self.same_top.add(f64::from(row.argmaxes[0] == row.argmaxes[1]));
            if let Some([base, other]) = row.token_log_probabilities {
                self.surprises
                    .iter_mut()
                    .zip([-base, -other, base - other])
                    .for_each(|(moments, value)| moments.add(value));
                self.probability_change.add(other.exp() - base.exp())?;
            }
        }
        Ok(())
    }

    /// Takes all the rows of another report.
    pub fn merge(&mut self, other: &Self) {
        self.divergence.merge(&other.divergence);
        self.same_top.merge(&other.same_top);
        self.surprises.iter_mut().zip(&other.surprises).for_each(|(own, other)| own.merge(other));
        self.probability_change.merge(&other.probability_change);
    }

    /// The number of rows.
    pub fn rows(&self) -> u64 {
        self.same_top.count
    }

    /// The rows' divergences, in nats.
    pub fn divergence(&self) -> Option<&Spread> {
        self.divergence.unless_empty()
    }

    /// The share of rows, from 0 to 1, in which the two have the same top token.
    pub fn same_top(&self) -> Option<Estimate> {
        self.same_top.mean()
    }

    /// The base's perplexity on the tokens, and the other's.
    pub fn perplexities(&self) -> Option<[Estimate; 2]> {
        Some([self.surprises[0].mean()?.exp(), self.surprises[1].mean()?.exp()])
    }

    /// The other's perplexity over the base's. Its error allows for their being on the same tokens.
    pub fn perplexity_ratio(&self) -> Option<Estimate> {
        self.surprises[2].mean().map(Estimate::exp)
    }

    /// The probability that the other gives each token, less the base's.
    pub fn probability_change(&self) -> Option<&Spread> {
        self.probability_change.unless_empty()
    }

    /// The table that it prints, where memory may run out.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`], if there is no room to sort the rows for their percentiles.
    pub fn try_to_string(&self) -> Result<String, Error> {
        let mut percentiles = [[f64::NAN; _]; 2];
        for (to, spread) in
            percentiles.iter_mut().zip([self.divergence(), self.probability_change()])
        {
            if let Some(spread) = spread {
                *to = spread.try_percentiles(Self::PERCENTAGES)?;
            }
        }
        let mut table = String::new();
        self.write(&mut table, percentiles).expect("a string takes any text");
        Ok(table)
    }

    fn write(&self, f: &mut String, [of_divergence, of_change]: [[f64; 13]; 2]) -> fmt::Result {
        writeln!(f, "{:<20}{}", "Rows", self.rows())?;
        let (Some(divergence), Some(same_top)) = (self.divergence(), self.same_top()) else {
            return Ok(());
        };
        writeln!(
            f,
            "{:<20}{:.3}% ± {:.3}%",
            "Same top token",
            100.0 * same_top.value,
            100.0 * same_top.error
        )?;
        if let (Some([base, other]), Some(ratio)) = (self.perplexities(), self.perplexity_ratio()) {
            for (name, Estimate { value, error }) in [
                ("Perplexity, base", base),
                ("Perplexity, other", other),
                ("Other over base", ratio),
            ] {
                writeln!(f, "{name:<20}{value:.6} ± {error:.6}")?;
            }
        }
        let column = |title: &str, spread: &Spread, percentiles, show: fn(f64) -> String| {
            let mean = spread.mean();
            let values =
                [mean.value, mean.error, spread.root_mean_square()].into_iter().chain(percentiles);
            Vec::from_iter([title.into()].into_iter().chain(values.map(show)))
        };
        let columns = [
            Some(column("K-L, nats", divergence, of_divergence, |nats| format!("{nats:.5e}"))),
            self.probability_change().map(|change| {
                column("Δp of the token", change, of_change, |p| format!("{:.4}%", 100.0 * p))
            }),
        ];
        let percentiles = Self::PERCENTAGES.map(|percentage| match percentage {
            100.0 => "Maximum".into(),
            50.0 => "Median".into(),
            0.0 => "Minimum".into(),
            _ => format!("{percentage}%"),
        });
        writeln!(f)?;
        for (line, name) in ["", "Mean", "Its standard error", "Root mean square"]
            .map(String::from)
            .into_iter()
            .chain(percentiles)
            .enumerate()
        {
            write!(f, "{name:<18}")?;
            columns
                .iter()
                .flatten()
                .zip([13, 18])
                .try_for_each(|(column, width)| write!(f, "{:>width$}", column[line]))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.try_to_string().expect(NO_MEMORY))
    }
}
