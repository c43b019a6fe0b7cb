//! Wisdom and plans, to and from strings, files and callbacks.

use std::ffi::{CStr, OsStr, c_char, c_int, c_void};
use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::iter;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use libc::FILE;

use crate::plan::Plan;
use crate::planner::Precision;
use crate::wisdom::{Found, Source};

unsafe extern "C" {
    pub static stdout: *mut FILE;
}

fn wisdom<T: Precision>() -> String {
    T::planner().wisdom().text::<T>(&Found::default())
}

fn export_file<T: Precision>(path: &Path) -> bool {
    let wisdom = T::planner().wisdom();
    // Reading a pipe or a terminal would wait.
    let replaced = (wisdom.has_several_fftws() && path.is_file()).then(|| read_file::<T>(path));
    fs::write(path, wisdom.text::<T>(&replaced.flatten().unwrap_or_default())).is_ok()
}

fn import<T: Precision>(found: Option<Found>) -> c_int {
    let Some(found) = found else { return 0 };
    T::planner().change_wisdom(|wisdom| wisdom.import(&found));
    found.has_ours().into()
}

fn read_file<T: Precision>(path: &Path) -> Option<Found> {
    let bytes = BufReader::new(File::open(path).ok()?).bytes().map_while(Result::ok);
    Some(Found::read::<T>(bytes, Source::Whole))
}

/// From the bytes that a function gives, up to its `EOF`.
fn read_stream<T: Precision>(mut next: impl FnMut() -> c_int) -> Found {
    Found::read::<T>(iter::from_fn(|| u8::try_from(next()).ok()), Source::Stream)
}

unsafe fn bytes<'a>(text: *const c_char) -> Option<&'a [u8]> {
    // SAFETY: it is a C string.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_bytes())
}

unsafe fn as_path<'a>(text: *const c_char) -> Option<&'a Path> {
    // SAFETY: it is a C string.
    unsafe { bytes(text) }.map(|path| OsStr::from_bytes(path).as_ref())
}

/// A copy for the caller to `free`, or null.
fn allocated(text: &str) -> *mut c_char {
    // SAFETY: it reads no more than so many bytes.
    unsafe { libc::strndup(text.as_ptr().cast(), text.len()) }
}

unsafe fn write(text: &str, file: *mut FILE) {
    // SAFETY: the file is open for writing.
    unsafe { libc::fwrite(text.as_ptr().cast(), 1, text.len(), file) };
}

export! {
    fn export_wisdom(write_char: unsafe extern "C" fn(c_char, *mut c_void), data: *mut c_void) {
        wisdom::<Real>().bytes().for_each(|byte| write_char(byte as c_char, data))
    }

    fn export_wisdom_to_string() -> *mut c_char {
        allocated(&wisdom::<Real>())
    }

    fn export_wisdom_to_file(file: *mut FILE) {
        write(&wisdom::<Real>(), file)
    }

    fn export_wisdom_to_filename(path: *const c_char) -> c_int {
        as_path(path).is_some_and(export_file::<Real>).into()
    }

    fn import_wisdom(read_char: unsafe extern "C" fn(*mut c_void) -> c_int, data: *mut c_void) -> c_int {
        import::<Real>(Some(read_stream::<Real>(|| read_char(data))))
    }

    fn import_wisdom_from_string(text: *const c_char) -> c_int {
        import::<Real>(bytes(text).map(|text| Found::read::<Real>(text.iter().copied(), Source::Whole)))
    }

    fn import_wisdom_from_file(file: *mut FILE) -> c_int {
        import::<Real>((!file.is_null()).then(|| read_stream::<Real>(|| libc::fgetc(file))))
    }

    fn import_wisdom_from_filename(path: *const c_char) -> c_int {
        import::<Real>(as_path(path).and_then(read_file::<Real>))
    }

    fn import_system_wisdom() -> c_int {
        let path = if size_of::<Real>() == 4 { "/etc/fftw/wisdomf" } else { "/etc/fftw/wisdom" };
        import::<Real>(read_file::<Real>(path.as_ref()))
    }

    fn sprint_plan(plan: &Plan<Real>) -> *mut c_char {
        allocated(&plan.to_string())
    }

    fn fprint_plan(plan: &Plan<Real>, file: *mut FILE) {
        write(&plan.to_string(), file)
    }

    fn print_plan(plan: &Plan<Real>) {
        fprint_plan(plan, stdout)
    }
}
