//! Unchecked access to the slots of a tile.

use core::marker::PhantomData;

use crate::simd::{ComplexVector, Vector, unroll};

/// A borrowed tile, whose length was checked once.
#[derive(Clone, Copy)]
pub struct Tile<'a, V: Vector> {
    pub token: V::Token,
    start: *mut V::Real,
    borrow: PhantomData<&'a [V::Real]>,
}

impl<'a, V: Vector> Tile<'a, V> {
    /// Panics unless `tile` has `span` slots. Nothing may be stored through the result.
    #[inline(always)]
    pub fn for_reading(token: V::Token, tile: &'a [V::Real], span: usize) -> Self {
        assert!(span <= tile.len() / (2 * V::LANES));
        Self { token, start: tile.as_ptr().cast_mut(), borrow: PhantomData }
    }

    /// Panics unless `tile` has `span` slots.
    #[inline(always)]
    pub fn for_writing(token: V::Token, tile: &'a mut [V::Real], span: usize) -> Self {
        assert!(span <= tile.len() / (2 * V::LANES));
        Self { token, start: tile.as_mut_ptr(), borrow: PhantomData }
    }

    /// What is left of it after so many slots.
    #[inline(always)]
    pub fn skip(self, slots: usize) -> Self {
        Self { start: self.address(slots), ..self }
    }

    /// The real parts of a slot. The imaginary parts follow them.
    #[inline(always)]
    pub fn address(self, slot: usize) -> *mut V::Real {
        self.start.wrapping_add(slot * 2 * V::LANES)
    }

    /// # Safety
    /// The slot must be within the span.
    #[inline(always)]
    pub unsafe fn load(self, slot: usize) -> ComplexVector<V> {
        // SAFETY: the constructor checked the span.
        unsafe { ComplexVector::load_split(self.token, self.address(slot)) }
    }

    /// # Safety
    /// The slot must be within the span, and the tile made for writing.
    #[inline(always)]
    pub unsafe fn store(self, slot: usize, value: ComplexVector<V>) {
        // SAFETY: the constructor checked the span.
        unsafe { value.store_split(self.address(slot)) }
    }

    /// # Safety
    /// As for [`Tile::load`], for `R` slots, `stride` apart.
    #[inline(always)]
    pub unsafe fn load_legs<const R: usize>(
        self,
        slot: usize,
        stride: usize,
    ) -> [ComplexVector<V>; R] {
        let mut legs = [ComplexVector::zero(self.token); R];
        let leg_at = self.legs(slot, stride);
        // SAFETY: the caller's slots.
        unroll!(leg in 0..R => legs[leg] = unsafe { ComplexVector::load_split(self.token, leg_at(leg)) });
        legs
    }

    /// # Safety
    /// As for [`Tile::store`], for `R` slots, `stride` apart.
    #[inline(always)]
    pub unsafe fn store_legs<const R: usize>(
        self,
        slot: usize,
        stride: usize,
        legs: [ComplexVector<V>; R],
    ) {
        let leg_at = self.legs(slot, stride);
        // SAFETY: the caller's slots.
        unroll!(leg in 0..R => unsafe { legs[leg].store_split(leg_at(leg)) });
    }

    /// The address of each leg, as an offset from the first that a loop over sites can keep.
    #[inline(always)]
    fn legs(self, slot: usize, stride: usize) -> impl Fn(usize) -> *mut V::Real {
        let (first, step) = (self.address(slot), stride * 2 * size_of::<V>());
        move |leg| first.wrapping_byte_add(leg * step)
    }
}
