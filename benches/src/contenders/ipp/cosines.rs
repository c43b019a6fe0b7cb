//! Its orthonormal DCT-II and the inverse of that: of rows or, in `f32`, of an image or an 8×8 block.

use std::ffi::c_int;
use std::ptr::null;

use anyhow::Result;
use fourier::internal::{Data, Extent};
use suites::{Cosine, Kind};

use super::{IMAGES, NO_HINT, Size, buffers, check, data_type, function};
use crate::contenders::lines::{self, Line, Rows, each_row, row_by_row};
use crate::jobs::{Convention, Precise, Transforms};
use crate::runner::{Runner, fastest};

const ORTHONORMAL: Convention = Convention { halved: false, orthonormal: true, transposed: false };

type GetSize = unsafe extern "C" fn(c_int, c_int, &mut c_int, &mut c_int, &mut c_int) -> c_int;
type Init = unsafe extern "C" fn(&mut *const u8, c_int, c_int, *mut u8, *mut u8) -> c_int;
type Row<T> = unsafe extern "C" fn(*const T, *mut T, *const u8, *mut u8) -> c_int;
type RowInPlace<T> = unsafe extern "C" fn(*mut T, *const u8, *mut u8) -> c_int;
type Block<T> = unsafe extern "C" fn(*const T, *mut T) -> c_int;
type BlockInPlace<T> = unsafe extern "C" fn(*mut T) -> c_int;
type ImageSize = unsafe extern "C" fn(Size, &mut c_int, &mut c_int, &mut c_int) -> c_int;
type ImageInit = unsafe extern "C" fn(*mut u8, Size, *mut u8) -> c_int;
type Image<T> = unsafe extern "C" fn(*const T, c_int, *mut T, c_int, *const u8, *mut u8) -> c_int;
type Way<T> = fn(&Transforms<T>) -> Result<Runner<Transforms<T>>>;

/// By the fastest of the ways that it has for the call.
pub fn get_ready<T: Precise>(job: &mut Transforms<T>) -> Result<Runner<Transforms<T>>> {
    let call = job.call;
    let is_image =
        job.shape.len() == 2 && !call.channels && size_of::<T>() == 4 && IMAGES.is_some();
    let ways: [(bool, Way<T>); 3] = [
        (true, |job| lines::get_ready(1, job, rows)),
        (is_image && job.shape == [8, 8] && call.padding == 0, blocks),
        (is_image && !call.in_place, images),
    ];
    let ways = ways.into_iter().filter_map(|(can, way)| can.then_some(way));
    fastest(job, ways, |way, job| Ok(Transforms::in_convention(way(job)?, ORTHONORMAL)))
}

fn way(kind: Kind) -> &'static str {
    if kind == Kind::Cosine(Cosine::Two) { "Fwd" } else { "Inv" }
}

fn rows<T: Precise>(line: Line) -> Result<impl Rows<T>> {
    let (way, (_, suffix)) = (way(line.kind), data_type::<T>());
    let (size, mut start) = (line.len.try_into()?, null());
    // SAFETY: these are the functions' types, and each buffer has the size that was asked for.
    let (tables, mut work, apart, in_place) = unsafe {
        let get_size = function::<GetSize>(&format!("ippsDCT{way}GetSize_{suffix}"))?;
        let [mut tables, mut for_init, work] =
            buffers(|[a, b, c]| get_size(size, NO_HINT, a, b, c))?;
        let init = function::<Init>(&format!("ippsDCT{way}Init_{suffix}"))?;
        check(init(&mut start, size, NO_HINT, tables.as_mut_ptr(), for_init.as_mut_ptr()))?;
        let apart = function::<Row<T>>(&format!("ippsDCT{way}_{suffix}"))?;
        (tables, work, apart, function::<RowInPlace<T>>(&format!("ippsDCT{way}_{suffix}_I"))?)
    };
    let start = start.addr() - tables.as_ptr().addr();
    Ok(row_by_row(line, move |row: Data<'_, T>| {
        let (to, tables, work) =
            (row.output.as_mut_ptr(), tables[start..].as_ptr(), work.as_mut_ptr());
        // SAFETY: the row has the planned length, and the tables have not moved.
        check(unsafe {
            match row.separate_input {
                Some(from) => apart(from.as_ptr(), to, tables, work),
                None => in_place(to, tables, work),
            }
        })
    }))
}

fn blocks<T: Precise>(job: &Transforms<T>) -> Result<Runner<Transforms<T>>> {
    let name = format!("ippiDCT8x8{}_32f_C1", way(job.call.kind));
    // SAFETY: these are the functions' types.
    let (apart, in_place) = unsafe {
        (function::<Block<T>>(&name)?, function::<BlockInPlace<T>>(&format!("{name}I"))?)
    };
    Ok(Transforms::runner(move |blocks| {
        each_row(blocks, Extent { input: 64, output: 64 }, |block| {
            // SAFETY: each is a whole block.
            check(unsafe {
                match block.separate_input {
                    Some(from) => apart(from.as_ptr(), block.output.as_mut_ptr()),
                    None => in_place(block.output.as_mut_ptr()),
                }
            })
        })
    }))
}

fn images<T: Precise>(job: &Transforms<T>) -> Result<Runner<Transforms<T>>> {
    let (way, size, strides) = (way(job.call.kind), Size::of(&job.shape)?, &job.arrays[0].strides);
    let (step, reals) = ((4 * strides[1]).try_into()?, strides[0]);
    // SAFETY: these are the functions' types, and each buffer has the size that was asked for.
    let (tables, mut work, apart) = unsafe {
        let get_size = function::<ImageSize>(&format!("ippiDCT{way}GetSize_32f"))?;
        let [mut tables, mut for_init, work] = buffers(|[a, b, c]| get_size(size, a, b, c))?;
        let init = function::<ImageInit>(&format!("ippiDCT{way}Init_32f"))?;
        check(init(tables.as_mut_ptr(), size, for_init.as_mut_ptr()))?;
        (tables, work, function::<Image<T>>(&format!("ippiDCT{way}_32f_C1R"))?)
    };
    Ok(Transforms::runner(move |images| {
        each_row(images, Extent { input: reals, output: reals }, |image| {
            let (from, to) = (image.input().as_ptr(), image.output.as_mut_ptr());
            // SAFETY: both images have the planned size, and the tables have not moved.
            check(unsafe { apart(from, step, to, step, tables.as_ptr(), work.as_mut_ptr()) })
        })
    }))
}
