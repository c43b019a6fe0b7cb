//! Evidence of two mistakes that would give a confident, wrong verdict: counting a batch's padding, and taking a
//! model's inputs for its targets.
//!
//! The command and the Python package share these rules, and each words its own remedy. Both rules are about all
//! the rows, which are whole sequences of one length. The measures see only a chunk, so they cannot apply them.

use std::fmt;
use std::ops::Range;

use super::Comparison;
use crate::Error;
use crate::error::reserve;

/// The label of a row that does not count, as in PyTorch.
pub const IGNORED_LABEL: i8 = -100;

/// Text seldom has a run this long of a token that it uses nowhere else.
const LEAST_PADDING: u64 = 8;
/// Tokens are off by one if the next row's is the top token this many times as often as a row's own, and on at
/// least this many rows.
const LEAST_RATIO: u64 = 3;
const LEAST_ROWS: u64 = 20;

/// What is left of a sequence without a run of `first` at its start, and of `last` at its end. `token` gives the
/// token at an index.
pub fn trimmed<E>(
    mut sequence: Range<u64>,
    [first, last]: [i128; 2],
    token: &mut impl FnMut(u64) -> Result<i128, E>,
) -> Result<Range<u64>, E> {
    while !sequence.is_empty() && token(sequence.end - 1)? == last {
        sequence.end -= 1;
    }
    while !sequence.is_empty() && token(sequence.start)? == first {
        sequence.start += 1;
    }
    Ok(sequence)
}

/// A run of tokens that looks like padding.
pub struct Padding {
    /// The token that is repeated.
    pub token: i128,
    sequence: u64,
    len: u64,
    is_leading: bool,
}

impl fmt::Display for Padding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { token, sequence, len, is_leading } = self;
        let edge = if *is_leading { "begins" } else { "ends" };
        write!(
            f,
            "sequence {sequence} {edge} with {len} of the token {token}, which occurs only at the ends of sequences, so it looks like padding"
        )
    }
}

/// The first long run, at either end of a sequence, of a token that occurs only in runs at such ends.
///
/// `token` gives each of the `count` tokens by its index, so that they need not all be in memory. If any is
/// [`IGNORED_LABEL`], the labels already say what to leave out, and nothing is found.
pub fn find_padding<E: From<Error>>(
    count: u64,
    sequence_len: u64,
    vocabulary: usize,
    mut token: impl FnMut(u64) -> Result<i128, E>,
) -> Result<Option<Padding>, E> {
    if sequence_len < LEAST_PADDING {
        return Ok(None);
    }
    let sequences = (0..count / sequence_len).map(|at| at * sequence_len..(at + 1) * sequence_len);
    let mut is_inside = Vec::new();
    reserve(&mut is_inside, vocabulary)?;
    is_inside.resize(vocabulary, false);
    let place = |token: i128| usize::try_from(token).ok().filter(|&at| at < vocabulary);

    for sequence in sequences.clone() {
        let ends = [token(sequence.start)?, token(sequence.end - 1)?];
        if ends.contains(&IGNORED_LABEL.into()) {
            return Ok(None);
        }
        for index in trimmed(sequence, ends, &mut token)? {
            let inner = token(index)?;
            if inner == IGNORED_LABEL.into() {
                return Ok(None);
            } else if let Some(at) = place(inner) {
                is_inside[at] = true;
            }
        }
    }
    for (sequence, Range { start, end }) in (0..).zip(sequences) {
        let ends = [token(start)?, token(end - 1)?];
        let inner = trimmed(start..end, ends, &mut token)?;
        for (token, len, is_leading) in
            [(ends[0], inner.start - start, true), (ends[1], end - inner.end, false)]
        {
            if len >= LEAST_PADDING && !place(token).is_some_and(|at| is_inside[at]) {
                return Ok(Some(Padding { token, sequence, len, is_leading }));
            }
        }
    }
    Ok(None)
}

/// Counts how often the base's top token is its row's own token, and how often it is the next row's.
pub struct Alignment {
    sequence_len: u64,
    /// The index and the top token of the latest row that counted.
    latest: Option<(u64, usize)>,
    own: u64,
    next: u64,
}

impl Alignment {
    /// One with no rows.
    pub fn new(sequence_len: u64) -> Self {
        Self { sequence_len, latest: None, own: 0, next: 0 }
    }

    /// Takes the rows from number `first` on, with their tokens. Chunks must come in order.
    pub fn add(&mut self, first: u64, tokens: &[u32], rows: &[Option<Comparison>]) {
        for ((index, &token), row) in (first..).zip(tokens).zip(rows) {
            let Some(Comparison { argmaxes: [top, _], .. }) = *row else { continue };
            let token = token as usize;
            self.own += u64::from(top == token);
            self.next += u64::from(
                self.latest == Some((index.wrapping_sub(1), token))
                    && !index.is_multiple_of(self.sequence_len),
            );
            self.latest = Some((index, top));
        }
    }

    /// Whether the rows so far predict the next row's token far better than their own.
    pub fn is_off_by_one(&self) -> bool {
        self.next >= LEAST_ROWS && self.next >= LEAST_RATIO * self.own
    }
}

impl fmt::Display for Alignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { own, next, .. } = self;
        write!(
            f,
            "the base's top token is the next row's token on {next} rows, and its own on {own}"
        )
    }
}
