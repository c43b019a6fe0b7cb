//! What FFTW has learnt by measuring, as text that a later run can load.
//!
//! Wisdom belongs to the whole process. Each precision has its own, and it suits only the build of
//! FFTW and the machine that made it.
//!
//! ```
//! use fourier_fftw::{Fft, wisdom};
//!
//! Fft::<f32>::new(60)?.prepare(8)?;
//! let text = wisdom::export::<f32>();
//! // ... and in a later run:
//! wisdom::import::<f32>(&text)?;
//! # Ok::<(), fourier_fftw::Error>(())
//! ```

#![allow(unsafe_code, reason = "calls C")]

use std::ffi::{CString, c_char};

use crate::ffi::{Pointer, api, lock};
use crate::{Error, Float, backend_error, version};

/// All the wisdom so far for precision `T`.
pub fn export<T: Float>() -> String {
    unsafe extern "C" fn push(byte: c_char, text: Pointer) {
        // SAFETY: FFTW hands back the pointer to the string below, which nothing else is using.
        unsafe { &mut *text.cast::<String>() }.push(char::from(byte as u8));
    }
    let mut text = String::new();
    let _planner = lock();
    // SAFETY: we hold the lock, and the string outlives the call.
    unsafe { (api::<T>().export_wisdom)(Some(push), (&raw mut text).cast()) };
    text
}

/// Adds to the wisdom for precision `T`.
///
/// # Errors
/// If `text` is not what [`export`] gives for this precision and this build of FFTW. The wisdom is
/// then as it was.
pub fn import<T: Float>(text: &str) -> Result<(), Error> {
    // An editor may have added a byte-order mark.
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let accepted = flags_fit(text)
        && CString::new(text).is_ok_and(|text| {
            let _planner = lock();
            // SAFETY: we hold the lock, and the text ends in a NUL.
            unsafe { (api::<T>().import_wisdom)(text.as_ptr()) != 0 }
        });
    let (precision, version) = (std::any::type_name::<T>(), version());
    accepted.then_some(()).ok_or_else(|| {
        backend_error(format!(
            "this is not {precision} wisdom for {version}: it is damaged, or from another \
             precision or build of FFTW; plan again and export it afresh"
        ))
    })
}

/// Whether each entry's three sets of flags fit FFTW's bit fields. It ends the process if not.
fn flags_fit(text: &str) -> bool {
    // The first parenthesis opens the header, and each later one an entry.
    text.split('(').skip(2).all(|entry| {
        entry.split("#x").skip(1).zip([20, 20, 9]).all(|(field, bits)| {
            u32::from_str_radix(field.trim_end(), 16).is_ok_and(|flags| flags >> bits == 0)
        })
    })
}

/// Forgets all the wisdom for precision `T`. Existing plans keep working.
pub fn forget<T: Float>() {
    let _planner = lock();
    // SAFETY: we hold the lock.
    unsafe { (api::<T>().forget_wisdom)() };
}
