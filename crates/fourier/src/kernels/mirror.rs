//! The step between a real transform of 2m points and a complex one of m.
//!
//! Let Z be the transform of z[j] = x[2j] + i·x[2j+1], and u = −i·exp(−2πi·k/2m). With
//! s = Z[k] + Z[m−k]* and d = Z[k] − Z[m−k]*, the bins are 2X[k] = s + u·d and 2X[m−k] = (s − u·d)*.
//! The same step with u* takes X back to 2Z.

use num_complex::Complex;

use super::schedule::Pass;
use super::tile::Tile;
use super::{Prefetch, pointers};
use crate::Buffers;
use crate::simd::{ComplexVector, Vector};

#[inline(always)]
fn step<V: Vector>([a, b]: [ComplexVector<V>; 2], u: ComplexVector<V>) -> [ComplexVector<V>; 2] {
    let (low, high) = (a + b.conjugate()).plus_minus(a - b.conjugate(), u);
    [low, high.conjugate()]
}

/// Down the lanes of a tile. The sites come in pairs, k and then m − k.
///
/// # Safety
/// The tile must have the span of the pass's schedule.
#[inline(never)]
pub unsafe fn in_tile<V: Vector>(
    tile: Tile<'_, V>,
    pass: &Pass<'_, V::Real>,
    ahead: &mut Prefetch,
) {
    V::vectorize(
        tile.token,
        #[inline(always)]
        move || {
            let (tile, pass, mut progress) = (tile, *pass, *ahead);
            for [low, high] in pass.sites.as_chunks::<2>().0 {
                let u = ComplexVector::splat(tile.token, pass.twiddles[low.twiddles()]);
                // SAFETY: the schedule's span covers every site.
                unsafe {
                    let [a, b] = step([tile.load(low.slot()), tile.load(high.slot())], u);
                    tile.store(high.slot(), b);
                    tile.store(low.slot(), a);
                }
                progress.advance::<V, 2>();
            }
            *ahead = progress;
        },
    );
}

/// Along a row: `low` from its start, with `high` from its end, as far as there are twiddles.
pub fn along_row<V: Vector>(
    token: V::Token,
    [low, high]: [Buffers<'_, V::Real>; 2],
    twiddles: &[Complex<V::Real>],
    inverse: bool,
) {
    let len = twiddles.len();
    let halves = [pointers(low, len), pointers(high, len)];
    V::vectorize(
        token,
        #[inline(always)]
        move || {
            let row = Row { halves, twiddles, inverse };
            // SAFETY: both halves were cut to `len`, and each run ends within it.
            unsafe {
                let Some(last) = len.checked_sub(V::LANES) else {
                    for k in 0..len {
                        row.store(k, 1, row.compute::<V>(token, k, 1));
                    }
                    return;
                };
                // The last run may overlap the one before, so it is read first and written last.
                let last_run = row.compute::<V>(token, last, V::LANES);
                for k in (0..last).step_by(V::LANES) {
                    row.store(k, V::LANES, row.compute::<V>(token, k, V::LANES));
                }
                row.store(last, V::LANES, last_run);
            }
        },
    );
}

/// Its methods take a run of one element or of a whole vector, which must end within the twiddles.
struct Row<'a, T> {
    halves: [(*const Complex<T>, *mut Complex<T>); 2],
    twiddles: &'a [Complex<T>],
    inverse: bool,
}

impl<T: crate::Float> Row<'_, T> {
    #[inline(always)]
    unsafe fn compute<V: Vector<Real = T>>(
        &self,
        token: V::Token,
        k: usize,
        count: usize,
    ) -> [ComplexVector<V>; 2] {
        let ([(low, _), (high, _)], mirrored) = (self.halves, self.twiddles.len() - k - count);
        // SAFETY: the caller's run.
        let [a, b, u] = unsafe {
            [
                ComplexVector::<V>::load_interleaved(token, low.add(k), count),
                ComplexVector::load_interleaved(token, high.add(mirrored), count),
                ComplexVector::load_interleaved(token, self.twiddles.as_ptr().add(k), count),
            ]
        };
        let u = if self.inverse { u.conjugate() } else { u };
        let [a, b] = step([a, if count > 1 { b.reversed() } else { b }], u);
        [a, if count > 1 { b.reversed() } else { b }]
    }

    #[inline(always)]
    unsafe fn store<V: Vector<Real = T>>(
        &self,
        k: usize,
        count: usize,
        [a, b]: [ComplexVector<V>; 2],
    ) {
        let [(_, low), (_, high)] = self.halves;
        // SAFETY: the caller's run.
        unsafe {
            a.store_interleaved(low.add(k), count);
            b.store_interleaved(high.add(self.twiddles.len() - k - count), count);
        }
    }
}
