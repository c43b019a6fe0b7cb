//! What the six public types are inside: a [`StridedFft`] for each direction, and the checks of each kind of call.

#![allow(unsafe_code, reason = "this is where buffers are checked against their layouts")]

use alloc::sync::Arc;

use super::float::Prepare;
use super::norm::scale_for;
use super::scratch::Scratch;
use super::strided::{Prepared, Shared};
use super::variants::{Usage, Variants};
use crate::base::{Aligned, Element, as_reals, as_reals_mut};
use crate::drive::Shortcut;
use crate::kernels::{Ends, Place};
use crate::plan::{Approach, Machine};
use crate::problem::{CheckedLayout, Geometry, check};
use crate::{Buffers, Direction, Error, Float, Kind, Layout, Norm, Plan, StridedFft};

#[derive(Clone)]
pub struct Transformer<T: Float> {
    /// For usual calls: forward, and then inverse.
    pub ways: [StridedFft<T>; 2],
    pub variants: Arc<Variants<T>>,
    /// Whether their shortcuts also take padded samples in place, as those for real rows do.
    has_padded_shortcuts: bool,
    pub norm: Norm,
    /// Whether a cosine transform is orthogonal, unless that is left to its norm.
    pub orthogonalize: Option<bool>,
}

impl<T: Float> Transformer<T> {
    /// For a complex or a real transform.
    pub fn new(geometry: Geometry, approach: Approach) -> Result<Self, Error> {
        Self::prepared_by(T::FOURIER_INTERNALS.prepare, geometry, approach)
    }

    pub fn with_any_kernels(geometry: Geometry, approach: Approach) -> Result<Self, Error> {
        Self::prepared_by(T::FOURIER_INTERNALS.prepare_any, geometry, approach)
    }

    pub fn cosine(
        shape: &[usize],
        kinds: &[(usize, Kind)],
        approach: Approach,
    ) -> Result<Self, Error> {
        Self::with_any_kernels(Geometry::cosine(shape, kinds)?, approach)
    }

    /// For one that keeps no tables.
    pub fn adhoc(geometry: Geometry, approach: Approach) -> Result<Self, Error> {
        let variants = Variants::new(geometry, None);
        let plan = Plan::new(
            variants.problem(Direction::Forward),
            approach,
            Machine::current(),
            size_of::<T>(),
        );
        Self::around(Prepared::adhoc(plan), variants, Arc::default(), Norm::default())
    }

    fn prepared_by(
        prepare: Prepare<T>,
        geometry: Geometry,
        approach: Approach,
    ) -> Result<Self, Error> {
        let variants = Variants::new(geometry, None);
        let forward = Prepared::new(variants.problem(Direction::Forward), approach, prepare)?;
        Self::around(forward, variants, Arc::default(), Norm::default())
    }

    fn around(
        forward: Prepared<T>,
        variants: Variants<T>,
        shared: Arc<Shared<T>>,
        norm: Norm,
    ) -> Result<Self, Error> {
        let is_halved = variants.geometry.halved_axis().is_some();
        let is_packed = variants.layouts.is_none();
        let inverse = match is_halved || !is_packed {
            true => forward.sibling(variants.problem(Direction::Inverse))?,
            false => forward.clone(),
        };
        let gain = forward.plan().problem().gain();
        let way = |program, direction, shared| {
            let mut way = StridedFft::of(
                program,
                Ends::new(direction, scale_for(norm, direction, gain)),
                shared,
            );
            // A shortcut knows nothing of where a layout starts.
            way.shortcut = way.shortcut.map(|own| if is_packed { own } else { own.laid_out() });
            way
        };
        Ok(Self {
            ways: [
                way(forward, Direction::Forward, shared.clone()),
                way(inverse, Direction::Inverse, shared),
            ],
            has_padded_shortcuts: is_halved && is_packed && variants.geometry.shape().len() == 1,
            variants: Arc::new(variants),
            norm,
            orthogonalize: None,
        })
    }

    /// With the same options, and another forward program.
    fn with_program(
        &self,
        forward: Prepared<T>,
        variants: Variants<T>,
        shared: Arc<Shared<T>>,
    ) -> Result<Self, Error> {
        let mut this = Self::around(forward, variants, shared, self.norm)?;
        this.ways.iter_mut().for_each(|way| way.pool = self.ways[0].pool);
        Ok(Self { orthogonalize: self.orthogonalize, ..this })
    }

    /// By the same approach, and with any tables that still serve.
    fn sibling(&self, variants: Variants<T>, shared: Arc<Shared<T>>) -> Result<Self, Error> {
        let forward = self.ways[0].program.sibling(variants.problem(Direction::Forward))?;
        self.with_program(forward, variants, shared)
    }

    /// By the algorithms of another forward transform for the same problem.
    #[cfg(feature = "std")]
    pub fn with_forward(&self, forward: StridedFft<T>) -> Result<Self, Error> {
        let variants = Variants::new(self.geometry().clone(), self.variants.layouts.clone());
        self.with_program(forward.program, variants, forward.shared)
    }

    #[inline]
    pub fn geometry(&self) -> &Geometry {
        &self.variants.geometry
    }

    pub fn plan(&self) -> &Plan {
        self.ways[0].plan()
    }

    pub fn with_norm(mut self, norm: Norm) -> Self {
        let gain = self.plan().problem().gain();
        self.norm = norm;
        self.ways
            .iter_mut()
            .for_each(|way| way.ends.scale = scale_for(norm, way.ends.direction(), gain));
        if self.geometry().cosines().is_empty() {
            return self;
        }
        let geometry = self
            .geometry()
            .clone()
            .orthogonalized(self.orthogonalize.unwrap_or(norm == Norm::Ortho));
        if geometry == *self.geometry() { self } else { self.with_geometry(geometry) }
    }

    /// For one of the same shapes. If there is no memory for its tables now, each call tries again.
    fn with_geometry(&self, geometry: Geometry) -> Self {
        let variants = || Variants::new(geometry.clone(), self.variants.layouts.clone());
        let shared = &self.ways[0].shared;
        self.sibling(variants(), shared.clone()).unwrap_or_else(|_| {
            let plan = self.plan().sibling(variants().problem(Direction::Forward));
            self.with_program(Prepared::adhoc(plan), variants(), shared.clone())
                .expect("only tables can fail")
        })
    }

    pub fn with_layouts(self, signal: Layout, spectrum: Layout) -> Result<Self, Error> {
        let layouts = checked(self.geometry(), [signal, spectrum])?;
        self.sibling(Variants::new(self.geometry().clone(), layouts), self.ways[0].shared.clone())
    }

    pub fn with_window(self, weights: &[T]) -> Result<Self, Error> {
        let geometry = self.geometry().windowed(weights.len())?;
        let layouts = self
            .variants
            .layouts
            .as_ref()
            .map(|both| both.each_ref().map(CheckedLayout::unchecked));
        let layouts = checked(&geometry, layouts.unwrap_or_default())?;
        let shared = Shared {
            window: Aligned::of(weights)?,
            weighing: Some(T::FOURIER_INTERNALS.weighing),
            ..Shared::default()
        };
        self.sibling(Variants::new(geometry, layouts), Arc::new(shared))
    }

    pub fn make_scratch(&self) -> Scratch<T> {
        Scratch(Aligned::zeros(self.scratch_len()).unwrap_or_default())
    }

    pub fn scratch_len(&self) -> usize {
        self.ways[0].program.scratch_len().max(self.ways[1].program.scratch_len())
    }

    #[inline(always)]
    fn ends(&self, direction: Direction) -> Ends<T> {
        // Made again, so that a caller's constant direction stays one.
        Ends::new(direction, self.ways[direction as usize].ends.scale)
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
            match &self.ways[direction as usize].shortcut {
                Some(shortcut)
                    if shortcut.try_slices(from, to, [input_len, len], self.ends(direction)) =>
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

    /// # Safety
    /// As for [`Fft::run_raw`](crate::Fft::run_raw).
    #[inline(always)]
    pub unsafe fn run_raw(
        &self,
        direction: Direction,
        from: *const T,
        to: *mut T,
        count: usize,
    ) -> Result<(), Error> {
        // SAFETY: those conditions are of a usual call, and with no layouts the buffers start with their arrays.
        unsafe {
            match self.variants.layouts.is_none()
                && self.ways[direction as usize].try_shortcut(from, to, count)
            {
                true => Ok(()),
                false => self.run_arrays(
                    direction,
                    Usage::Usual,
                    [from, to].map(Place::new),
                    count,
                    None,
                ),
            }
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
        // A transform that has a shortcut makes no copy of its input.
        if self.ways[1].shortcut.is_some() && self.variants.layouts.is_none() {
            return self.slices(Direction::Inverse, Some(spectrum), samples, None);
        }
        let lens = [spectrum.len() / 2, samples.len()];
        let places = [spectrum, samples].map(|data| Place::new(data.as_mut_ptr()));
        // SAFETY: these are the buffers and their lengths, and both are borrowed for writing.
        unsafe { self.run_buffers(Direction::Inverse, Usage::Overwriting, places, lens, None) }
    }

    #[inline(always)]
    pub fn real_in_place(&self, direction: Direction, data: &mut [T]) -> Result<(), Error> {
        let (reals, start) = (data.len(), data.as_mut_ptr());
        // SAFETY: the buffer is borrowed, and has so many reals.
        let takes = |shortcut: &Shortcut<T>| unsafe {
            shortcut.try_padded(start, reals, self.ends(direction))
        };
        if self.has_padded_shortcuts
            && self.ways[direction as usize].shortcut.as_ref().is_some_and(takes)
        {
            Ok(())
        } else {
            self.run_padded(direction, data)
        }
    }

    #[inline(never)]
    fn run_padded(&self, direction: Direction, data: &mut [T]) -> Result<(), Error> {
        let geometry = self.geometry();
        if self.variants.layouts.is_some()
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
            self.run(
                self.program(direction, Usage::Padded)?,
                direction,
                [Place::new(start); 2],
                count,
                None,
            )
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
        let count = match (&self.variants.layouts, self.geometry().halved_axis()) {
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
    unsafe fn run_arrays(
        &self,
        direction: Direction,
        usage: Usage,
        mut places: [Place<T>; 2],
        count: usize,
        scratch: Option<&mut [T]>,
    ) -> Result<(), Error> {
        let program = self.program(direction, usage)?;
        if let Some(layouts) = &self.variants.layouts {
            places = first_elements(
                direction.order(layouts.each_ref()),
                usage,
                direction.order(self.geometry().elements()),
                places,
                count,
            )?;
            let (way, [from, to]) = (&self.ways[direction as usize], places);
            // SAFETY: these are now the first elements of a usual call's arrays.
            if usage == Usage::Usual && unsafe { way.try_shortcut(from.re, to.re, count) } {
                return Ok(());
            }
        }
        // SAFETY: the problem was stated from these layouts, whose written elements `first_elements` found
        // distinct. Packed ones always are.
        unsafe { self.run(program, direction, places, count, scratch) }
    }

    #[inline(always)]
    fn program(&self, direction: Direction, usage: Usage) -> Result<&Prepared<T>, Error> {
        let usual = &self.ways[direction as usize].program;
        if usage == Usage::Usual {
            Ok(usual)
        } else {
            self.variants.program(usual, direction, usage)
        }
    }

    /// # Safety
    /// As for [`StridedFft::run_program`].
    #[inline(always)]
    pub unsafe fn run(
        &self,
        program: &Prepared<T>,
        direction: Direction,
        places: [Place<T>; 2],
        count: usize,
        scratch: Option<&mut [T]>,
    ) -> Result<(), Error> {
        let way = &self.ways[direction as usize];
        // SAFETY: these are its conditions.
        unsafe { way.run_program(program, places, count, scratch, way.pool) }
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
#[inline(always)]
fn first_elements<T>(
    layouts: [&CheckedLayout; 2],
    usage: Usage,
    elements: [Element; 2],
    starts: [Place<T>; 2],
    count: usize,
) -> Result<[Place<T>; 2], Error> {
    layouts[0].check_count(count, usage == Usage::Overwriting)?;
    layouts[1].check_count(count, true)?;
    if count > 0 && starts[0].re == starts[1].re && layouts[0] != layouts[1] {
        return Err(Error::BadLayout {
            reason: "in place, the signal and the spectrum must have the same one",
        });
    }
    let [input, output] = starts;
    let offset = |side: usize| {
        layouts[side].start() as isize
            * if usage == Usage::Split { 1 } else { elements[side].reals() as isize }
    };
    Ok([input.moved(offset(0)), output.moved(offset(1))])
}
