//! The measures of many short rows of logits, with a lane for each.
//!
//! One walk finds the maxima, and a second the totals of the weights. Those give the centre c at which eᵗ has a mean
//! of 1, for t = (b − a − c)/T. The divergence is then the mean of eᵗ − 1 − t, which is never negative.

use std::f64::consts::LN_2;

use super::careful::Spread;
use super::gradient::Slope;
use super::terms::{LARGEST, Odds, SPAN, Weights, centred};
use crate::input::{Output, Sealed};
use crate::logit::{Room, Rooms};
use crate::reduce::least_held;
use crate::short::{EachStrip, Many, Panel, STRIPS, Tallying, Term, Tiles, Walk};
use crate::simd::isa::Job;
use crate::simd::{Exp, Ln, Mask, Simd, Temperature, Vector, two_sum};

/// Longer rows repay the scalar steps of a long sum, which needs only one walk.
pub const fn longest(is_wide: bool) -> usize {
    if is_wide { 96 } else { 256 }
}

/// For each argument's rows, if they must be widened or some are left out.
const ROOM_BYTES: usize = 4 << 10;

/// Of both rows: the maxima, and the sums of exp((x − maximum)/T).
pub type Totals = [[f64; 2]; 2];

pub struct Short<'a> {
    pub many: Many<'a, 2>,
    /// Whether they are taken in `f64`.
    pub is_wide: bool,
    /// A row for which it is false counts as zeros.
    pub keep: Option<&'a [bool]>,
    pub wanted: Wanted<'a>,
    /// A measure for each row, or NaN where that and all else about the row is in doubt.
    pub out: &'a mut [f64],
}

pub enum Wanted<'a> {
    /// Of the first argument.
    Entropy,
    /// The divergence, with as many of the others as are not empty.
    Divergence { temperature: Temperature, totals: &'a mut [Totals], gradient: Output<'a> },
}

impl Job for Short<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (mut rooms, mut tiles) = (Rooms::<ROOM_BYTES>::NEW, Tiles::NEW);
        if self.is_wide {
            self.panels::<S::F64>(simd, rooms.split(), &mut tiles)
        } else {
            self.panels::<S::F32>(simd, rooms.split(), &mut tiles)
        }
    }
}

impl Short<'_> {
    #[inline(always)]
    fn panels<V: Vector>(
        self,
        simd: V::Token,
        [mut a_room, mut b_room]: [Room; 2],
        tiles: &mut Tiles,
    ) {
        let Self { many, keep, mut wanted, out, .. } = self;
        let (len, walk) = (many.len, Walk::of::<V, 2>(&many));
        let mut capacity = walk.capacity::<V>(len);
        if keep.is_some() || many.values.iter().any(|&values| V::Real::kl_borrow(values).is_none())
        {
            let rows = ROOM_BYTES / size_of::<V::Real>() / len;
            capacity = capacity.min(if rows < V::LANES { rows } else { rows - rows % V::LANES });
        }
        for (first, out) in (0..).step_by(capacity).zip(out.chunks_mut(capacity)) {
            let (rows, shape) = (first..first + out.len(), [out.len(), len]);
            let (part, keep) = (many.part(rows.clone()), keep.map(|keep| &keep[rows.clone()]));
            let (a, a_stride) = staged::<V>(simd, part, 0, keep, &mut a_room);
            let Wanted::Divergence { temperature, totals, gradient } = &mut wanted else {
                entropies(&Panel::<V, 1>::new(simd, [a], [a_stride], shape, walk, tiles), out);
                continue;
            };
            let (b, b_stride) = staged::<V>(simd, part, 1, keep, &mut b_room);
            let panel = Panel::<V, 2>::new(simd, [a, b], [a_stride, b_stride], shape, walk, tiles);
            let mut found = divergences(&panel, *temperature, out);
            for (row, to) in totals.get_mut(rows).unwrap_or_default().iter_mut().enumerate() {
                for (side, found) in found[row / V::LANES].iter_mut().enumerate() {
                    to[0][side] = found[0].lanes()[row % V::LANES].into();
                    to[1][side] = found[1].lanes()[row % V::LANES].into();
                }
            }
            match gradient {
                Output::F32([]) | Output::F64([]) => {}
                Output::F32(all) => slopes(&panel, *temperature, &found, &mut all[first * len..]),
                Output::F64(all) if !V::IS_SINGLE => {
                    slopes(&panel, *temperature, &found, &mut all[first * len..])
                }
                Output::F64(_) => unreachable!("the input is wide if the gradient is"),
            }
        }
    }
}

/// One argument's rows in the lanes' type, and their stride.
#[inline(always)]
fn staged<'a, V: Vector>(
    simd: V::Token,
    Many { values, strides, count, len, .. }: Many<'a, 2>,
    side: usize,
    keep: Option<&[bool]>,
    room: &'a mut Room,
) -> (&'a [V::Real], usize) {
    let (values, stride) = (values[side], strides[side]);
    let keep = keep.filter(|keep| keep.contains(&false));
    if let (Some(own), None) = (V::Real::kl_borrow(values), keep) {
        return (own, stride);
    }
    let to = room.take(count * len);
    if stride == len && keep.is_none() {
        values.part(0..count * len).widen::<V>(simd, to);
        return (to, len);
    }
    for (row, to) in to.chunks_exact_mut(len).enumerate() {
        match keep.is_none_or(|keep| keep[row]) {
            true => values.part(row * stride..row * stride + len).widen::<V>(simd, to),
            false => to.fill(V::Real::default()),
        }
    }
    (to, len)
}

/// How far under its maximum a logit may be, in units of the temperature.
const fn span<V: Vector>() -> f64 {
    if V::IS_SINGLE { SPAN } else { 640.0 }
}

/// The logit itself, or +∞ for NaN.
struct Greatest;

impl Term<1, 0, 1> for Greatest {
    const TALLYING: Tallying = Tallying::Greatest;
    const IMPOSSIBLE: f64 = f64::NEG_INFINITY;
    const IS_LONG: bool = false;

    #[inline(always)]
    fn prepare<V: Vector>(&self, []: [V; 0], [a]: [V; 1]) -> [V; 1] {
        [a.simd_eq(a).select(a, a.constant(f64::INFINITY))]
    }

    #[inline(always)]
    fn finish<V: Vector>(&self, logits: [V; 1]) -> [V; 1] {
        logits
    }
}

#[inline(always)]
fn entropies<V: Vector>(panel: &Panel<V, 1>, out: &mut [f64]) {
    let (mut greatest, mut sums, mut maxima) =
        (panel.blank(), panel.blank(), [[panel.zero()]; STRIPS]);
    panel.tally(&Greatest, &mut [[]; STRIPS], &mut greatest);
    for strip in 0..panel.strips() {
        maxima[strip] = [greatest[strip][0].high];
    }
    panel.tally(&Spread, &mut maxima, &mut sums);
    for strip in 0..panel.strips() {
        let [peaks, peak_weight, rest, moment] = sums[strip];
        // The logarithm of a total near 1 needs the digits that its rounding lost.
        let (total, lost) = two_sum(peaks.high, rest.high * (peaks.high / peak_weight.high));
        let Ln { mut k, u } = Ln::of_normal_ratio(total, total.constant(1.0));
        let fraction = Ln { k: panel.zero(), u }.value() + lost / total;
        let fraction = fraction - moment.high / (peak_weight.high + rest.high);
        let is_held = (k + fraction).simd_ge(total.constant(least_held(V::IS_SINGLE)));
        let mut fraction = fraction.or_nan(is_held & maxima[strip][0].is_finite());
        // The whole octaves are added in `f64`, where they cost no digits.
        let parts = k.lanes().iter().zip(&*fraction.lanes());
        for (out, (&k, &fraction)) in out[strip * V::LANES..].iter_mut().zip(parts) {
            *out = k.into() * LN_2 + fraction.into();
        }
    }
}

/// The weight of a logit. The settings are those of [`Weights`], and the least logit that has any.
struct Weight(Temperature);

impl Term<1, 3, 2> for Weight {
    const IMPOSSIBLE: f64 = f64::NEG_INFINITY;

    #[inline(always)]
    fn prepare<V: Vector>(&self, [shift, lift, least]: [V; 3], [a]: [V; 1]) -> [V; 2] {
        let (Exp { power, r }, has_weight) =
            (Weights { shift, lift }.reduce(a, self.0), a.simd_ge(least));
        [power.only_where(has_weight), r.only_where(has_weight)]
    }

    #[inline(always)]
    fn finish<V: Vector>(&self, [power, r]: [V; 2]) -> [V; 1] {
        [Exp { power, r }.value()]
    }
}

/// The first weight times eᵗ − 1 − t, and times t. The settings are those of the first [`Weight`], the second's least
/// logit, and the centre.
struct Excess(Temperature);

impl Term<2, 5, 6, 2> for Excess {
    const IMPOSSIBLE: f64 = f64::NEG_INFINITY;

    #[inline(always)]
    fn prepare<V: Vector>(
        &self,
        [shift, lift, least, b_least, centre]: [V; 5],
        [a, b]: [V; 2],
    ) -> [V; 6] {
        let (Exp { mut power, mut r }, (mut centred, mut lost)) =
            (Weights { shift, lift }.reduce(a, self.0), centred(a, b, centre));
        let is_spanned =
            a.simd_ge(least) & centred.abs().simd_lt(a.constant(span::<V>() * self.0.value));
        if (!is_spanned).any_true() {
            // An outcome that both rule out in the same way adds nothing. Any other needs the careful way.
            let is_ruled_out = a.simd_eq(b) & a.simd_lt(least.min(b_least));
            power = is_spanned.select(power, a.constant(0.0).or_nan(is_ruled_out));
            (r, centred, lost) = (
                r.only_where(is_spanned),
                centred.only_where(is_spanned),
                lost.only_where(is_spanned),
            );
        }
        let Odds { exp, linear } = Odds::new(centred, lost, self.0);
        [power, r, exp.power, exp.r, linear, centred + lost]
    }

    #[inline(always)]
    fn finish<V: Vector>(&self, [power, r, odds_power, odds_r, linear, t]: [V; 6]) -> [V; 2] {
        let (weight, odds) =
            (Exp { power, r }.value(), Odds { exp: Exp { power: odds_power, r: odds_r }, linear });
        [weight * odds.excess(), weight * t]
    }
}

/// For each of the two rows, its maximum and its total over the weight of that.
type Found<V> = EachStrip<[[V; 2]; 2]>;

#[inline(always)]
fn divergences<V: Vector>(
    panel: &Panel<V, 2>,
    temperature: Temperature,
    out: &mut [f64],
) -> Found<V> {
    let zero = panel.zero();
    let (mut found, mut settings) = ([[[zero; 2]; 2]; STRIPS], [[zero; 5]; STRIPS]);
    let (mut own, mut units) = ([[zero; 3]; STRIPS], [zero; STRIPS]);
    let (mut tallies, mut sums) = (panel.blank(), panel.blank());
    // The first row is last, so that its settings and totals are left.
    for side in [1, 0] {
        panel.only(side).tally(&Greatest, &mut [[]; STRIPS], &mut tallies);
        for strip in 0..panel.strips() {
            let maximum = tallies[strip][0].high;
            found[strip][side][0] = maximum;
            let Weights { shift, lift } = Weights::new(maximum, temperature);
            settings[strip][3] = own[strip][2];
            own[strip] = [shift, lift, maximum - zero.constant(span::<V>() * temperature.value)];
        }
        panel.only(side).tally(&Weight(temperature), &mut own, &mut tallies);
        for strip in 0..panel.strips() {
            let (maximum, [shift, lift, _]) = (found[strip][side][0], own[strip]);
            units[strip] = tallies[strip][0].high;
            found[strip][side] =
                [maximum, units[strip] / Weights { shift, lift }.of(maximum, temperature)];
        }
    }
    for strip in 0..panel.strips() {
        let ([[a_max, a_total], [b_max, b_total]], [shift, lift, least]) =
            (found[strip], own[strip]);
        let ln_ratio = Ln::of_normal_ratio(b_total, a_total).value();
        let centre = ln_ratio.mul_add(zero.constant(temperature.value), b_max - a_max);
        settings[strip] = [shift, lift, least, settings[strip][3], centre];
    }
    panel.tally(&Excess(temperature), &mut settings, &mut sums);
    for strip in 0..panel.strips() {
        let ([[a_max, _], [b_max, _]], centre) = (found[strip], settings[strip][4]);
        let excess = sums[strip][0].high / units[strip];
        // The rounding of the centre leaves a mean of 1 + z, which adds z − ln(1 + z).
        let z = (sums[strip][1].high / units[strip])
            .mul_add(zero.constant(temperature.reciprocal), excess);
        let shortfall = z * z * z.polynomial(&[0.25, -1.0 / 3.0, 0.5]);
        let divergence = excess - shortfall;
        let is_sound = divergence.simd_ge(
            shortfall.mul_add(zero.constant(2.0), zero.constant(least_held(V::IS_SINGLE))),
        );
        let are_equal = excess.is_zero() & centre.is_zero();
        let is_ordinary =
            a_max.abs().max(b_max.abs()).simd_lt(zero.constant(LARGEST * temperature.value));
        divergence.or_nan((is_sound | are_equal) & is_ordinary).write(&mut out[strip * V::LANES..]);
    }
    found
}

#[inline(always)]
fn slopes<V: Vector, G: crate::Float>(
    panel: &Panel<V, 2>,
    temperature: Temperature,
    found: &Found<V>,
    out: &mut [G],
) {
    let (slope, mut settings) = (Slope(temperature), [[panel.zero(); 8]; STRIPS]);
    let reach = panel.zero().constant(span::<V>() * temperature.value);
    for strip in 0..panel.strips() {
        for (side, [maximum, total]) in found[strip].into_iter().enumerate() {
            settings[strip][4 * side..][..4]
                .copy_from_slice(&slope.settings([maximum, total, reach]));
        }
    }
    panel.map(&slope, &mut settings, out);
}
