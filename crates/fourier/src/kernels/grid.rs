//! A view of the caller's data as neighbouring columns of a row-major array.

use core::marker::PhantomData;

use super::Element;

/// Neighbouring columns. Unlike a slice, it claims nothing between one row's part and the next's,
/// so threads can work side by side on one array.
#[derive(Clone, Copy)]
pub struct Grid<'a, T> {
    start: *const T,
    /// In reals.
    stride: usize,
    height: usize,
    width: usize,
    element: Element,
    borrow: PhantomData<&'a [T]>,
}

/// Columns that may be written.
pub struct GridMut<'a, T>(Grid<'a, T>, PhantomData<&'a mut [T]>);

// SAFETY: a grid is a shared borrow of its elements, and a `GridMut` a unique one.
unsafe impl<T: Sync> Send for Grid<'_, T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for Grid<'_, T> {}

impl<'a, T> Grid<'a, T> {
    /// All the columns. Panics unless `data` is that many elements.
    pub fn new(data: &'a [T], element: Element, height: usize, width: usize) -> Self {
        Self::at(data.as_ptr(), data.len(), element, height, width)
    }

    #[inline(always)]
    fn at(start: *const T, len: usize, element: Element, height: usize, width: usize) -> Self {
        let stride = width.saturating_mul(element.reals());
        assert!(stride.checked_mul(height) == Some(len));
        Self { start, stride, height, width, element, borrow: PhantomData }
    }

    /// At most `width` columns, from number `first` on.
    #[inline]
    pub fn columns(self, first: usize, width: usize) -> Self {
        assert!(first <= self.width);
        let start = self.start.wrapping_add(first * self.element.reals());
        Self { start, width: width.min(self.width - first), ..self }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub(super) fn height(&self) -> usize {
        self.height
    }

    /// Whether it is `lanes` complex columns of that height.
    pub(super) fn is_strip(&self, height: usize, lanes: usize) -> bool {
        (self.element, self.height, self.width) == (Element::Complex, height, lanes)
    }

    pub(super) fn stride(&self) -> usize {
        self.stride
    }

    pub(super) fn element(&self) -> Element {
        self.element
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> *const T {
        self.start.wrapping_add(row.wrapping_mul(self.stride))
    }
}

impl<'a, T: Copy> GridMut<'a, T> {
    /// As [`Grid::new`].
    pub fn new(data: &'a mut [T], element: Element, height: usize, width: usize) -> Self {
        Self(Grid::at(data.as_mut_ptr(), data.len(), element, height, width), PhantomData)
    }

    pub fn reading(&self) -> Grid<'_, T> {
        self.0
    }

    /// As [`Grid::columns`].
    pub fn columns(&mut self, first: usize, width: usize) -> GridMut<'_, T> {
        GridMut(self.0.columns(first, width), PhantomData)
    }

    /// Cuts it into bands of `width` columns, each with the number of its first. The last band
    /// also takes what is left, if that is less than `least`.
    pub fn bands(self, width: usize, least: usize) -> impl Iterator<Item = (usize, Self)> {
        let (all, mut first) = (self.0, 0);
        core::iter::from_fn(move || {
            let left = all.width - first;
            let band =
                all.columns(first, if left.saturating_sub(width) < least { left } else { width });
            first += band.width;
            (band.width > 0).then(|| (first - band.width, Self(band, PhantomData)))
        })
    }
}
