//! The name of a plan, which says what it does: `alone[one-tile[avx2,in-order[8x16],8]]`.
//!
//! Users store names, so the words here must not change. A name has each choice that sets a candidate apart, and no
//! cost or size that follows from those choices. It has no space or round bracket, and a full stop only between
//! the names of its lines.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::{
    ColumnsPlan, ColumnsRecipe, CyclicRecipe, Decimation, Dense, Factor, FourStep,
    InterleavedRecipe, Job, LinePlan, ManyRows, OneTile, Plan, Product, Recipe, RowRecipe,
    RowsPlan, Step, TilesPlan,
};
use crate::kernels::{Codelet, Shape};

const BETWEEN_LINES: &str = ".";

impl Plan {
    pub(crate) fn name(&self) -> String {
        join(self.lines.iter().map(line), BETWEEN_LINES)
    }

    /// Each of its line plans is replaced by any candidate that the name has in that place.
    pub(crate) fn named(self, name: &str, count: usize) -> Self {
        let names = (0..self.lines.len()).zip(name.split(BETWEEN_LINES));
        names.fold(self, |plan, (index, name)| plan.with_line_named(index, name, count))
    }

    pub(crate) fn line_name(&self, index: usize) -> String {
        line(&self.lines[index])
    }

    pub(crate) fn with_line_named(self, index: usize, name: &str, count: usize) -> Self {
        let has_name = |plan: &Self| plan.line_name(index) == name;
        if has_name(&self) {
            self
        } else {
            self.candidates(index, count).into_iter().find(has_name).unwrap_or(self)
        }
    }

    /// The number of the line plan for an axis, if it has lines.
    pub(crate) fn line_along(&self, axis: usize) -> Option<usize> {
        fn find(steps: &[Step], axis: usize) -> Option<usize> {
            steps.iter().find_map(|step| match &step.job {
                Job::Lines(lines) => (lines.axis == axis).then_some(lines.plan),
                Job::Chunks(chunks) => find(&chunks.steps, axis),
                Job::Blocks(_) => None,
            })
        }
        find(&self.steps, axis)
    }
}

fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    Vec::from_iter(parts).join(separator)
}

fn line(plan: &LinePlan) -> String {
    match plan {
        LinePlan::Rows(plan) => rows(plan),
        LinePlan::Columns(plan) => columns(plan),
        LinePlan::Blocks(_, isa) => format!("blocks[{isa}]"),
    }
}

fn rows(plan: &RowsPlan) -> String {
    let tiles = |many: &_| match many {
        ManyRows::Butterflies => format!("butterflies[{}]", plan.isa),
        ManyRows::Grouped => format!("grouped[{}]", plan.isa),
        ManyRows::Tiles(TilesPlan { recipe, fold, .. }) => {
            format!("tiles[{},{fold},{}]", plan.isa, lanes(recipe))
        }
    };
    let alone = |recipe| {
        format!("alone[{}]", join([recipe].into_iter().chain(&plan.lone_row).map(row), ","))
    };
    match (plan.many_rows.as_ref().map(tiles), plan.one_row.as_ref().map(alone)) {
        (None, None) => unreachable!("a plan has some way to take its rows"),
        (Some(only), None) | (None, Some(only)) => only,
        (Some(tiles), Some(alone)) if plan.division == plan.division.in_full_tiles() => {
            format!("full-{tiles}+{alone}")
        }
        (Some(tiles), Some(alone)) => format!("{tiles}+{alone}"),
    }
}

fn columns(ColumnsPlan { isa, recipe, .. }: &ColumnsPlan) -> String {
    match recipe {
        ColumnsRecipe::Butterfly => format!("butterfly[{isa}]"),
        ColumnsRecipe::Panels(recipe, _) => format!("panels[{isa},{}]", lanes(recipe)),
        ColumnsRecipe::Dense => format!("dense[{isa}]"),
    }
}

fn row(recipe: &RowRecipe) -> String {
    match recipe {
        RowRecipe::Dense(Dense { isa, line, is_folded }) => {
            format!(
                "{}{}[{isa}]",
                if line.real.is_some() { "" } else { "complex-" },
                if *is_folded { "folded" } else { "dense" }
            )
        }
        RowRecipe::Butterfly(isa, _) => format!("butterfly[{isa}]"),
        RowRecipe::Codelet(Codelet { isa, shape, height }, _) => {
            let shape = match shape {
                Shape::Interleaved => "interleaved",
                Shape::Real => "real",
                Shape::Split => "split",
                Shape::RealSplit => "real-split",
            };
            format!("codelet[{isa},{shape},{height}]")
        }
        RowRecipe::OneTile(OneTile { isa, down, lanes: width, real, .. }) => {
            format!("{}one-tile[{isa},{},{width}]", if *real { "real-" } else { "" }, lanes(down))
        }
        RowRecipe::Interleaved(InterleavedRecipe { isa, radices, width, real }) => {
            format!(
                "{}interleaved[{isa},{},{width}]",
                if *real { "real-" } else { "" },
                passes(radices)
            )
        }
        RowRecipe::FourStep(plan) => {
            let FourStep { isa, down, across, .. } = &**plan;
            format!("four-step[{isa},{},{}]", lanes(down), lanes(across))
        }
        RowRecipe::Bluestein { len, padded, real } => {
            format!("{}bluestein{len}[{}]", if *real { "real-" } else { "" }, cyclic(padded))
        }
        RowRecipe::Transposing(recipe) => format!("transposing[{}]", cyclic(recipe)),
        RowRecipe::Rader { prime, inner } => format!("rader{prime}[{}]", cyclic(inner)),
    }
}

fn cyclic(CyclicRecipe { down, across, .. }: &CyclicRecipe) -> String {
    join(down.iter().map(columns).chain([row(across)]), ",")
}

fn passes(radices: &[u8]) -> String {
    join(radices.iter().map(u8::to_string), "x")
}

fn lanes(recipe: &Recipe) -> String {
    match recipe {
        Recipe::Product(recipe) => product(recipe),
        Recipe::SplitRadix { len, leaf, .. } => format!("split-radix{len}[{leaf}]"),
        Recipe::Bluestein { len, padded } => format!("bluestein{len}[{}]", product(padded)),
    }
}

fn product(Product { decimation, chains, in_order, .. }: &Product) -> String {
    let chains = join(chains.iter().map(|chain| join(chain.iter().map(factor), "x")), ",");
    let family = if *decimation == Decimation::Time { "dit" } else { "dif" };
    format!("{}[{chains}]", if *in_order { "in-order" } else { family })
}

fn factor(factor: &Factor) -> String {
    match factor {
        Factor::Butterfly(radix) => radix.to_string(),
        Factor::Direct(prime) => format!("sum{prime}"),
        Factor::Rader { prime, inner } => format!("rader{prime}[{}]", product(inner)),
    }
}
