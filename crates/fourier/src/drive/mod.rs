//! Step 3, move data: walks the caller's arrays, and feeds them to the kernels a tile at a time.
//!
//! [`Axes`] gives each axis to [`Columns`] or [`Rows`]. Rows go to [`ManyRows`] or [`OneRow`].

mod axes;
mod columns;
mod convolved;
mod cyclic;
mod data;
mod four_step;
mod line;
mod many_rows;
mod one_row;
mod panel;
mod real_row;
mod rows;
mod scratch;
mod workspace;

pub use axes::Axes;
use columns::Columns;
use convolved::ConvolvedRow;
use cyclic::Cyclic;
pub use data::{Data, Extent};
use four_step::FourStepRow;
use line::Line;
use many_rows::ManyRows;
pub use one_row::OneRow;
use panel::Panel;
use real_row::RealRow;
pub use rows::{Rows, Shortcut};
pub use scratch::{Needs, Scratch};
pub use workspace::{POINTS_PER_PIECE, Workspace};
