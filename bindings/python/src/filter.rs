//! Convolution of streams. What a filter holds is its user's, and does not count against the cache.

use fourier::convolve::{Filter as TypedFilter, Sample};
use fourier::{Channels, Complex};
use numpy::prelude::*;
use pyo3::prelude::*;

use crate::errors::Raise;
use crate::memory::uncounted;
use crate::package::Object;
use crate::samples::{SampleType, Samples, in_precision};
use crate::slices::{Array, Number, Results, detached, in_turns, values};

#[derive(Clone, Copy)]
struct Pace {
    /// The elements of the longest block.
    block: usize,
    /// The work for each, in elements of a transform. Short blocks of a long kernel take the most.
    cost: usize,
}

/// A filter of any type of sample. Each row of `kernels` is one.
trait Stream: Send + Sync {
    fn process<'py>(&mut self, samples: &Array<'py>, pace: Pace) -> PyResult<Object<'py>>;
    fn swap(&mut self, kernels: &Samples, fade: usize) -> PyResult<()>;
    fn swap_delay(&self) -> usize;
    fn reset(&mut self);
}

fn rows<'a, S: Number>(kernels: &'a Samples) -> Vec<&'a [S]> {
    let (all, len) = (values(&kernels.array), kernels.row_len());
    if len == 0 { vec![all] } else { all.chunks(len).collect() }
}

fn new<S: Sample + Number>(
    kernels: &Samples,
    max_block: usize,
    channels: usize,
) -> PyResult<Box<dyn Stream>> {
    let rows = rows::<S>(kernels);
    let make = || TypedFilter::for_channels(&rows, max_block, Channels::interleaved(channels));
    let filter = detached(kernels.array.py(), kernels.array.len() + max_block, || uncounted(make));
    let filter = filter.map_err(Raise::raised)?;
    Ok(uncounted(|| Box::new(filter)))
}

impl<S: Sample + Number> Stream for TypedFilter<S> {
    fn process<'py>(&mut self, samples: &Array<'py>, pace: Pace) -> PyResult<Object<'py>> {
        let mut results = Results::<S>::new(samples.py(), samples.shape())?;
        let (given, filtered) = (values::<S>(samples), results.values());
        let block = pace.block.min(given.len()).max(1);
        in_turns(
            samples.py(),
            (given.len().div_ceil(block), block * pace.cost),
            &mut |mut blocks| {
                blocks.try_for_each(|index| {
                    let part = index * block..given.len().min((index + 1) * block);
                    TypedFilter::process(self, &given[part.clone()], &mut filtered[part])
                })
            },
        )?;
        results.finish()
    }

    fn swap(&mut self, kernels: &Samples, fade: usize) -> PyResult<()> {
        let rows = rows::<S>(kernels);
        let swap = || {
            self.preparer().prepare_each(&rows).and_then(|mut kernel| self.swap(&mut kernel, fade))
        };
        // A short kernel is padded to the length of the first, which may be long.
        kernels.array.py().detach(|| uncounted(swap)).map_err(Raise::raised)
    }

    fn swap_delay(&self) -> usize {
        self.swap_delay()
    }

    fn reset(&mut self) {
        self.reset();
    }
}

/// The package has checked the arrays' shapes, and that their dtypes suit.
#[pyclass(module = "fourier_rs._native")]
pub struct Filter {
    /// It is taken only to be dropped.
    stream: Option<Box<dyn Stream>>,
    sample: SampleType,
    pace: Pace,
}

impl Filter {
    fn stream(&mut self) -> &mut dyn Stream {
        self.stream.as_deref_mut().expect("it has not been dropped")
    }
}

impl Drop for Filter {
    fn drop(&mut self) {
        uncounted(|| drop(self.stream.take()));
    }
}

#[pymethods]
impl Filter {
    #[new]
    fn new(kernels: &Array, max_block: usize, channels: usize) -> PyResult<Self> {
        let kernels = Samples::of(kernels)?;
        let sample = kernels.sample;
        let new = in_precision!(sample, T => if sample.is_complex { new::<Complex<T>> } else { new::<T> });
        let cost = (kernels.row_len() / max_block / 256).clamp(1, 256);
        let pace = Pace { block: max_block * channels, cost };
        Ok(Self { stream: Some(new(&kernels, max_block, channels)?), sample, pace })
    }

    fn process<'py>(&mut self, samples: &Array<'py>) -> PyResult<Object<'py>> {
        let (samples, pace) = (Samples::in_type(samples, self.sample)?, self.pace);
        self.stream().process(&samples.array, pace)
    }

    fn swap(&mut self, kernels: &Array, fade: usize) -> PyResult<()> {
        let kernels = Samples::in_type(kernels, self.sample)?;
        self.stream().swap(&kernels, fade)
    }

    fn swap_delay(&mut self) -> usize {
        self.stream().swap_delay()
    }

    fn reset(&mut self) {
        self.stream().reset();
    }
}
