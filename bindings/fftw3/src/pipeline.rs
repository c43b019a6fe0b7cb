//! The engine's transforms for a request, and the copies that they need.
//!
//! The engine takes no split parts, no output whose axes do not nest, and few layouts in place. Such an input is
//! first copied to a packed array, and such an output is made in one.

use std::cmp::Reverse;

use fourier::Error;
use fourier::internal::Shelf;
use fourier_strided::{Axes, Placement, Problem, Role, nest};

use crate::halfcomplex::Halfcomplex;
use crate::loops::{self, Loop};
use crate::planner::{PRESERVE_INPUT, Precision, Stage};
use crate::request::{Arrays, Element, Request};

#[allow(clippy::large_enum_variant, reason = "a box would be one more load in every call")]
pub enum Pipeline<T: Precision> {
    Nothing,
    Direct(Stage<T>),
    Staged(Staged<T>),
}

pub struct Staged<T: Precision> {
    /// Of the input, and of the output.
    copies: [Option<Packed>; 2],
    /// The first of all these goes from the input to the output, and the rest work there.
    stage: Option<Stage<T>>,
    halfcomplex: Vec<Halfcomplex<T>>,
    /// Where each copy starts in a room, then where any bins do, and its end.
    places: [usize; 4],
    rooms: Shelf<T>,
}

/// A packed copy of one of the caller's arrays.
struct Packed {
    /// For the caller's, and then the copy.
    loops: Vec<Loop>,
    is_complex: bool,
    reals: usize,
}

impl<T: Precision> Pipeline<T> {
    pub fn new(request: &Request, is_in_place: bool) -> Option<Self> {
        let (&Request { direction, elements, flags, .. }, [read, written]) =
            (request, request.sides());
        let mut axes = request.axes.clone();
        if axes.is_empty() {
            return Some(Self::Nothing);
        }
        let is_halved = axes.iter().any(|axis| axis.role == Role::Halved);
        if is_in_place
            && elements[1] == Element::Interleaved
            && is_halved
            && Problem::new(axes.clone(), direction).0.is_padded()
        {
            return Stage::new(axes, direction, Placement::InPlace, flags).map(Self::Direct);
        }
        let moves =
            is_halved || axes.iter().any(|axis| axis.len > 1 && axis.strides[0] != axis.strides[1]);
        let copies_output = elements[written] == Element::Split || !nest(&axes, written);
        let copies_input =
            elements[read] == Element::Split || (is_in_place && moves && !copies_output);
        let copies = [(read, copies_input), (written, copies_output)].map(|(side, is_copied)| {
            is_copied.then(|| Packed::new(&mut axes, side, elements[side]))
        });

        // FFTW's inverse real transforms destroy their input, unless they are told not to.
        let placement =
            if flags & PRESERVE_INPUT == 0 { Placement::Overwritten } else { Placement::Kept };
        let stage = match axes.iter().any(|axis| axis.role != Role::Batch) {
            true => Some(Stage::new(axes.clone(), direction, placement, flags)?),
            false => None,
        };
        if !copies_input && !copies_output && request.halfcomplex.is_empty() {
            return stage.map(Self::Direct);
        }
        let mut halfcomplex = Vec::new();
        for &(along, form) in &request.halfcomplex {
            if stage.is_some() || !halfcomplex.is_empty() {
                axes.iter_mut().for_each(|axis| axis.strides[0] = axis.strides[1]);
            }
            halfcomplex.push(Halfcomplex::new(axes.clone(), along, form, flags)?);
        }
        let [input, output] = copies
            .each_ref()
            .map(|copy| copy.as_ref().map_or(0, |copy| copy.reals.next_multiple_of(16)));
        let bins = halfcomplex.iter().map(|step| step.room).max().unwrap_or(0);
        let places = [0, input, input + output, input + output + bins];
        let rooms = Shelf::default();
        // The first room is made now, while a lack of memory can still be reported.
        rooms.borrow(places[3]).ok()?;
        Some(Self::Staged(Staged { copies, stage, halfcomplex, places, rooms }))
    }

    pub fn stages(&self) -> Vec<&Stage<T>> {
        match self {
            Self::Nothing => Vec::new(),
            Self::Direct(stage) => vec![stage],
            Self::Staged(staged) => staged
                .stage
                .iter()
                .chain(staged.halfcomplex.iter().map(|step| &step.stage))
                .collect(),
        }
    }

    /// # Safety
    /// The arrays must be laid out as the request says, and be in place only if this was made for that.
    #[inline(always)]
    pub unsafe fn run(&self, arrays: &Arrays<T>) -> Result<(), Error> {
        // SAFETY: `new` made a copy of whatever the engine could not take as it is.
        unsafe {
            match self {
                Self::Nothing => Ok(()),
                Self::Direct(stage) => stage.run([arrays.parts[0][0], arrays.parts[1][0]]),
                Self::Staged(staged) => staged.run(&arrays.parts),
            }
        }
    }
}

impl<T: Precision> Staged<T> {
    #[inline(never)]
    unsafe fn run(&self, given: &[[*mut T; 2]; 2]) -> Result<(), Error> {
        let mut room = self.rooms.borrow(self.places[3])?;
        let start = room.as_mut_ptr();
        let places = self.places.map(|place| start.wrapping_add(place));
        let [mut from, to] = [0, 1]
            .map(|side| if self.copies[side].is_some() { places[side] } else { given[side][0] });
        // SAFETY: the room has a place for each copy and for the bins, and the steps have the strides of those.
        unsafe {
            self.copies[0]
                .iter()
                .for_each(|copy| copy.each(given[0], from, |given, own| *own = *given));
            if let Some(stage) = &self.stage {
                stage.run([from, to])?;
                from = to;
            }
            for step in &self.halfcomplex {
                step.run([from, to], places[2])?;
                from = to;
            }
            self.copies[1]
                .iter()
                .for_each(|copy| copy.each(given[1], to, |given, own| *given = *own));
        }
        Ok(())
    }
}

impl Packed {
    /// Gives that side of the axes the copy's strides, which are in the same order as the caller's.
    fn new(axes: &mut Axes, side: usize, element: Element) -> Self {
        let mut order = Vec::from_iter(axes.iter_mut().filter(|axis| axis.stored(side) > 1));
        order.sort_by_key(|axis| Reverse(axis.strides[side].unsigned_abs()));
        let units = [
            1 + isize::from(element == Element::Interleaved),
            1 + isize::from(element != Element::Real),
        ];
        let (mut loops, mut stride) = (Vec::new(), 1);
        for axis in order.into_iter().rev() {
            let len = axis.stored(side);
            loops.insert(
                0,
                Loop { len, strides: [axis.strides[side] * units[0], stride * units[1]] },
            );
            (axis.strides[side], stride) = (stride, stride * len as isize);
        }
        Self { loops, is_complex: element != Element::Real, reals: (stride * units[1]) as usize }
    }

    /// Visits the address of each of the caller's reals, with that of its copy.
    fn each<T>(&self, [re, im]: [*mut T; 2], own: *mut T, visit: impl Fn(*mut T, *mut T)) {
        let is_complex = self.is_complex;
        loops::for_each(&self.loops, [0; 2], &mut |[given, packed]| {
            visit(re.wrapping_offset(given), own.wrapping_offset(packed));
            if is_complex {
                visit(im.wrapping_offset(given), own.wrapping_offset(packed + 1));
            }
        });
    }
}
