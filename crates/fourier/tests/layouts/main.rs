//! Drawn layouts against the reference, beside guard pages, and the layouts that are refused.
//!
//! `FUZZ_SEEDS=1000..2000000` runs a longer campaign.

#[path = "../common/mod.rs"]
mod common;
mod guarded;
mod placed;

use fastrand::Rng;
use fourier::internal::Isa;
use fourier::ndarray::{ArrayD, IxDyn, Slice};
use fourier::{Buffers, Complex, Direction, Error, Fft, FftNd, Float, Layout, RealFft, RealFftNd};
use fourier_testkit::reference::Spectra;
use fourier_testkit::{Deviation, random_reals, random_signal};
use guarded::Guarded;
use placed::Placed;

#[test]
fn any_layout_gives_the_right_answer_and_touches_nothing_else() {
    let checks: [fn(&mut Rng, &Case); 10] = [
        complex::<f32>,
        complex::<f64>,
        real::<f32>,
        real::<f64>,
        split::<f32>,
        split::<f64>,
        padded::<f32>,
        padded::<f64>,
        views::<f32>,
        views::<f64>,
    ];
    for mut rng in common::seeds(2000) {
        let case = Case::draw(&mut rng);
        rng.choice(Isa::ALL).unwrap().cap(|| rng.choice(checks).unwrap()(&mut rng, &case));
    }
}

/// Columns that do not fill a vector are masked, and their repeats go out of order, a block at a time.
#[test]
fn narrow_columns_are_each_transformed_once() {
    let rng = &mut Rng::with_seed(1);
    for (height, width) in
        [4, 7, 16].into_iter().flat_map(|height| (2..10).map(move |width| (height, width)))
    {
        for repeats in [1, 3, 131] {
            let case = Case {
                count: 2,
                shape: vec![repeats, height, width],
                axes: vec![1],
                parallel: false,
            };
            complex::<f32>(rng, &case);
            complex::<f64>(rng, &case);
            let (fft, input) = (
                FftNd::<f32>::along(&case.shape, &case.axes).unwrap(),
                random_signal(repeats * height * width, 2),
            );
            let mut data = Guarded::new(&input, true);
            fft.forward(&mut data).unwrap();
            case.assert_spectrum(&data, &Spectra::along(&input, &case.shape, &case.axes));
        }
    }
}

#[derive(Debug)]
struct Case {
    count: usize,
    shape: Vec<usize>,
    axes: Vec<usize>,
    parallel: bool,
}

/// Gives a transform the case's threads.
macro_rules! made {
    ($case:expr, $type:ident) => {
        $type::<T>::along(&$case.shape, &$case.axes)
            .map(|fft| if $case.parallel { fft.parallel() } else { fft })
            .unwrap()
    };
}

impl Case {
    /// A few are large enough for chunks and for threads.
    fn draw(rng: &mut Rng) -> Self {
        let mut room = if rng.u8(..12) == 0 { 300_000 } else { 4000 };
        let mut lens = Vec::from_iter((0..rng.usize(2..6)).map(|_| {
            let most = rng.choice([4, 20, 70, 700, 40_000]).unwrap();
            let len = rng.usize(1..=most.min(room));
            room /= len;
            len
        }));
        rng.shuffle(&mut lens);
        let (count, mut axes) = (lens.remove(0), Vec::from_iter(0..lens.len()));
        rng.shuffle(&mut axes);
        axes.truncate(rng.usize(1..5));
        let case = Self { count, shape: lens, axes, parallel: rng.bool() };
        println!("{case:?}");
        case
    }

    fn points(&self) -> usize {
        self.axes.iter().map(|&axis| self.shape[axis]).product()
    }

    #[track_caller]
    fn assert_spectrum<T: Float>(&self, found: &[Complex<T>], exact: &Spectra) {
        common::assert_close::<T>(
            exact.deviations(found, Direction::Forward, 1.0),
            self.points(),
            false,
        );
    }

    #[track_caller]
    fn assert_signal<T: Float, X: Copy + Into<Complex<T>>>(&self, found: &[X], signal: &[X]) {
        let [found, signal] =
            [found, signal].map(|values| Vec::from_iter(values.iter().map(|&x| x.into())));
        common::assert_close::<T>(
            [Deviation::between(&found, &signal)].into_iter(),
            self.points(),
            false,
        );
    }
}

fn nan<T: Float>() -> Complex<T> {
    Complex::new(T::nan(), T::nan())
}

fn complex<T: Float>(rng: &mut Rng, case: &Case) {
    let (in_place, to) = (rng.u8(..3) == 0, Placed::draw(rng, case.count, &case.shape, false));
    let from = if in_place { to.clone() } else { Placed::draw(rng, case.count, &case.shape, true) };
    let fft = made!(case, FftNd).with_layouts(from.layout.clone(), to.layout.clone()).unwrap();
    println!("{:?} {:?}\n{}", from.layout, to.layout, fft.plan());
    let mut input = from.holding(rng, &random_signal::<T>(case.count * fft.len(), 1), nan());
    let signal = from.read(&input, nan());
    let mut output = to.holding(rng, if in_place { &signal } else { &[] }, nan());
    let buffers = if in_place {
        Buffers::InPlace(&mut output)
    } else {
        Buffers::OutOfPlace(&input, &mut output)
    };
    match rng.bool() {
        true => fft.run(Direction::Forward, buffers).unwrap(),
        false => {
            fft.run_with_scratch(Direction::Forward, buffers, &mut fft.make_scratch()).unwrap()
        }
    }
    case.assert_spectrum(
        &to.read(&output, nan()),
        &Spectra::along(&signal, &case.shape, &case.axes),
    );
    assert!(from.read(&input, nan()) == signal);

    input.fill(nan());
    match fft.inverse_into(&output, &mut input) {
        Ok(()) if !from.overlaps() => {
            case.assert_signal::<T, _>(&from.read(&input, nan()), &signal)
        }
        // Axes that do not nest are refused even if they happen to miss one another.
        Err(Error::BadLayout { .. }) if !in_place => assert!(input.iter().all(|x| x.re.is_nan())),
        other => panic!("{other:?}"),
    }
}

fn real<T: Float>(rng: &mut Rng, case: &Case) {
    let (fft, overlaps) = (made!(case, RealFftNd), rng.u8(..3) == 0);
    let from = Placed::draw(rng, case.count, &case.shape, overlaps);
    let to = Placed::draw(rng, case.count, fft.spectrum_shape(), false);
    let fft = fft.with_layouts(from.layout.clone(), to.layout.clone()).unwrap();
    println!("{:?} {:?}\n{}", from.layout, to.layout, fft.plan());
    let mut input = from.holding(rng, &random_reals(case.count * fft.len(), 2), T::nan());
    let (signal, mut output) = (from.read(&input, T::nan()), to.holding(rng, &[], nan()));
    fft.forward_into(&input, &mut output).unwrap();
    let spectrum = to.read(&output, nan());
    case.assert_spectrum(&spectrum, &Spectra::of_reals(&signal, &case.shape, &case.axes));
    assert!(from.read(&input, T::nan()) == signal);
    if overlaps {
        return assert!(fft.inverse_into(&output, &mut input).is_err() || !from.overlaps());
    }

    input.fill(T::nan());
    let overwrites = rng.bool();
    match overwrites {
        true => fft.inverse_overwriting(&mut output, &mut input).unwrap(),
        false => fft.inverse_with_scratch(&output, &mut input, &mut fft.make_scratch()).unwrap(),
    }
    case.assert_signal::<T, _>(&from.read(&input, T::nan()), &signal);
    assert!(to.read(&output, nan()) == spectrum || overwrites);
}

fn split<T: Float>(rng: &mut Rng, case: &Case) {
    let placed = Placed::draw(rng, case.count, &case.shape, false);
    let fft =
        made!(case, FftNd).with_layouts(placed.layout.clone(), placed.layout.clone()).unwrap();
    let signal = random_signal::<T>(case.count * fft.len(), 3);
    let (re, im): (Vec<_>, Vec<_>) = signal.iter().map(|z| (z.re, z.im)).unzip();
    let [mut re, mut im] = [re, im].map(|part| placed.holding(rng, &part, T::nan()));
    let joined = |re: &[T], im: &[T]| {
        let parts = placed.read(re, T::nan()).into_iter().zip(placed.read(im, T::nan()));
        Vec::from_iter(parts.map(|(re, im)| Complex::new(re, im)))
    };
    fft.forward_split(&mut re, &mut im).unwrap();
    case.assert_spectrum(&joined(&re, &im), &Spectra::along(&signal, &case.shape, &case.axes));
    fft.inverse_split(&mut re, &mut im).unwrap();
    case.assert_signal::<T, _>(&joined(&re, &im), &signal);
}

fn padded<T: Float>(rng: &mut Rng, case: &Case) {
    let last = case.shape.len() - 1;
    let axes = case.axes.iter().copied().filter(|&axis| axis != last).chain([last]).collect();
    let case = Case { axes, shape: case.shape.clone(), ..*case };
    let (fft, len) = (made!(case, RealFftNd), case.shape[last]);
    let (signal, pitch) = (random_reals::<T>(case.count * fft.len(), 4), 2 * (len / 2 + 1));
    let mut data = Guarded::new(&vec![T::nan(); signal.len() / len * pitch], rng.bool());
    data.chunks_mut(pitch)
        .zip(signal.chunks(len))
        .for_each(|(to, line)| to[..len].copy_from_slice(line));
    let bins = fft.forward_in_place(&mut data).unwrap();
    case.assert_spectrum(bins, &Spectra::of_reals(&signal, &case.shape, &case.axes));
    let lines = fft.inverse_in_place(bins).unwrap().chunks(pitch);
    case.assert_signal::<T, _>(
        &Vec::from_iter(lines.flat_map(|line| &line[..len]).copied()),
        &signal,
    );
}

/// An array of `shape`, as part of a larger one with its axes in any order.
fn sliced<X: Clone>(rng: &mut Rng, shape: &[usize], value: X) -> ArrayD<X> {
    let mut order = Vec::from_iter(0..shape.len());
    rng.shuffle(&mut order);
    let steps = Vec::from_iter(shape.iter().map(|_| rng.choice([1_isize, 1, 1, -1, 2]).unwrap()));
    let mut stored = vec![0; shape.len()];
    (0..shape.len())
        .for_each(|axis| stored[order[axis]] = shape[axis] * steps[axis].unsigned_abs());
    let mut array = ArrayD::from_elem(IxDyn(&stored), value).permuted_axes(order);
    array.slice_each_axis_inplace(|axis| Slice::new(0, None, steps[axis.axis.0]));
    array
}

fn views<T: Float>(rng: &mut Rng, case: &Case) {
    fn flat<X: Copy>(array: &ArrayD<X>) -> Vec<X> {
        array.iter().copied().collect()
    }
    let (complex, real) = (made!(case, FftNd), made!(case, RealFftNd));
    let signal = random_signal::<T>(complex.len(), 5);
    let [mut input, mut output] = [(); 2].map(|()| sliced(rng, &case.shape, nan()));
    input.iter_mut().zip(&signal).for_each(|(to, &x)| *to = x);
    complex.forward_array_into(&input, &mut output).unwrap();
    case.assert_spectrum(&flat(&output), &Spectra::along(&signal, &case.shape, &case.axes));
    complex.inverse_array(&mut output).unwrap();
    case.assert_signal::<T, _>(&flat(&output), &signal);

    let signal = random_reals::<T>(real.len(), 6);
    let [mut input, mut back] = [(); 2].map(|()| sliced(rng, &case.shape, T::nan()));
    let mut output = sliced(rng, real.spectrum_shape(), nan());
    input.iter_mut().zip(&signal).for_each(|(to, &x)| *to = x);
    real.forward_array_into(&input, &mut output)
        .and(real.inverse_array_into(&output, &mut back))
        .unwrap();
    case.assert_spectrum(&flat(&output), &Spectra::of_reals(&signal, &case.shape, &case.axes));
    case.assert_signal::<T, _>(&flat(&back), &signal);
}

#[test]
fn every_named_function_takes_layouts() {
    let (rng, case) = (
        &mut Rng::with_seed(1),
        Case { count: 9, shape: vec![64], axes: vec![0], parallel: false },
    );
    let signal = random_signal::<f32>(9 * 64, 1);
    for (_, make) in (0..5).flat_map(|_| common::functions::<f32>()) {
        let [from, to] = [(); 2].map(|()| Placed::draw(rng, 9, &[64], false));
        let fft = make(64).unwrap().with_layouts(from.layout.clone(), to.layout.clone()).unwrap();
        let mut output = to.holding(rng, &[], nan());
        fft.forward_into(&from.holding(rng, &signal, nan()), &mut output).unwrap();
        case.assert_spectrum(&to.read(&output, nan()), &Spectra::of(&signal, 64));
    }
}

#[test]
#[allow(unsafe_code, reason = "the call takes pointers")]
fn threads_may_each_have_a_channel_of_one_buffer() {
    let mut stereo = random_signal::<f32>(2 * 500, 1);
    let exact = Spectra::along(&stereo, &[500, 2], &[0]);
    let start = stereo.as_mut_ptr().expose_provenance();
    std::thread::scope(|scope| {
        for channel in [0, 1].map(|first| Layout::new(&[2]).starting_at(first)) {
            let fft = Fft::<f32>::new(500).unwrap().with_layouts(channel.clone(), channel).unwrap();
            scope.spawn(move || {
                let data = std::ptr::with_exposed_provenance_mut(start);
                // SAFETY: each thread has its own channel of the buffer, which outlives the scope.
                unsafe {
                    assert!(fft.run_raw(Direction::Forward, data, data, 2).is_err());
                    fft.run_raw(Direction::Forward, data, data, 1).unwrap();
                }
            });
        }
    });
    common::assert_close::<f32>(exact.deviations(&stereo, Direction::Forward, 1.0), 500, false);
}

#[test]
fn a_layout_or_a_buffer_that_does_not_suit_is_refused_by_its_cause() {
    let run = |signal: Layout, spectrum: Layout, lens: [usize; 2]| {
        let mut output = vec![Complex::<f32>::ONE; lens[1]];
        let fft = FftNd::new(&[2, 3]).unwrap().with_layouts(signal, spectrum);
        let result = fft.and_then(|fft| match lens[0] {
            0 => fft.forward(&mut output),
            len => fft.forward_into(&vec![Complex::I; len], &mut output),
        });
        assert!(output.iter().all(|&bin| bin == Complex::ONE));
        result.unwrap_err().to_string()
    };
    let (new, packed) = (Layout::new, Layout::packed);
    let cases = [
        (run(new(&[1]), packed(), [6, 6]), "one stride for each axis"),
        (run(new(&[-3, 1]).starting_at(2), packed(), [6, 6]), "before the buffer"),
        (run(new(&[isize::MAX, isize::MIN]), packed(), [6, 6]), "further than memory"),
        (run(packed().starting_at(usize::MAX), packed(), [6, 6]), "further than memory"),
        (run(packed().every(isize::MIN), packed(), [6, 6]), "further than memory"),
        (run(new(&[0, 1]), new(&[2, 1]), [6, 6]), "two elements in one place"),
        (run(packed(), new(&[2, 1]), [6, 6]), "two elements in one place"),
        (run(packed(), packed().every(5), [12, 11]), "two elements in one place"),
        (run(packed(), new(&[6, 2]).every(1), [18, 13]), "two elements in one place"),
        (run(new(&[4, 1]), packed(), [6, 6]), "has 6 elements, and its layout needs 7"),
        (run(new(&[4, 1]), packed(), [16, 12]), "input holds 1 arrays and the output 2"),
        (run(new(&[4, 1]), packed(), [7, 7]), "not a whole number"),
        (run(new(&[1, 2]), packed(), [0, 6]), "the same one"),
    ];
    for (message, cause) in cases {
        assert!(message.contains(cause), "{message}");
    }
    let unequal = Fft::<f32>::new(2).unwrap().forward_split(&mut [0.0; 2], &mut [0.0; 4]);
    assert!(matches!(unequal, Err(Error::UnequalParts { .. })));
    let unpadded = RealFft::<f32>::new(4).unwrap().forward_in_place(&mut [0.0; 4]).map(drop);
    assert!(matches!(unpadded, Err(Error::PartialRow { row_len: 6, .. })));
    let first_halved =
        RealFftNd::<f32>::along(&[4, 2], &[0]).unwrap().forward_in_place(&mut [0.0; 12]).map(drop);
    assert!(matches!(first_halved, Err(Error::BadLayout { .. })));
}
