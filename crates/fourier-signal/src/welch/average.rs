//! The average over frames of products of their bins.
//!
//! The frames are first taken as they are. If an average shows that a product overflowed or underflowed, they are
//! taken again, each at a scale of its own.

use fourier_simd::Isa;

use super::reader::Reader;
use super::{Average, Welch};
use crate::frames::{Channel, Sample, Signal, is_faint, reals, squared, take_as};
use crate::range::{Shift, least_power, peak};
use crate::spare::{room_for_all, take};
use crate::{Complex, Error, Float, widened};

/// What is averaged, of the bins X and Y of two signals.
#[derive(Clone, Copy, PartialEq)]
pub enum Product {
    /// |X|² for 0, and |Y|² for 1.
    Power(usize),
    /// The conjugate of X times Y, as two reals.
    Cross,
}

/// The average of one product, or the work towards it.
pub struct Tally<'a, T> {
    product: Product,
    /// The frames that count.
    count: usize,
    /// The totals and then the averages, in units of 2^`unit`.
    pub values: &'a mut [f64],
    pub unit: i32,
    /// For a median, the `count` products that go to each value. It is empty for a mean.
    kept: &'a mut [T],
}

impl<T: Float> Welch<T> {
    /// Visits each channel's averages of the products, with its number. Each product is over the frames of the
    /// longest signal in it.
    pub(super) fn averages<S: Sample<T>, const SIGNALS: usize, const N: usize>(
        &self,
        signals: [Signal<'_, S>; SIGNALS],
        products: [Product; N],
        average: Average,
        mut visit: impl FnMut(usize, &[Tally<'_, T>; N]),
    ) -> Result<(), Error> {
        let (bins, counts) = (S::bins(self.fft.len), signals.map(|x| self.frame_count(x.len)));
        let most = counts.into_iter().fold(0, usize::max);
        let shapes = products.map(|product| {
            let (count, width) = match product {
                Product::Power(signal) => (counts[signal], bins),
                Product::Cross => (most, 2 * bins),
            };
            let kept = if average == Average::Median { count.saturating_mul(width) } else { 0 };
            (product, count, width, kept)
        });
        let at_once = self.at_once::<S>(most);
        let block = at_once * bins;
        let room = room_for_all([
            room_for_all([2 * block; SIGNALS]),
            SIGNALS * block,
            room_for_all(
                shapes.map(|(.., width, kept)| room_for_all([reals::<T, f64>(width), kept])),
            ),
        ]);
        self.with_reader(at_once, room, |reader, mut buffer| {
            let mut work = Work {
                reader,
                bins: [(); SIGNALS].map(|()| take_as(&mut buffer, block)),
                products: take(&mut buffer, SIGNALS * block),
                tallies: shapes.map(|(product, count, width, kept)| {
                    let (values, kept) = (take_as(&mut buffer, width), take(&mut buffer, kept));
                    Tally { product, count, values, unit: 0, kept }
                }),
            };
            for index in 0..self.channels.count() {
                let channels = signals.map(|signal| signal.channel(index));
                let is_silent = |x: &Channel<S>| x.iter().all(|x| x.parts() == [T::zero(); 2]);
                if !work.run(channels, most, false)? && !channels.iter().all(is_silent) {
                    work.run(channels, most, true)?;
                }
                visit(index, &work.tallies);
            }
            Ok(())
        })
    }
}

struct Work<'a, T: Float, S, const SIGNALS: usize, const N: usize> {
    reader: Reader<'a, T, S>,
    bins: [&'a mut [Complex<T>]; SIGNALS],
    products: &'a mut [T],
    tallies: [Tally<'a, T>; N],
}

impl<T: Float, S: Sample<T>, const SIGNALS: usize, const N: usize> Work<'_, T, S, SIGNALS, N> {
    /// Takes the averages in one trip through the channels, and says whether nothing was lost to the range.
    fn run(
        &mut self,
        channels: [Channel<'_, S>; SIGNALS],
        count: usize,
        rescales: bool,
    ) -> Result<bool, Error> {
        let welch = self.reader.welch;
        let (isa, each, mut is_sound) = (welch.fft.isa, S::bins(welch.fft.len), true);
        let at_once = if rescales { 1 } else { self.reader.at_once };
        for tally in &mut self.tallies {
            tally.values.fill(0.0);
            // In this unit, twice a median fits the type if the result does.
            tally.unit = if rescales { welch.gain.exponent + 2 } else { 0 };
        }
        for first in (0..count).step_by(at_once) {
            let mut units = [0; SIGNALS];
            for ((&channel, bins), unit) in channels.iter().zip(&mut self.bins).zip(&mut units) {
                let bins = &mut bins[..at_once.min(count - first) * each];
                *unit = self.reader.read(channel, first, rescales, bins)?;
                // A loud signal would hide from their product what a faint one has lost.
                is_sound &= SIGNALS == 1 || !is_faint(isa, bins);
            }
            for tally in self.tallies.iter_mut().filter(|tally| first < tally.count) {
                let products =
                    &mut self.products[..at_once.min(tally.count - first) * tally.values.len()];
                let unit = if let Product::Power(signal) = tally.product {
                    squared(isa, self.bins[signal], products);
                    2 * units[signal]
                } else {
                    crossed(isa, self.bins[0], self.bins[SIGNALS - 1], products);
                    units.iter().sum()
                };
                tally.add(isa, first, products, unit);
            }
        }
        for tally in &mut self.tallies {
            tally.finish();
            is_sound &= (least_power::<T>()..=f64::MAX).contains(&peak::<f64>(isa, tally.values));
        }
        Ok(is_sound)
    }
}

impl<T: Float> Tally<'_, T> {
    /// Takes the products of the frames from number `first` on, which are in units of 2^`unit`.
    fn add(&mut self, isa: Isa, first: usize, products: &mut [T], unit: i32) {
        let width = self.values.len();
        // Totals are in the unit of the loudest frame so far. A frame that leaves the range of a median's unit is
        // still on the right side of the median.
        if self.kept.is_empty() && unit != self.unit && (first == 0 || unit > self.unit) {
            Shift::by(self.unit - unit).apply::<f64>(self.values);
            self.unit = unit;
        }
        if unit != self.unit {
            Shift::by(unit - self.unit).apply::<T>(products);
        }
        if self.kept.is_empty() {
            let totals = &mut *self.values;
            return isa.vectorize(
                #[inline(always)]
                || {
                    for frame in products.chunks(width) {
                        totals.iter_mut().zip(frame).for_each(|(total, &x)| *total += widened(x));
                    }
                },
            );
        }
        for (index, kept) in self.kept.chunks_mut(self.count).enumerate() {
            let column = products[index..].iter().step_by(width);
            kept[first..].iter_mut().zip(column).for_each(|(to, &from)| *to = from);
        }
    }

    fn finish(&mut self) {
        let count = self.count;
        if self.kept.is_empty() {
            return self.values.iter_mut().for_each(|total| *total /= count as f64);
        }
        // The median of so many exponential variables, over their mean.
        let terms = (1..=(count - 1) / 2).map(|k| 1.0 / (2 * k + 1) as f64 - 1.0 / (2 * k) as f64);
        let bias = 1.0 + terms.sum::<f64>();
        for (value, products) in self.values.iter_mut().zip(self.kept.chunks_mut(count)) {
            *value = median(products) / bias;
        }
    }
}

fn median<T: Float>(numbers: &mut [T]) -> f64 {
    if numbers.iter().any(|x| x.is_nan()) {
        return f64::NAN;
    }
    let count = numbers.len();
    let (lower, &mut upper, _) =
        numbers.select_nth_unstable_by(count / 2, |&a, &b| widened(a).total_cmp(&widened(b)));
    let lower = lower.iter().copied().reduce(T::max).filter(|_| count.is_multiple_of(2));
    f64::midpoint(widened(lower.unwrap_or(upper)), widened(upper))
}

/// Fills `products` with the conjugate of each bin of `x` times that of `y`.
fn crossed<T: Float>(isa: Isa, x: &[Complex<T>], y: &[Complex<T>], products: &mut [T]) {
    let products: &mut [Complex<T>] = bytemuck::cast_slice_mut(products);
    isa.vectorize(
        #[inline(always)]
        || products.iter_mut().zip(x).zip(y).for_each(|((to, x), &y)| *to = x.conj() * y),
    );
}
