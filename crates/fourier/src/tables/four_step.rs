//! The tables of a four-step transform.
//!
//! With n = height·width, input j₁·width + j₂ and output k₁ + k₂·height meet at
//! exp(−2πi·j₁k₁/height) · exp(−2πi·j₂k₁/n) · exp(−2πi·j₂k₂/width). The middle factor is the twiddle.

use num_complex::Complex;

use super::lanes::{LaneOrder, lane_roots};
use crate::base::{Aligned, NoMemory, Real, Roots, rounded};
use crate::kernels::{FINE_TWIDDLES, Lookup};
use crate::simd::{position_in_memory, strips};

/// For a matrix that stays interleaved: for each k₁, the twiddles of the first few j₂, and then of
/// every multiple of that many.
pub struct RowTwiddles<T> {
    factors: Aligned<Complex<T>>,
    per_row: usize,
}

impl<T: Real> RowTwiddles<T> {
    /// Those of a four-step transform. Panics if the width is less than [`FINE_TWIDDLES`].
    pub fn new(height: usize, width: usize) -> Result<Self, NoMemory> {
        Self::of(&Roots::new(height * width), height, width, &|k| [0, k])
    }

    /// Any whose exponents go up evenly along each row. `exponents` gives a row's first, and its step.
    pub fn of(
        roots: &Roots,
        height: usize,
        width: usize,
        exponents: &dyn Fn(usize) -> [usize; 2],
    ) -> Result<Self, NoMemory> {
        assert!(width >= FINE_TWIDDLES);
        let per_row = FINE_TWIDDLES + width.div_ceil(FINE_TWIDDLES);
        let mut factors = Aligned::zeros(height * per_row)?;
        for (k, row) in factors.chunks_mut(per_row).enumerate() {
            let [first, step] = exponents(k).map(|exponent| exponent as u64);
            for (index, factor) in row.iter_mut().enumerate() {
                let exponent = match index.checked_sub(FINE_TWIDDLES) {
                    None => step * index as u64,
                    Some(run) => first + step * (run * FINE_TWIDDLES) as u64,
                };
                *factor = roots.get((exponent % roots.len() as u64) as usize);
            }
        }
        Ok(Self { factors, per_row })
    }

    /// The fine factors, and the coarse.
    pub fn of_row(&self, k: usize) -> [&[Complex<T>]; 2] {
        self.factors[k * self.per_row..][..self.per_row].split_at(FINE_TWIDDLES).into()
    }
}

/// For a matrix with a column to each lane, and as many points as there are roots: a split vector for each k₁ up to
/// the height or, if they are factored, for each fine and then each coarse part of one.
pub fn finish_twiddles<T: Real>(
    roots: &Roots,
    lanes: usize,
    lookup: Lookup,
) -> Result<Aligned<T>, NoMemory> {
    let count = lookup.twiddle_count(roots.len() / lanes, lanes);
    let fine = FINE_TWIDDLES + lanes / 2;
    if lookup != Lookup::Factored {
        return lane_roots(roots, lanes, LaneOrder::Unzipped, count, None);
    }
    let line = |vector: usize| if vector < fine { vector } else { (vector - fine) * FINE_TWIDDLES };
    split_vectors(roots, lanes, count, &|vector| [0, line(vector), usize::MAX])
}

/// For each strip of k₁ in turn, two factors of each twiddle, which take far less room than their
/// products: a split vector for each j₂ within a square, and then for the first j₂ of each square.
pub fn square_twiddles<T: Real>(
    height: usize,
    width: usize,
    lanes: usize,
) -> Result<Aligned<T>, NoMemory> {
    let per_strip = lanes + strips(width, lanes).len();
    split_vectors(
        &Roots::new(height * width),
        lanes,
        height.div_ceil(lanes) * per_strip,
        &|vector| {
            let (strip, index) = (vector / per_strip, vector % per_strip);
            let column = index.checked_sub(lanes).map_or(index.min(width - 1), |square| {
                (square * lanes).min(width.saturating_sub(lanes))
            });
            [(strip * lanes).min(height.saturating_sub(lanes)), column, height - 1]
        },
    )
}

/// `count` vectors of roots. For each, `exponents` gives `[first, factor, last]`, and the root at position p in memory
/// has the exponent `factor * last.min(first + p)`.
fn split_vectors<T: Real>(
    roots: &Roots,
    lanes: usize,
    count: usize,
    exponents: &dyn Fn(usize) -> [usize; 3],
) -> Result<Aligned<T>, NoMemory> {
    let mut vectors = Aligned::zeros(count * 2 * lanes)?;
    for (index, vector) in vectors.chunks_exact_mut(2 * lanes).enumerate() {
        let ([first, factor, last], (re, im)) = (exponents(index), vector.split_at_mut(lanes));
        let mut run = [Complex::ZERO; 16];
        let run = &mut run[..(last - first).min(lanes - 1) + 1];
        roots.fill(run, factor * first, factor);
        for (lane, (re, im)) in re.iter_mut().zip(im).enumerate() {
            Complex { re: *re, im: *im } =
                rounded(run[position_in_memory::<T>(lanes, lane).min(run.len() - 1)]);
        }
    }
    Ok(vectors)
}
