//! FFTW's C interface, with its two precisions behind one table of functions.

#![allow(unsafe_code, reason = "calls C")]

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::sync::{MutexGuard, PoisonError};

use fftw_sys::fftw_iodim64 as Dimension;
use fourier::Float;

/// Only executing a plan is thread-safe in FFTW. Everything else takes this lock, which is the
/// `fftw` crate's, so that a program may use that crate too.
pub fn lock() -> MutexGuard<'static, ()> {
    let guard = fftw::FFTW_MUTEX.lock().unwrap_or_else(PoisonError::into_inner);
    // FFTW wants this before any other call.
    #[cfg(feature = "threads")]
    crate::threads::initialise(&guard);
    guard
}

/// FFTW's version, and the SIMD sets that it was built with.
///
/// ```
/// assert!(fourier_fftw::version().starts_with("fftw-3."));
/// ```
pub fn version() -> &'static str {
    // Data in a DLL is found only if its block names the library.
    #[cfg_attr(windows, link(name = "fftw3f"))]
    unsafe extern "C" {
        /// The first byte of the string. `fftw-sys` does not declare it.
        static fftwf_version: c_char;
    }
    // SAFETY: FFTW defines it as a constant C string.
    unsafe { CStr::from_ptr(&raw const fftwf_version) }.to_str().unwrap_or("unknown")
}

/// A plan or an array, of whichever precision the table is for.
pub type Pointer = *mut c_void;

/// The axes to transform, and the axes to repeat that along.
pub type Dimensions<'a> = [&'a [Dimension]; 2];

/// Each function of a kind takes an input and then an output.
pub struct Kind {
    /// Also takes the sign, which a real transform ignores, and the flags.
    pub plan: unsafe fn(Dimensions<'_>, Pointer, Pointer, c_int, c_uint) -> Pointer,
    pub execute: unsafe fn(Pointer, Pointer, Pointer),
}

pub struct Api {
    pub complex: Kind,
    pub from_real: Kind,
    pub to_real: Kind,
    pub destroy: unsafe fn(Pointer),
    pub alignment_of: unsafe fn(Pointer) -> c_int,
    pub export_wisdom: unsafe extern "C" fn(fftw_sys::fftw_write_char_func, Pointer),
    pub import_wisdom: unsafe extern "C" fn(*const c_char) -> c_int,
    pub forget_wisdom: unsafe extern "C" fn(),
}

macro_rules! kind {
    ($plan:ident $execute:ident $sign:pat_param $(, $passed:expr)?) => {
        Kind {
            plan: |[along, batch], input, output, $sign, flags| {
                let [rank, batch_rank] = [along, batch].map(|axes| axes.len() as c_int);
                let (along, batch) = (along.as_ptr(), batch.as_ptr());
                fftw_sys::$plan(rank, along, batch_rank, batch, input.cast(), output.cast(), $($passed,)? flags).cast()
            },
            execute: |plan, input, output| fftw_sys::$execute(plan.cast(), input.cast(), output.cast()),
        }
    };
}

macro_rules! api {
    (
        $plan:ident $execute:ident $plan_r2c:ident $execute_r2c:ident $plan_c2r:ident $execute_c2r:ident
        $destroy:ident $alignment:ident $export:ident $import:ident $forget:ident
    ) => {
        // SAFETY: each closure is reached only through an `unsafe fn` pointer, whose caller takes
        // on the contract of the C function.
        unsafe {
            Api {
                complex: kind!($plan $execute sign, sign),
                from_real: kind!($plan_r2c $execute_r2c _),
                to_real: kind!($plan_c2r $execute_c2r _),
                destroy: |plan| fftw_sys::$destroy(plan.cast()),
                alignment_of: |array| fftw_sys::$alignment(array.cast()),
                export_wisdom: fftw_sys::$export,
                import_wisdom: fftw_sys::$import,
                forget_wisdom: fftw_sys::$forget,
            }
        }
    };
}

static SINGLE: Api = api!(
    fftwf_plan_guru64_dft fftwf_execute_dft
    fftwf_plan_guru64_dft_r2c fftwf_execute_dft_r2c
    fftwf_plan_guru64_dft_c2r fftwf_execute_dft_c2r
    fftwf_destroy_plan fftwf_alignment_of
    fftwf_export_wisdom fftwf_import_wisdom_from_string fftwf_forget_wisdom
);

static DOUBLE: Api = api!(
    fftw_plan_guru64_dft fftw_execute_dft
    fftw_plan_guru64_dft_r2c fftw_execute_dft_r2c
    fftw_plan_guru64_dft_c2r fftw_execute_dft_c2r
    fftw_destroy_plan fftw_alignment_of
    fftw_export_wisdom fftw_import_wisdom_from_string fftw_forget_wisdom
);

/// [`Float`] is sealed to `f32` and `f64`, so its size tells which.
pub fn api<T: Float>() -> &'static Api {
    if size_of::<T>() == size_of::<f32>() { &SINGLE } else { &DOUBLE }
}
