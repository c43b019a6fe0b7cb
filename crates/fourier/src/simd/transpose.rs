//! The transpose of a square of vectors, in registers.

use super::{BLOCK_BYTES, Vector, unroll};

/// Lane `j` of vector `i` becomes lane `i` of vector `j`.
///
/// Each of the log₂L rounds trades one bit of the vector's index for one bit of the lane's.
#[inline(always)]
pub fn transpose<V: Vector, const L: usize>(square: &mut [V; L]) {
    if const { size_of::<V::Real>() == 4 } {
        round::<V, L, 4>(square);
        round::<V, L, 8>(square);
        round::<V, L, 2>(square);
    } else {
        round::<V, L, 2>(square);
        round::<V, L, 4>(square);
    }
    round::<V, L, 1>(square);
}

#[inline(always)]
fn round<V: Vector, const L: usize, const GAP: usize>(square: &mut [V; L]) {
    unroll!(pair in 0..if GAP < L { L / 2 } else { 0 } => {
        let low = pair / GAP * 2 * GAP + pair % GAP;
        let (a, b) = (square[low], square[low + GAP]);
        (square[low], square[low + GAP]) = if const { GAP * size_of::<V::Real>() < BLOCK_BYTES } {
            a.zip_in_blocks(b)
        } else {
            a.unzip_blocks(b)
        };
    });
}
