//! The short-time transform of complex samples and of channels, and the stream of its inverse.

use fastrand::Rng;
use fourier_signal::*;
use fourier_testkit::memory::usage;
use fourier_testkit::reference::Spectra;
use fourier_testkit::{random_reals, random_signal};

use super::range::{shifted, top};
use super::refusals::says;
use super::{assert_near, frames_of, parts, seeds, wide};

/// What a call writes over so many NaNs.
pub fn written<X: From<T>, T: Float>(
    len: usize,
    call: impl FnOnce(&mut [X]) -> Result<(), Error>,
) -> Vec<X> {
    let mut output = Vec::from_iter((0..len).map(|_| T::nan().into()));
    call(&mut output).unwrap();
    output
}

/// Each way to lay out three channels of `len` samples.
pub fn three_channels(len: usize) -> [Channels; 4] {
    let spaced = |sample_step, channel_step| Channels::spaced(3, sample_step, channel_step);
    [Channels::planar(3), Channels::interleaved(3), spaced(1, len + 5), spaced(7, 2)]
}

/// The channels in one slice, with NaN in its gaps.
pub fn laid_out<X: Copy + From<f32>>(channels: Channels, each: &[Vec<X>; 3]) -> Vec<X> {
    let [step, channel_step] = channels.steps(each[0].len());
    let mut all = vec![f32::NAN.into(); (each[0].len() - 1) * step + 2 * channel_step + 1];
    for (channel, samples) in each.iter().enumerate() {
        samples.iter().enumerate().for_each(|(j, &x)| all[j * step + channel * channel_step] = x);
    }
    all
}

/// An ordinary channel, between one that has a NaN and one that has 10³⁰.
pub fn spoilt(len: usize) -> [Vec<f32>; 3] {
    let mut each = [1, 2, 3].map(|seed| random_reals(len, seed));
    (each[0][len / 2], each[2][len / 3]) = (f32::NAN, 1e30);
    each
}

/// The bits of each number, with one pattern for every NaN.
pub fn bits(numbers: &[f32]) -> Vec<u32> {
    numbers.iter().map(|x| if x.is_nan() { u32::MAX } else { x.to_bits() }).collect()
}

/// A call that has been made once allocates nothing, and gives the same on several threads at once.
#[track_caller]
pub fn check_kept<X: Copy + PartialEq + Send + Sync + From<f32>>(
    len: usize,
    call: impl Fn(&mut [X]) -> Result<(), Error> + Sync,
) {
    let first = written::<X, f32>(len, &call);
    let mut again = first.clone();
    assert_eq!(usage(|| call(&mut again).unwrap()).allocations, 0);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| (0..3).for_each(|_| assert!(written::<X, f32>(len, &call) == first)));
        }
    });
}

fn drawn<T: Float>(rng: &mut Rng, gaps: usize) -> (Stft<T>, Vec<T>, usize, Option<Pad>) {
    let len = [rng.usize(1..12), rng.usize(12..500), 2048][rng.usize(..3)];
    let (window, hop) = (window::hamming(len), rng.usize(len.div_ceil(20)..=len + gaps));
    let pad = [None, Some(Pad::Zeros), Some(Pad::Reflect)][rng.usize(..3)];
    (pad.into_iter().fold(Stft::new(&window, hop).unwrap(), Stft::centred), window, hop, pad)
}

/// Σ w·x over Σ w², for each of so many samples.
fn overlap_added(
    frames: &[Complex<f64>],
    window: &[f64],
    [hop, lead, len]: [usize; 3],
) -> Vec<Complex<f64>> {
    let n = window.len();
    let backwards =
        Spectra::of(&Vec::from_iter(frames.iter().map(Complex::conj)), n).rounded::<f64>();
    let mut sums = vec![(Complex::ZERO, 0.0); lead + len];
    for (index, frame) in backwards.chunks(n).enumerate() {
        for ((sum, x), w) in sums.iter_mut().skip(index * hop).zip(frame).zip(window) {
            *sum = (sum.0 + x.conj() * w / n as f64, sum.1 + w * w);
        }
    }
    sums[lead..]
        .iter()
        .map(|&(sum, weight)| if weight > 0.0 { sum / weight } else { sum })
        .collect()
}

fn check_complex<T: Float>(rng: &mut Rng) {
    let (stft, window, hop, pad) = drawn::<T>(rng, 3);
    let (n, window) = (window.len(), wide(&window));
    let lead = pad.map_or(0, |_| n / 2);
    let spare = [3, 40 * hop][rng.usize(..2)];
    let samples = random_signal::<T>(rng.usize(..spare) + pad.map_or(n, |_| 1), 1);
    let widened = |z: &Complex<T>| Complex::new(z.re.to_f64().unwrap(), z.im.to_f64().unwrap());
    let last = samples.len() as isize - 1;
    let padded = Vec::from_iter((-(lead as isize)..=last + lead as isize).map(|mut at| {
        while pad == Some(Pad::Reflect) && !(0..=last).contains(&at) {
            at = if at < 0 { -at } else { (2 * last - at) * last.min(1) };
        }
        samples.get(at as usize).map_or(Complex::ZERO, widened)
    }));
    let windowed =
        padded.windows(n).step_by(hop).flat_map(|x| x.iter().zip(&window).map(|(x, w)| x * w));
    let exact = Spectra::of(&Vec::from_iter(windowed), n).rounded::<f64>();
    let frames = written::<_, T>(exact.len(), |to| stft.forward_complex_into(&samples, to));
    assert_near(&parts(&frames), &parts(&exact), 12.0);
    let power = written::<_, T>(exact.len(), |to| stft.power_complex_into(&samples, to));
    assert_near(&power, &Vec::from_iter(exact.iter().map(Complex::norm_sqr)), 24.0);

    let (mut live, mut heard) = (stft.complex_stream().unwrap(), Vec::with_capacity(exact.len()));
    let block = rng.usize(1..3 * n);
    let stream = usage(|| {
        samples.chunks(block).for_each(|x| live.push(x, |row| heard.extend(row)).unwrap());
        live.finish(|row| heard.extend(row)).unwrap();
    });
    assert_near(&parts::<T>(&heard), &parts(&exact), 12.0);
    assert_eq!(stream.allocations, 0);

    // These frames are those of no signal.
    let (frames, len) = (random_signal::<T>(exact.len(), 2), rng.usize(..samples.len() + 2 * n));
    let stft = stft.allowing_gaps();
    let back = written::<_, T>(len, |to| stft.inverse_complex_into(&frames, to));
    let exact =
        |len| overlap_added(&Vec::from_iter(frames.iter().map(widened)), &window, [hop, lead, len]);
    assert_near(&parts(&back), &parts(&exact(len)), 40.0);

    let (mut live, len) = (stft.inverse_complex_stream().unwrap(), len + samples.len() + n);
    heard = Vec::with_capacity(len);
    let stream = usage(|| {
        frames
            .chunks(n * block.min(50))
            .for_each(|rows| live.push(rows, |x| heard.extend(x)).unwrap());
        live.finish_at(len as u64, |x| heard.extend(x)).unwrap();
    });
    assert_near(&parts(&heard), &parts(&exact(len)), 40.0);
    assert_eq!(stream.allocations, 0);
}

#[test]
fn complex_frames_their_power_and_their_inverse_are_their_sums() {
    for mut rng in seeds(200) {
        [check_complex::<f32>, check_complex::<f64>][rng.usize(..2)](&mut rng);
    }
}

/// The samples of a stream that is given the frames in blocks of drawn sizes.
fn streamed<T: Float>(
    stft: &Stft<T>,
    mut frames: &[Complex<T>],
    len: Option<usize>,
    rng: &mut Rng,
) -> Vec<T> {
    let (mut live, mut samples) = (stft.inverse_stream().unwrap(), Vec::new());
    // What came before a reset leaves no trace.
    live.push(&vec![T::nan().into(); stft.bins()], |_| {}).unwrap();
    live.reset();
    while !frames.is_empty() {
        let most = [2, 50][rng.usize(..2)];
        let block = frames.split_off(..frames.len().min(rng.usize(..=most) * stft.bins()));
        live.push(block.unwrap(), |block| samples.extend(block)).unwrap();
    }
    match len {
        Some(len) => live.finish_at(len as u64, |block| samples.extend(block)).unwrap(),
        None => live.finish(|block| samples.extend(block)).unwrap(),
    }
    samples
}

#[test]
fn the_inverse_stream_gives_what_one_call_does() {
    for mut rng in seeds(200) {
        let (stft, window, hop, pad) = drawn::<f64>(&mut rng, 3);
        let (stft, n, count) = (stft.allowing_gaps(), window.len(), rng.usize(1..70));
        let frames = random_signal(count * stft.bins(), 3);
        let usual = (count - 1) * hop + pad.map_or(n, |_| n % 2);
        for len in [None, Some(usual + rng.usize(..2 * n))] {
            let whole =
                written::<_, f64>(len.unwrap_or(usual), |to| stft.inverse_into(&frames, to));
            assert_near(&streamed(&stft, &frames, len, &mut rng), &whole, 40.0);
        }
    }
}

fn check_levels<T: Float>() {
    let stft = Stft::new(&window::hann::<T>(64), 16).unwrap().centred(Pad::Zeros);
    let (samples, levels) = (random_reals::<T>(400, 4), [0, top::<T>() - 6, 20 - top::<T>(), 0]);
    let frames = frames_of(&stft, &levels.map(|by| shifted(&samples, by)).concat());
    let whole = written::<T, T>(1600, |to| stft.inverse_into(&frames, to));
    for back in [whole, streamed(&stft, &frames, None, &mut Rng::with_seed(1))] {
        for (back, by) in back.chunks(400).zip(levels) {
            assert_near(&shifted(&back[64..336], -by), &wide(&samples[64..336]), 12.0);
        }
    }
}

#[test]
fn loud_and_faint_passages_of_one_signal_all_come_back() {
    check_levels::<f32>();
    check_levels::<f64>();
}

#[test]
fn an_hour_through_both_streams_neither_drifts_nor_allocates() {
    let stft = Stft::new(&window::hann::<f32>(400), 160).unwrap().centred(Pad::Reflect);
    let (mut forward, mut inverse) = (stft.stream(), stft.inverse_stream().unwrap());
    let (block, mut count, mut worst) = (random_reals::<f32>(1000, 5), 0, 0.0_f32);
    let mut compare = |samples: &[f32]| {
        for x in samples {
            (worst, count) = (worst.max((x - block[count % 1000]).abs()), count + 1);
        }
    };
    let hour = usage(|| {
        let mut pass_on = |frame: &[Complex<f32>]| inverse.push(frame, &mut compare).unwrap();
        (0..3600 * 16).for_each(|_| forward.push(&block, &mut pass_on).unwrap());
        forward.finish(pass_on).unwrap();
        inverse.finish(&mut compare).unwrap();
    });
    assert_eq!((hour.allocations, count), (0, 3600 * 16_000));
    assert!(worst < 1e-6, "{worst}");
}

#[test]
fn each_channel_has_its_own_frames_and_comes_back() {
    for mut rng in seeds(40) {
        let (one, window, hop, _) = drawn::<f32>(&mut rng, 3);
        let (one, len) = (one.allowing_gaps(), window.len() + rng.usize(..40 * hop));
        let (each, count) = (spoilt(len), one.frame_count(len) * one.bins());
        let clean = [(); 3].map(|()| each[1].clone());
        for channels in three_channels(len) {
            let stft = one.clone().with_channels(channels);
            let run = |each: &[Vec<f32>; 3]| {
                let all = laid_out(channels, each);
                let frames = written::<_, f32>(3 * count, |to| stft.forward_into(&all, to));
                let power = written::<_, f32>(3 * count, |to| stft.power_into(&all, to));
                let back = written::<_, f32>(all.len(), |to| stft.inverse_into(&frames, to));
                let alone = |frames| written::<_, f32>(len, |to| one.inverse_into(frames, to));
                let each = [0, 1, 2].map(|index| alone(&frames[index * count..][..count]));
                assert_eq!(bits(&back), bits(&laid_out(channels, &each)));
                (parts(&frames[count..2 * count]), power[count..2 * count].to_vec())
            };
            let (frames, power) = run(&each);
            assert_near(&frames, &wide(&parts(&frames_of(&one, &each[1]))), 12.0);
            assert_eq!((frames, power), run(&clean));
        }
    }
}

#[test]
fn a_kept_transform_allocates_once_and_is_shared() {
    let stft = Stft::new(&window::hann::<f32>(400), 160).unwrap().centred(Pad::Reflect);
    let stft = stft.with_channels(Channels::interleaved(2));
    let (x, z, rows) =
        (random_reals(16_000, 6), random_signal(16_000, 7), 2 * stft.frame_count(8000));
    check_kept(rows * 201, |to| stft.forward_into(&x, to));
    check_kept(rows * 201, |to| stft.power_into(&x, to));
    check_kept(rows * 400, |to| stft.forward_complex_into(&z, to));
    check_kept(rows * 400, |to| stft.power_complex_into(&z, to));
    for size in [1.0, 1e30] {
        let frames = Vec::from_iter(random_signal(rows * 400, 8).iter().map(|z| z * size));
        check_kept(16_000, |to| stft.inverse_into(&frames[..rows * 201], to));
        check_kept(16_000, |to| stft.inverse_complex_into(&frames, to));
    }
}

#[test]
fn ten_times_the_samples_of_channels_take_no_more_working_memory() {
    let peaks = |len: usize| {
        let stft = Stft::new(&window::hann::<f32>(400), 160).unwrap().centred(Pad::Reflect);
        let stft = stft.with_channels(Channels::interleaved(2));
        let (mut z, count) = (random_signal(2 * len, 9), 2 * stft.frame_count(len) * 400);
        let (mut frames, mut power) = (vec![Complex::ZERO; count], vec![0.0; count]);
        let used = usage(|| {
            stft.forward_complex_into(&z, &mut frames).unwrap();
            stft.power_complex_into(&z, &mut power).unwrap();
            stft.inverse_complex_into(&frames, &mut z).unwrap();
        });
        used.peak_bytes
    };
    assert!(peaks(8000) >= peaks(80_000));
}

#[test]
fn bad_frames_channels_and_streams_are_refused() {
    let stft = Stft::new(&window::hann::<f32>(8), 4).unwrap();
    let with = |channels| stft.clone().centred(Pad::Zeros).with_channels(channels);
    let (stereo, z, mut output) = (with(Channels::planar(2)), [Complex::ONE; 20], [7.0; 20]);
    says(stft.power_complex_into(&z[..12], &mut output), "20 elements, and needs 16");
    says(stft.power_complex_into(&z[..7], &mut output), "7 samples, and a frame needs 8");
    says(stereo.power_into(&[1.0; 16], &mut output), "20 elements, and needs 30");
    says(stereo.power_into(&[1.0; 17], &mut output), "17");
    says(with(Channels::planar(0)).inverse_into(&z, &mut output), "20");
    says(stereo.inverse_into(&z[..15], &mut output), "rows of 10");
    says(stft.inverse_stream(), "sample 0 has no weight");
    says(with(Channels::spaced(2, 1, 3)).inverse_into(&z, &mut output[..7]), "step of 1, not 3");
    says(stereo.try_stream(), "channels must be 1, not 2");
    says(stereo.inverse_stream(), "channels must be 1, not 2");
    says(Stft::new(&[1.0; 4], 5).unwrap().inverse_stream(), "sample 4 has no weight");
    assert_eq!(output, [7.0; 20]);

    let (mut live, mut given) = (with(Channels::ONE).inverse_stream().unwrap(), 0);
    says(live.push(&z[..7], |_| panic!()), "rows of 5");
    live.push(&z, |samples| given += samples.len()).unwrap();
    says(
        live.finish_at(3, |_| panic!()),
        "at least the 12 samples that the stream has given, not 3",
    );
    says(live.finish_at(17, |_| panic!()), "sample 16 has no weight");
    live.finish_at(16, |samples| given += samples.len()).unwrap();
    assert_eq!(given, 16);
}
