//! Requests that put the axes of a packed array in another order, at sizes that need each step of a transposition in place.

use fastrand::Rng;
use fourier::Direction::Forward;
use fourier::internal::Isa;
use fourier::{Axis, Float, Parts, Placement, Request, Role, StridedFft};
use ndarray::{ArrayD, Axis as Along};

use crate::common;

/// Its sides are log-uniform. Some are equal, and some are round, so that bands divide them.
fn shape(rng: &mut Rng) -> Vec<usize> {
    let (mut left, mut shape) = (if rng.u8(..3) == 0 { 400_000.0_f64 } else { 3000.0 }, Vec::new());
    for remaining in (0..rng.usize(2..=4)).rev() {
        let len =
            left.powf(if remaining == 0 { 0.8 + 0.2 * rng.f64() } else { rng.f64() }) as usize;
        let len = match (rng.u8(..4), shape.last()) {
            (0, Some(&last)) if last as f64 <= left => last,
            (1, _) => 1 << len.ilog2(),
            _ => len,
        };
        shape.push(len);
        left = (left / len as f64).max(1.0);
    }
    rng.shuffle(&mut shape);
    shape
}

fn check<T: Float>(rng: &mut Rng, shape: &[usize], order: &[usize]) {
    let parts = rng.choice([None, Some(Parts::Interleaved), Some(Parts::Split)]).unwrap();
    let (len, reals) = (shape.iter().product::<usize>(), 1 + usize::from(parts.is_some()));
    let places = ArrayD::from_shape_vec(shape, (0..len).collect()).unwrap();
    let moved = places.view().permuted_axes(order).as_standard_layout().into_owned();
    let mut axes = Vec::from_iter(
        order
            .iter()
            .zip(moved.strides())
            .map(|(&axis, &to)| Axis::batch(shape[axis], [places.strides()[axis], to])),
    );
    let role = if parts.is_some() { Role::Complex } else { Role::Hartley };
    // A transform of two points is their sum and their difference, which are exact.
    let pair = axes.iter().position(|axis| axis.len == 2).filter(|_| parts.is_some());
    match pair {
        Some(axis) => axes[axis].role = role,
        None => axes.push(Axis { len: 1, role, strides: [1; 2] }),
    }
    let at = |element, part| {
        if parts == Some(Parts::Split) { part * len + element } else { element * reals + part }
    };
    let (mut input, mut expected) = (vec![T::nan(); reals * len], vec![T::nan(); reals * len]);
    for part in 0..reals {
        let mut values = moved.mapv(|place| (place + part * len) as f64);
        for mut line in pair.map(|axis| values.lanes_mut(Along(axis))).into_iter().flatten() {
            (line[0], line[1]) = (line[0] + line[1], line[0] - line[1]);
        }
        for (element, &value) in values.iter().enumerate() {
            input[at(element, part)] = T::from(element + part * len).unwrap();
            expected[at(element, part)] = T::from(value).unwrap();
        }
    }

    let (request, count) = Request::new(&axes, Forward).unwrap();
    let request = request.with_parts([parts.unwrap_or_default(); 2]);
    let isa = rng.choice(Vec::from_iter(Isa::best().and_narrower())).unwrap();
    let [apart, in_place] = [Placement::Kept, Placement::InPlace].map(|placement| {
        isa.cap(|| StridedFft::<T>::new(&request.clone().with_placement(placement))).unwrap()
    });
    let mut output = vec![T::nan(); reals * len];
    apart.run(&input, 0, &mut output, 0, count).unwrap();
    in_place.run_in_place(&mut input, 0, count).unwrap();
    assert!(
        output == expected && input == expected,
        "{shape:?} to {order:?}, with {parts:?} on {isa}"
    );
}

#[test]
fn drawn_orders_of_the_axes_are_exact_in_place_and_apart() {
    for mut rng in common::seeds(150) {
        let shape = shape(&mut rng);
        let mut order = Vec::from_iter(0..shape.len());
        rng.shuffle(&mut order);
        check::<f32>(&mut rng, &shape, &order);
        check::<f64>(&mut rng, &shape, &order);
    }
}

#[test]
fn so_is_each_kind_of_large_matrix() {
    let matrices = [
        [613, 613, 1],
        [1021, 317, 1],
        [1024, 384, 1],
        [150_001, 2, 1],
        [350, 350, 3],
        [7, 9, 5003],
        [9, 9, 5003],
    ];
    for (mut rng, [rows, columns, width]) in
        (0..21).map(Rng::with_seed).zip(matrices.into_iter().cycle())
    {
        check::<f32>(&mut rng, &[rows, columns, width], &[1, 0, 2]);
        check::<f64>(&mut rng, &[columns, rows, width], &[1, 0, 2]);
    }
}
