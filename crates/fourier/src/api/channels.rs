//! Where the channels of a signal lie in one slice.

use crate::Error;

/// How many channels a signal has, and where their samples are. The length of a slice says how many each has.
///
/// ```
/// use fourier::Channels;
///
/// let stereo = Channels::interleaved(2);
/// assert_eq!(stereo.samples(10)?, 5);
/// assert_eq!(stereo.steps(5), [2, 1]);
/// assert_eq!(Channels::planar(2).steps(5), [1, 5]);
/// # Ok::<(), fourier::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Channels {
    count: usize,
    spacing: Spacing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Spacing {
    Planar,
    Interleaved,
    Steps([usize; 2]),
}

impl Channels {
    /// A plain signal.
    pub const ONE: Self = Self::planar(1);

    /// Each channel follows the whole of the one before.
    pub const fn planar(count: usize) -> Self {
        Self { count, spacing: Spacing::Planar }
    }

    /// The first sample of every channel, then the second, and so on, as in a WAV file.
    pub const fn interleaved(count: usize) -> Self {
        Self { count, spacing: Spacing::Interleaved }
    }

    /// Sample j of channel c is element j·`sample_step` + c·`channel_step`, and a slice ends with the last sample of
    /// the last channel. That describes padded rows, or some of the channels of a file.
    pub const fn spaced(count: usize, sample_step: usize, channel_step: usize) -> Self {
        Self { count, spacing: Spacing::Steps([sample_step, channel_step]) }
    }

    /// The number of channels.
    pub const fn count(self) -> usize {
        self.count
    }

    /// The same channels with no gaps. They are interleaved if they are nearer together than their samples are.
    #[must_use]
    pub const fn packed(self) -> Self {
        match self.spacing {
            Spacing::Steps([sample, channel]) if channel < sample => Self::interleaved(self.count),
            Spacing::Steps(_) => Self::planar(self.count),
            _ => self,
        }
    }

    /// The samples of each channel in a slice of `len` elements.
    ///
    /// # Errors
    /// If there is no channel, the samples have a step of 0, or the slice does not end with a last sample.
    #[inline]
    pub fn samples(self, len: usize) -> Result<usize, Error> {
        let whole = |len: usize, step| len.checked_div(step).filter(|count| count * step == len);
        let samples = match self.spacing {
            Spacing::Planar if self.count == 1 => Some(len),
            Spacing::Steps([sample, channel]) if self.count > 0 && len > 0 => {
                let last = (len - 1).checked_sub((self.count - 1).saturating_mul(channel));
                last.and_then(|last| whole(last, sample)).map(|last| last + 1)
            }
            _ => whole(len, self.count),
        };
        samples.ok_or(Error::WrongChannels { len, channels: self.count })
    }

    /// Whether no two channels of so many samples have an element in common, so that they can be written.
    pub fn are_apart(self, samples: usize) -> bool {
        let Spacing::Steps([step, channel_step]) = self.spacing else { return true };
        let meets_the_first =
            |start: usize| start.is_multiple_of(step) && start / step.max(1) < samples;
        !(1..self.count).any(|channel| meets_the_first(channel.saturating_mul(channel_step)))
    }

    /// The elements from one sample to the next, and from one channel to the next, where each has so many samples.
    pub const fn steps(self, samples: usize) -> [usize; 2] {
        match self.spacing {
            Spacing::Planar => [1, samples],
            Spacing::Interleaved => [self.count, 1],
            Spacing::Steps(steps) => steps,
        }
    }
}
