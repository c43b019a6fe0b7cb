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
use super::{Builder, RowTwiddles, SlotMap};
use crate::base::numbers::generator_powers;
use crate::base::{
    Aligned, NoMemory, Real, Roots, as_reals, as_reals_mut, nearest, try_filled, try_list, widened,
};
use crate::kernels::{Operation, Passes, Prefetch, Site, baseline_passes};
use crate::plan::{Product, for_spectrum};
use crate::simd::VectorSet;

/// A longer chirp is kept as runs, which spares a quarter of the memory for a twentieth more time.
const LONGEST_LISTED_CHIRP: usize = 1 << 20;
const CHIRP_RUN: usize = 1 << 12;

/// Writes the start of 1/h, which is exp(πi·t²/n). Past half its length, each is an earlier one but for its sign.
#[inline(never)]
fn fill_chirp<T: Real>(roots: &Roots, chirp: &mut [Complex<T>]) {
    let (period, mut square) = (roots.len(), 0);
    let (len, sign) = (period / 2, if period.is_multiple_of(4) { T::one() } else { -T::one() });
    for t in 0..chirp.len() {
        chirp[t] = if 2 * t <= len { roots.get(square).conj() } else { chirp[len - t] * sign };
        square += 2 * t + 1;
        square -= if square < period { 0 } else { period };
    }
}

/// The first n of Bluestein's 1/h.
pub struct Chirp<T> {
    pub len: usize,
    /// All of them, or else the first run of w.
    pub listed: Aligned<Complex<T>>,
    /// What run k has besides that, since (kw + j)² = j² + (kw)² + 2kw·j.
    pub runs: Option<RowTwiddles<T>>,
}

impl<T: Real> Chirp<T> {
    pub fn new(len: usize) -> Result<Self, NoMemory> {
        let (roots, is_long) = (Roots::new(2 * len), len > LONGEST_LISTED_CHIRP);
        let mut listed = Aligned::zeros(if is_long { CHIRP_RUN } else { len })?;
        fill_chirp(&roots, &mut listed);
        let period = 2 * len as u64;
        let exponents = |k: usize| {
            let first = (k * CHIRP_RUN) as u64;
            [first * first, 2 * first].map(|exponent| (period - exponent % period) as usize)
        };
        let runs = is_long
            .then(|| RowTwiddles::of(&roots, len.div_ceil(CHIRP_RUN), CHIRP_RUN, &exponents));
        Ok(Self { len, listed, runs: runs.transpose()? })
    }
}

/// Writes the first p − 1 of Rader's h, and returns their exponents.
#[inline(never)]
pub fn rader_terms<T: Real>(prime: usize, h: &mut [Complex<T>]) -> Result<Vec<u32>, NoMemory> {
    let (roots, half, mut powers) = (Roots::new(prime), prime / 2, try_filled(0, prime - 1)?);
    // The second half of the exponents are the negatives of the first.
    for (t, power) in generator_powers(prime).take(half).enumerate() {
        let root = roots.get(power);
        (powers[t], powers[half + t]) = (power as u32, (prime - power) as u32);
        (h[t], h[half + t]) = (root, root.conj());
    }
    Ok(powers)
}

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

    /// Takes the first [`len`](Self::len) of h, and then zeros. It leaves the row whose transform goes between two others
    /// of that length.
    #[inline(never)]
    pub fn lay_out<T: Real>(self, row: &mut [Complex<T>]) {
        let (len, padded) = (self.len(), row.len());
        // Dividing in f64, which holds any length exactly, rounds each term on its own.
        as_reals_mut(&mut row[..len])
            .iter_mut()
            .for_each(|part| *part = nearest(widened(*part) / padded as f64));
        // It then repeats, but for its sign.
        let (first, rest) = row.split_at_mut(len);
        let sign = if len.is_multiple_of(2) { T::one() } else { -T::one() };
        as_reals_mut(rest)
            .iter_mut()
            .zip(as_reals(&first[..len - 1]))
            .for_each(|(to, &part)| *to = part * sign);
        row[1..].reverse();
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
    /// Takes what [`Hankel::lay_out`] does.
    fn new(
        hankel: Hankel,
        mut bins: Aligned<Complex<f64>>,
        inner: &Product,
        builder: &mut Builder,
    ) -> Result<Self, NoMemory> {
        let mut digits =
            Digits::new(inner, &[PassOrder::MajorFirst, PassOrder::MajorLast], builder)?;
        let map = digits.map()?;
        hankel.lay_out(&mut bins);
        transform_in_one_lane(&mut bins)?;
        let mut by_slot = Aligned::zeros(map.span)?;
        map.outputs.iter().zip(bins.iter()).for_each(|(&slot, &bin)| by_slot[slot as usize] = bin);
        let spectrum = builder.schedule.add_listed_twiddles(&by_slot)?;
        Ok(Self { hankel, map, apart: digits.weigh_way_back(spectrum)?, digits, spectrum })
    }

    /// Prepares Rader's algorithm for the prime `slots.len()`, and sets the slot of each element.
    pub fn rader(
        inner: &Product,
        slots: &mut [u32],
        builder: &mut Builder,
    ) -> Result<Self, NoMemory> {
        let (prime, mut terms) = (slots.len(), Aligned::zeros(inner.len())?);
        let powers = rader_terms(prime, &mut terms)?;
        let this = Self::new(Hankel::Rader(prime), terms, inner, builder)?;
        slots[0] = this.map.span as u32;
        for (&power, &slot) in powers.iter().zip(&this.map.inputs) {
            slots[power as usize] = slot;
        }
        Ok(this)
    }

    /// Adds the whole of Bluestein's algorithm.
    pub fn bluestein(
        len: usize,
        padded: &Product,
        builder: &mut Builder,
    ) -> Result<SlotMap, NoMemory> {
        let mut terms = Aligned::zeros(padded.len())?;
        fill_chirp(&Roots::new(2 * len), &mut terms[..len]);
        let first = builder.schedule.add_listed_twiddles(&terms[..len])?;
        terms[..len].iter_mut().for_each(|term| *term = term.conj());
        let this = Self::new(Hankel::Bluestein(len), terms, padded, builder)?;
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
