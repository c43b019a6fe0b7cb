//! The twiddles of the regular kernels.

use alloc::vec::Vec;

use num_complex::Complex;

use super::lanes::{LaneOrder, lane_roots};
use crate::base::{Aligned, Error, Real, Roots, nearest, root, try_reserve};
use crate::kernels::{RealTables, RegularTables};
use crate::plan::RegularRecipe;

/// `roots` are of some multiple of its height.
pub fn regular_passes<'a, T: Real>(
    recipe: &'a RegularRecipe,
    roots: &Roots,
) -> Result<RegularTables<'a, T>, Error> {
    let (radices, mut stride) = (&recipe.radices[..], recipe.radices[0]);
    let twiddles = radices[1..].iter().map(|&radix| {
        let (mut twiddles, unit) = (Vec::new(), roots.len() / (stride * radix));
        try_reserve(&mut twiddles, stride * (radix - 1))?;
        for step in (0..stride).map(|k| k * unit) {
            for j in 1..radix {
                twiddles.push(roots.get(j * step));
            }
        }
        stride *= radix;
        Ok(twiddles)
    });
    Ok(RegularTables {
        radices,
        twiddles: twiddles.collect::<Result<_, _>>()?,
        cached_slots: recipe.cached_slots,
    })
}

/// For a row of as many reals as there are `roots`. `kernels/regular/real_row.rs` has the formulas.
pub fn real_tables<T: Real>(roots: &Roots, lanes: usize) -> Result<RealTables<T>, Error> {
    let height = roots.len() / (2 * lanes);
    let mut slopes = Aligned::zeros(height)?;
    let twiddles = lane_roots(
        roots,
        lanes,
        LaneOrder::Natural,
        height,
        // As a call, this costs a convolution of two long signals a tenth of its time.
        #[inline(always)]
        |k| {
            let w = roots.get::<f64>(k * lanes);
            let factor = Complex::new(1.0 - w.im, w.re);
            slopes[k] = nearest(-factor.im / factor.re);
            Some(factor)
        },
    )?;
    Ok(RealTables { twiddles, slopes, middle: middle(lanes)? })
}

/// Twice exp(−2πi·j·(2k + 1)/2L): with the k interleaved in a vector for each j, and then transposed.
fn middle<T: Real>(lanes: usize) -> Result<Aligned<T>, Error> {
    const MOST: usize = 32;
    const ROOTS: [Complex<f64>; MOST] = {
        let (mut roots, mut k) = ([Complex::ZERO; MOST], 0);
        while k < MOST {
            (roots[k], k) = (root(k, MOST), k + 1);
        }
        roots
    };
    let (mut matrices, unit) = (Aligned::zeros(2 * lanes * lanes)?, MOST / (2 * lanes));
    let (forward, inverse) = matrices.split_at_mut(lanes * lanes);
    for j in 0..lanes {
        for part in 0..lanes {
            let root = ROOTS[j * (part | 1) * unit % MOST];
            let value = nearest(2.0 * [root.re, root.im][part % 2]);
            (forward[j * lanes + part], inverse[part * lanes + j]) = (value, value);
        }
    }
    Ok(matrices)
}
