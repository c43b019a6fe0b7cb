//! Taking the trend from a frame.

use crate::frames::Sample;
use crate::{Float, nearest, widened};

/// What is taken from each frame before it is transformed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Detrend {
    /// Nothing.
    None,
    /// Its mean.
    #[default]
    Constant,
    /// The straight line that fits it best.
    Linear,
}

impl Detrend {
    #[inline(always)]
    pub(super) fn apply<T: Float, S: Sample<T>>(self, samples: &[S], frame: &mut [S]) {
        let len = samples.len() as f64;
        let [re, im] = if self == Self::None { [0.0; 2] } else { sums(samples, |_| 1.0) };
        let mean = S::from_parts([nearest(re / len), nearest(im / len)]);
        frame.iter_mut().zip(samples).for_each(|(to, &sample)| *to = sample - mean);
        if self == Self::Linear && samples.len() > 1 {
            let (middle, scale) = ((len - 1.0) / 2.0, 12.0 / (len * (len * len - 1.0)));
            let [re, im] = sums(frame, |index| index - middle);
            let (re, im) = (re * scale, im * scale);
            for (x, index) in frame.iter_mut().zip(0..samples.len() as i32) {
                let time = f64::from(index) - middle;
                *x = *x - S::from_parts([nearest(re * time), nearest(im * time)]);
            }
        }
    }
}

/// Each part's sum of the samples times a weight for their index. It keeps several sums, so that it is vectorised.
#[inline(always)]
fn sums<T: Float, S: Sample<T>>(samples: &[S], weight: impl Fn(f64) -> f64) -> [f64; 2] {
    let (runs, rest) = bytemuck::cast_slice::<S, T>(samples).as_chunks::<16>();
    let (mut sums, mut first) = ([0.0; 16], 0.0);
    for run in runs {
        for lane in 0..16 {
            sums[lane] += weight(first + (lane / S::PARTS) as f64) * widened(run[lane]);
        }
        first += (16 / S::PARTS) as f64;
    }
    for width in [8, 4, 2, 1] {
        if width >= S::PARTS {
            (0..width).for_each(|lane| sums[lane] += sums[lane + width]);
        }
    }
    let mut totals = [sums[0], sums[S::PARTS - 1]];
    for (lane, &x) in rest.iter().enumerate() {
        totals[lane % S::PARTS] += weight(first + (lane / S::PARTS) as f64) * widened(x);
    }
    totals
}
