//! A whole convolution by the fastest of five ways: our overlap-save on its transforms, its own
//! convolution or its filter, by either algorithm.

use std::ffi::c_int;
use std::ptr::{null, null_mut};

use anyhow::Result;
use suites::Contender;

use super::{buffers, check, data_type, function};
use crate::contenders::overlap_save::{self, MOST_DIRECT_TAPS};
use crate::jobs::{Convolution, Precise};
use crate::runner::{Runner, fastest};

// We name each algorithm. Left to choose, version 2026.1 gives wrong sums in `f64` for a short
// kernel on over 4096 samples.
const DIRECT: c_int = 1;
const BY_TRANSFORM: c_int = 2;

type GetBufferSize = unsafe extern "C" fn(c_int, c_int, c_int, c_int, &mut c_int) -> c_int;
type Convolve<T> =
    unsafe extern "C" fn(*const T, c_int, *const T, c_int, *mut T, c_int, *mut u8) -> c_int;
type FilterSize = unsafe extern "C" fn(c_int, c_int, &mut c_int, &mut c_int) -> c_int;
type FilterInit<T> = unsafe extern "C" fn(*const T, c_int, c_int, *mut u8) -> c_int;
type Filter<T> =
    unsafe extern "C" fn(*const T, *mut T, c_int, *mut u8, *const T, *mut T, *mut u8) -> c_int;

pub fn convolution<T: Precise>(job: &mut Convolution<T>) -> Result<Runner<Convolution<T>>> {
    let (is_short, is_real) = (job.lens()[1] <= MOST_DIRECT_TAPS, job.pace.parts() == 1);
    let ways: [(bool, fn(&mut _) -> _); 5] = [
        (true, |job| overlap_save::get_ready(Contender::Ipp { parallel: false }, job)),
        (is_real, |job| whole(BY_TRANSFORM, job)),
        (is_real && is_short, |job| whole(DIRECT, job)),
        (is_short, |job| filter(DIRECT, job)),
        (job.pace.is_kept(), |job| filter(BY_TRANSFORM, job)),
    ];
    fastest(job, ways.into_iter().filter_map(|(can, way)| can.then_some(way)), |way, job| way(job))
}

fn whole<T: Precise>(algorithm: c_int, job: &mut Convolution<T>) -> Result<Runner<Convolution<T>>> {
    let (lens, (number, suffix)) = (job.lens(), data_type::<T>());
    let (samples, taps) = (lens[0].try_into()?, lens[1].try_into()?);
    // SAFETY: these are the functions' types, and the first only writes a size.
    let ([mut work], convolve) = unsafe {
        let get_size = function::<GetBufferSize>("ippsConvolveGetBufferSize")?;
        let work = buffers(|[bytes]| get_size(samples, taps, number, algorithm, bytes))?;
        (work, function::<Convolve<T>>(&format!("ippsConvolve_{suffix}"))?)
    };
    Ok(Box::new(move |job: &mut Convolution<T>| {
        assert_eq!(job.lens(), lens);
        let (signal, kernel, output) =
            (job.signal.as_ptr(), job.kernel.as_ptr(), job.output.as_mut_ptr());
        // SAFETY: the lengths are those that the buffer is for, and a whole job has room for every sum.
        check(unsafe {
            convolve(signal, samples, kernel, taps, output, algorithm, work.as_mut_ptr())
        })
    }))
}

/// Filters the signal, and then the silence after it.
fn filter<T: Precise>(
    algorithm: c_int,
    job: &mut Convolution<T>,
) -> Result<Runner<Convolution<T>>> {
    let (lens, (number, suffix), mut is_known) = (job.lens(), data_type::<T>(), false);
    // Each complex type follows its real one.
    let (number, suffix) = if job.pace.parts() == 1 {
        (number, suffix.into())
    } else {
        (number + 1, format!("{suffix}c"))
    };
    let (samples, taps): (c_int, c_int) = (lens[0].try_into()?, lens[1].try_into()?);
    // SAFETY: these are the functions' types, and the first only writes two sizes.
    let ([mut tables, mut work], init, filter) = unsafe {
        let get_size = function::<FilterSize>("ippsFIRSRGetSize")?;
        (
            buffers(|[a, b]| get_size(taps, number, a, b))?,
            function::<FilterInit<T>>(&format!("ippsFIRSRInit_{suffix}"))?,
            function::<Filter<T>>(&format!("ippsFIRSR_{suffix}"))?,
        )
    };
    let (silence, mut history) =
        (vec![T::zero(); job.kernel.len()], vec![T::zero(); job.kernel.len()]);
    Ok(Box::new(move |job: &mut Convolution<T>| {
        assert_eq!(job.lens(), lens);
        let (tables, work, history) =
            (tables.as_mut_ptr(), work.as_mut_ptr(), history.as_mut_ptr());
        let (body, tail) = job.output.split_at_mut(job.signal.len());
        // SAFETY: the history and the tail are one less than the taps long, or more.
        unsafe {
            if !is_known {
                check(init(job.kernel.as_ptr(), taps, algorithm, tables))?;
                is_known = job.pace.is_kept();
            }
            check(filter(
                job.signal.as_ptr(),
                body.as_mut_ptr(),
                samples,
                tables,
                null(),
                history,
                work,
            ))?;
            if taps > 1 {
                check(filter(
                    silence.as_ptr(),
                    tail.as_mut_ptr(),
                    taps - 1,
                    tables,
                    history,
                    null_mut(),
                    work,
                ))?;
            }
        }
        Ok(())
    }))
}
