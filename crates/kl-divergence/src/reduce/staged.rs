//! Rows of any types, or columns, as inputs of one precision.

use std::ops::Range;

use super::block::Block;
use super::{Kernel, Source, Total, threads};
use crate::input::{Input, common_length};
use crate::logit::{Logits, PIECE, Rooms};
use crate::simd::isa::Job;
use crate::{Error, Float};

/// `M` rows of the same length, which is not 0.
#[derive(Clone, Copy)]
pub struct Staged<'a, const M: usize> {
    pub rows: [Logits<'a>; M],
    /// From one value of each to the next.
    steps: [usize; M],
    /// Whether they are taken in `f64`.
    pub is_wide: bool,
    /// If there is a temperature: each row's maximum, which is subtracted first, and that.
    cooling: Option<([f64; M], f64)>,
}

impl<'a, const M: usize> Staged<'a, M> {
    pub fn new(rows: [Logits<'a>; M]) -> Result<Self, Error> {
        common_length(rows.map(Logits::len))?;
        Ok(Self::spaced(rows, [1; M]))
    }

    /// Every so many values of each slice, which ends with the last of them.
    #[inline]
    pub fn spaced(rows: [Logits<'a>; M], steps: [usize; M]) -> Self {
        let is_wide = rows.iter().any(|row| matches!(row, Logits::F64(_)));
        Self { rows, steps, is_wide, cooling: None }
    }

    /// The first argument alone.
    pub fn first(self) -> Staged<'a, 1> {
        Staged::spaced([self.rows[0]], [self.steps[0]])
    }

    /// The same at a temperature, with the maxima that they then have.
    pub fn cooled(self, maxima: [f64; M], temperature: f64) -> (Self, [f64; M]) {
        match temperature {
            1.0 => (self, maxima),
            _ => (Self { is_wide: true, cooling: Some((maxima, temperature)), ..self }, [0.0; M]),
        }
    }

    pub fn is_contiguous(self) -> bool {
        self.steps == [1; M]
    }

    pub fn len(self) -> usize {
        match self.steps[0] {
            1 => self.rows[0].len(),
            step => self.rows[0].len().div_ceil(step),
        }
    }

    #[inline]
    fn value(self, row: usize, index: usize) -> f64 {
        match (self.rows[row].get(index * self.steps[row]), self.cooling) {
            // What was possible stays so.
            (logit, Some((maxima, temperature))) if logit.is_finite() => {
                ((logit - maxima[row]) / temperature).max(f64::MIN)
            }
            (logit, _) => logit,
        }
    }

    /// For the rare paths that need no speed.
    pub fn values(self) -> impl Iterator<Item = [f64; M]> {
        (0..self.len()).map(move |index| std::array::from_fn(|row| self.value(row, index)))
    }

    /// Applies `work` to each part and its place in the row, and merges the results in order.
    pub fn fold<R: Copy + Send + Sync>(
        self,
        nothing: R,
        work: impl Fn(Input<M>, usize) -> Result<R, Error> + Sync,
        merge: impl Fn(&mut R, R) + Sync,
    ) -> Result<R, Error> {
        let block = |range| {
            let mut result = nothing;
            let visit = &mut |input: Input<M>, start| {
                work(input, start).map(|part| merge(&mut result, part))
            };
            if self.is_wide {
                self.parts::<f64>(range, visit)
            } else {
                self.parts::<f32>(range, visit)
            }?;
            Ok(result)
        };
        let mut result = nothing;
        threads::map_blocks(self.len(), block, |block| merge(&mut result, block)).map(|()| result)
    }

    /// Not inlined, or the rooms of both precisions could be in one frame, beneath those of the caller.
    #[inline(never)]
    fn parts<T: Float>(
        self,
        range: Range<usize>,
        visit: &mut dyn FnMut(Input<M>, usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let own = self.rows.map(|row| T::kl_borrow(row.part(range.clone())).unwrap_or_default());
        let is_plain = self.cooling.is_none() && self.is_contiguous();
        if is_plain && own.iter().all(|slice| !slice.is_empty()) {
            return visit(T::kl_erase(own), range.start);
        }
        // A kernel's own buffers go beneath these on the stack, so it takes half a piece at a time.
        const PART: usize = PIECE / 2;
        let mut rooms = Rooms::<{ PART * size_of::<f64>() }>::NEW;
        let mut rooms = rooms.split();
        range.clone().step_by(PART).try_for_each(|start| {
            let piece = start..range.end.min(start + PART);
            let mut rooms = rooms.iter_mut();
            let slices = std::array::from_fn(|row| {
                let room = rooms.next().expect("there are at most two rows");
                let room = room.take::<T>(piece.len());
                if is_plain {
                    self.rows[row].part(piece.clone()).widen_any(T::kl_erase_mut(room));
                } else {
                    let values = piece.clone().map(|index| T::kl_round(self.value(row, index)));
                    room.iter_mut().zip(values).for_each(|(to, value)| *to = value);
                }
                &*room
            });
            visit(T::kl_erase(slices), piece.start)
        })
    }
}

impl<const M: usize> Source<M> for Staged<'_, M> {
    fn is_f32(self) -> bool {
        !self.is_wide
    }

    fn sum<K: Kernel<M, N, P>, const N: usize, const P: usize>(
        self,
        kernel: &K,
    ) -> Result<[Total; N], Error> {
        self.fold(
            [Total::default(); N],
            |input, start| {
                let block = Block { kernel, input, range: 0..input.len() };
                block.dispatch().map_err(|error| error.moved_by(start))
            },
            Total::merge_each,
        )
    }
}
