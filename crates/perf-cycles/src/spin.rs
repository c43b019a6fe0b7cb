//! Repeats a tick.

use crate::error::room_for;
use crate::{Cycles, Error, tick_empty};

/// What any of the `tick` functions returns: a sample, and the value that was computed. It is sealed.
pub trait Tick: Sealed {
    /// [`Cycles`] or, from [`tick_fa`](crate::tick_fa), [`Both`](crate::Both).
    type Sample;
    /// What the timed function returned.
    type Value;

    /// The two parts.
    fn split(self) -> (Self::Sample, Self::Value);
}

pub trait Sealed {}
impl<S, V> Sealed for (S, V) {}
impl Sealed for Cycles {}

impl<S, V> Tick for (S, V) {
    type Sample = S;
    type Value = V;

    fn split(self) -> Self {
        self
    }
}

impl Tick for Cycles {
    type Sample = Self;
    type Value = ();

    fn split(self) -> (Self, ()) {
        (self, ())
    }
}

/// Every sample, and the last value.
type Spun<T> = (Vec<<T as Tick>::Sample>, <T as Tick>::Value);

/// Runs a tick so many times, and returns every sample and the last value.
///
/// ```
/// use perf_cycles::{spin, tick};
///
/// let (samples, last) = spin(1000, || tick(f64::sqrt, 9.0))?;
/// assert_eq!((samples.len(), last), (1000, 3.0));
/// # Ok::<(), perf_cycles::Error>(())
/// ```
///
/// # Errors
///
/// If `runs` is 0, or more than memory can hold.
pub fn spin<T: Tick>(runs: usize, mut tick: impl FnMut() -> T) -> Result<Spun<T>, Error> {
    let mut samples = room_for(runs, 1)?;
    loop {
        let (sample, value) = tick().split();
        samples.push(sample);
        if samples.len() == runs {
            return Ok((samples, value));
        }
    }
}

/// One [`spin`] for each input, in order.
///
/// ```
/// use perf_cycles::{spins, tick};
///
/// let inputs = [vec![1; 10], vec![1; 1000]];
/// let add_up = |values: &Vec<i32>| values.iter().sum::<i32>();
/// let spun = spins(100, &inputs, |input| tick(add_up, input))?;
/// assert_eq!((spun[1].0.len(), spun[1].1), (100, 1000));
/// # Ok::<(), perf_cycles::Error>(())
/// ```
///
/// # Errors
///
/// Those of [`spin`], even if there are no inputs.
pub fn spins<'a, A: ?Sized + 'a, T: Tick>(
    runs: usize,
    inputs: impl IntoIterator<Item = &'a A>,
    mut tick: impl FnMut(&'a A) -> T,
) -> Result<Vec<Spun<T>>, Error> {
    room_for::<T::Sample>(runs, 1)?;
    inputs.into_iter().map(|input| spin(runs, || tick(input))).collect()
}

/// Takes so many empty ticks, and returns their mean to the nearest tick, or `None` for no runs.
///
/// ```
/// println!("measuring costs {:?}", perf_cycles::warmup(100));
/// ```
pub fn warmup(runs: usize) -> Option<Cycles> {
    let total: Cycles = (0..runs).map(|_| tick_empty()).sum();
    total.0.saturating_add(runs as u64 / 2).checked_div(runs as u64).map(Cycles)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tick::fake::{READ_COST, pass};
    use crate::{tick, tick_fa};

    #[test]
    fn a_spin_keeps_every_sample_and_the_last_value() {
        let mut run = 0;
        let spun = spin(3, || {
            run += 1;
            tick(|run| (pass(10 * run), run).1, run)
        });
        assert_eq!(spun, Ok((vec![Cycles(10), Cycles(20), Cycles(30)], 3)));
    }

    #[test]
    fn any_tick_can_be_spun() {
        assert_eq!(spin(2, tick_empty), Ok((vec![Cycles(0); 2], ())));
        assert_eq!(spin(2, || tick_fa(pass, || 7)).unwrap().0[1].function, Cycles(7));
    }

    #[test]
    fn each_input_has_its_own_spin() {
        let spun = spins(2, &[4, 9], |input| tick(|&ticks| pass(ticks), input));
        assert_eq!(spun, Ok(vec![(vec![Cycles(4); 2], ()), (vec![Cycles(9); 2], ())]));
    }

    #[test]
    fn no_runs_and_too_many_are_errors() {
        let too_few = Error::TooFewRuns { runs: 0, least: 1 };
        assert_eq!(spin(0, tick_empty), Err(too_few));
        assert_eq!(spins(0, &[(); 0], |()| tick_empty()), Err(too_few));
        assert_eq!(spin(usize::MAX, tick_empty), Err(Error::TooManyRuns(usize::MAX)));
    }

    #[test]
    fn a_warmup_gives_the_cost_of_measuring() {
        READ_COST.set(24);
        assert_eq!(warmup(7), Some(Cycles(24)));
        assert_eq!(warmup(0), None);
    }
}
