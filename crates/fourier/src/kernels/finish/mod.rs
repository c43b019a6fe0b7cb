//! The second half of a row's transform, where the row is a matrix with one column to each of the L lanes.
//!
//! Passes transform the columns in a tile. Output k₁ + k₂·height is then Σ exp(−2πi·(jk₁/n + jk₂/L))·y[k₁] over the
//! columns j. L/2 slots, twiddled, are a *square* of reals. Its transpose has a column to each vector, already
//! interleaved, and one butterfly on those vectors gives L runs of L/2 outputs. The last square may overlap the one
//! before it.
//!
//! `complex` and `real` loop over the squares, and `row` puts the passes before them. `cosine` is a real row with
//! other ends.

pub mod complex;
pub mod cosine;
pub mod real;
pub mod row;

use super::butterflies::{Ports, across_lanes};
use crate::simd::{ComplexVector, Interleaved, Sines, Vector, inlined, transposed, unroll};

/// Finishes one square, given the lane that holds each column. Its inputs are twiddled slots, and its outputs are runs.
#[inline(always)]
pub fn square<V: Vector, const L: usize>(
    ports: &mut Ports<
        impl Sines<Interleaved<V>>,
        impl Fn(usize) -> ComplexVector<V>,
        impl FnMut(usize, V),
    >,
    lane: impl Fn(usize) -> usize,
) {
    let (sines, twiddled, output) = (ports.sines, &ports.x, &mut ports.y);
    let first = twiddled(0);
    let mut parts = [first.re; L];
    unroll!(k in 0..L / 2 => {
        ComplexVector { re: parts[2 * k], im: parts[2 * k + 1] } = if k == 0 { first } else { twiddled(k) };
    });
    let columns = transposed(parts);
    across_lanes::<V, _>(&mut Ports::new(
        sines,
        inlined!(|column| Interleaved(columns[lane(column)])),
        inlined!(|k, Interleaved::<V>(y)| output(k, y)),
    ));
}
