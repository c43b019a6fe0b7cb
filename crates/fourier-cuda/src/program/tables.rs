//! The tables that the kernels read. The `.cu` files define their layouts.

use fourier::internal::numbers::{generator_powers, prime_powers};
use fourier::internal::{Roots, rounded, try_collect, try_reserve};
use fourier::{Complex, Error, Float};

use crate::api::as_bytes;
use crate::plan::{Memory, Method, Pass, Stage, Step, Target, Wrap};

#[derive(Clone, Copy, PartialEq)]
pub enum Table<'a> {
    /// The twiddles between the stages of a block.
    Stages(Method, &'a [Stage]),
    /// The twiddles on the way into a pass.
    Pass(Pass),
    /// The same, for roots of this order, as every so many of them and then what those between differ from 1 by.
    CoarseAndFine(usize),
    /// exp(−πi·j²/n)
    Chirp(usize),
    /// What a correlation multiplies by, between its two transforms.
    Filter { wrap: Wrap, len: usize, padded: usize },
    /// gᵐ mod a prime.
    Powers(usize),
    /// The m for which gᵐ is 1, 2, ..., and then the padding, which stays where it is.
    Logarithms { prime: usize, padded: usize },
}

impl<'a> Table<'a> {
    /// The kernel's table parameters, in order, where it reads them.
    pub fn of(step: &'a Step, target: Target) -> [Option<Self>; 6] {
        let Step { outer, wrap, read, ref block, .. } = *step;
        let (len, padded) = (outer.radix, read.len);
        let at_an_end = block.ports.iter().any(|port| port.memory == Memory::Signal);
        let order = match read.lines() {
            1 => Self::Logarithms { prime: len, padded },
            _ => Self::Powers(len),
        };
        let twiddles = |pass: Pass| match pass.radix * pass.done {
            order if order > target.longest_table() => Self::CoarseAndFine(order),
            _ => Self::Pass(pass),
        };
        let tables = [
            (block.stages.len() > 1, Self::Stages(block.method, &block.stages)),
            (read.done > 1, twiddles(read)),
            (outer.done > 1, twiddles(outer)),
            (wrap == Wrap::Bluestein && at_an_end, Self::Chirp(len)),
            (block.filters, Self::Filter { wrap, len, padded }),
            (wrap == Wrap::Rader && at_an_end, order),
        ];
        tables.map(|(needed, table)| (needed && target.tabulated).then_some(table))
    }

    pub fn bytes<T: Float>(self) -> Result<Vec<u8>, Error> {
        match self {
            Self::Stages(Method::SplitRadix, stages) => {
                points::<T>(split_radix(stages[0].radix * stages[0].rest))
            }
            Self::Stages(method, stages) => points::<T>(stages.iter().flat_map(|&stage| {
                let columns = twiddle_columns(method, stage);
                twiddles(stage.radix, columns).skip(columns)
            })),
            Self::Pass(pass) => points::<T>(twiddles(pass.radix, pass.done)),
            Self::CoarseAndFine(order) => points::<T>(coarse_and_fine(order)),
            Self::Chirp(len) => points::<T>(chirp(len).take(len)),
            Self::Filter { wrap, len, padded } => {
                points::<T>(filter(wrap, len, padded)?.into_iter())
            }
            Self::Powers(prime) => indices(generator_powers(prime).take(prime - 1)),
            Self::Logarithms { prime, padded } => {
                let mut order = try_collect(0..padded)?;
                generator_powers(prime)
                    .zip(0..prime - 1)
                    .for_each(|(power, m)| order[power - 1] = m);
                indices(order.into_iter())
            }
        }
    }
}

/// The width of a stage's table of twiddles.
pub fn twiddle_columns(method: Method, stage: Stage) -> usize {
    if method == Method::Time { stage.done } else { stage.rest }
}

/// w^(row·column), where w is the root of order rows·columns.
fn twiddles(rows: usize, columns: usize) -> impl Iterator<Item = Complex<f64>> {
    let roots = Roots::new(rows * columns);
    (0..rows * columns).map(move |index| roots.get(index / columns * (index % columns)))
}

fn coarse_and_fine(order: usize) -> impl Iterator<Item = Complex<f64>> {
    // As `fine_roots` in `complex.cu`: the least power of two whose square is the order or more.
    let (fine, halves) =
        (1 << order.next_power_of_two().ilog2().div_ceil(2), Roots::new(2 * order));
    let less_one = (0..fine)
        .map(|k| Complex::new(-2.0 * halves.get::<f64>(k).im.powi(2), halves.get::<f64>(2 * k).im));
    Vec::from_iter((0..order).step_by(fine).map(|k| halves.get(2 * k)).chain(less_one)).into_iter()
}

/// From each index m that is a power of two: w^k and then w^3k, for k < m/2 and w of order 2m.
fn split_radix(len: usize) -> impl Iterator<Item = Complex<f64>> {
    let roots = Roots::new(len);
    (0..len).map(move |index| {
        let m = 1 << index.max(2).ilog2();
        let power = if index % m < m / 2 { 1 } else { 3 };
        roots.get(power * (index % (m / 2)) * (len / (2 * m)))
    })
}

fn chirp(len: usize) -> impl Iterator<Item = Complex<f64>> {
    let roots = Roots::new(2 * len);
    (0_u64..).map(move |j| roots.get((j * j % (2 * len as u64)) as usize))
}

/// The inverse transform of the sequence that is correlated with. Like every table, it is made on
/// the host, in `f64`.
fn filter(wrap: Wrap, len: usize, padded: usize) -> Result<Vec<Complex<f64>>, Error> {
    let zeros = std::iter::repeat(Complex::ZERO);
    let mut sequence = if wrap == Wrap::Rader {
        let roots = Roots::new(len);
        let powers = generator_powers(len).map(|power| roots.get(power));
        try_collect(powers.take(2 * len - 3).chain(zeros).take(padded))?
    } else {
        try_collect(chirp(len).take(2 * len - 1).chain(zeros).take(padded))?
    };
    invert(&mut sequence, fourier::MAX_LEN)?;
    Ok(sequence)
}

/// Padding can take a length past the host's limit, so a long sequence is first cut into interleaved
/// parts.
fn invert(sequence: &mut [Complex<f64>], limit: usize) -> Result<(), Error> {
    let len = sequence.len();
    if len <= limit {
        return fourier::Fft::new(len)?.inverse(sequence);
    }
    let radix = prime_powers(len)[0].0;
    let (roots, part_len) = (Roots::new(len), len / radix);
    let mut parts = try_collect((0..len).map(|i| sequence[i % part_len * radix + i / part_len]))?;
    parts.chunks_mut(part_len).try_for_each(|part| invert(part, limit))?;
    for (k, bin) in sequence.iter_mut().enumerate() {
        let term =
            |r: usize| parts[r * part_len + k % part_len] * roots.get::<f64>(r * k % len).conj();
        *bin = (0..radix).map(term).sum::<Complex<f64>>() / radix as f64;
    }
    Ok(())
}

fn points<T: Float>(values: impl Iterator<Item = Complex<f64>>) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    for value in values {
        try_reserve(&mut bytes, size_of::<Complex<T>>())?;
        bytes.extend_from_slice(as_bytes(&[rounded::<T>(value)]));
    }
    Ok(bytes)
}

fn indices(values: impl Iterator<Item = usize>) -> Result<Vec<u8>, Error> {
    Ok(try_collect(values.flat_map(|index| (index as u32).to_ne_bytes()))?)
}

#[cfg(test)]
mod tests {
    use fourier_testkit::{Deviation, error_bound, random_signal};

    use super::*;

    #[test]
    fn a_sequence_over_the_limit_is_inverted_in_parts() {
        let (mut whole, mut in_parts) = (random_signal(1050, 1), random_signal(1050, 1));
        invert(&mut whole, 1050).unwrap();
        invert(&mut in_parts, 200).unwrap();
        assert!(
            Deviation::between(&in_parts, &whole).relative()
                < 2.0 * error_bound::<f64>(1050, false)
        );
    }
}
