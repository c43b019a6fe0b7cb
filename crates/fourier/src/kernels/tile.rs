//! Unchecked access to the slots of a tile.
//!
//! Slot s is the 2L reals from 2Ls on: L real parts, and then L imaginary parts.

use crate::simd::{ComplexVector, Vector};

/// The address of a tile, or of any table of split vectors.
#[derive(Clone, Copy)]
pub struct Tile<V: Vector> {
    pub token: V::Token,
    start: *mut V::Real,
}

impl<V: Vector> Tile<V> {
    /// The reals in a slot.
    pub const SLOT: usize = 2 * V::LANES;

    #[inline(always)]
    pub fn at(token: V::Token, start: *const V::Real) -> Self {
        Self { token, start: start.cast_mut() }
    }

    /// Panics unless the slice has `span` slots. It may be stored to only if the slice is from a `&mut`.
    #[inline(always)]
    pub fn checked(token: V::Token, tile: *const [V::Real], span: usize) -> Self {
        assert!(span <= tile.len() / Self::SLOT);
        Self::at(token, tile.cast())
    }

    /// What is left of it after so many slots.
    #[inline(always)]
    pub fn skip(self, slots: usize) -> Self {
        Self { start: self.address(slots), ..self }
    }

    /// The real parts of a slot. The imaginary parts follow them.
    #[inline(always)]
    pub fn address(self, slot: usize) -> *mut V::Real {
        self.start.wrapping_add(slot * Self::SLOT)
    }

    /// # Safety
    /// The slot must be readable.
    #[inline(always)]
    pub unsafe fn load(self, slot: usize) -> ComplexVector<V> {
        // SAFETY: that is the condition above.
        unsafe { ComplexVector::load_split(self.token, self.address(slot)) }
    }

    /// # Safety
    /// The slot must be writable.
    #[inline(always)]
    pub unsafe fn store(self, slot: usize, value: ComplexVector<V>) {
        // SAFETY: that is the condition above.
        unsafe { value.store_split(self.address(slot)) }
    }
}
