//! The measures of many short rows of logits, with a lane for each.
//!
//! One walk finds the maxima, and a second makes the sums of `quick.rs`, for t = (b − a − c)/T with the difference of
//! the maxima as the centre c. Rows whose sums cancel are walked once more, about the centre at which eᵗ has a mean of 1.

use std::f64::consts::LN_2;

use super::careful::Spread;
use super::gradient::Slope;
use super::terms::{LARGEST, Odds, SPAN, Weights, centred};
use crate::input::{Output, Sealed};
use crate::logit::{Room, Rooms};
use crate::measures::excess;
use crate::reduce::{affordable_loss, least_held};
use crate::short::{EachStrip, Many, Panel, STRIPS, Tally, Tallying, Term, Tiles, Walk};
use crate::simd::isa::Job;
use crate::simd::{Exp, Ln, Mask, Simd, Temperature, Vector, two_sum};

/// Longer rows repay the scalar steps of a long sum.
pub const fn longest(is_wide: bool) -> usize {
    ROOM_BYTES / if is_wide { 8 } else { 4 }
}

/// For each argument's rows, if they must be widened or some are left out.
const ROOM_BYTES: usize = 4 << 10;

/// Of both rows: the maxima, and the sums of exp((x − maximum)/T).
pub type Totals = [[f64; 2]; 2];

pub struct Short<'a> {
    /// Columns must already have the type of the lanes, and all be kept.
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
        let zero = V::filled(simd, 0.0);
        let empty = Tally::empty(zero, Tallying::Sum);
        let notes = &mut Notes {
            maxima: [[empty; 2]; STRIPS],
            sums: [[empty; 4]; STRIPS],
            settings: [[zero; 5]; STRIPS],
            found: [[[zero; 2]; 2]; STRIPS],
        };
        for (first, out) in (0..).step_by(capacity).zip(out.chunks_mut(capacity)) {
            let (rows, shape) = (first..first + out.len(), [out.len(), len]);
            let (part, keep) = (many.part(rows.clone()), keep.map(|keep| &keep[rows.clone()]));
            let (a, a_stride) = staged::<V>(simd, part, 0, keep, &mut a_room);
            let Wanted::Divergence { temperature, totals, gradient } = &mut wanted else {
                entropies(
                    &Panel::<V, 1>::new(simd, [a], [a_stride], shape, walk, tiles),
                    &mut notes.sums,
                    out,
                );
                continue;
            };
            let (b, b_stride) = staged::<V>(simd, part, 1, keep, &mut b_room);
            let panel = Panel::<V, 2>::new(simd, [a, b], [a_stride, b_stride], shape, walk, tiles);
            divergences(&panel, *temperature, notes, out);
            let found = &mut notes.found;
            for (row, to) in totals.get_mut(rows).unwrap_or_default().iter_mut().enumerate() {
                for (side, found) in found[row / V::LANES].iter_mut().enumerate() {
                    to[0][side] = found[0].lanes()[row % V::LANES].into();
                    to[1][side] = found[1].lanes()[row % V::LANES].into();
                }
            }
            match gradient {
                Output::F32([]) | Output::F64([]) => {}
                Output::F32(all) => slopes(&panel, *temperature, found, &mut all[first * len..]),
                Output::F64(all) if !V::IS_SINGLE => {
                    slopes(&panel, *temperature, found, &mut all[first * len..])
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

impl<const M: usize> Term<M, 0, M, M> for Greatest {
    const TALLYING: Tallying = Tallying::Greatest;
    const IMPOSSIBLE: f64 = f64::NEG_INFINITY;
    const IS_LONG: bool = false;

    #[inline(always)]
    fn prepare<V: Vector>(&self, []: [V; 0], mut logits: [V; M]) -> [V; M] {
        for logit in &mut logits {
            *logit = logit.simd_eq(*logit).select(*logit, logit.constant(f64::INFINITY));
        }
        logits
    }

    #[inline(always)]
    fn finish<V: Vector>(&self, logits: [V; M]) -> [V; M] {
        logits
    }
}

#[inline(always)]
fn entropies<V: Vector>(panel: &Panel<V, 1>, sums: &mut EachStrip<[Tally<V>; 4]>, out: &mut [f64]) {
    let (mut greatest, mut maxima) = (panel.blank(), [[panel.zero()]; STRIPS]);
    panel.tally(&Greatest, &mut [[]; STRIPS], &mut greatest);
    for strip in 0..panel.strips() {
        maxima[strip] = [greatest[strip][0].high];
    }
    panel.tally(&Spread, &mut maxima, sums);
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

/// The first weight, and that times eᵗ, t and eᵗ − 1 − t. The settings are those of [`Weights`], each row's least logit
/// that has any weight, and the centre.
struct Excess(Temperature);

impl Term<2, 5, 6, 4> for Excess {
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
    fn finish<V: Vector>(&self, [power, r, odds_power, odds_r, linear, t]: [V; 6]) -> [V; 4] {
        let (weight, odds) =
            (Exp { power, r }.value(), Odds { exp: Exp { power: odds_power, r: odds_r }, linear });
        [weight, weight * odds.exp.value(), weight * t, weight * odds.excess()]
    }
}

/// For each of the two rows, its maximum and its total over the weight of that.
type Found<V> = EachStrip<[[V; 2]; 2]>;

/// What is kept of a panel from one step to the next.
struct Notes<V> {
    maxima: EachStrip<[Tally<V>; 2]>,
    sums: EachStrip<[Tally<V>; 4]>,
    settings: EachStrip<[V; 5]>,
    found: Found<V>,
}

#[inline(always)]
fn divergences<V: Vector>(
    panel: &Panel<V, 2>,
    temperature: Temperature,
    Notes { maxima, sums, settings, found }: &mut Notes<V>,
    out: &mut [f64],
) {
    let (zero, one) = (panel.zero(), panel.zero().constant(1.0));
    let mut results = [zero.constant(f64::NAN); STRIPS];
    let reach = zero.constant(span::<V>() * temperature.value);
    panel.tally(&Greatest, &mut [[]; STRIPS], maxima);
    for strip in 0..panel.strips() {
        let [Tally { high: a, .. }, Tally { high: b, .. }] = maxima[strip];
        let Weights { shift, lift } = Weights::new(a, temperature);
        settings[strip] = [shift, lift, a - reach, b - reach, b - a];
    }
    let mut wanted = !0;
    for is_centred in [false, true] {
        panel.wanting(wanted).tally(&Excess(temperature), settings, sums);
        wanted = 0;
        for strip in 0..panel.strips() {
            let ([total, other, moment, excess], [shift, lift, .., centre]) =
                (sums[strip], settings[strip]);
            let ([Tally { high: a, .. }, Tally { high: b, .. }], total) =
                (maxima[strip], total.high);
            let mean = moment.high / total * one.constant(temperature.reciprocal);
            let ratio = other.high / total;
            let (divergence, ln_ratio) = of_means([ratio, mean, excess.high / total], is_centred);
            if !is_centred {
                let first = total / Weights { shift, lift }.of(a, temperature);
                // The centre is the difference of the maxima, but for its rounding.
                let (_, lost) = two_sum(b, a.negated());
                let second = (first * ratio)
                    .mul_add(lost * one.constant(-temperature.reciprocal), first * ratio);
                found[strip] = [[a, first], [b, second.max(one)]];
            }
            let are_equal = excess.high.is_zero() & centre.is_zero();
            let is_ordinary =
                a.abs().max(b.abs()).simd_lt(one.constant(LARGEST * temperature.value));
            let (earlier, now) =
                (results[strip], divergence.only_where(!are_equal).or_nan(is_ordinary));
            results[strip] = earlier.simd_eq(earlier).select(earlier, now);
            settings[strip][4] = ln_ratio.mul_add(one.constant(temperature.value), centre);
            wanted |= panel.those(strip, !results[strip].is_finite() & ratio.is_finite());
        }
        if wanted == 0 {
            break;
        }
    }
    for strip in 0..panel.strips() {
        results[strip].write(&mut out[strip * V::LANES..]);
    }
}

/// The divergence, or NaN if it cancels, and ln⟨eᵗ⟩. They come from the means of eᵗ, t and eᵗ − 1 − t, as in `group.rs`.
#[inline(always)]
fn of_means<V: Vector>([ratio, mean, excess]: [V; 3], is_centred: bool) -> (V, V) {
    let (z, one) = (mean + excess, mean.constant(1.0));
    let ln_ratio = Ln::of_normal_ratio(ratio, one).value();
    // This is z − ln(1 + z).
    let shortfall = excess::value(excess::reduce(one, one + z, z.negated()));
    let is_near =
        z.simd_lt(one.constant(1.5)) & one.constant(-0.5).simd_lt(z) & one.negated().simd_lt(mean);
    let divergence = is_near.select(excess - shortfall, ln_ratio - mean);
    let magnitude = is_near.select(
        (excess + mean.abs()).mul_add(z.abs() / ratio, excess),
        one + ln_ratio.abs() + mean.abs(),
    );
    // In a short row the errors do not average out. About the best centre, what is left is as little as can be.
    let affordable =
        one.constant(affordable_loss(V::IS_SINGLE) * if is_centred { 1.0 } else { 0.5 });
    let is_sound = magnitude.simd_lt(affordable * divergence)
        & divergence.simd_ge(one.constant(least_held(V::IS_SINGLE)));
    (divergence.or_nan(is_sound), is_near.select(z - shortfall, ln_ratio))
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
