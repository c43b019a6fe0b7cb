//! How the results are scaled.

use crate::{Direction, Float};

/// Which direction carries the factor 1/n. The names are NumPy's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Norm {
    /// The inverse is divided by n, as in NumPy.
    #[default]
    Backward,
    /// Both directions are divided by √n, which keeps energy.
    Ortho,
    /// The forward transform is divided by n.
    Forward,
    /// Neither is scaled, as in FFTW: a round trip multiplies by n.
    None,
}

impl Norm {
    /// The factor for a transform of `len` points.
    #[doc(hidden)]
    pub fn scale<T: Float>(self, direction: Direction, len: usize) -> T {
        T::nearest(match (self, direction) {
            (Self::Backward, Direction::Inverse) | (Self::Forward, Direction::Forward) => {
                1.0 / len as f64
            }
            (Self::Ortho, _) => num_traits::Float::sqrt(1.0 / len as f64),
            _ => 1.0,
        })
    }
}
