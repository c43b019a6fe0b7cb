//! Where the elements of an array lie in a buffer.

use alloc::vec::Vec;

use super::check;
use super::geometry::MAX_ELEMENTS;
use crate::base::Error;

/// Where the elements of an array lie in a buffer: channels, padded rows, columns or frames.
///
/// Everything counts elements, which are reals or complex numbers. An input's elements may overlap.
/// An output's axes must nest, so that each stride steps over all that the smaller ones reach.
///
/// ```
/// use fourier::{Complex, Layout, RealFft, RealFftNd};
///
/// // The green channel of an RGB image, 2 pixels high and 4 wide.
/// let image = [9.0, 0.5, 9.0].repeat(8);
/// let green = Layout::new(&[4 * 3, 3]).starting_at(1);
/// let fft = RealFftNd::<f32>::new(&[2, 4])?.with_layouts(green, Layout::packed())?;
/// let mut spectrum = vec![Complex::default(); fft.spectrum_len()];
/// fft.forward_into(&image, &mut spectrum)?;
/// assert_eq!(spectrum[0].re, 4.0);
///
/// // Three frames of 4 samples, each 2 after the last.
/// let frames = RealFft::<f32>::new(4)?.with_layouts(Layout::packed().every(2), Layout::packed())?;
/// let mut spectra = [Complex::default(); 3 * 3];
/// frames.forward_into(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0], &mut spectra)?;
/// assert_eq!([0, 3, 6].map(|first| spectra[first].re), [10.0, 18.0, 26.0]);
/// # Ok::<(), fourier::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Layout {
    strides: Option<Vec<isize>>,
    start: usize,
    every: Option<isize>,
}

impl Layout {
    /// Row-major arrays with no gaps, one after another. A buffer must be a whole number of them.
    pub fn packed() -> Self {
        Self::default()
    }

    /// One array, with a stride for each axis. They may be negative, and the buffer may hold more.
    pub fn new(strides: &[isize]) -> Self {
        Self { strides: Some(strides.into()), ..Self::default() }
    }

    /// With the first element at this index of the buffer, and not at 0.
    #[must_use]
    pub fn starting_at(self, start: usize) -> Self {
        Self { start, ..self }
    }

    /// With as many arrays as fit in the buffer, each this far from the last.
    ///
    /// So `len` samples hold `(len − n) / distance + 1` frames of `n`. A negative distance goes back
    /// from the start as far as it can, and 0 repeats one input for every output.
    #[must_use]
    pub fn every(self, distance: isize) -> Self {
        Self { every: Some(distance), ..self }
    }
}

/// A layout that suits its shape.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CheckedLayout {
    strides: Vec<isize>,
    start: usize,
    count: Count,
    /// The least and the greatest index of the first array.
    reach: [usize; 2],
    /// The most arrays whose elements are sure to be distinct.
    distinct: usize,
}

/// How many arrays a buffer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Count {
    One,
    /// It is cut into pieces of this length.
    Whole(usize),
    /// As many as fit, at this distance.
    Fitting(isize),
}

impl CheckedLayout {
    pub fn new(Layout { strides, start, every }: Layout, shape: &[usize]) -> Result<Self, Error> {
        let refuse = |reason| Err(Error::BadLayout { reason });
        let count = match (&strides, every) {
            (_, Some(distance)) => Count::Fitting(distance),
            (Some(_), None) => Count::One,
            (None, None) => Count::Whole(shape.iter().product()),
        };
        let packed = |axis| shape[axis..].iter().product::<usize>() as isize;
        let strides = strides.unwrap_or_else(|| (1..=shape.len()).map(packed).collect());
        if strides.len() != shape.len() {
            return refuse("it needs one stride for each axis");
        }
        let axes = || strides.iter().copied().zip(shape.iter().copied()).filter(|axis| axis.1 > 1);
        let [below, above] = [true, false].map(|negative| {
            let axes = axes().filter(|&(stride, _)| (stride < 0) == negative);
            let reaches = axes.map(|(stride, len)| stride.unsigned_abs().saturating_mul(len - 1));
            reaches.fold(0, usize::saturating_add)
        });
        let distance = count.distance().unsigned_abs();
        if start.saturating_add(above).max(below).max(distance) > MAX_ELEMENTS {
            return refuse("it reaches further than memory can");
        }
        if below > start {
            return refuse("its negative strides reach before the buffer; see `starting_at`");
        }
        let distinct = most_distinct(
            axes().map(|(stride, len)| (stride.unsigned_abs(), len)).collect(),
            distance,
        );
        Ok(Self { strides, start, count, reach: [start - below, start + above], distinct })
    }

    /// What it was made from, but for the strides of packed arrays.
    pub fn unchecked(&self) -> Layout {
        let layout = Layout::new(&self.strides).starting_at(self.start);
        match self.count {
            Count::One => layout,
            Count::Whole(_) => Layout::packed().starting_at(self.start),
            Count::Fitting(distance) => layout.every(distance),
        }
    }

    pub fn strides(&self) -> &[isize] {
        &self.strides
    }

    pub fn start(&self) -> usize {
        self.start
    }

    /// From one array to the next, or 0 if there is only one.
    pub fn every(&self) -> isize {
        self.count.distance()
    }

    /// The arrays in both an input and an output of these lengths.
    #[inline]
    pub fn common_count([input, output]: [&Self; 2], lens: [usize; 2]) -> Result<usize, Error> {
        match (input.arrays_in(lens[0])?, output.arrays_in(lens[1])?) {
            (Some(input_count), Some(output_count)) if input_count != output_count => {
                Err(Error::UnequalCounts { input_count, output_count })
            }
            (input_count, output_count) => Ok(input_count.or(output_count).unwrap_or(1)),
        }
    }

    /// The arrays that are wholly inside a buffer of `len`, or `None` if any number are.
    #[inline]
    fn arrays_in(&self, len: usize) -> Result<Option<usize>, Error> {
        let [first, last] = self.reach;
        Ok(match self.count {
            _ if len == 0 => Some(0),
            _ if len <= last => return Err(Error::ShortBuffer { len, needed: last + 1 }),
            Count::One => Some(1),
            Count::Whole(each) => Some(check::whole_rows(len - first, each)?),
            Count::Fitting(distance) => {
                let room = if distance < 0 { first } else { len - 1 - last };
                // A division takes as long as a short transform.
                if room < distance.unsigned_abs() {
                    Some(1)
                } else {
                    room.checked_div(distance.unsigned_abs()).map(|more| more + 1)
                }
            }
        })
    }

    /// Refuses so many arrays if it has no place for them or, to be `written`, they might overlap.
    #[inline]
    pub fn check_count(&self, count: usize, written: bool) -> Result<(), Error> {
        let reason = match self.count {
            Count::One if count > 1 => "it is for one array, unless it has `every`",
            _ if written && count > self.distinct => {
                "as an output, it could put two elements in one place"
            }
            _ => return Ok(()),
        };
        Err(Error::BadLayout { reason })
    }
}

impl Count {
    fn distance(self) -> isize {
        match self {
            Self::One => 0,
            Self::Whole(len) => len as isize,
            Self::Fitting(distance) => distance,
        }
    }
}

/// Whether each of these strides steps over all that the smaller ones reach. Each comes with its length.
pub fn nests(mut axes: Vec<(usize, usize)>) -> bool {
    axes.retain(|&(_, len)| len > 1);
    most_distinct(axes, 0) > 0
}

/// The most arrays, `distance` apart, that nest with axes of these strides and lengths.
fn most_distinct(mut axes: Vec<(usize, usize)>, distance: usize) -> usize {
    axes.sort_unstable();
    // `span` is what the axes so far reach, and `inside` what those below `distance` do.
    let (mut span, mut inside, mut most) = (1, 1, usize::MAX);
    for (stride, len) in axes {
        let Some(gap) = stride.checked_sub(span) else { return 0 };
        span = stride.saturating_mul(len - 1).saturating_add(span);
        if stride < distance {
            inside = span;
        } else {
            most = most.min(gap / distance.max(1) + 1);
        }
    }
    if distance >= inside { most } else { 1 }
}
