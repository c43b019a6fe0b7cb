//! Transforms of some rows or arrays: complex, real or cosine. Out of place, the input is kept.

use std::cell::OnceCell;
use std::hint::black_box;
use std::ops::Range;

use anyhow::Result;
use fourier::internal::{Aligned, Data, as_reals};
use fourier::{Complex, Direction, Float};
use fourier_testkit::reference::Spectra;
use fourier_testkit::{random_reals, random_signal};
use reports::record::Side;
use suites::{Arrays, Call, Kind};

use super::{Accuracy, Job, shift};
use crate::runner::{Run, Runner};

pub struct Transforms<T> {
    pub call: Call,
    /// Of one signal, with any channels last.
    pub shape: Vec<usize>,
    pub rows: usize,
    pub direction: Direction,
    /// Where the input and the output lie.
    pub arrays: [Arrays; 2],
    /// Both are reals, and start after `skipped` of them.
    input: Aligned<T>,
    output: Aligned<T>,
    skipped: usize,
    exact: Spectra,
    /// That of the last run, and the right answer in any that is orthonormal.
    convention: Convention,
    orthogonal: OnceCell<Spectra>,
}

/// How a library's cosine transforms differ from FFTW's. None is charged for changing to another's.
#[derive(Clone, Copy, Default)]
pub struct Convention {
    /// By a factor of 2 for each axis.
    pub halved: bool,
    pub orthonormal: bool,
    /// If they are matrices.
    pub transposed: bool,
}

impl<T: Float> Transforms<T> {
    pub fn new(call: Call, shape: &[usize], rows: usize) -> Result<Self> {
        let direction = if call.inverse { Direction::Inverse } else { Direction::Forward };
        let mut arrays = call.arrays(shape, rows);
        arrays.rotate_left(usize::from(call.inverse));
        let (values, exact) = drawn(call, shape, rows);

        let skipped = call.offset / size_of::<T>();
        let mut input = Aligned::zeros(skipped + arrays[0].reals())?;
        let line = line_reals(&arrays[0]);
        for (start, values) in line_starts(&arrays[0]).into_iter().zip(values.chunks(line)) {
            input[skipped + start..][..line].copy_from_slice(values);
        }
        let output = Aligned::zeros(skipped + arrays[1].reals())?;
        let (shape, (convention, orthogonal)) = (shape.into(), Default::default());
        Ok(Self {
            call,
            shape,
            rows,
            direction,
            arrays,
            input,
            output,
            skipped,
            exact,
            convention,
            orthogonal,
        })
    }

    /// The lengths of the transformed axes.
    pub fn sides(&self) -> &[usize] {
        &self.shape[..self.shape.len() - usize::from(self.call.channels)]
    }

    /// Whether the call is on whole rows, each straight after the last.
    pub fn is_plain_rows(&self) -> bool {
        self.shape.len() == 1 && self.call.padding == 0
    }

    pub fn input(&self) -> &[T] {
        &self.input[self.skipped..]
    }

    /// The buffers of a call.
    pub fn data(&mut self) -> Data<'_, T> {
        let separate_input = (!self.call.in_place).then(|| &self.input[self.skipped..]);
        Data { separate_input, output: &mut self.output[self.skipped..] }
    }

    /// A runner whose loop has nothing in it but the call.
    pub fn runner(call: impl FnMut(Data<'_, T>) -> Result<()> + 'static) -> Runner<Self> {
        Box::new(OnData(call))
    }

    /// The same runner, for a library whose results are in this convention.
    pub fn in_convention(runner: Runner<Self>, convention: Convention) -> Runner<Self> {
        Box::new(InConvention(runner, convention))
    }

    pub fn judge(&self, output: &[T], side: Side) -> Accuracy {
        let Convention { halved, orthonormal, transposed } = self.convention;
        let mut output = gathered(&self.arrays[1], output);
        if transposed {
            let (len, width) = (output.len() / self.rows, self.shape[1]);
            let place = |at| at / len * len + at % width * (len / width) + at % len / width;
            output = (0..output.len()).map(|at| output[place(at)]).collect();
        }
        let exact = match self.call.kind {
            Kind::Cosine(_) if orthonormal => self.orthogonal.get_or_init(|| {
                let input = gathered(&self.arrays[0], self.input());
                cosines(self.call, &Vec::from_iter(input.iter().map(|x| x.re)), &self.shape, true)
            }),
            _ => &self.exact,
        };
        let gain = |&side: &usize| match (orthonormal, halved) {
            (true, _) => (2.0 * side as f64).sqrt().recip(),
            (false, true) => 0.5,
            (false, false) => 1.0,
        };
        let gain = self.sides().iter().map(gain).product();
        let deviations = exact.deviations(&output, Direction::Forward, gain);
        Accuracy::of_rows::<T>(deviations, self.sides().iter().product(), side)
    }
}

fn line_starts(arrays: &Arrays) -> Vec<usize> {
    arrays.starts(0..arrays.shape.len() - 1)
}

fn line_reals(arrays: &Arrays) -> usize {
    arrays.shape[arrays.shape.len() - 1] * arrays.parts
}

/// The elements in a buffer, without the gaps between them.
fn gathered<T: Float>(arrays: &Arrays, buffer: &[T]) -> Vec<Complex<T>> {
    let line = |start: usize| buffer[start..][..line_reals(arrays)].chunks(arrays.parts);
    let element = |parts: &[T]| Complex::new(parts[0], parts.get(1).copied().unwrap_or(T::zero()));
    line_starts(arrays).into_iter().flat_map(line).map(element).collect()
}

fn axes(call: Call, shape: &[usize]) -> Range<usize> {
    0..shape.len() - usize::from(call.channels)
}

/// The reals of a packed input, and its right output.
fn drawn<T: Float>(call: Call, shape: &[usize], rows: usize) -> (Vec<T>, Spectra) {
    let (len, axes) = (shape.iter().product::<usize>(), Vec::from_iter(axes(call, shape)));
    let (count, seed) = (len * rows, len as u64);
    if call.kind != Kind::Complex && !call.inverse {
        let samples = random_reals(count, seed);
        let exact = match call.kind {
            Kind::Real => Spectra::of_reals(&samples, shape, &axes),
            _ => cosines(call, &samples, shape, false),
        };
        return (samples, exact);
    }
    // An inverse is the forward transform of the input with each index negated.
    let negated = |values: &[Complex<T>], at: usize| {
        let (mut rest, mut stride, mut place) = (at % len, 1, at - at % len);
        for (axis, &side) in shape.iter().enumerate().rev() {
            let index = if axis < axes.len() { (side - rest % side) % side } else { rest % side };
            (place, stride, rest) = (place + index * stride, stride * side, rest / side);
        }
        values[place]
    };
    let mut input = random_signal::<T>(count, seed);
    if call.is_real() {
        input = (0..count).map(|at| input[at] + negated(&input, at).conj()).collect();
    }
    let exact = match call.inverse {
        true => {
            Spectra::along(&Vec::from_iter((0..count).map(|at| negated(&input, at))), shape, &axes)
        }
        false => Spectra::along(&input, shape, &axes),
    };
    if call.is_real() {
        let (side, width) = (shape[axes.len() - 1], shape[axes.len()..].iter().product::<usize>());
        let stored = input.chunks(side * width).flat_map(|line| &line[..(side / 2 + 1) * width]);
        input = stored.copied().collect();
    }
    (as_reals(&input).to_vec(), exact)
}

fn cosines<T: Float>(call: Call, input: &[T], shape: &[usize], orthogonal: bool) -> Spectra {
    let Kind::Cosine(cosine) = call.kind else { unreachable!("only cosine transforms come here") };
    let kinds = axes(call, shape).map(|axis| (axis, fourier::Kind::ALL[cosine as usize - 1]));
    Spectra::of_cosines(input, shape, &Vec::from_iter(kinds), orthogonal)
}

struct OnData<F>(F);

impl<T: Float, F: FnMut(Data<'_, T>) -> Result<()>> Run<Transforms<T>> for OnData<F> {
    fn run(&mut self, job: &mut Transforms<T>, calls: u64) -> Result<()> {
        let Data { separate_input: input, output } = job.data();
        (0..calls).try_for_each(|_| {
            self.0(Data { separate_input: black_box(input), output: black_box(&mut *output) })
        })
    }
}

struct InConvention<T>(Runner<Transforms<T>>, Convention);

impl<T> Run<Transforms<T>> for InConvention<T> {
    fn run(&mut self, job: &mut Transforms<T>, calls: u64) -> Result<()> {
        job.convention = self.1;
        self.0.run(job, calls)
    }
}

impl<T: Float> Job for Transforms<T> {
    fn reset(&mut self) {
        self.convention = Convention::default();
        match self.call.in_place {
            true => self.output.copy_from_slice(&self.input),
            false => self.output.fill(T::nan()),
        }
    }

    fn check(&self, side: Side) -> Accuracy {
        self.judge(&self.output[self.skipped..], side)
    }

    /// Transformed again and again in place, anything but zeros would overflow.
    fn make_repeatable(&mut self) {
        if self.call.in_place {
            self.output.fill(T::zero());
        }
    }

    fn floor(&self) -> Result<Runner<Self>> {
        Ok(Self::runner(|Data { separate_input, output }| {
            match separate_input {
                Some(input) => {
                    let len = input.len().min(output.len());
                    output[..len].copy_from_slice(&input[..len]);
                }
                None => shift(output),
            }
            Ok(())
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buffers_lie_where_the_call_says() {
        for (offset, in_place) in [(0, false), (16, false), (16, true)] {
            let call = Call { offset, in_place, ..Call::COMPLEX };
            let mut job = Transforms::<f32>::new(call, &[12], 2).unwrap();
            let data = job.data();
            assert_eq!(data.separate_input.is_none(), in_place);
            assert_eq!(
                [data.input(), data.output].map(|reals| reals.as_ptr().addr() % 64),
                [offset; 2]
            );
        }
    }

    #[test]
    fn a_forward_transform_does_not_pass_for_an_inverse() {
        let call = Call { inverse: true, ..Call::COMPLEX };
        let mut job = Transforms::<f64>::new(call, &[3, 5], 2).unwrap();
        let fft = fourier::FftNd::new(&[3, 5]).unwrap().with_norm(fourier::Norm::None);
        for direction in [Direction::Forward, Direction::Inverse] {
            fft.run(direction, job.data().into_pairs()).unwrap();
            assert_eq!(job.check(Side::Ours).acceptable, direction == Direction::Inverse);
        }
    }
}
