//! Cuts a length into factors.

use fourier::internal::numbers::{divisors, prime_powers};

/// The prime factors of `n`, ascending, each as often as it divides.
pub fn primes(n: usize) -> impl DoubleEndedIterator<Item = usize> {
    prime_powers(n).into_iter().flat_map(|(prime, times)| (0..times).map(move |_| prime))
}

/// The fewest factors of at most `limit`, as even as can be, descending. A prime above the limit is
/// a factor by itself.
pub fn balanced(n: usize, limit: usize) -> Vec<usize> {
    let large: Vec<_> = primes(n).rev().filter(|&prime| prime > limit).collect();
    let rest = n / large.iter().product::<usize>();
    let mut candidates = divisors(rest);
    candidates.sort_unstable();
    let small = (0..).find_map(|count| split(rest, count, limit, &candidates));
    [large, small.expect("the primes themselves will do")].concat()
}

fn split(n: usize, count: u32, limit: usize, candidates: &[usize]) -> Option<Vec<usize>> {
    if count == 0 {
        return (n == 1).then(Vec::new);
    }
    let can_lead = |&&first: &&usize| n.is_multiple_of(first) && first.saturating_pow(count) >= n;
    candidates.iter().take_while(|&&first| first <= limit).filter(can_lead).find_map(|&first| {
        Some([vec![first], split(n / first, count - 1, first, candidates)?].concat())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn factors_are_few_and_even() {
        assert!(balanced(1, 32).is_empty());
        assert_eq!(balanced(1000, 32), [10, 10, 10]);
        assert_eq!(balanced(2048, 32), [16, 16, 8]);
        assert_eq!(balanced(53 * 36, 32), [53, 6, 6]);
    }
}
