//! Rader's and Bluestein's algorithms, which both reduce a transform to z[k] = Σ a[j]·h[j+k].
//!
//! - Rader, for a prime p with generator g: a[j] = x[gʲ], h[t] = ω^(gᵗ), and X[gᵏ] = x[0] + z[k].
//! - Bluestein, as jk = ((j+k)² − j² − k²)/2: h[t] = ω^(t²/2), a[j] = x[j]/h[j], and X[k] = z[k]/h[k].
//!
//! That sum is a convolution with its output reversed, which is what two *forward* transforms with
//! a product between them give. So no inverse is needed, and z[k] lands where a[k] was.

use alloc::vec::Vec;

use num_complex::Complex;

use super::product::{Digits, PassOrder};
use super::{Builder, SlotMap};
use crate::base::numbers::generator_powers;
use crate::base::{Aligned, NoMemory, Real, Roots, rounded, try_list, widened};
use crate::kernels::{Operation, Passes, Prefetch, Site, baseline_passes};
use crate::plan::{Product, for_spectrum};
use crate::simd::VectorSet;

/// exp(−πi·t²/n) for t = 0, 1, 2, ..., with t² reduced mod 2n in integers.
fn chirp<T: Real>(n: usize) -> impl Iterator<Item = Complex<T>> {
    let (roots, period) = (Roots::new(2 * n), 2 * n);
    let reduce = move |sum: usize| if sum < period { sum } else { sum - period };
    let next =
        move |&(square, step): &(usize, usize)| Some((reduce(square + step), reduce(step + 2)));
    core::iter::successors(Some((0, 1)), next).map(move |(square, _)| roots.get(square))
}

/// A forward transform of one row.
type InPlace<'a, T> = dyn Fn(&mut [Complex<T>]) -> Result<(), NoMemory> + 'a;

/// The sequence h, and the length of the transform that it stands for.
#[derive(Clone, Copy, Debug)]
pub enum Hankel {
    Rader(usize),
    Bluestein(usize),
}

impl Hankel {
    /// The length of a and of z.
    pub fn len(self) -> usize {
        match self {
            Self::Rader(prime) => prime - 1,
            Self::Bluestein(len) => len,
        }
    }

    /// Writes the start of h. Past half its length, each is an earlier one but for its sign or that of its sine.
    #[inline(never)]
    pub fn fill<T: Real>(self, h: &mut [Complex<T>]) {
        let (len, half) = (self.len(), h.len().min(self.len() / 2 + 1));
        match self {
            Self::Rader(prime) => {
                let roots = Roots::new(prime);
                h[..half]
                    .iter_mut()
                    .zip(generator_powers(prime))
                    .for_each(|(h, power)| *h = roots.get(power));
            }
            Self::Bluestein(_) => {
                h[..half].iter_mut().zip(chirp(len)).for_each(|(h, value)| *h = value)
            }
        }
        let (is_rader, sign) = (
            matches!(self, Self::Rader(_)),
            if len.is_multiple_of(2) { T::one() } else { -T::one() },
        );
        let signs = if is_rader { [T::one(), -T::one()] } else { [sign; 2] };
        for t in half..h.len() {
            let Complex { re, im } = h[if is_rader { t - len / 2 } else { t.abs_diff(len) }];
            h[t] = Complex::new(re * signs[0], im * signs[1]);
        }
    }

    /// The factors that go between two transforms of length `padded`, by way of one such.
    pub fn spectrum<T: Real>(
        self,
        padded: usize,
        transform: &InPlace<'_, T>,
    ) -> Result<Aligned<Complex<T>>, NoMemory> {
        let mut spectrum = Aligned::zeros(padded)?;
        self.fill(&mut spectrum[..padded.min(2 * self.len() - 1)]);
        spectrum[1..].reverse();
        transform(&mut spectrum)?;
        // Dividing in f64, which holds any length exactly, rounds each factor on its own.
        let divided = |part: T| widened(part) / padded as f64;
        for factor in spectrum.iter_mut() {
            *factor = rounded(Complex::new(divided(factor.re), divided(factor.im)));
        }
        Ok(spectrum)
    }
}

/// The sum over h, down the lanes of a tile.
pub struct LaneConvolution {
    hankel: Hankel,
    digits: Digits,
    map: SlotMap,
    /// The twiddle of slot 0. Each slot has one.
    spectrum: usize,
    /// The slots whose product with the spectrum takes a pass of its own, starting with bin 0.
    apart: Vec<u32>,
}

impl LaneConvolution {
    fn new(hankel: Hankel, inner: &Product, builder: &mut Builder) -> Result<Self, NoMemory> {
        let mut digits =
            Digits::new(inner, &[PassOrder::MajorFirst, PassOrder::MajorLast], builder)?;
        let (map, bins) = (digits.map()?, hankel.spectrum(inner.len(), &transform_in_one_lane)?);
        let mut by_slot = try_list((0..map.span).map(|_| Complex::default()))?;
        map.outputs.iter().zip(bins.iter()).for_each(|(&slot, &bin)| by_slot[slot as usize] = bin);
        let spectrum = builder.schedule.add_twiddles(by_slot.into_iter())?;
        Ok(Self { hankel, map, apart: digits.weigh_way_back(spectrum)?, digits, spectrum })
    }

    /// Prepares Rader's algorithm for the prime `slots.len()`, and sets the slot of each element.
    pub fn rader(
        inner: &Product,
        slots: &mut [u32],
        builder: &mut Builder,
    ) -> Result<Self, NoMemory> {
        let prime = slots.len();
        let this = Self::new(Hankel::Rader(prime), inner, builder)?;
        slots[0] = this.map.span as u32;
        for (power, &slot) in generator_powers(prime).zip(&this.map.inputs[..prime - 1]) {
            slots[power] = slot;
        }
        Ok(this)
    }

    /// Adds the whole of Bluestein's algorithm.
    pub fn bluestein(
        len: usize,
        padded: &Product,
        builder: &mut Builder,
    ) -> Result<SlotMap, NoMemory> {
        let this = Self::new(Hankel::Bluestein(len), padded, builder)?;
        let first = builder.schedule.add_twiddles(chirp(len).take(len).map(|h| h.conj()))?;
        let slots = &this.map.inputs[..len];
        let sites = slots.iter().zip(first..).map(|(&slot, chirp)| Site::new(slot as usize, chirp));
        builder.schedule.add_pass(Operation::Multiply, 1, sites.clone())?;
        this.emit(&[0], 1, builder)?;
        builder.schedule.add_pass(Operation::Multiply, 1, sites)?;
        SlotMap::symmetric(try_list(slots.iter().copied())?, this.span())
    }

    /// Rader's x[0] has the slot after the inner transform's.
    pub fn span(&self) -> usize {
        self.map.span + usize::from(matches!(self.hankel, Hankel::Rader(_)))
    }

    /// Adds the passes for a convolution at each of `starts`.
    pub fn emit(
        &self,
        starts: &[usize],
        stride: usize,
        builder: &mut Builder,
    ) -> Result<(), NoMemory> {
        let SlotMap { inputs, outputs, span } = &self.map;
        for starts in starts.chunks((builder.cached_slots / span).max(1)) {
            let (schedule, origins) = (&mut builder.schedule, starts.iter().copied());
            schedule.add_pass(
                Operation::Zero,
                1,
                self.sites(origins.clone(), &inputs[self.hankel.len()..], stride),
            )?;
            self.digits.emit(PassOrder::MajorFirst, starts, stride, builder)?;
            // In Rader's algorithm bin 0 also yields X[0], and carries x[0] to the other outputs.
            let (sum, bins) =
                self.apart.split_at(usize::from(matches!(self.hankel, Hankel::Rader(_))));
            let (schedule, to_x0) = (&mut builder.schedule, (span - outputs[0] as usize) * stride);
            schedule.add_pass(
                Operation::RaderSum,
                to_x0,
                self.sites(origins.clone(), sum, stride),
            )?;
            schedule.add_pass(Operation::Multiply, 1, self.sites(origins, bins, stride))?;
            self.digits.emit(PassOrder::MajorLast, starts, stride, builder)?;
        }
        Ok(())
    }

    /// Those slots of each convolution, with their parts of the spectrum.
    fn sites(
        &self,
        starts: impl Iterator<Item = usize>,
        slots: &[u32],
        stride: usize,
    ) -> impl Iterator<Item = Site> {
        starts.flat_map(move |start| {
            slots.iter().map(move |&slot| {
                Site::new(start + slot as usize * stride, self.spectrum + slot as usize)
            })
        })
    }
}

/// Transforms one row in f64, whatever the precision of the plan that wants it.
fn transform_in_one_lane(row: &mut [Complex<f64>]) -> Result<(), NoMemory> {
    let passes = Passes::new(
        super::schedule(&for_spectrum(row.len()), VectorSet::BASELINE)?,
        baseline_passes(),
    )?;
    let (lanes, mut tile) = (passes.lanes(), Aligned::zeros(passes.tile_len())?);
    let parts = |slot: &u32| [0, lanes].map(|part| *slot as usize * 2 * lanes + part);
    for (x, [re, im]) in row.iter().zip(passes.inputs().iter().map(parts)) {
        (tile[re], tile[im]) = (x.re, x.im);
    }
    passes.run(&mut tile, &mut Prefetch::none());
    for (y, [re, im]) in row.iter_mut().zip(passes.outputs().iter().map(parts)) {
        *y = Complex::new(tile[re], tile[im]);
    }
    Ok(())
}
