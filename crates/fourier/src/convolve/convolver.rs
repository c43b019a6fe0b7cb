//! A convolution of arrays that keeps its plan.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use super::axis::{ConvolvedAxis, sizes};
use super::way::{Call, Way};
use super::{Mode, Sample, conjugate};
use crate::Error;
use crate::base::try_collect;
use crate::drive::{Pool, Store};
use crate::plan::Machine;
use crate::problem::check;

/// How a [`Convolver`] computes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Method {
    /// Whichever of the others should be faster, within the promised error.
    #[default]
    Auto,
    /// The defining sum. Each output's error is in proportion to its own terms, however large the others
    /// are. It adds one rounding each time that the taps double past 1,024.
    Direct,
    /// Transforms of blocks, unless the kernel has one tap or the signal has one sample.
    Fft,
}

/// Convolves row-major arrays of one shape, and of any rank, with one kernel.
///
/// The results and their shapes are those of `scipy.signal.fftconvolve`, except that a NaN or an infinity
/// spoils only the outputs whose sums it is in, and that no mode drops an index of an axis that is not
/// convolved. Clones share their tables, and any number of threads may use one at once. Repeating a call on
/// one thread allocates nothing.
///
/// ```
/// use fourier::convolve::{Convolver, Mode};
///
/// let boxes = Convolver::new(&[1.0; 4], &[2, 2], &[2, 3], Mode::Valid)?;
/// assert_eq!(boxes.output_shape(), [1, 2]);
/// assert_eq!(boxes.apply(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0])?, [12.0, 16.0]);
/// # Ok::<(), fourier::Error>(())
/// ```
#[derive(Clone)]
pub struct Convolver<S: Sample> {
    job: Recipe<S>,
    way: Arc<(Way<S>, Store)>,
    output_shape: Vec<usize>,
    pool: Option<&'static Pool>,
}

/// All that a plan is made from.
#[derive(Clone)]
struct Recipe<S> {
    axes: Vec<ConvolvedAxis>,
    kernel: Arc<Vec<S>>,
    method: Method,
    machine: Machine,
}

impl<S: Sample> Recipe<S> {
    fn planned(self, pool: Option<&'static Pool>) -> Result<Convolver<S>, Error> {
        let Self { axes, kernel, method, machine } = &self;
        let way = Way::new(axes, kernel, *method, *machine, false)?;
        let output_shape = axes.iter().map(|axis| axis.lens[2]).collect();
        Ok(Convolver { job: self, way: Arc::new((way, Store::default())), output_shape, pool })
    }
}

impl<S: Sample> Convolver<S> {
    /// A convolution along every axis, of signals of `shape`.
    ///
    /// # Errors
    /// If a shape is empty, holds a 0 or overflows, the two differ in rank, the kernel does not have its
    /// shape or is longer than half of [`MAX_LEN`](crate::MAX_LEN) along an axis, or memory runs out. For
    /// [`Mode::Valid`], also if each of the two is the longer along some axis where neither has a length
    /// of 1.
    pub fn new(
        kernel: &[S],
        kernel_shape: &[usize],
        shape: &[usize],
        mode: Mode,
    ) -> Result<Self, Error> {
        Self::of(kernel, ConvolvedAxis::all(shape, kernel_shape, None, mode)?)
    }

    /// A convolution along the given axes only. Along any other, the kernel has a length of 1 and is shared,
    /// or has the signal's length and a part for each index, or the signal has a length of 1 and is shared.
    ///
    /// The output has every index of such an axis, whatever the mode, and the results at two of them never
    /// affect one another.
    ///
    /// ```
    /// use fourier::convolve::{Convolver, Mode};
    ///
    /// // Three samples of stereo. The left is delayed, and the right is doubled.
    /// let effect = Convolver::along(&[0.0, 2.0, 1.0, 0.0], &[2, 2], &[3, 2], &[0], Mode::Same)?;
    /// assert_eq!(effect.apply(&[1.0, 4.0, 2.0, 5.0, 3.0, 6.0])?, [0.0, 8.0, 1.0, 10.0, 2.0, 12.0]);
    /// # Ok::<(), fourier::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Convolver::new`], or if there is no axis, one is repeated or out of range, or the lengths
    /// along another are not as above.
    pub fn along(
        kernel: &[S],
        kernel_shape: &[usize],
        shape: &[usize],
        axes: &[usize],
        mode: Mode,
    ) -> Result<Self, Error> {
        Self::of(kernel, ConvolvedAxis::all(shape, kernel_shape, Some(axes), mode)?)
    }

    fn of(kernel: &[S], axes: Vec<ConvolvedAxis>) -> Result<Self, Error> {
        let [_, needed, _] = sizes(&axes);
        if kernel.len() != needed {
            return Err(Error::WrongLength { name: "kernel", len: kernel.len(), needed });
        }
        let kernel = Arc::new(try_collect(kernel.iter().copied())?);
        Recipe { axes, kernel, method: Method::Auto, machine: Machine::current() }.planned(None)
    }

    /// The same by another method.
    ///
    /// # Errors
    /// If memory runs out.
    pub fn with_method(self, method: Method) -> Result<Self, Error> {
        Recipe { method, ..self.job }.planned(self.pool)
    }

    /// The correlation with the same kernel, as `scipy.signal.correlate`: the kernel is conjugated, and
    /// reversed along the axes that are convolved.
    ///
    /// # Errors
    /// If memory runs out.
    pub fn correlating(self) -> Result<Self, Error> {
        let Recipe { axes, kernel, .. } = &self.job;
        let mirrored = |at: usize| {
            let indices = axes.iter().map(|axis| (axis, at / axis.strides[1] % axis.lens[1]));
            indices
                .map(|(axis, index)| {
                    axis.strides[1] * if axis.is_listed { axis.lens[1] - 1 - index } else { index }
                })
                .sum::<usize>()
        };
        let mut kernel = try_collect((0..kernel.len()).map(|at| kernel[mirrored(at)]))?;
        conjugate(&mut kernel);
        Recipe { kernel: Arc::new(kernel), ..self.job }.planned(self.pool)
    }

    /// The same, using the caller's rayon pool as [`Fft::parallel`](crate::Fft::parallel) does. The results
    /// are the same to the bit.
    #[must_use]
    pub fn parallel(self) -> Self {
        Self { pool: Pool::CALLERS, ..self }
    }

    /// The length of each axis of an output.
    pub fn output_shape(&self) -> &[usize] {
        &self.output_shape
    }

    /// The elements in an output.
    pub fn output_len(&self) -> usize {
        sizes(&self.job.axes)[2]
    }

    /// Convolves each of the signals, which lie one after another, into an output.
    ///
    /// # Errors
    /// If the two are not the same whole number of arrays, or memory runs out.
    pub fn apply_into(&self, signals: &[S], outputs: &mut [S]) -> Result<(), Error> {
        let needed = self.outputs_len(signals)?;
        if outputs.len() != needed {
            return Err(Error::WrongLength { name: "outputs", len: outputs.len(), needed });
        }
        self.way.0.apply_into(&self.call(signals), outputs)
    }

    /// [`apply_into`](Self::apply_into) a new vector.
    ///
    /// # Errors
    /// As for that.
    pub fn apply(&self, signals: &[S]) -> Result<Vec<S>, Error> {
        self.way.0.apply(&self.call(signals), self.outputs_len(signals)?)
    }

    fn call<'a>(&'a self, signals: &'a [S]) -> Call<'a, S> {
        Call {
            axes: &self.job.axes,
            kernel: &self.job.kernel,
            signals,
            store: &self.way.1,
            pool: self.pool,
        }
    }

    fn outputs_len(&self, signals: &[S]) -> Result<usize, Error> {
        let [signal_len, _, output_len] = sizes(&self.job.axes);
        Ok(check::whole_rows(signals.len(), signal_len)?.saturating_mul(output_len))
    }
}

impl<S: Sample> fmt::Debug for Convolver<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shape =
            |array: usize| Vec::from_iter(self.job.axes.iter().map(|axis| axis.lens[array]));
        let mut fields = f.debug_struct("Convolver");
        fields.field("shape", &shape(0)).field("kernel_shape", &shape(1));
        match &self.way.0 {
            Way::Line(_) | Way::Sums(_) => fields.field("method", &Method::Direct),
            Way::Blocks { blocks, .. } => fields
                .field("method", &Method::Fft)
                .field("block", &Vec::from_iter(blocks.cuts.all.iter().map(|cut| cut.len))),
        };
        fields.finish_non_exhaustive()
    }
}
