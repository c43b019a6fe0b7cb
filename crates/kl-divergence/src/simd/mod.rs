//! Vectors, the choice of instruction set, and the two functions that everything else is made of.

mod exp;
pub mod format;
pub mod halves;
pub mod isa;
mod ln;
mod vector;

pub use exp::{Exp, Temperature, exp_m1_minus_x};
pub use fourier_simd::{Mask, Vectors as Simd};
pub use ln::{Ln, cold, over_mean, x_minus_ln_1p};
pub use vector::{Vector, power_of_two, two_sum};

#[cfg(test)]
mod tests;
