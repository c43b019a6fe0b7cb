//! How a transform is called, and where that puts its data.

/// How a transform is called. An inverse is unscaled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    pub kind: Kind,
    /// Never for a cosine transform, whose inverse is another type.
    pub inverse: bool,
    /// Real rows then have the room of their bins, as FFTW's do, and no channels or padding.
    pub in_place: bool,
    /// The bytes from a cache line to the start of each buffer.
    pub offset: usize,
    /// Whether the last side of the shape counts channels, and is not transformed.
    pub channels: bool,
    /// The unused elements after each line of the last axis, in both buffers. Never with channels.
    pub padding: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Complex,
    Real,
    Cosine(Cosine),
}

/// The type of a cosine transform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cosine {
    Two = 2,
    Three,
    Four,
}

/// Where the elements of one buffer lie. Axis 0 counts the rows or arrays of the call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrays {
    pub shape: Vec<usize>,
    /// In elements.
    pub strides: Vec<usize>,
    /// The reals in an element: 1 or 2.
    pub parts: usize,
}

impl Call {
    /// A large `Vec` or NumPy array starts this far past a cache line.
    pub const UNALIGNED: usize = 16;

    /// Forward and out of place, on aligned and packed buffers.
    pub const COMPLEX: Self = Self {
        kind: Kind::Complex,
        inverse: false,
        in_place: false,
        offset: 0,
        channels: false,
        padding: 0,
    };
    pub const REAL: Self = Self { kind: Kind::Real, ..Self::COMPLEX };

    pub const fn cosine(cosine: Cosine) -> Self {
        Self { kind: Kind::Cosine(cosine), ..Self::COMPLEX }
    }

    pub fn is_real(self) -> bool {
        self.kind == Kind::Real
    }

    /// The signals and the spectra of a call on so many rows or arrays of this shape.
    pub fn arrays(self, shape: &[usize], rows: usize) -> [Arrays; 2] {
        let signal = [&[rows], shape].concat();
        let (mut spectrum, last) = (signal.clone(), shape.len());
        let mut room = signal[last];
        if self.is_real() {
            let halved = last - usize::from(self.channels);
            spectrum[halved] = signal[halved] / 2 + 1;
            room = if self.in_place { 2 * spectrum[last] } else { room };
        }
        let parts = match self.kind {
            Kind::Complex => [2, 2],
            Kind::Real => [1, 2],
            Kind::Cosine(_) => [1, 1],
        };
        let pitches = [room, spectrum[last]].map(|len| len + self.padding);
        [Arrays::new(signal, pitches[0], parts[0]), Arrays::new(spectrum, pitches[1], parts[1])]
    }
}

impl Arrays {
    /// Row-major, with the lines of the last axis `pitch` apart.
    fn new(shape: Vec<usize>, pitch: usize, parts: usize) -> Self {
        let last = shape.len() - 1;
        let stride = |axis: usize| pitch * shape[axis + 1..last].iter().product::<usize>();
        let strides = (0..last).map(stride).chain([1]).collect();
        Self { shape, strides, parts }
    }

    /// The length of the buffer.
    pub fn reals(&self) -> usize {
        self.shape[0] * self.strides[0] * self.parts
    }

    /// The first real of each element of these axes, in row-major order, with 0 along the others.
    pub fn starts(&self, axes: impl IntoIterator<Item = usize>) -> Vec<usize> {
        axes.into_iter().fold(vec![0], |starts, axis| {
            let (len, step) = (self.shape[axis], self.strides[axis] * self.parts);
            let line = |start: usize| (0..len).map(move |index| start + index * step);
            starts.into_iter().flat_map(line).collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padding_channels_and_reals_in_place_set_the_strides() {
        let strides = |call: Call, shape| call.arrays(shape, 7).map(|arrays| arrays.strides);
        assert_eq!(strides(Call::REAL, &[4, 5]), [[20, 5, 1], [12, 3, 1]]);
        assert_eq!(strides(Call { in_place: true, ..Call::REAL }, &[4, 5])[0], [24, 6, 1]);
        assert_eq!(strides(Call { padding: 2, ..Call::REAL }, &[4, 5]), [[28, 7, 1], [20, 5, 1]]);
        assert_eq!(strides(Call { channels: true, ..Call::REAL }, &[4, 5])[1], [15, 5, 1]);

        let [signal, _] = Call { padding: 1, ..Call::COMPLEX }.arrays(&[2], 2);
        assert_eq!((signal.starts(0..2), signal.reals()), (vec![0, 2, 6, 8], 12));
    }
}
