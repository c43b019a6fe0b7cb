//! What a library gives that has only transforms of contiguous rows. `axes` makes any other from them.

use anyhow::Result;
use fourier::Direction;
use fourier::internal::{Aligned, Data, Extent};
use suites::{Call, Kind};

use super::axes;
use crate::jobs::{Precise, Transforms};
use crate::runner::Runner;

/// An unscaled transform of one row.
#[derive(Clone, Copy)]
pub struct Line {
    pub len: usize,
    pub kind: Kind,
    pub direction: Direction,
    pub in_place: bool,
}

impl Line {
    /// Out of place.
    pub fn real(len: usize, direction: Direction) -> Self {
        Self { len, kind: Kind::Real, direction, in_place: false }
    }

    /// The same transform, as a call on aligned and packed rows.
    pub fn call(self) -> Call {
        let Self { kind, in_place, direction, .. } = self;
        Call { kind, in_place, inverse: direction == Direction::Inverse, ..Call::COMPLEX }
    }

    /// The reals that it reads and writes.
    pub fn used(self) -> Extent {
        let (samples, bins) = (self.len, 2 * (self.len / 2 + 1));
        match (self.kind, self.direction) {
            (Kind::Complex, _) => Extent { input: 2 * samples, output: 2 * samples },
            (Kind::Cosine(_), _) => Extent { input: samples, output: samples },
            (Kind::Real, Direction::Forward) => Extent { input: samples, output: bins },
            (Kind::Real, Direction::Inverse) => Extent { input: bins, output: samples },
        }
    }

    /// The reals from one row to the next. In place, a row has room for the longer of its two forms.
    pub fn extent(self) -> Extent {
        let used @ Extent { input, output } = self.used();
        let room = input.max(output);
        if self.in_place { Extent { input: room, output: room } } else { used }
    }
}

/// A library's plan for a [`Line`], which takes any whole number of rows and keeps a separate input.
pub trait Rows<T>: FnMut(Data<'_, T>) -> Result<()> + Send + 'static {}

impl<T, F: FnMut(Data<'_, T>) -> Result<()> + Send + 'static> Rows<T> for F {}

/// [`Rows`] from a function of one.
pub fn row_by_row<T>(line: Line, mut row: impl Rows<T>) -> impl Rows<T> {
    let extent = line.extent();
    move |rows: Data<'_, T>| each_row(rows, extent, &mut row)
}

/// [`Rows`] from a function that needs a separate input, or overwrites it. Each row is copied to a
/// buffer that stays in the cache.
pub fn through_a_copy<T: Precise>(
    line: Line,
    mut row: impl FnMut(&mut [T], &mut [T]) -> Result<()> + Send + 'static,
) -> Result<impl Rows<T>> {
    let (used, mut copy) = (line.used(), Aligned::zeros(line.used().input)?);
    Ok(row_by_row(line, move |data: Data<'_, T>| {
        copy.copy_from_slice(&data.input()[..used.input]);
        row(&mut copy, &mut data.output[..used.output])
    }))
}

/// [`Rows`] from a function of one row in place.
pub fn in_its_output<T: Precise>(
    line: Line,
    mut row: impl FnMut(&mut [T]) -> Result<()> + Send + 'static,
) -> impl Rows<T> {
    row_by_row(line, move |data: Data<'_, T>| {
        if let Some(input) = data.separate_input {
            data.output.copy_from_slice(input);
        }
        row(data.output)
    })
}

/// Each row has exactly this extent. Nothing is divided, since that would show in a short row's time.
#[inline(always)]
pub fn each_row<T>(
    Data { mut separate_input, mut output }: Data<'_, T>,
    extent: Extent,
    mut row: impl FnMut(Data<'_, T>) -> Result<()>,
) -> Result<()> {
    while let Some(to) = output.split_off_mut(..extent.output) {
        let from = (separate_input.as_mut())
            .map(|input| input.split_off(..extent.input).expect("the rows are as many"));
        row(Data { separate_input: from, output: to })?;
    }
    Ok(())
}

pub fn get_ready<T: Precise, R: Rows<T>>(
    threads: usize,
    job: &Transforms<T>,
    plan: impl Fn(Line) -> Result<R>,
) -> Result<Runner<Transforms<T>>> {
    if job.is_plain_rows() && threads == 1 {
        let Call { kind, in_place, .. } = job.call;
        let line = Line { len: job.shape[0], kind, direction: job.direction, in_place };
        return plan(line).map(Transforms::runner);
    }
    axes::get_ready(threads, job, &|line| Ok(Box::new(plan(line)?)))
}
