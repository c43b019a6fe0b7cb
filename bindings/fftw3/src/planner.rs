//! What each precision remembers between calls, and the one way to the engine's plans.
//!
//! None of it is behind a lock, which a fork could leave held for ever.

use std::ffi::c_uint;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use arc_swap::ArcSwapOption;
use fourier::{Error, Float, Norm, Placement, Request, StridedFft};

use crate::arguments::Arguments;
use crate::wisdom::{ESTIMATED, Wisdom};

const PRESERVE_INPUT: c_uint = 1 << 4;
pub const ESTIMATE: c_uint = 1 << 6;
pub const WISDOM_ONLY: c_uint = 1 << 21;

/// About the most that measuring takes. Under a lower limit, nothing is measured.
const MEASURING_SECONDS: f64 = 0.25;

pub struct Planner {
    pub threads: AtomicUsize,
    /// Whether the time limit leaves too little to measure.
    is_hurried: AtomicBool,
    wisdom: ArcSwapOption<Wisdom>,
}

impl Planner {
    const fn new() -> Self {
        Self {
            threads: AtomicUsize::new(1),
            is_hurried: AtomicBool::new(false),
            wisdom: ArcSwapOption::const_empty(),
        }
    }

    /// A negative one is none.
    pub fn set_time_limit(&self, seconds: f64) {
        self.is_hurried.store((0.0..MEASURING_SECONDS).contains(&seconds), Relaxed);
    }

    /// As it is now. Later changes leave this copy alone.
    pub fn wisdom(&self) -> Arc<Wisdom> {
        self.wisdom.load_full().unwrap_or_default()
    }

    /// Changes a copy and puts that in its place, again if another thread did so meanwhile.
    pub fn change_wisdom(&self, change: impl Fn(&mut Wisdom)) {
        self.wisdom.rcu(|old| {
            let mut new = old.as_deref().cloned().unwrap_or_default();
            change(&mut new);
            Some(Arc::new(new))
        });
    }

    pub fn forget_wisdom(&self) {
        self.wisdom.store(None);
    }
}

pub trait Precision: Float {
    /// In the heading of our wisdom.
    const NAME: &str;
    /// In the heading of FFTW's.
    const FFTW_NAME: &str;

    fn planner() -> &'static Planner;
}

macro_rules! precision {
    ($real:ty, $name:literal, $fftw_name:literal) => {
        impl Precision for $real {
            const NAME: &str = $name;
            const FFTW_NAME: &str = $fftw_name;

            fn planner() -> &'static Planner {
                static PLANNER: Planner = Planner::new();
                &PLANNER
            }
        }
    };
}

precision!(f32, "single", "fftwf_wisdom");
precision!(f64, "double", "fftw_wisdom");

/// The engine's plan, and the rest of each call of it.
#[derive(Clone)]
pub struct Transform<T: Float> {
    pub fft: StridedFft<T>,
    count: usize,
    threads: usize,
}

impl<T: Precision> Transform<T> {
    pub fn new(arguments: &Arguments, is_in_place: bool) -> Option<Self> {
        let (&Arguments { ref axes, direction, parts, flags }, planner) = (arguments, T::planner());
        let placement = match flags & PRESERVE_INPUT {
            _ if is_in_place => Placement::InPlace,
            // FFTW's inverse real transforms destroy their input, unless they are told not to.
            0 => Placement::Overwritten,
            _ => Placement::Kept,
        };
        let (request, count) = Request::new(axes, direction).ok()?;
        let request =
            request.with_norm(Norm::None).with_parts([parts; 2]).with_placement(placement);

        let (text, wisdom) = (request.to_string(), planner.wisdom());
        let name = wisdom.find(&text).or_else(|| wisdom.find_by_stages(axes, direction));
        let is_hurried = flags & ESTIMATE != 0 || planner.is_hurried.load(Relaxed);
        let is_wisdom_only = flags & WISDOM_ONLY != 0;
        if is_wisdom_only && name.is_none_or(|name| name == ESTIMATED && !is_hurried) {
            return None;
        }
        let (mut fft, mut measures) =
            (StridedFft::new(&request).ok()?, !is_hurried && !is_wisdom_only);
        // The name may be that of no plan here, if it is from another machine or release.
        if let Some(name) = name.filter(|&name| name != ESTIMATED) {
            let named = fft.clone().with_plan_named(request.planned_count(), name).ok()?;
            if named.plan_name() == name {
                (fft, measures) = (named, false);
            }
        }
        // Executing cannot report a lack of memory, so a plan takes its own now. Where there is too little to measure,
        // or to run the winner, the estimate will do.
        let measured =
            measures.then(|| fft.clone().measured(request.planned_count()).ok()).flatten();
        let measured = measured.filter(|measured| measured.reserve(count).is_ok());
        let is_measured = measured.is_some();
        let fft = measured.or_else(|| fft.reserve(count).is_ok().then_some(fft))?;
        if is_measured || name.is_none() {
            let name = if is_measured { fft.plan_name() } else { ESTIMATED.into() };
            planner.change_wisdom(|wisdom| wisdom.learn(&text, &name));
        }
        Some(Self { fft, count, threads: planner.threads.load(Relaxed) })
    }

    /// Takes the call if it goes straight to a kernel, and returns whether it did.
    ///
    /// # Safety
    /// As for [`Transform::run`].
    #[inline(always)]
    pub unsafe fn try_small(&self, input: *const T, output: *mut T) -> bool {
        // SAFETY: the request has those strides, and that placement.
        unsafe { self.fft.try_shortcut(input, output, self.count) }
    }

    /// # Safety
    /// The arrays must be laid out as its arguments said, and be in place only if it was made for that.
    #[inline(always)]
    pub unsafe fn run(&self, input: [*mut T; 2], output: [*mut T; 2]) -> Result<(), Error> {
        // SAFETY: the request has those strides, and that placement.
        unsafe {
            self.fft.run_raw_on(self.threads, input.map(<*mut T>::cast_const), output, self.count)
        }
    }
}
