//! A convolution of arrays that keeps all of its plan but the kernel.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use super::axis::{ConvolvedAxis, sizes};
use super::way::{Call, Choice, Way};
use super::{Method, Mode, Sample};
use crate::Error;
use crate::drive::Store;
use crate::plan::Machine;

/// Convolves row-major arrays of two shapes, where each call has a new kernel as well as a new signal.
///
/// It keeps its method, its tables and its working memory. For one kernel and many signals, a
/// [`Convolver`](super::Convolver) is faster. The shapes of the results and their errors are the same, and any number of
/// threads may use one at once.
///
/// ```
/// use fourier::convolve::{Convolution, Method, Mode};
///
/// let product = Convolution::along(&[2], &[3], &[0], Mode::Full, Method::Auto)?;
/// let mut output = [0.0; 4];
/// product.apply_into(&[1.0, -1.0], &[1.0, 2.0, 3.0], &mut output)?;
/// assert_eq!(output, [1.0, 1.0, 1.0, -3.0]);
/// # Ok::<(), fourier::Error>(())
/// ```
pub struct Convolution<S: Sample> {
    axes: Vec<ConvolvedAxis>,
    choice: Choice<S>,
    store: Store,
    output_shape: Vec<usize>,
}

impl<S: Sample> Convolution<S> {
    /// For these shapes, along these axes, by the rules of [`Convolver::along`](super::Convolver::along).
    ///
    /// # Errors
    /// As for that.
    pub fn along(
        kernel_shape: &[usize],
        shape: &[usize],
        axes: &[usize],
        mode: Mode,
        method: Method,
    ) -> Result<Self, Error> {
        let axes = ConvolvedAxis::all(shape, kernel_shape, Some(axes), mode)?;
        let choice = Choice::for_new_kernels(&axes, method, Machine::current())?;
        let output_shape = axes.iter().map(|axis| axis.lens[2]).collect();
        Ok(Self { axes, choice, store: Store::default(), output_shape })
    }

    /// The length of each axis of an output.
    pub fn output_shape(&self) -> &[usize] {
        &self.output_shape
    }

    /// Convolves one signal with one kernel.
    ///
    /// # Errors
    /// If one of the three does not have the elements of its shape, or memory runs out.
    pub fn apply_into(&self, kernel: &[S], signal: &[S], output: &mut [S]) -> Result<(), Error> {
        self.check([signal.len(), kernel.len(), output.len()], sizes(&self.axes)[2])?;
        let call =
            Call { axes: &self.axes, kernel, signals: signal, store: &self.store, pool: None };
        Way::of_choice(&self.choice, &self.axes, kernel)?.apply_into(&call, output)
    }

    /// Likewise for only these indices of the output's first axis, so that a long job can stop, or report its progress,
    /// between parts. Each part is planned anew, so it should be several times as long as the kernel.
    ///
    /// ```
    /// use fourier::convolve::{Convolution, Method, Mode};
    ///
    /// let product = Convolution::along(&[2], &[3], &[0], Mode::Full, Method::Auto)?;
    /// let mut part = [0.0; 2];
    /// product.apply_part_into(&[1.0, -1.0], &[1.0, 2.0, 3.0], 2..4, &mut part)?;
    /// assert_eq!(part, [1.0, -3.0]);
    /// # Ok::<(), fourier::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`apply_into`](Self::apply_into), or if the indices are none, or are not all the output's.
    pub fn apply_part_into(
        &self,
        kernel: &[S],
        signal: &[S],
        indices: Range<usize>,
        output: &mut [S],
    ) -> Result<(), Error> {
        let mut axes = self.axes.clone();
        let ConvolvedAxis { lens, strides, is_paired, first, .. } = &mut axes[0];
        if indices.is_empty() || indices.end > lens[2] {
            return Err(Error::BadRequest {
                reason: "a part must have some of the output's indices, and no others",
            });
        }
        self.check([signal.len(), kernel.len(), output.len()], indices.len() * strides[2])?;
        let [mut signal, mut kernel] = [signal, kernel];
        if lens[1] > 1 && !*is_paired {
            *first += indices.start;
        } else {
            // Nothing is summed along the axis, so the part has its own indices of whatever is not shared.
            for (array, values) in [&mut signal, &mut kernel].into_iter().enumerate() {
                if lens[array] > 1 {
                    *values = &values[indices.start * strides[array]..indices.end * strides[array]];
                    lens[array] = indices.len();
                }
            }
            *is_paired &= indices.len() > 1;
        }
        lens[2] = indices.len();
        let call = Call { axes: &axes, kernel, signals: signal, store: &self.store, pool: None };
        Way::new(&axes, kernel, self.choice.method, self.choice.model.machine, true)?
            .apply_into(&call, output)
    }

    /// The lengths are those of the signal, the kernel and the output.
    fn check(&self, lens: [usize; 3], outputs: usize) -> Result<(), Error> {
        let [signal, kernel, _] = sizes(&self.axes);
        let mut needs =
            [("signal", signal), ("kernel", kernel), ("output", outputs)].into_iter().zip(lens);
        match needs.find(|((_, needed), len)| len != needed) {
            Some(((name, needed), len)) => Err(Error::WrongLength { name, len, needed }),
            None => Ok(()),
        }
    }
}

impl<S: Sample> fmt::Debug for Convolution<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Convolution")
            .field("output_shape", &self.output_shape)
            .finish_non_exhaustive()
    }
}
