//! The calls that our transform and cuFFT's have in common.

use std::marker::PhantomData;

use cuda_jit::Device;
use cuda_jit::cudarc::driver::{DevicePtr, DevicePtrMut};
use fourier::internal::{check, scale};
use fourier::{Buffers, Complex, Direction, Error, Float, Norm};

use super::{as_bytes, as_bytes_mut, backend};

/// A checked call, of at least one row.
#[derive(Clone, Copy)]
pub struct Work {
    pub direction: Direction,
    pub scale: f64,
    /// The addresses of the input and the output.
    pub buffers: [u64; 2],
    pub rows: usize,
}

pub trait Engine {
    /// # Safety
    /// Both buffers hold the rows, on this device, until the work is done. They are the same or do
    /// not overlap.
    unsafe fn queue(&self, work: Work) -> Result<(), Error>;
}

/// Checks arguments and moves data, for an [`Engine`].
#[derive(Clone, Debug)]
pub struct Caller<T> {
    pub device: Device,
    pub len: usize,
    pub norm: Norm,
    precision: PhantomData<T>,
}

impl<T: Float> Caller<T> {
    pub fn new(device: Device, len: usize) -> Self {
        Self { device, len, norm: Norm::default(), precision: PhantomData }
    }

    pub fn on_host(
        &self,
        engine: &impl Engine,
        direction: Direction,
        buffers: Buffers<'_, T>,
    ) -> Result<(), Error> {
        let rows = check::rows(self.len, &buffers)?;
        if rows == 0 {
            return Ok(());
        }
        let (input, output) = match buffers {
            Buffers::InPlace(data) => (None, data),
            Buffers::OutOfPlace(input, output) => (Some(as_bytes(input)), output),
        };
        // SAFETY: a part holds so many rows, and nothing else reaches it until the work is done.
        let work = |address, rows| unsafe { self.raw(engine, direction, [address; 2], rows) };
        let row_bytes = self.len * size_of::<Complex<T>>();
        self.device.in_parts(input, as_bytes_mut(output), row_bytes, work).map_err(backend)?
    }

    pub fn in_place(
        &self,
        engine: &impl Engine,
        direction: Direction,
        data: &mut impl DevicePtrMut<[T; 2]>,
    ) -> Result<(), Error> {
        let rows = check::rows_in(self.len, data.len(), data.len())?;
        let (address, _in_use) = self.device.writing(data).map_err(backend)?;
        // SAFETY: the buffer holds the rows, and the guard orders its next use after ours.
        unsafe { self.raw(engine, direction, [address; 2], rows) }
    }

    pub fn out_of_place(
        &self,
        engine: &impl Engine,
        direction: Direction,
        input: &impl DevicePtr<[T; 2]>,
        output: &mut impl DevicePtrMut<[T; 2]>,
    ) -> Result<(), Error> {
        let rows = check::rows_in(self.len, input.len(), output.len())?;
        let (input, _read) = self.device.reading(input).map_err(backend)?;
        let (output, _written) = self.device.writing(output).map_err(backend)?;
        // SAFETY: as for `in_place`, and the borrows keep the two apart.
        unsafe { self.raw(engine, direction, [input, output], rows) }
    }

    /// # Safety
    /// As for [`Engine::queue`].
    pub unsafe fn raw(
        &self,
        engine: &impl Engine,
        direction: Direction,
        buffers: [u64; 2],
        rows: usize,
    ) -> Result<(), Error> {
        if rows == 0 {
            return Ok(());
        }
        buffers.into_iter().try_for_each(Device::check_address::<Complex<T>>).map_err(backend)?;
        let scale = scale(self.norm, direction, self.len);
        // SAFETY: the caller vouches for the buffers.
        unsafe { engine.queue(Work { direction, scale, buffers, rows }) }
    }
}

/// Defines the public methods of a type that is an [`Engine`] and has a `caller`.
macro_rules! calls {
    ($type:ident) => {
        fourier::impl_transform!($type);

        #[allow(clippy::len_without_is_empty, reason = "the length is never 0")]
        impl<T: Float> $type<T> {
            /// The same transform, with another scaling.
            #[must_use]
            pub fn with_norm(mut self, norm: fourier::Norm) -> Self {
                self.caller.norm = norm;
                self
            }

            /// The points in a row.
            pub fn len(&self) -> usize {
                self.caller.len
            }

            /// The stream that work is queued on. Allocate device memory from it.
            pub fn stream(&self) -> &Arc<CudaStream> {
                self.caller.device.stream()
            }

            /// Copies rows to the device, transforms them, and copies them back. The three overlap, in parts of
            /// about 8 MiB. The device reaches [page-locked](cuda_jit::Device::pinned) slices directly, and the driver
            /// makes one more copy of any others.
            ///
            /// # Errors
            /// If the buffers differ in length or are not whole rows, or the device fails. It may then have
            /// written some parts.
            pub fn run(&self, direction: Direction, buffers: fourier::Buffers<'_, T>) -> Result<(), Error> {
                self.caller.on_host(self, direction, buffers)
            }

            fourier::transform_shorthands!(pub);
            calls!(@device Forward forward_device forward_device_into);
            calls!(@device Inverse inverse_device inverse_device_into);

            /// Queues a transform of `rows` rows, at device addresses that another library owns.
            ///
            /// # Safety
            /// Each address is the start of that many rows in this stream's context. The two are
            /// equal, or the rows do not overlap. They stay allocated, and other streams leave them
            /// alone, until the work is done.
            ///
            /// # Errors
            /// If an address is null or not a multiple of a complex number's size, or the device
            /// fails.
            pub unsafe fn run_raw(
                &self,
                direction: Direction,
                input: u64,
                output: u64,
                rows: usize,
            ) -> Result<(), Error> {
                // SAFETY: the caller vouches for the buffers.
                unsafe { self.caller.raw(self, direction, [input, output], rows) }
            }
        }
    };
    (@device $direction:ident $in_place:ident $into:ident) => {
        /// Queues the transform of rows in device memory, in place. It does not wait.
        ///
        /// # Errors
        /// If `data` is not whole rows or is from another context, or the device fails.
        pub fn $in_place(
            &self,
            data: &mut impl cuda_jit::cudarc::driver::DevicePtrMut<[T; 2]>,
        ) -> Result<(), Error> {
            self.caller.in_place(self, Direction::$direction, data)
        }

        /// Likewise from `input`, which is left alone, to `output`.
        ///
        /// # Errors
        /// As for that, and if the two differ in length.
        pub fn $into(
            &self,
            input: &impl cuda_jit::cudarc::driver::DevicePtr<[T; 2]>,
            output: &mut impl cuda_jit::cudarc::driver::DevicePtrMut<[T; 2]>,
        ) -> Result<(), Error> {
            self.caller.out_of_place(self, Direction::$direction, input, output)
        }
    };
}
pub(super) use calls;
