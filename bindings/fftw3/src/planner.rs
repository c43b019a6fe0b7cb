//! What each precision remembers between calls, and the one way to the engine's plans.
//!
//! None of it is behind a lock, which a fork could leave held for ever.

use std::ffi::c_uint;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use arc_swap::ArcSwapOption;
use fourier::{Direction, Error, Float};
use fourier_strided::{Axes, Effort, Placement, Plan, Problem};

use crate::wisdom::{ESTIMATED, Wisdom};

pub const PRESERVE_INPUT: c_uint = 1 << 4;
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

/// One call of the engine.
pub struct Stage<T: Float> {
    pub plan: Plan<T>,
    direction: Direction,
    count: usize,
    threads: usize,
}

impl<T: Precision> Stage<T> {
    pub fn new(
        axes: Axes,
        direction: Direction,
        placement: Placement,
        flags: c_uint,
    ) -> Option<Self> {
        let (problem, count) = Problem::new(axes, direction);
        let (text, planner) = (problem.to_string(), T::planner());
        let wisdom = planner.wisdom();
        let is_hurried = flags & ESTIMATE != 0 || planner.is_hurried.load(Relaxed);
        let (known, is_wisdom_only) = (wisdom.find(&text), flags & WISDOM_ONLY != 0);
        let may_measure = !is_hurried && !is_wisdom_only;
        let effort = match known.filter(|&name| name != ESTIMATED) {
            // The name may be that of no plan here, if it is from another machine or release.
            Some(name) if may_measure => Effort::RecallOrMeasure(name),
            Some(name) => Effort::Recall(name),
            None if may_measure => Effort::Measure,
            None if is_wisdom_only && !(is_hurried && known.is_some()) => return None,
            None => Effort::Estimate,
        };
        let plan = Plan::new(&problem, placement, effort).ok()?;
        plan.prepare(direction).ok()?;
        if plan.name().is_some() || known.is_none() {
            let name = plan.name().unwrap_or(ESTIMATED);
            planner.change_wisdom(|wisdom| wisdom.learn(&text, name));
        }
        Some(Self { plan, direction, count, threads: planner.threads.load(Relaxed) })
    }

    /// # Safety
    /// As for [`Plan::run`].
    #[inline(always)]
    pub unsafe fn run(&self, arrays: [*mut T; 2]) -> Result<(), Error> {
        // SAFETY: the conditions are this method's.
        unsafe { self.plan.run(self.direction, arrays, self.count, self.threads) }
    }
}
