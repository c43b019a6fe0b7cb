//! Statistics of a stream of numbers, in bounded memory.

use tdigest::{Centroid, TDigest};

use crate::Error;
use crate::error::reserve;

/// A mean, or a function of one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// Its value.
    pub value: f64,
    /// Its standard error, were the rows independent. It is NaN for one row, or if the value is not finite.
    pub error: f64,
}

impl Estimate {
    pub(super) fn exp(self) -> Self {
        Self { value: self.value.exp(), error: self.value.exp() * self.error }
    }
}

/// A mean and a variance, by Chan's formula for two samples together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    pub count: u64,
    /// A number that is not finite counts in these as 0.
    mean: f64,
    squares: f64,
    /// The sum of those numbers.
    beyond: f64,
}

impl Moments {
    pub fn add(&mut self, value: f64) {
        let (mean, beyond) = if value.is_finite() { (value, 0.0) } else { (0.0, value) };
        self.merge(&Self { count: 1, mean, squares: 0.0, beyond });
    }

    pub fn merge(&mut self, other: &Self) {
        let (count, step) = (self.count + other.count, other.mean - self.mean);
        let share = other.count as f64 / count.max(1) as f64;
        self.squares += other.squares + step * share * self.count as f64 * step;
        (self.count, self.mean, self.beyond) =
            (count, self.mean + step * share, self.beyond + other.beyond);
    }

    pub fn mean(&self) -> Option<Estimate> {
        let (count, value) = (self.count as f64, self.mean + self.beyond);
        let error = if value.is_finite() {
            (self.squares / (count * (count - 1.0))).sqrt()
        } else {
            f64::NAN
        };
        (self.count > 0).then_some(Estimate { value, error })
    }
}

/// Up to this many numbers are kept as they are.
const MOST_KEPT: usize = 1 << 20;
/// Fifty times the digest's default, which is too coarse in the tails.
const CENTROIDS: usize = 5000;
/// For the calls that cannot return an error.
pub const NO_MEMORY: &str = "no memory for the report";

/// How one number is distributed over the rows of a [`Report`](super::Report).
#[derive(Clone, Debug)]
pub struct Spread {
    moments: Moments,
    /// The finite ones that are not yet in the digest.
    kept: Vec<f64>,
    digest: TDigest,
}

impl Default for Spread {
    fn default() -> Self {
        Self {
            moments: Moments::default(),
            kept: Vec::new(),
            digest: TDigest::new_with_size(CENTROIDS),
        }
    }
}

impl Spread {
    /// It is finite, or +∞.
    pub(super) fn add(&mut self, value: f64) -> Result<(), Error> {
        self.keep(value).map(|()| self.moments.add(value))
    }

    fn keep(&mut self, value: f64) -> Result<(), Error> {
        let len = self.kept.len();
        if len == MOST_KEPT {
            check_room_for_digest()?;
            self.digest = self.digest.merge_unsorted(std::mem::take(&mut self.kept));
            return self.keep(value);
        }
        if len == self.kept.capacity() {
            reserve(&mut self.kept, len.max(16).min(MOST_KEPT - len))?;
        }
        self.kept.extend(value.is_finite().then_some(value));
        Ok(())
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.moments.merge(&other.moments);
        other.kept.iter().try_for_each(|&value| self.keep(value)).expect(NO_MEMORY);
        if !other.digest.is_empty() {
            self.digest = TDigest::merge_digests(vec![self.digest.clone(), other.digest.clone()]);
        }
    }

    pub(super) fn unless_empty(&self) -> Option<&Self> {
        Some(self).filter(|_| self.moments.count > 0)
    }

    /// The mean.
    pub fn mean(&self) -> Estimate {
        self.moments.mean().expect("none that is empty is handed out")
    }

    /// The root of the mean square.
    pub fn root_mean_square(&self) -> f64 {
        self.mean().value.hypot((self.moments.squares / self.moments.count as f64).sqrt())
    }

    /// The value at each percentage, from 0 for the least to 100 for the greatest. Others count as those.
    ///
    /// Up to 1,048,576 rows they are exact, with NumPy's linear interpolation. Beyond that all but the two
    /// ends are estimates, by a t-digest.
    pub fn percentiles<const N: usize>(&self, percentages: [f64; N]) -> [f64; N] {
        self.try_percentiles(percentages).expect(NO_MEMORY)
    }

    pub(super) fn try_percentiles<const N: usize>(
        &self,
        percentages: [f64; N],
    ) -> Result<[f64; N], Error> {
        let (mut sorted, mut digest) = (Vec::new(), None);
        reserve(&mut sorted, self.kept.len())?;
        sorted.extend(&self.kept);
        sorted.sort_unstable_by(f64::total_cmp);
        if !self.digest.is_empty() {
            check_room_for_digest()?;
            digest = Some(self.digest.merge_sorted(std::mem::take(&mut sorted)));
        }
        let finite = digest.as_ref().map_or(sorted.len() as f64, TDigest::count);
        Ok(percentages.map(|percentage| {
            let rank = (percentage / 100.0).clamp(0.0, 1.0) * (self.moments.count - 1) as f64;
            match &digest {
                _ if rank.is_nan() => rank,
                _ if rank > finite - 1.0 => f64::INFINITY,
                Some(digest) => digest.estimate_quantile(rank / (finite - 1.0)).unwrap_or(f64::NAN),
                None => {
                    sorted[rank as usize]
                        + rank.fract() * (sorted[rank.ceil() as usize] - sorted[rank as usize])
                }
            }
        }))
    }
}

/// A digest cannot report a lack of memory, so more than it will ask for is taken first, and given back.
fn check_room_for_digest() -> Result<(), Error> {
    reserve(std::hint::black_box(&mut Vec::<Centroid>::new()), 4 * CENTROIDS)
}
