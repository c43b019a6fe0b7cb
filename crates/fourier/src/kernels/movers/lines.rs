//! Where the lines of a transform are read and written, as plain values.
//!
//! Channels, padding, windows and split parts are all data here, so none needs a kernel of its own. Unlike a slice,
//! these claim nothing between their elements, so threads can work side by side on one array.

use core::marker::PhantomData;
use core::ops::Deref;
use core::slice::{from_raw_parts, from_raw_parts_mut};

use crate::base::Form;

/// The address of an element.
#[derive(Clone, Copy, Debug)]
pub struct Place<T> {
    pub re: *mut T,
    /// Only [`Form::Split`] has a use for it.
    pub im: *mut T,
}

// SAFETY: it is only an address. Every use of one is unsafe, and says why no threads collide.
unsafe impl<T: Sync> Sync for Place<T> {}
// SAFETY: as for `Sync`.
unsafe impl<T: Sync> Send for Place<T> {}

impl<T> Place<T> {
    #[inline]
    pub fn new(start: *const T) -> Self {
        Self::split(start.cast_mut(), start.cast_mut())
    }

    #[inline]
    pub fn split(re: *mut T, im: *mut T) -> Self {
        Self { re, im }
    }

    #[inline]
    pub fn moved(self, reals: isize) -> Self {
        Self { re: self.re.wrapping_offset(reals), im: self.im.wrapping_offset(reals) }
    }
}

/// `count` lines of `len` elements. Steps are in reals.
#[derive(Clone, Copy, Debug)]
pub struct Lines<'a, T> {
    pub first: Place<T>,
    pub form: Form,
    /// A transform takes any further elements to be zero, and drops any further outputs.
    pub len: usize,
    /// From one element to the next.
    pub step: isize,
    pub count: usize,
    /// From one line to the next.
    pub lane_step: isize,
    /// What multiplies each element of a line of reals, or none if nothing does.
    pub weights: &'a [T],
}

impl<'a, T: Copy> Lines<'a, T> {
    /// One row after another.
    #[inline]
    pub fn rows(first: *const T, form: Form, len: usize, count: usize) -> Self {
        let (first, step) = (Place::new(first), form.unit_stride());
        Self { first, form, len, step, count, lane_step: step * len as isize, weights: &[] }
    }

    /// The columns of a packed complex matrix.
    #[inline]
    pub fn columns(first: *const T, height: usize, width: usize) -> Self {
        Self {
            step: 2 * width as isize,
            lane_step: 2,
            ..Self::rows(first, Form::Interleaved, height, width)
        }
    }

    /// At most `count` lines, from number `first` on. Panics if that is none.
    #[inline]
    pub fn some(&self, first: usize, count: usize) -> Self {
        assert!(first < self.count && count > 0);
        let moved = self.first.moved(self.lane_step.wrapping_mul(first as isize));
        Self { first: moved, count: count.min(self.count - first), ..*self }
    }

    /// Whether a kernel can take the elements as they are, with no mover.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.form != Form::Split && self.weights.is_empty()
    }

    /// Whether each line's elements are side by side.
    #[inline]
    pub fn are_rows(&self) -> bool {
        self.step == self.form.unit_stride()
    }

    /// Whether the lines are side by side.
    #[inline]
    pub fn are_neighbours(&self) -> bool {
        self.lane_step == self.form.unit_stride()
    }

    /// The reals in a line, if its elements are side by side. For split parts, those of one part.
    #[inline]
    pub fn reals(&self) -> usize {
        self.len * self.form.unit_stride() as usize
    }
}

/// Lines that may be read.
#[derive(Clone, Copy)]
pub struct Source<'a, T>(Lines<'a, T>);

/// Lines that may be written, by nothing else.
pub struct Sink<'a, T>(Lines<'a, T>, PhantomData<&'a mut [T]>);

impl<'a, T> Deref for Source<'a, T> {
    type Target = Lines<'a, T>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'a, T> Deref for Sink<'a, T> {
    type Target = Lines<'a, T>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'a, T: Copy> Source<'a, T> {
    /// The columns of a packed complex matrix. Panics unless `data` is one of that height.
    pub fn columns(data: &'a [T], height: usize, width: usize) -> Self {
        assert!(width.checked_mul(2 * height) == Some(data.len()) && !data.is_empty());
        Self(Lines::columns(data.as_ptr(), height, width))
    }

    /// As [`Lines::some`].
    pub fn some(&self, first: usize, count: usize) -> Self {
        Self(self.0.some(first, count))
    }
}

impl<'a, T: Copy> Sink<'a, T> {
    /// As [`Source::columns`].
    pub fn columns(data: &'a mut [T], height: usize, width: usize) -> Self {
        assert!(width.checked_mul(2 * height) == Some(data.len()) && !data.is_empty());
        Self(Lines::columns(data.as_mut_ptr(), height, width), PhantomData)
    }

    /// Cuts it as [`bands`] does, and gives each with the number of its first line.
    pub fn bands(self, width: usize, least: usize) -> impl Iterator<Item = (usize, Self)> {
        let all = self.0;
        bands(all.count, width, least)
            .map(move |(first, count)| (first, Self(all.some(first, count), PhantomData)))
    }
}

/// Some lines on their way from a source to a sink. Each may be written where it was read, but over no other.
pub struct Transfer<'a, T> {
    source: Source<'a, T>,
    sink: Sink<'a, T>,
}

impl<'a, T: Copy> Transfer<'a, T> {
    /// Panics unless both have the same number of lines, and there are some.
    ///
    /// # Safety
    /// The source's elements must be readable. The sink's must be distinct and writable, and be left to the result
    /// while that lives. Each line of the sink must be apart from all of the source's, or else start where its own
    /// does, which must then be writable too.
    #[inline]
    pub unsafe fn new(source: Lines<'a, T>, sink: Lines<'a, T>) -> Self {
        assert!(source.count == sink.count && sink.count > 0);
        Self { source: Source(source), sink: Sink(sink, PhantomData) }
    }

    /// As [`Source::columns`], in place if there is no `input`.
    pub fn columns(
        input: Option<&'a [T]>,
        output: &'a mut [T],
        height: usize,
        width: usize,
    ) -> Self {
        let sink = Sink::columns(output, height, width);
        Self {
            source: input.map_or(Source(sink.0), |input| Source::columns(input, height, width)),
            sink,
        }
    }

    /// One row of each form, in place if there is no `input`.
    #[inline]
    pub fn row(input: Option<&'a [T]>, output: &'a mut [T], forms: [Form; 2]) -> Self {
        let row = |start: *const T, reals: usize, form: Form| {
            Lines::rows(start, form, reals / form.unit_stride() as usize, 1)
        };
        let sink = row(output.as_mut_ptr(), output.len(), forms[1]);
        let source = input.map_or(sink, |input| row(input.as_ptr(), input.len(), forms[0]));
        Self { source: Source(source), sink: Sink(sink, PhantomData) }
    }

    /// Any separate input, and the output, if they are plain rows with no gaps. In place, the output is the longer
    /// of the two.
    #[inline]
    pub fn as_slices(&mut self) -> Option<(Option<&[T]>, &mut [T])> {
        let reals = |side: &Lines<'_, T>| {
            let is_packed = side.is_plain()
                && side.are_rows()
                && (side.count == 1 || side.lane_step == side.reals() as isize);
            is_packed.then(|| side.count * side.reals())
        };
        let [from, to] = [self.source.first.re, self.sink.first.re];
        let [input, output] = [reals(&self.source)?, reals(&self.sink)?];
        // SAFETY: these are just its elements, and in place only one slice is made.
        Some(unsafe {
            match from == to {
                true => (None, from_raw_parts_mut(to, input.max(output))),
                false => (Some(from_raw_parts(from, input)), from_raw_parts_mut(to, output)),
            }
        })
    }

    #[inline]
    pub fn source(&self) -> &Source<'a, T> {
        &self.source
    }

    #[inline]
    pub fn sink(&self) -> &Sink<'a, T> {
        &self.sink
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.sink.count
    }

    /// As [`Lines::some`].
    #[inline]
    pub fn some(&mut self, first: usize, count: usize) -> Transfer<'_, T> {
        self.part(first, count)
    }

    /// Cuts it as [`bands`] does.
    pub fn bands(self, width: usize, least: usize) -> impl Iterator<Item = Self> {
        bands(self.count(), width, least).map(move |(first, count)| self.part(first, count))
    }

    #[inline]
    fn part(&self, first: usize, count: usize) -> Self {
        Self {
            source: self.source.some(first, count),
            sink: Sink(self.sink.some(first, count), PhantomData),
        }
    }
}

/// Cuts `count` lines into bands of `width`, and gives the first line and the count of each. The last band also takes
/// what is left, if that is fewer than `least`.
#[inline]
pub fn bands(count: usize, width: usize, least: usize) -> impl Iterator<Item = (usize, usize)> {
    let mut next = 0;
    core::iter::from_fn(move || {
        let (first, left) = (next, Some(count - next).filter(|&left| left > 0)?);
        next += if left.saturating_sub(width) < least.max(1) { left } else { width };
        Some((first, next - first))
    })
    // So that no more threads are woken than there can be bands.
    .take(if count <= width { 1 } else { (count >> width.ilog2()) + 1 })
}

#[test]
fn no_source_is_empty() {
    use std::panic::catch_unwind;
    let source = Source::columns(&[0.0; 12], 2, 3);
    assert_eq!(source.some(2, 5).count, 1);
    assert!(
        catch_unwind(|| source.some(3, 1)).is_err() && catch_unwind(|| source.some(0, 0)).is_err()
    );
    assert!(catch_unwind(|| Source::<f32>::columns(&[], 5, 0)).is_err());
}
