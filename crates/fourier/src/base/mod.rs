//! What every layer uses: errors, numbers, aligned memory and roots of unity.

mod buffers;
mod elements;
mod error;
mod items;
mod kind;
mod list;
mod memory;
pub mod numbers;
mod real;
mod recent;
mod roots;
mod shelf;
mod sort;

pub use buffers::{Buffers, Direction};
pub use elements::{
    Element, Form, Packing, Symmetry, as_pairs, as_pairs_mut, as_reals, as_reals_mut,
};
pub use error::Error;
pub use items::Items;
pub use kind::Kind;
pub use list::List;
pub use memory::{
    Aligned, CACHE_LINE, NoMemory, try_collect, try_extend, try_filled, try_list, try_push,
    try_reserve,
};
pub use real::{Real, nearest, widened};
pub use recent::Recent;
pub use roots::{Roots, root, rounded};
pub use shelf::Shelf;
pub use sort::sort_by_score;
