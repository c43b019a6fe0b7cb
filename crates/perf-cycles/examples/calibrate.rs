//! How far the crate can be trusted on this machine: what a tick costs, and how often a function
//! that is compared with itself is called unchanged.
//!
//! `cargo run --release -p perf-cycles --example calibrate`

use std::hint::black_box;
use std::time::Instant;

use perf_cycles::{Cycles, Error, Verdict, compare, tick_empty};

const TRIALS: usize = 500;

fn main() -> Result<(), Error> {
    println!("counter: {:.3} GHz", 1.0 / Cycles(1_000_000_000).to_duration().as_secs_f64());
    let pair_of_instants = || black_box((Instant::now(), Instant::now())).0;
    let cost = compare(1001, tick_empty, pair_of_instants)?;
    println!("an empty tick against a pair of Instant::now(): {cost}");

    let values = Vec::from_iter((0..2000_u32).map(|index| index.wrapping_mul(0x9e37_79b9)));
    against_itself("one square root", || black_box(2.0_f64).sqrt())?;
    against_itself("the greatest of 2000", || black_box(&values).iter().max().copied())?;
    against_itself("copy and sort 2000", || black_box(&values).clone().sort_unstable())
}

fn against_itself<R>(name: &str, f: impl Fn() -> R) -> Result<(), Error> {
    let mut unchanged = 0;
    for _ in 0..TRIALS {
        unchanged += usize::from(compare(30, &f, &f)?.verdict == Verdict::NoChange);
    }
    println!("{name}, against itself: \"no change\" {unchanged} times in {TRIALS}");
    Ok(())
}
