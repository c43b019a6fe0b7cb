//! Cuts the outputs of a convolution into blocks, and carries a block's samples to and from a packed box.
//!
//! Here every stride and length of memory counts reals.
#![allow(
    unsafe_code,
    reason = "threads write interleaved blocks of one output, which may be new memory"
)]

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Range;

use smallvec::SmallVec;

use super::axis::ConvolvedAxis;
use crate::base::Real;
use crate::kernels::{Place, SumKernels};

/// One for each axis.
pub type PerAxis<X> = SmallVec<[X; 3]>;

/// The same for what is made anew for each block. Its room on the stack keeps a call from allocating.
pub type OnStack<X> = SmallVec<[X; 32]>;

/// The number of indices along an axis of a box, and the stride of each side of a copy.
pub type Side = [usize; 3];

/// Where the outputs go. Each block writes its own, and together they write them all.
#[derive(Clone, Copy)]
pub struct Outputs<'a, T> {
    start: Place<T>,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

impl<'a, T> Outputs<'a, T> {
    pub fn new(reals: &'a mut [T]) -> Self {
        Self { start: Place::new(reals.as_mut_ptr()), len: reals.len(), borrow: PhantomData }
    }

    /// In memory for samples that are made of `T`.
    pub fn unwritten<S>(samples: &'a mut [MaybeUninit<S>]) -> Self {
        let len = size_of_val(samples) / size_of::<T>();
        Self { start: Place::new(samples.as_mut_ptr().cast()), len, borrow: PhantomData }
    }

    /// The address of so many reals. Panics unless they are its own.
    #[inline]
    pub fn at(&self, first: usize, len: usize) -> *mut T {
        assert!(first <= self.len && len <= self.len - first);
        self.start.re.wrapping_add(first)
    }
}

/// An axis, as blocks divide it.
#[derive(Clone, Debug)]
pub struct Cut {
    pub axis: ConvolvedAxis,
    /// Of a box, and from one index of that to the next.
    pub len: usize,
    pub stride: usize,
    /// The index in a box of its first output, and the most that it gives.
    pub skipped: usize,
    pub kept: usize,
    /// The outputs that go `kept` at a time. Any before these make one block, and so do any after them.
    pub regular: Range<usize>,
}

/// A block, along one axis.
#[derive(Clone, Copy, Default)]
pub struct Reach {
    /// The index of its first output, and their number.
    pub output: usize,
    pub outputs: usize,
    /// The zeros before its samples, the index of the first of those, and their number.
    pub zeros: usize,
    pub sample: usize,
    pub samples: usize,
    /// The indices of its box that count.
    pub len: usize,
}

impl Cut {
    /// For boxes that give so many outputs, and have every sample of their sums.
    pub fn giving(axis: &ConvolvedAxis, kept: usize) -> Self {
        let skipped = axis.taps() - 1;
        Self {
            axis: axis.clone(),
            len: skipped + kept,
            stride: 0,
            skipped,
            kept,
            regular: 0..axis.lens[2],
        }
    }

    /// For boxes of this length, in which a sum may wrap round. If there are several, each drops a whole number of `unit`s.
    pub fn wrapping(axis: &ConvolvedAxis, len: usize, unit: usize) -> Self {
        match axis.taps() {
            2.. if len >= axis.whole() => {
                Self { len, skipped: axis.first, ..Self::giving(axis, axis.lens[2]) }
            }
            taps => {
                let skipped = Some((taps + unit - 2) & !(unit - 1))
                    .filter(|&skipped| skipped < len)
                    .unwrap_or(taps - 1);
                Self { len, skipped, ..Self::giving(axis, len - skipped) }
            }
        }
    }

    pub fn blocks(&self) -> usize {
        let ends =
            usize::from(self.regular.start > 0) + usize::from(self.regular.end < self.axis.lens[2]);
        self.regular.len().div_ceil(self.kept) + ends
    }

    #[inline]
    fn reach(&self, index: usize, wraps: bool) -> Reach {
        let (Self { axis, skipped, kept, .. }, Range { start, end }) = (self, self.regular.clone());
        let outputs =
            match index.checked_sub(usize::from(start > 0)).map(|index| start + index * kept) {
                None => 0..start,
                Some(first) if first < end => first..end.min(first + kept),
                Some(_) => end..axis.lens[2],
            };
        let (place, len) =
            (axis.place(outputs.start), if wraps { self.len } else { skipped + outputs.len() });
        let (zeros, sample) = (skipped.saturating_sub(place), place.saturating_sub(*skipped));
        let samples = (axis.lens[0] - sample).min(len - zeros);
        Reach { output: outputs.start, outputs: outputs.len(), zeros, sample, samples, len }
    }
}

pub struct Cuts<T: 'static> {
    pub kernels: &'static dyn SumKernels<T>,
    pub all: PerAxis<Cut>,
    /// The reals at each index of a box, and in all of it.
    pub element: usize,
    pub box_len: usize,
    /// Whether sums wrap round a box, so that all of it counts.
    wraps: bool,
    /// The blocks of one array. Each run of `members` differ only in their kernels.
    pub count: usize,
    pub members: usize,
    /// The reals in a signal, and in an output.
    lens: [usize; 2],
}

/// One block of one array.
#[derive(Default)]
pub struct Block {
    pub reaches: OnStack<Reach>,
    /// The reals before its first sample, before that in its box, and before its first output.
    pub sample: usize,
    pub zeros: usize,
    pub output: usize,
    /// The number of its kernel, among those of the paired axes.
    pub kernel: usize,
    /// Whether it needs no zeros.
    pub is_inside: bool,
}

impl<T: Real> Cuts<T> {
    pub fn new(
        kernels: &'static dyn SumKernels<T>,
        mut all: PerAxis<Cut>,
        element: usize,
        wraps: bool,
    ) -> Self {
        let box_len = all.iter_mut().rfold(element, |stride, cut| {
            cut.stride = stride;
            stride.saturating_mul(cut.len)
        });
        let count = all.iter().map(Cut::blocks).product();
        let members = all.iter().filter(|cut| cut.axis.is_bank()).map(Cut::blocks).product();
        let lens = [0, 2].map(|array| all[0].axis.lens[array] * all[0].axis.strides[array]);
        Self { kernels, all, element, box_len, wraps, count, members, lens }
    }

    /// The blocks of these signals.
    pub fn blocks(&self, signals: &[T]) -> usize {
        signals.len() / self.lens[0] * self.count
    }

    /// Where each of the paired axes' kernels starts, in the order of their numbers.
    pub fn kernel_starts(&self) -> impl ExactSizeIterator<Item = usize> {
        let paired = || self.all.iter().map(|cut| &cut.axis).filter(|axis| axis.is_paired);
        (0..paired().map(|axis| axis.lens[1]).product()).map(move |number: usize| {
            let step = |(start, left), axis: &ConvolvedAxis| {
                (start + left % axis.lens[1] * axis.strides[1], left / axis.lens[1])
            };
            paired().rfold((0, number), step).0
        })
    }

    /// Makes `block` the one of that number, which is reused because it is slow to move.
    #[inline]
    pub fn find(&self, number: usize, block: &mut Block) {
        let mut left = if self.members == 1 {
            [number, 0]
        } else {
            [number / self.members, number % self.members]
        };
        while block.reaches.len() < self.all.len() {
            block.reaches.push(Reach::default());
        }
        let (mut starts, mut kernel, mut kernels, mut is_inside) = ([0; 3], 0, 1, true);
        for (cut @ Cut { axis, .. }, reach) in self.all.iter().zip(&mut block.reaches).rev() {
            let (left, blocks) = (&mut left[usize::from(axis.is_bank())], cut.blocks());
            let index;
            (index, *left) =
                if *left < blocks { (*left, 0) } else { (*left % blocks, *left / blocks) };
            *reach = cut.reach(index, self.wraps);
            starts[0] += reach.sample * axis.strides[0];
            starts[1] += reach.zeros * cut.stride;
            starts[2] += reach.output * axis.strides[2];
            is_inside &= reach.samples == reach.len;
            if axis.is_paired {
                (kernel, kernels) = (kernel + index * kernels, kernels * blocks);
            }
        }
        (block.sample, block.output) =
            (starts[0] + left[0] * self.lens[0], starts[2] + left[0] * self.lens[1]);
        (block.zeros, block.kernel, block.is_inside) = (starts[1], kernel, is_inside);
    }

    #[inline(always)]
    pub fn sides(&self, block: &Block, side: impl Fn(&Cut, &Reach) -> Side) -> OnStack<Side> {
        let mut sides = OnStack::new();
        self.all.iter().zip(&block.reaches).for_each(|(cut, reach)| sides.push(side(cut, reach)));
        sides
    }

    /// Fills a box with the block's samples, and with zeros beyond the signal's ends.
    pub fn gather(&self, block: &Block, signals: &[T], to: &mut [T]) {
        let to = Outputs::new(to);
        // SAFETY: the box is borrowed here alone.
        unsafe {
            if !block.is_inside {
                self.copy(
                    &mut self.sides(block, |cut, reach| [reach.len, cut.stride, cut.stride]),
                    None,
                    to,
                    0,
                );
            }
            let sides = &mut self
                .sides(block, |cut, reach| [reach.samples, cut.axis.strides[0], cut.stride]);
            self.copy(sides, Some(&signals[block.sample..]), to, block.zeros);
        }
    }

    /// Copies out the block's outputs, from a box that starts with the first.
    ///
    /// # Safety
    /// Nothing else may use those outputs.
    pub unsafe fn scatter(&self, block: &Block, from: &[T], to: Outputs<'_, T>) {
        let sides =
            &mut self.sides(block, |cut, reach| [reach.outputs, cut.stride, cut.axis.strides[2]]);
        // SAFETY: that is the condition above.
        unsafe { self.copy(sides, Some(from), to, block.output) }
    }

    /// Copies a box of elements, or clears it. Panics unless it is within both sides.
    ///
    /// # Safety
    /// Nothing else may use what it writes.
    pub unsafe fn copy(
        &self,
        sides: &mut OnStack<Side>,
        from: Option<&[T]>,
        to: Outputs<'_, T>,
        first: usize,
    ) {
        sides.retain(|side| side[0] > 1);
        let mut width = self.element;
        while let Some(&[count, step, to_step]) = sides.last()
            && [step, to_step] == [width; 2]
        {
            width *= count;
            sides.pop();
        }
        let extent =
            |side: usize| sides.iter().fold(width, |sum, own| sum + (own[0] - 1) * own[side]);
        let (from, to) = (from.map(|from| from[..extent(1)].as_ptr()), to.at(first, extent(2)));
        let runs = sides.pop().unwrap_or([1, 0, 0]);
        // SAFETY: both sides were just checked.
        each_index(sides, [0; 2], &mut |[at, to_at]| unsafe {
            self.kernels.copy_runs(from.map(|from| from.add(at)), to.add(to_at), runs, width)
        });
    }
}

/// Visits each index of a box, as its place on both sides.
pub fn each_index(sides: &[Side], starts: [usize; 2], visit: &mut impl FnMut([usize; 2])) {
    let Some((&[count, step, to_step], inner)) = sides.split_first() else { return visit(starts) };
    (0..count).for_each(|index| {
        each_index(inner, [starts[0] + index * step, starts[1] + index * to_step], visit)
    });
}
