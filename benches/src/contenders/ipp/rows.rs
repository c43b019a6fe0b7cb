//! One row to a call: by its FFT for a power of two, as Intel advises, and otherwise by its DFT.

use std::ffi::c_int;
use std::ptr::null;

use anyhow::Result;
use fourier::Direction;
use fourier::internal::Data;
use suites::Kind;

use super::{NO_HINT, NO_SCALING, buffers, check, function};
use crate::contenders::lines::{Line, Rows, row_by_row};
use crate::jobs::Precise;

type GetSize =
    unsafe extern "C" fn(c_int, c_int, c_int, &mut c_int, &mut c_int, &mut c_int) -> c_int;
type InitDft = unsafe extern "C" fn(c_int, c_int, c_int, *mut u8, *mut u8) -> c_int;
type InitFft = unsafe extern "C" fn(&mut *const u8, c_int, c_int, c_int, *mut u8, *mut u8) -> c_int;
type OutOfPlace<T> = unsafe extern "C" fn(*const T, *mut T, *const u8, *mut u8) -> c_int;
type InPlace<T> = unsafe extern "C" fn(*mut T, *const u8, *mut u8) -> c_int;

pub fn plan<T: Precise>(line: Line) -> Result<impl Rows<T>> {
    let (is_fft, is_real) = (line.len.is_power_of_two(), line.kind == Kind::Real);
    let (family, size) =
        if is_fft { ("FFT", line.len.ilog2() as c_int) } else { ("DFT", line.len.try_into()?) };
    let (domain, suffix) = if is_real { ("R", "f") } else { ("C", "fc") };
    let name = |stem: &str| format!("ipps{family}{stem}_{}{suffix}", 8 * size_of::<T>());
    let transform = name(match (is_real, line.direction) {
        (false, Direction::Forward) => "Fwd_CToC",
        (false, Direction::Inverse) => "Inv_CToC",
        (true, Direction::Forward) => "Fwd_RToCCS",
        (true, Direction::Inverse) => "Inv_CCSToR",
    });

    // SAFETY: these are the functions' types, and each buffer has the size that was asked for.
    let (tables, start, mut work, out_of_place, in_place) = unsafe {
        let get_size = function::<GetSize>(&name(&format!("GetSize_{domain}")))?;
        let [mut tables, mut for_init, work] =
            buffers(|[a, b, c]| get_size(size, NO_SCALING, NO_HINT, a, b, c))?;
        let (init, mut start) = (name(&format!("Init_{domain}")), null());
        let (memory, for_init) = (tables.as_mut_ptr(), for_init.as_mut_ptr());
        check(match is_fft {
            true => {
                function::<InitFft>(&init)?(&mut start, size, NO_SCALING, NO_HINT, memory, for_init)
            }
            false => function::<InitDft>(&init)?(size, NO_SCALING, NO_HINT, memory, for_init),
        })?;
        // Its DFT has no second function for this, and takes one buffer as both.
        let in_place =
            (is_fft && line.in_place).then(|| function::<InPlace<T>>(&format!("{transform}_I")));
        let start = if is_fft { start.addr() - memory.addr() } else { 0 };
        (tables, start, work, function::<OutOfPlace<T>>(&transform)?, in_place.transpose()?)
    };
    Ok(row_by_row(line, move |row: Data<'_, T>| {
        let (to, tables, work) =
            (row.output.as_mut_ptr(), tables[start..].as_ptr(), work.as_mut_ptr());
        // SAFETY: the row has the planned length, and the tables have not moved.
        check(unsafe {
            match in_place {
                Some(in_place) => in_place(to, tables, work),
                None => out_of_place(
                    row.separate_input.map_or(to.cast_const(), <[T]>::as_ptr),
                    to,
                    tables,
                    work,
                ),
            }
        })
    }))
}
