//! The tables of a real row's finish.

use super::codelet::real_factor;
use super::lanes::{LaneOrder, lane_roots};
use crate::base::{Aligned, NoMemory, Real, Roots, nearest};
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
    Ok(RealTables { twiddles, slopes, middle: middle(lanes)? })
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
