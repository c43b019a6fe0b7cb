//! `StridedFft` on drawn axes, roles, strides and options, against the defining sums.

#![allow(unsafe_code, reason = "only `run_raw` takes an input that may be overwritten")]

#[path = "../common/mod.rs"]
mod common;
mod moves;
mod requests;

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use fourier::Direction::{Forward, Inverse};
use fourier::internal::Isa;
use fourier::{
    Axis, Complex, Direction, Float, Kind, Norm, Parts, Placement, Request, Role, Sign, StridedFft,
};

type Array = ndarray::ArrayD<Complex<f64>>;

/// What input j of a line of n adds to output k, with no scaling. `turn` is the sign of a Fourier exponent.
fn weight(role: Role, direction: Direction, turn: f64, [n, j, k]: [usize; 3]) -> Complex<f64> {
    let angle = TAU * (j * k % n) as f64 / n as f64;
    let to_halfcomplex = |k: usize| if 2 * k <= n { angle.cos() } else { angle.sin() };
    let (middle, x, y) = (|index: usize| index as f64 + 0.5, j as f64, k as f64);
    Complex::from(match (role, direction) {
        (Role::Complex | Role::Halved, _) => return Complex::cis(turn * angle),
        (Role::ToHalfcomplex, Forward) | (Role::FromHalfcomplex, Inverse) => to_halfcomplex(k),
        (Role::ToHalfcomplex | Role::FromHalfcomplex, _) => {
            to_halfcomplex(j) * if 2 * j % n == 0 { 1.0 } else { 2.0 }
        }
        (Role::Hartley, _) => angle.cos() + angle.sin(),
        (Role::Cosine(_), Forward) => 2.0 * (PI * middle(j) * y / n as f64).cos(),
        (Role::Cosine(_), Inverse) => {
            (PI * x * middle(k) / n as f64).cos() * if j == 0 { 1.0 } else { 2.0 }
        }
        _ => f64::from(j == k),
    })
}

fn sums(mut array: Array, roles: &[Role], direction: Direction, sign: Sign) -> Array {
    let turn = if (direction == Forward) == (sign == Sign::Minus) { -1.0 } else { 1.0 };
    for (axis, &role) in roles.iter().enumerate().filter(|(_, role)| **role != Role::Batch) {
        let n = array.shape()[axis];
        let matrix =
            Vec::from_iter((0..n * n).map(|at| weight(role, direction, turn, [n, at % n, at / n])));
        for mut line in array.lanes_mut(ndarray::Axis(axis)) {
            let given = line.to_vec();
            for (y, row) in line.iter_mut().zip(matrix.chunks(n)) {
                *y = row.iter().zip(&given).map(|(w, x)| w * x).sum();
            }
        }
    }
    array
}

fn roles(rng: &mut Rng) -> Vec<Role> {
    let real =
        [Role::ToHalfcomplex, Role::FromHalfcomplex, Role::Hartley, Role::Cosine(Kind::Dct2)];
    let (first, others) = match rng.u8(..3) {
        0 => (Role::Complex, &[Role::Complex][..]),
        1 => (Role::Halved, &[Role::Complex][..]),
        _ => (rng.choice(real).unwrap(), &real[..]),
    };
    let mut roles = vec![first];
    (0..rng.usize(..4)).for_each(|_| {
        roles.push(if rng.bool() { Role::Batch } else { *rng.choice(others).unwrap() })
    });
    rng.shuffle(&mut roles);
    roles
}

/// Strides that give each element a place of its own. Some have gaps, go backwards, or do not nest.
fn strides(rng: &mut Rng, shape: &[usize]) -> Vec<isize> {
    let (mut order, is_plain) = (Vec::from_iter((0..shape.len()).rev()), rng.bool());
    if rng.u8(..3) == 0 {
        rng.shuffle(&mut order);
    }
    let (mut strides, mut span) = (vec![0; shape.len()], 1);
    if let (&[a, b, ..], 0) = (&order[..], rng.u8(..12)) {
        // Coprime strides interleave two axes.
        (strides[a], strides[b]) = (shape[b] as isize, shape[b] as isize + 1);
        span = (shape[a] + shape[b]) * (shape[b] + 1);
        order.drain(..2);
    }
    for axis in order {
        span += if is_plain || rng.bool() { 0 } else { rng.usize(..3) };
        strides[axis] = span as isize * if !is_plain && rng.u8(..5) == 0 { -1 } else { 1 };
        span *= shape[axis];
    }
    strides
}

/// Where one side's elements are, in a buffer of reals that is long enough for any of them to start in its middle.
struct Placed {
    shape: Vec<usize>,
    strides: Vec<isize>,
    /// `None` for reals.
    parts: Option<Parts>,
}

impl Placed {
    fn unit(&self) -> isize {
        1 + isize::from(self.parts == Some(Parts::Interleaved))
    }

    fn reach(&self) -> usize {
        2 + 2 * self
            .shape
            .iter()
            .zip(&self.strides)
            .map(|(len, stride)| (len - 1) * stride.unsigned_abs())
            .sum::<usize>()
    }

    /// Gives each element of `array` that it stores, with the places of its parts, if the first is at `start`.
    fn each(&self, array: &Array, start: usize, mut visit: impl FnMut(f64, usize)) {
        for index in ndarray::indices(&self.shape[..]) {
            let offset: isize = self
                .strides
                .iter()
                .enumerate()
                .map(|(axis, stride)| index[axis] as isize * stride)
                .sum();
            let (z, at) = (array[&index], start.checked_add_signed(offset * self.unit()).unwrap());
            visit(z.re, at);
            self.parts.iter().for_each(|&parts| {
                visit(z.im, at + if parts == Parts::Split { 2 * start } else { 1 })
            });
        }
    }
}

fn check_drawn<T: Float>(rng: &mut Rng) {
    let roles = roles(rng);
    let longest = [300, 70, 18, 9][roles.len() - 1];
    let shape = Vec::from_iter(
        roles
            .iter()
            .map(|_| if rng.u8(..4) == 0 { rng.usize(1..5) } else { rng.usize(1..longest) }),
    );
    let halved = roles.iter().position(|&role| role == Role::Halved);
    let is_complex = halved.is_none() && roles.contains(&Role::Complex);
    let (direction, is_whole) = (rng.choice([Forward, Inverse]).unwrap(), rng.u8(..4) == 0);
    let sign = if rng.u8(..4) == 0 { Sign::Plus } else { Sign::Minus };
    let placement =
        rng.choice([Placement::Kept, Placement::Overwritten, Placement::InPlace]).unwrap();
    let parts = [(); 2].map(|()| if rng.u8(..4) == 0 { Parts::Split } else { Parts::Interleaved });

    let mut bins = shape.clone();
    halved.into_iter().filter(|_| !is_whole).for_each(|axis| bins[axis] = shape[axis] / 2 + 1);
    let spectrum = Placed {
        strides: strides(rng, &bins),
        shape: bins,
        parts: (is_complex || halved.is_some()).then_some(parts[1]),
    };
    let mut signal = Placed {
        strides: strides(rng, &shape),
        shape: shape.clone(),
        parts: is_complex.then_some(parts[0]),
    };
    if rng.bool() && halved.is_none_or(|axis| spectrum.strides[axis] == 1) {
        // Each line then lies where its bins do.
        let stride = |axis| {
            spectrum.strides[axis] * if halved.is_some_and(|halved| halved != axis) { 2 } else { 1 }
        };
        signal.strides = (0..shape.len()).map(stride).collect();
    }
    let axes = Vec::from_iter((0..shape.len()).map(|axis| Axis {
        len: shape[axis],
        role: roles[axis],
        strides: [signal.strides[axis], spectrum.strides[axis]],
    }));
    let (request, count) = Request::new(&axes, direction).unwrap();
    let request =
        request.with_norm(Norm::None).with_parts(parts).with_placement(placement).with_sign(sign);
    let request = if is_whole { request.with_whole_spectrum() } else { request };
    let isa = rng.choice(Vec::from_iter(Isa::best().and_narrower())).unwrap();
    let fft = isa.cap(|| StridedFft::<T>::new(&request)).unwrap();

    let samples = Array::from_shape_simple_fn(&shape[..], || {
        Complex::new(rng.f64() - 0.5, if is_complex { rng.f64() - 0.5 } else { 0.0 })
    });
    let given = if direction == Forward { samples } else { sums(samples, &roles, Forward, sign) };
    let expected = sums(given.clone(), &roles, direction, sign);
    let [from, to] = if direction == Forward { [&signal, &spectrum] } else { [&spectrum, &signal] };
    let start = from.reach().max(to.reach());
    let (mut input, mut output) = (vec![T::nan(); 4 * start], vec![T::nan(); 4 * start]);
    from.each(&given, start, |x, at| input[at] = T::from(x).unwrap());
    match placement {
        Placement::Kept => fft.run(&input, start, &mut output, start, count),
        Placement::InPlace => {
            output.copy_from_slice(&input);
            fft.run_in_place(&mut output, start, count)
        }
        Placement::Overwritten => {
            let [from, to] = [input.as_mut_ptr(), output.as_mut_ptr()]
                .map(|buffer| [1, 3].map(|times| buffer.wrapping_add(times * start)));
            // SAFETY: each buffer has room for either side, on both sides of each start.
            unsafe { fft.run_raw_on(2, from.map(<*mut T>::cast_const), to, count) }
        }
    }
    .unwrap();

    let (mut error, mut size) = (0.0, 0.0);
    to.each(&expected, start, |y, at| {
        (error, size) = (error + (output[at].to_f64().unwrap() - y).powi(2), size + y * y);
        output[at] = T::nan();
    });
    // The sums' own rounding is most of this, in double precision.
    let bound = T::epsilon().to_f64().unwrap() * 8.0 + 1e-13;
    assert!(
        error.sqrt() <= bound * size.sqrt(),
        "an error of {} for {request:?}\n{fft}",
        (error / size).sqrt()
    );
    if placement == Placement::InPlace {
        from.each(&given, start, |_, at| output[at] = T::nan());
    }
    assert!(
        output.iter().all(|y| y.is_nan()),
        "it wrote between the elements of {request:?}\n{fft}"
    );
}

#[test]
fn drawn_requests_give_the_defining_sums() {
    for mut rng in common::seeds(2500) {
        check_drawn::<f32>(&mut rng);
        check_drawn::<f64>(&mut rng);
    }
}

#[test]
fn a_round_trip_through_halfcomplex_and_hartley_axes_gives_the_input() {
    let axes = [
        Axis { len: 5, role: Role::Hartley, strides: [6, 6] },
        Axis { len: 6, role: Role::ToHalfcomplex, strides: [1, 1] },
    ];
    let given = fourier_testkit::random_reals::<f64>(30, 1);
    for norm in [Norm::Backward, Norm::Ortho, Norm::Forward] {
        let mut data = given.clone();
        for direction in [Forward, Inverse] {
            let request = Request::new(&axes, direction)
                .unwrap()
                .0
                .with_norm(norm)
                .with_placement(Placement::InPlace);
            StridedFft::new(&request).unwrap().run_in_place(&mut data, 0, 1).unwrap();
        }
        assert!(data.iter().zip(&given).all(|(y, x)| (y - x).abs() < 1e-15), "{norm:?}");
    }
}

/// SciPy's tests require it of this shape.
#[test]
fn the_memory_order_changes_no_bit_of_a_small_whole_spectrum() {
    let (shape, values) = ([8, 7, 13], fourier_testkit::random_reals::<f32>(2 * 728, 3));
    let orders = [[91, 13, 1], [1, 8, 56]];
    if Isa::best() == Isa::Baseline {
        return common::skipped(
            "the narrowest vectors take some columns by other radices than rows",
        );
    }
    let wide = Isa::best().and_narrower().filter(|&isa| isa != Isa::Baseline);
    let listed: [&[usize]; 7] = [&[0], &[1], &[2], &[0, 1], &[1, 2], &[0, 2], &[0, 1, 2]];
    for (isa, listed, reals) in wide.flat_map(|isa| {
        listed.into_iter().flat_map(move |axes| [1, 2].map(|reals| (isa, axes, reals)))
    }) {
        let [first, second] = orders.map(|strides| {
            let role = |axis| match listed.iter().position(|&own| own == axis) {
                Some(place) if reals == 1 && place + 1 == listed.len() => Role::Halved,
                Some(_) => Role::Complex,
                None => Role::Batch,
            };
            let axes = [0, 1, 2].map(|axis| Axis {
                len: shape[axis],
                role: role(axis),
                strides: [strides[axis], orders[0][axis]],
            });
            let (mut input, mut output) = (vec![0.0; reals * 728], vec![f32::NAN; 2 * 728]);
            for (index, value) in values[..reals * 728].chunks(reals).enumerate() {
                let at = (index / 91 * strides[0] as usize
                    + index / 13 % 7 * strides[1] as usize
                    + index % 13 * strides[2] as usize)
                    * reals;
                input[at..][..reals].copy_from_slice(value);
            }
            let (request, count) = Request::new(&axes, Forward).unwrap();
            let fft = isa.cap(|| StridedFft::new(&request.with_whole_spectrum())).unwrap();
            fft.run(&input, 0, &mut output, 0, count).unwrap();
            (output, fft)
        });
        assert!(first.0 == second.0, "{}\n{}", first.1, second.1);
    }
}
