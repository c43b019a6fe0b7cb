//! Complex, real and cosine transforms, by the type and the call that a user would choose.

use fourier::internal::{as_pairs, as_pairs_mut};
use fourier::{Dct, DctNd, Fft, FftNd, Float, Layout, Norm, RealFft, RealFftNd};
use suites::{Arrays, Call, Cosine, Kind};

use crate::{Plan, Purpose, Result, repeating};

pub fn plan<T: Float>(
    call: Call,
    shape: &[usize],
    rows: usize,
    purpose: Purpose,
) -> Result<Plan<T>> {
    let axes = 0..shape.len() - usize::from(call.channels);
    // The six types have the same setters, and no trait for them.
    macro_rules! set {
        ($fft:expr) => {{
            let mut fft = $fft?.with_norm(Norm::None);
            if call.padding > 0 {
                let [signal, spectrum] = call.arrays(shape, rows).map(layout);
                fft = fft.with_layouts(signal, spectrum)?;
            }
            if purpose == (Purpose::ManyCalls { parallel: true }) { fft.parallel() } else { fft }
        }};
    }
    macro_rules! complex {
        ($fft:expr) => {{
            let fft = set!($fft);
            match (call.in_place, call.inverse) {
                (true, false) => repeating(move |_, data| fft.forward(as_pairs_mut(data))),
                (true, true) => repeating(move |_, data| fft.inverse(as_pairs_mut(data))),
                (false, false) => apart(move |x, y| fft.forward_into(as_pairs(x), as_pairs_mut(y))),
                (false, true) => apart(move |x, y| fft.inverse_into(as_pairs(x), as_pairs_mut(y))),
            }
        }};
    }
    macro_rules! real {
        ($fft:expr) => {{
            let fft = set!($fft);
            match (call.in_place, call.inverse) {
                (true, false) => repeating(move |_, data| fft.forward_in_place(data).map(drop)),
                (true, true) => {
                    repeating(move |_, data| fft.inverse_in_place(as_pairs_mut(data)).map(drop))
                }
                (false, false) => apart(move |x, y| fft.forward_into(x, as_pairs_mut(y))),
                (false, true) => apart(move |x, y| fft.inverse_into(as_pairs(x), y)),
            }
        }};
    }
    macro_rules! cosine {
        ($dct:expr) => {{
            let dct = set!($dct);
            match call.in_place {
                true => repeating(move |_, data| dct.forward(data)),
                false => apart(move |x, y| dct.forward_into(x, y)),
            }
        }};
    }
    let is_once = purpose == Purpose::OneCall;
    match (call.kind, shape) {
        (Kind::Complex, &[len]) => {
            complex!(if is_once { Fft::for_rows(len, rows) } else { Fft::new(len) })
        }
        (Kind::Complex, _) => complex!(FftNd::along(shape, &Vec::from_iter(axes))),
        (Kind::Real, &[len]) => {
            real!(if is_once { RealFft::for_rows(len, rows) } else { RealFft::new(len) })
        }
        (Kind::Real, _) => real!(RealFftNd::along(shape, &Vec::from_iter(axes))),
        (Kind::Cosine(cosine), &[len]) => cosine!(Dct::new(len, kind(cosine))),
        (Kind::Cosine(cosine), _) => {
            cosine!(DctNd::along(shape, &Vec::from_iter(axes.map(|axis| (axis, kind(cosine))))))
        }
    }
}

/// For a call that is out of place.
pub fn apart<T, E: std::error::Error + Send + Sync + 'static>(
    mut call: impl FnMut(&[T], &mut [T]) -> std::result::Result<(), E> + 'static,
) -> Result<Plan<T>> {
    repeating(move |input, output| call(input.unwrap_or_default(), output))
}

fn layout(Arrays { strides, .. }: Arrays) -> Layout {
    let strides = Vec::from_iter(strides.into_iter().map(|stride| stride as isize));
    Layout::new(&strides[1..]).every(strides[0])
}

fn kind(cosine: Cosine) -> fourier::Kind {
    match cosine {
        Cosine::Two => fourier::Kind::Dct2,
        Cosine::Three => fourier::Kind::Dct3,
        Cosine::Four => fourier::Kind::Dct4,
    }
}
