//! The sums of the bands, on vectors.
//!
//! Each band has only a few bins. A vector has a *segment* of 16 bytes for each of a *group* of neighbouring bands. A
//! few neighbouring bins go to every segment at once, and meet each band's weights there. A band is then the sum of its
//! segment. Narrow groups waste fewer products on zeros than a band to each lane would.

use std::hint::black_box;

use fourier_simd::Isa;

use super::Triangles;
use crate::lanes::{Table, multiply_add};
use crate::{Error, Float, nearest, room_for};

const SEGMENT_BYTES: usize = 16;
/// The frames that are summed at once, so that no sum waits for its last term.
const FRAMES: usize = 4;
/// The bands whose segments are kept until they are added up.
const BANDS_AT_ONCE: usize = 128;

#[derive(Clone, Debug)]
pub struct Groups<T> {
    /// The first bin of each, and the number of its vectors of weights.
    spans: Vec<[usize; 2]>,
    weights: Table<T>,
    /// In a frame.
    bins: usize,
    bands: usize,
    isa: Isa,
}

impl<T: Float> Groups<T> {
    /// With no weights yet. `None` if a frame is too short.
    pub(super) fn new(triangles: &Triangles, isa: Isa) -> Result<Option<Self>, Error> {
        let (bins, bands) = (triangles.fft_len / 2 + 1, triangles.corners.len() - 2);
        let (segment, group) = (SEGMENT_BYTES / size_of::<T>(), isa.vector_bytes() / SEGMENT_BYTES);
        let mut spans = room_for(bands.div_ceil(group))?;
        for first in (0..bands).step_by(group) {
            let own = triangles.bins(first..bands.min(first + group));
            let Some(last) = bins.checked_sub(own.len().next_multiple_of(segment)) else {
                return Ok(None);
            };
            spans.push([own.start.min(last), own.len().div_ceil(segment)]);
        }
        let weights = Table::zeros(
            spans.iter().map(|span| span[1]).sum::<usize>().saturating_mul(group * segment),
            group * segment,
        )?;
        Ok(Some(Self { spans, weights, bins, bands, isa }))
    }

    pub(super) fn weigh(&mut self, triangles: &Triangles) {
        let (segment, group) =
            (SEGMENT_BYTES / size_of::<T>(), self.isa.vector_bytes() / SEGMENT_BYTES);
        let places = (0..)
            .step_by(group)
            .zip(&self.spans)
            .flat_map(|(band, &[bin, len])| (0..len).map(move |step| (band, bin + step * segment)));
        for (vector, (band, bin)) in self.weights.all_mut().chunks_mut(group * segment).zip(places)
        {
            for (lane, weight) in vector.iter_mut().enumerate() {
                *weight = nearest(triangles.weight(band + lane / segment, bin + lane % segment));
            }
        }
    }

    /// Takes whole frames to their bands.
    pub fn sum(&self, power: &[T], output: &mut [T]) {
        const FMA: bool = Isa::Baseline.has_fma();
        match (self.isa, size_of::<T>()) {
            (Isa::Avx512, 4) => self.sum_with::<16, 4, true>(Isa::Avx512, power, output),
            (Isa::Avx512, _) => self.sum_with::<8, 2, true>(Isa::Avx512, power, output),
            (Isa::Avx2, 4) => self.sum_with::<8, 4, true>(Isa::Avx2, power, output),
            (Isa::Avx2, _) => self.sum_with::<4, 2, true>(Isa::Avx2, power, output),
            (_, 4) => self.sum_with::<4, 4, FMA>(Isa::Baseline, power, output),
            _ => self.sum_with::<2, 2, FMA>(Isa::Baseline, power, output),
        }
    }

    #[inline(always)]
    fn sum_with<const LANES: usize, const SEGMENT: usize, const FMA: bool>(
        &self,
        isa: Isa,
        power: &[T],
        output: &mut [T],
    ) {
        let Self { bins, bands, .. } = *self;
        isa.vectorize(
            #[inline(always)]
            || {
                let (mut segments, group) =
                    ([[T::zero(); SEGMENT]; FRAMES * BANDS_AT_ONCE], LANES / SEGMENT);
                let mut halves = [[T::zero(); 2]; FRAMES * BANDS_AT_ONCE];
                let (mut power, mut output) = (power, output);
                while !output.is_empty() {
                    // Where there are too few frames, the last is repeated.
                    let frames: [&[T]; FRAMES] = std::array::from_fn(|index| {
                        &power[(index * bins).min(power.len() - bins)..][..bins]
                    });
                    let rows;
                    (rows, output) = output.split_at_mut(output.len().min(FRAMES * bands));
                    power = power.get(FRAMES * bins..).unwrap_or_default();
                    // From the last, since a group that is not full spills into the next frame's first.
                    let mut weights = self.weights.all().as_chunks::<LANES>().0;
                    for (chunk, spans) in self.spans.chunks(BANDS_AT_ONCE / group).enumerate().rev()
                    {
                        let pitch = BANDS_AT_ONCE.min(bands - chunk * BANDS_AT_ONCE);
                        for (index, &[first, len]) in spans.iter().enumerate().rev() {
                            let own;
                            (weights, own) = weights.split_at(weights.len() - len);
                            let run = |frame: usize| {
                                frames[frame][first..][..len * SEGMENT].as_chunks::<SEGMENT>().0
                            };
                            let mut sums = [[T::zero(); LANES]; FRAMES];
                            for ((((weights, a), b), c), d) in
                                own.iter().zip(run(0)).zip(run(1)).zip(run(2)).zip(run(3))
                            {
                                let add = |sum, bins: &[T; SEGMENT]| {
                                    multiply_add::<T, LANES, FMA>(
                                        *weights,
                                        std::array::from_fn(|lane| bins[lane % SEGMENT]),
                                        sum,
                                    )
                                };
                                sums = [
                                    add(sums[0], a),
                                    add(sums[1], b),
                                    add(sums[2], c),
                                    add(sums[3], d),
                                ];
                            }
                            for (frame, sums) in sums.iter().enumerate() {
                                segments[frame * pitch + index * group..][..group]
                                    .as_flattened_mut()
                                    .copy_from_slice(sums);
                            }
                        }
                        // The compiler would otherwise split the vectors above to suit the sums below.
                        let mut parts = black_box(&segments)[..FRAMES * pitch].as_flattened();
                        if SEGMENT == 4 {
                            add_pairs(parts, halves.as_flattened_mut());
                            parts = halves.as_flattened();
                        }
                        let (runs, len) = if pitch == bands {
                            (1, rows.len())
                        } else {
                            (rows.len() / bands, pitch)
                        };
                        for run in 0..runs {
                            add_pairs(
                                &parts[2 * run * pitch..],
                                &mut rows[run * bands + chunk * BANDS_AT_ONCE..][..len],
                            );
                        }
                    }
                }
            },
        );
    }
}

/// As far as the shorter goes. The compiler vectorises two rounds of this better than one sum of four.
#[inline(always)]
fn add_pairs<T: Float>(parts: &[T], sums: &mut [T]) {
    sums.iter_mut().zip(parts.as_chunks::<2>().0).for_each(|(sum, &[a, b])| *sum = a + b);
}
