//! A token or a mask's value for each row, read from its file a window at a time.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use bytemuck::cast_slice;
use half::{bf16, f16};
use safetensors::Dtype;

use crate::array::{Array, squeezed};
use crate::choice::{Choice, Role};

/// The values that are held at once.
const WINDOW: u64 = 1 << 12;
/// Stands for each float in a mask that is neither 0 nor 1.
const NEITHER: i128 = 2;

pub struct Column {
    pub array: Array,
    role: Role,
    count: u64,
    /// The index of the first value in the window.
    start: u64,
    window: Vec<i128>,
}

impl Column {
    /// `rows` is the logits' shape, without the vocabulary.
    pub fn open(path: &Path, choice: &Choice, rows: &[u64]) -> Result<Self> {
        let (array, count) = (Array::open(path, choice)?, rows.iter().product());
        choice.check_name_is_used(&[&array])?;
        let shape = squeezed(&array.shape);
        ensure!(
            shape == squeezed(rows) || shape == [count],
            "{} has the shape {:?}, but the logits need {} for each row of {rows:?}",
            array.label,
            array.shape,
            if matches!(choice.role, Role::Mask) { "a mask's value" } else { "a token" },
        );
        let mut column = Self { array, role: choice.role, count, start: 0, window: Vec::new() };
        // A wrong type is an error even if no row turns out to need a value.
        column.load(0)?;
        Ok(column)
    }

    pub fn get(&mut self, index: u64) -> Result<i128> {
        let start = index - index % WINDOW;
        if start != self.start {
            self.load(start)?;
        }
        Ok(self.window[(index - start) as usize])
    }

    /// A mask that is added to scores has 0 for what counts, so taking any other number as true would invert it.
    pub fn is_true(&mut self, index: u64) -> Result<bool> {
        let value = self.get(index)?;
        ensure!(
            matches!(value, 0 | 1),
            "{} has neither 0 nor 1 at index {index}, but a mask must have 1 for a row that counts, and 0 for one that does not",
            self.array.label
        );
        Ok(value == 1)
    }

    fn load(&mut self, start: u64) -> Result<()> {
        let (dtype, label) = (self.array.dtype, self.array.label.clone());
        let bytes = self.array.read(start, WINDOW.min(self.count - start) as usize)?;
        macro_rules! each {
            ($type:ty, $widen:expr) => {
                Vec::from_iter(cast_slice::<u8, $type>(bytes).iter().map(|&x| $widen(x.into())))
            };
        }
        let whole = |value: i128| value;
        let flag = |value: f64| if value == 0.0 || value == 1.0 { value as i128 } else { NEITHER };
        self.window = match (dtype, self.role) {
            (Dtype::I8, _) => each!(i8, whole),
            (Dtype::I16, _) => each!(i16, whole),
            (Dtype::I32, _) => each!(i32, whole),
            (Dtype::I64, _) => each!(i64, whole),
            (Dtype::U8, _) | (Dtype::BOOL, Role::Mask) => each!(u8, whole),
            (Dtype::U16, _) => each!(u16, whole),
            (Dtype::U32, _) => each!(u32, whole),
            (Dtype::U64, _) => each!(u64, whole),
            (Dtype::F16, Role::Mask) => each!(f16, flag),
            (Dtype::BF16, Role::Mask) => each!(bf16, flag),
            (Dtype::F32, Role::Mask) => each!(f32, flag),
            (Dtype::F64, Role::Mask) => each!(f64, flag),
            (_, Role::Mask) => bail!("{label} holds {dtype}, which is no type for a mask"),
            _ => bail!("{label} holds {dtype}, but tokens must be integers"),
        };
        self.start = start;
        Ok(())
    }
}
