//! The driver for an array: a transform along each axis in turn.
//!
//! The axes whose blocks fit in the cache are all done on one chunk of the array before the next,
//! so together they make one trip through memory.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::{Columns, Data, Extent, Line, Needs, Rows, Workspace};
use crate::api::Geometry;
use crate::kernels::{Ends, as_reals_mut};
use crate::plan::{Algorithm, L2_BYTES, Plan, Tier};
use crate::{Direction, Error, Float};

enum Axis<T: 'static> {
    Rows(Box<Rows<T>>),
    Columns(Box<Columns<T>>),
}

pub struct Axes<T: 'static> {
    /// The axis that reads the input and scales: the real one, or else the innermost.
    first: Axis<T>,
    /// Undoes `first`, if that is real.
    last: Option<Axis<T>>,
    /// The other axes, innermost first: those that share `first`'s chunks, and those that do not.
    near: Vec<Axis<T>>,
    far: Vec<Axis<T>>,
    /// Of `first`.
    chunk: Extent,
    chunk_needs: Needs,
}

impl<T: Float> Axes<T> {
    pub fn new(geometry: &Geometry) -> Result<Self, Error> {
        let shape = geometry.spectrum_shape();
        let width = |axis: usize| shape[axis + 1..].iter().product();
        let complex = |axis| Axis::complex(shape[axis], width(axis));
        let mut others: Vec<_> = geometry.axes().into();
        others.retain(|&axis| shape[axis] > 1 && Some(axis) != geometry.halved_axis());
        others.sort_unstable();
        let (first, last) = match geometry.halved_axis() {
            Some(axis) => {
                let [forward, inverse] = Axis::real(geometry.shape()[axis], width(axis))?;
                (forward, Some(inverse))
            }
            None => (others.pop().map_or_else(|| Axis::complex(1, 1), complex)?, None),
        };
        let others = others.into_iter().rev().map(complex).collect::<Result<Vec<_>, _>>()?;
        let (near, far): (Vec<_>, _) =
            others.into_iter().partition(|axis| axis.extent().output * size_of::<T>() <= L2_BYTES);

        let chunk = near.last().map_or(Extent::EVERYTHING, |outermost| {
            let block = outermost.extent().output.max(first.extent().output);
            let blocks = (L2_BYTES / 4 / size_of::<T>()).div_ceil(block);
            first.extent() * (blocks * block / first.extent().output)
        });
        let in_chunks = [&first].into_iter().chain(&last).chain(&near);
        let chunk_needs = in_chunks.map(Axis::needs).fold(Needs::default(), Needs::union);
        Ok(Self { first, last, near, far, chunk, chunk_needs })
    }

    pub fn needs(&self) -> Needs {
        self.far.iter().map(Axis::needs).fold(self.chunk_needs, Needs::union)
    }

    /// A complex transform in either direction, or a real one forward.
    #[inline]
    pub fn run(&self, data: Data<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        if self.is_one_axis() {
            self.first.run(data, ends, work)
        } else {
            self.run_all(data, ends, work)
        }
    }

    fn is_one_axis(&self) -> bool {
        self.near.is_empty() && self.far.is_empty()
    }

    fn run_all(&self, mut data: Data<'_, T>, ends: Ends<T>, mut work: Workspace<'_, T>) {
        let unscaled = Ends { scale: T::one(), ..ends };
        work.note_batch(data.output);
        let chunks = data.reborrow().chunks(self.chunk);
        work.share_or_lend(self.chunk_needs, chunks, |mut chunk, mut work| {
            self.first.run(chunk.reborrow(), ends, work.reborrow());
            Axis::run_all(&self.near, Data::in_place(chunk.output), unscaled, work);
        });
        Axis::run_all(&self.far, Data::in_place(data.output), unscaled, work);
    }

    /// A real inverse, which leaves nothing of use in `bins`. It takes them from `source`, if given.
    pub fn invert(
        &self,
        source: Option<&[T]>,
        bins: &mut [T],
        samples: &mut [T],
        scale: T,
        mut work: Workspace<'_, T>,
    ) {
        let mut bins = Data { separate_input: source, output: bins };
        let unscaled = Ends::new(Direction::Inverse, T::one());
        Axis::run_all(&self.far, bins.reborrow(), unscaled, work.reborrow());
        bins.separate_input = source.filter(|_| self.far.is_empty());

        let chunks = bins.chunks(Extent { input: self.chunk.output, ..self.chunk });
        let chunks = chunks.zip(samples.chunks_mut(self.chunk.input));
        work.share_or_lend(self.chunk_needs, chunks, |(mut bins, samples), mut work| {
            Axis::run_all(&self.near, bins.reborrow(), unscaled, work.reborrow());
            let bins = if self.near.is_empty() { bins.input() } else { bins.output };
            self.run_last(Data::new(bins, samples), scale, work);
        });
    }

    /// The bins that [`Axes::invert_keeping`] copies at a time, given those of one array.
    pub fn copied_bins(&self, array: usize) -> usize {
        if self.is_one_axis() { 0 } else { array * (L2_BYTES / 8 / size_of::<T>()).div_ceil(array) }
    }

    /// A real inverse of whole arrays, which each have the `array` extent, that leaves them alone.
    pub fn invert_keeping(
        &self,
        data: Data<'_, T>,
        array: Extent,
        scale: T,
        mut work: Workspace<'_, T>,
    ) {
        let copied = self.copied_bins(array.input / 2);
        if copied == 0 {
            return self.run_last(data, scale, work);
        }
        let pieces = data.chunks(array * (2 * copied / array.input));
        work.share_or_lend(self.needs().and_row(copied), pieces, |arrays, work| {
            let (bins, work) = work.take_row(copied);
            let bins = &mut as_reals_mut(bins)[..arrays.input().len()];
            self.invert(arrays.separate_input, bins, arrays.output, scale, work);
        });
    }

    fn run_last(&self, data: Data<'_, T>, scale: T, work: Workspace<'_, T>) {
        let last = self.last.as_ref().expect("only a real transform is inverted");
        // A real schedule has its direction built in.
        last.run(data, Ends { swap: false, scale }, work);
    }
}

impl<T: Float> Axis<T> {
    fn complex(len: usize, width: usize) -> Result<Self, Error> {
        if width > 1 {
            return Columns::new(Line { len, real: None }, width).map(Box::new).map(Self::Columns);
        }
        let plan = Plan::new::<T>(Tier::Planned, Algorithm::Fastest, len)?;
        Rows::complex(&plan, None).map(Box::new).map(Self::Rows)
    }

    fn real(len: usize, width: usize) -> Result<[Self; 2], Error> {
        if width > 1 {
            let driver = |way| {
                Columns::new(Line { len, real: Some(way) }, width).map(Box::new).map(Self::Columns)
            };
            return Ok([driver(Direction::Forward)?, driver(Direction::Inverse)?]);
        }
        Ok(Rows::real(len, None)?.map(Box::new).map(Self::Rows))
    }

    /// Of one block: the smallest run of the array that is made of whole lines.
    fn extent(&self) -> Extent {
        match self {
            Self::Rows(driver) => driver.extent(),
            Self::Columns(driver) => driver.extent(),
        }
    }

    fn needs(&self) -> Needs {
        match self {
            Self::Rows(driver) => driver.needs(),
            Self::Columns(driver) => driver.needs(),
        }
    }

    #[inline]
    fn run(&self, data: Data<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        match self {
            Self::Rows(driver) => driver.run(data, ends, work),
            Self::Columns(driver) => driver.run(data, ends, work),
        }
    }

    /// The first reads the input, and the others work in place.
    fn run_all(axes: &[Self], mut data: Data<'_, T>, ends: Ends<T>, mut work: Workspace<'_, T>) {
        for axis in axes {
            axis.run(data.reborrow(), ends, work.reborrow());
            data.separate_input = None;
        }
    }
}
