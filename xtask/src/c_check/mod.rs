//! `cargo xtask c-check`: builds the C library, and has others judge it.

mod clients;
mod fortran;
mod interface;
mod programs;
mod situations;
mod verifier;

use std::process::ExitCode;

use anyhow::Result;

use crate::{bindings, c_library};

#[derive(clap::Args)]
pub struct Options {
    /// The shapes that FFTW's verifier draws for each of its runs. Each makes about 15 problems
    #[arg(long, default_value_t = 100)]
    count: u32,
    /// What it draws them from
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// Also compare aubio, ImageMagick and Octave on the two libraries (Debian: aubio-tools, imagemagick, octave)
    #[arg(long)]
    programs: bool,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let shell = bindings::shell()?;
    bindings::lint(&shell, "bindings/fftw3")?;
    let (ours, sources) = (c_library::in_target(&shell)?, verifier::sources(&shell)?);
    let (tests, elsewhere) =
        (shell.current_dir().join("bindings/fftw3/tests"), shell.create_temp_dir()?);
    shell.change_dir(elsewhere.path());
    interface::check(&shell, &ours)?;
    clients::check(&shell, &ours, &tests)?;
    fortran::check(&shell, &ours, &tests)?;
    situations::check(&shell, &ours, &tests)?;
    verifier::check(&shell, &ours, &sources, options)?;
    if options.programs {
        programs::check(&shell, &ours)?;
    } else {
        println!("Skipped the real programs: `--programs` runs them.");
    }
    Ok(ExitCode::SUCCESS)
}
