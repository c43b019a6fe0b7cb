//! The transpose of a square of vectors, on its way from or to memory.
//!
//! Each of the log₂L rounds trades one bit of the vector's index for one bit of the lane's. The top
//! bit is traded by loading or storing half vectors, which spares the busy shuffle unit.

use super::{SEGMENT_BYTES, Vector, unroll};

/// Lane `i` of vector `j` is number `j` at `row(i)`.
///
/// # Safety
/// `L` numbers must be readable at each of the `L` rows.
#[inline(always)]
pub unsafe fn load_transposed<V: Vector, const L: usize>(
    token: V::Token,
    row: impl Fn(usize) -> *const V::Real,
) -> [V; L] {
    let mut square = [V::splat(token, num_traits::zero()); L];
    unroll!(i in 0..L / 2 => {
        // SAFETY: both indices are below `L`, and each row has a vector's worth.
        (square[i], square[i + L / 2]) = unsafe { V::load_pair(token, row(i), row(i + L / 2)) };
    });
    lower_rounds(&mut square);
    square
}

/// The inverse of [`load_transposed`].
///
/// # Safety
/// `L` numbers must be writable at each of the `L` rows.
#[inline(always)]
pub unsafe fn store_transposed<V: Vector, const L: usize>(
    mut square: [V; L],
    row: impl Fn(usize) -> *mut V::Real,
) {
    lower_rounds(&mut square);
    // SAFETY: both indices are below `L`, and each row has a vector's worth.
    unroll!(i in 0..L / 2 => unsafe { square[i].store_pair(square[i + L / 2], row(i), row(i + L / 2)) });
}

/// The transpose of a square that is in registers already.
#[inline(always)]
pub fn transposed<V: Vector, const L: usize>(mut square: [V; L]) -> [V; L] {
    lower_rounds(&mut square);
    unroll!(i in 0..L / 2 => {
        (square[i], square[i + L / 2]) = square[i].trade_halves(square[i + L / 2]);
    });
    square
}

/// The transposes of two squares of 8, which are the halves of vectors of 16.
#[inline(always)]
pub fn transposed_halves<V: Vector>(squares: [V; 8]) -> [V; 8] {
    let mut both = [squares[0]; 16];
    unroll!(row in 0..8 => both[row] = squares[row]);
    lower_rounds(&mut both);
    let mut squares = squares;
    unroll!(row in 0..8 => squares[row] = both[row]);
    squares
}

#[inline(always)]
fn lower_rounds<V: Vector, const L: usize>(square: &mut [V; L]) {
    round::<V, L, 4>(square);
    round::<V, L, 2>(square);
    round::<V, L, 1>(square);
}

#[inline(always)]
fn round<V: Vector, const L: usize, const GAP: usize>(square: &mut [V; L]) {
    // Vectors of one segment have no halves to trade, so they take their top round here too.
    unroll!(pair in 0..if GAP < L / 2 || GAP < L && size_of::<V>() == SEGMENT_BYTES { L / 2 } else { 0 } => {
        let low = pair / GAP * 2 * GAP + pair % GAP;
        let (a, b) = (square[low], square[low + GAP]);
        (square[low], square[low + GAP]) = if const { GAP * size_of::<V::Real>() < SEGMENT_BYTES } { a.zip_in_segments(b) } else { a.trade_segments(b) };
    });
}
