//! The transform of any spiral and of samples of any size, a tile of inputs and outputs at a time.
//!
//! A convolution's errors are in proportion to its largest products. Off the unit circle the chirp grows or
//! shrinks as |w|^(t²/2), so a long one drowns the small outputs. Over B points with |ln|w||·B² ≤ 1, it is
//! nearly level. For the inputs j = J + p and the outputs k = K + q,
//!
//! x[j]·a⁻ʲ·wʲᵏ = x[j]·(wᴷ/a)ʲ · w^(pq) · w^(Jq).
//!
//! The first factor is the term of output K itself, the second is a short transform, and the third weighs
//! its outputs. So each output's error is in proportion to the sizes of its own terms.

use std::f64::consts::LN_2;
use std::ops::Range;

use super::Czt;
use super::logarithm::{Logarithm, Stored, Unbounded};
use crate::frames::{reals, take_as};
use crate::range::{exponent, peak};
use crate::spare::room_for_all;
use crate::{Complex, Error, Float};

/// Terms that are so many halvings below another do not show in a double, even if there are 2²⁷ of them.
const NEGLIGIBLE: i32 = 53 + 27 + 4;

/// The most inputs, and the most outputs, in a tile.
pub fn side(w: Logarithm) -> usize {
    ((w.doublings().abs() * LN_2).sqrt().recip() as usize).clamp(1, fourier::MAX_LEN / 4)
}

impl<T: Float> Czt<T> {
    pub(super) fn by_tiles(
        &self,
        samples: &[Complex<T>],
        output: &mut [Complex<T>],
    ) -> Result<(), Error> {
        let Some(support) = self.support(samples) else {
            let is_silent = samples.iter().all(|&sample| sample == Complex::default());
            let part = if is_silent { T::zero() } else { T::nan() };
            output.fill(Complex::new(part, part));
            return Ok(());
        };
        let (w, root, [inputs, outputs]) = (self.w, self.w.halved(), self.sides);
        self.spare.lend(
            room_for_all([
                reals::<T, Stored>(inputs),
                reals::<T, Stored>(outputs),
                2 * self.chirp.room(self.sides),
            ]),
            |mut buffer| {
                let [terms, sums] = self.sides.map(|len| take_as::<T, Stored>(&mut buffer, len));
                let scaled = take_as::<T, Complex<T>>(&mut buffer, self.chirp.room(self.sides));
                for (k, output) in (0_u64..).step_by(outputs).zip(output.chunks_mut(outputs)) {
                    let [ratio, last_ratio] =
                        [k, k + output.len() as u64 - 1].map(|k| w.times(k) + -self.a);
                    let needed = support.needed([ratio, last_ratio].map(Logarithm::doublings));
                    sums.fill(Unbounded::default().into());
                    for (j, samples) in
                        (needed.start as u64..).step_by(inputs).zip(samples[needed].chunks(inputs))
                    {
                        let terms = &mut terms[..samples.len()];
                        for (p, (term, &sample)) in (0..).zip(terms.iter_mut().zip(samples)) {
                            let factor = ratio.times(j + p) + root.times(p * p);
                            *term = (Unbounded::from(sample) * factor.unbounded_exp()).into();
                        }
                        let unit = terms
                            .iter()
                            .map(|&term| Unbounded::from(term).exponent)
                            .fold(f64::NEG_INFINITY, f64::max);
                        if unit == f64::NEG_INFINITY {
                            continue;
                        }
                        scaled
                            .iter_mut()
                            .zip(&*terms)
                            .for_each(|(to, &term)| *to = Unbounded::from(term).rounded(unit));
                        let values = self.chirp.apply(scaled, terms.len(), self.sides)?;
                        for (q, (sum, &value)) in (0..).zip(sums.iter_mut().zip(values)) {
                            let mut factor = root.times(q * (2 * j + q)).unbounded_exp();
                            factor.exponent += unit;
                            *sum = (Unbounded::from(*sum) + Unbounded::from(value) * factor).into();
                        }
                    }
                    output
                        .iter_mut()
                        .zip(&*sums)
                        .for_each(|(to, &sum)| *to = Unbounded::from(sum).rounded(0.0));
                }
                Ok(())
            },
        )
    }

    /// `None` if the samples are all zeros, or one is not finite.
    fn support(&self, samples: &[Complex<T>]) -> Option<Support> {
        let size = |samples| peak::<T>(self.isa, samples);
        let highest = Some(size(samples)).filter(|size| size.is_finite())?;
        let counts = |&sample: &Complex<T>| sample != Complex::default();
        let ends = [samples.iter().position(counts)?, samples.iter().rposition(counts)?];
        let depth = |end: usize| exponent(highest) - exponent(size(&samples[end..=end]));
        Some(Support { ends, drops: ends.map(|end| f64::from(depth(end) + NEGLIGIBLE)) })
    }
}

/// Where a row's samples are not zeros.
struct Support {
    /// The first and the last such sample.
    ends: [usize; 2],
    /// For each, the halvings after which even the largest sample is negligible beside it.
    drops: [f64; 2],
}

impl Support {
    /// The samples that count, for the outputs whose factors double from one sample to the next at a rate
    /// between these two. Most outputs of a long spiral need only a few samples, at one end.
    fn needed(&self, [from, to]: [f64; 2]) -> Range<usize> {
        let [first, last] = self.ends;
        let reach = |drop: f64| ((drop / from.abs().min(to.abs())) as usize).min(last - first);
        if from.max(to) < 0.0 {
            first..first + reach(self.drops[0]) + 1
        } else if from.min(to) > 0.0 {
            last - reach(self.drops[1])..last + 1
        } else {
            first..last + 1
        }
    }
}
