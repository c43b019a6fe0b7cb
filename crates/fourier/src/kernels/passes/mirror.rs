//! The step between a real transform of 2m points and a complex one of m.
//!
//! Let Z be the transform of z[j] = x[2j] + i·x[2j+1], and u = −i·exp(−2πi·k/2m). With
//! s = Z[k] + Z[m−k]* and d = Z[k] − Z[m−k]*, the bins are 2X[k] = s + u·d and 2X[m−k] = (s − u·d)*.
//! The same step with u* takes X back to 2Z.

use num_complex::Complex;

use super::{Pass, PassFn};
use crate::base::{Buffers, Direction};
use crate::kernels::prefetch::Fetching;
use crate::kernels::tile::Tile;
use crate::kernels::{Prefetch, pointers};
use crate::simd::{ComplexVector, Vector, inlined};

#[inline(always)]
fn step<V: Vector>([a, b]: [ComplexVector<V>; 2], u: ComplexVector<V>) -> [ComplexVector<V>; 2] {
    let (low, high) = (a + b.conjugate()).plus_minus(a - b.conjugate(), u);
    [low, high.conjugate()]
}

/// Down the lanes of a tile. The sites come in pairs, k and then m − k.
pub fn in_tile<V: Vector>(token: V::Token) -> PassFn<V::Real> {
    PassFn::new::<V>(
        token,
        inlined!(move |pass: *const Pass<V::Real>, _, _, tile, ahead: &mut Prefetch| {
            let tile = Tile::<V>::at(token, tile);
            // SAFETY: a pass is run only by the owner of its tables.
            let (pass, sites) = unsafe { (*pass, (*pass).sites()) };
            let mut fetching = Fetching::<2>::start(ahead);
            for [low, high] in sites.as_chunks::<2>().0 {
                // SAFETY: the schedule's span covers every site, and each has a twiddle.
                unsafe {
                    let u = ComplexVector::splat(token, *pass.twiddles.add(low.twiddles()));
                    let [a, b] = step([tile.load(low.slot()), tile.load(high.slot())], u);
                    tile.store(high.slot(), b);
                    tile.store(low.slot(), a);
                }
                fetching.advance::<V>();
            }
            fetching.end();
        }),
    )
}

/// Along a row: `low` from its start, with `high` from its end, as far as there are twiddles.
pub fn along_row<V: Vector>(
    token: V::Token,
    [low, high]: [Buffers<'_, V::Real>; 2],
    twiddles: &[Complex<V::Real>],
    direction: Direction,
) {
    let halves = [pointers(low, twiddles.len()), pointers(high, twiddles.len())];
    V::vectorize(
        token,
        inlined!(move || {
            // SAFETY: both halves were cut to the twiddles.
            inlined!(let all = |mirror| unsafe { Row { halves, twiddles, mirror }.run::<V>(token) });
            if direction == Direction::Forward {
                all(Direction::Forward)
            } else {
                all(Direction::Inverse)
            }
        }),
    );
}

/// Its halves must be as long as its twiddles. A run is one element or a whole
/// vector, and must end within them.
struct Row<'a, T> {
    halves: [(*const Complex<T>, *mut Complex<T>); 2],
    twiddles: &'a [Complex<T>],
    mirror: Direction,
}

impl<T: crate::base::Real> Row<'_, T> {
    #[inline(always)]
    unsafe fn run<V: Vector<Real = T>>(&self, token: V::Token) {
        let len = self.twiddles.len();
        // SAFETY: each run ends within `len`.
        unsafe {
            let Some(last) = len.checked_sub(V::LANES) else {
                for k in 0..len {
                    self.store(k, 1, self.compute::<V>(token, k, 1));
                }
                return;
            };
            // The last run may overlap the one before, so it is read first and written last.
            let last_run = self.compute::<V>(token, last, V::LANES);
            for k in (0..last).step_by(V::LANES) {
                self.store(k, V::LANES, self.compute::<V>(token, k, V::LANES));
            }
            self.store(last, V::LANES, last_run);
        }
    }

    #[inline(always)]
    unsafe fn compute<V: Vector<Real = T>>(
        &self,
        token: V::Token,
        k: usize,
        count: usize,
    ) -> [ComplexVector<V>; 2] {
        let ([(low, _), (high, _)], mirrored) = (self.halves, self.twiddles.len() - k - count);
        // SAFETY: `along_row` cut every slice to the twiddles, and `run` keeps within those.
        inlined!(let load = |from: *const Complex<T>, at| unsafe {
            ComplexVector::<V>::load_interleaved(token, from.add(at), count)
        });
        inlined!(let reversed = |from: *const Complex<T>| match count {
            1 => load(from, mirrored),
            // SAFETY: as for `load`, since the mirrored run is as far from the other end.
            _ => unsafe { ComplexVector::<V>::load_reversed(token, from.add(mirrored)) },
        });
        let (pair, u) = ([load(low, k), reversed(high)], load(self.twiddles.as_ptr(), k));
        match self.mirror {
            Direction::Forward => step(pair, u),
            Direction::Inverse => step(pair, u.conjugate()),
        }
    }

    #[inline(always)]
    unsafe fn store<V: Vector<Real = T>>(
        &self,
        k: usize,
        count: usize,
        [a, b]: [ComplexVector<V>; 2],
    ) {
        let [(_, low), (_, high)] = self.halves;
        // SAFETY: `along_row` cut both halves to the twiddles, and `run` keeps within those.
        unsafe {
            a.store_interleaved(low.add(k), count);
            let high = high.add(self.twiddles.len() - k - count);
            if count > 1 { b.store_reversed(high) } else { b.store_interleaved(high, 1) }
        }
    }
}
