//! What the tests share.

#![allow(dead_code, reason = "each test uses a part")]

use std::io::Write;

use fastrand::Rng;
use fourier::{Error, Fft, Float, adhoc, planned, preprocessed};
use fourier_testkit::{Deviation, error_bound};

pub type Make<T> = fn(usize) -> Result<Fft<T>, Error>;

/// Each function, with its path.
pub fn functions<T: Float>() -> Vec<(String, Make<T>)> {
    macro_rules! functions {
        ($($tier:ident: $($name:ident)*;)*) => {
            vec![$($((format!("{}::{}", stringify!($tier), stringify!($name)), $tier::$name as Make<T>),)*)*]
        };
    }
    functions! {
        adhoc: dit2 dif2 dit_split_radix chirp2 chirp235 dit235 transform;
        preprocessed: dit2 dif2 dit_split_radix chirp2 chirp235;
        planned: dit2 dif2 dit_split_radix chirp2 chirp235 decompose transform;
    }
}

/// Whether the function of that name is meant to do `len`.
pub fn supports(name: &str, len: usize) -> bool {
    match name.split_once("::").unwrap().1 {
        "dit2" | "dif2" | "dit_split_radix" => len.is_power_of_two(),
        "dit235" => 30_u128.pow(24).is_multiple_of(len as u128),
        _ => true,
    }
}

/// A generator for each of so many seeds, or of those that `FUZZ_SEEDS` names.
pub fn seeds(count: u64) -> impl Iterator<Item = Rng> {
    let seeds = std::env::var("FUZZ_SEEDS").unwrap_or(format!("0..{count}"));
    let (first, end) = seeds.split_once("..").expect("FUZZ_SEEDS is a range");
    (first.parse().unwrap()..end.parse().unwrap())
        .inspect(|seed| println!("seed {seed}"))
        .map(Rng::with_seed)
}

/// Holds each row to the promise for a single transform of so many points.
#[track_caller]
pub fn assert_close<T: Float>(
    rows: impl Iterator<Item = Deviation>,
    points: usize,
    is_chirp: bool,
) {
    for row in rows {
        let times = row.relative() / error_bound::<T>(points, is_chirp);
        assert!(times <= 3.0, "{times} times the bound");
    }
}

/// Says so where the harness does not hide it.
pub fn skipped(reason: &str) {
    std::io::stderr().write_all(format!("skipped: {reason}\n").as_bytes()).unwrap();
}
