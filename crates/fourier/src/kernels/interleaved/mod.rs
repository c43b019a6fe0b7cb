//! Passes on numbers as the caller keeps them, each real part beside its imaginary one.
//!
//! They shuffle more than passes on a tile do, but waste no lanes on a row that those do not divide, and start in a
//! few instructions. The three loops differ in how they load.
//!
//! | File | A vector holds |
//! |---|---|
//! | `down` | Neighbouring columns of a matrix |
//! | `across` | One element from each of several lines of a matrix |
//! | `whole` | One element from each of several rows that are a butterfly each |
//!
//! `row` joins the first two to transform a row, and `prime` takes the place of `across` for a large prime. `real`
//! has the further steps of an odd row of reals.
//! `columns` is `down` for whole columns. In all of them the direction is the sign of the sines, which is data.

pub mod across;
pub mod columns;
pub mod down;
pub mod prime;
pub mod real;
pub mod row;
pub mod whole;

use crate::simd::VectorSet;

/// The fewest lines, or columns, that a vector of so many complex numbers can take.
pub const fn least_side(isa: VectorSet, lanes: usize) -> usize {
    if isa.has_masks() { lanes / 2 + 1 } else { lanes }
}

/// Where in a line of the tile a column is, if the last strip of `lanes` overlaps the one before.
const fn place(column: usize, width: usize, lanes: usize) -> usize {
    if width < lanes || column < width - width % lanes {
        column
    } else {
        column + lanes - width % lanes
    }
}
