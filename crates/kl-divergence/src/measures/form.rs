//! Measures of the numbers as given, and of the numbers scaled.

use super::scale::rescue;
use crate::Error;
use crate::reduce::{Scale, Source};
use crate::simd::power_of_two;

/// Which numbers a measure is of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// The numbers themselves.
    AsGiven,
    /// Each over its argument's total.
    Scaled,
}

impl Form {
    /// Evaluates a `measure` that is proportional to the scale of its input.
    pub fn evaluate<const M: usize>(
        self,
        input: impl Source<M>,
        measure: impl Fn([Scale; M]) -> Result<f64, Error>,
    ) -> Result<Shifted, Error> {
        if self == Self::Scaled {
            return Ok(Shifted::plain(measure(Scale::normalising(input)?)?));
        }
        let sum = measure([Scale::ONE; M])?;
        let exponent = rescue(sum);
        if exponent != 0 {
            let sum = measure([Scale::shift(exponent); M])?;
            // Raising the smallest weights can overflow the largest.
            if exponent < 0 || sum.is_finite() {
                return Ok(Shifted { sum, exponent });
            }
        }
        Ok(Shifted::plain(sum))
    }
}

/// A measure times 2^exponent. Its square root may be a double even when it is not.
pub struct Shifted {
    sum: f64,
    exponent: i32,
}

impl Shifted {
    pub fn plain(sum: f64) -> Self {
        Self { sum, exponent: 0 }
    }

    pub fn value(self) -> f64 {
        self.sum * power_of_two(-self.exponent)
    }

    pub fn sqrt(self) -> f64 {
        self.sum.sqrt() * power_of_two(-self.exponent / 2)
    }
}
