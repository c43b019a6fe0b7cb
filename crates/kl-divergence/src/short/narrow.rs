//! A few long columns, which would leave most lanes empty.
//!
//! As many rows of the matrix as a vector has lanes are taken as one. Each column is then in that many lanes, whose
//! tallies are joined at the end.

use super::{EachStrip, Panel, STRIPS, Tally, Term};
use crate::simd::Vector;

impl<V: Vector, const M: usize> Panel<'_, V, M> {
    /// As [`Panel::tally`], where the distributions may be such columns.
    #[inline(always)]
    pub fn tally_any<T: Term<M, K, P, N>, const K: usize, const P: usize, const N: usize>(
        &self,
        term: &T,
        settings: &mut EachStrip<[V; K]>,
        tallies: &mut EachStrip<[Tally<V>; N]>,
    ) {
        let Some([folded, rest]) = self.folded() else {
            return self.tally(term, settings, tallies);
        };
        let (count, empty) = (folded.strips(), Tally::empty(self.zero(), T::TALLYING));
        let (mut repeated, mut parts) = (*settings, [[empty; N]; STRIPS]);
        for (at, column) in (0..count * V::LANES).zip((0..count).cycle()) {
            for (to, from) in repeated[at / V::LANES].iter_mut().zip(&mut settings[0]) {
                to.lanes()[at % V::LANES] = from.lanes()[column];
            }
        }
        folded.tally(term, &mut repeated, &mut parts);
        rest.tally(term, settings, tallies);
        for (first, i) in
            (0..count * V::LANES).step_by(count).flat_map(|first| (0..N).map(move |i| (first, i)))
        {
            let mut part = empty;
            for (column, at) in (first..first + count).enumerate() {
                part.set(column, &mut parts[at / V::LANES][i], at % V::LANES);
            }
            tallies[0][i] = tallies[0][i].merged(part, T::TALLYING).settled();
        }
    }
}
