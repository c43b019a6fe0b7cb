//! The named algorithms and tiers, and the recipes that each allows.

use alloc::{sync::Arc, vec, vec::Vec};

use super::Dense;
use super::cost::Model;
use super::lanes::{Planner, Style};
use super::recipe::{Decimation, Recipe, RowRecipe};
use crate::base::Error;
use crate::base::numbers::{largest_prime_factor, smooth_lengths};
use crate::kernels::{Codelet, LARGEST_DIRECT, LARGEST_RADIX};
use crate::problem::Line;

/// `decompose` promises Rader's algorithm for large primes, even where the sum is a little faster.
const LARGEST_DIRECT_IN_DECOMPOSE: usize = 31;

/// More rows than this get the same plan, and might overflow its costs.
const MOST_COUNTED: usize = 1 << 20;

/// How long a transform's tables live, and whether its stages may be fused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    Adhoc,
    Preprocessed,
    Planned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    Dit2,
    Dif2,
    DitSplitRadix,
    Dit235,
    Chirp2,
    Chirp235,
    Decompose,
    Fastest,
}

/// What a constructor asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Approach {
    pub tier: Tier,
    pub algorithm: Algorithm,
    /// The rows that its calls are to have, if it need not be ready for others.
    pub rows: Option<usize>,
    /// Whether short real rows always go in tiles. They then round just as columns do, so the memory order changes no bit.
    pub tiles_short_rows: bool,
}

impl Tier {
    pub fn name(self) -> &'static str {
        match self {
            Self::Adhoc => "adhoc",
            Self::Preprocessed => "preprocessed",
            Self::Planned => "planned",
        }
    }
}

impl Algorithm {
    pub fn name(self) -> &'static str {
        match self {
            Self::Dit2 => "dit2",
            Self::Dif2 => "dif2",
            Self::DitSplitRadix => "dit_split_radix",
            Self::Dit235 => "dit235",
            Self::Chirp2 => "chirp2",
            Self::Chirp235 => "chirp235",
            Self::Decompose => "decompose",
            Self::Fastest => "transform",
        }
    }

    pub fn check_supports(self, len: usize) -> Result<(), Error> {
        let (largest_prime, needs) = match self {
            Self::Dit2 | Self::Dif2 | Self::DitSplitRadix => (2, "a power of two"),
            Self::Dit235 => (5, "a length with no prime factor above 5"),
            _ => return Ok(()),
        };
        if largest_prime_factor(len) <= largest_prime {
            return Ok(());
        }
        Err(Error::UnsupportedLength { algorithm: self.name(), len, needs })
    }

    /// The style of the transform itself or, for a chirp, of the one inside it.
    fn style(self, tier: Tier) -> Style {
        let fused = tier == Tier::Planned;
        let decimation = if self == Self::Dif2 { Decimation::Frequency } else { Decimation::Time };
        match self {
            Self::Fastest => Style::Decompose { largest_direct: LARGEST_DIRECT },
            Self::Decompose => Style::Decompose { largest_direct: LARGEST_DIRECT_IN_DECOMPOSE },
            Self::DitSplitRadix => Style::SplitRadix { leaf: if fused { 16 } else { 2 } },
            Self::Dit2 | Self::Dif2 if fused => Style::FusedStages(decimation),
            Self::Chirp2 | Self::Chirp235 if fused => Style::Smooth,
            _ => Style::Stages(decimation),
        }
    }

    /// The padded lengths to try Bluestein's algorithm at, and the style to use there.
    fn chirps(
        self,
        tier: Tier,
        planner: Planner,
        len: usize,
        least: usize,
        unit: usize,
    ) -> (Vec<usize>, Style) {
        match self {
            Self::Chirp2 => (vec![least.next_power_of_two()], self.style(tier)),
            Self::Chirp235 => (vec![smooth_lengths(least, &[3, 5])[0]], self.style(tier)),
            Self::Fastest if largest_prime_factor(len) > LARGEST_RADIX => {
                (planner.padded_lengths(least, unit), Style::Smooth)
            }
            _ => (Vec::new(), Style::Smooth),
        }
    }

    fn is_chirp(self) -> bool {
        matches!(self, Self::Chirp2 | Self::Chirp235)
    }
}

impl Approach {
    pub const FASTEST: Self = Self {
        tier: Tier::Planned,
        algorithm: Algorithm::Fastest,
        rows: None,
        tiles_short_rows: false,
    };

    pub fn for_rows(rows: usize) -> Self {
        Self { rows: Some(rows.clamp(1, MOST_COUNTED)), ..Self::FASTEST }
    }

    pub(super) fn is_fastest(self) -> bool {
        self.algorithm == Algorithm::Fastest
    }

    pub(super) fn planner(self, model: Model) -> Planner {
        Planner { model, style: self.algorithm.style(self.tier) }
    }

    /// The cheapest recipe for one row to a lane.
    pub(super) fn many_rows(self, len: usize, model: Model) -> Recipe {
        model.cheapest(self.lane_recipes(len, model), |recipe| model.recipe(recipe))
    }

    /// That, and its rivals.
    pub(super) fn lane_recipes(self, len: usize, model: Model) -> impl Iterator<Item = Recipe> {
        let planner = self.planner(model);
        let (lengths, style) = self.algorithm.chirps(self.tier, planner, len, 2 * len - 1, 1);
        let chirps = lengths.into_iter().map(move |padded| Recipe::Bluestein {
            len,
            padded: planner.with_style(style).product(padded),
        });
        (!self.algorithm.is_chirp()).then(|| planner.recipe(len)).into_iter().chain(chirps)
    }

    /// The cheapest recipe for one row to all the lanes, by way of the complex transform that the line is made of.
    pub(super) fn one_row(self, line: Line, model: Model) -> RowRecipe {
        // A prime that has no sum would leave all the lanes but one idle.
        let len = line.complex_len();
        let has_factors = len <= LARGEST_DIRECT || largest_prime_factor(len) < len;
        let factored =
            (!self.algorithm.is_chirp() && has_factors).then(|| self.planner(model).factored(len));
        // Nothing beats a codelet that fills the widest vectors.
        if let Some(recipe @ RowRecipe::Codelet(Codelet { isa, .. }, _)) = &factored
            && *isa == model.machine.isa
            && recipe.len() >= model.lanes()
        {
            return recipe.clone();
        }
        let recipes = factored
            .into_iter()
            .chain(self.dense(len, model))
            .chain(self.convolutions(line, model));
        model.cheapest(recipes, |recipe| model.row_of(line, recipe))
    }

    /// That, and its rivals.
    pub(super) fn row_recipes(self, line: Line, model: Model) -> Vec<RowRecipe> {
        let len = line.complex_len();
        let factored = (!self.algorithm.is_chirp()).then(|| self.planner(model).factorings(len));
        let mut recipes = factored.unwrap_or_default();
        recipes.extend(self.dense(len, model).chain(self.convolutions(line, model)));
        recipes
    }

    fn dense(self, len: usize, model: Model) -> impl Iterator<Item = RowRecipe> {
        Dense::all(Line::complex(len), model)
            .filter(move |_| self.is_fastest())
            .map(RowRecipe::Dense)
    }

    fn convolutions(self, line: Line, model: Model) -> impl Iterator<Item = RowRecipe> {
        let (planner, len, real) = (self.planner(model), line.complex_len(), line.is_odd_real());
        let least = len + if real { len / 2 } else { len - 1 };
        let (lengths, style) =
            self.algorithm.chirps(self.tier, planner, len, least, planner.cyclic_unit(least));
        let chirps = lengths.into_iter().map(move |padded| RowRecipe::Bluestein {
            len,
            padded: Arc::new(planner.with_style(style).cyclic(padded)),
            real,
        });
        (!self.algorithm.is_chirp())
            .then(|| planner.raders(len))
            .into_iter()
            .flatten()
            .chain(chirps)
    }
}
