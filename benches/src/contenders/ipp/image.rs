//! Its 2-d transform. It has none in `f64`, and its real one packs the bins in an order of its own.

use std::ffi::c_int;

use anyhow::Result;
use fourier::internal::Extent;
use suites::Kind;

use super::{IMAGES, NO_HINT, NO_SCALING, Size, buffers, check, function};
use crate::contenders::lines::each_row;
use crate::jobs::{Precise, Transforms};
use crate::runner::Runner;

type GetSize =
    unsafe extern "C" fn(Size, c_int, c_int, &mut c_int, &mut c_int, &mut c_int) -> c_int;
type Init = unsafe extern "C" fn(Size, c_int, c_int, *mut u8, *mut u8) -> c_int;
type Apart<T> = unsafe extern "C" fn(*const T, c_int, *mut T, c_int, *const u8, *mut u8) -> c_int;
type InPlace<T> = unsafe extern "C" fn(*mut T, c_int, *const u8, *mut u8) -> c_int;

pub fn can_do<T: Precise>(job: &Transforms<T>) -> bool {
    let is_image = job.call.kind == Kind::Complex && job.shape.len() == 2 && !job.call.channels;
    is_image && size_of::<T>() == 4 && IMAGES.is_some()
}

pub fn get_ready<T: Precise>(job: &Transforms<T>) -> Result<Runner<Transforms<T>>> {
    assert!(can_do(job));
    let (size, strides) = (Size::of(&job.shape)?, &job.arrays[0].strides);
    let (step, reals) = ((8 * strides[1]).try_into()?, 2 * strides[0]);
    let name = format!("ippiDFT{}_CToC_32fc_C1", if job.call.inverse { "Inv" } else { "Fwd" });
    // SAFETY: these are the functions' types, and each buffer has the size that was asked for.
    let (tables, mut work, apart, in_place) = unsafe {
        let get_size = function::<GetSize>("ippiDFTGetSize_C_32fc")?;
        let [mut tables, mut for_init, work] =
            buffers(|[a, b, c]| get_size(size, NO_SCALING, NO_HINT, a, b, c))?;
        let init = function::<Init>("ippiDFTInit_C_32fc")?;
        check(init(size, NO_SCALING, NO_HINT, tables.as_mut_ptr(), for_init.as_mut_ptr()))?;
        let apart = function::<Apart<T>>(&format!("{name}R"))?;
        (tables, work, apart, function::<InPlace<T>>(&format!("{name}IR"))?)
    };
    Ok(Transforms::runner(move |images| {
        each_row(images, Extent { input: reals, output: reals }, |image| {
            let (to, tables, work) =
                (image.output.as_mut_ptr(), tables.as_ptr(), work.as_mut_ptr());
            // SAFETY: both images have the planned size, and the tables have not moved.
            check(unsafe {
                match image.separate_input {
                    Some(from) => apart(from.as_ptr(), step, to, step, tables, work),
                    None => in_place(to, step, tables, work),
                }
            })
        })
    }))
}
