//! The tables of a four-step transform.
//!
//! With n = height·width, input j₁·width + j₂ and output k₁ + k₂·height meet at
//! exp(−2πi·j₁k₁/height) · exp(−2πi·j₂k₁/n) · exp(−2πi·j₂k₂/width). The middle factor is the twiddle.

use num_complex::Complex;

use super::{Aligned, Roots, schedule};
use crate::kernels::{FINE_TWIDDLES, Schedule, fine_twiddles};
use crate::plan::FourStep;
use crate::simd::{position_in_memory, strips};
use crate::{Error, Float};

pub struct FourStepTables<T> {
    pub down: Schedule<T>,
    /// `None` when that half is done in registers.
    pub across: Option<Schedule<T>>,
    /// Those of [`lane_twiddles`] if that half is done in registers, or else of [`square_twiddles`].
    pub twiddles: Aligned<T>,
}

impl<T: Float> FourStepTables<T> {
    pub fn new(plan: &FourStep, lanes: usize) -> Result<Self, Error> {
        let (height, width) = (plan.down.len(), plan.across.len());
        let (across, twiddles) = match plan.in_registers {
            true => (None, lane_twiddles(height, lanes)?),
            false => {
                (Some(schedule(&plan.across, plan.isa)?), square_twiddles(height, width, lanes)?)
            }
        };
        Ok(Self { down: schedule(&plan.down, plan.isa)?, across, twiddles })
    }
}

/// For a matrix that stays interleaved: for each k₁, the twiddles of the first few j₂, and then of
/// every multiple of that many.
pub struct RowTwiddles<T> {
    factors: Aligned<Complex<T>>,
    per_row: usize,
}

impl<T: Float> RowTwiddles<T> {
    /// Panics unless the width is a multiple of [`FINE_TWIDDLES`].
    pub fn new(height: usize, width: usize) -> Result<Self, Error> {
        assert!(width.is_multiple_of(FINE_TWIDDLES));
        let columns = (0..FINE_TWIDDLES).chain((0..width).step_by(FINE_TWIDDLES));
        let (roots, per_row) = (Roots::new(height * width), columns.clone().count());
        let exponents = (0..height).flat_map(|k| columns.clone().map(move |j| j * k));
        let mut factors = Aligned::zeros(height * per_row)?;
        factors.iter_mut().zip(exponents).for_each(|(w, exponent)| *w = roots.get(exponent));
        Ok(Self { factors, per_row })
    }

    /// The fine factors, and the coarse.
    pub fn of_row(&self, k: usize) -> (&[Complex<T>], &[Complex<T>]) {
        self.factors[k * self.per_row..][..self.per_row].split_at(FINE_TWIDDLES)
    }
}

/// For a matrix with a column to each lane: a split vector for each k₁ or, if that would crowd the
/// cache, for each fine and then each coarse part of one.
pub fn lane_twiddles<T: Float>(height: usize, lanes: usize) -> Result<Aligned<T>, Error> {
    let (fine, coarse) = match fine_twiddles::<T>(height, lanes) {
        Some(fine) => (fine, height.div_ceil(FINE_TWIDDLES)),
        None => (height, 0),
    };
    let outputs = (0..fine).chain((0..coarse).map(|step| step * FINE_TWIDDLES));
    split_vectors(height * lanes, lanes, fine + coarse, outputs.map(|k| move |column| column * k))
}

/// For each strip of k₁ in turn, two factors of each twiddle, which take far less room than their
/// products: a split vector for each j₂ within a square, and then for the first j₂ of each square.
fn square_twiddles<T: Float>(
    height: usize,
    width: usize,
    lanes: usize,
) -> Result<Aligned<T>, Error> {
    let count = height.div_ceil(lanes) * (lanes + width.div_ceil(lanes));
    let exponents = strips(height, lanes).flat_map(|first| {
        let columns = (0..lanes).map(|j| j.min(width - 1)).chain(strips(width, lanes));
        columns.map(move |j| move |k| j * (height - 1).min(first + k))
    });
    split_vectors(height * width, lanes, count, exponents)
}

/// `count` vectors of `n`th roots. Each is given by its exponent at each position in memory.
fn split_vectors<T: Float>(
    n: usize,
    lanes: usize,
    count: usize,
    exponents: impl Iterator<Item = impl Fn(usize) -> usize>,
) -> Result<Aligned<T>, Error> {
    let (roots, mut vectors) = (Roots::new(n), Aligned::zeros(count * 2 * lanes)?);
    let positions: [_; 16] = core::array::from_fn(|lane| position_in_memory::<T>(lanes, lane));
    for (vector, exponent) in vectors.chunks_exact_mut(2 * lanes).zip(exponents) {
        let (re, im) = vector.split_at_mut(lanes);
        for ((re, im), position) in re.iter_mut().zip(im).zip(positions) {
            Complex { re: *re, im: *im } = roots.get(exponent(position));
        }
    }
    Ok(vectors)
}
