//! A few long columns, which would leave most lanes empty.
//!
//! As many rows of the matrix as a vector has lanes are taken as one. Each column is then in that many lanes, whose
//! tallies are joined at the end.

use super::{EachStrip, Panel, STRIPS, Tally, Term};
use crate::simd::Vector;

impl<V: Vector, const M: usize> Panel<'_, V, M> {
    /// As [`Panel::tally`], where the distributions may be such columns.
    #[inline(always)]
    pub fn tally_any<T: Term<M, K, P>, const K: usize, const P: usize>(
        &self,
        term: &T,
        settings: &mut EachStrip<[V; K]>,
        tallies: &mut EachStrip<[Tally<V>; 1]>,
    ) {
        let Some([folded, rest]) = self.folded() else {
            return self.tally(term, settings, tallies);
        };
        let (count, empty) = (folded.strips(), Tally::empty(self.zero(), T::TALLYING));
        let (mut repeated, mut parts) = (*settings, [[empty]; STRIPS]);
        for (at, column) in (0..count * V::LANES).zip((0..count).cycle()) {
            for (to, from) in repeated[at / V::LANES].iter_mut().zip(&mut settings[0]) {
                to.lanes()[at % V::LANES] = from.lanes()[column];
            }
        }
        folded.tally(term, &mut repeated, &mut parts);
        rest.tally(term, settings, tallies);
        for first in (0..count * V::LANES).step_by(count) {
            let mut part = empty;
            for (column, at) in (first..first + count).enumerate() {
                part.set(column, &mut parts[at / V::LANES][0], at % V::LANES);
            }
            tallies[0][0] = tallies[0][0].merged(part, T::TALLYING).settled();
        }
    }
}
