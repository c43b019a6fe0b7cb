//! What some requests need around their program: a packed copy of a side, or a spectrum conjugated or completed.
//!
//! A program works a few lines at a time. That is sound only if its output has a place for each element, and, in place,
//! if each line is written where it was read. Any other request goes by way of a copy of all its arrays. Where that copy
//! would only have the axes of a packed input in the output's order, the input is transposed where it lies.
//!
//! Transforms of one point change nothing, so a request that has no others moves its elements and runs no program.

#![allow(unsafe_code, reason = "a call's arrays come as addresses")]

use smallvec::SmallVec;

use super::moves::Moves;
use super::spans::Spans;
use super::transposition::Transposition;
use super::{Request, Sign};
use crate::base::{Form, Shelf};
use crate::kernels::Place;
use crate::plan::Machine;
use crate::problem::{Problem, SIGNAL, SPECTRUM};
use crate::simd::VectorSet;
use crate::{Axis, Direction, Error, Float, Placement, Role};

pub struct Stages<T> {
    /// As it was requested.
    pub given: Problem,
    pub is_whole: bool,
    /// Whether the input is copied first, and whether the output is made in a copy.
    pub copies: [bool; 2],
    pub only_moves: bool,
    conjugates: bool,
    /// For the copies: the widest vectors that were allowed when it was made.
    isa: VectorSet,
    rooms: Shelf<T>,
}

impl<T: Float> Stages<T> {
    /// The problem for the program, and any stages that must go around that.
    pub fn new(request: &Request) -> (Problem, Option<Self>) {
        let (given, is_whole) = (&request.problem, request.is_whole && request.problem.is_halved());
        let [read, written] = given.domains();
        let is_in_place = given.placement == Placement::InPlace;
        let nests = |domain| Spans::new(given, domain, is_whole, request.arrays).nests();
        let conjugates = request.sign == Sign::Plus && given.is_halved();
        let copies_output = !nests(written);
        let copies_input = (conjugates && read == SPECTRUM)
            || (is_in_place && !copies_output && !(keeps_lines_in_place(given) && nests(read)));

        let mut problem = given.clone();
        if copies_input {
            problem.pack(read);
            problem.placement = Placement::Overwritten;
        } else if given.placement != Placement::Kept && !nests(read) {
            problem.placement = Placement::Kept;
        } else if is_in_place && copies_output {
            problem.placement = Placement::Overwritten;
        }
        if copies_output {
            problem.pack_with_room(written, is_whole);
        }
        let copies = [copies_input, copies_output];
        let changes = |axis: &Axis| match axis.role {
            Role::Batch => false,
            Role::Halved | Role::Cosine(_) => true,
            _ => axis.len > 1,
        };
        let only_moves = !copies_output && !given.axes.iter().any(changes);
        let stages = (copies_input
            || only_moves
            || copies_output
            || conjugates
            || is_whole
            || problem.placement != given.placement)
            .then(|| Self {
                given: given.clone(),
                is_whole,
                copies,
                only_moves,
                conjugates,
                isa: Machine::current().isa,
                rooms: Shelf::default(),
            });
        (problem, stages)
    }

    /// The sides of a call that are copied. Only the output's copy has room for a whole spectrum.
    fn copied(&self, count: usize) -> [Option<Spans>; 2] {
        let domains = self.given.domains();
        [0, 1].map(|end| {
            self.copies[end]
                .then(|| Spans::new(&self.given, domains[end], self.is_whole && end == 1, count))
        })
    }

    pub fn reserve(&self, count: usize) -> Result<(), Error> {
        let reals = self
            .transpositions(count)
            .map_or_else(|| room_for(&self.copied(count))[1], |all| room_to_transpose::<T>(&all));
        self.rooms.borrow(reals)?;
        Ok(())
    }

    /// A program for a copy expects interleaved parts.
    pub fn may_transpose(&self) -> bool {
        let [signal, spectrum] = self.given.forms;
        self.copies[0] && signal == spectrum && (self.only_moves || signal != Form::Split)
    }

    /// Those that take the place of a copy of the input, in a call on so many arrays.
    fn transpositions(&self, count: usize) -> Option<SmallVec<[Transposition; 2]>> {
        self.may_transpose().then(|| Transposition::all::<T>(&moves(&self.given, count)))?
    }

    /// Calls `transform` on the places of `problem`'s arrays, which is the one that came with these stages.
    ///
    /// # Safety
    /// As for [`StridedFft::run_raw`](super::StridedFft::run_raw), with some arrays.
    pub unsafe fn run(
        &self,
        problem: &Problem,
        given: [Place<T>; 2],
        count: usize,
        transform: &dyn Fn([Place<T>; 2]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let kernels = (T::FOURIER_INTERNALS.kernels)(self.isa);
        if let Some(all) = self.transpositions(count) {
            let mut room = self.rooms.borrow(room_to_transpose::<T>(&all))?;
            for [from, to] in parts(&self.given, given) {
                // SAFETY: each part is packed on both sides, which are the same or apart. Once it is in the output's
                // order, the input has the strides of `problem`.
                unsafe {
                    match from == to {
                        true => all.iter().for_each(|each| each.run(kernels, to, &mut room)),
                        false => moves(&self.given, count).run(kernels, [from, to]),
                    }
                }
            }
            let done = if self.only_moves { Ok(()) } else { transform(given) };
            // A program that finds no memory has changed nothing, and the caller must get its input back.
            for each in all.iter().rev().filter(|_| done.is_err()) {
                // SAFETY: these are the matrices that it made, which need the same room.
                unsafe { each.undone().run(kernels, given[0].re, &mut room) };
            }
            return done;
        }
        let copied = self.copied(count);
        let [middle, end] = room_for(&copied);
        let mut room = (end > 0).then(|| self.rooms.borrow(end)).transpose()?;
        let start = room.as_mut().map_or(core::ptr::null_mut(), |room| room.as_mut_ptr());
        let places = [0, 1].map(|end| {
            if self.copies[end] { Place::new(start.wrapping_add(end * middle)) } else { given[end] }
        });
        let spectrum = |is_whole| Spans::new(problem, SPECTRUM, is_whole, count);
        let bins = match (problem.forms[SPECTRUM], problem.direction.order(places)[SPECTRUM]) {
            (Form::Split, parts) => parts,
            (_, Place { re, .. }) => Place::split(re, re.wrapping_add(1)),
        };
        let is_forward = problem.direction == Direction::Forward;
        // SAFETY: the room has a place for each copy, which `problem` has the strides of. A spectrum is changed only if
        // it is the output or a copy, and either of those nests.
        unsafe {
            copied[0].iter().for_each(|input| input.copy(kernels, given[0], places[0].re, true));
            if self.conjugates && !is_forward {
                spectrum(false).conjugate(bins);
            }
            if self.only_moves {
                let moved = parts(problem, places).filter(|[from, to]| from != to);
                moved.for_each(|ends| moves(problem, count).run(kernels, ends));
            } else {
                transform(places)?;
            }
            if self.conjugates && is_forward {
                spectrum(false).conjugate(bins);
            }
            if self.is_whole && is_forward {
                spectrum(true).complete(bins);
            }
            copied[1].iter().for_each(|output| output.copy(kernels, given[1], places[1].re, false));
        }
        Ok(())
    }
}

fn moves(problem: &Problem, count: usize) -> Moves {
    Moves::new(problem.domains().map(|domain| Spans::new(problem, domain, false, count)).each_ref())
}

/// The two ends of each part that [`moves`] takes by itself.
fn parts<T>(problem: &Problem, places: [Place<T>; 2]) -> impl Iterator<Item = [*mut T; 2]> {
    let is_split = problem.domains().map(|domain| problem.forms[domain] == Form::Split);
    let second = [0, 1]
        .map(|end| if is_split[end] { places[end].im } else { places[end].re.wrapping_add(1) });
    [places.map(|place| place.re)].into_iter().chain(is_split.contains(&true).then_some(second))
}

fn room_to_transpose<T>(all: &[Transposition]) -> usize {
    all.iter().map(Transposition::room::<T>).max().unwrap_or(0)
}

/// Where the output's copy starts in a room, and where it ends.
fn room_for(copied: &[Option<Spans>; 2]) -> [usize; 2] {
    let [input, output] = copied.each_ref().map(|domain| domain.as_ref().map_or(0, Spans::reals));
    let middle = input.checked_next_multiple_of(16).unwrap_or(usize::MAX);
    [middle, middle.saturating_add(output)]
}

/// Whether each line of the output takes the room of the same line of the input.
fn keeps_lines_in_place(problem: &Problem) -> bool {
    let units = problem.forms.map(Form::unit_stride);
    let is_same = |strides: [isize; 2]| {
        strides[SIGNAL] * units[SIGNAL] == strides[SPECTRUM] * units[SPECTRUM]
    };
    let stays = |axis: &Axis| match axis.role {
        Role::Halved => axis.strides == [1; 2],
        _ => axis.len == 1 || is_same(axis.strides),
    };
    let forms_suit = problem.forms[SIGNAL] == problem.forms[SPECTRUM]
        || problem.forms == [Form::Real, Form::Interleaved];
    forms_suit && is_same(problem.every) && problem.axes.iter().all(stays)
}
