//! Step 1, choose: from a length and a named algorithm to a recipe for each driver.
//!
//! Only integers are involved, and no table is made.

#[allow(missing_docs, reason = "the named functions document them")]
mod algorithm;
mod cost;
mod lanes;
pub mod numbers;
mod print;
mod recipe;
mod row;

pub use algorithm::{Algorithm, Tier};
use cost::{Cost, Model};
pub use cost::{L1_BYTES, L2_BYTES};
pub use recipe::{Decimation, Factor, FourStep, Product, Recipe, RowRecipe};

use crate::Error;
use crate::api::check;
use crate::simd::Isa;

/// The algorithms that a transform runs. Print it to see them; the text may change.
///
/// ```
/// let fft = fourier::planned::decompose::<f32>(4099)?;
/// assert!(fft.plan().to_string().contains("Rader"));
/// # Ok::<(), fourier::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) len: usize,
    pub(crate) tier: Tier,
    algorithm: Algorithm,
    model: Model,
    /// A driver is left out if no row count would choose it.
    pub(crate) many_rows: Option<(Cost, Recipe)>,
    pub(crate) one_row: Option<(Cost, RowRecipe)>,
}

impl Plan {
    pub(crate) fn new<T>(tier: Tier, algorithm: Algorithm, len: usize) -> Result<Self, Error> {
        check::length(len)?;
        algorithm.check_supports(len)?;
        let counts_tables = tier == Tier::Adhoc;
        let model = Model { counts_tables, ..Model::of::<T>(Isa::best()) };

        let fits_cache = len <= L2_BYTES / model.slot_bytes();
        let many_rows = fits_cache.then(|| algorithm.many_rows(tier, len, model));
        let one_row = algorithm.one_row(tier, len, model);
        let mut plan = Self {
            len,
            tier,
            algorithm,
            model,
            many_rows: many_rows.map(|recipe| (model.many_rows(&recipe), recipe)),
            one_row: Some((model.one_row(&one_row), one_row)),
        };
        let (few, many) = (plan.rows_in_tiles(1), plan.rows_in_tiles(1 << 20));
        match (few, many) {
            (0, 0) => plan.many_rows = None,
            (1.., 1..) => plan.one_row = None,
            _ => {}
        }
        Ok(plan)
    }

    /// The plan for the complex transform inside a real one of `len` points.
    pub(crate) fn for_reals<T>(len: usize) -> Result<Self, Error> {
        Self::new::<T>(Tier::Planned, Algorithm::Fastest, complex_len(len))
    }

    /// The recipe for lines that lie `width` abreast, in the narrowest vectors that hold them all.
    pub(crate) fn for_columns<T>(len: usize, width: usize) -> (Isa, Recipe) {
        let holding =
            Isa::best().and_narrower().filter(|&isa| Model::of::<T>(isa).lanes() >= width);
        let isa = holding.last().unwrap_or(Isa::best());
        (isa, Algorithm::Fastest.many_rows(Tier::Planned, len, Model::of::<T>(isa)))
    }

    /// The length of `least` or more, up to the next power of two, at which one row costs least.
    pub(crate) fn fastest_len<T>(least: usize) -> usize {
        let model = Model::of::<T>(Isa::best());
        let mut lengths = [1, model.lanes(), model.lanes().pow(2)]
            .map(|unit| lanes::padded_lengths(least, unit))
            .concat();
        lengths.retain(|&len| len <= least.next_power_of_two());
        lengths.sort_unstable();
        lengths.dedup();
        model.cheapest(lengths, |&len| {
            model.one_row(&Algorithm::Fastest.one_row(Tier::Planned, len, model))
        })
    }

    /// The cost of planning for `len` points, and then convolving so many blocks with a kernel.
    pub(crate) fn convolution_cost<T>(len: usize, blocks: usize) -> u64 {
        let model = Model { counts_tables: true, ..Model::of::<T>(Isa::best()) };
        let transform = model.one_row(&Algorithm::Fastest.one_row(Tier::Planned, len, model));
        model.score(model.blocks(transform, len, blocks))
    }

    pub(crate) fn isa(&self) -> Isa {
        self.model.isa
    }

    /// How many of `rows` go to the many-rows driver. The rest go one at a time.
    pub(crate) fn rows_in_tiles(&self, rows: usize) -> usize {
        let Some((tile, _)) = self.many_rows else { return 0 };
        let Some((row, _)) = self.one_row else { return rows };
        let lanes = self.model.lanes();
        let score =
            |tiled: usize| self.model.score(tile * tiled.div_ceil(lanes) + row * (rows - tiled));
        let better = |a, b| if score(b) < score(a) { b } else { a };
        better(better(0, rows - rows % lanes), rows)
    }
}

/// The length of the complex transform inside a real one of `len` points.
pub fn complex_len(len: usize) -> usize {
    if len.is_multiple_of(2) { len / 2 } else { len }
}
