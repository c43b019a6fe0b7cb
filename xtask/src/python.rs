//! `cargo xtask python-check`, and the environment in the target folder that it installs a wheel in.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::{bindings, workspace};

/// A plug-in that puts us in their place, and the tests that then judge us.
const THEIR_TESTS: [(&str, &[&str]); 3] = [
    (
        "as_scipy_backend",
        &[
            "scipy.fft.tests",
            "scipy.signal.tests.test_spectral",
            "scipy.signal.tests.test_short_time_fft",
            "scipy.signal.tests.test_czt",
        ],
    ),
    (
        "as_scipy_functions",
        &[
            "scipy.signal.tests.test_signaltools",
            "scipy.signal.tests.test_spectral",
            "scipy.signal.tests.test_czt",
            "scipy.stats.tests.test_entropy",
            "scipy.spatial.tests.test_distance",
        ],
    ),
    ("as_numpy_fft", &["numpy.fft.tests"]),
];

pub fn check() -> Result<ExitCode> {
    let shell = bindings::shell()?;
    let python = environment(&shell)?;
    cmd!(shell, "{python} -m ruff format --check").run()?;
    cmd!(shell, "{python} -m ruff check").run()?;
    cmd!(shell, "{python} -m mypy").run()?;
    bindings::lint(&shell, "bindings/python")?;
    install(&shell, &python)?;

    // Away from the sources, only the wheel can be imported.
    let (tests, elsewhere) =
        (shell.current_dir().join("bindings/python/tests"), shell.create_temp_dir()?);
    let _away = shell.push_dir(elsewhere.path());
    let pytest =
        || cmd!(shell, "{python} -m pytest --quiet -p no:cacheprovider").env("PYTHONPATH", &tests);
    pytest().arg(&tests).run()?;
    for (plugin, modules) in THEIR_TESTS {
        pytest().args(["--disable-warnings", "-p", plugin, "--pyargs"]).args(modules).run()?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Makes it, or brings it up to date, and returns its interpreter. The variable `PYTHON` names another Python than
/// `python3`, which gets an environment of its own.
pub fn environment(shell: &Shell) -> Result<PathBuf> {
    let (base, name) = match std::env::var_os("PYTHON") {
        Some(base) => {
            let script = "import sys; print('python-%d.%d' % sys.version_info[:2])";
            let name = cmd!(shell, "{base} -c {script}").read()?;
            (base, name)
        }
        None => ("python3".into(), "python".into()),
    };
    let folder = workspace::target()?.join(name);
    let python = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    if !python.exists() {
        cmd!(shell, "{base} -m venv {folder}")
            .run()
            .context("this needs Python 3.11 or later (Debian: python3-venv)")?;
    }
    shell.set_var("PIP_DISABLE_PIP_VERSION_CHECK", "1");
    shell.set_var("PYO3_PYTHON", &python);
    cmd!(shell, "{python} -m pip install --quiet --requirement bindings/python/requirements.txt")
        .run()?;
    Ok(python)
}

pub fn install(shell: &Shell, python: &Path) -> Result<()> {
    let wheels = wheels(shell, python, &bindings::target()?.join("wheels"))?;
    Ok(cmd!(shell, "{python} -m pip install --quiet --no-deps --force-reinstall {wheels...}")
        .run()?)
}

/// Builds the package of the shell's repository into an empty folder, and lists that.
pub fn wheels(shell: &Shell, python: &Path, folder: &Path) -> Result<Vec<PathBuf>> {
    let maturin = python.with_file_name("maturin");
    shell.remove_path(folder)?;
    cmd!(shell, "{maturin} build --release --interpreter {python} --out {folder}").run()?;
    Ok(shell.read_dir(folder)?)
}
