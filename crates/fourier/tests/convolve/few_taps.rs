//! Lines whose kernel stays in the registers, and the first that are too long for that.

use super::*;

/// Shorter than a vector, either side of the longest that is copied whole, and past a thread's piece.
const LENS: [usize; 12] = [1, 3, 7, 16, 31, 33, 70, 255, 503, 1021, 1030, 32_771];

#[test]
fn each_number_of_taps_gives_the_exact_sums() {
    fn check<S: Number>() {
        // With so few bits, even `f32` rounds nothing.
        let coarse = |len, seed| {
            let rounded = |z: Complex<f32>| Complex::new(z.re.round(), z.im.round());
            Vec::from_iter(
                random_signal(len, seed).into_iter().map(|z| S::narrowed(rounded(z * 99.0))),
            )
        };
        for (taps, len) in (1..=12).flat_map(|taps| LENS.map(|len| (taps, len))) {
            let (signals, kernel) = (coarse(2 * len, 1), coarse(taps, 2));
            let (full, shorter) = (len + taps - 1, len.min(taps));
            for (mode, kept) in [
                (Mode::Full, 0..full),
                (Mode::Same, (taps - 1) / 2..(taps - 1) / 2 + len),
                (Mode::Valid, shorter - 1..full + 1 - shorter),
            ] {
                let convolver = Convolver::new(&kernel, &[taps], &[len], mode).unwrap();
                let convolver = convolver.with_method(Method::Direct).unwrap();
                let mut output = vec![S::narrowed(f32::NAN.into()); 2 * kept.len()];
                convolver.apply_into(&signals, &mut output).unwrap();
                for (signal, output) in signals.chunks(len).zip(output.chunks(kept.len())) {
                    let output = Vec::from_iter(output.iter().map(|y| y.widened()));
                    assert!(
                        output == sum(signal, &kernel)[kept.clone()],
                        "{len} by {taps}, {mode:?}"
                    );
                }
            }
        }
    }
    for_each_kind!(check);
}

/// The loads take samples on either side of a sum's own.
#[test]
fn a_nan_spoils_as_many_outputs_as_there_are_taps() {
    fn check<S: Number>() {
        for (taps, len) in (1..=11).flat_map(|taps| [40, 1500].map(|len| (taps, len))) {
            for place in [0, 17, len / 2, len - 1] {
                let mut signal = random::<S>(len, 3);
                signal[place] = S::narrowed(f32::NAN.into());
                let output = convolve::linear(&signal, &random(taps, 4), Mode::Full).unwrap();
                let spoilt = (0..output.len()).filter(|&at| output[at].widened().is_nan());
                assert!(spoilt.eq(place..place + taps), "{place} of {len}, by {taps}");
            }
        }
    }
    for_each_kind!(check);
}
