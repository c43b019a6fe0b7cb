//! The workspace's own commands, one to a file.

mod against;
mod bench;
mod bindgen;
mod bindings;
mod c_check;
mod c_library;
mod cargo;
mod compatibility;
mod cuda_check;
mod dependent;
mod dist;
#[path = "../../benches/fit/src/options.rs"]
#[allow(dead_code, reason = "the package `fit` reads them")]
mod fit_options;
#[path = "../../benches/reports/src/folder.rs"]
mod folder;
mod gpu_bundle;
mod mpi;
mod package_check;
mod peers;
mod portability;
mod python;
mod python_bench;
mod read;
#[path = "../../benches/reports/src/arguments.rs"]
mod reader_options;
mod size;
mod wasm_bench;
mod workspace;

use std::process::ExitCode;

use clap::Parser;
use suites::options;

/// Commands for this workspace.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Race our code against the fastest other libraries, on this machine.
    Bench(options::Options),
    /// Add the peers that are large or slow to build to the race. Needs pip, micromamba and a C++ compiler.
    Peers,
    #[command(flatten)]
    Read(reader_options::Reader),
    Fit(fit_options::Options),
    /// Regenerate the bindings of cufft-sys from NVIDIA's headers. Needs pip and libclang.
    Bindgen,
    /// Compile the CUDA kernels with NVRTC and check what they need. Needs pip, and no GPU.
    CudaCheck,
    /// Make a folder that tests and measures the GPU code on a machine with no Rust.
    GpuBundle,
    /// Use each crate from another project, by git URL and from its package.
    PackageCheck,
    /// Build the wheels, the source distribution and the crates, ready to upload. Needs Linux and Python.
    Dist,
    /// Check that the libraries' released interfaces still stand, and that released wisdom opens. Needs git.
    Compatibility,
    /// Check that a small program on `fourier` stays within its budget of bytes. Needs Linux on x86-64.
    Size,
    /// Check other processors, systems and compilers, where their tools are installed.
    Portability(portability::Options),
    /// Build the Python package, and run its own tests, SciPy's and NumPy's on it. Needs Python.
    PythonCheck,
    /// Race the Python package against SciPy, NumPy, librosa, ducc0, mkl_fft and pyFFTW. Needs Python.
    PythonBench(python_bench::Options),
    /// Build the C library that has FFTW's interface. Needs Linux.
    CLibrary(c_library::Options),
    /// Check the C library by FFTW's own header and verifier. Needs FFTW, a C++ compiler, perl and pkg-config.
    CCheck(c_check::Options),
    /// Race the C library against the peers of `bench`, on its transforms. Needs Linux.
    CBench(options::Options),
    /// Race WebAssembly against RustFFT, on drawn rows. Needs Node, and the target wasm32-unknown-unknown.
    WasmBench(wasm_bench::Options),
    /// Test fourier-mpi on several numbers of ranks. Needs an MPI and libclang.
    MpiCheck(mpi::CheckOptions),
    /// Race fourier-mpi against FFTW-MPI on two ranks. Needs that, an MPI and libclang.
    MpiBench(mpi::BenchOptions),
}

fn main() -> ExitCode {
    let result = match options::parse_or_exit() {
        Task::Bench(options) => bench::run(&options),
        Task::Peers => peers::run(),
        Task::Read(_) => read::run(),
        Task::Fit(_) => cargo::hand_over(&mut cargo::run("fit"), 2),
        Task::Bindgen => bindgen::run(),
        Task::CudaCheck => cuda_check::run(),
        Task::GpuBundle => gpu_bundle::run(),
        Task::PackageCheck => package_check::run(),
        Task::Dist => dist::run(),
        Task::Compatibility => compatibility::run(),
        Task::Size => size::run(),
        Task::Portability(options) => portability::run(&options),
        Task::PythonCheck => python::check(),
        Task::PythonBench(options) => python_bench::run(&options),
        Task::CLibrary(options) => c_library::run(&options),
        Task::CCheck(options) => c_check::run(&options),
        Task::CBench(options) => {
            bench::run(&options::Options { interface: options::Interface::C, ..options })
        }
        Task::WasmBench(options) => wasm_bench::run(&options),
        Task::MpiCheck(options) => mpi::check(&options),
        Task::MpiBench(options) => mpi::bench(&options),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
