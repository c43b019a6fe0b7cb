//! Its plan for an unscaled transform, which it calls a descriptor.

use std::ffi::{c_int, c_long, c_void};
use std::ptr::null_mut;

use anyhow::Result;
use fourier::internal::{Data, Extent};
use suites::{Arrays, Call};

use super::{check, function, letter};
use crate::contenders::lines::{Rows, each_row};
use crate::jobs::Precise;

const NUMBER_OF_TRANSFORMS: c_int = 7;
const CONJUGATE_EVEN_STORAGE: c_int = 10;
const PLACEMENT: c_int = 11;
/// Each pair is for the signal, and then the spectrum.
const DISTANCES: [c_int; 2] = [58, 59];
const STRIDES: [c_int; 2] = [60, 61];

const COMPLEX: c_int = 32;
const REAL: c_int = 33;
const COMPLEX_COMPLEX: c_int = 39;
const IN_PLACE: c_int = 43;
const NOT_IN_PLACE: c_int = 44;

type Handle = *mut c_void;
type CreateLine = unsafe extern "C" fn(&mut Handle, c_int, c_long) -> c_long;
type CreateArray = unsafe extern "C" fn(&mut Handle, c_int, c_long, *const c_long) -> c_long;
type Set = unsafe extern "C" fn(Handle, c_int, ...) -> c_long;
type Commit = unsafe extern "C" fn(Handle) -> c_long;

pub struct Descriptor<T> {
    handle: Handle,
    /// Of one call of `compute`.
    extent: Extent,
    in_place: bool,
    threads: c_int,
    compute: unsafe extern "C" fn(Handle, *const T, ...) -> c_long,
    set_threads: unsafe extern "C" fn(c_int) -> c_int,
    free: unsafe extern "C" fn(&mut Handle) -> c_long,
}

// SAFETY: a descriptor belongs to no thread.
unsafe impl<T> Send for Descriptor<T> {}

impl<T> Drop for Descriptor<T> {
    fn drop(&mut self) {
        // SAFETY: the handle was created, and is ours alone.
        unsafe { (self.free)(&mut self.handle) };
    }
}

impl<T: Precise> Descriptor<T> {
    /// It has one batch: the channels if there are any, and otherwise the rows.
    pub fn new(call: Call, shape: &[usize], rows: usize, threads: usize) -> Result<Self> {
        let (arrays, Call { in_place, channels: has_channels, .. }) =
            (call.arrays(shape, rows), call);
        let rank = shape.len() - usize::from(has_channels);
        let sides = Vec::from_iter(shape[..rank].iter().map(|&side| side as c_long));
        let domain = if call.is_real() { REAL } else { COMPLEX };
        let way = if call.inverse { "Backward" } else { "Forward" };
        let (create, mut handle) = (format!("DftiCreateDescriptor_{}", letter::<T>()), null_mut());

        // SAFETY: these are the functions' types, and each setting gets a value of the type that it reads.
        unsafe {
            let (compute, free) =
                (function(&format!("DftiCompute{way}"))?, function("DftiFreeDescriptor")?);
            let (set, set_threads) =
                (function::<Set>("DftiSetValue")?, function("MKL_Set_Num_Threads_Local")?);
            check(match sides[..] {
                [len] => function::<CreateLine>(&format!("{create}_1d"))?(&mut handle, domain, len),
                _ => function::<CreateArray>(&format!("{create}_md"))?(
                    &mut handle,
                    domain,
                    rank as c_long,
                    sides.as_ptr(),
                ),
            })?;
            let reals =
                arrays.each_ref().map(|all| all.reals() / if has_channels { rows } else { 1 });
            let extent = Extent {
                input: reals[usize::from(call.inverse)],
                output: reals[usize::from(!call.inverse)],
            };
            let this = Self {
                handle,
                extent,
                in_place,
                threads: threads.try_into()?,
                compute,
                set_threads,
                free,
            };
            check(set(handle, PLACEMENT, if in_place { IN_PLACE } else { NOT_IN_PLACE }))?;
            if domain == REAL {
                check(set(handle, CONJUGATE_EVEN_STORAGE, COMPLEX_COMPLEX))?;
            }
            let batch = if has_channels { rank + 1 } else { 0 };
            check(set(handle, NUMBER_OF_TRANSFORMS, arrays[0].shape[batch] as c_long))?;
            for (side, Arrays { strides, .. }) in arrays.iter().enumerate() {
                // The first is an offset.
                let along = [0].iter().chain(&strides[1..=rank]).map(|&stride| stride as c_long);
                check(set(handle, STRIDES[side], Vec::from_iter(along).as_ptr()))?;
                check(set(handle, DISTANCES[side], strides[batch] as c_long))?;
            }
            let commit = function::<Commit>("DftiCommitDescriptor")?;
            check(this.on_its_threads(|| commit(handle)))?;
            Ok(this)
        }
    }

    pub fn run(&self, data: Data<'_, T>) -> Result<()> {
        assert_eq!(data.separate_input.is_none(), self.in_place);
        each_row(data, self.extent, |Data { separate_input, output }| {
            // SAFETY: the buffers have the size, the precision and the placement that were committed.
            check(self.on_its_threads(|| unsafe {
                match separate_input {
                    Some(input) => (self.compute)(self.handle, input.as_ptr(), output.as_mut_ptr()),
                    None => (self.compute)(self.handle, output.as_mut_ptr()),
                }
            }))
        })
    }

    /// The whole process is otherwise set to one.
    fn on_its_threads<R>(&self, work: impl FnOnce() -> R) -> R {
        // SAFETY: it only sets a number for this thread, where 0 is the process's.
        let set = |count| (self.threads > 1).then(|| unsafe { (self.set_threads)(count) });
        set(self.threads);
        let result = work();
        set(0);
        result
    }
}

/// A plan for any number of rows, in calls on so many.
pub fn plan<T: Precise>(call: Call, shape: &[usize], rows: usize) -> Result<impl Rows<T> + use<T>> {
    let descriptor = Descriptor::new(call, shape, rows, 1)?;
    Ok(move |data: Data<'_, T>| descriptor.run(data))
}
