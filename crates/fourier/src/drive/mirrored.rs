//! One row of reals, by way of a complex transform: of half the length, if the length is even.

use num_complex::Complex;

use super::{Data, RecipeRow, Workspace, padded};
use crate::base::{Aligned, Buffers, Direction, NoMemory, as_pairs, as_pairs_mut};
use crate::kernels::{Ends, Kernels, Precision, select};
use crate::plan::RowRecipe;
use crate::problem::{Extent, Line};
use crate::tables::real::{correction, mirror_twiddles};

pub struct MirroredRow<T: 'static> {
    len: usize,
    inner: RecipeRow<T>,
    kernels: &'static dyn Kernels<T>,
    /// For each k between 0 and `len / 4`, if the length is even.
    twiddles: Aligned<Complex<T>>,
}

impl<T: Precision> MirroredRow<T> {
    pub fn new(
        len: usize,
        recipe: &RowRecipe,
        kernels: &'static dyn Kernels<T>,
    ) -> Result<Self, NoMemory> {
        let mut twiddles = Aligned::default();
        if len.is_multiple_of(2) {
            twiddles = Aligned::zeros((len / 2 - 1) / 2)?;
            twiddles.iter_mut().zip(mirror_twiddles(len).skip(1)).for_each(|(to, u)| *to = u);
        }
        Ok(Self { len, inner: RecipeRow::new(recipe, select)?, kernels, twiddles })
    }

    pub fn scratch_len(&self) -> usize {
        self.inner.scratch_len() + if self.len.is_multiple_of(2) { 0 } else { padded(2 * self.len) }
    }

    /// In place, the row has the room of the bins.
    pub fn run(&self, row: Data<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        let ends = ends.times(correction(Line {
            len: self.len,
            real: Some(ends.direction()),
            cosine: None,
        }));
        match (self.len.is_multiple_of(2), ends.direction()) {
            (true, Direction::Forward) => self.even_forward(row, ends, work),
            (true, Direction::Inverse) => self.even_inverse(row, ends, work),
            (false, Direction::Forward) => self.odd_forward(row, ends, work),
            (false, Direction::Inverse) => self.odd_inverse(row, ends, work),
        }
    }

    fn even_forward(&self, row: Data<'_, T>, ends: Ends<T>, mut work: Workspace<'_, T>) {
        let (half, nyquist) = row.output.split_at_mut(self.len);
        self.inner.run(
            Data { separate_input: row.separate_input, output: half },
            ends,
            work.reborrow(),
        );
        let [re, im] = [half[0], half[1]].map(|part| part + part);
        (half[0], half[1], nyquist[0], nyquist[1]) = (re + im, T::zero(), re - im, T::zero());
        self.mirror(Data::in_place(&mut half[2..]), Direction::Forward, work);
    }

    fn even_inverse(&self, row: Data<'_, T>, ends: Ends<T>, mut work: Workspace<'_, T>) {
        let [dc, nyquist] = [0, self.len].map(|bin| row.input()[bin]);
        let separate_input = row.separate_input.map(|bins| &bins[2..self.len]);
        let output = &mut row.output[..self.len];
        (output[0], output[1]) = (dc + nyquist, dc - nyquist);
        self.mirror(
            Data { separate_input, output: &mut output[2..] },
            Direction::Inverse,
            work.reborrow(),
        );
        self.inner.run(Data::in_place(output), ends, work);
    }

    /// The step of `kernels/passes/mirror.rs`, on the bins between the first and the last.
    fn mirror(&self, bins: Data<'_, T>, mirror: Direction, mut work: Workspace<'_, T>) {
        let reals = |bins| Extent::PAIR * bins;
        let (low, rest) = bins.split_at(reals(self.twiddles.len()));
        let (middle, high) = rest.split_at(reals(usize::from(self.len.is_multiple_of(4))));
        if let &[re, im] = middle.input() {
            middle.output.copy_from_slice(&[re + re, -(im + im)]);
        }
        if work.helpers.is_none() {
            return self.kernels.mirror(
                [low.into_pairs(), high.into_pairs()],
                &self.twiddles,
                mirror,
            );
        }
        let (count, mut high) = (work.per_piece(4), Some(high));
        let pieces = low.chunks(reals(count)).zip(self.twiddles.chunks(count));
        let pieces = pieces.map_while(|(low, twiddles)| {
            let left = high.as_ref()?.output.len() / 2 - twiddles.len();
            let (rest, last) = high.take()?.split_at(reals(left));
            high = Some(rest);
            Some(([low.into_pairs(), last.into_pairs()], twiddles))
        });
        work.share(0, pieces, |(halves, twiddles), _| {
            self.kernels.mirror(halves, twiddles, mirror);
        });
    }

    fn odd_forward(&self, data: Data<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        let (row, work) = work.take_row(self.len);
        self.kernels.widen(&data.input()[..self.len], row);
        self.inner.run(Buffers::InPlace(row).into(), ends, work);
        row[0].im = T::zero();
        as_pairs_mut(data.output).copy_from_slice(&row[..=self.len / 2]);
    }

    /// The real part of the transform of the bins alone, where each but the first stands for two.
    fn odd_inverse(&self, data: Data<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        let (row, work) = work.take_row(self.len);
        let (bins, conjugates) = row.split_at_mut(self.len / 2 + 1);
        bins.copy_from_slice(as_pairs(data.input()));
        bins[0] = (data.input()[0] / (T::one() + T::one())).into();
        conjugates.fill(Complex::default());
        self.inner.run(Buffers::InPlace(row).into(), ends, work);
        self.kernels.real_parts(row, &mut data.output[..self.len]);
    }
}
