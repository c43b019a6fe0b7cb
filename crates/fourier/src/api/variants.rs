//! The arrays that a transform's calls take, and the programs for those that are not laid out as usual.

#[cfg(all(feature = "std", feature = "ndarray"))]
use std::{sync::Mutex, vec::Vec};

use super::strided::Prepared;
use crate::base::{Form, List};
use crate::problem::{CheckedLayout, Geometry, Problem};
use crate::{Direction, Error, Float, Placement};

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

/// The clones of a transform share it.
pub struct Variants<T: Float> {
    pub geometry: Geometry,
    /// Of the signal and of the spectrum, unless both are packed.
    pub layouts: Option<[CheckedLayout; 2]>,
    others: List<((Direction, Usage), Prepared<T>)>,
    /// A call never waits for one of these, since a fork may have left it locked. It goes on to the next.
    #[cfg(all(feature = "std", feature = "ndarray"))]
    views: List<Mutex<crate::base::Recent<ForViews<T>, VIEWS_KEPT>>>,
}

#[cfg(all(feature = "std", feature = "ndarray"))]
struct ForViews<T> {
    direction: Direction,
    strides: [Vec<isize>; 2],
    program: Prepared<T>,
}

impl<T: Float> Variants<T> {
    pub fn new(geometry: Geometry, layouts: Option<[CheckedLayout; 2]>) -> Self {
        Self {
            geometry,
            layouts,
            others: List::new(),
            #[cfg(all(feature = "std", feature = "ndarray"))]
            views: List::new(),
        }
    }

    /// That of a usual call.
    pub fn problem(&self, direction: Direction) -> Problem {
        let packed = Problem::packed(&self.geometry, direction);
        let Some(sides) = self.layouts.as_ref().map(<[_; 2]>::each_ref) else { return packed };
        packed.with_strides(sides.map(CheckedLayout::strides), sides.map(CheckedLayout::every))
    }

    /// The program for such a call, which shares the tables of the `usual` one.
    pub fn program<'a>(
        &'a self,
        usual: &'a Prepared<T>,
        direction: Direction,
        usage: Usage,
    ) -> Result<&'a Prepared<T>, Error> {
        match self.others.iter().find(|(call, _)| *call == (direction, usage)) {
            Some((_, program)) => Ok(program),
            None => self.new_program(usual, direction, usage),
        }
    }

    #[cold]
    fn new_program(
        &self,
        usual: &Prepared<T>,
        direction: Direction,
        usage: Usage,
    ) -> Result<&Prepared<T>, Error> {
        let problem = self.problem(direction);
        let program = usual.sibling(match usage {
            Usage::Usual => problem,
            Usage::Split => Problem { forms: [Form::Split; 2], ..problem },
            Usage::Overwriting => Problem { placement: Placement::Overwritten, ..problem },
            Usage::Padded => problem.padded(),
        })?;
        Ok(&self.others.push(((direction, usage), program)).1)
    }

    /// Likewise for one array, with these strides in its input and its output.
    #[cfg(feature = "ndarray")]
    pub fn for_views(
        &self,
        usual: &Prepared<T>,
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
        let program = usual
            .sibling(self.problem(direction).with_strides(direction.order(strides), [0; 2]))?;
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
