//! `fourier-signal`. Each function takes the signals along an array's last axes to a new array.

pub mod frames;
pub mod rows;
pub mod welch;

use std::any::Any;
use std::ops::Range;

use fourier::internal::try_collect;
use fourier_signal::Error;
use numpy::prelude::*;
use pyo3::prelude::*;

use crate::cache::{Recipe, Words, with_plan};
use crate::package::Object;
use crate::samples::Samples;
use crate::slices::{BETWEEN_SIGNALS, Number, Results, in_turns, values};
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

    fn outer_and_inner(&self) -> (&[usize], &[usize]) {
        let shape = self.x.array.shape();
        shape.split_at(shape.len().saturating_sub(self.rank))
    }

    /// The number of signals, and the elements that each has and gives.
    fn sizes(&self) -> [usize; 3] {
        let (outer, inner) = self.outer_and_inner();
        [outer, inner, self.result].map(|lens| lens.iter().product())
    }

    fn results<Y: Number>(&self) -> PyResult<Results<'py, Y>> {
        let shape = self.outer_and_inner().0.iter().chain(self.result);
        Results::new(self.x.array.py(), &Sizes::from_iter(shape.copied()))
    }

    /// Gives `job` the numbers of several signals, those signals, and their results.
    fn together<X: Number, Y: Number>(&self, job: Job<X, Y>) -> PyResult<Object<'py>> {
        let (py, mut results, [count, from, to]) =
            (self.x.array.py(), self.results::<Y>()?, self.sizes());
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

/// What lets one long signal be taken in parts: moving its input on by `input` elements moves the result by `output`,
/// and no result depends on what is more than `reach` such steps away.
struct Steps {
    input: usize,
    output: usize,
    reach: usize,
    /// The elements that a step's transforms have.
    work: usize,
}

impl<'py> Signals<'_, 'py> {
    /// As [`each`](Self::each), but a signal can end the call within a long one. `output_len` is that for any input.
    fn in_steps<X: Number, Y: Number>(
        &self,
        Steps { input: step, output: gives, reach, work }: Steps,
        output_len: impl Fn(usize) -> usize + Sync,
        job: impl Fn(&[X], &mut [Y]) -> Result<(), Error> + Sync,
    ) -> PyResult<Object<'py>> {
        let (py, [_, from, to]) = (self.x.array.py(), self.sizes());
        let (steps, work) = (from / step, work.clamp(1, (BETWEEN_SIGNALS / (16 * reach)).max(1)));
        // Only calls of several turns pay for the work that is done twice.
        if steps.saturating_mul(work) <= 4 * BETWEEN_SIGNALS || steps <= reach {
            return Self { work: steps * work, ..*self }.each(|_, x, out| job(x, out));
        }
        let mut results = self.results::<Y>()?;
        let signals = values::<X>(&self.x.array).chunks(from).zip(results.values().chunks_mut(to));
        for (x, out) in signals {
            in_turns(py, (steps - reach, work), &mut |Range { start, end }| {
                // A part has a margin at each end, where its results are wrong. The next part writes over the later one.
                let (first, last) = (start.saturating_sub(reach), end + reach);
                let x = &x[first * step..if last >= steps { from } else { last * step }];
                let out = &mut out[first * gives..][..output_len(x.len())];
                let earlier = try_collect(out[..(start - first) * gives].iter().copied())
                    .map_err(fourier::Error::from)?;
                job(x, out).map(|()| out[..earlier.len()].copy_from_slice(&earlier))
            })?;
        }
        results.finish()
    }
}
