//! Numbers of about 31 digits, for logarithms that will be multiplied by up to 2⁵².

use std::ops::{Add, Div, Mul, Neg};

/// The sum of a double and of what that lacks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Double {
    pub high: f64,
    pub low: f64,
}

impl Double {
    /// a + b, with no rounding.
    #[inline]
    fn sum(a: f64, b: f64) -> Self {
        let high = a + b;
        let taken = high - a;
        Self { high, low: (b - taken) + (a - (high - taken)) }
    }

    /// Times a power of two.
    #[inline]
    pub fn scaled(self, power: f64) -> Self {
        Self { high: self.high * power, low: self.low * power }
    }
}

impl From<f64> for Double {
    #[inline]
    fn from(high: f64) -> Self {
        Self { high, low: 0.0 }
    }
}

impl Add for Double {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let Self { high, low } = Self::sum(self.high, other.high);
        Self::sum(high, low + self.low + other.low)
    }
}

impl Neg for Double {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        self.scaled(-1.0)
    }
}

impl Mul for Double {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let high = self.high * other.high;
        let lost = self.high.mul_add(other.high, -high);
        Self::sum(high, lost + self.high * other.low + self.low * other.high)
    }
}

impl Div<f64> for Double {
    type Output = Self;

    fn div(self, divisor: f64) -> Self {
        let high = self.high / divisor;
        Self::sum(high, (high.mul_add(-divisor, self.high) + self.low) / divisor)
    }
}
