//! Goes through many rows: short ones in lanes, and long or doubtful ones one at a time.
//!
//! Nothing public here is generic, so that callers do not compile the sums again.

use super::Comparison;
use crate::input::Output;
use crate::logit::Logits;
use crate::measures::softmax::short::{Short, Totals, Wanted, longest};
use crate::measures::softmax::{self, Softmaxes, gradient};
use crate::reduce::threads;
use crate::short::Many;
use crate::simd::Temperature;
use crate::simd::isa::Job;
use crate::{Error, Float};

/// The rows that are compared at a time.
const BATCH: usize = 64;

#[derive(Clone, Copy)]
pub struct Each<'a> {
    many: Many<'a, 2>,
    temperature: Temperature,
    keep: Option<&'a [bool]>,
    is_wide: bool,
}

impl<'a> Each<'a> {
    pub fn new(
        many: Many<'a, 2>,
        temperature: f64,
        keep: Option<&'a [bool]>,
    ) -> Result<Self, Error> {
        if !(1e-6..=1e6).contains(&temperature) {
            return Err(Error::BadTemperature { temperature });
        }
        Error::unless_len("keep", keep.map_or(many.count, <[_]>::len), many.count)?;
        Ok(Self { many, temperature: Temperature::new(temperature), keep, is_wide: many.is_wide() })
    }

    /// The measure of its one row, whose errors then name none.
    pub fn only(self, measure: fn(Self, &mut [f64]) -> Result<(), Error>) -> Result<f64, Error> {
        let mut out = [0.0];
        measure(self, &mut out).map(|()| out[0]).map_err(|error| error.at_row(None))
    }

    pub fn entropies(self, out: &mut [f64]) -> Result<(), Error> {
        self.check_output(out.len())?;
        threads::for_each_chunk_of(out, self.chunk(), self.many.len, |first, out| {
            self.in_lanes(first, Wanted::Entropy, out);
            for (row, out) in (first..).zip(out).filter(|(_, out)| out.is_nan()) {
                *out = softmax::entropy(self.many.get(row).first())
                    .map_err(|error| error.at_row(Some(row)))?;
            }
            Ok(())
        })
    }

    pub fn divergences(self, out: &mut [f64]) -> Result<(), Error> {
        self.check_output(out.len())?;
        threads::for_each_chunk_of(out, self.chunk(), self.many.len, |first, out| {
            self.losses::<f32>(first, out, &mut [])
        })
    }

    pub fn gradients(self, loss: &mut [f64], gradient: Output) -> Result<(), Error> {
        match gradient {
            Output::F32(gradient) => self.share(loss, gradient),
            Output::F64(gradient) => Self { is_wide: true, ..self }.share(loss, gradient),
        }
    }

    fn share<G: Float>(self, loss: &mut [f64], gradient: &mut [G]) -> Result<(), Error> {
        let Many { count, len, .. } = self.many;
        Error::unless_len("loss", loss.len(), count)?;
        Error::unless_len("gradient", gradient.len(), count * len)?;
        threads::for_each_chunk_with_rows(
            loss,
            gradient,
            self.chunk(),
            len,
            |first, loss, gradient| self.losses(first, loss, gradient),
        )
    }

    /// Those of the rows from `first` on, and their gradient unless that is empty.
    fn losses<G: Float>(
        self,
        first: usize,
        loss: &mut [f64],
        gradient: &mut [G],
    ) -> Result<(), Error> {
        let Self { temperature, many: Many { len, .. }, .. } = self;
        self.in_lanes(
            first,
            Wanted::Divergence {
                temperature,
                totals: &mut [],
                gradient: G::kl_erase_mut(gradient),
            },
            loss,
        );
        if !loss.iter().fold(false, |any, loss| any | loss.is_nan()) {
            return Ok(());
        }
        for (at, loss) in loss.iter_mut().enumerate().filter(|(_, loss)| loss.is_nan()) {
            let gradient = gradient.get_mut(at * len..(at + 1) * len).unwrap_or_default();
            if !self.is_kept(first + at) {
                gradient.fill(G::kl_round(0.0));
                *loss = 0.0;
                continue;
            }
            let known = self.alone(first + at)?;
            if !gradient.is_empty() {
                gradient::write(
                    self.get(first + at),
                    &known,
                    temperature,
                    G::kl_erase_mut(gradient),
                );
            }
            *loss = known.divergence;
        }
        Ok(())
    }

    pub fn compare_all(self, tokens: Option<&[u32]>, out: &mut [Comparison]) -> Result<(), Error> {
        self.compare(tokens, out, |comparison| comparison.expect("every row is kept"))
    }

    pub fn compare_kept(
        self,
        tokens: Option<&[u32]>,
        out: &mut [Option<Comparison>],
    ) -> Result<(), Error> {
        self.compare(tokens, out, |comparison| comparison)
    }

    fn compare<R: Send>(
        self,
        tokens: Option<&[u32]>,
        out: &mut [R],
        wrap: impl Fn(Option<Comparison>) -> R + Sync,
    ) -> Result<(), Error> {
        let Self { temperature, many: Many { count, len: vocabulary, .. }, .. } = self;
        Error::unless_len("tokens", tokens.map_or(count, <[_]>::len), count)?;
        let is_bad =
            |&(row, &token): &(usize, &u32)| self.is_kept(row) && token as usize >= vocabulary;
        if let Some((row, &token)) = tokens.into_iter().flatten().enumerate().find(is_bad) {
            return Err(Error::BadToken { row, token, vocabulary });
        }
        self.check_output(out.len())?;
        threads::for_each_chunk_of(out, self.chunk().min(BATCH), vocabulary, |first, out| {
            let (divergences, totals) =
                (&mut [0.0; BATCH][..out.len()], &mut [Totals::default(); BATCH]);
            self.in_lanes(
                first,
                Wanted::Divergence { temperature, totals, gradient: Output::F32(&mut []) },
                divergences,
            );
            for ((row, out), (&divergence, &[maxima, totals])) in
                (first..).zip(out).zip(divergences.iter().zip(&*totals))
            {
                let known = || match divergence.is_nan() {
                    true => self.alone(row),
                    false => Ok(Softmaxes {
                        divergence,
                        maxima,
                        ln_totals: totals.map(f64::ln),
                        not_before: [0; 2],
                    }),
                };
                let (known, token) =
                    (self.is_kept(row).then(known).transpose()?, tokens.map(|tokens| tokens[row]));
                *out =
                    wrap(known.map(|known| {
                        comparison(self.many.rows(row), known, token, temperature.value)
                    }));
            }
            Ok(())
        })
    }

    fn check_output(self, len: usize) -> Result<(), Error> {
        let rows = self.many.count;
        if len == rows { Ok(()) } else { Err(Error::OutputLength { rows, len }) }
    }

    fn is_kept(self, row: usize) -> bool {
        self.keep.is_none_or(|keep| keep[row])
    }

    /// One row would leave all the other lanes empty.
    fn is_short(self) -> bool {
        self.many.is_down || self.many.count > 1 && self.many.len <= longest(self.is_wide)
    }

    /// The rows that a thread takes at a time.
    fn chunk(self) -> usize {
        threads::BLOCK.div_ceil(self.many.len).next_multiple_of(if self.is_short() {
            BATCH
        } else {
            1
        })
    }

    /// Measures the rows from `first` on, and leaves NaN for those that must be taken alone.
    fn in_lanes(self, first: usize, wanted: Wanted, out: &mut [f64]) {
        if !self.is_short() {
            return out.fill(f64::NAN);
        }
        let rows = first..first + out.len();
        let (many, keep) = (self.many.part(rows.clone()), self.keep.map(|keep| &keep[rows]));
        Short { many, is_wide: self.is_wide, keep, wanted, out }.dispatch();
    }

    fn get(self, row: usize) -> crate::reduce::Staged<'a, 2> {
        let mut input = self.many.get(row);
        input.is_wide = self.is_wide;
        input
    }

    fn alone(self, row: usize) -> Result<Softmaxes, Error> {
        softmax::compare(self.get(row), self.temperature).map_err(|error| match self.many.is_down {
            true => Error::BadColumn { column: row, cause: Box::new(error) },
            false => error.at_row(Some(row)),
        })
    }
}

#[inline(always)]
fn comparison(
    rows: [Logits; 2],
    known: Softmaxes,
    token: Option<u32>,
    temperature: f64,
) -> Comparison {
    let Softmaxes { divergence, maxima, ln_totals, not_before } = known;
    let argmax = |row: usize| {
        rows[row].position(maxima[row], not_before[row]).expect("the maximum is a logit")
    };
    let log_probability = |row: usize, token: u32| {
        (rows[row].get(token as usize) - maxima[row]) / temperature - ln_totals[row]
    };
    Comparison {
        kl_divergence: divergence,
        log_sum_exps: [0, 1].map(|row| maxima[row] / temperature + ln_totals[row]),
        argmaxes: [argmax(0), argmax(1)],
        token_log_probabilities: token.map(|token| [0, 1].map(|row| log_probability(row, token))),
    }
}
