//! A whole convolution by the fastest of three ways: our overlap-save on its transforms, or its own
//! convolution, by a transform or directly.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use anyhow::Result;
use suites::Contender;

use super::{check, function, letter};
use crate::contenders::overlap_save::{self, MOST_DIRECT_TAPS};
use crate::jobs::{Convolution, Precise};
use crate::runner::{Runner, fastest};

const DIRECT: c_int = 1;
const BY_TRANSFORM: c_int = 2;

type Handle = *mut c_void;
type New = unsafe extern "C" fn(&mut Handle, c_int, c_int, c_int, c_int) -> c_int;
type Execute<T> =
    unsafe extern "C" fn(Handle, *const T, c_int, *const T, c_int, *mut T, c_int) -> c_int;

struct Task {
    handle: Handle,
    delete: unsafe extern "C" fn(&mut Handle) -> c_int,
}

impl Drop for Task {
    fn drop(&mut self) {
        // SAFETY: the handle was created, and is ours alone.
        unsafe { (self.delete)(&mut self.handle) };
    }
}

pub fn convolution<T: Precise>(job: &mut Convolution<T>) -> Result<Runner<Convolution<T>>> {
    let direct = (job.lens()[1] <= MOST_DIRECT_TAPS).then_some(Some(DIRECT));
    fastest(job, [None, Some(BY_TRANSFORM)].into_iter().chain(direct), |mode, job| match mode {
        None => overlap_save::get_ready(Contender::Mkl { parallel: false }, job),
        Some(mode) => whole(mode, job),
    })
}

fn whole<T: Precise>(mode: c_int, job: &Convolution<T>) -> Result<Runner<Convolution<T>>> {
    let (lens, outputs, mut handle) =
        (job.lens(), (job.output.len() / job.pace.parts()).try_into()?, null_mut());
    let letter = match (letter::<T>(), job.pace.parts()) {
        (real, 1) => real,
        ('s', _) => 'c',
        _ => 'z',
    };
    // SAFETY: these are the functions' types.
    let (task, execute) = unsafe {
        let (new, delete) = (
            function::<New>(&format!("vsl{letter}ConvNewTask1D"))?,
            function("vslConvDeleteTask")?,
        );
        check(new(&mut handle, mode, lens[0].try_into()?, lens[1].try_into()?, outputs))?;
        (Task { handle, delete }, function::<Execute<T>>(&format!("vsl{letter}ConvExec1D"))?)
    };
    Ok(Box::new(move |job: &mut Convolution<T>| {
        assert_eq!(job.lens(), lens);
        let (task, output) = (&task, job.output.as_mut_ptr());
        // SAFETY: the three buffers have the task's lengths.
        check(unsafe {
            execute(task.handle, job.signal.as_ptr(), 1, job.kernel.as_ptr(), 1, output, 1)
        })
    }))
}
