//! The gradient of the divergence by the second row: the second softmax less the first, over the temperature.

use std::f64::consts::LN_2;

use fourier_simd::prefetch_far;

use super::{Softmaxes, Weights};
use crate::Float;
use crate::input::Output;
use crate::logit::{PIECE, Rooms, pieces};
use crate::reduce::{Staged, for_each_vector};
use crate::simd::isa::Job;
use crate::simd::{Exp, Load, Simd, Temperature, Vector};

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
        let mut rooms = Rooms::NEW;
        match output {
            Output::F64(output) => {
                differences::<f64, S::F64, f64>(simd, input, known, temperature, &mut rooms, output)
            }
            Output::F32(output) if input.is_wide => {
                differences::<f64, S::F64, f32>(simd, input, known, temperature, &mut rooms, output)
            }
            Output::F32(output) => {
                differences::<f32, S::F32, f32>(simd, input, known, temperature, &mut rooms, output)
            }
        }
    }
}

/// One softmax, over the temperature.
#[derive(Clone, Copy)]
struct Probabilities {
    weights: Weights,
    factor: f64,
    /// A logit that is below this, once shifted, would not give a normal number, and gives 0.
    least: f64,
}

impl Probabilities {
    fn new(known: &Softmaxes, row: usize, temperature: Temperature, bias: i32) -> Self {
        let weights = Weights::new(known.maxima[row], temperature, 0);
        let factor = (-known.ln_totals[row]).exp() / weights.peak * temperature.reciprocal;
        let reach = f64::from(bias - 3) * LN_2 + factor.min(1.0).ln();
        Self {
            weights,
            factor,
            least: known.maxima[row] - weights.shift - reach * temperature.value,
        }
    }

    #[inline(always)]
    fn of<V: Vector>(self, logits: V) -> V {
        let (Exp { power, r }, shifted) =
            (self.weights.of(logits), logits - logits.constant(self.weights.shift));
        Exp { power: power * logits.constant(self.factor), r }
            .value()
            .only_where(shifted.simd_ge(logits.constant(self.least)))
    }
}

#[inline(always)]
fn differences<T: Float, V: Load<T, Element = T>, G: Float>(
    simd: V::Isa,
    input: Staged<2>,
    known: &Softmaxes,
    temperature: Temperature,
    rooms: &mut Rooms,
    output: &mut [G],
) {
    let [p, q] = [0, 1].map(|row| Probabilities::new(known, row, temperature, V::BIAS));
    let [a_room, b_room] = &mut rooms.split();
    for (piece, output) in pieces(0..input.len()).zip(output.chunks_mut(PIECE)) {
        let given = [input.rows[0].part(piece.clone()), input.rows[1].part(piece)];
        let next =
            [given[0].end(), given[1].end(), (output.as_ptr_range().end.cast(), size_of::<G>())];
        for_each_vector(
            simd,
            [given[0].widened::<T>(a_room), given[1].widened(b_room)],
            known.maxima,
            #[inline(always)]
            |position, [a, b]: [V; 2]| {
                for (first, bytes) in next {
                    prefetch_far(first.wrapping_add(position * V::LEN * bytes));
                }
                let (mut gradient, output) = (q.of(b) - p.of(a), &mut output[position * V::LEN..]);
                let mut store = |output: &mut [G]| {
                    for (to, &lane) in output.iter_mut().zip(&*gradient.lanes()) {
                        *to = G::kl_round(lane.into());
                    }
                };
                match output.get_mut(..V::LEN) {
                    Some(whole) => store(whole),
                    None => store(output),
                }
            },
        );
    }
}
