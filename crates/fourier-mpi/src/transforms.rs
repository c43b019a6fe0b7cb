//! The two public types.

use std::fmt;

use fourier::Direction;
use mpi::topology::SimpleCommunicator;

use crate::distributed::Distributed;
use crate::{Block, Complex, Error, Float, Norm};

/// A complex transform of a 2-d or 3-d array that is shared among the ranks of a communicator.
///
/// Making it, running it and dropping it are collective: every rank must do each, in the same order, before
/// MPI is finalised.
///
/// ```
/// use fourier_mpi::{Complex, Fft, mpi};
///
/// let universe = mpi::initialize().unwrap();
/// let fft = Fft::<f32>::new(&universe.world(), &[6, 4])?;
/// let ones = vec![Complex::from(1.0); fft.input_block().len()];
/// let mut spectrum = vec![Complex::default(); fft.output_block().len()];
/// fft.forward_into(&ones, &mut spectrum)?;
/// for (index, bin) in fft.output_block().indices().zip(spectrum) {
///     assert_eq!(bin.re, if index == [0, 0] { 24.0 } else { 0.0 });
/// }
/// # Ok::<(), fourier_mpi::Error>(())
/// ```
pub struct Fft<T: Float>(Distributed<T>);

/// The same as [`Fft`] for real samples, as NumPy's `rfftn` and `irfftn`.
///
/// A last axis of n samples has n/2 + 1 bins. The samples are not padded. The [crate's own page](crate) has
/// an example.
pub struct RealFft<T: Float>(Distributed<T>);

macro_rules! transform {
    ($type:ident, $sample:ty, is_real: $is_real:literal) => {
        impl<T: Float> $type<T> {
            /// A transform along every axis of `shape`, on a [grid](Self::grid) that it chooses.
            ///
            /// That is slabs, unless a 3-d array has more ranks than either of its first two axes has points.
            /// Then it is the grid whose largest block is smallest.
            ///
            /// # Errors
            /// If the ranks disagree, the shape does not have 2 or 3 axes of 1 to [`fourier::MAX_LEN`]
            /// points, or any rank has no memory for its tables and its two work buffers.
            pub fn new(ranks: &SimpleCommunicator, shape: &[usize]) -> Result<Self, Error> {
                Distributed::new(ranks, shape, $is_real, None).map(Self)
            }

            /// The same on a [grid](Self::grid) of your own.
            ///
            /// # Errors
            /// As for [`new`](Self::new), or if the grid does not have a place for each rank and no more, or
            /// is not p×1 for a 2-d array.
            pub fn on_grid(
                ranks: &SimpleCommunicator,
                shape: &[usize],
                grid: [usize; 2],
            ) -> Result<Self, Error> {
                Distributed::new(ranks, shape, $is_real, Some(grid)).map(Self)
            }

            /// The same transform with other scaling.
            #[must_use]
            pub fn with_norm(self, norm: Norm) -> Self {
                Self(self.0.with_norm(norm))
            }

            /// The same transform, using this rank's rayon pool. The results are the same to the bit.
            ///
            /// Only the calling thread uses MPI, so [`Funneled`](mpi::Threading::Funneled) is enough. Under
            /// [`Single`](mpi::Threading::Single), which [`mpi::initialize`] asks for, it stays on that thread.
            #[must_use]
            pub fn parallel(self) -> Self {
                Self(self.0.parallel())
            }

            /// The same transform with its spectrum dealt out as its signal is. That takes twice the exchanges.
            #[must_use]
            pub fn in_natural_order(self) -> Self {
                Self(self.0.in_natural_order())
            }

            /// The length of each axis of the whole signal.
            pub fn shape(&self) -> &[usize] {
                &self.0.grid.shape
            }

            /// The length of each axis of the whole spectrum.
            pub fn spectrum_shape(&self) -> &[usize] {
                &self.0.grid.spectrum_shape
            }

            /// The parts that the signal's first two axes are cut into. On a grid of p×q, rank r has part r / q
            /// of the first and part r % q of the second. Slabs have q = 1, and any other grid is pencils.
            pub fn grid(&self) -> [usize; 2] {
                self.0.grid.sides
            }

            /// The part of the signal that this rank holds. It has the whole of the last axis.
            pub fn input_block(&self) -> &Block {
                &self.0.blocks[0]
            }

            /// The part of the spectrum that this rank holds.
            ///
            /// Unless it is [in natural order](Self::in_natural_order), the spectrum is transposed among the
            /// ranks: the grid cuts the axes after the first, which is whole. In memory they keep their order.
            pub fn output_block(&self) -> &Block {
                &self.0.blocks[1]
            }

            /// Transforms the array, given this rank's blocks of it and of its spectrum.
            ///
            /// # Errors
            /// If any rank's buffers are not the lengths of its blocks, the ranks disagree on the direction,
            /// the order or the norm, or any runs out of memory.
            pub fn forward_into(
                &self,
                signal: &[$sample],
                spectrum: &mut [Complex<T>],
            ) -> Result<(), Error> {
                self.0.run(Direction::Forward, signal, spectrum)
            }

            /// Undoes [`forward_into`](Self::forward_into), and leaves the spectrum alone.
            ///
            /// # Errors
            /// As for that.
            pub fn inverse_into(
                &self,
                spectrum: &[Complex<T>],
                signal: &mut [$sample],
            ) -> Result<(), Error> {
                self.0.run(Direction::Inverse, spectrum, signal)
            }
        }

        impl<T: Float> fmt::Debug for $type<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut fields = f.debug_struct(stringify!($type));
                fields.field("shape", &self.shape()).field("grid", &self.grid());
                fields
                    .field("input_block", self.input_block())
                    .field("output_block", self.output_block());
                fields.field("norm", &self.0.norm).finish_non_exhaustive()
            }
        }
    };
}

transform!(Fft, Complex<T>, is_real: false);
transform!(RealFft, T, is_real: true);
