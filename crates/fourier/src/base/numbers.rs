//! The number theory of transform lengths.

use alloc::{vec, vec::Vec};

/// The primes that divide `n`, ascending, each with its exponent.
pub fn prime_powers(n: usize) -> Vec<(usize, u32)> {
    each_prime_power(n).collect()
}

/// Planning asks for many of these, and allocating would take longer than finding them.
pub(crate) fn each_prime_power(mut n: usize) -> impl Iterator<Item = (usize, u32)> {
    let mut prime = 2;
    core::iter::from_fn(move || {
        while n > 1 && !n.is_multiple_of(prime) {
            prime = if prime > n / prime { n } else { prime + 1 + prime % 2 };
        }
        let mut exponent = 0;
        while n > 1 && n.is_multiple_of(prime) {
            (n, exponent) = (n / prime, exponent + 1);
        }
        (exponent > 0).then_some((prime, exponent))
    })
}

/// The largest prime that divides `n`, or 1.
#[inline(never)]
pub fn largest_prime_factor(n: usize) -> usize {
    each_prime_power(n >> n.trailing_zeros().saturating_sub(1)).last().map_or(1, |(prime, _)| prime)
}

/// The divisors of `n` from 2 to 16, ascending. With constants to divide by, they take only products to find.
pub fn small_divisors(n: u32) -> impl Iterator<Item = usize> {
    #[inline(never)]
    fn as_bits(n: u32) -> u32 {
        // Each mask has the multiples of one prime power, which all fail if it does.
        let fails = |power: u32| {
            if n.is_multiple_of(power) {
                0
            } else {
                (1..=16 / power).fold(0, |bits, k| bits | 1 << (k * power))
            }
        };
        0x1_fffc
            & !(fails(2)
                | fails(3)
                | fails(4)
                | fails(5)
                | fails(7)
                | fails(8)
                | fails(9)
                | fails(11)
                | fails(13)
                | fails(16))
    }
    let mut bits = as_bits(n);
    core::iter::from_fn(move || {
        let divisor = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        divisor
    })
}

/// Every divisor of `n`, in no order.
pub fn divisors(n: usize) -> Vec<usize> {
    let mut found = vec![1];
    for (prime, exponent) in prime_powers(n) {
        for index in 0..found.len() * exponent as usize {
            found.push(found[index] * prime);
        }
    }
    found
}

/// The products of 2 and `odd_primes` from `least` up to the next power of two, ascending.
pub fn smooth_lengths(least: usize, odd_primes: &[usize]) -> Vec<usize> {
    let limit = least.next_power_of_two();
    let mut lengths = vec![1_usize];
    for &prime in odd_primes {
        // Each multiple joins the list, and so is multiplied in its turn.
        let mut index = 0;
        while let Some(&len) = lengths.get(index) {
            lengths.extend(len.checked_mul(prime).filter(|&next| next <= limit));
            index += 1;
        }
    }
    for len in &mut lengths {
        *len <<= len.leading_zeros() - least.max(*len).leading_zeros();
        *len <<= u32::from(*len < least);
    }
    lengths.retain(|&len| len <= limit);
    super::sort_by_score(&mut lengths, &|&len| len as u64);
    lengths
}

fn mul_mod(a: usize, b: usize, modulus: usize) -> usize {
    (a as u64 * b as u64 % modulus as u64) as usize
}

fn pow_mod(base: usize, exponent: usize, modulus: usize) -> usize {
    (0..usize::BITS - exponent.leading_zeros()).rev().fold(1, |power, bit| {
        let square = mul_mod(power, power, modulus);
        if exponent >> bit & 1 == 1 { mul_mod(square, base, modulus) } else { square }
    })
}

/// g⁰, g¹, g², ... without end, for the least generator g mod an odd prime.
pub fn generator_powers(prime: usize) -> impl Iterator<Item = usize> + Clone {
    let factors = prime_powers(prime - 1);
    let generates = |g| factors.iter().all(|&(q, _)| pow_mod(g, (prime - 1) / q, prime) != 1);
    let generator = (2..prime).find(|&g| generates(g)).expect("every prime has a generator");
    core::iter::successors(Some(1), move |&power| Some(mul_mod(power, generator, prime)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_are_factored() {
        assert_eq!(prime_powers(1), []);
        assert_eq!(prime_powers(46_500), [(2, 2), (3, 1), (5, 3), (31, 1)]);
        assert_eq!(prime_powers(67 * 67), [(67, 2)]);
        assert_eq!(divisors(46_500).len(), 48);
        for n in (1..2000).chain([720_720]) {
            assert!(small_divisors(n as u32).eq((2..=16).filter(|d| n % d == 0)), "{n}");
        }
    }

    #[test]
    fn smooth_lengths_are_all_those_up_to_the_next_power_of_two() {
        for least in 1..600_usize {
            let all = least..=least.next_power_of_two();
            let expected: Vec<_> = all.filter(|&n| largest_prime_factor(n) <= 5).collect();
            assert_eq!(smooth_lengths(least, &[3, 5]), expected);
        }
    }

    #[test]
    fn a_generator_reaches_every_nonzero_residue() {
        for prime in [3, 17, 41, 191, 112_501] {
            let mut powers: Vec<_> = generator_powers(prime).take(prime - 1).collect();
            powers.sort_unstable();
            assert!(powers.into_iter().eq(1..prime));
        }
    }
}
