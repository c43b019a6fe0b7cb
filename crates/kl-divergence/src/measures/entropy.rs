//! Cross-entropy, Σ p·ln(1/q), and entropy, which is that of one argument with itself.
//!
//! Where the first pass gives up, the sum is made again from scaled weights, in `f64`.

use super::first_pass::FirstPass;
use super::form::Form;
use crate::Error;
use crate::input::Input;
use crate::reduce::{Kernel, Scale, Source};
use crate::short::Term;
use crate::simd::{Ln, Mask, Vector};

pub fn entropy(input: Input<1>, form: Form) -> Result<f64, Error> {
    mean_surprise(input, form)
}

pub fn cross_entropy(input: Input<2>, form: Form) -> Result<f64, Error> {
    mean_surprise(input, form)
}

pub fn mean_surprise<const M: usize>(input: impl Source<M>, form: Form) -> Result<f64, Error> {
    let first = match form {
        Form::AsGiven => FirstPass::<false>.as_given(input)?,
        Form::Scaled => FirstPass::<false>.scaled(input)?.0,
    };
    if let Some(result) = first {
        return Ok(result);
    }
    let careful = form.evaluate(input, |scales| {
        // As given, only the weight may be shifted: the logarithm is not proportional to q.
        let q = if form == Form::Scaled { scales[M - 1] } else { Scale::ONE };
        Careful { p: scales[0], q }.sums(input).map(|[sum]| sum)
    })?;
    Ok(careful.value())
}

/// w·ln(total/w), whose setting is the total.
pub struct Surprise;

impl Term<1, 1, 3> for Surprise {
    #[inline(always)]
    fn prepare<V: Vector>(&self, [total]: [V; 1], [w]: [V; 1]) -> [V; 3] {
        // A weight that is not normal is also too small to matter.
        let Ln { k, u } = Ln::of_normal_ratio(total, w);
        [w, k, u]
    }

    #[inline(always)]
    fn finish<V: Vector>(&self, [w, k, u]: [V; 3]) -> [V; 1] {
        [Ln { k, u }.times(w)]
    }
}

struct Careful {
    p: Scale,
    q: Scale,
}

impl<const M: usize> Kernel<M, 1> for Careful {
    const TWIN: Option<&str> = Some("Careful");

    fn scales(&self) -> [Scale; 2] {
        [self.p, self.q]
    }

    #[inline(always)]
    fn terms<V: Vector>(&self, weights: [V; M]) -> [V; 1] {
        let (w, v) = (weights[0], weights[M - 1]);
        let total = self.q.total;
        let mut parts = Ln::of_ratio(v.constant(total.high), v, w);
        parts.k = parts.k - v.constant(self.q.exponent.into());
        // For an outcome that is all but certain, the total's rounding error is the whole surprise.
        let surprise = parts.value() + v.constant(total.low / total.high);
        let (p, _) = self.p.apply(w);
        [surprise.is_infinite().select(surprise, p * surprise)]
    }
}
