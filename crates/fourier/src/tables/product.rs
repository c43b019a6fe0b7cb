//! Schedules Cooley-Tukey and Good-Thomas.
//!
//! The tile is an array with an axis for each factor, and a pass transforms along one axis. In a
//! chain r₁·r₂·…, the digit on the first axis is the most significant of the input index and the
//! least significant of the output index. Between coprime chains the index maps are modular, and
//! there are no twiddles.

use alloc::vec::Vec;

use super::convolution::LaneConvolution;
use super::{Builder, Layout, Roots, try_collect};
use crate::kernels::{Butterfly, Operation, Site};
use crate::plan::numbers::generator_powers;
use crate::plan::{Decimation, Factor, Product};
use crate::{Error, Float};

/// Legs this far apart, or a multiple of it, crowd into a few sets of the cache.
const CONFLICT_BYTES: usize = 2048;

/// The order of the passes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// From the layout's inputs to its outputs.
    MajorFirst,
    /// The same transform, from the layout's outputs to its inputs: a convolution's way back.
    MajorLast,
}

pub struct Digits {
    axes: Vec<Digit>,
    decimation: Decimation,
    /// Where a twiddle for each slot starts, if [`Order::MajorLast`] is to multiply by those first.
    weights: Option<usize>,
}

struct Digit {
    step: Step,
    /// In units of `stride`.
    layout: Layout,
    stride: usize,
    /// The products of the factors before and after this one in its chain.
    earlier: usize,
    later: usize,
    /// Where its twiddles start, for each [`Order`].
    twiddles: [usize; 2],
}

enum Step {
    Butterfly,
    Direct { roots: usize },
    Rader(LaneConvolution),
}

/// The sub-array that is left when the digits on the major axes are fixed.
#[derive(Clone, Copy)]
struct Block {
    slot: usize,
    /// Of the transform that it is part of.
    origin: usize,
    /// The part of the output index that those digits make, within the current chain.
    frequency: usize,
}

impl Digits {
    /// Lays out `product`, and adds the twiddles for each of `orders`.
    pub fn new<T: Float>(
        product: &Product,
        orders: &[Order],
        builder: &mut Builder<T>,
    ) -> Result<Self, Error> {
        let (mut axes, mut span) = (Vec::new(), 1_usize);
        for chain in product.chains.iter().rev() {
            let len: usize = chain.iter().map(Factor::len).product();
            let roots = (chain.len() > 1 || product.decimation == Decimation::Frequency)
                .then(|| Roots::new(len));
            let mut later = 1;
            for factor in chain.iter().rev() {
                let (step, layout) = Step::new(factor, builder)?;
                let stride =
                    span + usize::from(span.is_multiple_of(CONFLICT_BYTES / builder.slot_bytes));
                span = stride * layout.span;
                let earlier = len / later / factor.len();
                let mut axis = Digit { step, layout, stride, earlier, later, twiddles: [0; 2] };
                for &order in orders {
                    if let Some(roots) = &roots {
                        axis.add_twiddles(roots, product.decimation, order, builder)?;
                    }
                }
                axes.push(axis);
                later *= factor.len();
            }
        }
        axes.reverse();
        Ok(Self { axes, decimation: product.decimation, weights: None })
    }

    /// Has the first pass of [`Order::MajorLast`] take its twiddles from `weights`, by slot, if it
    /// is butterflies. Returns the slots that it leaves unmultiplied, starting with output 0.
    pub fn weigh_way_back(&mut self, weights: usize) -> Result<Vec<u32>, Error> {
        let twiddles = |axis: &Digit| matches!(axis.step, Step::Butterfly);
        let fused = self.decimation == Decimation::Time && self.axes.last().is_some_and(twiddles);
        self.weights = fused.then_some(weights);
        offsets(self.axes[..self.axes.len() - usize::from(fused)].iter(), |layout| &layout.outputs)
    }

    pub fn layout(&self) -> Result<Layout, Error> {
        let span = self.axes.first().map_or(1, |major| major.stride * major.layout.span);
        let mut whole = Layout { inputs: Vec::from([0]), outputs: Vec::from([0]), span };
        for chain in self.axes.chunk_by(|axis, _| axis.later > 1) {
            let inputs = offsets(chain.iter(), |layout| &layout.inputs)?;
            let outputs = offsets(chain.iter().rev(), |layout| &layout.outputs)?;
            let (a, b) = (whole.inputs.len(), inputs.len());
            // Input j·b + k·a mod ab is at (j, k), and output k is at (k mod a, k mod b).
            let mut joint = try_collect((0..a * b).map(|_| 0))?;
            for (j, major) in whole.inputs.iter().enumerate() {
                for (k, minor) in inputs.iter().enumerate() {
                    let index = j * b + k * a;
                    joint[if index < a * b { index } else { index - a * b }] = major + minor;
                }
            }
            let pairs = whole.outputs.iter().cycle().zip(outputs.iter().cycle()).take(a * b);
            whole.outputs = try_collect(pairs.map(|(major, minor)| major + minor))?;
            whole.inputs = joint;
        }
        Ok(whole)
    }

    /// Adds the passes for a transform at each of `slots`, with all its strides times `scale`.
    pub fn emit<T: Float>(
        &self,
        order: Order,
        slots: &[usize],
        scale: usize,
        builder: &mut Builder<T>,
    ) -> Result<(), Error> {
        let minor_axes = (1..=self.axes.len()).map(|first| self.axes[first..].iter());
        let columns: Vec<_> = minor_axes
            .map(|axes| offsets(axes, |layout| &layout.inputs))
            .collect::<Result<_, _>>()?;
        let blocks =
            try_collect(slots.iter().map(|&slot| Block { slot, origin: slot, frequency: 0 }))?;
        Sweep { axes: self, columns, order, scale, builder }.descend(0, &blocks)
    }
}

/// The offset of every combination of digits on `axes`, of which the first varies slowest.
fn offsets<'a>(
    mut axes: impl Iterator<Item = &'a Digit>,
    side: impl Fn(&Layout) -> &Vec<u32>,
) -> Result<Vec<u32>, Error> {
    axes.try_fold(Vec::from([0]), |majors, axis| {
        let minors = side(&axis.layout).iter().map(|&slot| slot * axis.stride as u32);
        try_collect(majors.iter().flat_map(|major| minors.clone().map(move |minor| major + minor)))
    })
}

impl Step {
    fn new<T: Float>(factor: &Factor, builder: &mut Builder<T>) -> Result<(Self, Layout), Error> {
        let len = factor.len();
        let mut slots = try_collect(0..len as u32)?;
        let (step, span) = match factor {
            Factor::Butterfly(_) => (Self::Butterfly, len),
            Factor::Direct(_) => {
                let (powers, roots) = (generator_powers(len).take(len - 1), Roots::new(len));
                powers.clone().zip(1..).for_each(|(power, slot)| slots[power] = slot);
                let roots = builder.schedule.add_twiddles(powers.map(|power| roots.get(power)))?;
                (Self::Direct { roots }, len)
            }
            Factor::Rader { inner, .. } => {
                let convolution = LaneConvolution::rader(inner, &mut slots, builder)?;
                let span = convolution.span();
                (Self::Rader(convolution), span)
            }
        };
        Ok((step, Layout::symmetric(slots, span)?))
    }
}

impl Digit {
    fn len(&self) -> usize {
        self.layout.inputs.len()
    }

    /// Whether the twiddles depend on the digits of the major axes, and not of the minor ones.
    fn twiddles_by_block(decimation: Decimation, order: Order) -> bool {
        decimation == Decimation::Time && order == Order::MajorFirst
    }

    /// How many different sets of twiddles its pass has, if it has any.
    fn twiddle_sets(&self, decimation: Decimation, order: Order) -> Option<usize> {
        let sets =
            if Self::twiddles_by_block(decimation, order) { self.earlier } else { self.later };
        (sets > 1 || decimation == Decimation::Frequency).then_some(sets)
    }

    fn add_twiddles<T: Float>(
        &mut self,
        roots: &Roots,
        decimation: Decimation,
        order: Order,
        builder: &mut Builder<T>,
    ) -> Result<(), Error> {
        let Some(sets) = self.twiddle_sets(decimation, order) else { return Ok(()) };
        let (radix, unit) = (self.len(), self.earlier * self.later / sets);
        let exponents = (0..sets).flat_map(|k| (1..radix).map(move |j| j * k));
        let twiddles = exponents.map(|exponent| roots.get(exponent * unit));
        self.twiddles[order as usize] = builder.schedule.add_twiddles(twiddles)?;
        Ok(())
    }
}

/// One walk over the axes, depth first, so that a block is finished while it is in the cache.
struct Sweep<'a, T> {
    axes: &'a Digits,
    /// For each axis, the offsets of the lines along it within one block.
    columns: Vec<Vec<u32>>,
    order: Order,
    scale: usize,
    builder: &'a mut Builder<T>,
}

impl<T: Float> Sweep<'_, T> {
    fn descend(&mut self, depth: usize, blocks: &[Block]) -> Result<(), Error> {
        let Some(axis) = self.axes.axes.get(depth) else { return Ok(()) };
        let (block_len, stride) =
            (axis.len() * self.columns[depth].len(), axis.stride * self.scale);
        for blocks in blocks.chunks((self.builder.cached_slots() / block_len).max(1)) {
            if self.order == Order::MajorFirst {
                self.pass(depth, blocks)?;
            }
            if depth + 1 < self.axes.axes.len() {
                let children = blocks.iter().flat_map(|block| {
                    axis.layout.outputs.iter().enumerate().map(move |(k, &slot)| Block {
                        slot: block.slot + slot as usize * stride,
                        origin: block.origin,
                        frequency: if axis.later > 1 {
                            block.frequency + axis.earlier * k
                        } else {
                            0
                        },
                    })
                });
                self.descend(depth + 1, &try_collect(children)?)?;
            }
            if self.order == Order::MajorLast {
                self.pass(depth, blocks)?;
            }
        }
        Ok(())
    }

    fn pass(&mut self, depth: usize, blocks: &[Block]) -> Result<(), Error> {
        let (axis, columns, scale) = (&self.axes.axes[depth], &self.columns[depth], self.scale);
        let (decimation, order) = (self.axes.decimation, self.order);
        let (radix, stride) = (axis.len(), axis.stride * scale);
        let weights = self
            .axes
            .weights
            .filter(|_| order == Order::MajorLast && depth + 1 == self.axes.axes.len());
        let twiddled = axis.twiddle_sets(decimation, order).is_some() || weights.is_some();
        let sites = blocks.iter().flat_map(|block| {
            // Only the digits in this axis's own chain bear on its twiddles.
            columns.chunks(columns.len() / axis.later).enumerate().flat_map(
                move |(digits, columns)| {
                    let set = if Digit::twiddles_by_block(decimation, order) {
                        block.frequency
                    } else {
                        digits
                    };
                    let twiddles = match weights {
                        Some(first) => first + (block.slot - block.origin) / scale + 1,
                        None => axis.twiddles[order as usize] + set * (radix - 1),
                    };
                    columns.iter().map(move |&column| {
                        Site::new(block.slot + column as usize * scale, twiddles)
                    })
                },
            )
        });

        let schedule = &mut self.builder.schedule;
        if twiddled && !matches!(axis.step, Step::Butterfly) {
            let legs = axis.layout.inputs[1..].iter().enumerate();
            let legs = sites.clone().flat_map(|site| {
                legs.clone().map(move |(index, &leg)| {
                    Site::new(site.slot() + leg as usize * stride, site.twiddles() + index)
                })
            });
            schedule.add_pass(Operation::Multiply, 1, legs)?;
        }
        match &axis.step {
            Step::Butterfly => {
                let family =
                    if decimation == Decimation::Time { Butterfly::Dit } else { Butterfly::Dif };
                schedule.add_pass(Operation::Butterfly { family, radix, twiddled }, stride, sites)
            }
            Step::Direct { roots } => {
                let sites = sites.map(|site| Site::new(site.slot(), *roots));
                schedule.add_pass(Operation::Direct { prime: radix }, stride, sites)
            }
            Step::Rader(convolution) => {
                convolution.emit(&try_collect(sites.map(Site::slot))?, stride, self.builder)
            }
        }
    }
}
