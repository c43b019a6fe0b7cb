//! Rows of logits of any types, as inputs of one precision.

use std::ops::Range;

use super::block::Block;
use super::{Kernel, Source, Total, threads};
use crate::input::{Input, common_length};
use crate::logit::{Logits, Rooms, pieces};
use crate::simd::isa::Job;
use crate::{Error, Float};

/// `M` rows of the same length, which is not 0.
#[derive(Clone, Copy)]
pub struct Staged<'a, const M: usize> {
    pub rows: [Logits<'a>; M],
    /// Whether they are taken in `f64`.
    pub is_wide: bool,
    /// If there is a temperature: each row's maximum, which is subtracted first, and that.
    cooling: Option<([f64; M], f64)>,
}

impl<'a, const M: usize> Staged<'a, M> {
    pub fn new(rows: [Logits<'a>; M]) -> Result<Self, Error> {
        common_length(rows.map(Logits::len))?;
        Ok(Self {
            rows,
            is_wide: rows.iter().any(|row| matches!(row, Logits::F64(_))),
            cooling: None,
        })
    }

    /// The same at a temperature, with the maxima that they then have.
    pub fn cooled(self, maxima: [f64; M], temperature: f64) -> (Self, [f64; M]) {
        match temperature {
            1.0 => (self, maxima),
            _ => (Self { is_wide: true, cooling: Some((maxima, temperature)), ..self }, [0.0; M]),
        }
    }

    pub fn len(self) -> usize {
        self.rows[0].len()
    }

    #[inline]
    fn value(self, row: usize, index: usize) -> f64 {
        match (self.rows[row].get(index), self.cooling) {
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
        if self.cooling.is_none() && own.iter().all(|slice| !slice.is_empty()) {
            return visit(T::kl_erase(own), range.start);
        }
        let mut rooms = Rooms::NEW;
        let mut rooms = rooms.split();
        pieces(range).try_for_each(|piece| {
            let mut rooms = rooms.iter_mut();
            let slices = std::array::from_fn(|row| {
                let room = rooms.next().expect("there are at most two rows");
                if self.cooling.is_none() {
                    return self.rows[row].part(piece.clone()).widened(room);
                }
                let room = room.take::<T>(piece.len());
                room.iter_mut()
                    .zip(piece.clone())
                    .for_each(|(to, index)| *to = T::kl_round(self.value(row, index)));
                room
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
            |input, _| Block { kernel, input, range: 0..input.len() }.dispatch(),
            Total::merge_each,
        )
    }
}
