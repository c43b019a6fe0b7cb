//! Reads rows of `f16` logits as `f32`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use half::f16;
use half::slice::HalfFloatSliceExt;

pub struct LogitFile {
    path: PathBuf,
    file: File,
    rows: usize,
    row_len: usize,
    halves: Vec<f16>,
    singles: Vec<f32>,
}

impl LogitFile {
    pub fn open(path: &Path, row_len: usize) -> Result<Self> {
        let name = path.display();
        let file = File::open(path).with_context(|| format!("cannot open {name}"))?;
        let metadata = file.metadata()?;
        ensure!(metadata.is_file(), "{name} is not a regular file");
        let (bytes, row_bytes) = (u128::from(metadata.len()), 2 * row_len as u128);
        ensure!(bytes > 0, "{name} is empty");
        ensure!(
            bytes % row_bytes == 0,
            "{name} has {bytes} bytes, which is not whole rows of {row_len} f16 logits ({row_bytes} bytes each)"
        );
        let rows = usize::try_from(bytes / row_bytes)?;
        Ok(Self { path: path.into(), file, rows, row_len, halves: Vec::new(), singles: Vec::new() })
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The next `rows` rows.
    pub fn read(&mut self, rows: usize) -> Result<&[f32]> {
        self.halves.resize(rows * self.row_len, f16::ZERO);
        self.singles.resize(rows * self.row_len, 0.0);
        self.file
            .read_exact(bytemuck::cast_slice_mut(&mut self.halves))
            .with_context(|| format!("cannot read {}", self.path.display()))?;
        for half in &mut self.halves {
            *half = f16::from_bits(u16::from_le(half.to_bits()));
        }
        self.halves.convert_to_f32_slice(&mut self.singles);
        Ok(&self.singles)
    }
}
