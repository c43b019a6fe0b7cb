//! The convolution with the chirp, from the inputs of a tile to its outputs.

use fourier::convolve::{Convolver, Mode};
use fourier::{Fft, Norm, next_fast_len};

use crate::{Complex, Error, Float, nearest, zeros};

/// A transform of up to so many points is quicker than the steps around a convolver's block.
const SHORT: usize = 1024;

#[derive(Clone, Debug)]
pub enum Chirp<T: Float> {
    Long(Box<Convolver<Complex<T>>>),
    /// A transform, and the chirp's bins.
    Short(Box<Fft<T>>, Vec<Complex<T>>),
}

impl<T: Float> Chirp<T> {
    /// The kernel is from lag 1 − `inputs` up.
    pub fn new(kernel: &[Complex<T>], inputs: usize) -> Result<Self, Error> {
        if kernel.len() > SHORT {
            return Ok(Self::Long(Box::new(Convolver::new(
                kernel,
                &[kernel.len()],
                &[inputs],
                Mode::Valid,
            )?)));
        }
        let fft = Fft::for_rows(next_fast_len(kernel.len())?, 1)?.with_norm(Norm::None);
        let (mut bins, scale) = (zeros(fft.len())?, nearest::<T>(1.0 / fft.len() as f64));
        bins.iter_mut().zip(kernel).for_each(|(to, &tap)| *to = tap * scale);
        bins.rotate_left(inputs - 1);
        fft.forward(&mut bins)?;
        Ok(Self::Short(Box::new(fft), bins))
    }

    /// The numbers of room that a tile needs.
    pub fn room(&self, [inputs, outputs]: [usize; 2]) -> usize {
        if let Self::Short(fft, _) = self {
            fft.len()
        } else {
            inputs.next_multiple_of(8) + outputs
        }
    }

    /// The room starts with so many of the inputs, and the rest are zeros. Returns the outputs.
    #[inline(always)]
    pub fn apply<'a>(
        &self,
        room: &'a mut [Complex<T>],
        given: usize,
        [inputs, outputs]: [usize; 2],
    ) -> Result<&'a [Complex<T>], Error> {
        match self {
            Self::Long(convolver) => {
                let (terms, sums) = room.split_at_mut(room.len() - outputs);
                terms[given..inputs].fill(Complex::default());
                convolver.apply_into(&terms[..inputs], sums)?;
                Ok(sums)
            }
            Self::Short(fft, bins) => {
                room[given..].fill(Complex::default());
                fft.forward(room)?;
                room.iter_mut().zip(bins).for_each(|(z, &bin)| *z *= bin);
                fft.inverse(room)?;
                Ok(&room[..outputs])
            }
        }
    }
}
