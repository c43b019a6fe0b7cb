//! Numbers of about 31 digits, as the sum of two doubles: slow, plain, and apart from the library.

use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug)]
pub struct Wide(f64, f64);

const LN_2: Wide = Wide(std::f64::consts::LN_2, 2.3190468138462996e-17);

/// 1/n!, from n = 0.
static TAYLOR: LazyLock<Vec<Wide>> = LazyLock::new(|| {
    let next = |term: &mut Wide, n: i32| Some(std::mem::replace(term, *term / wide(n)));
    (1..=23).scan(wide(1), next).collect()
});

pub fn wide(value: impl Into<f64>) -> Wide {
    Wide(value.into(), 0.0)
}

fn exact_sum(a: f64, b: f64) -> Wide {
    let (large, small) = if a.abs() >= b.abs() { (a, b) } else { (b, a) };
    let sum = large + small;
    Wide(sum, small - (sum - large))
}

impl Wide {
    pub fn rounded(self) -> f64 {
        self.0
    }

    /// Times 2ⁿ, in two steps so that 2ⁿ need not be a double.
    pub fn shifted(self, n: i32) -> Self {
        let shift = |x: f64| x * 2_f64.powi(n / 2) * 2_f64.powi(n - n / 2);
        Self(shift(self.0), shift(self.1))
    }

    pub fn exp(self) -> Self {
        let k = (self.0 / LN_2.0).round();
        let r = self - LN_2 * wide(k);
        let taylor = TAYLOR.iter().rev().fold(wide(0), |sum, &coefficient| sum * r + coefficient);
        taylor.shifted(k as i32)
    }

    /// One Newton step from the standard library's logarithm.
    pub fn ln(self) -> Self {
        let k = self.0.log2().round();
        let x = self.shifted(-k as i32);
        let guess = wide(x.0.ln());
        guess + (x * (-guess).exp() - wide(1)) + LN_2 * wide(k)
    }
}

impl Add for Wide {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        let Self(high, error) = exact_sum(self.0, other.0);
        exact_sum(high, error + self.1 + other.1)
    }
}

impl Neg for Wide {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}

impl Sub for Wide {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Wide {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let high = self.0 * other.0;
        exact_sum(high, self.0.mul_add(other.0, -high) + self.0 * other.1 + self.1 * other.0)
    }
}

impl Div for Wide {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        let high = self.0 / other.0;
        exact_sum(high, (self - other * wide(high)).0 / other.0)
    }
}

#[test]
fn the_reference_knows_e_and_ln_10_to_thirty_digits() {
    let e = Wide(std::f64::consts::E, 1.4456468917292502e-16);
    let ln_10 = Wide(std::f64::consts::LN_10, -2.1707562233822494e-16);
    assert!((wide(1).exp() - e).0.abs() < 1e-30);
    assert!((wide(10).ln() - ln_10).0.abs() < 1e-30);
}
