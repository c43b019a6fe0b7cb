//! An example of every kind of plan, and of every named algorithm.

use fourier::internal::Algorithm::{self, *};
use fourier::internal::Tier::{self, *};
use fourier_cuda::cuda_jit::Limits;
use fourier_cuda::{Float, Plan};

#[derive(Clone, Copy, Debug)]
pub struct Kind(pub Tier, pub Algorithm, pub usize);

impl Kind {
    pub fn plan<T: Float>(self, limits: Limits) -> Plan {
        Plan::new::<T>(self.0, self.1, self.2, limits).unwrap()
    }

    pub fn forces_chirp(self) -> bool {
        matches!(self.1, Chirp2 | Chirp235)
    }
}

/// Every function of every tier, at a length that takes several stages.
pub fn named() -> Vec<Kind> {
    let everywhere =
        [(Dit2, 128), (Dif2, 128), (DitSplitRadix, 2048), (Chirp2, 23), (Chirp235, 107)];
    let in_tier = |tier| everywhere.map(|(algorithm, len)| Kind(tier, algorithm, len));
    let others = [
        Kind(Adhoc, Dit235, 360),
        Kind(Adhoc, Fastest, 1000),
        Kind(Adhoc, Fastest, 107),
        Kind(Planned, Decompose, 1001),
        Kind(Planned, Fastest, 4096),
    ];
    [Adhoc, Preprocessed, Planned].into_iter().flat_map(in_tier).chain(others).collect()
}

/// The plans of more than one kernel, for a device whose tile holds `capacity` points.
pub fn beyond_a_tile(capacity: usize) -> Vec<Kind> {
    let is_prime = |&n: &usize| fourier::internal::numbers::largest_prime_factor(n) == n;
    let smooth_below = |&n: &usize| fourier::internal::numbers::largest_prime_factor(n - 1) <= 13;
    let mut primes = (capacity..).filter(is_prime);
    let power = (capacity + 1).next_power_of_two();
    vec![
        Kind(Planned, Fastest, 15 * power / 8),
        Kind(Planned, Fastest, (capacity * capacity / 8).next_power_of_two()),
        Kind(Planned, DitSplitRadix, power),
        Kind(Planned, Chirp2, capacity - 1),
        Kind(Adhoc, Fastest, primes.clone().next().unwrap()),
        // Rader: in device memory, padded, and as one pass among others.
        Kind(Planned, Decompose, primes.clone().find(smooth_below).unwrap()),
        Kind(Planned, Decompose, 2 * primes.find(|prime| is_prime(&(prime / 2))).unwrap()),
        Kind(Planned, Decompose, 37 * 83 * 3),
    ]
}
