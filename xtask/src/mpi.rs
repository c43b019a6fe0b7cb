//! `cargo xtask mpi-check` and `mpi-bench`. Both start their ranks on this host.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::{bindings, workspace};

/// Open MPI needs leave to start more ranks than there are cores, and to run as root in a container.
const ENVIRONMENT: [(&str, &str); 5] = [
    ("OMPI_ALLOW_RUN_AS_ROOT", "1"),
    ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"),
    ("OMPI_MCA_rmaps_base_oversubscribe", "1"),
    ("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"),
    // In seconds. A rank that hangs then fails the check.
    ("MPIEXEC_TIMEOUT", "900"),
];

/// From the folder of the crate.
const RACE: &str = "../../benches/mpi";

#[derive(clap::Args)]
pub struct Launcher {
    /// The program that starts the ranks. For another MPI, also set MPICC to its compiler
    #[arg(long, value_name = "PROGRAM", default_value = "mpirun")]
    mpirun: String,
}

#[derive(clap::Args)]
pub struct CheckOptions {
    #[command(flatten)]
    launcher: Launcher,
    /// The numbers of ranks to test on
    #[arg(long, value_delimiter = ',', default_value = "1,2,3,4,6,7", value_parser = clap::value_parser!(u16).range(1..))]
    ranks: Vec<u16>,
    /// Also send one message of over 2³¹ elements, which takes 9 GB
    #[arg(long)]
    large: bool,
}

#[derive(clap::Args)]
pub struct BenchOptions {
    #[command(flatten)]
    launcher: Launcher,
    /// The folder for the record and its page [default: target/bench]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

pub fn check(CheckOptions { launcher, ranks, large }: &CheckOptions) -> Result<ExitCode> {
    let shell = launcher.shell()?;
    bindings::lint(&shell, ".")?;
    bindings::lint(&shell, RACE)?;
    cmd!(shell, "cargo test --release --lib").run()?;
    cmd!(shell, "cargo test --release --doc").run()?;
    cmd!(shell, "cargo doc --no-deps").env("RUSTDOCFLAGS", "-D warnings").run()?;

    let vortex = |ranks| -> Result<_> {
        let example = launcher.cargo(&shell, "run", ranks).args(["--example", "taylor_green"]);
        energies(&example.args(["--", "--points", "24", "--until", "0.4"]).read()?)
    };
    let alone = vortex(1)?;
    for &ranks in ranks {
        launcher.cargo(&shell, "test", ranks).args(["--test", "ranks"]).run()?;
        for (&[energy, series], [on_one_rank, _]) in vortex(ranks)?.iter().zip(&alone) {
            ensure!(
                (energy - on_one_rank).abs() < 1e-13,
                "the vortex has {energy}, but {on_one_rank} on one rank"
            );
            // With no stretching of the eddies, it would be 2e-5 off by the end.
            ensure!(
                (energy - series).abs() < 1e-7,
                "the vortex has {energy}, but {series} by its series"
            );
        }
        println!("on {ranks} ranks, the Taylor-Green vortex ... ok");
    }
    launcher.cargo(&shell, "test", 2).args(["--test", "ranks", "--", "single"]).run()?;
    if *large {
        launcher.cargo(&shell, "test", 2).args(["--lib", "--", "--ignored"]).run()?;
    }
    Ok(ExitCode::SUCCESS)
}

pub fn bench(BenchOptions { launcher, out }: &BenchOptions) -> Result<ExitCode> {
    let (shell, folder) = (launcher.shell()?, workspace::records(out.as_deref())?);
    shell.change_dir(RACE);
    let race = launcher.cargo(&shell, "run", 2).args(["--locked", "--", "--out"]).arg(folder);
    race.run().context("the race failed. It needs FFTW-MPI (Debian: libfftw3-mpi-dev)")?;
    Ok(ExitCode::SUCCESS)
}

impl Launcher {
    /// In the crate's folder.
    fn shell(&self) -> Result<Shell> {
        let (shell, mpirun) = (bindings::shell()?, &self.mpirun);
        let version = (cmd!(shell, "{mpirun} --version").read()).context(
            "this needs an MPI and libclang (Debian: libopenmpi-dev openmpi-bin libclang-dev)",
        )?;
        ENVIRONMENT.iter().for_each(|(name, value)| shell.set_var(name, value));
        shell.change_dir("crates/fourier-mpi");

        // rsmpi does not notice a change of MPI. Under another's launcher, each rank would run alone.
        let (stamp, mpi) =
            (bindings::target()?.join("mpi.txt"), format!("{:?} {version}", shell.var_os("MPICC")));
        if shell.read_file(&stamp).is_ok_and(|last| last != mpi) {
            cmd!(shell, "cargo clean --package mpi-sys --release").run()?;
        }
        shell.write_file(stamp, mpi)?;
        Ok(shell)
    }

    /// A command that starts what it builds on so many ranks.
    fn cargo<'a>(&self, shell: &'a Shell, verb: &str, ranks: u16) -> Cmd<'a> {
        let runner = format!("target.'cfg(all())'.runner = [{:?}, '-n', '{ranks}']", self.mpirun);
        cmd!(shell, "cargo {verb} --quiet --release --config {runner}").quiet()
    }
}

/// The energy and the series on each line of the example's table.
fn energies(table: &str) -> Result<Vec<[f64; 2]>> {
    let line = |line: &str| match Vec::from_iter(line.split_whitespace())[..] {
        ["time", _, "energy", energy, "series", series] => {
            Some([energy.parse().ok()?, series.parse().ok()?])
        }
        _ => None,
    };
    let energies = Vec::from_iter(table.lines().filter_map(line));
    ensure!(energies.len() == 5, "the vortex printed:\n{table}");
    Ok(energies)
}
