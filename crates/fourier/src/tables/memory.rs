//! Allocation that fails with an [`Error`], for everything whose size grows with the length.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use crate::Error;
use crate::simd::LINE_BYTES;

/// Makes room for `more` items.
pub fn try_reserve<X>(items: &mut Vec<X>, more: usize) -> Result<(), Error> {
    let bytes = items.len().saturating_add(more).saturating_mul(size_of::<X>());
    items.try_reserve(more).map_err(|_| Error::OutOfMemory { bytes })
}

pub fn try_extend<X>(items: &mut Vec<X>, mut more: impl Iterator<Item = X>) -> Result<(), Error> {
    try_reserve(items, more.size_hint().0)?;
    more.try_for_each(|item| {
        if items.len() == items.capacity() {
            try_reserve(items, 1)?;
        }
        items.push(item);
        Ok(())
    })
}

/// Like `collect`.
pub fn try_collect<X>(items: impl Iterator<Item = X>) -> Result<Vec<X>, Error> {
    let mut collected = Vec::new();
    try_extend(&mut collected, items)?;
    Ok(collected)
}

/// A buffer that starts on a cache line, so that no vector in it straddles two.
#[derive(Debug, Default)]
pub struct Aligned<X> {
    items: Vec<X>,
    start: usize,
}

impl<X: Copy + Default> Aligned<X> {
    /// A buffer of `len` zeros.
    pub fn zeros(len: usize) -> Result<Self, Error> {
        if len == 0 {
            return Ok(Self::default());
        }
        let mut items = Vec::new();
        try_reserve(&mut items, len.saturating_add(LINE_BYTES / size_of::<X>()))?;
        let start = (items.as_ptr() as usize).wrapping_neg() % LINE_BYTES / size_of::<X>();
        items.resize(start + len, X::default());
        Ok(Self { items, start })
    }
}

impl<X: Copy + Default> Clone for Aligned<X> {
    fn clone(&self) -> Self {
        let mut copy = Self::zeros(self.len()).expect("there is memory for a clone");
        copy.copy_from_slice(self);
        copy
    }
}

impl<X> Deref for Aligned<X> {
    type Target = [X];

    fn deref(&self) -> &[X] {
        &self.items[self.start..]
    }
}

impl<X> DerefMut for Aligned<X> {
    fn deref_mut(&mut self) -> &mut [X] {
        &mut self.items[self.start..]
    }
}
