//! Measures of the softmax of logits.
//!
//! | File | Job |
//! |---|---|
//! | `terms` | The exponentials that `quick` and `short` sum |
//! | `short` | Many short rows, with a lane for each |
//! | `quick` | The divergence of ordinary rows, in one trip through memory |
//! | `group` | Joins the results for its pieces |
//! | `careful` | The entropy, and the divergence of whatever `quick` gives up on. It also finds any bad logit |
//! | `gradient` | The difference of two softmaxes |

mod careful;
pub mod gradient;
mod group;
mod quick;
pub mod short;
mod terms;

pub use careful::entropy;

use crate::Error;
use crate::reduce::Staged;
use crate::simd::{Temperature, Vector};

/// What is known of two rows once they have been compared.
pub struct Softmaxes {
    pub divergence: f64,
    pub maxima: [f64; 2],
    /// Each row's ln Σ exp((x − maximum)/T).
    pub ln_totals: [f64; 2],
    /// Where to start looking for each maximum.
    pub not_before: [usize; 2],
}

pub fn compare(input: Staged<2>, temperature: Temperature) -> Result<Softmaxes, Error> {
    (input.is_contiguous().then(|| quick::compare(input, temperature)).flatten())
        .map_or_else(|| careful::compare(input, temperature.value), Ok)
}

/// Weights are carried times 2^lift, which uses the upper half of the exponent range to keep very
/// unlikely outcomes from underflowing. The square of a sum is still a double.
const fn lift<V: Vector>() -> i32 {
    lift_for(V::BIAS)
}

const fn lift_for(bias: i32) -> i32 {
    if bias < 400 { bias / 2 } else { 400 }
}
