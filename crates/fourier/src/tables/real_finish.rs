//! The tables of a real row's finish.

use num_complex::Complex;

use super::codelet::real_factor;
use super::lanes::{LaneOrder, lane_roots};
use crate::base::{Aligned, NoMemory, Real, Roots, nearest, root, rounded, widened};
use crate::kernels::RealTables;

/// For a row of as many reals as there are `roots`. `kernels/finish/real.rs` has the formulas.
pub fn real_tables<T: Real>(roots: &Roots, lanes: usize) -> Result<RealTables<T>, NoMemory> {
    let height = roots.len() / (2 * lanes);
    let mut slopes = Aligned::zeros(height)?;
    let mut factors = Aligned::zeros(height)?;
    roots.fill(&mut factors, 0, lanes);
    for (factor, slope) in factors.iter_mut().zip(slopes.iter_mut()) {
        *factor = real_factor(*factor);
        *slope = nearest(-factor.im / factor.re);
    }
    let twiddles = lane_roots(roots, lanes, LaneOrder::Natural, height, Some(&factors))?;
    Ok(RealTables { twiddles, slopes, middle: middle(lanes)?, end: T::one() })
}

/// The same, turned for a cosine transform whose first coefficient has that weight.
pub fn cosine_tables<T: Real>(
    roots: &Roots,
    lanes: usize,
    end: f64,
) -> Result<RealTables<T>, NoMemory> {
    let (mut tables, turns) = (real_tables::<T>(roots, lanes)?, Roots::new(4 * roots.len()));
    let turn = |reals: &mut [T], [re, im]: [usize; 2], by: Complex<f64>| {
        Complex { re: reals[re], im: reals[im] } =
            rounded(Complex::new(widened(reals[re]), widened(reals[im])) * by);
    };
    for (k, slot) in tables.twiddles.chunks_mut(2 * lanes).enumerate() {
        let by = turns.get(k);
        (0..lanes).for_each(|lane| turn(slot, [lane, lanes + lane], by));
    }
    for part in (0..lanes).step_by(2) {
        let by = root(part + 1, 8 * lanes);
        for parts in (0..lanes).flat_map(|j| {
            [
                [j * lanes + part, j * lanes + part + 1],
                [(lanes + part) * lanes + j, (lanes + part + 1) * lanes + j],
            ]
        }) {
            turn(&mut tables.middle, parts, by);
            tables.middle[parts[1]] = -tables.middle[parts[1]];
        }
    }
    Ok(RealTables { end: nearest(end), ..tables })
}

/// Twice exp(−2πi·j·(2k + 1)/2L): with the k interleaved in a vector for each j, and then transposed.
fn middle<T: Real>(lanes: usize) -> Result<Aligned<T>, NoMemory> {
    let (mut matrices, roots) = (Aligned::zeros(2 * lanes * lanes)?, Roots::new(2 * lanes));
    let (forward, inverse) = matrices.split_at_mut(lanes * lanes);
    for j in 0..lanes {
        for part in 0..lanes {
            let root = roots.get::<f64>((j * (part | 1)) & (2 * lanes - 1));
            let value = nearest(2.0 * [root.re, root.im][part % 2]);
            (forward[j * lanes + part], inverse[part * lanes + j]) = (value, value);
        }
    }
    Ok(matrices)
}
