//! The libraries that have FFTW's interface: the linked one, and those that are loaded at run time.

#![allow(unsafe_code, reason = "calls C")]

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::path::Path;

use anyhow::Result;

use crate::contenders::loaded;

pub type Pointer = *mut c_void;
/// A length, and its strides in the input and in the output.
pub type Dimension = [isize; 3];

/// Each takes the axes to transform, those to repeat that along, the input and the output.
type Planner<X> = unsafe extern "C" fn(
    c_int,
    *const Dimension,
    c_int,
    *const Dimension,
    Pointer,
    Pointer,
    X,
    c_uint,
) -> Pointer;
type RealPlanner = unsafe extern "C" fn(
    c_int,
    *const Dimension,
    c_int,
    *const Dimension,
    Pointer,
    Pointer,
    c_uint,
) -> Pointer;
pub type Execute = unsafe extern "C" fn(Pointer, Pointer, Pointer);

/// The functions of one precision.
pub struct Functions {
    /// It takes the sign.
    pub complex: (Planner<c_int>, Execute),
    /// Forward, and then inverse.
    pub real: [(RealPlanner, Execute); 2],
    /// It takes a kind for each axis.
    pub cosine: (Planner<*const c_int>, Execute),
    pub destroy: unsafe extern "C" fn(Pointer),
    pub forget_wisdom: unsafe extern "C" fn(),
    /// `init_threads` and `plan_with_nthreads`. Only the linked library races on threads.
    pub threads: Option<(unsafe extern "C" fn() -> c_int, unsafe extern "C" fn(c_int))>,
}

pub struct Library {
    pub version: String,
    /// For `f32`, and then for `f64`.
    functions: [Functions; 2],
}

impl Library {
    pub fn functions<T>(&self) -> &Functions {
        &self.functions[usize::from(size_of::<T>() == 8)]
    }

    /// Loads `libfftw3f` and `libfftw3`, whose files have this ending.
    pub fn load(folder: &Path, ending: &str) -> Result<Self> {
        let open = |name| loaded::open_apart(&folder.join(format!("{name}{ending}")));
        let (single, double) = (open("libfftw3f")?, open("libfftw3")?);
        // SAFETY: these are the names in `fftw3.h`, where the version is a constant C string.
        unsafe {
            let version: *const c_char = loaded::function(Some(single), "fftwf_version")?;
            let of = |library, prefix| {
                Functions::at(&|name| loaded::function(Some(library), &format!("{prefix}_{name}")))
            };
            let functions = [of(single, "fftwf")?, of(double, "fftw")?];
            Ok(Self { version: CStr::from_ptr(version).to_string_lossy().into(), functions })
        }
    }

    #[cfg(not(any(feature = "system", all(feature = "bundled", not(windows)))))]
    pub fn linked() -> Result<Self> {
        anyhow::bail!("this build has no FFTW")
    }

    #[cfg(any(feature = "system", all(feature = "bundled", not(windows))))]
    pub fn linked() -> Result<Self> {
        use anyhow::Context;
        use fftw_sys::*;

        macro_rules! functions {
            ($init:ident $set:ident: $($name:ident)*) => {{
                let all = [$((stringify!($name), $name as *const c_void)),*];
                let find = |name: &str| {
                    let is_it = |full: &str| full.split_once('_').is_some_and(|(_, rest)| rest == name);
                    Ok(all.iter().find(|(full, _)| is_it(full)).context("it is not linked")?.1)
                };
                // SAFETY: each is the function of that name.
                Functions { threads: Some(($init, $set)), ..unsafe { Functions::at(&find) }? }
            }};
        }
        let single = functions!(
            fftwf_init_threads fftwf_plan_with_nthreads:
            fftwf_plan_guru64_dft fftwf_plan_guru64_dft_r2c fftwf_plan_guru64_dft_c2r fftwf_plan_guru64_r2r
            fftwf_execute_dft fftwf_execute_dft_r2c fftwf_execute_dft_c2r fftwf_execute_r2r
            fftwf_destroy_plan fftwf_forget_wisdom
        );
        let double = functions!(
            fftw_init_threads fftw_plan_with_nthreads:
            fftw_plan_guru64_dft fftw_plan_guru64_dft_r2c fftw_plan_guru64_dft_c2r fftw_plan_guru64_r2r
            fftw_execute_dft fftw_execute_dft_r2c fftw_execute_dft_c2r fftw_execute_r2r
            fftw_destroy_plan fftw_forget_wisdom
        );
        for (init_threads, _) in [&single, &double].into_iter().flat_map(|all| all.threads) {
            // SAFETY: FFTW wants this before any other call.
            unsafe { init_threads() };
        }
        Ok(Self { version: fourier_fftw::version().into(), functions: [single, double] })
    }
}

impl Functions {
    /// # Safety
    /// `address` must give the function of each name in `fftw3.h`, less its prefix.
    unsafe fn at(address: &dyn Fn(&str) -> Result<*const c_void>) -> Result<Self> {
        macro_rules! function {
            ($name:literal) => {
                // SAFETY: each field has the type of the function that it is given.
                unsafe { std::mem::transmute_copy(&address($name)?) }
            };
        }
        Ok(Self {
            complex: (function!("plan_guru64_dft"), function!("execute_dft")),
            real: [
                (function!("plan_guru64_dft_r2c"), function!("execute_dft_r2c")),
                (function!("plan_guru64_dft_c2r"), function!("execute_dft_c2r")),
            ],
            cosine: (function!("plan_guru64_r2r"), function!("execute_r2r")),
            destroy: function!("destroy_plan"),
            forget_wisdom: function!("forget_wisdom"),
            threads: None,
        })
    }
}
