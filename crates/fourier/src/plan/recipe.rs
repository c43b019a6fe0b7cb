//! The algorithm tree: what a plan is, before any table exists.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::simd::Isa;

/// A transform down the lanes of a tile.
#[derive(Clone, Debug)]
pub enum Recipe {
    Product(Product),
    /// Recursion stops at transforms of up to `leaf` points, which are done in registers.
    SplitRadix {
        len: usize,
        leaf: usize,
    },
    Bluestein {
        len: usize,
        padded: Product,
    },
}

/// Good-Thomas: chains of coprime lengths, which need no twiddles between them.
#[derive(Clone, Debug)]
pub struct Product {
    pub decimation: Decimation,
    pub chains: Vec<Chain>,
}

/// Cooley-Tukey: a pass for each factor, with twiddles between them.
pub type Chain = Vec<Factor>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimation {
    Time,
    Frequency,
}

#[derive(Clone, Debug)]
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
#[derive(Clone, Debug)]
pub enum RowRecipe {
    /// A four-step transform of `height` vectors, whose halves are one butterfly each.
    InRegisters {
        height: usize,
        lanes: usize,
        isa: Isa,
    },
    Short(ShortRecipe),
    FourStep(FourStep),
    Bluestein {
        len: usize,
        padded: Box<CyclicRecipe>,
    },
    Rader {
        prime: usize,
        inner: Box<CyclicRecipe>,
    },
}

/// The row as a matrix of interleaved numbers: a pass down its columns for each radix, and then one
/// along its lines, which is a butterfly or, for a larger prime, the defining sum.
#[derive(Clone, Debug)]
pub struct ShortRecipe {
    pub isa: Isa,
    pub radices: Vec<usize>,
    pub width: usize,
}

/// The row as a matrix: transform down its columns, twiddle, and transform across.
#[derive(Clone, Debug)]
pub struct FourStep {
    /// A short or narrow matrix fills narrow vectors better than wide ones.
    pub isa: Isa,
    pub down: Recipe,
    pub across: Recipe,
    /// Whether `across` is one butterfly with a leg for each lane, done as the tile is transposed.
    pub in_registers: bool,
}

/// The two transforms of a convolution, as a matrix with one row unless that overflows the cache.
#[derive(Clone, Debug)]
pub struct CyclicRecipe {
    pub down: Option<(Isa, Recipe)>,
    pub across: RowRecipe,
}

impl Recipe {
    pub fn len(&self) -> usize {
        match self {
            Self::Product(product) => product.len(),
            Self::SplitRadix { len, .. } | Self::Bluestein { len, .. } => *len,
        }
    }

    /// Its radix, if it is one decimation-in-time butterfly.
    pub fn only_radix(&self) -> Option<usize> {
        self.first_radix().filter(|&radix| radix == self.len())
    }

    /// The radix of the first pass, if that is a decimation-in-time butterfly on every input.
    pub fn first_radix(&self) -> Option<usize> {
        let Self::Product(Product { decimation: Decimation::Time, chains }) = self else {
            return None;
        };
        match chains.first()?.first()? {
            Factor::Butterfly(radix) => Some(*radix),
            _ => None,
        }
    }
}

impl Product {
    pub fn len(&self) -> usize {
        self.chains.iter().flatten().map(Factor::len).product()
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

impl ShortRecipe {
    pub fn height(&self) -> usize {
        self.radices.iter().product()
    }

    pub fn len(&self) -> usize {
        self.height() * self.width
    }
}

impl CyclicRecipe {
    pub fn height(&self) -> usize {
        self.down.as_ref().map_or(1, |(_, down)| down.len())
    }

    pub fn len(&self) -> usize {
        self.height() * self.across.len()
    }
}

impl RowRecipe {
    pub fn len(&self) -> usize {
        match self {
            Self::InRegisters { height, lanes, .. } => height * lanes,
            Self::Short(stages) => stages.len(),
            Self::FourStep(plan) => plan.len(),
            Self::Bluestein { len, .. } | Self::Rader { prime: len, .. } => *len,
        }
    }
}
