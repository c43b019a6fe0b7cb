//! High powers of a complex number, each as accurate as a double.
//!
//! A power multiplies the error in a logarithm by its exponent, so a logarithm here has twice a double's
//! digits. A power may also be far outside a double's range, so it keeps its exponent apart.

use std::f64::consts::TAU;
use std::ops::{Add, Mul, Neg};

use super::double::Double;
use crate::range::{Parts, Shift, exponent};
use crate::{Complex, Error, Float, nearest, widened};

/// That of 2^`doublings`·exp(2πi·`turns`/2¹²⁸). Whole turns fall off the top of the integer, at no cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct Logarithm {
    doublings: Double,
    turns: u128,
}

impl Logarithm {
    /// For a transform with rows of these lengths, which raises z to no more than `highest_power`.
    ///
    /// A point that was meant to be on the unit circle misses it by a rounding, which a high power would
    /// magnify. So it is put back, and so is one that was meant to be a root of unity of either length.
    pub fn of(
        name: &'static str,
        z: Complex<f64>,
        lens: [usize; 2],
        highest_power: u64,
    ) -> Result<Self, Error> {
        let (size, turns) = (z.norm(), z.arg() / TAU);
        Error::unless(size.is_normal(), name, size, "finite and above 0")?;
        let refined = || Self::refined(z, turns, (highest_power.ilog2() + 4).min(50));
        if (size - 1.0).abs() > f64::EPSILON {
            return Ok(refined());
        }
        let root = lens.into_iter().find_map(|len| {
            let steps = turns * len as f64;
            ((steps - steps.round()).abs() <= 4.0 * f64::EPSILON * steps.abs())
                .then(|| Self::of_turns(Double::from(steps.round()) / len as f64))
        });
        Ok(root.unwrap_or_else(|| Self { turns: refined().turns, ..Self::default() }))
    }

    pub fn of_turns(turns: Double) -> Self {
        Self { turns: fraction(turns.high).wrapping_add(fraction(turns.low)), ..Self::default() }
    }

    /// Each squaring of z doubles its logarithm, and so brings one more bit of it within a double's reach.
    fn refined(z: Complex<f64>, rough_turns: f64, squarings: u32) -> Self {
        let Unbounded { value, exponent: first } = Unbounded::from(z);
        let (mut re, mut im) = (Double::from(value.re), Double::from(value.im));
        let (mut doublings, mut share) = (Double::from(first), 1.0);
        for step in 1..=squarings {
            (re, im, share) = ((re + im) * (re + -im), (re * im).scaled(2.0), share / 2.0);
            // Eight squarings of a size under 3 cannot overflow.
            if step % 8 == 0 || step == squarings {
                let grown = exponent(re.high.abs().max(im.high.abs()));
                let back = Shift::by(-grown).of(1.0);
                (re, im) = (re.scaled(back), im.scaled(back));
                doublings = doublings + (f64::from(grown) * share).into();
            }
        }
        let (last, rough) = (Complex::new(re.high, im.high), fraction(rough_turns));
        let missed = fraction(last.arg() / TAU).wrapping_sub(rough << squarings) as i128;
        Self {
            doublings: doublings + (last.norm_sqr().log2() / 2.0 * share).into(),
            turns: rough.wrapping_add_signed(missed >> squarings),
        }
    }

    /// log₂ of the number's size.
    pub fn doublings(self) -> f64 {
        self.doublings.high
    }

    /// Whether the number is 1.
    pub fn is_zero(self) -> bool {
        self.doublings() == 0.0 && self.turns == 0
    }

    /// That of a square root.
    pub fn halved(self) -> Self {
        Self { doublings: self.doublings.scaled(0.5), turns: self.turns >> 1 }
    }

    /// That of a power.
    #[inline]
    pub fn times(self, exponent: u64) -> Self {
        let turns = self.turns.wrapping_mul(exponent.into());
        if self.doublings() == 0.0 {
            return Self { turns, ..self };
        }
        Self { doublings: self.doublings * (exponent as f64).into(), turns }
    }

    /// The number, if it is known to fit a double.
    #[inline]
    pub fn exp(self) -> Complex<f64> {
        if self.doublings() == 0.0 { self.direction() } else { self.unbounded_exp().rounded(0.0) }
    }

    pub fn unbounded_exp(self) -> Unbounded {
        let Double { high, low } = self.doublings;
        let (exponent, carry) = (high.round(), low.round());
        let size = (high - exponent + (low - carry)).exp2();
        Unbounded { value: self.direction() * size, exponent: exponent + carry }
    }

    #[inline]
    fn direction(self) -> Complex<f64> {
        // Quarter turns are exact, and the sine of what is left is quicker and more accurate.
        let turns = (self.turns >> 64) as u64;
        let (quarters, rest) = (turns.wrapping_add(1 << 61) >> 62, (turns << 2) as i64);
        let (sin, cos) = (rest as f64 * (TAU / (1_u128 << 66) as f64)).sin_cos();
        let cosines = [cos, -sin, -cos, sin];
        Complex::new(cosines[quarters as usize], cosines[(quarters as usize + 3) % 4])
    }
}

/// What is left after the whole turns, in units of 2⁻¹²⁸.
fn fraction(turns: f64) -> u128 {
    ((turns.fract() * (1_u128 << 127) as f64) as i128 as u128) << 1
}

impl Add for Logarithm {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            doublings: self.doublings + other.doublings,
            turns: self.turns.wrapping_add(other.turns),
        }
    }
}

impl Neg for Logarithm {
    type Output = Self;

    fn neg(self) -> Self {
        Self { doublings: -self.doublings, turns: self.turns.wrapping_neg() }
    }
}

/// `value`·2^`exponent`, where the value is of a modest size and the exponent is whole.
#[derive(Clone, Copy)]
pub struct Unbounded {
    value: Complex<f64>,
    pub exponent: f64,
}

impl Unbounded {
    /// In units of 2^`unit`.
    pub fn rounded<T: Float>(self, unit: f64) -> Complex<T> {
        let shift = Shift::by((self.exponent - unit) as i32);
        Complex::new(nearest(shift.of(self.value.re)), nearest(shift.of(self.value.im)))
    }
}

impl Default for Unbounded {
    /// Zero, whose exponent is below all others.
    fn default() -> Self {
        Self { value: Complex::ZERO, exponent: f64::NEG_INFINITY }
    }
}

impl<T: Float> From<Complex<T>> for Unbounded {
    fn from(z: Complex<T>) -> Self {
        let z = Complex::new(widened(z.re), widened(z.im));
        if z == Complex::ZERO {
            return Self::default();
        }
        let exponent = exponent(z.re.abs().max(z.im.abs()));
        Self { value: z.map_parts(|x| Shift::by(-exponent).of(x)), exponent: exponent.into() }
    }
}

impl Mul for Unbounded {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self { value: self.value * other.value, exponent: self.exponent + other.exponent }
    }
}

impl Add for Unbounded {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        Self { value: self.rounded::<f64>(exponent) + other.rounded(exponent), exponent }
    }
}

/// An [`Unbounded`] as plain numbers, which a lent buffer can hold.
pub type Stored = [f64; 3];

impl From<Stored> for Unbounded {
    fn from([re, im, exponent]: Stored) -> Self {
        Self { value: Complex { re, im }, exponent }
    }
}

impl From<Unbounded> for Stored {
    fn from(Unbounded { value, exponent }: Unbounded) -> Self {
        [value.re, value.im, exponent]
    }
}
