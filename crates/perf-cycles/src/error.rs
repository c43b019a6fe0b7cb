//! What can be wrong with a request to measure.

/// A bad argument. Nothing was run or stored.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Too few runs were asked for to give a result.
    #[error("{runs} runs are too few: it takes at least {least}")]
    TooFewRuns {
        /// What was asked for.
        runs: usize,
        /// The fewest that would do.
        least: usize,
    },
    /// The samples of this many runs cannot be allocated.
    #[error("there is no memory for the samples of {0} runs: ask for fewer")]
    TooManyRuns(usize),
    /// This sample is infinite or NaN.
    #[error("a sample must be finite, and {0} is not")]
    NotFinite(f64),
}

/// Room for the samples of `runs` runs, so that measuring never allocates.
pub fn room_for<T>(runs: usize, least: usize) -> Result<Vec<T>, Error> {
    if runs < least {
        return Err(Error::TooFewRuns { runs, least });
    }
    let mut samples = Vec::new();
    samples.try_reserve_exact(runs).map_err(|_| Error::TooManyRuns(runs))?;
    Ok(samples)
}
