//! Many distributions at once, with a lane for each.
//!
//! A long sum ends by joining its lanes and by scalar arithmetic, which would be most of a short one's time. Here all
//! that follows a sum is done for a vector of distributions at once. A lane whose result is in doubt gets NaN, and
//! the caller then measures that distribution by itself, which also finds any bad value.
//!
//! | File | Job |
//! |---|---|
//! | `many` | Says where the distributions are |
//! | `panel` | Puts a few vectors' worth of them in lanes, and walks through their outcomes |
//! | `tile` | Transposes very short rows for it |
//! | `narrow` | Fills the lanes from a few long columns |
//! | `tally` | The sums that it keeps |

mod many;
mod narrow;
mod panel;
mod tally;
mod tile;

pub use many::Many;
pub use panel::{EachStrip, Panel, STRIPS, Walk};
pub use tally::{Tally, Tallying};
pub use tile::Tiles;

use crate::simd::Vector;

/// Makes the terms of `N` tallies from the values of `M` arguments, by way of `P` prepared values.
///
/// It is a [`Kernel`](crate::reduce::Kernel) whose `K` settings may differ from lane to lane, and has the same rules.
pub trait Term<const M: usize, const K: usize, const P: usize, const N: usize = 1> {
    const TALLYING: Tallying = Tallying::Sum;
    /// The value of an outcome that cannot happen.
    const IMPOSSIBLE: f64 = 0.0;
    /// Whether it is long enough to gain from two loops.
    const IS_LONG: bool = true;

    fn prepare<V: Vector>(&self, settings: [V; K], values: [V; M]) -> [V; P];

    fn finish<V: Vector>(&self, prepared: [V; P]) -> [V; N];
}
