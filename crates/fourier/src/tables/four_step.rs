//! The tables of a four-step transform.
//!
//! With n = height·width, input j₁·width + j₂ and output k₁ + k₂·height meet at
//! exp(−2πi·j₁k₁/height) · exp(−2πi·j₂k₁/n) · exp(−2πi·j₂k₂/width). The middle factor is the twiddle.

use alloc::vec::Vec;

use super::{Aligned, Roots, schedule};
use crate::kernels::{Butterfly, Schedule};
use crate::plan::FourStep;
use crate::simd::{position_in_memory, strips};
use crate::{Error, Float};

pub struct FourStepTables<T> {
    pub down: Schedule<T>,
    /// `None` when that half is done in registers.
    pub across: Option<Schedule<T>>,
    /// Split vectors, for each strip of k₁ in turn: those of the butterfly that is done in
    /// registers, or else two factors of each twiddle, which take far less room than their
    /// products. These are for each j₂ within a square, and then for the first j₂ of each square.
    pub twiddles: Aligned<T>,
}

impl<T: Float> FourStepTables<T> {
    pub fn new(plan: &FourStep, lanes: usize) -> Result<Self, Error> {
        let (len, height, width) = (plan.len(), plan.down.len(), plan.across.len());
        let corners: Vec<_> = strips(width, lanes).collect();
        let per_strip =
            if plan.in_registers { Butterfly::twiddle_count(lanes) } else { lanes + corners.len() };
        let exponent = |index: usize, k| match (plan.in_registers, index.checked_sub(lanes)) {
            (true, _) => Butterfly::twiddle_exponent(lanes, index, k, len),
            (false, None) => index.min(width - 1) * k,
            (false, Some(square)) => corners[square] * k,
        };
        let mut twiddles = Aligned::zeros(height.div_ceil(lanes) * per_strip * 2 * lanes)?;
        let (roots, mut vectors) = (Roots::new(len), twiddles.chunks_exact_mut(2 * lanes));
        let positions: [_; 16] = core::array::from_fn(|lane| position_in_memory::<T>(lanes, lane));
        for first in strips(height, lanes) {
            for (index, vector) in vectors.by_ref().take(per_strip).enumerate() {
                // The exponent is linear in k.
                let (offset, step) = (exponent(index, 0), exponent(index, 1) - exponent(index, 0));
                for lane in 0..lanes {
                    let twiddle =
                        roots.get(offset + step * (first + positions[lane]).min(height - 1));
                    (vector[lane], vector[lanes + lane]) = (twiddle.re, twiddle.im);
                }
            }
        }
        let across = (!plan.in_registers).then(|| schedule(&plan.across, plan.isa)).transpose()?;
        Ok(Self { down: schedule(&plan.down, plan.isa)?, across, twiddles })
    }
}
