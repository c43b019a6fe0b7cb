//! Random rows and their exact transforms, made once and checked against many transforms.

use fourier::{Buffers, Complex, Direction, Float, Transform};

use crate::reference::Spectra;
use crate::{Deviation, error_bound, poison, random_signal, unit_roundoff};

/// Seeded rows of one length, with their reference transforms.
#[derive(Debug)]
pub struct Sample<T> {
    len: usize,
    input: Vec<Complex<T>>,
    exact: Spectra,
}

impl<T: Float> Sample<T> {
    /// At least 1,000 points. Unless rows are long, they fill the widest vector and part of another.
    pub fn new(len: usize) -> Self {
        let rows = match len {
            ..=4096 => 1000_usize.div_ceil(len).max(19) | 1,
            4097..=20_000 => 2,
            _ => 1,
        };
        let input = random_signal(rows * len, len as u64);
        Self { len, exact: Spectra::of(&input, len), input }
    }

    /// Holds `fft`, which must have the default scaling, to the error bound: in both directions, in
    /// and out of place, on all the rows at once and on one at a time.
    pub fn check(&self, fft: &dyn Transform<T>, forced_chirp: bool) {
        assert_eq!(fft.len(), self.len);
        let (all, pooled) = (self.input.len(), 1000_usize.next_multiple_of(self.len));
        let mut output = self.input.clone();
        for direction in [Direction::Forward, Direction::Inverse] {
            let singly = (all > self.len).then_some((pooled, self.len));
            for (points, call_len) in [(all, all)].into_iter().chain(singly) {
                for in_place in [false, true] {
                    let output = &mut output[..points];
                    for (input, output) in
                        self.input.chunks(call_len).zip(output.chunks_mut(call_len))
                    {
                        fft.run(direction, buffers(input, output, in_place)).unwrap();
                    }
                    let call = format!(
                        "{fft:?}, {direction:?}, {call_len} at a time, in place: {in_place}"
                    );
                    self.assert_accurate(output, direction, forced_chirp, &call);
                }
            }
        }
        assert!(self.input == random_signal(all, self.len as u64), "{fft:?} changed its input");
    }

    fn assert_accurate(
        &self,
        output: &[Complex<T>],
        direction: Direction,
        forced_chirp: bool,
        call: &str,
    ) {
        let scale = if direction == Direction::Inverse { 1.0 / self.len as f64 } else { 1.0 };
        let rows: Vec<_> = self.exact.deviations(output, direction, scale).collect();
        let u = unit_roundoff::<T>();
        let bound = error_bound::<T>(self.len, forced_chirp) / u;
        let worst = rows.iter().map(|row| row.relative() / u).fold(0.0, f64::max);
        let pooled = rows.into_iter().sum::<Deviation>().relative() / u;
        assert!(
            pooled <= bound && worst <= 3.0 * bound,
            "{call}: error {pooled:.2}u, worst row {worst:.2}u, bound {bound:.2}u (u = {u:e})"
        );
    }
}

fn buffers<'a, T: Float>(
    input: &'a [Complex<T>],
    output: &'a mut [Complex<T>],
    in_place: bool,
) -> Buffers<'a, T> {
    if in_place {
        output.copy_from_slice(input);
        Buffers::InPlace(output)
    } else {
        poison(output);
        Buffers::OutOfPlace(input, output)
    }
}
