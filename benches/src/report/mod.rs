//! Step 6: reports, made from records alone.

mod ratios;
pub mod terminal;
