//! Schedules Cooley-Tukey and Good-Thomas.
//!
//! A slot's number has a digit for each factor, and a pass transforms the slots that differ in one
//! digit. In a chain r₁·r₂·…, the first digit is the most significant of the input index and the
//! least significant of the output index. Between coprime chains the index maps are modular, and
//! there are no twiddles.

use alloc::vec::Vec;

use super::convolution::LaneConvolution;
use super::{Builder, SlotMap};
use crate::base::numbers::generator_powers;
use crate::base::{NoMemory, Roots, try_filled, try_list, try_reserve};
use crate::kernels::{Butterfly, Operation, Site};
use crate::plan::{Decimation, Factor, Product};

/// Legs this far apart, or a multiple of it, crowd into a few sets of the cache.
const CONFLICT_BYTES: usize = 2048;

/// The order of the passes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PassOrder {
    /// From the map's inputs to its outputs.
    MajorFirst,
    /// The same transform, from the map's outputs to its inputs: a convolution's way back.
    MajorLast,
}

pub struct Digits {
    digits: Vec<Digit>,
    decimation: Decimation,
    /// Where a twiddle for each slot starts, if [`PassOrder::MajorLast`] is to multiply by those first.
    weights: Option<usize>,
}

struct Digit {
    way: DigitTransform,
    /// In units of `stride`.
    map: SlotMap,
    stride: usize,
    /// The products of the factors before and after this one in its chain.
    earlier: usize,
    later: usize,
    /// Where its twiddles start, for each [`PassOrder`].
    twiddles: [usize; 2],
}

/// How a digit is transformed.
enum DigitTransform {
    Butterfly,
    Direct { roots: usize },
    Rader(LaneConvolution),
}

/// The slots that are left when the major digits are fixed.
#[derive(Clone, Copy)]
struct Subarray {
    slot: usize,
    /// Of the transform that it is part of.
    origin: usize,
    /// The part of the output index that those digits make, within the current chain.
    frequency: usize,
}

impl Digits {
    /// Lays out `product`, and adds the twiddles for each of `orders`.
    pub fn new(
        product: &Product,
        orders: &[PassOrder],
        builder: &mut Builder,
    ) -> Result<Self, NoMemory> {
        let (mut digits, mut span) = (Vec::new(), 1_usize);
        for chain in product.chains.iter().rev() {
            let len: usize = chain.iter().map(Factor::len).product();
            let roots = (chain.len() > 1 || product.decimation == Decimation::Frequency)
                .then(|| Roots::for_all(len))
                .transpose()?;
            let mut later = 1;
            for factor in chain.iter().rev() {
                let (way, map) = DigitTransform::new(factor, builder)?;
                let stride = span
                    + usize::from(
                        span.is_multiple_of(CONFLICT_BYTES / (2 * builder.isa.vector_bytes())),
                    );
                span = stride * map.span;
                let earlier = len / later / factor.len();
                let mut digit = Digit { way, map, stride, earlier, later, twiddles: [0; 2] };
                for &order in orders {
                    if let Some(roots) = &roots {
                        digit.add_twiddles(roots, product.decimation, order, builder)?;
                    }
                }
                digits.push(digit);
                later *= factor.len();
            }
        }
        digits.reverse();
        Ok(Self { digits, decimation: product.decimation, weights: None })
    }

    /// Has the first pass of [`PassOrder::MajorLast`] take its twiddles from `weights`, by slot, if it
    /// is butterflies. Returns the slots that it leaves unmultiplied, starting with output 0.
    pub fn weigh_way_back(&mut self, weights: usize) -> Result<Vec<u32>, NoMemory> {
        let twiddles = |digit: &Digit| matches!(digit.way, DigitTransform::Butterfly);
        let fused = self.decimation == Decimation::Time && self.digits.last().is_some_and(twiddles);
        self.weights = fused.then_some(weights);
        offsets(&self.digits[..self.digits.len() - usize::from(fused)], |map| &map.outputs, false)
    }

    pub fn map(&self) -> Result<SlotMap, NoMemory> {
        let span = self.digits.first().map_or(1, |major| major.stride * major.map.span);
        let mut whole = SlotMap { inputs: Vec::from([0]), outputs: Vec::from([0]), span };
        for chain in self.digits.chunk_by(|digit, _| digit.later > 1) {
            let inputs = offsets(chain, |map| &map.inputs, false)?;
            let outputs = offsets(chain, |map| &map.outputs, true)?;
            let (a, b) = (whole.inputs.len(), inputs.len());
            if a == 1 {
                (whole.inputs, whole.outputs) = (inputs, outputs);
                continue;
            }
            // Input j·b + k·a mod ab is at (j, k), and output k is at (k mod a, k mod b).
            let mut joint = try_filled(0, a * b)?;
            for (j, major) in whole.inputs.iter().enumerate() {
                for (k, minor) in inputs.iter().enumerate() {
                    let index = j * b + k * a;
                    joint[if index < a * b { index } else { index - a * b }] = major + minor;
                }
            }
            let pairs = whole.outputs.iter().cycle().zip(outputs.iter().cycle()).take(a * b);
            whole.outputs = try_list(pairs.map(|(major, minor)| major + minor))?;
            whole.inputs = joint;
        }
        Ok(whole)
    }

    /// Adds the passes for a transform at each of `slots`, with all its strides times `scale`.
    pub fn emit(
        &self,
        order: PassOrder,
        slots: &[usize],
        scale: usize,
        builder: &mut Builder,
    ) -> Result<(), NoMemory> {
        let mut columns = Vec::with_capacity(self.digits.len());
        for first in 0..self.digits.len() {
            columns.push(offsets(&self.digits[first + 1..], |map| &map.inputs, false)?);
        }
        let subarrays =
            try_list(slots.iter().map(|&slot| Subarray { slot, origin: slot, frequency: 0 }))?;
        Descent { product: self, columns, order, scale, builder }.descend(0, &subarrays)
    }
}

/// The offset of every combination of values of `digits`, of which the first varies slowest unless they are `reversed`.
#[inline(never)]
fn offsets(
    digits: &[Digit],
    side: fn(&SlotMap) -> &Vec<u32>,
    reversed: bool,
) -> Result<Vec<u32>, NoMemory> {
    let mut majors = Vec::from([0]);
    for index in 0..digits.len() {
        let digit = &digits[if reversed { digits.len() - 1 - index } else { index }];
        let (minors, mut all) = (side(&digit.map), Vec::new());
        try_reserve(&mut all, majors.len() * minors.len())?;
        for major in majors {
            all.extend(minors.iter().map(|&minor| major + minor * digit.stride as u32));
        }
        majors = all;
    }
    Ok(majors)
}

impl DigitTransform {
    fn new(factor: &Factor, builder: &mut Builder) -> Result<(Self, SlotMap), NoMemory> {
        let len = factor.len();
        let mut slots = try_list(0..len as u32)?;
        let (way, span) = match factor {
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
        Ok((way, SlotMap::symmetric(slots, span)?))
    }
}

impl Digit {
    fn len(&self) -> usize {
        self.map.inputs.len()
    }

    /// Whether the twiddles depend on the major digits, and not on the minor ones.
    fn twiddles_by_subarray(decimation: Decimation, order: PassOrder) -> bool {
        decimation == Decimation::Time && order == PassOrder::MajorFirst
    }

    /// How many different sets of twiddles its pass has, if it has any.
    fn twiddle_sets(&self, decimation: Decimation, order: PassOrder) -> Option<usize> {
        let sets =
            if Self::twiddles_by_subarray(decimation, order) { self.earlier } else { self.later };
        (sets > 1 || decimation == Decimation::Frequency).then_some(sets)
    }

    fn add_twiddles(
        &mut self,
        roots: &Roots,
        decimation: Decimation,
        order: PassOrder,
        builder: &mut Builder,
    ) -> Result<(), NoMemory> {
        let Some(sets) = self.twiddle_sets(decimation, order) else { return Ok(()) };
        let (radix, unit) = (self.len(), self.earlier * self.later / sets);
        let legs =
            matches!(self.way, DigitTransform::Direct { .. }).then_some(&self.map.inputs[..]);
        self.twiddles[order as usize] =
            builder.schedule.add_twiddle_sets(roots, sets, radix, unit, legs)?;
        Ok(())
    }
}

/// One walk over the digits, depth first, so that a subarray is finished while it is in the cache.
struct Descent<'a> {
    product: &'a Digits,
    /// For each digit, the offsets of its pass's sites within one subarray.
    columns: Vec<Vec<u32>>,
    order: PassOrder,
    scale: usize,
    builder: &'a mut Builder,
}

impl Descent<'_> {
    fn descend(&mut self, depth: usize, subarrays: &[Subarray]) -> Result<(), NoMemory> {
        let Some(digit) = self.product.digits.get(depth) else { return Ok(()) };
        let subarray_len = digit.len() * self.columns[depth].len();
        let stride = digit.stride * self.scale;
        for subarrays in subarrays.chunks((self.builder.cached_slots / subarray_len).max(1)) {
            if self.order == PassOrder::MajorFirst {
                self.pass(depth, subarrays)?;
            }
            if depth + 1 < self.product.digits.len() {
                let children = subarrays.iter().flat_map(|subarray| {
                    digit.map.outputs.iter().enumerate().map(move |(k, &slot)| Subarray {
                        slot: subarray.slot + slot as usize * stride,
                        origin: subarray.origin,
                        frequency: if digit.later > 1 {
                            subarray.frequency + digit.earlier * k
                        } else {
                            0
                        },
                    })
                });
                self.descend(depth + 1, &try_list(children)?)?;
            }
            if self.order == PassOrder::MajorLast {
                self.pass(depth, subarrays)?;
            }
        }
        Ok(())
    }

    fn pass(&mut self, depth: usize, subarrays: &[Subarray]) -> Result<(), NoMemory> {
        let (digit, columns, scale) =
            (&self.product.digits[depth], &self.columns[depth], self.scale);
        let (decimation, order) = (self.product.decimation, self.order);
        let (radix, stride) = (digit.len(), digit.stride * scale);
        let weights = self
            .product
            .weights
            .filter(|_| order == PassOrder::MajorLast && depth + 1 == self.product.digits.len());
        let twiddled = digit.twiddle_sets(decimation, order).is_some() || weights.is_some();
        let mut sites = try_filled(Site::new(0, 0), subarrays.len() * columns.len())?;
        let (mut unwritten, each) = (sites.iter_mut(), columns.len() / digit.later);
        for subarray in subarrays {
            // Only the digits in this one's own chain bear on its twiddles.
            for (minor, columns) in columns.chunks(each).enumerate() {
                let set = if Digit::twiddles_by_subarray(decimation, order) {
                    subarray.frequency
                } else {
                    minor
                };
                let twiddles = match weights {
                    Some(first) => first + (subarray.slot - subarray.origin) / scale + 1,
                    None => digit.twiddles[order as usize] + set * (radix - 1),
                };
                for (&column, site) in columns.iter().zip(&mut unwritten) {
                    *site = Site::new(subarray.slot + column as usize * scale, twiddles);
                }
            }
        }
        let family = if decimation == Decimation::Time { Butterfly::Dit } else { Butterfly::Dif };
        let operation = match &digit.way {
            DigitTransform::Butterfly => Operation::Butterfly { family, radix, twiddled },
            &DigitTransform::Direct { roots } => {
                Operation::Direct { prime: radix, roots: roots as u32, twiddled }
            }
            DigitTransform::Rader(convolution) => {
                let legs = digit.map.inputs[1..if twiddled { radix } else { 1 }].iter().enumerate();
                let legs = sites.iter().flat_map(|site| {
                    legs.clone().map(move |(index, &leg)| {
                        Site::new(site.slot() + leg as usize * stride, site.twiddles() + index)
                    })
                });
                self.builder.schedule.add_pass(Operation::Multiply, 1, legs)?;
                return convolution.emit(
                    &try_list(sites.iter().map(|site| site.slot()))?,
                    stride,
                    self.builder,
                );
            }
        };
        self.builder.schedule.add_pass(operation, stride, sites.into_iter())
    }
}
