//! The tables of a codelet, in each direction. `kernels/codelets` has the formulas.

use num_complex::Complex;

use crate::base::{Aligned, NoMemory, Real, Roots, nearest};
use crate::kernels::{Codelet, Shape, stages};
use crate::simd::{keep_branch, position_in_memory};

/// The sign of the sines, the twiddles of each stage, and any of the real step.
pub fn codelet_tables<T: Real>(codelet: Codelet, lanes: usize) -> Result<Aligned<T>, NoMemory> {
    let (Codelet { shape, height, .. }, len, each) =
        (codelet, codelet.len(lanes), codelet.table_len(lanes) * lanes);
    let roots = Roots::new(if shape == Shape::Real { 2 * len } else { len });
    let mut tables = Aligned::zeros(2 * each)?;
    let (forward, inverse) = tables.as_chunks_mut::<2>().0.split_at_mut(each / 2);
    // Sets two lanes of some vector, and gives the inverse's the same numbers times `factor`.
    let mut set = |vector: usize, number: usize, pair: [f64; 2], factor: f64| {
        let at = vector * lanes / 2 + number;
        (forward[at], inverse[at]) = (pair.map(nearest), pair.map(|part| nearest(part * factor)));
        // The compiler would otherwise vectorise these short loops, at great length.
        keep_branch();
    };
    (0..lanes / 2).for_each(|number| set(0, number, [1.0; 2], -1.0));
    if shape == Shape::Split {
        for k in 1..height {
            for number in 0..lanes / 2 {
                let [a, b] = [0, 1].map(|lane| {
                    roots.get::<f64>(k * position_in_memory::<T>(lanes, 2 * number + lane))
                });
                set(2 * k - 1, number, [a.re, b.re], 1.0);
                set(2 * k, number, [a.im, b.im], -1.0);
            }
        }
        return Ok(tables);
    }
    let (mut vector, mut columns) = (1, lanes / 2);
    for _ in 0..stages(height, lanes) {
        let unit = roots.len() / (height * columns);
        for k in 1..height {
            for number in 0..lanes / 2 {
                let w = roots.get::<f64>((number & (columns - 1)) * k * unit);
                set(vector, number, [w.re; 2], 1.0);
                set(vector + 1, number, [-w.im, w.im], -1.0);
            }
            vector += 2;
        }
        columns /= height;
    }
    for k in 0..if shape == Shape::Real { len } else { 0 } {
        let (factor, first, number) =
            (real_factor(roots.get(k)) / 2.0, vector + k / (lanes / 2) * 3, k % (lanes / 2));
        set(first, number, [factor.im / factor.re; 2], -1.0);
        set(first + 1, number, [factor.re, -factor.re], 2.0);
        set(first + 2, number, [factor.im; 2], -2.0);
    }
    Ok(tables)
}

/// The factor 1 − u of the real step, for the bin with this root.
#[inline(always)]
pub fn real_factor(root: Complex<f64>) -> Complex<f64> {
    Complex::new(1.0 - root.im, root.re)
}
