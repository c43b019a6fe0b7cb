//! The complex transform, and its cache of plans.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fourier::internal::{check, scale, transform_shorthands};

use crate::plan::{Plan, Shape};
use crate::{Buffers, Direction, Effort, Error, Float, Norm, Transform};

/// Beyond this many plans the least recently used is dropped. Wisdom makes it quick to remake.
const PLANS_KEPT: usize = 64;

/// The plans of one transform, with the most recently used last.
type Plans<T> = Vec<(Shape, Arc<Plan<T>>)>;

/// A complex transform of one length by FFTW, with the methods and scaling of [`fourier::Fft`].
///
/// FFTW plans for one row count, direction, placement and alignment, so the first call of each kind
/// plans, which allocates and locks; [`Fft::prepare`] does that ahead of time. Planning never
/// touches your data. Clones share their plans, and any number of threads may use one at once.
///
/// If one of its own allocations fails, FFTW ends the process.
#[derive(Clone)]
pub struct Fft<T: Float> {
    len: usize,
    norm: Norm,
    effort: Effort,
    plans: Arc<Mutex<Plans<T>>>,
}

#[allow(clippy::len_without_is_empty, reason = "the length is never 0")]
impl<T: Float> Fft<T> {
    /// A transform of `len` points. Nothing is planned yet.
    ///
    /// # Errors
    /// If `len` is 0 or over [`fourier::MAX_LEN`].
    pub fn new(len: usize) -> Result<Self, Error> {
        check::length(len)?;
        Ok(Self { len, norm: Norm::default(), effort: Effort::default(), plans: Arc::default() })
    }

    /// The same transform with other scaling. FFTW never scales, so any factor costs a further pass.
    #[must_use]
    pub fn with_norm(self, norm: Norm) -> Self {
        Self { norm, ..self }
    }

    /// The same transform, to be planned afresh with this effort.
    #[must_use]
    pub fn with_effort(self, effort: Effort) -> Self {
        Self { effort, plans: Arc::default(), ..self }
    }

    /// The elements in one row.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Plans now for `rows` rows: both directions, in and out of place, for buffers on a 16-byte
    /// boundary, as whole allocations usually are.
    ///
    /// ```
    /// let fft = fourier_fftw::Fft::<f32>::new(48)?;
    /// fft.prepare(10)?;
    /// fft.forward(&mut vec![fourier_fftw::Complex::from(1.0); 10 * 48])?; // plans nothing
    /// # Ok::<(), fourier_fftw::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no memory for an input and an output of that size.
    pub fn prepare(&self, rows: usize) -> Result<(), Error> {
        for direction in [Direction::Forward, Direction::Inverse].into_iter().filter(|_| rows > 0) {
            for output_offset in [None, Some(0)] {
                self.plan(Shape {
                    len: self.len,
                    rows,
                    direction,
                    input_offset: 0,
                    output_offset,
                })?;
            }
        }
        Ok(())
    }

    transform_shorthands!(pub);

    /// Transforms each row, with one plan for them all. An empty buffer is zero rows.
    ///
    /// # Errors
    /// If the buffers differ in length or are not a whole number of rows, or there is no memory to
    /// plan in.
    pub fn run(&self, direction: Direction, buffers: Buffers<'_, T>) -> Result<(), Error> {
        if check::rows(self.len, &buffers)? == 0 {
            return Ok(());
        }
        let output = self.plan(Shape::of(self.len, direction, &buffers))?.execute(buffers);
        let scale: T = scale(self.norm, direction, self.len);
        if scale != T::one() {
            output.iter_mut().for_each(|value| *value *= scale);
        }
        Ok(())
    }

    fn plans(&self) -> MutexGuard<'_, Plans<T>> {
        self.plans.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The cache is unlocked while FFTW plans or drops a plan, so other calls are not held up. Two
    /// threads may then both plan one shape, and the spare plan ages out like any other.
    fn plan(&self, shape: Shape) -> Result<Arc<Plan<T>>, Error> {
        let mut plans = self.plans();
        if let Some(found) = plans.iter().rposition(|(known, _)| *known == shape) {
            let plan = Arc::clone(&plans[found].1);
            plans[found..].rotate_left(1);
            return Ok(plan);
        }
        drop(plans);
        let plan = Arc::new(Plan::new(shape, self.effort)?);
        let mut plans = self.plans();
        plans.push((shape, Arc::clone(&plan)));
        let _oldest = (plans.len() > PLANS_KEPT).then(|| plans.remove(0));
        drop(plans);
        Ok(plan)
    }
}

impl<T: Float> Transform<T> for Fft<T> {
    fn len(&self) -> usize {
        self.len
    }

    fn run(&self, direction: Direction, buffers: Buffers<'_, T>) -> Result<(), Error> {
        self.run(direction, buffers)
    }
}

impl<T: Float> fmt::Debug for Fft<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Fft");
        fields.field("len", &self.len).field("norm", &self.norm).field("effort", &self.effort);
        fields.finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use fourier::Complex;
    use fourier::internal::Aligned;

    use super::*;

    #[test]
    fn prepared_calls_plan_nothing_more() {
        let fft = Fft::<f32>::new(12).unwrap();
        fft.prepare(3).unwrap();
        assert_eq!(fft.plans().len(), 4);
        let [mut a, mut b] = [(); 2].map(|()| Aligned::<Complex<f32>>::zeros(36).unwrap());
        fft.forward(&mut a).and(fft.inverse_into(&a, &mut b)).unwrap();
        assert_eq!(fft.plans().len(), 4);
    }

    #[test]
    fn the_cache_is_bounded() {
        let fft = Fft::<f64>::new(4).unwrap().with_effort(Effort::Estimate);
        (1..100).for_each(|rows| fft.prepare(rows).unwrap());
        assert_eq!(fft.plans().len(), PLANS_KEPT);
    }
}
