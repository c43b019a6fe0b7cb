//! A divergence for every pair of a row and another, from tables of the scaled rows.
//!
//! Let r be the mean of all the scaled rows, m that of p and q, and D(x) = Σ x·ln(x/r). Then
//!
//! - Jensen-Shannon is (D(p) + D(q))/2 − D(m), which takes one logarithm for each term, and
//! - Kullback-Leibler is D(p) − Σ p·ln(q/r), which takes none.
//!
//! Any r would do, but this one keeps the parts small. Where they still cancel, as for a close pair, the
//! divergence is made again by the function for one pair.

use std::f64::consts::LN_2;
use std::ops::Range;

use super::form::Form;
use super::{kl, symmetric};
use crate::error::reserve;
use crate::input::Input;
use crate::reduce::{RUN, Scale, Source, threads};
use crate::simd::isa::Job;
use crate::simd::{Ln, Load, Mask, Simd, Vector, power_of_two, two_sum};
use crate::{Argument, Error, Float, Rows};

/// A row of a table is a whole number of vectors.
const LANES: usize = 8;
/// The rows of the second table that fit in so many bytes meet a band of the first while they are cached.
const CACHED_BYTES: usize = 128 << 10;
const BAND: usize = 32;
/// A row with a smaller scaled weight than this, but for 0, is left to the function for one pair.
const LEAST: f64 = 1e-90;
/// Stands for ln 0, which a weight of 0 cannot multiply. Times any other it is beyond `HUGE`.
const LN_ZERO: f64 = -1e200;
const HUGE: f64 = 1e100;

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    JsDistance,
    KlDivergence,
}

pub fn all<T: Float>(measure: Measure, rows: [Rows<T>; 2], out: &mut [f64]) -> Result<(), Error> {
    let [first, second] = rows.map(|rows| rows.row_len());
    if first != second {
        return Err(Error::UnequalLengths { first, second });
    }
    let counts = rows.map(|rows| rows.count());
    Error::unless_len("out", out.len(), counts[0].saturating_mul(counts[1]))?;
    let given = Given {
        counts,
        len: first,
        are_same: rows[0].is(&rows[1]),
        pair: &|i, j| T::kl_erase([rows[0].row(i), rows[1].row(j)]),
        row: &|side, index| T::kl_erase([rows[side].row(index)]),
    };
    given.fill(measure, out)
}

/// With its precision as data, so that callers do not compile the sums again.
struct Given<'a, 'b> {
    counts: [usize; 2],
    len: usize,
    are_same: bool,
    pair: &'b (dyn Fn(usize, usize) -> Input<'a, 2> + Sync),
    row: &'b (dyn Fn(usize, usize) -> Input<'a, 1> + Sync),
}

struct Table {
    values: Vec<f64>,
    /// Where the first row starts, which is on a cache line.
    start: usize,
    width: usize,
    /// D of each row, or NaN if it is left out.
    own: Vec<f64>,
    /// √Σx² of each row, which is what its weights' roundings add up to.
    norms: Vec<f64>,
}

impl Table {
    fn rows(&self) -> impl Iterator<Item = &[f64]> {
        (0..self.own.len()).map(|index| self.row(index))
    }

    #[inline(always)]
    fn row(&self, index: usize) -> &[f64] {
        &self.values[self.start + index * self.width..][..self.width]
    }
}

fn zeros(len: usize) -> Result<Vec<f64>, Error> {
    let mut values = Vec::new();
    reserve(&mut values, len)?;
    values.resize(len, 0.0);
    Ok(values)
}

impl Given<'_, '_> {
    fn table(&self, side: usize) -> Result<Table, Error> {
        let (count, width) = (self.counts[side], self.len.next_multiple_of(LANES));
        let (mut values, mut own, mut norms) =
            (zeros(count * width + LANES)?, zeros(count)?, zeros(count)?);
        let start = values.as_ptr().addr().wrapping_neg() / 8 % LANES;
        for (row, scaled) in values[start..].chunks_exact_mut(width).enumerate().take(count) {
            let input = (self.row)(side, row);
            let [Scale { exponent, total, .. }] =
                Scale::normalising(input).map_err(|mut cause| {
                    if let Error::BadWeight { argument, .. } | Error::ZeroTotal { argument } =
                        &mut cause
                    {
                        *argument = Argument::ALL[side];
                    }
                    Error::BadRow { row, cause: Box::new(cause) }
                })?;
            for (to, [weight]) in scaled.iter_mut().zip(input.values(0..self.len)) {
                *to = weight.abs() * power_of_two(exponent) / total.high;
                if weight > 0.0 && *to < LEAST {
                    (*to, own[row]) = (0.0, f64::NAN);
                }
            }
            norms[row] = scaled.iter().map(|x| x * x).sum::<f64>().sqrt();
        }
        Ok(Table { values, start, width, own, norms })
    }

    fn fill(&self, measure: Measure, out: &mut [f64]) -> Result<(), Error> {
        let mut tables = [self.table(0)?, self.table(1)?];
        if out.is_empty() {
            return Ok(());
        }
        let (mut mean, share) =
            (zeros(tables[0].width)?, 1.0 / (self.counts[0] + self.counts[1]) as f64);
        for row in tables.iter().flat_map(Table::rows) {
            mean.iter_mut().zip(row).for_each(|(mean, x)| *mean += x * share);
        }
        for (side, table) in tables.iter_mut().enumerate() {
            Logarithms {
                table,
                mean: &mean,
                replace: measure == Measure::KlDivergence && side == 1,
            }
            .dispatch();
        }
        let (columns, is_symmetric) =
            (self.counts[1], self.are_same && measure == Measure::JsDistance);
        threads::for_each_chunk_of(out, BAND * columns, self.len, |start, out| {
            Band {
                given: self,
                measure,
                tables: &tables,
                mean: &mean,
                first: start / columns,
                is_symmetric,
                out,
            }
            .dispatch()
        })?;
        // A band at a time, so that the columns that are read stay in the cache.
        for first in (0..if is_symmetric { columns } else { 0 }).step_by(BAND) {
            for i in first..columns {
                (first..i.min(first + BAND))
                    .for_each(|j| out[i * columns + j] = out[j * columns + i]);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn one_pair(&self, measure: Measure, i: usize, j: usize) -> Result<f64, Error> {
        match measure {
            Measure::JsDistance => {
                Ok(symmetric::jensen_shannon((self.pair)(i, j), Form::Scaled)?.sqrt())
            }
            Measure::KlDivergence => kl::divergence((self.pair)(i, j), Form::Scaled),
        }
    }
}

/// The values that are added plainly, before their sum joins a compensated one.
const RUN_LEN: usize = 2 * RUN * LANES;

/// Room for a run, between the two loops that take its logarithms.
type Prepared<V> = [[V; 3]; RUN_LEN / LANES];

/// The sums over all the lanes of what `run` makes of each run of a row.
#[inline(always)]
fn sums<V: Vector, const N: usize>(
    len: usize,
    mut run: impl FnMut(Range<usize>) -> [V; N],
) -> [f64; N] {
    let mut lanes = run(0..len.min(RUN_LEN));
    if len > RUN_LEN {
        let mut lost = [lanes[0].constant(0.0); N];
        for start in (RUN_LEN..len).step_by(RUN_LEN) {
            for (i, term) in run(start..len.min(start + RUN_LEN)).into_iter().enumerate() {
                let (sum, low) = two_sum(lanes[i], term);
                (lanes[i], lost[i]) = (sum, lost[i] + low);
            }
        }
        for i in 0..N {
            lanes[i] = lanes[i] + lost[i];
        }
    }
    let mut sums = [0.0; N];
    for (sum, lanes) in sums.iter_mut().zip(lanes) {
        *sum = lanes.across(|a, b| a + b);
    }
    sums
}

#[inline(always)]
fn vectors(row: &[f64], run: Range<usize>) -> &[[f64; LANES]] {
    row[run].as_chunks().0
}

/// D of the mean of two rows. Two short loops overlap their steps, which one long one cannot do.
#[inline(always)]
fn from_mean<V: Load<f64>>(
    simd: V::Isa,
    [p, q, mean]: [&[f64]; 3],
    prepared: &mut Prepared<V>,
) -> f64 {
    let [sum] = sums(
        mean.len(),
        #[inline(always)]
        |run| {
            let (prepared, rows) = (
                &mut prepared[..run.len() / LANES],
                vectors(p, run.clone()).iter().zip(vectors(q, run.clone())),
            );
            for ((prepared, (p, q)), r) in prepared.iter_mut().zip(rows).zip(vectors(mean, run)) {
                let (both, r) = (V::load(simd, p) + V::load(simd, q), V::load(simd, r));
                let Ln { k, s } = Ln::of_normal_ratio(both, r + r);
                *prepared = [both, k, s];
            }
            let mut sum = V::splat(simd, 0.0);
            for &mut [both, k, s] in prepared {
                sum = both.mul_add(Ln { k, s }.value(), sum);
            }
            [sum]
        },
    );
    0.5 * sum
}

/// Σ p·ln, and Σ p·|ln|.
#[inline(always)]
fn crossed<V: Load<f64>>(simd: V::Isa, p: &[f64], ln: &[f64]) -> [f64; 2] {
    sums(
        p.len(),
        #[inline(always)]
        |run| {
            let mut sums = [V::splat(simd, 0.0); 2];
            for (p, ln) in vectors(p, run.clone()).iter().zip(vectors(ln, run)) {
                let term = V::load(simd, p) * V::load(simd, ln);
                sums = [sums[0] + term, sums[1] + term.abs()];
            }
            sums
        },
    )
}

/// Finds D of each row, and may `replace` the row with its ln(x/r).
struct Logarithms<'a> {
    table: &'a mut Table,
    mean: &'a [f64],
    replace: bool,
}

impl Job for Logarithms<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { table: Table { values, start, width, own, .. }, mean, replace } = self;
        let prepared = &mut [[S::F64::splat(simd, 0.0); 3]; _];
        for (row, own) in values[*start..].chunks_exact_mut(*width).zip(own) {
            *own += from_mean(simd, [row, row, mean], prepared);
            for (x, r) in
                row.chunks_exact_mut(LANES).zip(mean.chunks_exact(LANES)).filter(|_| replace)
            {
                let (weights, r) = (S::F64::load(simd, &*x), S::F64::load(simd, r));
                let mut ln = weights
                    .is_zero()
                    .select(r.constant(LN_ZERO), Ln::of_normal_ratio(weights, r).value());
                x.copy_from_slice(ln.lanes());
            }
        }
    }
}

/// A few rows of the output, from number `first` on.
struct Band<'a, 'b, 'c> {
    given: &'a Given<'b, 'c>,
    measure: Measure,
    tables: &'a [Table; 2],
    mean: &'a [f64],
    first: usize,
    /// If it is, what is below the diagonal is left out.
    is_symmetric: bool,
    out: &'a mut [f64],
}

impl Job for Band<'_, '_, '_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let Self { given, measure, tables: [a, b], mean, first, is_symmetric, out } = self;
        let (columns, at_once) = (given.counts[1], (CACHED_BYTES / 8 / a.width).max(1));
        // The roundings of `f64` that a result may lose, and keep the promise for the input's precision.
        let affordable = if (given.row)(0, 0).is_f32() { 1e8 } else { 24.0 };
        let prepared = &mut [[S::F64::splat(simd, 0.0); 3]; _];
        for block in (0..columns).step_by(at_once) {
            for (i, out) in (first..).zip(out.chunks_mut(columns)) {
                let block =
                    block.max(if is_symmetric { i } else { 0 })..columns.min(block + at_once);
                for j in block {
                    let (value, magnitude) = if measure == Measure::JsDistance {
                        let (own, mixed) = (
                            0.5 * (a.own[i] + b.own[j]),
                            from_mean(simd, [a.row(i), b.row(j), mean], prepared),
                        );
                        (own - mixed, own.abs() + mixed.abs() + a.norms[i] + b.norms[j])
                    } else {
                        let [cross, size] = crossed::<S::F64>(simd, a.row(i), b.row(j));
                        // The 1 stands for the rounding of the totals. The second's D is here only if it is NaN.
                        (a.own[i] - cross + 0.0 * b.own[j], 1.0 + a.own[i].abs() + size)
                    };
                    out[j] = match measure {
                        _ if value.is_nan() || magnitude > affordable * value => {
                            given.one_pair(measure, i, j)?
                        }
                        Measure::JsDistance => value.min(LN_2).sqrt(),
                        Measure::KlDivergence if value > HUGE => f64::INFINITY,
                        Measure::KlDivergence => value,
                    };
                }
            }
        }
        Ok(())
    }
}
