//! The gradient of the divergence by the second row: the second softmax less the first, over the temperature.

use std::f64::consts::LN_2;

use fourier_simd::prefetch_far;

use super::Softmaxes;
use super::terms::Weights;
use crate::Float;
use crate::input::Output;
use crate::logit::{PIECE, Rooms, pieces};
use crate::reduce::{Staged, for_each_vector};
use crate::short::Term;
use crate::simd::isa::Job;
use crate::simd::{Simd, Temperature, Vector};

/// The output must be as long as a row, and the input must be wide if that is.
pub fn write(input: Staged<2>, known: &Softmaxes, temperature: Temperature, output: Output) {
    Gradient { input, known, temperature, output }.dispatch();
}

struct Gradient<'a> {
    input: Staged<'a, 2>,
    known: &'a Softmaxes,
    temperature: Temperature,
    output: Output<'a>,
}

impl Job for Gradient<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { input, known, temperature, output } = self;
        let mut rooms = <Rooms>::NEW;
        match output {
            Output::F64(output) => {
                differences::<S::F64, f64>(simd, input, known, temperature, &mut rooms, output)
            }
            Output::F32(output) if input.is_wide => {
                differences::<S::F64, f32>(simd, input, known, temperature, &mut rooms, output)
            }
            Output::F32(output) => {
                differences::<S::F32, f32>(simd, input, known, temperature, &mut rooms, output)
            }
        }
    }
}

/// The second softmax less the first. The settings are those of each in turn, from [`Slope::settings`].
pub struct Slope(pub Temperature);

impl Slope {
    /// For a row whose weights sum to `total` times that of its maximum. A logit that is more than `reach`
    /// under the maximum gets 0.
    #[inline(always)]
    pub fn settings<V: Vector>(&self, [maximum, total, reach]: [V; 3]) -> [V; 4] {
        let weights = Weights::new(maximum, self.0);
        let factor = total.constant(self.0.reciprocal) / (total * weights.of(maximum, self.0));
        [weights.shift, weights.lift, factor, maximum - weights.shift - reach]
    }

    #[inline(always)]
    fn probability<V: Vector>(&self, [shift, lift, factor, least]: [V; 4], logits: V) -> V {
        Weights { shift, lift }.of(logits, self.0).only_where((logits - shift).simd_ge(least))
            * factor
    }
}

impl Term<2, 8, 1> for Slope {
    const IMPOSSIBLE: f64 = f64::NEG_INFINITY;

    #[inline(always)]
    fn prepare<V: Vector>(&self, s: [V; 8], [a, b]: [V; 2]) -> [V; 1] {
        [self.probability([s[4], s[5], s[6], s[7]], b)
            - self.probability([s[0], s[1], s[2], s[3]], a)]
    }

    #[inline(always)]
    fn finish<V: Vector>(&self, slope: [V; 1]) -> [V; 1] {
        slope
    }
}

#[inline(always)]
fn differences<V: Vector, G: Float>(
    simd: V::Token,
    input: Staged<2>,
    known: &Softmaxes,
    temperature: Temperature,
    rooms: &mut Rooms,
    output: &mut [G],
) {
    let (zero, slope) = (V::filled(simd, 0.0), Slope(temperature));
    let mut settings = [zero; 8];
    for row in 0..2 {
        // Further down, a probability would not be a normal number.
        let reach = f64::from(V::BIAS - 3) * LN_2
            - (known.ln_totals[row] + temperature.value.ln()).max(0.0);
        let (maximum, total) =
            (zero.constant(known.maxima[row]), zero.constant(known.ln_totals[row].exp()));
        let own = slope.settings([maximum, total, zero.constant(reach * temperature.value)]);
        settings[4 * row..][..4].copy_from_slice(&own);
    }
    let [a_room, b_room] = &mut rooms.split();
    for (piece, output) in pieces(0..input.len()).zip(output.chunks_mut(PIECE)) {
        let given = [input.rows[0].part(piece.clone()), input.rows[1].part(piece)];
        let next =
            [given[0].end(), given[1].end(), (output.as_ptr_range().end.cast(), size_of::<G>())];
        for_each_vector(
            simd,
            [given[0].widened::<V>(simd, a_room), given[1].widened::<V>(simd, b_room)],
            known.maxima,
            #[inline(always)]
            |position, [a, b]: [V; 2]| {
                for (first, bytes) in next {
                    prefetch_far(first.wrapping_add(position * V::LANES * bytes));
                }
                slope.prepare(settings, [a, b])[0].write(&mut output[position * V::LANES..]);
            },
        );
    }
}
