//! A convolution's method with its tables, and the remedies for when its outputs are not finite.
#![allow(unsafe_code, reason = "a new output is not cleared before it is written")]

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::axis::{ConvolvedAxis, simplified, sizes};
use super::blocks::Blocks;
use super::cuts::{Outputs, PerAxis};
use super::line::Line;
use super::sides::Sides;
use super::sums::{Sums, with_element};
use super::{Method, Sample, non_finite, range, sides};
use crate::Error;
use crate::base::{try_collect, try_reserve};
use crate::drive::{Pool, Store, Workspace};
use crate::kernels::{FEW_WEIGHTS, FusedBlock, PATCH_ROWS};
use crate::plan::{Machine, Model};

/// A direct sum that costs less than this is not worth the search for a transform.
const COST_OF_SEARCHING: u64 = 190_000;
/// Making blocks, besides the transform of their kernel.
const COST_OF_MAKING: u64 = 50_000;
/// Putting one real of a kernel in the terms of a direct sum.
const COST_OF_A_WEIGHT: u64 = 400;

pub enum Way<S: Sample> {
    Line(Line<S::FourierPart>),
    Sums(Sums<S::FourierPart>),
    /// If the kernel has a NaN or an infinity, the blocks have a zero for it.
    Blocks {
        blocks: Blocks<S::FourierPart>,
        is_kernel_finite: bool,
    },
}

/// What a call needs besides its way.
pub struct Call<'a, S> {
    pub axes: &'a [ConvolvedAxis],
    pub kernel: &'a [S],
    /// Whole arrays, one after another.
    pub signals: &'a [S],
    pub store: &'a Store,
    pub pool: Option<&'static Pool>,
}

/// The part of a way that the shapes settle.
pub struct Choice<S: Sample> {
    /// As few as can be.
    axes: PerAxis<ConvolvedAxis>,
    pub method: Method,
    pub model: Model,
    /// `None` stands for a direct sum.
    blocks: Option<(Sides, Arc<FusedBlock<S::FourierPart>>)>,
}

impl<S: Sample> Choice<S> {
    /// For many calls, each of which prepares its own kernel.
    pub fn for_new_kernels(
        axes: &[ConvolvedAxis],
        method: Method,
        machine: Machine,
    ) -> Result<Self, Error> {
        Self::cheapest(axes, method, Model::new(machine, size_of::<S::FourierPart>()), true, 0)
    }

    /// If a kernel is used just `once`, the time to prepare it counts too. So does the cost of `searching`.
    fn cheapest(
        axes: &[ConvolvedAxis],
        method: Method,
        model: Model,
        once: bool,
        searching: u64,
    ) -> Result<Self, Error> {
        let parts = S::FOURIER_PARTS.element.reals();
        let (weights, axes) = (parts * sizes(axes)[1], simplified(axes, parts));
        let [making, weight] = if once { [COST_OF_MAKING, COST_OF_A_WEIGHT] } else { [0; 2] };
        let limit = match method {
            Method::Auto => Sums::<S::FourierPart>::cost(&axes, parts, model)
                .saturating_add(weight * weights as u64),
            Method::Direct => 0,
            Method::Fft => u64::MAX,
        };
        let sides =
            (limit > searching.max(making)).then(|| sides::cheapest(&axes, parts, model, once));
        let blocks = sides.flatten().filter(|sides| sides.cost <= limit - making).map(|sides| {
            let block = super::sample::internals::<S>().block;
            block(model, sides.slots, parts == 1, sides.across).map(|fused| (sides, fused))
        });
        Ok(Self { axes, method, model, blocks: blocks.transpose()? })
    }
}

impl<S: Sample> Way<S> {
    /// If it is to be used just `once`, the time to make it counts too.
    #[inline]
    pub fn new(
        axes: &[ConvolvedAxis],
        kernel: &[S],
        method: Method,
        machine: Machine,
        once: bool,
    ) -> Result<Self, Error> {
        let model = Model::new(machine, size_of::<S::FourierPart>());
        let searching = if once { COST_OF_SEARCHING } else { 0 };
        Self::in_registers(axes, kernel, method, model).unwrap_or_else(|| {
            Self::prepared(&Choice::cheapest(axes, method, model, once, searching)?, kernel)
        })
    }

    /// The choice is for these axes.
    pub fn of_choice(
        choice: &Choice<S>,
        axes: &[ConvolvedAxis],
        kernel: &[S],
    ) -> Result<Self, Error> {
        Self::in_registers(axes, kernel, choice.method, choice.model)
            .unwrap_or_else(|| Self::prepared(choice, kernel))
    }

    /// Nothing beats a kernel in the registers, and choosing would take as long as a short line does.
    #[inline]
    fn in_registers(
        axes: &[ConvolvedAxis],
        kernel: &[S],
        method: Method,
        model: Model,
    ) -> Option<Result<Self, Error>> {
        let (parts, kernel) = (S::FOURIER_PARTS.element.reals(), (S::FOURIER_PARTS.of)(kernel));
        let [line @ ConvolvedAxis { is_paired: false, .. }] = axes else { return None };
        (kernel.len() <= FEW_WEIGHTS && method != Method::Fft && range::is_finite(kernel))
            .then(|| Line::new(line, parts, parts, kernel, model).map(Self::Line))
    }

    fn prepared(
        &Choice { ref axes, model, ref blocks, .. }: &Choice<S>,
        kernel: &[S],
    ) -> Result<Self, Error> {
        let (parts, kernel) = (S::FOURIER_PARTS.element.reals(), (S::FOURIER_PARTS.of)(kernel));
        let Some((sides, fused)) = blocks else {
            // Many short lines are better as the rows of a patch.
            return match with_element(axes, parts, model.lanes()) {
                ([outer @ .., line], step)
                    if outer.iter().all(|axis| {
                        axis.lens[1] == 1 && line.lens[2] * step >= PATCH_ROWS * model.lanes()
                    }) && !line.is_paired
                        && range::is_finite(kernel) =>
                {
                    Line::new(line, step, parts, kernel, model).map(Self::Line)
                }
                _ => Sums::new(axes, parts, kernel, model).map(Self::Sums),
            };
        };
        let peak = range::peak(model.machine.isa, kernel);
        let zeroed = (!num_traits::Float::is_finite(peak))
            .then(|| try_collect(kernel.iter().map(non_finite::finite_or_zero)))
            .transpose()?;
        let usual = zeroed.is_none()
            && axes.iter().all(|axis| !axis.is_paired)
            && range::kernel_excess(peak) == num_traits::one();
        let blocks = Blocks::new(
            axes,
            (sides, fused.clone()),
            parts,
            zeroed.as_deref().unwrap_or(kernel),
            usual,
            model,
        )?;
        Ok(Self::Blocks { blocks, is_kernel_finite: zeroed.is_none() })
    }

    /// The outputs must be as many as the signals make.
    pub fn apply_into(&self, call: &Call<'_, S>, outputs: &mut [S]) -> Result<(), Error> {
        let (len, reals) = (outputs.len(), (S::FOURIER_PARTS.of_mut)(outputs));
        if self.write(call, len, Outputs::new(reals))? { Ok(()) } else { mark(call, outputs) }
    }

    /// Likewise to a new vector of so many.
    pub fn apply(&self, call: &Call<'_, S>, len: usize) -> Result<Vec<S>, Error> {
        let mut outputs = Vec::new();
        try_reserve(&mut outputs, len)?;
        let [signal_len, _, output_len] = sizes(call.axes);
        assert_eq!(call.signals.len() / signal_len * output_len, len);
        let is_whole =
            self.write(call, len, Outputs::unwritten(&mut outputs.spare_capacity_mut()[..len]))?;
        // SAFETY: the blocks of those signals have just written every one.
        unsafe { outputs.set_len(len) };
        if is_whole { Ok(outputs) } else { mark(call, &mut outputs).map(|()| outputs) }
    }

    /// Tells whether it is sure that it took no NaN or infinity for a zero.
    fn write(
        &self,
        call: &Call<'_, S>,
        len: usize,
        outputs: Outputs<'_, S::FourierPart>,
    ) -> Result<bool, Error> {
        let (signals, store) = ((S::FOURIER_PARTS.of)(call.signals), call.store);
        let helpers = call.pool.and_then(|pool| pool.helpers(len, store));
        let mut is_whole = true;
        match self {
            Self::Line(line) => store.lend(line.scratch_len(), |scratch| {
                line.run(
                    (S::FOURIER_PARTS.of)(call.kernel),
                    signals,
                    outputs,
                    &mut Workspace { helpers, ..Workspace::alone(scratch) },
                )
            })?,
            Self::Sums(sums) => store.lend(sums.scratch_len(), |scratch| {
                sums.run(signals, outputs, &mut Workspace { helpers, ..Workspace::alone(scratch) })
            })?,
            Self::Blocks { blocks, is_kernel_finite } => {
                // Overflow is rare, and looking for it afterwards saves a pass over the signal.
                for careful in [false, true].into_iter().skip(blocks.needs_care().into()) {
                    store.lend(blocks.scratch_len(careful), |scratch| {
                        let work = &mut Workspace { helpers, ..Workspace::alone(scratch) };
                        is_whole = blocks.run(signals, outputs, careful, work) && !careful;
                    })?;
                    if is_whole {
                        break;
                    }
                }
                is_whole &= is_kernel_finite;
            }
        }
        Ok(is_whole)
    }
}

#[cold]
fn mark<S: Sample>(
    &Call { axes, kernel, signals, store, .. }: &Call<'_, S>,
    outputs: &mut [S],
) -> Result<(), Error> {
    if range::is_finite(kernel) && range::is_finite(signals) {
        return Ok(());
    }
    let [signal_len, _, output_len] = sizes(axes);
    Ok(store.lend(
        non_finite::mask_bytes(axes).div_ceil(size_of::<f32>()),
        |masks: &mut [f32]| {
            for (signal, output) in signals.chunks(signal_len).zip(outputs.chunks_mut(output_len)) {
                non_finite::mark(axes, [signal, kernel], output, bytemuck::cast_slice_mut(masks));
            }
        },
    )?)
}
