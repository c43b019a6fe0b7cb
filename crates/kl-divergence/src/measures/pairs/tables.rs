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

use fourier_simd::{Math, Vector as _};

use super::{BAND, Pairs};
use crate::Error;
use crate::error::reserve;
use crate::input::Output;
use crate::measures::each::Measure;
use crate::reduce::{RUN, Scale, threads};
use crate::simd::isa::Job;
use crate::simd::{Ln, Mask, Simd, Vector, power_of_two, two_sum};

/// A row of a table is a whole number of vectors.
const LANES: usize = 8;
/// The rows of the second table that fit in so many bytes meet a band of the first while they are cached.
const CACHED_BYTES: usize = 128 << 10;
/// A row with a smaller scaled weight than this, but for 0, is left to the function for one pair.
const LEAST: f64 = 1e-90;
/// Stands for ln 0, which a weight of 0 cannot multiply. Times any other it is beyond `HUGE`.
const LN_ZERO: f64 = -1e200;
const HUGE: f64 = 1e100;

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

impl Pairs<'_> {
    fn table(&self, side: usize) -> Result<Table, Error> {
        let (count, width) = (self.rows[side].count, self.len().next_multiple_of(LANES));
        let (mut values, mut own, mut norms) =
            (zeros(count * width + LANES)?, zeros(count)?, zeros(count)?);
        let start = values.as_ptr().addr().wrapping_neg() / 8 % LANES;
        for (row, scaled) in values[start..].chunks_exact_mut(width).enumerate().take(count) {
            let input = self.rows[side].get(row);
            let [Scale { exponent, total, .. }] = Scale::normalising(input)?;
            input.rows[0].widen_any(Output::F64(&mut scaled[..self.len()]));
            let mut is_left_out = false;
            for to in scaled.iter_mut() {
                let weight = to.abs() * power_of_two(exponent) / total.high;
                is_left_out |= (*to > 0.0) & (weight < LEAST);
                *to = if weight < LEAST { 0.0 } else { weight };
            }
            own[row] = if is_left_out { f64::NAN } else { 0.0 };
            norms[row] = scaled.iter().map(|x| x * x).sum::<f64>().sqrt();
        }
        Ok(Table { values, start, width, own, norms })
    }

    pub(super) fn by_tables(&self, out: &mut [f64]) -> Result<(), Error> {
        let mut tables = [self.table(0)?, self.table(1)?];
        let (mut mean, share) =
            (zeros(tables[0].width)?, 1.0 / (self.rows[0].count + self.rows[1].count) as f64);
        for row in tables.iter().flat_map(Table::rows) {
            mean.iter_mut().zip(row).for_each(|(mean, x)| *mean += x * share);
        }
        for (side, table) in tables.iter_mut().enumerate() {
            Logarithms {
                table,
                mean: &mean,
                replace: self.measure == Measure::KlDivergence && side == 1,
            }
            .dispatch();
        }
        let columns = self.rows[1].count;
        threads::for_each_chunk_of(out, BAND * columns, self.len(), |start, out| {
            Band { given: self, tables: &tables, mean: &mean, first: start / columns, out }
                .dispatch()
        })
    }
}

/// The values that are added plainly, before their sum joins a compensated one.
const RUN_LEN: usize = 2 * RUN * LANES;

/// Room for a run, between the two loops that take its logarithms.
type Prepared<V> = [[V; 3]; RUN_LEN / 4];

/// The sums over all the lanes of what `run` makes of each run of a row.
#[inline(always)]
fn sums<V: Vector, const N: usize>(
    len: usize,
    mut run: impl FnMut(Range<usize>) -> [V; N],
) -> [f64; N] {
    let run_len = RUN_LEN.min(RUN_LEN / 4 * V::LANES);
    let mut lanes = run(0..len.min(run_len));
    if len > run_len {
        let mut lost = [lanes[0].constant(0.0); N];
        for start in (run_len..len).step_by(run_len) {
            for (i, term) in run(start..len.min(start + run_len)).into_iter().enumerate() {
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
        *sum = lanes.total().first();
    }
    sums
}

#[inline(always)]
fn vectors<V: Vector>(row: &[f64], run: Range<usize>) -> std::slice::ChunksExact<'_, f64> {
    row[run].chunks_exact(V::LANES)
}

/// D of the mean of two rows. Two short loops overlap their steps, which one long one cannot do.
#[inline(always)]
fn from_mean<V: Vector<Real = f64>>(
    simd: V::Token,
    [p, q, mean]: [&[f64]; 3],
    prepared: &mut Prepared<V>,
) -> f64 {
    let [sum] = sums(
        mean.len(),
        #[inline(always)]
        |run| {
            let (prepared, rows) = (
                &mut prepared[..run.len() / V::LANES],
                vectors::<V>(p, run.clone()).zip(vectors::<V>(q, run.clone())),
            );
            for ((prepared, (p, q)), r) in
                prepared.iter_mut().zip(rows).zip(vectors::<V>(mean, run))
            {
                let (both, r) = (V::read(simd, p) + V::read(simd, q), V::read(simd, r));
                let Ln { k, u } = Ln::of_plain_ratio(both, r + r);
                *prepared = [both, k, u];
            }
            let mut sum = V::filled(simd, 0.0);
            for &mut [both, k, u] in prepared {
                sum = both.mul_add(Ln { k, u }.value(), sum);
            }
            [sum]
        },
    );
    0.5 * sum
}

/// Σ p·ln, and Σ p·|ln|.
#[inline(always)]
fn crossed<V: Vector<Real = f64>>(simd: V::Token, p: &[f64], ln: &[f64]) -> [f64; 2] {
    sums(
        p.len(),
        #[inline(always)]
        |run| {
            // Narrow vectors have sums of their own, so that no addition waits for the last.
            let mut sums = [[V::filled(simd, 0.0); 2]; LANES];
            for (p, ln) in p[run.clone()].chunks_exact(LANES).zip(ln[run].chunks_exact(LANES)) {
                for (sums, at) in sums.iter_mut().zip((0..LANES).step_by(V::LANES)) {
                    let term = V::read(simd, &p[at..]) * V::read(simd, &ln[at..]);
                    *sums = [sums[0] + term, sums[1] + term.abs()];
                }
            }
            for part in 1..LANES / V::LANES {
                sums[0] = [sums[0][0] + sums[part][0], sums[0][1] + sums[part][1]];
            }
            sums[0]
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
        let prepared = &mut [[S::F64::filled(simd, 0.0); 3]; _];
        for (row, own) in values[*start..].chunks_exact_mut(*width).zip(own) {
            *own += from_mean(simd, [row, row, mean], prepared);
            for (x, r) in row
                .chunks_exact_mut(S::F64::LANES)
                .zip(mean.chunks_exact(S::F64::LANES))
                .filter(|_| replace)
            {
                let (weights, r) = (S::F64::read(simd, &*x), S::F64::read(simd, r));
                let mut ln = weights
                    .is_zero()
                    .select(r.constant(LN_ZERO), Ln::of_normal_ratio(weights, r).value());
                x.copy_from_slice(ln.lanes());
            }
        }
    }
}

/// A few rows of the output, from number `first` on.
struct Band<'a> {
    given: &'a Pairs<'a>,
    tables: &'a [Table; 2],
    mean: &'a [f64],
    first: usize,
    out: &'a mut [f64],
}

impl Job for Band<'_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let Self {
            given: given @ &Pairs { measure, is_symmetric, .. },
            tables: [a, b],
            mean,
            first,
            out,
        } = self;
        let (columns, at_once) = (given.rows[1].count, (CACHED_BYTES / 8 / a.width).max(1));
        // The roundings of `f64` that a result may lose, and keep the promise for the input's precision.
        let affordable = if given.rows[0].is_wide() { 24.0 } else { 1e8 };
        let prepared = &mut [[S::F64::filled(simd, 0.0); 3]; _];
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
                            given.one_pair(i, j)?
                        }
                        Measure::JsDistance => value.min(LN_2).sqrt(),
                        _ if value > HUGE => f64::INFINITY,
                        _ => value,
                    };
                }
            }
        }
        Ok(())
    }
}
