//! Runs a plan: walks the caller's arrays, and feeds them to the kernels a tile at a time.
//!
//! A [`Program`] is a plan with its tables. `walk` follows its steps, and gives the lines of each to
//! [`Columns`] or [`Rows`]. Rows go to tiles of many, or to [`RowDriver`]. Nothing here chooses an
//! algorithm, only whether a call can skip the program by a [`Shortcut`], or its loops by `small`.

mod columns;
mod convolved;
mod cosine;
mod cyclic;
mod data;
mod factors;
mod four_step;
pub mod fused;
mod matrix;
mod mirrored;
mod pool;
mod program;
mod recipe_row;
mod row_driver;
mod rows;
mod shortcut;
mod small;
mod store;
mod transposing;
mod walk;
mod workspace;

use columns::Columns;
use convolved::ConvolvedRow;
use cosine::CosineRow;
use cyclic::Cyclic;
pub use data::Data;
use factors::Factors;
use four_step::FourStepRow;
use matrix::Matrix;
use mirrored::MirroredRow;
use recipe_row::RecipeRow;

pub use pool::{Helpers, Pool};
pub use program::{Call, Driver, Memory, Program, Runnable};
use row_driver::RowDriver;
use rows::Rows;
pub use shortcut::Shortcut;
pub use store::Store;
pub use walk::lines_of;
pub use workspace::{POINTS_PER_PIECE, Workspace, padded};

use crate::base::{Direction, NoMemory};
use crate::kernels::{Ends, Schedule};
use crate::plan::Recipe;
use crate::problem::Line;
use crate::simd::VectorSet;

/// Makes the schedule for a line, given a recipe for its complex length.
type Scheduler = fn(Line, &Recipe, VectorSet) -> Result<Schedule, NoMemory>;

/// What is made from a schedule. A real line has one for each direction, and a complex one has one
/// for both.
pub struct Directed<X> {
    forward: X,
    inverse: Option<X>,
}

impl<X> Directed<X> {
    fn new(line: Line, make: &dyn Fn(Line) -> Result<X, NoMemory>) -> Result<Self, NoMemory> {
        let inverse = line.real.map(|_| make(line.going(Direction::Inverse))).transpose()?;
        Ok(Self { forward: make(line.going(Direction::Forward))?, inverse })
    }

    /// The one for this direction. `inverse` is cleared in the ends if it inverts already.
    fn get<T>(&self, ends: Ends<T>) -> (&X, Ends<T>) {
        match &self.inverse {
            Some(inverse) if ends.inverse => (inverse, Ends { inverse: false, ..ends }),
            _ => (&self.forward, ends),
        }
    }

    fn most(&self, size: impl Fn(&X) -> usize) -> usize {
        size(&self.forward).max(self.inverse.as_ref().map_or(0, size))
    }
}
