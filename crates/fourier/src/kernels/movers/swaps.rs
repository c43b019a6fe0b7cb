//! Transposes square matrices of complex numbers where they lie, by swapping each block with its mirror image.

use core::marker::PhantomData;

use num_complex::Complex;

use super::lines::Place;
use crate::base::CACHE_LINE;
use crate::simd::{Interleaved, Vector, inlined, prefetch_far, unroll};

/// The bytes along each side of a block. The processor fetches no further ahead in a shorter run.
const BLOCK_BYTES: usize = 512;

/// Some rows of a square from its diagonal on, with the sole right to them and to their mirror images.
pub struct Band<'a, T> {
    square: Place<T>,
    side: usize,
    /// The numbers from one row to the next.
    pitch: usize,
    first: usize,
    borrow: PhantomData<&'a mut [T]>,
}

/// All the bands of the squares that lie side by side in a matrix of this height. Panics unless there are just so many.
pub fn bands<T: Copy>(matrix: &mut [Complex<T>], side: usize) -> impl Iterator<Item = Band<'_, T>> {
    assert!(matrix.len().is_multiple_of(side * side));
    let (start, pitch, height) = (
        Place::new(matrix.as_mut_ptr().cast::<T>()),
        matrix.len() / side,
        BLOCK_BYTES / size_of::<Complex<T>>(),
    );
    let squares = pitch / side;
    (0..side.div_ceil(height) * squares).map(move |index| Band {
        square: start.moved((2 * side * (index % squares)) as isize),
        side,
        pitch,
        first: index / squares * height,
        borrow: PhantomData,
    })
}

pub fn swap<V: Vector>(token: V::Token, band: Band<'_, V::Real>) {
    // SAFETY: each number is in the band, or is the mirror image of one that is.
    V::vectorize(
        token,
        inlined!(move || unsafe {
            let Band { square, side, pitch, first, .. } = band;
            let (lanes, block) = (V::LANES / 2, BLOCK_BYTES / size_of::<Complex<V::Real>>());
            inlined!(let at = |row: usize, column: usize| square.re.wrapping_add(2 * (row * pitch + column)));
            let (whole, end) = (side - side % lanes, side.min(first + block));
            for start in (first..whole).step_by(block) {
                for row in (first..end.min(whole)).step_by(lanes) {
                    // Each few rows of this block fetch as many of the next, and of its mirror image.
                    let mut ahead =
                        [at(row, start + block), at(start + block + row - first, first)];
                    for _ in 0..core::hint::black_box(lanes) {
                        for line in &mut ahead {
                            (0..BLOCK_BYTES)
                                .step_by(CACHE_LINE)
                                .for_each(|offset| prefetch_far(line.wrapping_byte_add(offset)));
                            *line = line.wrapping_add(2 * pitch);
                        }
                    }
                    for column in (start.max(row)..whole.min(start + block)).step_by(lanes) {
                        let mut squares = [[V::load(token, at(row, column)); 8]; 2];
                        unroll!(line in 0..V::LANES / 2 => {
                            (squares[0][line], squares[1][line]) = (V::load(token, at(row + line, column)), V::load(token, at(column + line, row)));
                        });
                        unroll!(which in 0..2 => Interleaved::transpose(&mut squares[which]));
                        unroll!(line in 0..V::LANES / 2 => {
                            squares[0][line].store(at(column + line, row));
                            squares[1][line].store(at(row + line, column));
                        });
                    }
                }
            }
            for row in first..end {
                for column in whole.max(row + 1)..side {
                    core::ptr::swap_nonoverlapping(at(row, column), at(column, row), 2);
                }
            }
        }),
    );
}
