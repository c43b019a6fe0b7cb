//! The tables of a four-step transform.
//!
//! With n = height·width, input j₁·width + j₂ and output k₁ + k₂·height meet at
//! exp(−2πi·j₁k₁/height) · exp(−2πi·j₂k₁/n) · exp(−2πi·j₂k₂/width). The middle factor is the twiddle.

use super::{Aligned, Roots, schedule};
use crate::kernels::{Butterfly, Schedule};
use crate::plan::FourStep;
use crate::simd::{position_in_memory, strips};
use crate::{Error, Float};

pub struct FourStepTables<T> {
    pub down: Schedule<T>,
    /// `None` when that half is done in registers.
    pub across: Option<Schedule<T>>,
    /// For each vector of k₁ in turn: a split vector for each j₂, or for each twiddle of the
    /// butterfly that is done in registers.
    pub twiddles: Aligned<T>,
}

impl<T: Float> FourStepTables<T> {
    pub fn new(plan: &FourStep, lanes: usize) -> Result<Self, Error> {
        let (len, height, width) = (plan.len(), plan.down.len(), plan.across.len());
        let per_strip = if plan.in_registers { Butterfly::twiddle_count(lanes) } else { width };
        let exponent = |index, k| match plan.in_registers {
            true => Butterfly::twiddle_exponent(lanes, index, k, len),
            false => index * k,
        };
        let mut twiddles = Aligned::zeros(height.div_ceil(lanes) * per_strip * 2 * lanes)?;
        let (roots, mut vectors) = (Roots::new(len), twiddles.chunks_exact_mut(2 * lanes));
        let positions: [_; 16] = core::array::from_fn(|lane| position_in_memory::<T>(lanes, lane));
        for first in strips(height, lanes) {
            for (index, vector) in vectors.by_ref().take(per_strip).enumerate() {
                for lane in 0..lanes {
                    let k = (first + positions[lane]).min(height - 1);
                    let twiddle = roots.get(exponent(index, k));
                    (vector[lane], vector[lanes + lane]) = (twiddle.re, twiddle.im);
                }
            }
        }
        let across = (!plan.in_registers).then(|| schedule(&plan.across, plan.isa)).transpose()?;
        Ok(Self { down: schedule(&plan.down, plan.isa)?, across, twiddles })
    }
}
