//! Allocation that can fail, for everything whose size grows with the length.

use alloc::vec::Vec;
use core::fmt;
use core::num::NonZeroUsize;
use core::ops::{Deref, DerefMut};

use super::Error;

/// The bytes in a cache line, and in the widest vector.
pub const CACHE_LINE: usize = 64;

/// So many bytes could not be had. Making tables can fail in no other way, and this is much less code to pass on than
/// an [`Error`] is.
#[derive(Clone, Copy, Debug)]
pub struct NoMemory(NonZeroUsize);

impl From<NoMemory> for Error {
    fn from(NoMemory(bytes): NoMemory) -> Self {
        Self::OutOfMemory { bytes: bytes.get() }
    }
}

impl fmt::Display for NoMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Error::from(*self).fmt(f)
    }
}

impl core::error::Error for NoMemory {}

/// Makes room for `more` items.
#[inline(never)]
pub fn try_reserve<X>(items: &mut Vec<X>, more: usize) -> Result<(), NoMemory> {
    let bytes = items.len().saturating_add(more).saturating_mul(size_of::<X>());
    items
        .try_reserve(more)
        .map_err(|_| NoMemory(NonZeroUsize::new(bytes).unwrap_or(NonZeroUsize::MIN)))
}

#[inline(always)]
pub fn try_push<X>(items: &mut Vec<X>, item: X) -> Result<(), NoMemory> {
    while items.len() == items.capacity() {
        try_reserve(items, 1)?;
    }
    items.push(item);
    Ok(())
}

/// A plain loop, since `extend` is unrolled and vectorised for each kind of iterator, at a kilobyte or two each.
pub fn try_extend<X>(items: &mut Vec<X>, more: impl Iterator<Item = X>) -> Result<(), NoMemory> {
    try_reserve(items, more.size_hint().0)?;
    for item in more {
        try_push(items, item)?;
    }
    Ok(())
}

/// Like `collect`, for data.
pub fn try_collect<X>(items: impl Iterator<Item = X>) -> Result<Vec<X>, NoMemory> {
    let (least, most) = items.size_hint();
    if most != Some(least) {
        return try_list(items);
    }
    // There is room for them all, so the faster loop cannot allocate.
    let mut collected = Vec::new();
    try_reserve(&mut collected, least)?;
    collected.extend(items);
    Ok(collected)
}

/// Likewise, in less machine code, which suits the many lists that tables are made of.
pub fn try_list<X>(items: impl Iterator<Item = X>) -> Result<Vec<X>, NoMemory> {
    let mut collected = Vec::new();
    try_extend(&mut collected, items)?;
    Ok(collected)
}

/// So many copies of an item.
#[inline(never)]
pub fn try_filled<X: Copy>(item: X, len: usize) -> Result<Vec<X>, NoMemory> {
    let mut items = Vec::new();
    try_reserve(&mut items, len)?;
    items.resize(len, item);
    Ok(items)
}

/// A buffer that starts on a cache line, so that no vector in it straddles two.
#[derive(Debug, Default)]
pub struct Aligned<X> {
    items: Vec<X>,
    start: usize,
}

impl<X: Copy + Default> Aligned<X> {
    /// A buffer of `len` zeros.
    #[inline(never)]
    pub fn zeros(len: usize) -> Result<Self, NoMemory> {
        if len == 0 {
            return Ok(Self::default());
        }
        let mut items = Vec::new();
        try_reserve(&mut items, len.saturating_add(CACHE_LINE / size_of::<X>()))?;
        let start = first_aligned(&items);
        items.resize(start + len, X::default());
        Ok(Self { items, start })
    }

    /// A buffer with a copy of these.
    pub fn of(items: &[X]) -> Result<Self, NoMemory> {
        let mut copy = Self::zeros(items.len())?;
        copy.copy_from_slice(items);
        Ok(copy)
    }
}

impl<X> Aligned<X> {
    /// As a slice's, without the check that making one takes.
    #[inline(always)]
    pub fn as_ptr(&self) -> *const X {
        self.items.as_ptr().wrapping_add(self.start)
    }
}

/// `Clone` has no way to fail, so like a `Vec`'s this one cannot report a lack of memory.
impl<X: Clone> Clone for Aligned<X> {
    fn clone(&self) -> Self {
        let Some(first) = self.first() else { return Self { items: Vec::new(), start: 0 } };
        let mut items = Vec::with_capacity(self.len() + CACHE_LINE / size_of::<X>());
        let start = first_aligned(&items);
        items.resize(start, first.clone());
        items.extend_from_slice(self);
        Self { items, start }
    }
}

fn first_aligned<X>(items: &[X]) -> usize {
    items.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<X>()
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
