//! Which rows count, and the token that each of them should predict.

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use kl_divergence::logits::checks::{IGNORED_LABEL, find_padding, trimmed};

use crate::Options;
use crate::choice::{ATTENTION_MASK, Choice, Role};
use crate::column::Column;

/// The shape that both files of logits have.
pub struct Shape {
    /// Every axis but the last.
    pub leading: Vec<u64>,
    /// The rows in a sequence.
    pub sequence: u64,
    /// The columns that count.
    pub vocabulary: usize,
}

impl Shape {
    pub fn rows(&self) -> u64 {
        self.leading.iter().product()
    }
}

pub struct Selection<'a> {
    options: &'a Options,
    shape: &'a Shape,
    tokens: Option<Column>,
    mask: Option<Column>,
    /// The first row of the latest sequence, and its rows that lie between the runs of `--pad-token`.
    unpadded: Option<(u64, Range<u64>)>,
}

impl<'a> Selection<'a> {
    pub fn open(options: &'a Options, shape: &'a Shape) -> Result<Self> {
        let open = |path, role, tensor, flag| {
            let choice = Choice { role, tensor, flag, pairs_are_bf16: options.bf16 };
            Column::open(path, &choice, &shape.leading)
        };
        let tokens = options.tokens.as_deref().map(|path| {
            open(path, Role::Tokens, options.tokens_tensor.as_deref(), "--tokens-tensor")
        });
        let tokens = tokens.transpose()?;
        let beside = tokens.as_ref().is_some_and(|tokens| tokens.array.is_beside(ATTENTION_MASK));
        let mask = match (&options.mask, &options.tokens) {
            (Some(path), _) => Some((path, options.mask_tensor.as_deref())),
            (None, Some(path)) if beside => Some((path, Some(ATTENTION_MASK))),
            _ => None,
        };
        let mask = mask.map(|(path, tensor)| open(path, Role::Mask, tensor, "--mask-tensor"));
        Ok(Self { options, shape, tokens, mask: mask.transpose()?, unpadded: None })
    }

    /// Stops the run if the tokens look padded, and nothing says what the padding is.
    pub fn check_padding(&mut self) -> Result<()> {
        let (Some(tokens), None, None) = (&mut self.tokens, &self.mask, self.options.pad_token)
        else {
            return Ok(());
        };
        let &Shape { sequence, vocabulary, .. } = self.shape;
        match find_padding(self.shape.rows(), sequence, vocabulary, |index| tokens.get(index))? {
            Some(padding) => bail!(
                "in {}, {padding}; pass --pad-token {} or --mask FILE to leave it out, or --no-checks to count it",
                tokens.array.label,
                padding.token
            ),
            None => Ok(()),
        }
    }

    /// Whether each of these rows counts, and its token, which is 0 if it does not or if there are none.
    pub fn read(&mut self, rows: Range<u64>) -> Result<(Vec<bool>, Vec<u32>)> {
        rows.map(|row| self.token(row).map(|token| (token.is_some(), token.unwrap_or(0)))).collect()
    }

    /// `None` for a row that is left out.
    fn token(&mut self, row: u64) -> Result<Option<u32>> {
        let &Shape { sequence, vocabulary, .. } = self.shape;
        let (position, shift) = (row % sequence, u64::from(self.options.shift));
        let (first, target) = (row - position, row + shift);
        if position < self.options.skip
            || position + shift == sequence
            || !(self.is_real(first, row)? && self.is_real(first, target)?)
        {
            return Ok(None);
        }
        let Some(tokens) = &mut self.tokens else { return Ok(Some(0)) };
        let token = tokens.get(target)?;
        if token == IGNORED_LABEL.into() {
            return Ok(None);
        }
        ensure!(
            (0..vocabulary as i128).contains(&token),
            "{} has the token {token} at index {target}, outside the vocabulary of {vocabulary}",
            tokens.array.label
        );
        Ok(Some(token as u32))
    }

    /// Whether neither the mask nor `--pad-token` calls this place padding. Its sequence starts at `first`.
    fn is_real(&mut self, first: u64, index: u64) -> Result<bool> {
        if let (Some(tokens), Some(pad)) = (&mut self.tokens, self.options.pad_token)
            && self.unpadded.as_ref().is_none_or(|&(latest, _)| latest != first)
        {
            let sequence = first..first + self.shape.sequence;
            let rows = trimmed(sequence, [pad.into(); 2], &mut |index| tokens.get(index))?;
            self.unpadded = Some((first, rows));
        }
        let is_marked = self.mask.as_mut().map_or(Ok(true), |mask| mask.is_true(index))?;
        Ok(is_marked && self.unpadded.as_ref().is_none_or(|(_, rows)| rows.contains(&index)))
    }
}
