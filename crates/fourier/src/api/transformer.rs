//! What the public types are inside: the checks of each kind of call, and the way to its program.

#![allow(unsafe_code, reason = "this is where buffers are checked against their layouts")]

use alloc::sync::Arc;

use super::norm::scale_for;
use super::programs::{Prepared, Programs, Usage};
use super::scratch::Scratch;
use crate::base::{Aligned, as_reals, as_reals_mut};
use crate::drive::{Call, Memory, Shortcut, Store};
use crate::kernels::{Ends, Place};
use crate::plan::Method;
use crate::problem::{CheckedLayout, Geometry, Placement, Problem, check};
use crate::{Buffers, Direction, Error, Float, Layout, Norm, Plan};

#[derive(Clone)]
pub struct Transformer<T: Float> {
    pub programs: Arc<Programs<T>>,
    pub norm: Norm,
    /// What `norm` comes to: forward, and then inverse.
    pub scales: [T; 2],
    pub parallel: bool,
    /// Whether a cosine transform is orthogonal, unless that is left to its norm.
    pub orthogonalize: Option<bool>,
}

impl<T: Float> Transformer<T> {
    pub fn new(geometry: Geometry, method: Method) -> Result<Self, Error> {
        let programs = Arc::new(Programs::new(geometry, method)?);
        Ok(Self {
            programs,
            norm: Norm::None,
            scales: [T::one(); 2],
            parallel: false,
            orthogonalize: None,
        }
        .with_norm(Norm::default()))
    }

    #[inline]
    pub fn geometry(&self) -> &Geometry {
        &self.programs.geometry
    }

    pub fn plan(&self) -> &Plan {
        self.programs.usual[0].plan()
    }

    pub fn with_norm(mut self, norm: Norm) -> Self {
        let gain = self.geometry().gain();
        self.scales =
            [Direction::Forward, Direction::Inverse].map(|way| scale_for(norm, way, gain));
        if !self.geometry().cosines().is_empty() {
            let geometry = self
                .geometry()
                .clone()
                .orthogonalized(self.orthogonalize.unwrap_or(norm == Norm::Ortho));
            if geometry != *self.geometry() {
                self.programs = Arc::new(self.programs.with_geometry(geometry));
            }
        }
        Self { norm, ..self }
    }

    pub fn with_layouts(self, signal: Layout, spectrum: Layout) -> Result<Self, Error> {
        let programs = self.programs.with_layouts(checked(self.geometry(), [signal, spectrum])?)?;
        Ok(Self { programs: Arc::new(programs), ..self })
    }

    pub fn with_window(self, weights: &[T]) -> Result<Self, Error> {
        let geometry = self.geometry().windowed(weights.len())?;
        let layouts = self
            .programs
            .layouts
            .as_ref()
            .map(|both| both.each_ref().map(CheckedLayout::unchecked));
        let (layouts, window) =
            (checked(&geometry, layouts.unwrap_or_default())?, Aligned::of(weights)?);
        Ok(Self { programs: Arc::new(self.programs.sibling(geometry, layouts, window)?), ..self })
    }

    pub fn make_scratch(&self) -> Scratch<T> {
        Scratch(Aligned::zeros(self.scratch_len()).unwrap_or_default())
    }

    pub fn scratch_len(&self) -> usize {
        let lens = self.programs.usual.iter().map(|usual| match usual {
            Prepared::Kept(program) => program.scratch_len(),
            Prepared::Adhoc(_) => 0,
        });
        lens.fold(0, usize::max)
    }

    #[inline]
    fn ends(&self, direction: Direction) -> Ends<T> {
        Ends::new(direction, self.scales[direction as usize])
    }

    #[inline(always)]
    pub fn complex(
        &self,
        direction: Direction,
        buffers: Buffers<'_, T>,
        scratch: Option<&mut [T]>,
    ) -> Result<(), Error> {
        let (input, output) = buffers.into_parts();
        self.slices(direction, input.map(as_reals), as_reals_mut(output), scratch)
    }

    /// Any complex numbers are given as their reals. With no `input` it is in place, which a real transform is never
    /// asked to be.
    #[inline(always)]
    pub fn slices(
        &self,
        direction: Direction,
        input: Option<&[T]>,
        output: &mut [T],
        scratch: Option<&mut [T]>,
    ) -> Result<(), Error> {
        let (len, to) = (output.len(), output.as_mut_ptr());
        let (input_len, from) =
            input.map_or((len, to.cast_const()), |input| (input.len(), input.as_ptr()));
        // SAFETY: these are the borrowed buffers and their lengths, and a usual call keeps its input.
        unsafe {
            match &self.programs.shortcuts[direction as usize] {
                Some(shortcut)
                    if shortcut.run_one(from, to, [input_len, len], self.ends(direction)) =>
                {
                    Ok(())
                }
                _ => self.run_slices(direction, from, to, input_len, len, scratch),
            }
        }
    }

    /// Out of line, and with its buffers in registers, so that the shortcut pays nothing for it.
    ///
    /// # Safety
    /// As for [`Transformer::run_buffers`], with lengths in reals.
    #[inline(never)]
    unsafe fn run_slices(
        &self,
        direction: Direction,
        from: *const T,
        to: *mut T,
        input_len: usize,
        len: usize,
        scratch: Option<&mut [T]>,
    ) -> Result<(), Error> {
        let [input, output] =
            direction.order(self.geometry().elements()).map(|element| element.reals() / 2);
        // SAFETY: these are its conditions.
        unsafe {
            self.run_buffers(
                direction,
                Usage::Usual,
                [from, to].map(Place::new),
                [input_len >> input, len >> output],
                scratch,
            )
        }
    }

    pub fn split(&self, direction: Direction, re: &mut [T], im: &mut [T]) -> Result<(), Error> {
        if re.len() != im.len() {
            return Err(Error::UnequalParts { re_len: re.len(), im_len: im.len() });
        }
        let place = Place::split(re.as_mut_ptr(), im.as_mut_ptr());
        // SAFETY: both parts are borrowed, and were just found to have this length.
        unsafe { self.run_buffers(direction, Usage::Split, [place; 2], [re.len(); 2], None) }
    }

    pub fn real_overwriting(&self, spectrum: &mut [T], samples: &mut [T]) -> Result<(), Error> {
        let (lens, places) = (
            [spectrum.len() / 2, samples.len()],
            [spectrum, samples].map(|data| Place::new(data.as_mut_ptr())),
        );
        // SAFETY: these are the buffers and their lengths, and both are borrowed for writing.
        unsafe { self.run_buffers(Direction::Inverse, Usage::Overwriting, places, lens, None) }
    }

    #[inline(always)]
    pub fn real_in_place(&self, direction: Direction, data: &mut [T]) -> Result<(), Error> {
        let (reals, start) = (data.len(), data.as_mut_ptr());
        match self.padded_shortcut(direction) {
            // SAFETY: the buffer is borrowed, and has so many reals.
            Some(shortcut)
                if unsafe { shortcut.run_one_padded(start, reals, self.ends(direction)) } =>
            {
                Ok(())
            }
            _ => self.run_padded(direction, data),
        }
    }

    #[inline(always)]
    fn padded_shortcut(&self, direction: Direction) -> Option<&Shortcut<T>> {
        self.programs.shortcuts[direction as usize]
            .as_ref()
            .filter(|_| self.programs.has_padded_shortcuts)
    }

    #[inline(never)]
    fn run_padded(&self, direction: Direction, data: &mut [T]) -> Result<(), Error> {
        let geometry = self.geometry();
        if self.programs.layouts.is_some()
            || geometry.padded_len().is_some()
            || geometry.halved_axis() != Some(geometry.shape().len() - 1)
        {
            return Err(Error::BadLayout {
                reason: "in place, reals must be packed, and have no window and their last axis halved",
            });
        }
        let count = check::whole_rows(data.len(), 2 * geometry.spectrum_len())?;
        let start = data.as_mut_ptr();
        // SAFETY: the buffer is so many packed spectra, and a padded problem keeps its samples within them.
        unsafe {
            match self.padded_shortcut(direction) {
                Some(shortcut)
                    if shortcut.padded().run(start, start, count, self.ends(direction)) =>
                {
                    Ok(())
                }
                _ => self.run(
                    self.programs.other(direction, Usage::Padded)?,
                    direction,
                    [Place::new(start); 2],
                    count,
                    None,
                ),
            }
        }
    }

    /// # Safety
    /// The places must be the starts of buffers that have so many elements, and are the same or apart.
    /// All that the usage writes must be writable.
    #[inline(always)]
    unsafe fn run_buffers(
        &self,
        direction: Direction,
        usage: Usage,
        places: [Place<T>; 2],
        lens: [usize; 2],
        scratch: Option<&mut [T]>,
    ) -> Result<(), Error> {
        let count = match (&self.programs.layouts, self.geometry().halved_axis()) {
            (Some(layouts), _) => {
                CheckedLayout::common_count(direction.order(layouts.each_ref()), lens)?
            }
            (None, None) => check::rows_in(self.geometry().len(), lens[0], lens[1])?,
            (None, Some(_)) => {
                let [samples, bins] = direction.order(lens);
                check::real_rows(self.geometry(), samples, bins)?
            }
        };
        // SAFETY: both buffers were just found to hold so many arrays.
        unsafe { self.run_arrays(direction, usage, places, count, scratch) }
    }

    /// # Safety
    /// As for [`Transformer::run_buffers`], with buffers that hold `count` arrays in the layouts.
    #[inline(always)]
    pub unsafe fn run_arrays(
        &self,
        direction: Direction,
        usage: Usage,
        mut places: [Place<T>; 2],
        count: usize,
        scratch: Option<&mut [T]>,
    ) -> Result<(), Error> {
        if let (Some(shortcut), Usage::Usual | Usage::Overwriting) =
            (&self.programs.shortcuts[direction as usize], usage)
        {
            // SAFETY: only a transform of packed arrays has a shortcut.
            if unsafe { shortcut.run(places[0].re, places[1].re, count, self.ends(direction)) } {
                return Ok(());
            }
        }
        let program = match usage {
            Usage::Usual => &self.programs.usual[direction as usize],
            _ => self.programs.other(direction, usage)?,
        };
        if let Some(layouts) = &self.programs.layouts {
            places = first_elements(
                direction.order(layouts.each_ref()),
                program.plan().problem(),
                places,
                count,
            )?;
        }
        // SAFETY: the problem was stated from these layouts, whose written elements `first_elements` found
        // distinct. Packed ones always are.
        unsafe { self.run(program, direction, places, count, scratch) }
    }

    /// # Safety
    /// As for [`Run::run`](crate::drive::Run::run), but there may be no arrays.
    #[inline(always)]
    pub unsafe fn run(
        &self,
        program: &Prepared<T>,
        direction: Direction,
        [input, output]: [Place<T>; 2],
        count: usize,
        scratch: Option<&mut [T]>,
    ) -> Result<(), Error> {
        let (ends, window) = (self.ends(direction), Place::new(self.programs.window.as_ptr()));
        let call = Call { places: [input, output, output], count, ends, window };
        let (store, parallel) = (&self.programs.store, self.parallel && scratch.is_none());
        // SAFETY: the first arm leaves only calls that have arrays.
        unsafe {
            match (program, scratch) {
                _ if count == 0 => Ok(()),
                (Prepared::Kept(program), Some(scratch)) => {
                    program.run(&call, Memory::Callers(scratch))
                }
                (Prepared::Kept(program), None) => {
                    program.run(&call, Memory::Stored { store, parallel })
                }
                (Prepared::Adhoc(plan), _) => run_once(plan, &call, parallel),
            }
        }
    }
}

/// Of the signal and of the spectrum, or `None` if both are packed.
fn checked(
    geometry: &Geometry,
    [signal, spectrum]: [Layout; 2],
) -> Result<Option<[CheckedLayout; 2]>, Error> {
    let packed = signal == Layout::packed() && spectrum == Layout::packed();
    let signal = CheckedLayout::new(signal, geometry.shape())?;
    let spectrum = CheckedLayout::new(spectrum, geometry.spectrum_shape())?;
    // One that overlaps itself can still be read, but one of the two has to be written.
    signal.check_count(1, true).or(spectrum.check_count(1, true))?;
    Ok((!packed).then_some([signal, spectrum]))
}

/// From the starts of the buffers to those of their arrays, if the layouts allow so many.
fn first_elements<T>(
    layouts: [&CheckedLayout; 2],
    problem: &Problem,
    starts: [Place<T>; 2],
    count: usize,
) -> Result<[Place<T>; 2], Error> {
    layouts[0].check_count(count, problem.placement == Placement::Overwritten)?;
    layouts[1].check_count(count, true)?;
    if count > 0 && starts[0].re == starts[1].re && layouts[0] != layouts[1] {
        return Err(Error::BadLayout {
            reason: "in place, the signal and the spectrum must have the same one",
        });
    }
    let [input, output] = starts;
    let offset = |side: usize| layouts[side].start() as isize * problem.forms[side].unit_stride();
    Ok([input.moved(offset(0)), output.moved(offset(1))])
}

/// Makes just the tables that the call needs, and frees them with its scratch.
///
/// # Safety
/// As for [`Run::run`](crate::drive::Run::run).
#[inline(never)]
unsafe fn run_once<T: Float>(plan: &Plan, call: &Call<T>, parallel: bool) -> Result<(), Error> {
    let program = (T::FOURIER_INTERNALS.prepare)(plan.clone().for_count(call.count))?;
    // SAFETY: narrowing a plan leaves its problem as it was.
    unsafe { program.run(call, Memory::Stored { store: &Store::default(), parallel }) }
}
