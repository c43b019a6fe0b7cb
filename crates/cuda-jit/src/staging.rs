//! Work on the host's slices, through buffers that are kept.
//!
//! The driver gives freed memory back at once, and takes longer to map it again than most kernels take to run.
//! Copies go straight to the slices and from them. The device reaches those that are page-locked by itself, and the driver
//! takes any others through small buffers of its own.

use std::sync::{Arc, MutexGuard, PoisonError};

use cudarc::driver::result::{self, stream::StreamKind};
use cudarc::driver::sys::{CUevent_wait_flags::CU_EVENT_WAIT_DEFAULT, CUstream};
use cudarc::driver::{CudaContext, CudaEvent, CudaSlice, DevicePtr, DeviceRepr, DriverError};

use crate::{Device, Error};

/// A part is being copied in, another worked on, and a third copied out.
const SLOTS: usize = 3;
/// A copy of this size takes far longer than to start it.
const PART_BYTES: usize = 8 << 20;
/// No more than this is kept for a slot. Longer units are all copied at once.
const LONGEST_UNIT: usize = 64 << 20;
/// A larger copy on the device is freed after its call.
const MOST_KEPT_BYTES: usize = 256 << 20;

/// What the clones of a [`Device`] keep between calls. No work is pending on any of it then.
#[derive(Debug, Default)]
pub struct Staging {
    slots: Vec<Slot>,
    /// For copies to the device, and from it.
    queues: Option<[Queue; 2]>,
    whole: Option<CudaSlice<u8>>,
}

#[derive(Debug)]
struct Slot {
    address: u64,
    memory: CudaSlice<u8>,
    /// The end of the latest step on its part.
    reached: CudaEvent,
}

/// A stream that cudarc does not know of. One of its own would have it record events for every buffer in the context.
#[derive(Debug)]
struct Queue(CUstream, Arc<CudaContext>);

// SAFETY: the driver lets any thread use a stream.
unsafe impl Send for Queue {}

impl Drop for Queue {
    fn drop(&mut self) {
        // SAFETY: it was made in this context, and this is its last use.
        self.1.record_err(
            self.1.bind_to_thread().and_then(|()| unsafe { result::stream::destroy(self.0) }),
        );
    }
}

impl Device {
    fn staging(&self) -> MutexGuard<'_, Staging> {
        self.staging.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lends `work` the addresses of copies of the slices, and waits for whatever it queues.
    #[doc(hidden)]
    pub fn with_copies<T: DeviceRepr, R, const N: usize>(
        &self,
        slices: [&[T]; N],
        work: impl FnOnce([u64; N]) -> R,
    ) -> Result<R, Error> {
        let each = slices.map(size_of_val).into_iter().max().unwrap_or(0).next_multiple_of(256);
        let (stream, kept) = (self.stream(), self.staging().whole.take());
        let memory = kept
            .filter(|kept| kept.len() >= N * each)
            .map_or_else(|| self.allocate(N * each), Ok)?;
        let start = memory.device_ptr(stream).0;
        let addresses = std::array::from_fn(|index| start + (index * each) as u64);
        stream.context().bind_to_thread()?;
        let result = (addresses.iter().zip(slices))
            // SAFETY: each has room for its slice, which is borrowed until the stream has been waited for.
            .try_for_each(|(&to, from)| unsafe {
                result::memcpy_htod_async(to, from, stream.cu_stream())
            })
            .map(|()| work(addresses));
        let result = stream.synchronize().and(result)?;
        self.staging().whole = Some(memory).filter(|memory| memory.len() <= MOST_KEPT_BYTES);
        Ok(result)
    }

    /// Takes `input`, or else `output` itself, through the device to `output`, in parts that are whole units of so
    /// many bytes. `work` queues what is to be done to a part in place, given its address and its units.
    ///
    /// Panics unless the two are the same whole number of units.
    #[doc(hidden)]
    pub fn in_parts<E>(
        &self,
        input: Option<&[u8]>,
        output: &mut [u8],
        unit: usize,
        mut work: impl FnMut(u64, usize) -> Result<(), E>,
    ) -> Result<Result<(), E>, Error> {
        assert!(
            output.len().is_multiple_of(unit)
                && input.is_none_or(|input| input.len() == output.len())
        );
        if unit > LONGEST_UNIT {
            let copy = self.upload(input.unwrap_or(output))?;
            let done = work(copy.device_ptr(self.stream()).0, output.len() / unit);
            return if done.is_ok() { self.download(&copy, output).map(Ok) } else { Ok(done) };
        }
        let part = (PART_BYTES.max(unit) / unit * unit).min(output.len());
        let (mut staging, count) = (self.staging(), output.len().div_ceil(part.max(1)));
        let streams = self.prepare(&mut staging, part, count)?;
        let pipeline = Pipeline { slots: &staging.slots[..count.min(SLOTS)], streams, part };
        // SAFETY: the slots have room for a part, and the streams are waited for before anything else can use them,
        // or the slices.
        unsafe {
            let done =
                pipeline.run(input, output, &mut |address, bytes| work(address, bytes / unit));
            let waits = streams.map(|stream| result::stream::synchronize(stream));
            Ok(done.and_then(|done| waits.into_iter().collect::<Result<(), _>>().map(|()| done))?)
        }
    }

    /// Makes the slots for so many parts, and returns the streams for their three steps.
    fn prepare(
        &self,
        staging: &mut Staging,
        part: usize,
        count: usize,
    ) -> Result<[CUstream; 3], Error> {
        let (context, own) = (self.stream().context(), self.stream().cu_stream());
        context.bind_to_thread()?;
        staging.slots.retain(|slot| slot.memory.len() >= part);
        while staging.slots.len() < count.min(SLOTS) {
            let memory = self.allocate(part.next_power_of_two())?;
            let (address, reached) = (memory.device_ptr(self.stream()).0, context.new_event(None)?);
            // The other streams must not reach the memory before this one has mapped it.
            self.stream().synchronize()?;
            staging.slots.push(Slot { address, memory, reached });
        }
        if count > 1 && staging.queues.is_none() {
            let queue = || {
                result::stream::create(StreamKind::NonBlocking)
                    .map(|stream| Queue(stream, context.clone()))
            };
            staging.queues = Some([queue()?, queue()?]);
        }
        Ok(staging
            .queues
            .as_ref()
            .filter(|_| count > 1)
            .map_or([own; 3], |[there, back]| [there.0, own, back.0]))
    }
}

struct Pipeline<'a> {
    slots: &'a [Slot],
    streams: [CUstream; 3],
    part: usize,
}

impl Pipeline<'_> {
    unsafe fn run<E>(
        &self,
        input: Option<&[u8]>,
        output: &mut [u8],
        work: &mut dyn FnMut(u64, usize) -> Result<(), E>,
    ) -> Result<Result<(), E>, DriverError> {
        let (len, depth, [there, own, back]) = (output.len(), self.slots.len(), self.streams);
        let parts = Vec::from_iter(
            (0..len).step_by(self.part.max(1)).map(|start| start..len.min(start + self.part)),
        );
        // SAFETY: each step on a slot waits for the last, and the parts of the slices are apart.
        unsafe {
            let start_on = |stream, slot: &Slot| {
                result::stream::wait_event(stream, slot.reached.cu_event(), CU_EVENT_WAIT_DEFAULT)
            };
            let end_on =
                |stream, slot: &Slot| result::event::record(slot.reached.cu_event(), stream);
            // A copy to pageable memory returns only when it is done, so the next part's work is queued ahead of it.
            for index in 0..=parts.len() {
                if let Some(part) = parts.get(index).cloned() {
                    let slot = &self.slots[index % depth];
                    start_on(there, slot)?;
                    result::memcpy_htod_async(
                        slot.address,
                        &input.unwrap_or(output)[part.clone()],
                        there,
                    )?;
                    end_on(there, slot).and_then(|()| start_on(own, slot))?;
                    if let failed @ Err(_) = work(slot.address, part.len()) {
                        return Ok(failed);
                    }
                    end_on(own, slot)?;
                }
                if let Some(index) = index.checked_sub(1) {
                    let slot = &self.slots[index % depth];
                    start_on(back, slot)?;
                    result::memcpy_dtoh_async(
                        &mut output[parts[index].clone()],
                        slot.address,
                        back,
                    )?;
                    end_on(back, slot)?;
                }
            }
        }
        Ok(Ok(()))
    }
}
