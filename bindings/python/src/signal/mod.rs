//! `fourier-signal`. Each function takes the signals along an array's last axes to a new array.

pub mod frames;
pub mod rows;
pub mod welch;

use std::any::Any;
use std::ops::Range;

use fourier_signal::Error;
use numpy::prelude::*;
use pyo3::prelude::*;

use crate::cache::{Recipe, Words, with_plan};
use crate::package::Object;
use crate::samples::Samples;
use crate::slices::{Number, Results, in_turns, values};
use crate::strided::Sizes;

/// The words of a recipe, from whole numbers and then reals.
fn words(whole: &[usize], reals: &[f64]) -> Words {
    whole.iter().map(|&word| word as u64).chain(reals.iter().map(|real| real.to_bits())).collect()
}

/// Adds the bits of any number of reals.
fn push_all(words: &mut Words, reals: &[f64]) -> PyResult<()> {
    let lack = |_| {
        pyo3::exceptions::PyMemoryError::new_err("there is no memory for a copy of the weights")
    };
    words.try_reserve(reals.len() + 1).map_err(lack)?;
    words.push(reals.len() as u64);
    words.extend(reals.iter().map(|real| real.to_bits()));
    Ok(())
}

/// Lends `work` the kept plan for signals like these.
fn planned<'py, P: Any + Send + Sync, R>(
    x: &Samples<'py>,
    words: Words,
    make: impl FnOnce() -> Result<P, Error> + Send,
    work: impl FnOnce(&P) -> PyResult<R>,
) -> PyResult<R> {
    // Planning can take long even for one short signal.
    with_plan(x.array.py(), (Recipe::Job(words), usize::MAX), |_| make(), work)
}

/// An array whose last so many axes are a signal's, and the shape of what each signal gives.
struct Signals<'a, 'py> {
    x: &'a Samples<'py>,
    rank: usize,
    result: &'a [usize],
    /// The elements that each signal's transforms have in all, if those are more than it has or gives.
    work: usize,
}

type Job<'a, X, Y> = &'a (dyn Fn(Range<usize>, &[X], &mut [Y]) -> Result<(), Error> + Sync);

impl<'a, 'py> Signals<'a, 'py> {
    fn rows(x: &'a Samples<'py>, result: &'a [usize]) -> Self {
        Self { x, rank: 1, result, work: 0 }
    }

    /// Gives `job` the numbers of several signals, those signals, and their results.
    fn together<X: Number, Y: Number>(&self, job: Job<X, Y>) -> PyResult<Object<'py>> {
        let (py, shape) = (self.x.array.py(), self.x.array.shape());
        let (outer, inner) = shape.split_at(shape.len().saturating_sub(self.rank));
        let mut results =
            Results::<Y>::new(py, &Sizes::from_iter(outer.iter().chain(self.result).copied()))?;
        let [count, from, to] =
            [outer, inner, self.result].map(|lens| lens.iter().product::<usize>());
        let (input, output) = (values::<X>(&self.x.array), results.values());
        in_turns(py, (count, self.work.max(from + to)), &mut |Range { start, end }| {
            job(start..end, &input[start * from..end * from], &mut output[start * to..end * to])
        })?;
        results.finish()
    }

    /// Likewise one at a time.
    fn each<X: Number, Y: Number>(
        &self,
        job: impl Fn(usize, &[X], &mut [Y]) -> Result<(), Error> + Sync,
    ) -> PyResult<Object<'py>> {
        self.together(&|signals, input: &[X], output: &mut [Y]| {
            let [from, to] = [input.len(), output.len()].map(|len| len / signals.len());
            signals.enumerate().try_for_each(|(index, signal)| {
                job(signal, &input[index * from..][..from], &mut output[index * to..][..to])
            })
        })
    }
}
