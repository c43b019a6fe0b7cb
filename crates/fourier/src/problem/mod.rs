//! What is to be transformed, as plain data that has been checked.

mod axis;
pub mod check;
mod geometry;
mod layout;
mod line;

use smallvec::SmallVec;

pub use axis::{Axis, Role};
pub use geometry::{Geometry, MAX_ELEMENTS};
pub use layout::{CheckedLayout, Layout, nests};
pub use line::{Cosine, Extent, Line};

use crate::base::{Direction, Element, Form, Packing};

/// The indices of the two *domains*, in a pair that has one thing for each.
pub const SIGNAL: usize = 0;
pub const SPECTRUM: usize = 1;

/// Most lists of them need no allocation.
pub type Axes = SmallVec<[Axis; 3]>;

/// A transform of each of a call's arrays. Every pair here is for the signal, and then the spectrum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    pub axes: Axes,
    /// The elements from one array to the next.
    pub every: [isize; 2],
    pub forms: [Form; 2],
    /// It says which domain is read. Complex and cosine lines take their sign or their kind from each call instead.
    pub direction: Direction,
    pub placement: Placement,
    /// If a window weighs the samples of its one axis, how many there are. Zeros pad them to the length.
    pub window: Option<usize>,
    /// As for each [`Cosine`].
    pub orthogonal: bool,
}

/// What may happen to the input of a [`Request`](crate::Request).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Placement {
    /// It is left alone.
    #[default]
    Kept,
    /// It may be used as working memory, which saves a real inverse along several axes from copying it. Only
    /// [`run_raw`](crate::StridedFft::run_raw) takes such an input.
    Overwritten,
    /// The output replaces it, and starts where it does.
    InPlace,
}

impl Problem {
    /// For row-major arrays, one after another.
    pub fn packed(geometry: &Geometry, direction: Direction) -> Self {
        let role = |axis| match geometry.axes().iter().position(|&listed| listed == axis) {
            None => Role::Batch,
            Some(_) if geometry.halved_axis() == Some(axis) => Role::Halved,
            Some(place) => geometry
                .cosines()
                .get(place)
                .map_or(Role::Complex, |cosine| Role::Cosine(cosine.kind)),
        };
        let mut axes = Axes::new();
        for (axis, &len) in geometry.shape().iter().enumerate() {
            axes.push(Axis {
                len: geometry.padded_len().unwrap_or(len),
                role: role(axis),
                strides: [0; 2],
            });
        }
        let mut this = Self {
            axes,
            every: [0; 2],
            forms: geometry.elements().map(Element::form),
            direction,
            placement: Placement::Kept,
            window: geometry.padded_len().map(|_| geometry.len()),
            orthogonal: geometry.cosines().iter().any(|cosine| cosine.orthogonal),
        };
        this.pack(SIGNAL);
        this.pack(SPECTRUM);
        this
    }

    /// Makes one domain row-major arrays, one after another, with any parts interleaved.
    pub fn pack(&mut self, domain: usize) {
        self.pack_with_room(domain, false);
    }

    /// Likewise, where a spectrum that `is_whole` has room for all n bins along a halved axis.
    pub fn pack_with_room(&mut self, domain: usize, is_whole: bool) {
        let (mut stride, window) = (1, self.window);
        for axis in self.axes.iter_mut().rev() {
            axis.strides[domain] = stride;
            let len = if is_whole && domain == SPECTRUM {
                axis.len
            } else {
                stored(axis, window)[domain]
            };
            stride *= len as isize;
        }
        self.every[domain] = stride;
        if self.forms[domain] == Form::Split {
            self.forms[domain] = Form::Interleaved;
        }
    }

    /// With other strides for each axis, and from one array to the next.
    pub fn with_strides(mut self, strides: [&[isize]; 2], every: [isize; 2]) -> Self {
        for (index, axis) in self.axes.iter_mut().enumerate().filter(|(_, axis)| axis.len > 1) {
            axis.strides = strides.map(|strides| strides[index]);
        }
        Self { every, ..self }
    }

    /// Pads the samples of a packed real problem, whose last axis is halved, to the room of their bins.
    pub fn padded(mut self) -> Self {
        let outer = self.axes.iter_mut().rev().skip(1).map(|axis| &mut axis.strides);
        outer.chain([&mut self.every]).for_each(|strides| strides[SIGNAL] = 2 * strides[SPECTRUM]);
        Self { placement: Placement::InPlace, ..self }
    }

    /// The domain that is read, and the one that is written.
    pub fn domains(&self) -> [usize; 2] {
        self.direction.order([SIGNAL, SPECTRUM])
    }

    /// What is done to each line along one of its axes, if anything.
    pub fn line(&self, axis: &Axis) -> Option<Line> {
        let (real, cosine) = match axis.role {
            Role::Batch => return None,
            Role::Complex => (None, None),
            Role::Halved | Role::ToHalfcomplex => (Some(self.direction), None),
            Role::FromHalfcomplex => (Some(self.direction.opposite()), None),
            Role::Hartley => (Some(Direction::Forward), None),
            Role::Cosine(kind) => {
                (Some(Direction::Forward), Some(Cosine::new(kind, self.orthogonal)))
            }
        };
        Some(Line { len: axis.len, real, cosine })
    }

    /// The elements along one of its axes.
    pub fn stored(&self, axis: &Axis) -> [usize; 2] {
        stored(axis, self.window)
    }

    pub fn is_halved(&self) -> bool {
        self.forms[SIGNAL] == Form::Real && self.forms[SPECTRUM] != Form::Real
    }

    /// The elements in a signal and in a spectrum, if each is row-major with no gaps.
    pub fn packed_lens(&self) -> Option<[isize; 2]> {
        self.axes.iter().rev().try_fold([1; 2], |strides, axis| {
            (axis.len == 1 || axis.strides == strides).then(|| {
                [SIGNAL, SPECTRUM]
                    .map(|domain| strides[domain] * self.stored(axis)[domain] as isize)
            })
        })
    }

    /// The reals in a signal and in a spectrum, if both sides are packed arrays with no window.
    pub fn packed_reals(&self) -> Option<[usize; 2]> {
        let is_plain = self.window.is_none() && !self.forms.contains(&Form::Split);
        let lens = self.packed_lens().filter(|&lens| is_plain && lens == self.every)?;
        Some(
            [SIGNAL, SPECTRUM]
                .map(|domain| (lens[domain] * self.forms[domain].unit_stride()) as usize),
        )
    }

    /// Whether it is for real rows in place, each padded to the room of its packed bins.
    pub fn is_padded_rows(&self) -> bool {
        let [Axis { len, role: Role::Halved, strides: [1, 1] }] = self.axes[..] else {
            return false;
        };
        let bins = len as isize / 2 + 1;
        (self.placement, self.every, self.forms[SPECTRUM])
            == (Placement::InPlace, [2 * bins, bins], Form::Interleaved)
    }

    /// The elements in one signal.
    pub fn signal_len(&self) -> usize {
        self.axes.iter().map(|axis| axis.len).product()
    }

    /// What a round trip with no scaling multiplies by.
    pub fn gain(&self) -> f64 {
        let factor = |axis: &Axis| match axis.role {
            Role::Batch => 1,
            Role::Cosine(kind) => kind.period(axis.len),
            _ => axis.len,
        };
        self.axes.iter().map(|axis| factor(axis) as f64).product()
    }
}

fn stored(axis: &Axis, window: Option<usize>) -> [usize; 2] {
    match axis.role {
        Role::Halved => [window.unwrap_or(axis.len), axis.len / 2 + 1],
        _ => [axis.len; 2],
    }
}

impl Role {
    /// How its lines keep their bins, if they keep them as reals.
    pub(crate) fn packing(self) -> Option<Packing> {
        match self {
            Self::ToHalfcomplex | Self::FromHalfcomplex => Some(Packing::Halfcomplex),
            Self::Hartley => Some(Packing::Hartley),
            _ => None,
        }
    }
}
