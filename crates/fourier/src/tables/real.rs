//! Schedules for real transforms down the lanes of a tile, made from complex ones.
//!
//! - An even length is a complex transform of half that, and the step in `kernels/passes/mirror.rs`.
//! - An odd length is a complex transform with half its work left out. Of each two conjugate bins
//!   only the one in the lower slot is used, so after the first pass whole subarrays lead to no bin
//!   that is used. The inverse is the real part of a transform of those bins alone, and the same
//!   subarrays are zero until the last pass.
//!
//! An inverse is a forward transform of the bins in reverse order. Every result here is to be
//! scaled by [`correction`].

use alloc::vec::Vec;

use num_complex::Complex;

use super::product::PassOrder;
use super::{schedule, schedule_with};
use crate::base::{
    Direction, NoMemory, Real, Roots, nearest, try_extend, try_filled, try_list, try_push,
};
use crate::kernels::{Operation, Schedule, Site};
use crate::plan::Recipe;
use crate::problem::Line;
use crate::simd::VectorSet;

/// The factor that the schedule for `line` leaves out.
#[inline]
pub fn correction<T: Real>(line: Line) -> T {
    nearest(match (line.len.is_multiple_of(2), line.real) {
        _ if line.cosine.is_some() => 1.0,
        (true, Some(Direction::Forward)) => 0.5,
        (false, Some(Direction::Inverse)) => 2.0,
        _ => 1.0,
    })
}

/// The twiddles of the mirror step for `len` reals, for k from 0 to `len / 4`.
pub fn mirror_twiddles<T: Real>(len: usize) -> impl Iterator<Item = Complex<T>> {
    let roots = Roots::new(len);
    (0..len / 4 + 1).map(move |k| roots.get::<T>(k)).map(|w| Complex::new(w.im, -w.re))
}

/// The schedule for a complex or a real line, given a recipe for its complex length.
pub fn line_schedule(line: Line, recipe: &Recipe, isa: VectorSet) -> Result<Schedule, NoMemory> {
    assert!(line.cosine.is_none());
    match (line.len.is_multiple_of(2), line.real) {
        (_, None) => schedule(recipe, isa),
        (true, Some(Direction::Forward)) => even_forward(schedule(recipe, isa)?),
        (true, Some(Direction::Inverse)) => even_inverse(&schedule(recipe, isa)?),
        (false, Some(Direction::Forward)) => odd_forward(&schedule(recipe, isa)?),
        (false, Some(Direction::Inverse)) => {
            odd_inverse(&schedule_with(recipe, isa, PassOrder::MajorLast)?)
        }
    }
}

fn even_forward(mut half: Schedule) -> Result<Schedule, NoMemory> {
    let (inputs, nyquist) = (copied(half.inputs())?, half.span() as u32);
    let mut bins = copied(half.outputs())?;
    try_push(&mut bins, nyquist)?;
    half.add_pass(Operation::Copy, (nyquist - bins[0]) as usize, sites(&bins[..1], 0))?;
    add_mirror(&mut half, &bins, |u| u)?;
    Ok(half.with_slots(inputs, bins))
}

fn even_inverse(half: &Schedule) -> Result<Schedule, NoMemory> {
    let (mut bins, nyquist) = (copied(half.inputs())?, half.span() as u32);
    bins[1..].reverse();
    try_push(&mut bins, nyquist)?;
    let mut real = with_twiddles_of(half)?;
    add_real_part(&mut real, &[bins[0], nyquist], 1.0)?;
    add_mirror(&mut real, &bins, |u| u.conj())?;
    add_sites(&mut real, half, &[])?;
    Ok(real.with_slots(bins, copied(half.outputs())?))
}

fn odd_forward(full: &Schedule) -> Result<Schedule, NoMemory> {
    let (bins, conjugated) = lower_slots(full.outputs(), false)?;
    let (mut needed, mut kept) = (marked(full, &bins)?, Vec::new());
    for pass in full.passes().rev() {
        try_extend(
            &mut kept,
            pass.sites.iter().rev().map(|&site| spread(&mut needed, pass.legs(site))),
        )?;
    }
    kept.reverse();
    let mut real = with_twiddles_of(full)?;
    add_sites(&mut real, full, &kept)?;
    real.add_pass(Operation::Conjugate, 1, sites(&conjugated, 0))?;
    add_real_part(&mut real, &bins[..1], 1.0)?;
    Ok(real.with_slots(copied(full.inputs())?, bins))
}

fn odd_inverse(full: &Schedule) -> Result<Schedule, NoMemory> {
    let (bins, conjugated) = lower_slots(full.inputs(), true)?;
    let (loaded, mut nonzero) = (marked(full, &bins)?, marked(full, &bins)?);
    let mut kept = Vec::new();
    for pass in full.passes() {
        try_extend(
            &mut kept,
            pass.sites.iter().map(|&site| spread(&mut nonzero, pass.legs(site))),
        )?;
    }
    let zeros = (0..full.span()).filter(|&slot| nonzero[slot] && !loaded[slot]);
    let mut real = with_twiddles_of(full)?;
    real.add_pass(Operation::Zero, 1, zeros.map(|slot| Site::new(slot, 0)))?;
    real.add_pass(Operation::Conjugate, 1, sites(&conjugated, 0))?;
    // Every other bin stands for two.
    add_real_part(&mut real, &bins[..1], 0.5)?;
    add_sites(&mut real, full, &kept)?;
    Ok(real.with_slots(bins, copied(full.outputs())?))
}

/// For each bin k up to n/2 the lower of the slots of k and n − k, and then those of them that
/// hold the bin's conjugate.
#[inline(never)]
fn lower_slots(slots: &[u32], reversed: bool) -> Result<(Vec<u32>, Vec<u32>), NoMemory> {
    let len = slots.len();
    let (mut lower, mut conjugated) = (Vec::new(), Vec::new());
    for k in 0..len / 2 + 1 {
        let pair = [slots[k], slots[if k == 0 { 0 } else { len - k }]];
        let [own, other] = if reversed { [pair[1], pair[0]] } else { pair };
        try_push(&mut lower, own.min(other))?;
        if other < own {
            try_push(&mut conjugated, other)?;
        }
    }
    Ok((lower, conjugated))
}

#[inline(never)]
fn marked(schedule: &Schedule, slots: &[u32]) -> Result<Vec<bool>, NoMemory> {
    let mut marks = try_filled(false, schedule.span())?;
    slots.iter().for_each(|&slot| marks[slot as usize] = true);
    Ok(marks)
}

/// Whether any of the legs is marked. If so, they all are afterwards.
fn spread(marks: &mut [bool], legs: impl Iterator<Item = usize> + Clone) -> bool {
    let any = legs.clone().any(|slot| marks[slot]);
    legs.for_each(|slot| marks[slot] = any);
    any
}

#[inline(never)]
fn copied(slots: &[u32]) -> Result<Vec<u32>, NoMemory> {
    try_list(slots.iter().copied())
}

fn sites(slots: &[u32], twiddle: usize) -> impl Iterator<Item = Site> {
    slots.iter().map(move |&slot| Site::new(slot as usize, twiddle))
}

/// An empty schedule that can take the other's sites as they are.
#[inline(never)]
pub(super) fn with_twiddles_of(other: &Schedule) -> Result<Schedule, NoMemory> {
    let mut schedule = Schedule::default();
    schedule.add_listed_twiddles(other.twiddles())?;
    Ok(schedule)
}

/// Adds the passes of `from`, but for any site whose turn in `kept` is false.
#[inline(never)]
pub(super) fn add_sites(to: &mut Schedule, from: &Schedule, kept: &[bool]) -> Result<(), NoMemory> {
    let mut kept = kept.iter();
    from.passes().try_for_each(|pass| {
        let sites = pass.sites.iter().copied().filter(|_| kept.next() != Some(&false));
        to.add_pass(pass.operation, pass.stride, sites)
    })
}

#[inline(never)]
fn add_real_part(to: &mut Schedule, slots: &[u32], factor: f64) -> Result<(), NoMemory> {
    let factor = to.add_listed_twiddles(&[factor.into()])?;
    to.add_pass(Operation::RealPart, 1, sites(slots, factor))
}

#[inline(never)]
fn add_mirror(
    to: &mut Schedule,
    bins: &[u32],
    twiddle: fn(Complex<f64>) -> Complex<f64>,
) -> Result<(), NoMemory> {
    let half = bins.len() - 1;
    let first = to.add_twiddles(mirror_twiddles(2 * half).map(twiddle))?;
    let site = |index: usize| {
        Site::new(
            bins[if index.is_multiple_of(2) { index / 2 } else { half - index / 2 }] as usize,
            first + index / 2,
        )
    };
    to.add_pass(Operation::Mirror, 1, (0..half / 2 * 2 + 2).map(site))
}
