//! The matrices of short lines, for the dense kernels.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::base::{Direction, Kind, NoMemory, Real, Roots, Symmetry, nearest};
use crate::kernels::{ColumnMatrix, Groups, LONGEST_DENSE_ROW, Matrix};
use crate::plan::{Dense, grouped_terms};
use crate::problem::Line;

/// A line's matrix, with each entry as one of a few numbers: `values[(a·k + b) mod period]` in the line of an input.
struct Entries {
    line: Line,
    /// Each root's real part, and then its imaginary part.
    roots: Vec<[f64; 2]>,
}

impl Entries {
    fn new(line: Line) -> Self {
        let period = line.kind().map_or(line.len, |kind| 4 * kind.period(line.len));
        let roots = Roots::new(period);
        Self {
            line,
            roots: (0..period)
                .map(|k| roots.get::<f64>(k))
                .map(|root| [root.re, root.im])
                .collect(),
        }
    }

    /// The roots whose exponents start at `first` and go up by `step`.
    fn powers(&self, first: usize, step: usize) -> impl Iterator<Item = [f64; 2]> {
        let (period, step) = (self.roots.len(), step % self.roots.len());
        let next = move |&exponent: &usize| {
            Some(exponent + step - if exponent + step < period { 0 } else { period })
        };
        core::iter::successors(Some(first % period), next).map(|exponent| self.roots[exponent])
    }

    /// What input number `term`, of those that count, adds to each output.
    fn write<T: Real>(&self, term: usize, weights: &mut [T]) {
        let mut fill = |first, step, part: usize, factor: f64| {
            weights
                .iter_mut()
                .zip(self.powers(first, step))
                .for_each(|(to, root)| *to = nearest(root[part] * factor));
        };
        let Some(kind) = self.line.kind() else {
            if self.line.real == Some(Direction::Forward) {
                let bins = weights.as_chunks_mut().0.iter_mut();
                return bins
                    .zip(self.powers(0, term))
                    .for_each(|(to, root)| *to = root.map(nearest));
            }
            // A bin stands for its mirror image too, unless it is that.
            let bin = term.div_ceil(2);
            return fill(
                0,
                bin,
                usize::from(term > 0 && term.is_multiple_of(2)),
                if (2 * bin).is_multiple_of(self.line.len) { 1.0 } else { 2.0 },
            );
        };
        let (last, end) = (self.line.len - 1, super::cosine::end_weight(self.line));
        // Twice the distances of the first input and output from where the sequences are symmetric, and the inputs and
        // the outputs that have no mirror image.
        let ([a, b], lone): (_, [&[usize]; 2]) = match kind {
            Kind::Dct1 => ([0, 0], [&[0, last], &[0, last]]),
            Kind::Dst1 => ([2, 2], [&[]; 2]),
            Kind::Dct2 => ([1, 0], [&[], &[0]]),
            Kind::Dst2 => ([1, 2], [&[], &[last]]),
            Kind::Dct3 => ([0, 1], [&[0], &[]]),
            Kind::Dst3 => ([2, 1], [&[last], &[]]),
            Kind::Dct4 | Kind::Dst4 => ([1, 1], [&[]; 2]),
        };
        let (place, part) = (2 * term + a, usize::from(kind.is_sine()));
        let factor = if lone[0].contains(&term) { end } else { 2.0 }
            * if kind.is_sine() { -1.0 } else { 1.0 };
        fill(place * b, 2 * place, part, factor);
        let count = weights.len();
        for &k in lone[1].iter().filter(|&&k| k < count) {
            weights[k] =
                nearest(self.roots[place * (2 * k + b) % self.roots.len()][part] * factor / end);
        }
    }
}

/// The forward one and, unless the line is complex, the inverse one.
pub fn row_matrices<T: Real>(
    dense: Dense,
    lanes: usize,
) -> Result<(Matrix<T>, Option<Matrix<T>>), NoMemory> {
    let mut entries = Entries::new(dense.line);
    let mut matrix = |direction| {
        entries.line = dense.line.going(direction);
        let shape = dense.shape(direction);
        Matrix::new(shape, lanes, &mut |index, weights| match shape.symmetry {
            Symmetry::None | Symmetry::Inputs => entries.write(index, weights),
            Symmetry::Outputs => {
                // Bin 0 has one term, and a last term may have no second.
                let terms = if shape.is_fourier {
                    [(2 * index).saturating_sub(1), 2 * index]
                } else {
                    [2 * index, 2 * index + 1]
                };
                let (mut line, parts) = (
                    [T::zero(); LONGEST_DENSE_ROW + 1],
                    if shape.is_fourier && index == 0 { 1 } else { 2 },
                );
                for (part, term) in
                    terms.into_iter().enumerate().take(parts).filter(|&(_, term)| term < shape.len)
                {
                    entries.write(term, &mut line[..weights.len() / 2]);
                    weights.chunks_mut(2).zip(line).for_each(|(pair, weight)| pair[part] = weight);
                }
            }
            Symmetry::Both => {
                for (pair, [cos, minus_sin]) in
                    weights.as_chunks_mut().0.iter_mut().zip(entries.powers(0, index / 2))
                {
                    *pair = if index % 2 == 0 { [cos; 2] } else { [minus_sin, -minus_sin] }
                        .map(nearest);
                }
            }
        })
    };
    Ok((
        matrix(Direction::Forward)?,
        dense.line.real.map(|_| matrix(Direction::Inverse)).transpose()?,
    ))
}

/// Forward, and then inverse.
pub fn groups<T: Real>(line: Line, lanes: usize) -> Result<[Groups<T>; 2], NoMemory> {
    let mut entries = Entries::new(line);
    let mut groups = |direction| {
        entries.line = line.going(direction);
        let (reals, mut matrix) =
            (entries.line.extent().both().map(|reals| reals as usize), [[T::zero(); 16]; 16]);
        for term in 0..line.len {
            if line.real.is_some() {
                entries.write(
                    term,
                    &mut matrix[term + usize::from(term > 0 && reals[0] > line.len)][..reals[1]],
                );
                continue;
            }
            for (k, [re, im]) in entries.powers(0, term).take(line.len).enumerate() {
                let im = if direction == Direction::Inverse { -im } else { im };
                [matrix[2 * term][2 * k], matrix[2 * term][2 * k + 1]] = [re, im].map(nearest);
                [matrix[2 * term + 1][2 * k], matrix[2 * term + 1][2 * k + 1]] =
                    [-im, re].map(nearest);
            }
        }
        Groups::new(reals, grouped_terms(line), lanes, &|input, output| matrix[input][output])
    };
    Ok([groups(Direction::Forward)?, groups(Direction::Inverse)?])
}

/// For a line of reals that gives as many.
pub fn column_matrix<T: Real>(line: Line) -> Box<ColumnMatrix<T>> {
    let (entries, mut matrix) = (Entries::new(line), Box::<ColumnMatrix<T>>::default());
    matrix
        .iter_mut()
        .take(line.len)
        .enumerate()
        .for_each(|(term, weights)| entries.write(term, &mut weights[..line.len]));
    matrix
}
