//! The half of a real array's spectrum that a real transform leaves out.

#![allow(unsafe_code, reason = "the work is shared with strided arrays, which come as addresses")]

use super::strided::spans::{Span, Spans};
use crate::base::Form;
use crate::kernels::Place;
use crate::problem::check;
use crate::{Complex, Error, Float, Role};

/// Completes the spectrum of a real row-major array, which was transformed along `axes`. Further data is a
/// batch.
///
/// Along the last of those axes, the bins up to n/2 must be in place. The rest become their conjugates. With a
/// real transform whose [`Layout`](crate::Layout) leaves that room, this is NumPy's `fft` of reals at about
/// half the cost of a complex one.
///
/// ```
/// use fourier::{Complex, RealFft};
///
/// let mut spectrum = [Complex::default(); 4];
/// RealFft::<f32>::new(4)?.forward_into(&[1.0, 2.0, 3.0, 4.0], &mut spectrum[..3])?;
/// fourier::complete_spectrum(&mut spectrum, &[4], &[0])?;
/// assert_eq!(spectrum[3], Complex::new(-2.0, -2.0));
/// # Ok::<(), fourier::Error>(())
/// ```
///
/// # Errors
/// If the shape or the axes are bad, or `data` is not a whole number of arrays.
pub fn complete_spectrum<T: Float>(
    data: &mut [Complex<T>],
    shape: &[usize],
    axes: &[usize],
) -> Result<(), Error> {
    let len = check::shape(shape, Some(axes))?;
    let arrays = Span {
        len: check::whole_rows(data.len(), len)?,
        step: 2 * len as isize,
        role: Role::Batch,
    };
    let span = |axis: usize| Span {
        len: shape[axis],
        step: 2 * shape[axis + 1..].iter().product::<usize>() as isize,
        role: match axes.iter().rposition(|&listed| listed == axis) {
            Some(place) if place + 1 == axes.len() => Role::Halved,
            Some(_) => Role::Complex,
            None => Role::Batch,
        },
    };
    let spans = [arrays].into_iter().chain((0..shape.len()).map(span)).collect();
    let first = data.as_mut_ptr().cast::<T>();
    // SAFETY: these spans are just the elements of the borrowed slice.
    unsafe {
        Spans { spans, form: Form::Interleaved }
            .complete(Place::split(first, first.wrapping_add(1)))
    };
    Ok(())
}
