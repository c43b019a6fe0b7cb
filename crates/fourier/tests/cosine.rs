//! The cosine and sine transforms, the MDCT and windows, against sums in higher precision.

mod common;

use std::f64::consts::PI;

use common::seeds;
use fourier::internal::Isa;
use fourier::ndarray::{Array3, s};
use fourier::{Complex, Dct, DctNd, Direction, Error, Float, Kind, Layout, Mdct, Norm, RealFft};
use fourier_testkit::reference::Spectra;
use fourier_testkit::{Deviation, error_bound, random_reals};

fn period(kind: Kind, len: usize) -> usize {
    match kind {
        Kind::Dct1 => 2 * len - 2,
        Kind::Dst1 => 2 * len + 2,
        _ => 2 * len,
    }
}

/// Holds it to twice the bound of its Fourier transform: both ways, in and out of place, and on all the
/// arrays at once and on one at a time.
fn check<T: Float>(dct: &DctNd<T>, kinds: &[(usize, Kind)], orthogonal: bool) {
    let (shape, len) = (dct.shape(), dct.len());
    let input = random_reals::<T>(
        len * 1000_usize.div_ceil(len).max(if len <= 600 { 35 } else { 1 }),
        len as u64,
    );
    let bound = 2.0
        * error_bound::<T>(
            kinds.iter().map(|&(axis, kind)| period(kind, shape[axis]) / 2).product(),
            false,
        );
    let (dct, mut scratch) =
        (dct.clone().with_norm(Norm::None).orthogonalize(orthogonal), dct.make_scratch());
    for direction in [Direction::Forward, Direction::Inverse] {
        let going = kinds.iter().map(|&(axis, kind)| {
            (axis, if direction == Direction::Forward { kind } else { kind.inverse() })
        });
        let exact = Spectra::of_cosines(&input, shape, &Vec::from_iter(going), orthogonal);
        for (at_once, in_place) in
            [(input.len(), false), (input.len(), true), (len, false), (len, true)]
        {
            // What a call leaves in the scratch must not reach the next.
            dct.run_with_scratch(direction, None, &mut vec![T::nan(); at_once], &mut scratch)
                .unwrap();
            let mut output = if in_place { input.clone() } else { vec![T::nan(); input.len()] };
            for (input, output) in input.chunks(at_once).zip(output.chunks_mut(at_once)) {
                dct.run_with_scratch(direction, (!in_place).then_some(input), output, &mut scratch)
                    .unwrap();
            }
            let error = exact.deviation_of_reals(&output, 1.0).relative();
            assert!(
                error <= bound,
                "{dct:?}, {direction:?}, {at_once} at once: {error:e} is over {bound:e}"
            );
        }
    }
}

/// Their first radices differ, and some have an odd number of slots.
const TILED_LENGTHS: [usize; 14] =
    [256, 288, 320, 384, 448, 480, 640, 896, 960, 1024, 1152, 1440, 2400, 16_384];

#[test]
fn rows_of_one_tile_are_accurate() {
    for (len, isa) in TILED_LENGTHS
        .into_iter()
        .flat_map(|len| Isa::best().and_narrower().map(move |isa| (len, isa)))
    {
        for (kind, orthogonal) in [(Kind::Dct2, true), (Kind::Dct3, false)] {
            isa.cap(|| check(&DctNd::<f32>::new(&[len], kind).unwrap(), &[(0, kind)], orthogonal));
            isa.cap(|| check(&DctNd::<f64>::new(&[len], kind).unwrap(), &[(0, kind)], !orthogonal));
        }
    }
}

#[test]
fn frames_that_are_weighed_in_their_first_pass_have_the_bits_of_weighed_copies() {
    for (len, isa) in TILED_LENGTHS
        .into_iter()
        .flat_map(|len| Isa::best().and_narrower().map(move |isa| (len, isa)))
    {
        let (window, samples) = (random_reals::<f32>(len, 1), random_reals::<f32>(len + 2 * 37, 2));
        let fft = isa.cap(|| RealFft::new(len)).unwrap();
        let framed = isa
            .cap(|| {
                fft.clone()
                    .with_window(&window)?
                    .with_layouts(Layout::packed().every(37), Layout::packed())
            })
            .unwrap();
        let copies = samples
            .windows(len)
            .step_by(37)
            .flat_map(|frame| frame.iter().zip(&window).map(|(x, w)| x * w));
        let [mut ours, mut expected] =
            [(); 2].map(|()| vec![Complex::from(f32::NAN); 3 * fft.spectrum_len()]);
        framed.forward_into(&samples, &mut ours).unwrap();
        fft.forward_into(&Vec::from_iter(copies), &mut expected).unwrap();
        assert!(ours == expected, "{len} on {isa}");
    }
}

fn rows_are_accurate<T: Float>() {
    let lengths =
        (1..=36).chain([63, 64, 65, 66, 67, 100, 127, 128, 129, 250, 512, 1000, 1023, 4096, 4099]);
    for (kind, len) in lengths
        .flat_map(|len| Kind::ALL.map(|kind| (kind, len)))
        .filter(|&case| case != (Kind::Dct1, 1))
    {
        for (index, isa) in Isa::best().and_narrower().enumerate() {
            let dct = isa.cap(|| DctNd::<T>::new(&[len], kind)).unwrap();
            isa.cap(|| check(&dct, &[(0, kind)], (index + len / 2) % 2 == 0));
        }
    }
}

#[test]
fn long_rows_whose_turns_are_in_blocks_are_accurate() {
    for (kind, len) in Kind::ALL.into_iter().flat_map(|kind| [(kind, 16_875), (kind, 20_000)]) {
        check(&DctNd::<f64>::new(&[len], kind).unwrap(), &[(0, kind)], false);
    }
}

#[test]
fn rows_are_accurate_in_f32() {
    rows_are_accurate::<f32>();
}

#[test]
fn rows_are_accurate_in_f64() {
    rows_are_accurate::<f64>();
}

#[test]
fn drawn_arrays_are_accurate() {
    for mut rng in seeds(150) {
        let longest = [4, 9, 20, 70][rng.usize(..4)];
        let shape = Vec::from_iter(
            (0..rng.usize(2..=if longest > 9 { 2 } else { 4 })).map(|_| rng.usize(1..=longest)),
        );
        let mut kinds = Vec::from_iter(
            (0..shape.len())
                .map(|axis| (axis, Kind::ALL[rng.usize(usize::from(shape[axis] == 1)..8)])),
        );
        rng.shuffle(&mut kinds);
        kinds.truncate(rng.usize(1..=shape.len()));
        Isa::ALL[rng.usize(..3)].cap(|| match rng.bool() {
            true => check(&DctNd::<f32>::along(&shape, &kinds).unwrap(), &kinds, rng.bool()),
            false => check(&DctNd::<f64>::along(&shape, &kinds).unwrap(), &kinds, rng.bool()),
        });
    }
}

#[test]
fn every_candidate_and_a_large_image_are_accurate() {
    let kinds = [(0, Kind::Dct2), (1, Kind::Dst4)];
    let image = DctNd::<f32>::along(&[6, 96], &kinds).unwrap();
    image.candidates(1).unwrap().iter().for_each(|candidate| check(candidate, &kinds, false));
    check(&image.measured(1).unwrap(), &kinds, false);
    check(&DctNd::<f32>::along(&[300, 500], &kinds).unwrap(), &kinds, true);
}

#[track_caller]
fn assert_near(actual: &[f64], expected: &[f64], within: f64) {
    assert!(
        actual.len() == expected.len()
            && actual.iter().zip(expected).all(|(a, e)| (a - e).abs() <= within),
        "{actual:?} is not {expected:?}"
    );
}

#[test]
fn the_norms_are_scipys() {
    let of = |dct: Dct<f64>, mut row: [f64; 4]| dct.forward(&mut row).map(|()| row).unwrap();
    let ortho = |kind| Dct::new(4, kind).unwrap().with_norm(Norm::Ortho);
    assert_near(
        &of(ortho(Kind::Dst2), [1.0, 0.0, 0.0, 0.0]),
        &[0.270598, 0.5, 0.653281, 0.5],
        1e-6,
    );
    assert_near(&of(ortho(Kind::Dct1), [1.0; 4]), &[1.971197, 0.0, 0.338204, 0.0], 1e-6);
    assert_near(
        &of(ortho(Kind::Dct1).orthogonalize(false), [1.0; 4]),
        &[2.449490, 0.0, 0.0, 0.0],
        1e-6,
    );
    assert_near(
        &of(ortho(Kind::Dct2).with_norm(Norm::Backward), [1.0; 4]),
        &[8.0, 0.0, 0.0, 0.0],
        1e-14,
    );
    assert_near(
        &of(ortho(Kind::Dct2).with_norm(Norm::Forward), [1.0; 4]),
        &[1.0, 0.0, 0.0, 0.0],
        1e-15,
    );
    let (input, energy) =
        (random_reals::<f64>(70, 1), |row: &[f64]| row.iter().map(|x| x * x).sum::<f64>());
    for kind in Kind::ALL {
        for norm in [Norm::Backward, Norm::Ortho, Norm::Forward] {
            let (dct, mut data) =
                (DctNd::new(&[7, 10], kind).unwrap().with_norm(norm), input.clone());
            dct.forward(&mut data).unwrap();
            assert_eq!((energy(&data) / energy(&input) - 1.0).abs() < 1e-14, norm == Norm::Ortho);
            dct.inverse(&mut data).unwrap();
            assert_near(&data, &input, 1e-14);
        }
    }
}

#[test]
fn a_layout_takes_one_channel_and_leaves_the_others() {
    let (image, green) = (random_reals::<f64>(9 * 20 * 3, 2), Layout::new(&[60, 3]).starting_at(1));
    let dct = DctNd::new(&[9, 20], Kind::Dct3).unwrap().with_norm(Norm::Ortho);
    let (mut data, mut expected) =
        (image.clone(), Vec::from_iter(image[1..].iter().step_by(3).copied()));
    dct.forward(&mut expected).unwrap();
    dct.with_layouts(green.clone(), green).unwrap().forward(&mut data).unwrap();
    assert_near(&Vec::from_iter(data[1..].iter().step_by(3).copied()), &expected, 1e-14);
    assert!((0..data.len()).all(|at| at % 3 == 1 || data[at] == image[at]));
}

#[test]
fn any_view_is_transformed_where_it_lies() {
    for mut rng in seeds(300) {
        let (kind, sides) = (Kind::ALL[rng.usize(..8)], [(); 3].map(|()| rng.usize(4..26)));
        let whole = || {
            Array3::from_shape_vec(sides, random_reals::<f64>(sides.iter().product(), 7)).unwrap()
        };
        let (mut array, mut output) = (whole(), whole());
        let (steps, swapped) = ([(); 3].map(|()| [1, 1, -1, 2][rng.usize(..4)]), rng.usize(..3));
        let mut view = array.slice_mut(s![..;steps[0], ..;steps[1], ..;steps[2]]);
        let mut other = output.slice_mut(s![..;-steps[0], ..;steps[1], ..;steps[2]]);
        view.swap_axes(swapped, 2);
        other.swap_axes(swapped, 2);
        let kinds = Vec::from_iter(
            (0..3).filter(|&axis| axis == swapped || rng.bool()).map(|axis| (axis, kind)),
        );
        let (dct, mut expected) =
            (DctNd::along(view.shape(), &kinds).unwrap(), Vec::from_iter(view.iter().copied()));
        let dct = dct.with_norm(Norm::Ortho);
        dct.inverse(&mut expected)
            .and(dct.inverse_array_into(&view, &mut other))
            .and(dct.inverse_array(&mut view))
            .unwrap();
        for result in [view, other] {
            assert_near(&Vec::from_iter(result.iter().copied()), &expected, 1e-14);
        }
    }
}

#[test]
fn rows_are_independent_and_threads_change_no_bit() {
    for (kind, shape) in Kind::ALL.into_iter().zip([
        [1, 100],
        [8, 8],
        [1, 512],
        [40, 50],
        [1, 31],
        [5, 7000],
        [300, 9],
        [1, 64],
    ]) {
        let dct = DctNd::<f32>::along(&shape, &[(1, kind), (0, Kind::Dst2)]).unwrap();
        let (len, mut alone) =
            (dct.len(), random_reals(dct.len() * 200_000_usize.div_ceil(dct.len()), 3));
        let mut shared = alone.clone();
        shared[len + 1] = f32::NAN;
        dct.forward(&mut alone).unwrap();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        pool.install(|| dct.parallel().forward(&mut shared)).unwrap();
        assert!(alone[..len] == shared[..len] && alone[2 * len..] == shared[2 * len..], "{kind}");
        assert!(shared[len..2 * len].iter().any(|y| y.is_nan()));
    }
}

#[test]
fn bad_arguments_are_refused_by_their_numbers() {
    let says = |result: Result<(), Error>, words: &str| {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    };
    says(Dct::<f32>::new(1, Kind::Dct1).map(drop), "DCT-I needs at least 2 points, not 1");
    says(Dct::<f32>::new(0, Kind::Dct2).map(drop), "not 0");
    says(DctNd::<f32>::along(&[4, 4], &[(2, Kind::Dct2)]).map(drop), "axes [2]");
    says(Mdct::<f32>::new(7).map(drop), "not 7");
    says(
        Mdct::<f32>::new(4).unwrap().with_window(&[1.0; 7]).map(drop),
        "7 samples, and this transform needs 8",
    );
    says(
        RealFft::<f32>::new(4).unwrap().with_window(&[1.0; 5]).map(drop),
        "5 samples, and this transform takes 1 to 4",
    );
    let mut output = [7.0; 5];
    says(Dct::new(4, Kind::Dct2).unwrap().forward(&mut output), "5 elements");
    says(Mdct::new(4).unwrap().forward_into(&[0.0; 8], &mut output), "5 elements, and needs 4");
    says(
        RealFft::new(2)
            .unwrap()
            .with_window(&[1.0; 2])
            .unwrap()
            .forward_in_place(&mut output[..4])
            .map(drop),
        "window",
    );
    assert_eq!(output, [7.0; 5]);
}

#[test]
fn the_mdct_is_its_sum_and_its_frames_add_up() {
    for len in [2, 6, 16, 50, 256] {
        let window =
            Vec::from_iter((0..2 * len).map(|j| (PI * (j as f64 + 0.5) / (2 * len) as f64).sin()));
        let (signal, plain) = (random_reals::<f64>(41 * len, 4), Mdct::new(len).unwrap());
        let frames = Vec::from_iter(signal.windows(2 * len).step_by(len).flatten().copied());
        for (mdct, window) in
            [(plain.clone().with_window(&window).unwrap(), window), (plain, vec![1.0; 2 * len])]
        {
            let (mut rows, mut back) = (vec![f64::NAN; 40 * len], vec![f64::NAN; 80 * len]);
            mdct.forward_into(&frames, &mut rows).unwrap();
            let cosine = |j: usize, k: usize| {
                (PI * ((2 * j + 1 + len) * (2 * k + 1) % (8 * len)) as f64 / (4 * len) as f64).cos()
            };
            let sum = |at: usize| {
                (0..2 * len)
                    .map(|j| frames[at / len * 2 * len + j] * window[j] * cosine(j, at % len))
                    .sum()
            };
            assert_near(&rows, &Vec::from_iter((0..rows.len()).map(sum)), 1e-13);
            mdct.run_with_scratch(Direction::Inverse, &rows, &mut back, &mut mdct.make_scratch())
                .unwrap();
            let added = (len..40 * len).map(|at| {
                back[at / len * 2 * len + at % len] + back[at / len * 2 * len - len + at % len]
            });
            assert_near(&Vec::from_iter(added), &signal[len..40 * len], 1e-14);
        }
    }
}

#[test]
fn a_window_weighs_and_pads_each_frame_in_any_layout() {
    for mut rng in seeds(200) {
        let len = rng.usize(1..300);
        let (samples, count, stride, hop) =
            (rng.usize(1..=len), rng.usize(1..40), rng.usize(1..3), rng.usize(1..400));
        let (window, signal) = (
            random_reals::<f64>(samples, 5),
            random_reals::<f64>((count - 1) * hop + (samples - 1) * stride + 1, 6),
        );
        let (fft, frames) = (
            RealFft::new(len).unwrap().with_norm(Norm::Ortho),
            Layout::new(&[stride as isize]).every(hop as isize),
        );
        let windowed = match rng.bool() {
            true => {
                fft.clone().with_window(&window).unwrap().with_layouts(frames, Layout::packed())
            }
            false => {
                fft.clone().with_layouts(frames, Layout::packed()).unwrap().with_window(&window)
            }
        };
        let padded = (0..count * len).map(|at| {
            window
                .get(at % len)
                .map_or(0.0, |weight| weight * signal[at / len * hop + at % len * stride])
        });
        let (mut bins, mut expected) = (
            vec![Complex::from(f64::NAN); count * fft.spectrum_len()],
            vec![Complex::ZERO; count * fft.spectrum_len()],
        );
        let padded = Vec::from_iter(padded);
        fft.forward_into(&padded, &mut expected).unwrap();
        windowed.unwrap().forward_into(&signal, &mut bins).unwrap();
        assert!(Deviation::between(&bins, &expected).relative() < 1e-15);

        let mut back = vec![0.0; count * samples * stride];
        let spread = Layout::new(&[stride as isize]).every((samples * stride) as isize);
        fft.with_window(&window)
            .unwrap()
            .with_layouts(spread, Layout::packed())
            .unwrap()
            .inverse_into(&bins, &mut back)
            .unwrap();
        let twice = (0..count * samples)
            .map(|at| padded[at / samples * len + at % samples] * window[at % samples]);
        assert_near(
            &Vec::from_iter(back.into_iter().step_by(stride)),
            &Vec::from_iter(twice),
            1e-14,
        );
    }
}
