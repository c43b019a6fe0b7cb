//! The workspace's own commands, one to a file.

mod bench;
mod bindgen;
mod cargo;
mod cuda_check;
mod dependent;
mod gpu_bundle;
// Sharing the benchmark's options refuses a malformed flag before the long build, not after it.
#[path = "../../benches/src/options.rs"]
mod options;
mod package_check;
mod peers;
mod portability;
mod read;
#[path = "../../benches/reports/src/arguments.rs"]
mod reader_options;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

/// Commands for this workspace.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Race our code against the fastest other libraries, on this machine.
    Bench(options::Options),
    /// Install Intel's IPP and MKL for the race, under target/peers. Needs pip.
    Peers,
    #[command(flatten)]
    Read(reader_options::Reader),
    /// Regenerate the bindings of cufft-sys from NVIDIA's headers. Needs pip and libclang.
    Bindgen,
    /// Compile the CUDA kernels with NVRTC and check what they need. Needs pip, and no GPU.
    CudaCheck,
    /// Make a folder that tests and measures the GPU code on a machine with no Rust.
    GpuBundle,
    /// Use each crate from another project, by git URL and from its package.
    PackageCheck,
    /// Check other processors, systems and compilers, where their tools are installed.
    Portability(portability::Options),
}

fn main() -> ExitCode {
    let result = match options::parse_or_exit() {
        Task::Bench(options) => bench::run(&options),
        Task::Peers => peers::run(),
        Task::Read(_) => read::run(),
        Task::Bindgen => bindgen::run(),
        Task::CudaCheck => cuda_check::run(),
        Task::GpuBundle => gpu_bundle::run(),
        Task::PackageCheck => package_check::run(),
        Task::Portability(options) => portability::run(&options),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
