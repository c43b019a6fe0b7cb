//! The tables of a codelet, in each direction. `kernels/codelets` has the formulas.

use num_complex::Complex;

use crate::base::{Aligned, NoMemory, Real, Roots, nearest};
use crate::kernels::{Codelet, Shape, stages};
use crate::simd::position_in_memory;

/// The sign of the sines, the twiddles of each stage, and any of the real step.
pub fn codelet_tables<T: Real>(codelet: Codelet, lanes: usize) -> Result<Aligned<T>, NoMemory> {
    let (Codelet { shape, height, .. }, len, each) =
        (codelet, codelet.len(lanes), codelet.table_len(lanes) * lanes);
    let roots = Roots::new(if shape == Shape::Real { 2 * len } else { len });
    let mut tables = Aligned::zeros(2 * each)?;
    let (forward, inverse) = tables.split_at_mut(each);
    // Sets a lane of some vector, and gives the inverse's the same number times `factor`.
    let mut set = |vector: usize, lane: usize, value: f64, factor: f64| {
        (forward[vector * lanes + lane], inverse[vector * lanes + lane]) =
            (nearest(value), nearest(value * factor));
    };
    (0..lanes).for_each(|lane| set(0, lane, 1.0, -1.0));
    if shape == Shape::Split {
        for (k, lane) in (1..height).flat_map(|k| (0..lanes).map(move |lane| (k, lane))) {
            let w = roots.get::<f64>(k * position_in_memory::<T>(lanes, lane));
            set(2 * k - 1, lane, w.re, 1.0);
            set(2 * k, lane, w.im, -1.0);
        }
        return Ok(tables);
    }
    let mut set_pair = |vector: usize, number: usize, [re, im]: [f64; 2], factor: f64| {
        set(vector, 2 * number, re, factor);
        set(vector, 2 * number + 1, im, factor);
    };
    let (mut vector, mut columns) = (1, lanes / 2);
    for _ in 0..stages(height, lanes) {
        let unit = roots.len() / (height * columns);
        for k in 1..height {
            for number in 0..lanes / 2 {
                let w = roots.get::<f64>((number & (columns - 1)) * k * unit);
                set_pair(vector, number, [w.re; 2], 1.0);
                set_pair(vector + 1, number, [-w.im, w.im], -1.0);
            }
            vector += 2;
        }
        columns /= height;
    }
    for k in 0..if shape == Shape::Real { len } else { 0 } {
        let (factor, first, number) =
            (real_factor(roots.get(k)) / 2.0, vector + k / (lanes / 2) * 3, k % (lanes / 2));
        set_pair(first, number, [factor.im / factor.re; 2], -1.0);
        set_pair(first + 1, number, [factor.re, -factor.re], 2.0);
        set_pair(first + 2, number, [factor.im; 2], -2.0);
    }
    Ok(tables)
}

/// The factor 1 − u of the real step, for the bin with this root.
#[inline(always)]
pub fn real_factor(root: Complex<f64>) -> Complex<f64> {
    Complex::new(1.0 - root.im, root.re)
}
