//! Roots of unity, exp(−2πi·k/n), good to about 2⁻⁵⁶ before their one rounding.
//!
//! The angle is folded into the first octant in integers, and its sine and cosine are computed in
//! fixed point. So the roots are exactly symmetric, the same on every platform, and available to
//! `const` code.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use num_complex::Complex;

use super::{NoMemory, nearest, try_filled};
use crate::base::Real;

/// Fixed-point numbers have this many bits after the point.
const FRACTION: u32 = 62;
const ONE: i64 = 1 << FRACTION;
const QUARTER_PI: i64 = 0x3243_f6a8_885a_308d;

/// A cosine and a sine, in fixed point.
type Point = (i64, i64);

const fn times(a: i64, b: i64) -> i64 {
    ((a as i128 * b as i128) >> FRACTION) as i64
}

/// 1/k!, as far as it counts for an angle of at most π/4.
const INVERSE_FACTORIALS: [i64; 20] = {
    let mut terms = [ONE; 20];
    let mut k = 1;
    while k < terms.len() {
        terms[k] = terms[k - 1] / k as i64;
        k += 1;
    }
    terms
};

/// The point at `part / n` of an octant, by Taylor series.
const fn point(part: u64, n: u64) -> Point {
    let angle = (QUARTER_PI as u128 * part as u128 / n as u128) as i64;
    let square = times(angle, angle);
    let (mut cos, mut sinc) = (0, 0);
    let mut k = INVERSE_FACTORIALS.len();
    while k > 0 {
        k -= 2;
        cos = INVERSE_FACTORIALS[k] - times(cos, square);
        sinc = INVERSE_FACTORIALS[k + 1] - times(sinc, square);
    }
    (cos, times(sinc, angle))
}

/// An angle, as `part / n` of an octant and the reflections that lead back to it.
struct FoldedAngle {
    part: u64,
    lower_half: bool,
    left_half: bool,
    steep: bool,
}

impl FoldedAngle {
    /// The angle 2π·k/n, for `k < n`.
    const fn new(k: u64, n: u64) -> Self {
        const fn reflected(part: u64, about: u64) -> (u64, bool) {
            (about - part.abs_diff(about), part > about)
        }
        let (part, lower_half) = reflected(8 * k, 4 * n);
        let (part, left_half) = reflected(part, 2 * n);
        let (part, steep) = reflected(part, n);
        Self { part, lower_half, left_half, steep }
    }

    /// exp(−i·angle), given the cosine and the sine at `self.part`.
    #[inline(always)]
    const fn unfold(&self, point: [f64; 2]) -> Complex<f64> {
        // With no branch, since tables take their roots in no order. Adding zero leaves none negative.
        const SIGNS: [f64; 2] = [1.0, -1.0];
        let (cos, sin) = (point[self.steep as usize], point[!self.steep as usize]);
        Complex::new(
            cos * SIGNS[self.left_half as usize] + 0.0,
            sin * SIGNS[!self.lower_half as usize] + 0.0,
        )
    }
}

const fn floating(fixed: i64) -> f64 {
    fixed as f64 / ONE as f64
}

/// exp(−2πi·k/n)
pub const fn root(k: usize, n: usize) -> Complex<f64> {
    let folded = FoldedAngle::new((k % n) as u64, n as u64);
    let (cos, sin) = point(folded.part, n as u64);
    folded.unfold([floating(cos), floating(sin)])
}

/// Up to this order, a table of all the roots takes less time than their users would to fold each angle.
const MOST_LISTED: usize = 256;

/// Where all will be asked for, it does so for as long as it fits the cache.
const MOST_LISTED_FOR_ALL: usize = 1 << 14;

/// Those of order [`MOST_LISTED`], which serve every power of two up to it.
static LISTED: [Complex<f64>; MOST_LISTED] = {
    let (mut roots, mut k) = ([Complex::ZERO; MOST_LISTED], 0);
    while k < MOST_LISTED {
        (roots[k], k) = (root(k, MOST_LISTED), k + 1);
    }
    roots
};

/// The `n`th roots of unity, each for the price of one product, from O(√n) stored points.
///
/// A coarse point c is turned by a fine one f as c + c·(f − 1). The second term is small, and so are its
/// errors. What rounding took from c joins it, which leaves just the rounding of the sum.
#[derive(Debug)]
pub struct Roots {
    n: u64,
    fine_bits: u32,
    /// Each rounded, and what that left out.
    coarse: Vec<[Complex<f64>; 2]>,
    /// Each less 1.
    fine: Vec<Complex<f64>>,
    /// Folding `8 * k` leaves this many low bits zero, so the tables skip them.
    zero_bits: u32,
    /// If they are few, these take the place of the points: all the roots, of 2^`spacing` times their order.
    all: Cow<'static, [Complex<f64>]>,
    spacing: u32,
}

impl Roots {
    /// Panics if `n` is zero.
    pub fn new(n: usize) -> Self {
        if n.is_power_of_two() && n <= MOST_LISTED {
            let (all, spacing) = (Cow::Borrowed(&LISTED[..]), (MOST_LISTED / n).ilog2());
            return Self {
                n: n as u64,
                fine_bits: 0,
                coarse: Vec::new(),
                fine: Vec::new(),
                zero_bits: 0,
                all,
                spacing,
            };
        }
        let this = Self::by_points(n as u64);
        if n > MOST_LISTED { this } else { this.listed_in(alloc::vec![Complex::ZERO; n]) }
    }

    /// Likewise, for a user that will ask for about as many as there are.
    pub fn for_all(n: usize) -> Result<Self, NoMemory> {
        let this = Self::new(n);
        Ok(if this.all.is_empty() && n <= MOST_LISTED_FOR_ALL {
            this.listed_in(try_filled(Complex::ZERO, n)?)
        } else {
            this
        })
    }

    #[inline(never)]
    fn listed_in(self, mut all: Vec<Complex<f64>>) -> Self {
        // Each is the exact reflection of an earlier one, where there is one. Subtracting from zero leaves none negative.
        let (n, halvings) = (all.len(), all.len().trailing_zeros().min(2));
        self.fill(&mut all[..(n >> (halvings + 1)) + 1], 0, 1);
        for halving in (0..halvings + 1).rev() {
            let about = n >> halving;
            let (known, rest) = all.split_at_mut(about / 2 + 1);
            for (root, &Complex { re, im }) in
                rest.iter_mut().zip(known[..about.div_ceil(2)].iter().rev())
            {
                *root = match halving {
                    0 => Complex::new(re, 0.0 - im),
                    1 => Complex::new(0.0 - re, im),
                    _ => Complex::new(0.0 - im, 0.0 - re),
                };
            }
        }
        Self { all: all.into(), ..self }
    }

    fn by_points(n: u64) -> Self {
        let zero_bits = (n.trailing_zeros() + 1).min(3);
        let last = n >> zero_bits;
        // Even for a short row, the fine angles must be small.
        let fine_bits = ((last + 1).ilog2() / 2).min((last / 8 + 1).ilog2());
        let pair = |cos, sin| Complex::new(floating(cos), floating(sin));
        let rest = |x: i64| x - x as f64 as i64;
        let coarse = points((last >> fine_bits) as usize + 1, fine_bits + zero_bits, n).into_iter();
        let coarse =
            coarse.map(|(cos, sin)| [pair(cos, sin), pair(rest(cos), rest(sin))]).collect();
        let fine =
            points(1 << fine_bits, zero_bits, n).into_iter().map(|(cos, sin)| pair(cos - ONE, sin));
        Self {
            n,
            fine_bits,
            coarse,
            fine: fine.collect(),
            zero_bits,
            all: Cow::Borrowed(&[]),
            spacing: 0,
        }
    }

    /// `n`
    #[allow(clippy::len_without_is_empty, reason = "it is never 0")]
    pub fn len(&self) -> usize {
        self.n as usize
    }

    /// exp(−2πi·k/n), for `k < n`.
    #[inline]
    pub fn get<T: Real>(&self, k: usize) -> Complex<T> {
        rounded(self.all.get(k << self.spacing).copied().unwrap_or_else(|| self.one(k)))
    }

    /// Those for `first`, and then each `step` more, which must all be below n.
    #[inline(never)]
    pub fn fill(&self, roots: &mut [Complex<f64>], first: usize, step: usize) {
        // Any that are of a low order are known already.
        let unlisted = self.n.ilog2().saturating_sub(MOST_LISTED.ilog2());
        if self.all.is_empty()
            && self.n.is_power_of_two()
            && (first | step).trailing_zeros() >= unlisted
        {
            return roots
                .iter_mut()
                .enumerate()
                .for_each(|(index, root)| *root = LISTED[(first + index * step) >> unlisted]);
        }
        if !self.all.is_empty() {
            return roots.iter_mut().enumerate().for_each(|(index, root)| {
                *root = self.all[(first + index * step) << self.spacing]
            });
        }
        // Most runs of a long row's twiddles stay in the first octant, and need no folding.
        if (first + roots.len().saturating_sub(1) * step) as u64 <= self.n / 8 {
            for (index, root) in roots.iter_mut().enumerate() {
                let Complex { re, im } = self.in_octant(8 * (first + index * step) as u64);
                *root = Complex::new(re, 0.0 - im);
            }
            return;
        }
        for (index, root) in roots.iter_mut().enumerate() {
            *root = self.compute(first + index * step);
        }
    }

    #[inline(never)]
    fn one(&self, k: usize) -> Complex<f64> {
        self.compute(k)
    }

    #[inline(always)]
    fn compute(&self, k: usize) -> Complex<f64> {
        let folded = FoldedAngle::new(k as u64, self.n);
        let Complex { re, im } = self.in_octant(folded.part);
        folded.unfold([re, im])
    }

    /// The cosine and the sine at `part / n` of an octant.
    #[inline(always)]
    fn in_octant(&self, part: u64) -> Complex<f64> {
        let index = (part >> self.zero_bits) as usize;
        let [coarse, rest] = self.coarse[index >> self.fine_bits];
        coarse + (coarse * self.fine[index & (self.fine.len() - 1)] + rest)
    }
}

/// The points at the first few multiples of 2^`bits` parts. Only the powers of two take a series, and any
/// other is a product of as many of those as it has bits.
fn points(count: usize, bits: u32, n: u64) -> Vec<Point> {
    let mut points = Vec::with_capacity(count);
    points.push((ONE, 0));
    while points.len() < count {
        let (known, (c1, s1)) = (points.len(), point((points.len() as u64) << bits, n));
        for index in 0..known.min(count - known) {
            let (c0, s0) = points[index];
            points.push((times(c0, c1) - times(s0, s1), times(s0, c1) + times(c0, s1)));
        }
    }
    points
}

/// The nearest number in the precision `T`.
#[inline(always)]
pub fn rounded<T: Real>(value: Complex<f64>) -> Complex<T> {
    Complex::new(nearest(value.re), nearest(value.im))
}

#[cfg(test)]
mod tests {
    use core::f64::consts::FRAC_1_SQRT_2;

    use super::*;

    #[test]
    fn well_known_roots_are_correctly_rounded() {
        assert_eq!(root(0, 1), Complex::new(1.0, 0.0));
        assert_eq!(root(1, 4), Complex::new(0.0, -1.0));
        assert_eq!(root(3, 8), Complex::new(-FRAC_1_SQRT_2, -FRAC_1_SQRT_2));
        assert_eq!(root(2, 3), Complex::new(-0.5, 0.75_f64.sqrt()));
    }

    #[test]
    fn stored_roots_agree_with_the_series() {
        for n in (1..200).chain([1001, 1002, 4096, 46_500, 112_501]) {
            let (roots, listed) = (Roots::new(n), Roots::for_all(n).unwrap());
            for k in 0..n {
                assert_eq!(listed.get::<f64>(k), roots.get(k), "root {k} of {n}");
                let error = (roots.get::<f64>(k) - root(k, n)).l1_norm();
                assert!(error <= f64::EPSILON, "root {k} of {n} is off by {error:e}");
                let mut run = [Complex::ZERO; 2];
                roots.fill(&mut run, k / 2, k - k / 2);
                assert_eq!(run, [roots.get(k / 2), roots.get(k)]);
            }
        }
    }
}
