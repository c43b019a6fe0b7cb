//! A plan as an indented tree.

use core::fmt::{self, Arguments, Display, Formatter};

use super::{
    Access, ColumnsPlan, ColumnsRecipe, CyclicRecipe, Decimation, Dense, Factor, FourStep,
    InterleavedRecipe, Job, LinePlan, ManyRows, OneTile, Plan, Product, Recipe, RowRecipe,
    RowsPlan, Step,
};
use crate::base::{Direction, Form, Packing};
use crate::kernels::{Codelet, LARGEST_RADIX, PRODUCTS};
use crate::problem::{Axis, Role};

impl Display for Plan {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let axes = &self.problem.axes;
        if let [Axis { len, role: Role::Complex, .. }] = axes[..] {
            write!(f, "{}::{}({len})", self.approach.tier.name(), self.approach.algorithm.name())?;
        } else {
            f.write_str(match (self.problem.forms, self.problem.direction) {
                _ if axes.iter().any(|axis| axis.role.packing().is_some()) => {
                    "real-to-real transform of "
                }
                ([Form::Real, Form::Real], _) => "cosine or sine transform of ",
                ([Form::Real, _], Direction::Forward) => "real transform of ",
                ([Form::Real, _], Direction::Inverse) => "real inverse of ",
                _ => "complex transform of ",
            })?;
            f.debug_list().entries(axes.iter().map(|axis| axis.len)).finish()?;
        }
        write!(f, ", f{}", 8 * self.model.real_bytes)?;
        let mut tree = Tree { f, depth: 1 };
        match &self.lines[..] {
            [LinePlan::Rows(rows)]
                if axes.len() == 1
                    && rows.line.cosine.is_none()
                    && self.packed_rows().is_some() =>
            {
                tree.rows(rows)
            }

            lines => tree.steps(&self.steps, lines),
        }
    }
}

struct Tree<'a, 'f> {
    f: &'a mut Formatter<'f>,
    depth: usize,
}

impl<'f> Tree<'_, 'f> {
    /// Writes a line, and returns the place for its children.
    fn node(&mut self, text: Arguments<'_>) -> Result<Tree<'_, 'f>, fmt::Error> {
        write!(self.f, "\n{:indent$}{text}", "", indent = 2 * self.depth)?;
        Ok(Tree { f: self.f, depth: self.depth + 1 })
    }

    fn leaf(&mut self, text: Arguments<'_>) -> fmt::Result {
        self.node(text).map(drop)
    }

    fn steps(&mut self, steps: &[Step], plans: &[LinePlan]) -> fmt::Result {
        steps.iter().try_for_each(|step| match &step.job {
            Job::Chunks(chunks) => {
                let copy = if chunks.spare_len > 0 { ", through a copy" } else { "" };
                self.node(format_args!("in chunks of {}{copy}", chunks.at_once))?
                    .steps(&chunks.steps, plans)
            }
            Job::Blocks(plan) => {
                let LinePlan::Blocks(line, isa) = plans[*plan] else {
                    unreachable!("blocks have their own plan")
                };
                line.kind().map_or(Ok(()), |kind| {
                    self.leaf(format_args!("{kind} of 8 x 8 blocks on {isa}, all in registers"))
                })
            }
            Job::Lines(lines) => {
                let how = match lines.access {
                    Access::Rows
                        if step.loops[0].strides_in(lines.buffers)
                            == lines.line.extent().both() =>
                    {
                        "packed rows"
                    }
                    Access::Rows => "separate rows",
                    Access::Tiles(_) if lines.window.is_some() => "windowed rows",
                    Access::Tiles(copies) if copies.abreast.len > 1 => "rows of channels",
                    Access::Tiles(_) => "rows of split parts",
                    Access::Columns(_) => "columns",
                    Access::Copies(_) if lines.window.is_some() => "windowed rows, copied",
                    Access::Copies(_) => match lines.packing {
                        Some(Packing::Halfcomplex) => "halfcomplex lines, copied as rows",
                        Some(Packing::Hartley) => "Hartley lines, copied as rows",
                        None => "copied as rows",
                    },
                };
                let mut tree = match (lines.axis, lines.line.kind()) {
                    (axis, Some(kind)) => self.node(format_args!("axis {axis}, {kind} of {how}")),
                    (axis, None) => self.node(format_args!("axis {axis}, {how}")),
                }?;
                match &plans[lines.plan] {
                    LinePlan::Rows(rows) => tree.rows(rows),
                    LinePlan::Columns(ColumnsPlan { isa, recipe, .. }) => match recipe {
                        ColumnsRecipe::Panels(recipe, panel) => tree
                            .node(format_args!("{} at a time on {isa}", panel.width))?
                            .recipe(recipe),
                        ColumnsRecipe::Dense => {
                            tree.leaf(format_args!("dense {} on {isa}", lines.line.len))
                        }
                        ColumnsRecipe::Butterfly => tree
                            .node(format_args!("interleaved on {isa}"))?
                            .factor(&Factor::Butterfly(lines.line.len), 1),
                    },
                    LinePlan::Blocks(..) => unreachable!("blocks have their own job"),
                }
            }
        })
    }

    fn rows(&mut self, plan: &RowsPlan) -> fmt::Result {
        let (lanes, isa) = (plan.division.lanes, plan.isa);
        if let Some(many) = &plan.many_rows {
            let mut tree = self.node(format_args!("many rows, {lanes} at a time on {isa}"))?;
            match many {
                ManyRows::Butterflies => tree.factor(&Factor::Butterfly(plan.line.len), 1),
                ManyRows::Grouped => tree.leaf(format_args!("dense {}", plan.line.len)),
                ManyRows::Tiles(tiles) => tree.recipe(&tiles.recipe),
            }?;
        }
        for (name, recipe) in [("one row", &plan.one_row), ("a call on just one", &plan.lone_row)] {
            recipe.iter().try_for_each(|recipe| self.node(format_args!("{name}"))?.row(recipe))?;
        }
        Ok(())
    }

    fn bluestein(&mut self, len: usize, padded: usize) -> Result<Tree<'_, 'f>, fmt::Error> {
        self.node(format_args!("Bluestein {len}, padded to {padded}"))
    }

    fn rader(&mut self, prime: usize, inner: usize) -> Result<Tree<'_, 'f>, fmt::Error> {
        let how = if inner < prime { "by a convolution of" } else { "its convolution padded to" };
        self.node(format_args!("Rader {prime}, {how} {inner}"))
    }

    fn row(&mut self, recipe: &RowRecipe) -> fmt::Result {
        match recipe {
            RowRecipe::Dense(Dense { isa, line, is_folded }) => self.leaf(format_args!(
                "dense {} on {isa}{}",
                line.len,
                if *is_folded { ", folded" } else { "" }
            )),
            &RowRecipe::Butterfly(isa, len) => {
                self.node(format_args!("interleaved on {isa}"))?.factor(&Factor::Butterfly(len), 1)
            }
            &RowRecipe::Codelet(codelet @ Codelet { isa, shape, height }, lanes) => {
                let width = codelet.len(lanes) / height;
                let form = ["interleaved", "reals in pairs", "parts apart", "reals as parts"]
                    [shape as usize];
                let mut halves =
                    self.node(format_args!("codelet {height} x {width} on {isa}, {form}"))?;
                [height, width]
                    .into_iter()
                    .try_for_each(|radix| halves.factor(&Factor::Butterfly(radix), 1))
            }
            RowRecipe::OneTile(OneTile { isa, down, lanes, real, .. }) => {
                let height = down.len() << usize::from(*real);
                let of = if *real { " reals" } else { "" };
                let mut halves = self.node(format_args!(
                    "four-step {height} x {lanes}{of} on {isa}, finished in registers"
                ))?;
                halves.recipe(down)?;
                halves.factor(&Factor::Butterfly(*lanes), 1)
            }
            RowRecipe::Interleaved(matrix @ InterleavedRecipe { isa, radices, width, real }) => {
                let height = matrix.height();
                let mut passes = self.node(format_args!(
                    "{height} x {width} on {isa}, {}",
                    if *real { "reals in pairs" } else { "interleaved" }
                ))?;
                let last = if *width > LARGEST_RADIX { Factor::Direct } else { Factor::Butterfly };
                let mut factors = radices
                    .iter()
                    .map(|&radix| Factor::Butterfly(radix.into()))
                    .chain([last(*width)]);
                factors.try_for_each(|factor| passes.factor(&factor, 1))
            }
            RowRecipe::FourStep(plan) => self.four_step(plan),
            RowRecipe::Transposing(recipe) => {
                self.node(format_args!("transposed at the end"))?.cyclic(recipe)
            }
            RowRecipe::Bluestein { len, padded, .. } => {
                self.bluestein(*len, padded.len())?.cyclic(padded)
            }
            RowRecipe::Rader { prime, inner } => self.rader(*prime, inner.len())?.cyclic(inner),
        }
    }

    fn cyclic(&mut self, recipe: &CyclicRecipe) -> fmt::Result {
        let Some(ColumnsPlan { isa, recipe: ColumnsRecipe::Panels(down, _), .. }) = &recipe.down
        else {
            return self.row(&recipe.across);
        };
        let (height, width) = (down.len(), recipe.across.len());
        let mut halves = self.node(format_args!("{height} x {width} on {isa}, in place"))?;
        halves.recipe(down)?;
        halves.row(&recipe.across)
    }

    fn four_step(&mut self, plan: &FourStep) -> fmt::Result {
        let (height, width, isa) = (plan.down.len(), plan.across.len(), plan.isa);
        let mut halves = self.node(format_args!("four-step {height} x {width} on {isa}"))?;
        halves.recipe(&plan.down)?;
        halves.recipe(&plan.across)
    }

    fn recipe(&mut self, recipe: &Recipe) -> fmt::Result {
        match recipe {
            Recipe::Product(product) => self.product(product),
            Recipe::SplitRadix { len, leaf, .. } => self.leaf(format_args!(
                "split radix {len}, decimation in time, down to {} in registers",
                len.min(leaf)
            )),
            Recipe::Bluestein { len, padded } => {
                self.bluestein(*len, padded.len())?.product(padded)
            }
        }
    }

    fn product(&mut self, product: &Product) -> fmt::Result {
        match &product.chains[..] {
            [] => self.leaf(format_args!("copy")),
            [chain] if product.in_order && chain.len() > 1 => {
                self.node(format_args!("in order"))?.chain(chain, product.decimation)
            }
            [chain] => self.chain(chain, product.decimation),
            chains => {
                let mut coprime = self.node(format_args!("Good-Thomas {}", product.len()))?;
                chains.iter().try_for_each(|chain| coprime.chain(chain, product.decimation))
            }
        }
    }

    fn chain(&mut self, chain: &[Factor], decimation: Decimation) -> fmt::Result {
        let domain = if decimation == Decimation::Time { "time" } else { "frequency" };
        if let [factor] = chain
            && decimation == Decimation::Time
        {
            return self.factor(factor, 1);
        }
        let len: usize = chain.iter().map(Factor::len).product();
        let mut passes = self.node(format_args!("Cooley-Tukey {len}, decimation in {domain}"))?;
        let mut runs = chain.chunk_by(|a, b| a.len() == b.len());
        runs.try_for_each(|run| passes.factor(&run[0], run.len()))
    }

    fn factor(&mut self, factor: &Factor, passes: usize) -> fmt::Result {
        let passes = PassCount(passes);
        match *factor {
            Factor::Butterfly(radix) if radix > 2 && radix.is_power_of_two() => {
                self.leaf(format_args!("radix 2, {} stages fused{passes}", radix.ilog2()))
            }
            Factor::Butterfly(radix) => match PRODUCTS.iter().find(|product| product.0 == radix) {
                Some((_, [a, b])) => {
                    self.leaf(format_args!("Good-Thomas {a} x {b}, in registers{passes}"))
                }
                None => self.leaf(format_args!("radix {radix}{passes}")),
            },
            Factor::Direct(prime) => self.leaf(format_args!("direct {prime}{passes}")),
            Factor::Rader { prime, ref inner } => {
                (0..passes.0).try_for_each(|_| self.rader(prime, inner.len())?.product(inner))
            }
        }
    }
}

struct PassCount(usize);

impl Display for PassCount {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.0 > 1 { write!(f, ", {} passes", self.0) } else { Ok(()) }
    }
}
