//! Movers carry lines from a `Source` into a tile or into packed rows, and from there to a `Sink`. They know no radix.
//!
//! | File | For lines that are |
//! |---|---|
//! | `neighbouring` | Side by side, as columns are, so that element j of them is a vector already |
//! | `transposed` | Rows, whose elements are side by side |
//! | `squares` | In tiles already, between the halves of a four-step transform |
//! | `swaps` | The rows of a square matrix, which it transposes in place |
//! | `copy` | Anywhere: it takes them to packed rows and back |
//! | `widening` | Reals, and are to be complex numbers |
//! | `halfcomplex` | Anywhere, and keep their bins as reals |

pub mod copy;
pub mod halfcomplex;
pub mod lines;
pub mod neighbouring;
pub mod runs;
pub mod squares;
pub mod swaps;
pub mod transposed;
pub mod widening;
