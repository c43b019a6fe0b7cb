//! A convolution of arrays that keeps all of its plan but the kernel.

use alloc::vec::Vec;
use core::fmt;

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
        let given = [("signal", signal.len()), ("kernel", kernel.len()), ("output", output.len())];
        for ((name, len), needed) in given.into_iter().zip(sizes(&self.axes)) {
            if len != needed {
                return Err(Error::WrongLength { name, len, needed });
            }
        }
        let call =
            Call { axes: &self.axes, kernel, signals: signal, store: &self.store, pool: None };
        Way::of_choice(&self.choice, &self.axes, kernel)?.apply_into(&call, output)
    }
}

impl<S: Sample> fmt::Debug for Convolution<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Convolution")
            .field("output_shape", &self.output_shape)
            .finish_non_exhaustive()
    }
}
