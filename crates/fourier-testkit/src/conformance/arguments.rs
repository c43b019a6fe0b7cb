//! The edges of what a transform accepts.

use fourier::{Buffers, Direction, Error, Float, MAX_LEN, Norm};

use super::{Backend, make};
use crate::{poison, random_signal};

const DIRECTIONS: [Direction; 2] = [Direction::Forward, Direction::Inverse];

/// A transform of one point still writes its output.
pub fn length_one_copies<T: Float>(backend: &impl Backend) {
    for (rows, direction) in [1, 37].into_iter().flat_map(|rows| DIRECTIONS.map(|way| (rows, way)))
    {
        let input = random_signal::<T>(rows, 5);
        let mut output = input.clone();
        poison(&mut output);
        make(backend, 1).run(direction, Buffers::OutOfPlace(&input, &mut output)).unwrap();
        assert_eq!(output, input);
    }
}

/// Length 0, and lengths over the limit, are errors that name the length.
pub fn bad_lengths_are_refused<T: Float>(backend: &impl Backend) {
    assert!(matches!(backend.make::<T>(0, Norm::Backward), Err(Error::ZeroLength)));
    for len in [MAX_LEN + 1, MAX_LEN.saturating_mul(1 << 13), usize::MAX] {
        let error = backend.make::<T>(len, Norm::Backward).unwrap_err();
        assert!(matches!(error, Error::TooLong { .. }), "{error}");
        assert!(
            [len, MAX_LEN].iter().all(|number| error.to_string().contains(&number.to_string()))
        );
    }
}

/// Part of a row, or unequal buffers, are errors that name the lengths and write nothing.
pub fn bad_buffers_are_refused_and_left_alone<T: Float>(backend: &impl Backend) {
    let fft = make::<T>(backend, 12);
    let original = random_signal::<T>(48, 6);
    let mut data = original.clone();
    for direction in DIRECTIONS {
        for (input, output, named) in [
            (None, 11, [11, 12]),
            (None, 25, [25, 12]),
            (Some(25), 25, [25, 12]),
            (Some(24), 36, [24, 36]),
            (Some(36), 24, [36, 24]),
            (Some(0), 48, [0, 48]),
        ] {
            let buffers = match input {
                Some(len) => Buffers::OutOfPlace(&original[..len], &mut data[..output]),
                None => Buffers::InPlace(&mut data[..output]),
            };
            let error = fft.run(direction, buffers).unwrap_err();
            assert!(matches!(error, Error::PartialRow { .. } | Error::UnequalBuffers { .. }));
            assert!(
                named.iter().all(|number| error.to_string().contains(&number.to_string())),
                "{error}"
            );
            assert_eq!(data, original);
        }
    }
}

/// No rows are not an error.
pub fn an_empty_buffer_is_no_rows<T: Float>(backend: &impl Backend) {
    for len in [1, 100, 4099] {
        let fft = make::<T>(backend, len);
        assert!(fft.forward(&mut []).is_ok() && fft.inverse_into(&[], &mut []).is_ok());
    }
}
