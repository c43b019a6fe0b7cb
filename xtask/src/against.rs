//! `--against COMMIT`: another commit of ours, built once in a folder of its own so that it can be raced.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::workspace;

pub struct Commit {
    /// It is named after the commit, and has its files in `source`.
    pub folder: PathBuf,
}

impl Commit {
    /// Takes whatever git calls a commit, and unpacks its files.
    pub fn find(name: &str) -> Result<Self> {
        let (shell, revision) = (workspace::shell()?, format!("{name}^{{commit}}"));
        let find =
            cmd!(shell, "git rev-parse --verify --quiet --short=7 --end-of-options {revision}");
        let hash = (find.ignore_stderr().read().ok())
            .with_context(|| format!("git finds no commit {name:?} in this clone"))?;
        // The crates had all that the race calls by the time that they had bindings.
        let has_bindings =
            cmd!(shell, "git cat-file -e {hash}:bindings/fftw3").quiet().ignore_stderr();
        ensure!(
            has_bindings.run().is_ok(),
            "{hash} is too old: it lacks calls that the race makes"
        );

        let this = Self { folder: workspace::target()?.join("against").join(&hash) };
        if !this.source().exists() {
            let (draft, archive) = (this.folder.join("unfinished"), this.folder.join("source.tar"));
            shell.create_dir(&draft)?;
            cmd!(shell, "git archive --output {archive} {hash}").quiet().run()?;
            cmd!(shell, "tar -xf {archive} -C {draft}").quiet().run()?;
            shell.remove_path(archive)?;
            fs::rename(draft, this.source())?;
        }
        Ok(this)
    }

    pub fn source(&self) -> PathBuf {
        self.folder.join("source")
    }

    /// Among its files, with a target folder of its own.
    pub fn shell(&self) -> Result<Shell> {
        let shell = Shell::new()?;
        shell.change_dir(self.source());
        shell.set_var("CARGO_TARGET_DIR", self.source().join("target"));
        Ok(shell)
    }

    /// Compiles today's `benches/entry` with its crates, into a library that the race loads.
    pub fn build_entry(&self) -> Result<()> {
        let (shell, folder) = (workspace::shell()?, self.folder.join("entry"));
        if !folder.exists() {
            eprintln!("First build, on two cores: the other commit takes about 2 minutes.");
        }
        // A JSON string is a TOML string too.
        let [source, suites] = ["benches/entry/src/lib.rs", "benches/suites"]
            .map(|path| serde_json::to_string(&shell.current_dir().join(path)));
        let (source, suites) = (source?, suites?);
        let crates = ["fourier", "fourier-signal", "kl-divergence"]
            .map(|name| format!("{name}.path = \"../source/crates/{name}\"\n"))
            .concat();
        let has_rows = self.source().join("crates/kl-divergence/src/many.rs").exists();
        let features = if has_rows { "" } else { "\"one-at-a-time\"" };
        let manifest = format!(
            "[package]\nname = \"entry\"\nedition = \"2024\"\n\n\
             [lib]\npath = {source}\ncrate-type = [\"cdylib\"]\n\n\
             [dependencies]\n{crates}rayon = \"1\"\nsuites.path = {suites}\n\n\
             [features]\ndefault = [{features}]\none-at-a-time = []\n\n\
             [profile.release.package]\nclap_builder.opt-level = 0\nsysinfo.opt-level = 0\n\n\
             [workspace]\n"
        );
        shell.write_file(folder.join("Cargo.toml"), manifest)?;
        // Its dependencies are then the versions that it was tested with.
        shell.copy_file(self.source().join("Cargo.lock"), &folder)?;
        shell.change_dir(folder);
        cmd!(shell, "cargo build --quiet --release --target-dir target")
            .quiet()
            .run()
            .context("the race's calls do not compile at that commit")
    }

    /// Leaves it in `c-library`, by the commit's own task.
    pub fn build_c_library(&self) -> Result<()> {
        let (shell, folder) = (self.shell()?, self.folder.join("c-library"));
        Ok(cmd!(shell, "cargo xtask c-library --out {folder}").quiet().ignore_stdout().run()?)
    }
}
