//! The module that `cargo xtask wasm-bench` gives to Node: drawn calls, by us and by RustFFT's `wasm_simd`, in turns.

#[path = "../suites/src/dealer.rs"]
mod dealer;

use std::hint::black_box;

use dealer::Dealer;
use fourier::internal::{as_pairs, as_pairs_mut};
use fourier::{Buffers, Complex, Direction, Fft, Float, Norm, RealFft};
use realfft::RealFftPlanner;
use rustfft::{FftDirection, FftNum, FftPlannerWasmSimd};

const ROUNDS: usize = 9;
/// In milliseconds.
const TURN: f64 = 1.0;
const POINTS: usize = 600_000;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// In milliseconds.
    safe fn now() -> f64;
    /// Takes a call, the distance between the two results in units of rounding, and the peer's time over ours.
    safe fn report(
        class: usize,
        bits: usize,
        len: usize,
        rows: usize,
        flags: usize,
        distance: f64,
        ratio: f64,
    );
}

#[derive(Clone, Copy)]
struct Call {
    len: usize,
    rows: usize,
    real: bool,
    inverse: bool,
    in_place: bool,
}

/// It may overwrite its input. In place, it has only its output.
type Runner<T> = Box<dyn FnMut(&mut [T], &mut [T])>;

fn ours<T: Float>(Call { len, real, inverse, in_place, .. }: Call) -> Runner<T> {
    if real {
        let fft = RealFft::new(len).unwrap().with_norm(Norm::None);
        return match inverse {
            false => Box::new(move |x, y| fft.forward_into(x, as_pairs_mut(y)).unwrap()),
            true => Box::new(move |x, y| fft.inverse_into(as_pairs(x), y).unwrap()),
        };
    }
    let fft = Fft::new(len).unwrap().with_norm(Norm::None);
    let direction = if inverse { Direction::Inverse } else { Direction::Forward };
    match in_place {
        true => {
            Box::new(move |_, y| fft.run(direction, Buffers::InPlace(as_pairs_mut(y))).unwrap())
        }
        false => Box::new(move |x, y| {
            fft.run(direction, Buffers::OutOfPlace(as_pairs(x), as_pairs_mut(y))).unwrap()
        }),
    }
}

fn peer<T: Float + FftNum>(Call { len, real, inverse, in_place, .. }: Call) -> Runner<T> {
    let bins = len / 2 + 1;
    if real && inverse {
        let fft = RealFftPlanner::new().plan_fft_inverse(len);
        let mut scratch = fft.make_scratch_vec();
        return Box::new(move |x, y| {
            for (x, y) in as_pairs_mut(x).chunks_mut(bins).zip(y.chunks_mut(len)) {
                // It reports the imaginary parts that it ignored.
                fft.process_with_scratch(x, y, &mut scratch).ok();
            }
        });
    } else if real {
        let fft = RealFftPlanner::new().plan_fft_forward(len);
        let mut scratch = fft.make_scratch_vec();
        return Box::new(move |x, y| {
            for (x, y) in x.chunks_mut(len).zip(as_pairs_mut(y).chunks_mut(bins)) {
                fft.process_with_scratch(x, y, &mut scratch).unwrap();
            }
        });
    }
    let direction = if inverse { FftDirection::Inverse } else { FftDirection::Forward };
    let fft = FftPlannerWasmSimd::new().unwrap().plan_fft(len, direction);
    let mut scratch = vec![
        Complex::default();
        fft.get_inplace_scratch_len().max(fft.get_outofplace_scratch_len())
    ];
    match in_place {
        true => Box::new(move |_, y| fft.process_with_scratch(as_pairs_mut(y), &mut scratch)),
        false => Box::new(move |x, y| {
            fft.process_outofplace_with_scratch(as_pairs_mut(x), as_pairs_mut(y), &mut scratch)
        }),
    }
}

fn race_at<T: Float + FftNum>(class: usize, call: Call, rng: &mut fastrand::Rng) {
    let mut lens = if call.real { [call.len, call.len / 2 * 2 + 2] } else { [2 * call.len; 2] };
    lens.rotate_left(usize::from(call.inverse));
    let [mut x, mut y] = lens.map(|len| vec![T::zero(); len * call.rows]);
    let (mut runners, input) = (
        [ours::<T>(call), peer::<T>(call)],
        Vec::from_iter(x.iter().map(|_| T::from(rng.f64() - 0.5).unwrap())),
    );
    let [own, other] = runners.each_mut().map(|run| {
        let mut output = if call.in_place { input.clone() } else { y.clone() };
        run(&mut input.clone(), &mut output);
        Vec::from_iter(output.iter().map(|value| value.to_f64().unwrap()))
    });
    let squares: f64 = own.iter().zip(&other).map(|(a, b)| (a - b).powi(2)).sum();
    let distance = (squares / other.iter().map(|b| b * b).sum::<f64>()).sqrt()
        / T::epsilon().to_f64().unwrap();

    // Zeros stay as they are, however often they are transformed.
    let mut time = |side: usize, calls: u32| {
        let start = now();
        (0..calls).for_each(|_| runners[side](black_box(&mut x), black_box(&mut y)));
        now() - start
    };
    let mut calls = 1;
    while time(0, calls) + time(1, calls) < 2.0 * TURN {
        calls *= 2;
    }
    let mut ratios = [(); ROUNDS].map(|()| time(1, calls) / time(0, calls));
    ratios.sort_by(f64::total_cmp);
    let flags =
        usize::from(call.real) + 2 * usize::from(call.inverse) + 4 * usize::from(call.in_place);
    report(class, 8 * size_of::<T>(), call.len, call.rows, flags, distance, ratios[ROUNDS / 2]);
}

/// The first three classes of the suite `drawn`, without the cosine transforms that the peer lacks.
#[unsafe(no_mangle)]
extern "C" fn race(seed: u32, cases: usize) {
    let dealer = &mut Dealer { rng: fastrand::Rng::with_seed(seed.into()), cases };
    for (class, end) in [1 << 17, 1 << 13, 1 << 13].into_iter().enumerate() {
        let [real, inverse] = [(); 2].map(|()| dealer.cards(&[false, true]));
        let in_place = dealer.cards(&[false, false, true]);
        for (at, len) in dealer.lengths(2..end).into_iter().enumerate() {
            let rows = dealer.within([1..2, 2..25, 25..POINTS / len + 26][class].clone());
            let call = Call {
                len,
                rows,
                real: real[at],
                inverse: inverse[at],
                in_place: in_place[at] && !real[at],
            };
            race_at::<f32>(class, call, &mut dealer.rng);
            race_at::<f64>(class, call, &mut dealer.rng);
        }
    }
}
