//! No pipeline stores an array that the caller did not ask for, and none aborts when memory runs out.

use fourier_signal::*;
use fourier_testkit::memory::{Counting, LARGE_LEFT, usage};

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn whisper() -> (Stft<f32>, Mel<f32>) {
    (
        Stft::new(&window::hann(400), 160).unwrap().centred(Pad::Reflect),
        Mel::new(16_000.0, 400, 80).unwrap(),
    )
}

#[test]
fn an_hour_through_the_stream_allocates_nothing() {
    let (mut live, mut frames) = (whisper().0.stream(), 0);
    let hour = usage(|| {
        (0..3600 * 16).for_each(|_| live.push(&[0.5; 1000], |_| frames += 1).unwrap());
        live.finish(|_| frames += 1).unwrap();
    });
    assert_eq!((hour.allocations, frames), (0, 360_001));
}

#[test]
fn ten_times_the_samples_take_no_more_working_memory() {
    let ((stft, mel), welch) = (whisper(), Welch::new(&window::hann(256), 128, 1.0).unwrap());
    let peaks = |len: usize| {
        let (mut samples, count) = (vec![0.5; len], stft.frame_count(len));
        let (frames, mut output) =
            (super::frames_of(&stft, &samples), vec![0.0; count * stft.bins()]);
        [
            usage(|| stft.power_into(&samples, &mut output).unwrap()),
            usage(|| mel.decibels_into(&stft, &samples, &mut output[..count * 80]).unwrap()),
            usage(|| welch.estimate_into(&samples, &mut output[..129]).unwrap()),
            usage(|| stft.inverse_into(&frames, &mut samples).unwrap()),
        ]
        .map(|used| used.peak_bytes)
    };
    let (short, long) = (peaks(16_000), peaks(160_000));
    assert!(
        long.iter().zip(short).all(|(&long, short)| long <= short && long < 200_000),
        "{short:?}, {long:?}"
    );
}

#[test]
fn whichever_large_allocation_fails_is_an_error() {
    for (name, call) in super::calls::every_call::<f64>(1 << 15) {
        // Each turn lets one more through. One that is infallible would abort the test.
        for allowed in 0.. {
            LARGE_LEFT.set(allowed);
            let result = call();
            LARGE_LEFT.set(usize::MAX);
            match result {
                Ok(()) => {
                    assert!(allowed > 0, "{name} tests nothing");
                    break;
                }
                Err(Error::OutOfMemory { .. })
                | Err(Error::Transform(fourier::Error::OutOfMemory { .. })) => {}
                Err(other) => panic!("{name}: {other}"),
            }
        }
    }
}
