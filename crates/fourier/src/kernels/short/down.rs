//! Butterflies down the columns of a short row, with the twiddles on their outputs.

use alloc::vec::Vec;
use core::mem::zeroed;

use num_complex::Complex;

use crate::Error;
use crate::kernels::Prefetch;
use crate::kernels::butterflies::{HasButterfly, Radix};
use crate::kernels::passes::with_radix;
use crate::simd::{ComplexVector, Interleaved, Vector, inlined, strips};
use crate::tables::try_collect;

type Kernel<T> = unsafe fn(&Pass<T>, *const Complex<T>, *mut Complex<T>, *const T, &mut Prefetch);

pub struct Pass<T> {
    /// Forward, and then inverse.
    kernels: [Kernel<T>; 2],
    /// From one leg to the next, where they are read and where they are written.
    strides: [usize; 2],
    sites: Vec<Site>,
}

struct Site {
    from: u32,
    to: u32,
    /// In reals.
    twiddles: u32,
}

impl<T> Pass<T> {
    /// For legs that are `below` lines apart, in each of `blocks`, with twiddles from the slot
    /// `twiddles` on. A pass with one block is the first, and reads the row itself.
    pub fn new<V: Vector<Real = T>>(
        radix: usize,
        width: usize,
        below: usize,
        blocks: &[u32],
        twiddles: usize,
    ) -> Result<Self, Error> {
        let (lanes, first) = (V::LANES / 2, blocks.len() == 1);
        let pitch = width.next_multiple_of(lanes);
        let sites = blocks.iter().flat_map(|&block| {
            let inputs =
                (0..below).flat_map(|line| strips(width, lanes).map(move |j| line * width + j));
            inputs.enumerate().map(move |(vector, input)| {
                let to = block + (vector * lanes) as u32;
                let twiddles = ((twiddles + vector * (radix - 1)) * 2 * V::LANES) as u32;
                Site { from: if first { input as u32 } else { to }, to, twiddles }
            })
        });
        Ok(Self {
            kernels: with_radix!(R = radix => [run::<V, R, false> as Kernel<T>, run::<V, R, true>]),
            strides: [below * if first { width } else { pitch }, below * pitch],
            sites: try_collect(sites)?,
        })
    }

    /// # Safety
    /// The processor must have its vectors, and all three must be what it was made for.
    #[inline(always)]
    pub unsafe fn run(
        &self,
        from: *const Complex<T>,
        tile: *mut Complex<T>,
        twiddles: &[T],
        inverse: bool,
        ahead: &mut Prefetch,
    ) {
        // SAFETY: the caller's.
        unsafe { self.kernels[usize::from(inverse)](self, from, tile, twiddles.as_ptr(), ahead) }
    }
}

unsafe fn run<V: Vector, const R: usize, const INVERSE: bool>(
    pass: &Pass<V::Real>,
    from: *const Complex<V::Real>,
    to: *mut Complex<V::Real>,
    twiddles: *const V::Real,
    ahead: &mut Prefetch,
) where
    Radix<R>: HasButterfly,
{
    // SAFETY: a token has no size, and the caller vouches for what it proves.
    let token = unsafe { zeroed() };
    V::vectorize(
        token,
        inlined!(move || {
            let (from, to, twiddles, [from_stride, to_stride]) = (from, to, twiddles, pass.strides);
            for site in &pass.sites {
                // SAFETY: the sites were made for these buffers.
                unsafe {
                    let (from, to) = (from.add(site.from as usize), to.add(site.to as usize));
                    let twiddles = twiddles.add(site.twiddles as usize);
                    Radix::<R>::butterfly(
                        inlined!(|j| Interleaved(V::load(token, from.add(j * from_stride).cast()))),
                        inlined!(|k: usize, y: Interleaved<V>| {
                            if k == 0 {
                                return y.0.store(to.cast());
                            }
                            let k = if INVERSE { R - k } else { k };
                            let w = twiddles.add((k - 1) * 2 * V::LANES);
                            let w = ComplexVector::load_split(token, w);
                            let y = y.twiddled(if INVERSE { w.conjugate() } else { w });
                            y.0.store(to.add(k * to_stride).cast());
                        }),
                    );
                }
                ahead.advance_by::<V, R>(R.div_ceil(2));
            }
        }),
    );
}
