//! The problems that a transform's calls state, and the program for each.

use alloc::sync::Arc;
#[cfg(all(feature = "std", feature = "ndarray"))]
use std::{sync::Mutex, vec::Vec};

use crate::base::{Aligned, Form, List};
use crate::drive::{Run, Shortcut, Store};
use crate::plan::{Machine, Method};
use crate::problem::{CheckedLayout, Geometry, Placement, Problem};
use crate::{Direction, Error, Float, Plan};

/// The programs that are kept for views with strides of their own.
#[cfg(all(feature = "std", feature = "ndarray"))]
const VIEWS_KEPT: usize = 8;

/// How a call has its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// In the transform's layouts.
    Usual,
    /// Likewise, with the parts in separate buffers.
    Split,
    /// Likewise, with an input that may be overwritten.
    Overwriting,
    /// Padded samples that lie where their bins do.
    Padded,
}

/// What the clones of a transform share.
pub struct Programs<T: Float> {
    pub geometry: Geometry,
    /// Of the signal and of the spectrum, unless both are packed.
    pub layouts: Option<[CheckedLayout; 2]>,
    /// As long as the signal, if the geometry is padded, and otherwise empty.
    pub window: Aligned<T>,
    /// Forward, and then inverse.
    pub usual: [Prepared<T>; 2],
    /// Of each of those.
    pub shortcuts: [Option<Shortcut<T>>; 2],
    /// Whether those also take padded samples in place, as those for real rows do.
    pub has_padded_shortcuts: bool,
    others: List<((Direction, Usage), Prepared<T>)>,
    /// A call never waits for one of these, since a fork may have left it locked. It goes on to the next.
    #[cfg(all(feature = "std", feature = "ndarray"))]
    views: List<Mutex<crate::base::Recent<ForViews<T>, VIEWS_KEPT>>>,
    pub store: Store,
}

#[derive(Clone)]
pub enum Prepared<T> {
    Kept(Arc<dyn Run<T>>),
    /// Each call makes its own tables.
    Adhoc(Arc<Plan>),
}

#[cfg(all(feature = "std", feature = "ndarray"))]
struct ForViews<T> {
    direction: Direction,
    strides: [Vec<isize>; 2],
    program: Prepared<T>,
}

impl<T: Float> Prepared<T> {
    pub fn plan(&self) -> &Plan {
        match self {
            Self::Kept(program) => program.plan(),
            Self::Adhoc(plan) => plan,
        }
    }

    fn sibling(&self, problem: Problem) -> Result<Self, Error> {
        self.sharing_tables(self.plan().sibling(problem))
    }

    fn sharing_tables(&self, plan: Plan) -> Result<Self, Error> {
        match self {
            Self::Kept(program) => program.sibling(plan).map(Self::Kept),
            Self::Adhoc(_) => Ok(Self::Adhoc(Arc::new(plan))),
        }
    }
}

impl<T: Float> Programs<T> {
    pub fn new(geometry: Geometry, method: Method) -> Result<Self, Error> {
        let plan = Plan::new(
            Problem::packed(&geometry, Direction::Forward),
            method,
            Machine::current(),
            size_of::<T>(),
        );
        let forward = match plan.keeps_tables() {
            true => Prepared::Kept((T::FOURIER_INTERNALS.prepare)(plan)?),
            false => Prepared::Adhoc(Arc::new(plan)),
        };
        Self::around(forward, geometry, None, Aligned::default())
    }

    pub fn with_layouts(&self, layouts: Option<[CheckedLayout; 2]>) -> Result<Self, Error> {
        self.sibling(self.geometry.clone(), layouts, Aligned::of(&self.window)?)
    }

    /// By the same method, and with any tables that still serve.
    pub fn sibling(
        &self,
        geometry: Geometry,
        layouts: Option<[CheckedLayout; 2]>,
        window: Aligned<T>,
    ) -> Result<Self, Error> {
        let forward =
            self.usual[0].sibling(problem(&geometry, layouts.as_ref(), Direction::Forward))?;
        Self::around(forward, geometry, layouts, window)
    }

    /// For a geometry of the same shapes. If there is no memory for its tables now, each call tries again.
    pub fn with_geometry(&self, geometry: Geometry) -> Self {
        let (layouts, window) = (|| self.layouts.clone(), || self.window.clone());
        self.sibling(geometry.clone(), layouts(), window()).unwrap_or_else(|_| {
            let plan = self.usual[0].plan().sibling(problem(
                &geometry,
                self.layouts.as_ref(),
                Direction::Forward,
            ));
            Self::around(Prepared::Adhoc(Arc::new(plan)), geometry, layouts(), window())
                .expect("only tables can fail")
        })
    }

    /// By another plan for the forward problem.
    #[cfg(feature = "std")]
    pub fn with_plan(&self, plan: Plan) -> Result<Self, Error> {
        let forward = self.usual[0].sharing_tables(plan)?;
        Self::around(
            forward,
            self.geometry.clone(),
            self.layouts.clone(),
            Aligned::of(&self.window)?,
        )
    }

    fn around(
        forward: Prepared<T>,
        geometry: Geometry,
        layouts: Option<[CheckedLayout; 2]>,
        window: Aligned<T>,
    ) -> Result<Self, Error> {
        assert!(geometry.padded_len().is_none() || window.len() == geometry.len());
        let inverse = match geometry.halved_axis().is_some() || layouts.is_some() {
            true => forward.sibling(problem(&geometry, layouts.as_ref(), Direction::Inverse))?,
            false => forward.clone(),
        };
        let shortcuts = [(&forward, Direction::Forward), (&inverse, Direction::Inverse)].map(
            |usual| match usual {
                (Prepared::Kept(program), direction) if layouts.is_none() => {
                    program.shortcut(direction)
                }
                _ => None,
            },
        );
        let has_padded_shortcuts = geometry.halved_axis().is_some() && geometry.shape().len() == 1;
        Ok(Self {
            geometry,
            layouts,
            window,
            usual: [forward, inverse],
            shortcuts,
            has_padded_shortcuts,
            others: List::new(),
            #[cfg(all(feature = "std", feature = "ndarray"))]
            views: List::new(),
            store: Store::default(),
        })
    }

    /// The program for a call that is not one of the usual two.
    pub fn other(&self, direction: Direction, usage: Usage) -> Result<&Prepared<T>, Error> {
        match self.others.iter().find(|(call, _)| *call == (direction, usage)) {
            Some((_, program)) => Ok(program),
            None => self.new_other(direction, usage),
        }
    }

    #[cold]
    fn new_other(&self, direction: Direction, usage: Usage) -> Result<&Prepared<T>, Error> {
        let usual = problem(&self.geometry, self.layouts.as_ref(), direction);
        let program = self.usual[0].sibling(match usage {
            Usage::Usual => usual,
            Usage::Split => Problem { forms: [Form::Split; 2], ..usual },
            Usage::Overwriting => Problem { placement: Placement::Overwritten, ..usual },
            Usage::Padded => usual.padded(),
        })?;
        Ok(&self.others.push(((direction, usage), program)).1)
    }

    /// The program for one array, with these strides in its input and its output.
    #[cfg(feature = "ndarray")]
    pub fn for_views(
        &self,
        direction: Direction,
        strides: [&[isize]; 2],
    ) -> Result<Prepared<T>, Error> {
        #[cfg(feature = "std")]
        let caches = || self.views.iter().filter_map(|cache| cache.try_lock().ok());
        #[cfg(feature = "std")]
        for mut cache in caches() {
            let suits = |kept: &ForViews<T>| kept.direction == direction && kept.strides == strides;
            if let Some(kept) = cache.find(suits) {
                return Ok(kept.program.clone());
            }
        }
        let usual = problem(&self.geometry, self.layouts.as_ref(), direction);
        let program = self.usual[0].sibling(usual.with_strides(strides, [0; 2]))?;
        #[cfg(feature = "std")]
        if let Some(mut cache) =
            caches().next().or_else(|| self.views.push(Mutex::default()).try_lock().ok())
        {
            cache.push(ForViews {
                direction,
                strides: strides.map(Vec::from),
                program: program.clone(),
            });
        }
        Ok(program)
    }
}

fn problem(
    geometry: &Geometry,
    layouts: Option<&[CheckedLayout; 2]>,
    direction: Direction,
) -> Problem {
    let packed = Problem::packed(geometry, direction);
    let Some(sides) = layouts.map(|layouts| direction.order(layouts.each_ref())) else {
        return packed;
    };
    packed.with_strides(sides.map(CheckedLayout::strides), sides.map(CheckedLayout::every))
}
