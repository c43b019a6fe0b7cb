//! What can be wrong with the arguments.

use std::fmt;

/// One of a measure's arguments. A function of one slice has only a first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    /// `p`, `w` or `a`.
    First,
    /// `q`, `v` or `b`.
    Second,
}

impl Argument {
    pub(crate) const ALL: [Self; 2] = [Self::First, Self::Second];
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::First => "the first argument",
            Self::Second => "the second argument",
        })
    }
}

/// Why a measure has no value. Indices and rows count from 0.
///
/// ```
/// let error = kl_divergence::entropy(&[0.5, -1.0]).unwrap_err();
/// assert_eq!(
///     error.to_string(),
///     "the first argument has -1.0 at index 1, but a weight must be finite and not negative"
/// );
/// ```
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A distribution has no values.
    #[error("{argument} is empty, but a distribution needs at least 1 value")]
    Empty {
        /// The empty argument.
        argument: Argument,
    },
    /// The two distributions, or their rows, differ in length.
    #[error(
        "the first argument has length {first}, but the second has length {second}; they must be equal"
    )]
    UnequalLengths {
        /// The length of the first.
        first: usize,
        /// The length of the second.
        second: usize,
    },
    /// A weight is negative, NaN or infinite.
    #[error(
        "{argument} has {value:?} at index {index}, but a weight must be finite and not negative"
    )]
    BadWeight {
        /// The argument that holds it.
        argument: Argument,
        /// The lowest index at which either argument is bad.
        index: usize,
        /// The weight.
        value: f64,
    },
    /// Weights that have to be scaled are all zero.
    #[error("{argument} sums to zero, so it cannot be scaled: it needs a weight above 0")]
    ZeroTotal {
        /// The argument that is all zero.
        argument: Argument,
    },
    /// A logit is NaN or +∞.
    #[error("{argument} has {value} at index {index}{}, but a logit must be finite or -inf", in_row(*.row))]
    BadLogit {
        /// The argument that holds it.
        argument: Argument,
        /// The first bad row, if the call was for many.
        row: Option<usize>,
        /// The lowest index in the row at which either argument is bad.
        index: usize,
        /// The logit.
        value: f64,
    },
    /// Every logit of a row is −∞.
    #[error("{argument} has nothing but -inf{}, so no outcome is possible", in_row(*.row))]
    NoFiniteLogit {
        /// The argument that holds the row.
        argument: Argument,
        /// The first bad row, if the call was for many.
        row: Option<usize>,
    },
    /// A slice cannot be read as [`Rows`](crate::Rows) of the given shape.
    #[error("{values} values are not whole rows of length {len} and stride {stride}: {}", shape_rule(*.len, *.stride))]
    BadShape {
        /// The length of the slice.
        values: usize,
        /// The length of a row, which must be at least 1.
        len: usize,
        /// The distance between rows, which must be at least `len`.
        stride: usize,
    },
    /// The two arguments have different numbers of rows.
    #[error("the first argument has {first} rows, but the second has {second}; they must be equal")]
    UnequalRows {
        /// The rows in the first.
        first: usize,
        /// The rows in the second.
        second: usize,
    },
    /// The output does not have one place for each row.
    #[error("there are {rows} rows, but the output has length {len}; they must be equal")]
    OutputLength {
        /// The number of rows.
        rows: usize,
        /// The length of the output.
        len: usize,
    },
    /// The order of an α-divergence is NaN or infinite.
    #[error("alpha is {alpha}, but it must be finite")]
    BadAlpha {
        /// The order.
        alpha: f64,
    },
    /// The terms of an f-divergence have no sum.
    #[error(
        "the f-divergence is undefined: f or its slope gave NaN, or infinities of both signs (is f(0) defined?)"
    )]
    Undefined,
    /// The GPU could not be used.
    #[cfg(feature = "cuda")]
    #[error(transparent)]
    Gpu(#[from] cuda_jit::Error),
    /// The temperature is not from 10⁻⁶ to 10⁶.
    #[error("the temperature is {temperature}, but it must be from 1e-6 to 1e6")]
    #[non_exhaustive]
    BadTemperature {
        /// The temperature.
        temperature: f64,
    },
    /// A token is outside the vocabulary.
    #[error(
        "the token for row {row} is {token}, but it must be under the vocabulary's {vocabulary}"
    )]
    #[non_exhaustive]
    BadToken {
        /// The first row that has such a token.
        row: usize,
        /// The token.
        token: u32,
        /// The length of a row.
        vocabulary: usize,
    },
    /// A slice that goes with the rows has the wrong length.
    #[error("`{name}` has length {len}, but it must have {needed}")]
    #[non_exhaustive]
    WrongLength {
        /// The name of the argument.
        name: &'static str,
        /// Its length.
        len: usize,
        /// The length that it needs.
        needed: usize,
    },
    /// One of many rows of weights cannot be measured.
    #[error("in row {row}, {cause}")]
    #[non_exhaustive]
    BadRow {
        /// The first such row. Among pairs, it counts in the argument that `cause` names.
        row: usize,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// One of many columns cannot be measured.
    #[error("in column {column}, {cause}")]
    #[non_exhaustive]
    BadColumn {
        /// The first such column.
        column: usize,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// A table could not be allocated.
    #[error("could not allocate {bytes} bytes")]
    #[non_exhaustive]
    OutOfMemory {
        /// Its size.
        bytes: usize,
    },
}

impl Error {
    pub(crate) fn unless_len(name: &'static str, len: usize, needed: usize) -> Result<(), Self> {
        if len == needed { Ok(()) } else { Err(Self::WrongLength { name, len, needed }) }
    }

    /// For a bad weight in a part that starts at this index.
    pub(crate) fn moved_by(mut self, start: usize) -> Self {
        if let Self::BadWeight { index, .. } = &mut self {
            *index += start;
        }
        self
    }

    /// Names the row that an error about logits came from.
    pub(crate) fn at_row(mut self, index: Option<usize>) -> Self {
        if let Self::BadLogit { row, .. } | Self::NoFiniteLogit { row, .. } = &mut self {
            *row = index;
        }
        self
    }
}

/// Makes room for `more` values, where `Vec` would abort the process for a lack of memory.
pub(crate) fn reserve<T>(values: &mut Vec<T>, more: usize) -> Result<(), Error> {
    let bytes = values.len().saturating_add(more).saturating_mul(size_of::<T>());
    values.try_reserve_exact(more).map_err(|_| Error::OutOfMemory { bytes })
}

fn in_row(row: Option<usize>) -> String {
    row.map_or_else(String::new, |row| format!(" in row {row}"))
}

fn shape_rule(len: usize, stride: usize) -> &'static str {
    match (1..=stride).contains(&len) {
        true => "the slice must end where a row or its padding does",
        false => "the length must be from 1 to the stride",
    }
}
