//! Taking the trend from a frame.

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
    pub(super) fn apply<T: Float>(self, samples: &[T], frame: &mut [T]) {
        let len = samples.len() as f64;
        let mean = if self == Self::None { 0.0 } else { sum(samples) / len };
        let rounded: T = nearest(mean);
        frame.iter_mut().zip(samples).for_each(|(to, &sample)| *to = sample - rounded);
        if self == Self::Linear && samples.len() > 1 {
            let times = (0..samples.len()).map(|j| j as f64 - (len - 1.0) / 2.0);
            let moment: f64 = times.clone().zip(&*frame).map(|(time, &x)| time * widened(x)).sum();
            let slope = moment * 12.0 / (len * (len * len - 1.0));
            frame.iter_mut().zip(times).for_each(|(x, time)| *x -= nearest(slope * time));
        }
    }
}

/// In several parts, so that it is vectorised.
#[inline(always)]
fn sum<T: Float>(samples: &[T]) -> f64 {
    let ((runs, rest), mut sums) = (samples.as_chunks::<16>(), [0.0; 16]);
    for run in runs {
        sums.iter_mut().zip(run).for_each(|(sum, &sample)| *sum += widened(sample));
    }
    for width in [8, 4, 2, 1] {
        (0..width).for_each(|lane| sums[lane] += sums[lane + width]);
    }
    rest.iter().fold(sums[0], |sum, &sample| sum + widened(sample))
}
