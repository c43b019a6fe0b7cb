//! The algorithm tree: what a plan is, before any table exists. Its parts are shared, so a copy is cheap.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{ColumnsPlan, Dense, PanelSize};
use crate::kernels::{Codelet, RowOptions};
use crate::simd::VectorSet;

/// A transform down the lanes of a tile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Recipe {
    Product(Product),
    /// Recursion stops at transforms of up to `leaf` points, which are done in registers.
    SplitRadix {
        len: usize,
        leaf: usize,
        /// As in a [`Product`].
        cached_slots: usize,
    },
    Bluestein {
        len: usize,
        padded: Product,
    },
}

/// Good-Thomas: chains of coprime lengths, which need no twiddles between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Product {
    pub decimation: Decimation,
    pub chains: Arc<[Chain]>,
    /// Passes run depth first, until what is left of the tile has no more slots than this.
    pub cached_slots: usize,
    /// Whether it is one chain of butterflies that leaves output k in slot k. Otherwise the inputs are in order.
    pub in_order: bool,
}

/// Cooley-Tukey: a pass for each factor, with twiddles between them.
pub type Chain = Vec<Factor>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimation {
    Time,
    Frequency,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Factor {
    Butterfly(usize),
    /// A prime, by the defining sum.
    Direct(usize),
    /// A prime p, as a convolution of length p − 1, or of one padded to at least 2p − 3.
    /// Padding takes the place of nesting: `inner` has no convolution of its own.
    Rader {
        prime: usize,
        inner: Product,
    },
}

/// A transform of one row, with all the lanes at work on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RowRecipe {
    Dense(Dense),
    /// Of so many points, by the kernel of `ManyRows::Butterflies`.
    Butterfly(VectorSet, usize),
    /// With the lanes of its vectors.
    Codelet(Codelet, usize),
    OneTile(OneTile),
    Interleaved(InterleavedRecipe),
    FourStep(Arc<FourStep>),
    /// A matrix of squares side by side, each of which is transposed in place at the end.
    Transposing(Arc<CyclicRecipe>),
    Bluestein {
        len: usize,
        padded: Arc<CyclicRecipe>,
        /// Whether it is the whole transform of an odd number of reals. Only half the bins then count, so it needs less padding.
        real: bool,
    },
    Rader {
        prime: usize,
        inner: Arc<CyclicRecipe>,
    },
}

/// The row as a matrix with a column to each lane: passes down the columns, and then the finish.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OneTile {
    pub isa: VectorSet,
    pub down: Recipe,
    pub lanes: usize,
    /// Whether it is the whole transform of twice as many reals.
    pub real: bool,
    pub options: RowOptions,
}

/// The row as a matrix of interleaved numbers: a pass down its columns for each radix, and then one
/// along its lines, which is a butterfly or, for a larger prime, the defining sum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InterleavedRecipe {
    pub isa: VectorSet,
    pub radices: Radices,
    pub width: usize,
    /// Whether it is the whole transform of an odd number of reals.
    pub real: bool,
}

pub type Radices = smallvec::SmallVec<[u8; 16]>;

/// The row as a matrix: transform down its columns, twiddle, and transform across.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FourStep {
    /// A short or narrow matrix fills narrow vectors better than wide ones.
    pub isa: VectorSet,
    pub down: Recipe,
    pub across: Recipe,
    /// For the columns, and for the rows.
    pub panels: [PanelSize; 2],
}

/// A transform as a matrix that stays where it is. Those of a convolution have one row unless that overflows the cache.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CyclicRecipe {
    /// Of the products between them.
    pub isa: VectorSet,
    pub down: Option<ColumnsPlan>,
    pub across: RowRecipe,
}

impl Recipe {
    pub fn len(&self) -> usize {
        match self {
            Self::Product(product) => product.len(),
            Self::SplitRadix { len, .. } | Self::Bluestein { len, .. } => *len,
        }
    }

    /// The slots of its tile, but for a little padding.
    pub fn slots(&self) -> usize {
        match self {
            Self::Product(product) | Self::Bluestein { padded: product, .. } => product.slots(),
            Self::SplitRadix { len, .. } => *len,
        }
    }

    pub fn cached_slots(&self) -> usize {
        match self {
            Self::Product(product) | Self::Bluestein { padded: product, .. } => {
                product.cached_slots
            }
            Self::SplitRadix { cached_slots, .. } => *cached_slots,
        }
    }

    /// Its radix, if it is one decimation-in-time butterfly.
    pub fn only_radix(&self) -> Option<usize> {
        self.first_radix().filter(|&radix| radix == self.len())
    }

    pub fn is_in_order(&self) -> bool {
        matches!(self, Self::Product(Product { in_order: true, .. }))
    }

    /// The radix of the last pass, if that can write the caller's lines.
    pub fn last_radix(&self) -> Option<usize> {
        let Self::Product(Product { chains, in_order: true, .. }) = self else { return None };
        chains[0].last().map(Factor::len)
    }

    /// The radix of the first pass, if that can read the caller's lines.
    pub fn first_radix(&self) -> Option<usize> {
        let Self::Product(Product { decimation: Decimation::Time, chains, .. }) = self else {
            return None;
        };
        match chains.first()?.first()? {
            Factor::Butterfly(radix) if chains.len() == 1 => Some(*radix),
            _ => None,
        }
    }
}

impl Product {
    #[inline(never)]
    pub fn len(&self) -> usize {
        self.chains.iter().flatten().map(Factor::len).product()
    }

    #[inline(never)]
    fn slots(&self) -> usize {
        let (data, spare) =
            self.chains.iter().flatten().fold((1, 0), |(data, spare), factor| match factor {
                Factor::Butterfly(radix) => (data * radix, spare),
                Factor::Direct(prime) => (data * prime, spare.max(prime - 1)),
                Factor::Rader { inner, .. } => (data * (inner.len() + 1), spare),
            });
        data + spare
    }
}

impl Factor {
    pub fn len(&self) -> usize {
        match self {
            Self::Butterfly(len) | Self::Direct(len) | Self::Rader { prime: len, .. } => *len,
        }
    }
}

impl FourStep {
    pub fn len(&self) -> usize {
        self.down.len() * self.across.len()
    }
}

impl InterleavedRecipe {
    pub fn height(&self) -> usize {
        self.radices.iter().copied().map(usize::from).product()
    }

    pub fn len(&self) -> usize {
        self.height() * self.width
    }
}

impl CyclicRecipe {
    pub fn height(&self) -> usize {
        self.down.as_ref().map_or(1, |down| down.line.len)
    }

    pub fn len(&self) -> usize {
        self.height() * self.across.len()
    }
}

impl RowRecipe {
    /// Whether one kernel takes whole rows from the input to the output.
    pub fn is_one_kernel(&self) -> bool {
        match self {
            Self::OneTile(tile) => tile.down.is_in_order(),
            _ => matches!(
                self,
                Self::Dense(..) | Self::Butterfly(..) | Self::Codelet(..) | Self::Interleaved(_)
            ),
        }
    }

    /// Whether it takes reals by itself, and is not just the complex transform inside theirs.
    pub fn takes_reals(&self) -> bool {
        match self {
            Self::Codelet(codelet, _) => codelet.shape.takes_reals(),
            Self::Dense(dense) => dense.line.real.is_some(),
            _ => matches!(
                self,
                Self::OneTile(OneTile { real: true, .. })
                    | Self::Bluestein { real: true, .. }
                    | Self::Interleaved(InterleavedRecipe { real: true, .. })
            ),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Codelet(codelet, lanes) => codelet.len(*lanes),
            Self::OneTile(tile) => tile.down.len() * tile.lanes,
            Self::Interleaved(recipe) => recipe.len(),
            Self::FourStep(plan) => plan.len(),
            Self::Transposing(recipe) => recipe.len(),
            Self::Dense(dense) => dense.line.len,
            Self::Butterfly(_, len)
            | Self::Bluestein { len, .. }
            | Self::Rader { prime: len, .. } => *len,
        }
    }
}
