//! Random choices that keep their proportions, so that the means of two draws are near each other.

use std::ops::Range;

use fastrand::Rng;

pub fn log_uniform(range: Range<usize>, rng: &mut Rng) -> usize {
    log_quantile(range, rng.f64())
}

/// The number that lies this share of the way through the range, on a logarithmic scale.
fn log_quantile(range: Range<usize>, share: f64) -> usize {
    let (low, high) = (range.start as f64, range.end as f64);
    ((low * (high / low).powf(share)) as usize).min(range.end - 1).max(range.start)
}

/// The greatest length up to this with no prime factor above 7, as people choose when they can.
pub fn smooth_below(len: usize) -> usize {
    let without = |mut rest: usize, prime| {
        while rest.is_multiple_of(prime) {
            rest /= prime;
        }
        rest
    };
    (1..=len).rev().find(|&len| [2, 3, 5, 7].into_iter().fold(len, without) == 1).unwrap_or(1)
}

/// Deals one choice of each kind to each of some cases.
pub struct Dealer {
    pub rng: Rng,
    pub cases: usize,
}

impl Dealer {
    /// Shuffled copies of the deck, so that each card comes as often as it is listed.
    pub fn cards<T: Copy>(&mut self, deck: &[T]) -> Vec<T> {
        let mut cards = Vec::new();
        while cards.len() < self.cases {
            let mut copy = deck.to_vec();
            self.rng.shuffle(&mut copy);
            cards.extend(copy);
        }
        cards.truncate(self.cases);
        cards
    }

    /// Log-uniform numbers, one from each equal part of the range, from the least up.
    pub fn rising(&mut self, range: Range<usize>) -> Vec<usize> {
        let share = |part: usize| (part as f64 + self.rng.f64()) / self.cases as f64;
        (0..self.cases).map(share).map(|share| log_quantile(range.clone(), share)).collect()
    }

    /// Log-uniform lengths, from the least up. Of ten, three are powers of two, five are smooth and two
    /// are anything.
    pub fn lengths(&mut self, range: Range<usize>) -> Vec<usize> {
        let rising = self.rising(range);
        self.rounded(rising)
    }

    /// Lengths near these, in the proportions of [`Dealer::lengths`].
    pub fn rounded(&mut self, lengths: Vec<usize>) -> Vec<usize> {
        let [power, smooth, any]: [fn(usize) -> usize; 3] =
            [|len| 1 << len.ilog2(), smooth_below, |len| len];
        let deck = [power, power, power, smooth, smooth, smooth, smooth, smooth, any, any];
        self.cards(&deck).into_iter().zip(lengths).map(|(round, len)| round(len)).collect()
    }

    /// One log-uniform number.
    pub fn within(&mut self, range: Range<usize>) -> usize {
        log_uniform(range, &mut self.rng)
    }
}
