//! A divergence for every pair of a row and another.
//!
//! Each row meets the others as if it were repeated beside them. Many long rows repay [`tables`] of their scaled weights.

mod tables;

use super::each::{Each, Measure};
use super::form::Form;
use crate::reduce::threads;
use crate::short::Many;
use crate::{Argument, Error, Float, Rows};

/// The rows of the output that a thread takes at a time.
const BAND: usize = 32;
/// The same, where it goes a column at a time. It is a whole number of panels.
const BATCH: usize = 256;

pub fn all<T: Float>(measure: Measure, rows: [Rows<T>; 2], out: &mut [f64]) -> Result<(), Error> {
    let is_symmetric = measure == Measure::JsDistance && rows[0].is(&rows[1]);
    Pairs { measure, rows: rows.map(Many::one), is_symmetric }.write(out)
}

/// With its precision as data, so that callers do not compile the sums again.
struct Pairs<'a> {
    measure: Measure,
    rows: [Many<'a, 1>; 2],
    /// If it is, what is below the diagonal is copied and not measured.
    is_symmetric: bool,
}

impl Pairs<'_> {
    fn len(&self) -> usize {
        self.rows[0].len
    }

    fn write(&self, out: &mut [f64]) -> Result<(), Error> {
        let ([first, second], [count, columns]) =
            (self.rows.map(|rows| rows.len), self.rows.map(|rows| rows.count));
        if first != second {
            return Err(Error::UnequalLengths { first, second });
        }
        Error::unless_len("out", out.len(), count.saturating_mul(columns))?;
        let check =
            || (0..if self.is_symmetric { 1 } else { 2 }).try_for_each(|side| self.check(side));
        if self.repays_tables() {
            // The tables are made before anything is written.
            self.by_tables(out).map_err(|error| check().err().unwrap_or(error))?;
        } else if check().map(|()| out.is_empty())? {
            return Ok(());
        } else if columns < BAND.min(count) {
            threads::for_each_chunk_of(out, BATCH * columns, self.len(), |start, out| {
                self.by_columns(start / columns, out)
            })?;
        } else {
            threads::for_each_chunk_of(out, BAND * columns, self.len(), |start, out| {
                self.by_rows(start / columns, out)
            })?;
        }
        // A band at a time, so that the columns that are read stay in the cache.
        for first in (0..if self.is_symmetric { columns } else { 0 }).step_by(BAND) {
            for i in first..columns {
                (first..i.min(first + BAND))
                    .for_each(|j| out[i * columns + j] = out[j * columns + i]);
            }
        }
        Ok(())
    }

    /// A row has an entropy just if it can be scaled.
    fn check(&self, side: usize) -> Result<(), Error> {
        let (rows, entropies) = (self.rows[side], &mut [0.0_f64; BAND]);
        for first in (0..rows.count).step_by(BAND) {
            let part = rows.part(first..rows.count.min(first + BAND));
            let each =
                Each { measure: Measure::Entropy, form: Form::Scaled, many: part.and(part)? };
            each.fill(&mut entropies[..part.count]).map_err(|(row, mut cause)| {
                if let Error::BadWeight { argument, .. } | Error::ZeroTotal { argument } =
                    &mut cause
                {
                    *argument = Argument::ALL[side];
                }
                Error::BadRow { row: first + row, cause: Box::new(cause) }
            })?;
        }
        Ok(())
    }

    fn repays_tables(&self) -> bool {
        // A table is in `f64`. In short rows its parts often cancel.
        let (least_pairs_per_row, least_len) = match (self.measure, self.rows[0].is_wide()) {
            (Measure::JsDistance, false) => (80, 64),
            (Measure::JsDistance, true) => (10, 32),
            (_, false) => (16, 12),
            (_, true) => (6, 12),
        };
        let [count, columns] = self.rows.map(|rows| rows.count);
        self.len() >= least_len && count * columns > least_pairs_per_row * (count + columns)
    }

    fn fill(&self, [rows, others]: [Many<1>; 2], out: &mut [f64]) -> Result<(), Error> {
        let each = Each { measure: self.measure, form: Form::Scaled, many: rows.and(others)? };
        each.fill(out).map_err(|(_, error)| error)
    }

    /// Some rows of the output, from number `first` on.
    fn by_rows(&self, first: usize, out: &mut [f64]) -> Result<(), Error> {
        let [rows, others] = self.rows;
        for (i, out) in (first..).zip(out.chunks_mut(others.count)) {
            let start = if self.is_symmetric { i + 1 } else { 0 };
            out[..start].fill(0.0);
            if start < others.count {
                self.fill(
                    [rows.repeated(i, others.count - start), others.part(start..others.count)],
                    &mut out[start..],
                )?;
            }
        }
        Ok(())
    }

    /// The same, where the others are too few to fill the lanes.
    fn by_columns(&self, first: usize, out: &mut [f64]) -> Result<(), Error> {
        let ([rows, others], column) = (self.rows, &mut [0.0; BATCH]);
        let count = out.len() / others.count;
        for j in 0..others.count {
            self.fill(
                [rows.part(first..first + count), others.repeated(j, count)],
                &mut column[..count],
            )?;
            out.chunks_mut(others.count).zip(&*column).for_each(|(row, &value)| row[j] = value);
        }
        Ok(())
    }

    #[inline(never)]
    fn one_pair(&self, i: usize, j: usize) -> Result<f64, Error> {
        let mut value = [0.0];
        self.fill([self.rows[0].repeated(i, 1), self.rows[1].repeated(j, 1)], &mut value)
            .map(|()| value[0])
    }
}
