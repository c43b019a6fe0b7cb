//! FFTW-MPI at its best: planned with `MEASURE`, with its spectrum transposed, and free to destroy its input.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};

use anyhow::{Result, ensure};
use fourier_mpi::Float;
use fourier_mpi::fourier::internal::Aligned;
use fourier_mpi::mpi::ffi::MPI_Comm;
use fourier_mpi::mpi::topology::SimpleCommunicator;
use fourier_mpi::mpi::traits::AsRaw;

use crate::job::Case;

/// `DESTROY_INPUT` with `MPI_TRANSPOSED_OUT`, and with `MPI_TRANSPOSED_IN`. `MEASURE` is 0.
const FLAGS: [c_uint; 2] = [1 | 1 << 30, 1 | 1 << 29];

type Pointer = *mut c_void;
type RealPlanner =
    unsafe extern "C" fn(c_int, *const usize, Pointer, Pointer, MPI_Comm, c_uint) -> Pointer;

/// The functions of one precision, as `fftw3-mpi.h` has them.
struct Functions {
    init: unsafe extern "C" fn(),
    room: unsafe extern "C" fn(
        c_int,
        *const usize,
        MPI_Comm,
        &mut isize,
        &mut isize,
        &mut isize,
        &mut isize,
    ) -> usize,
    complex: unsafe extern "C" fn(
        c_int,
        *const usize,
        Pointer,
        Pointer,
        MPI_Comm,
        c_int,
        c_uint,
    ) -> Pointer,
    real: [RealPlanner; 2],
    execute: unsafe extern "C" fn(Pointer),
    destroy: unsafe extern "C" fn(Pointer),
}

macro_rules! functions {
    ($mpi:literal $main:literal $init:ident $room:ident $complex:ident $r2c:ident $c2r:ident $execute:ident $destroy:ident) => {{
        #[link(name = $mpi)]
        #[link(name = $main)]
        unsafe extern "C" {
            fn $init();
            fn $room(
                _: c_int,
                _: *const usize,
                _: MPI_Comm,
                _: &mut isize,
                _: &mut isize,
                _: &mut isize,
                _: &mut isize,
            ) -> usize;
            fn $complex(
                _: c_int,
                _: *const usize,
                _: Pointer,
                _: Pointer,
                _: MPI_Comm,
                _: c_int,
                _: c_uint,
            ) -> Pointer;
            fn $r2c(
                _: c_int,
                _: *const usize,
                _: Pointer,
                _: Pointer,
                _: MPI_Comm,
                _: c_uint,
            ) -> Pointer;
            fn $c2r(
                _: c_int,
                _: *const usize,
                _: Pointer,
                _: Pointer,
                _: MPI_Comm,
                _: c_uint,
            ) -> Pointer;
            fn $execute(_: Pointer);
            fn $destroy(_: Pointer);
        }
        Functions {
            init: $init,
            room: $room,
            complex: $complex,
            real: [$r2c, $c2r],
            execute: $execute,
            destroy: $destroy,
        }
    }};
}

static SINGLE: Functions = functions!(
    "fftw3f_mpi" "fftw3f" fftwf_mpi_init fftwf_mpi_local_size_transposed
    fftwf_mpi_plan_dft fftwf_mpi_plan_dft_r2c fftwf_mpi_plan_dft_c2r fftwf_execute fftwf_destroy_plan
);
static DOUBLE: Functions = functions!(
    "fftw3_mpi" "fftw3" fftw_mpi_init fftw_mpi_local_size_transposed
    fftw_mpi_plan_dft fftw_mpi_plan_dft_r2c fftw_mpi_plan_dft_c2r fftw_execute fftw_destroy_plan
);

pub fn version() -> String {
    unsafe extern "C" {
        /// The first byte of the string.
        static fftw_version: c_char;
    }
    // SAFETY: FFTW defines it as a constant C string.
    let version = unsafe { CStr::from_ptr(&raw const fftw_version) }.to_string_lossy();
    format!("{version}, planned with MEASURE")
}

/// A plan, and the arrays that it runs on.
pub struct Plan<T> {
    raw: Pointer,
    functions: &'static Functions,
    pub arrays: [Aligned<T>; 2],
}

impl<T: Float> Plan<T> {
    pub fn new(world: &SimpleCommunicator, case: Case) -> Result<Self> {
        let functions = if size_of::<T>() == 4 { &SINGLE } else { &DOUBLE };
        let (shape, world, way) = (case.shape.as_ptr(), world.as_raw(), usize::from(case.inverse));
        let (spectrum, [a, b, c, d]) = ([case.shape[0], case.shape[1], case.bins()], &mut [0; 4]);
        // SAFETY: MPI has started, and the arrays have the room that FFTW asks for.
        unsafe {
            (functions.init)();
            let room = 2 * (functions.room)(3, spectrum.as_ptr(), world, a, b, c, d);
            let mut arrays = [Aligned::<T>::zeros(room)?, Aligned::zeros(room)?];
            let [from, to] = arrays.each_mut().map(|array| array.as_mut_ptr().cast());
            let raw = match case.is_real {
                true => functions.real[way](3, shape, from, to, world, FLAGS[way]),
                false => (functions.complex)(3, shape, from, to, world, [-1, 1][way], FLAGS[way]),
            };
            ensure!(!raw.is_null(), "FFTW has no plan");
            Ok(Self { raw, functions, arrays })
        }
    }

    pub fn run(&mut self) {
        // SAFETY: the plan's arrays are alive, and nothing borrows them.
        unsafe { (self.functions.execute)(self.raw) }
    }
}

impl<T> Drop for Plan<T> {
    fn drop(&mut self) {
        // SAFETY: it is not used again.
        unsafe { (self.functions.destroy)(self.raw) }
    }
}
