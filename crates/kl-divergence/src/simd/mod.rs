//! Vectors, the choice of instruction set, and the two functions that everything else is made of.

mod exp;
pub mod isa;
mod ln;
mod vector;

pub use exp::Exp;
pub use ln::{Ln, x_minus_ln_1p};
pub use vector::{Load, Vector, power_of_two, two_sum};

#[cfg(test)]
mod tests;
