//! Where many distributions are, with their type as data.

use std::ops::Range;

use crate::logit::Logits;
use crate::reduce::Staged;
use crate::{Error, Logit, Rows};

/// `M` arguments, each of `count` distributions of `len` values.
#[derive(Clone, Copy)]
pub struct Many<'a, const M: usize> {
    /// Each starts with its first distribution.
    pub values: [Logits<'a>; M],
    /// From one row of each matrix to the next. It is 0 for one row that stands for all.
    pub strides: [usize; M],
    pub count: usize,
    /// The count of all that these are a part of. It chooses the method, so that equal rows get equal results.
    pub whole: usize,
    pub len: usize,
    /// Whether a distribution is a column, and not a row.
    pub is_down: bool,
}

impl<'a> Many<'a, 1> {
    pub fn one<T: Logit>(rows: Rows<'a, T>) -> Self {
        let (values, stride) = rows.parts();
        let (count, len) = (rows.count(), rows.row_len());
        Self {
            values: [T::kl_logits(values)],
            strides: [stride],
            count,
            whole: count,
            len,
            is_down: false,
        }
    }

    /// The row of this index, `count` times over.
    pub fn repeated(self, index: usize, count: usize) -> Self {
        Self { strides: [0], count, whole: count, ..self.part(index..index + 1) }
    }

    /// Refuses a second argument of another shape.
    pub fn and(self, other: Self) -> Result<Many<'a, 2>, Error> {
        let Self { values: [values], strides: [stride], count, whole, len, is_down } = self;
        if len != other.len {
            return Err(Error::UnequalLengths { first: len, second: other.len });
        }
        if count != other.count {
            return Err(Error::UnequalRows { first: count, second: other.count });
        }
        let (values, strides) = ([values, other.values[0]], [stride, other.strides[0]]);
        Ok(Many { values, strides, count, whole: whole.max(other.whole), len, is_down })
    }
}

impl<'a> Many<'a, 2> {
    pub fn two<A: Logit, B: Logit>(a: Rows<'a, A>, b: Rows<'a, B>) -> Result<Self, Error> {
        Many::one(a).and(Many::one(b))
    }
}

impl<'a, const M: usize> Many<'a, M> {
    /// Just one distribution.
    pub fn of(Staged { rows, .. }: Staged<'a, M>) -> Self {
        Self {
            values: rows,
            strides: [0; M],
            count: 1,
            whole: 1,
            len: rows[0].len(),
            is_down: false,
        }
    }

    /// The columns of what were rows.
    pub fn down(self) -> Self {
        Self { count: self.len, whole: self.len, len: self.count, is_down: true, ..self }
    }

    pub fn is_wide(self) -> bool {
        self.values.iter().any(|values| matches!(values, Logits::F64(_)))
    }

    /// Some of the distributions, and at least one.
    #[inline]
    pub fn part(mut self, range: Range<usize>) -> Self {
        for (values, stride) in self.values.iter_mut().zip(self.strides) {
            *values =
                values.part(range.start * if self.is_down { 1 } else { stride }..values.len());
        }
        Self { count: range.len(), ..self }
    }

    /// Each argument's row of this index.
    #[inline(always)]
    pub fn rows(&self, index: usize) -> [Logits<'a>; M] {
        let mut rows = self.values;
        for (row, stride) in rows.iter_mut().zip(self.strides) {
            *row = row.part(index * stride..index * stride + self.len);
        }
        rows
    }

    /// One distribution, for a long sum.
    #[inline]
    pub fn get(self, index: usize) -> Staged<'a, M> {
        if !self.is_down {
            return Staged::spaced(self.rows(index), [1; M]);
        }
        let column =
            |i: usize| self.values[i].part(index..index + (self.len - 1) * self.strides[i] + 1);
        Staged::spaced(std::array::from_fn(column), self.strides)
    }
}
