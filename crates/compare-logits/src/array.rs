//! One row-major array in a .npy or .safetensors file.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use safetensors::Dtype;
use safetensors::tensor::Metadata;

use crate::choice::Choice;
use crate::foreign;

const NPY: &[u8] = b"\x93NUMPY";
/// The limit of the safetensors format.
const MOST_HEADER_BYTES: u64 = 100_000_000;

pub struct Array {
    /// How a message names it.
    pub label: String,
    /// Whether its file has names, as .npy does not.
    pub is_named: bool,
    pub dtype: Dtype,
    pub shape: Vec<u64>,
    /// The names of the other tensors in its file.
    others: Vec<String>,
    file: File,
    /// Where it starts in the file.
    offset: u64,
    is_big_endian: bool,
    /// Of words, so that it is aligned for any type.
    buffer: Vec<u64>,
}

struct Header {
    dtype: Dtype,
    shape: Vec<u64>,
    is_big_endian: bool,
    /// Its name, and those of the other tensors.
    name: String,
    others: Vec<String>,
}

impl Array {
    pub fn open(path: &Path, choice: &Choice) -> Result<Self> {
        Self::of(path, choice).with_context(|| format!("cannot read {path:?}"))
    }

    fn of(path: &Path, choice: &Choice) -> Result<Self> {
        // Opening a pipe would wait for its writer.
        ensure!(path.metadata()?.is_file(), "it is not a regular file");
        let (mut file, mut start) = (File::open(path)?, Vec::new());
        (&mut file).take(foreign::START_BYTES).read_to_end(&mut start)?;
        file.rewind()?;
        let Header { dtype, shape, is_big_endian, name, others } = match start[..] {
            [] => bail!("it is empty"),
            _ if start.starts_with(NPY) => npy(&mut file, choice)?,
            // The header is JSON, which may start with white space.
            [_, _, _, _, 0, 0, 0, 0, b'{' | b' ' | b'\t' | b'\n' | b'\r', ..] => {
                safetensors(&mut file, choice)?
            }
            _ => bail!(foreign::advice(&start)),
        };
        let needed = shape
            .iter()
            .fold(dtype.bitsize() as u128 / 8, |bytes, &side| bytes.saturating_mul(side.into()));
        let offset = file.stream_position()?;
        let found = file.metadata()?.len().saturating_sub(offset);
        ensure!(
            needed <= found.into(),
            "it is cut short: {shape:?} in {dtype} takes {needed} bytes, and it has {found}"
        );
        ensure!(
            needed == found.into() || !start.starts_with(NPY),
            "more data follows its array of {shape:?}, as if several were saved in turn; join them into one"
        );
        let label =
            if others.is_empty() { format!("{path:?}") } else { format!("{name:?} of {path:?}") };
        let is_named = !start.starts_with(NPY);
        Ok(Self {
            label,
            is_named,
            dtype,
            shape,
            others,
            file,
            offset,
            is_big_endian,
            buffer: Vec::new(),
        })
    }

    /// Whether another tensor in its file has this name.
    pub fn is_beside(&self, name: &str) -> bool {
        self.others.iter().any(|other| other == name)
    }

    /// The length of its last axis.
    pub fn width(&self) -> usize {
        self.shape.last().map_or(1, |&side| side as usize)
    }

    /// The bytes of `count` numbers from index `first` on, in this machine's order.
    pub fn read(&mut self, first: u64, count: usize) -> Result<&[u8]> {
        let size = self.dtype.bitsize() / 8;
        self.buffer.resize((count * size).div_ceil(size_of::<u64>()), 0);
        let bytes = &mut bytemuck::cast_slice_mut(&mut self.buffer)[..count * size];
        self.file
            .seek(SeekFrom::Start(self.offset + first * size as u64))
            .and_then(|_| self.file.read_exact(bytes))
            .with_context(|| format!("cannot read {}", self.label))?;
        if size > 1 && self.is_big_endian != cfg!(target_endian = "big") {
            bytes.chunks_mut(size).for_each(<[u8]>::reverse);
        }
        Ok(bytes)
    }
}

/// Without the axes of one index, such as a batch of one.
pub fn squeezed(shape: &[u64]) -> Vec<u64> {
    shape.iter().copied().filter(|&side| side != 1).collect()
}

/// Leaves the file at the array, as the next does.
fn npy(file: &mut File, choice: &Choice) -> Result<Header> {
    let header =
        NpyHeader::from_reader(&mut *file).context("its .npy header is cut short or damaged")?;
    let long_sides = header.shape().iter().filter(|&&side| side > 1).count();
    ensure!(
        header.order() == Order::C || long_sides < 2,
        "it is in Fortran order; save numpy.ascontiguousarray of it"
    );
    let DType::Plain(own) = header.dtype() else { bail!("it has records, and not numbers") };
    let dtype = match (own.type_char(), own.size_field()) {
        (TypeChar::RawData, 2) if choice.pairs_are_bf16 => Dtype::BF16,
        (TypeChar::RawData, 2) => {
            bail!("it has untyped pairs of bytes; if they are bf16, pass --bf16")
        }
        (TypeChar::Bool, 1) => Dtype::BOOL,
        (TypeChar::Float, 2) => Dtype::F16,
        (TypeChar::Float, 4) => Dtype::F32,
        (TypeChar::Float, 8) => Dtype::F64,
        (TypeChar::Int, size @ (1 | 2 | 4 | 8)) => {
            [Dtype::I8, Dtype::I16, Dtype::I32, Dtype::I64][size.ilog2() as usize]
        }
        (TypeChar::Uint, size @ (1 | 2 | 4 | 8)) => {
            [Dtype::U8, Dtype::U16, Dtype::U32, Dtype::U64][size.ilog2() as usize]
        }
        _ => bail!("its type, {own}, is not one for logits, tokens or a mask"),
    };
    let (shape, is_big_endian) = (header.shape().into(), own.endianness() == Endianness::Big);
    Ok(Header { dtype, shape, is_big_endian, name: String::new(), others: Vec::new() })
}

fn safetensors(file: &mut File, choice: &Choice) -> Result<Header> {
    let mut length = [0; 8];
    file.read_exact(&mut length)?;
    let (length, mut text) = (u64::from_le_bytes(length), Vec::new());
    ensure!(
        length <= MOST_HEADER_BYTES,
        "its header claims {length} bytes, and the format allows {MOST_HEADER_BYTES}"
    );
    file.take(length).read_to_end(&mut text)?;
    let all: Metadata =
        serde_json::from_slice(&text).context("its .safetensors header is cut short or damaged")?;
    let mut others = all.offset_keys();
    let name = choice.among(&others)?.to_owned();
    others.retain(|other| *other != name);
    let tensor = all.info(&name).expect("it is one of the file's names");
    file.seek(SeekFrom::Start((8 + length).saturating_add(tensor.data_offsets.0 as u64)))?;
    let shape = tensor.shape.iter().map(|&side| side as u64).collect();
    Ok(Header { dtype: tensor.dtype, shape, is_big_endian: false, name, others })
}
