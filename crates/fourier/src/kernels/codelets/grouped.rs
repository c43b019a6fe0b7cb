//! Rows that fit a vector, times their matrix, with as many to each vector as fit.
//!
//! Each term looks up, for every output, one of the inputs of its own row, and adds that times a weight. So rows never
//! affect one another, and one kernel serves every kind of transform.

use alloc::sync::Arc;

use bytemuck::cast_slice_mut;

use crate::base::{Aligned, NoMemory, Real};
use crate::kernels::butterflies::with_radix;
use crate::kernels::rows::{Context, RowFn};
use crate::kernels::{Ends, Kernels, RowKernel};
use crate::simd::{Vector, VectorSet, inlined, unroll};

/// Each keeps two registers. Only some vectors can look their lanes up.
pub const fn most_grouped_terms(isa: VectorSet) -> usize {
    match isa {
        VectorSet::Avx512 => 8,
        VectorSet::Avx2 => 4,
        _ => 0,
    }
}

/// The tables of one direction.
pub struct Groups<T> {
    /// Each term's places and weights: for packed rows, and then for rows that have the room of their longer side.
    tables: Aligned<T>,
    terms: usize,
    /// In a row of the input, and of the output.
    reals: [usize; 2],
    /// The rows in a vector, and those that a whole vector may reach into.
    rows: usize,
    reach: usize,
}

impl<T: Real> Groups<T> {
    /// `weight` is that of an input in an output. Panics unless a row fits a vector, and each output has at most so many
    /// terms that are not zero.
    pub fn new(
        reals: [usize; 2],
        terms: usize,
        lanes: usize,
        weight: &dyn Fn(usize, usize) -> T,
    ) -> Result<Self, NoMemory> {
        let ([inputs, outputs], words) = (reals, size_of::<T>() / 4);
        let (room, mut tables) = (inputs.max(outputs), Aligned::zeros(4 * terms * lanes)?);
        assert!(room <= lanes);
        for (table, [from, to]) in tables.chunks_mut(2 * terms * lanes).zip([reals, [room; 2]]) {
            for output in 0..outputs {
                let mut counted = (0..inputs).filter(|&input| !weight(input, output).is_zero());
                for term in table.chunks_mut(2 * lanes) {
                    let (input, weight) = counted
                        .next()
                        .map_or((0, T::zero()), |input| (input, weight(input, output)));
                    for row in 0..lanes / room {
                        let (lane, place) = (row * to + output, row * from + input);
                        term[lanes + lane] = weight;
                        let places = cast_slice_mut::<T, u32>(&mut term[lane..=lane]);
                        places
                            .iter_mut()
                            .zip(place * words..)
                            .for_each(|(word, place)| *word = place as u32);
                    }
                }
                assert!(counted.next().is_none());
            }
        }
        Ok(Self {
            tables,
            terms,
            reals,
            rows: lanes / room,
            reach: lanes.div_ceil(inputs.min(outputs)),
        })
    }
}

/// Takes the tables of each direction. Panics unless they are for these vectors.
pub fn grouped_rows<T: Real>(kernels: &dyn Kernels<T>, groups: [Groups<T>; 2]) -> RowKernel<T> {
    let reals = groups[0].reals;
    let run = [0, 1].map(|way| {
        let own = &groups[way];
        assert!(
            own.reals == [reals[way], reals[1 - way]]
                && own.tables.len() == 4 * own.terms * kernels.lanes()
        );
        kernels.grouped(own.terms)
    });
    // SAFETY: the tables were just checked.
    unsafe {
        RowKernel::new(run, reals, Arc::new(groups), |groups, way| &raw const groups[way as usize])
    }
}

pub fn kernel<V: Vector, const L: usize>(token: V::Token, terms: usize) -> RowFn<V::Real> {
    with_radix!(token, N = terms, in [2, 3, 4, 5, 6, 8], if N <= most_grouped_terms(V::SET) => rows::<V, L, N>(token))
}

#[inline(always)]
fn rows<V: Vector, const L: usize, const TERMS: usize>(token: V::Token) -> RowFn<V::Real> {
    // SAFETY: a whole vector is taken only where the rows that are left cover it, with no gap that is not theirs. It may
    // spoil the next group, which has been read by then, and is written later.
    inlined!(let kernel = move |context: &Context<V::Real>, mut from: *const V::Real, mut to: *mut V::Real, mut left: usize, ends: Ends<V::Real>| unsafe {
        let &Groups { ref tables, reals: [inputs, outputs], rows, reach, .. } = &*context.tables::<Groups<V::Real>>();
        let [input_step, output_step] = context.distances;
        let is_packed = [input_step, output_step] == [inputs as isize, outputs as isize];
        let is_padded = from == to && input_step == output_step && input_step == inputs.max(outputs) as isize;
        let (rows, reach) = if is_packed || is_padded { (rows, reach) } else { (1, usize::MAX / 2) };
        let table = tables.as_ptr().add(usize::from(is_padded) * 2 * TERMS * L);
        let scale = V::splat(token, ends.scale);
        let mut terms = [(scale, scale); TERMS];
        unroll!(term in 0..TERMS => terms[term] = (V::load(token, table.add(2 * term * L)), V::load(token, table.add((2 * term + 1) * L)) * scale));
        inlined!(let transformed = |x: V| {
            let mut sums = [x; 2];
            unroll!(term in 0..TERMS => {
                let (input, weights, set) = (x.looked_up(terms[term].0), terms[term].1, if TERMS > 3 { term % 2 } else { 0 });
                sums[set] = if term == set { input * weights } else { input.mul_add(weights, sums[set]) };
            });
            if TERMS > 3 { sums[0] + sums[1] } else { sums[0] }
        });
        // In place, the next call would have to wait for a store of part of a vector.
        let is_full = is_padded && rows * input_step as usize == L;
        inlined!(let load = |from, left: usize| match is_full && left >= rows {
            true => V::load(token, from),
            false => V::load_first(token, from, (left.min(rows) - 1) * input_step as usize + inputs),
        });
        let mut x = load(from, left);
        while left >= rows + reach {
            let y = transformed(x);
            from = from.offset(rows as isize * input_step);
            x = V::load(token, from);
            y.store(to);
            (to, left) = (to.offset(rows as isize * output_step), left - rows);
        }
        loop {
            let (y, count) = (transformed(x), left.min(rows));
            left -= count;
            if left > 0 {
                from = from.offset(rows as isize * input_step);
                x = load(from, left);
            }
            match is_full && count == rows {
                true => y.store(to),
                false => y.store_first(to, (count - 1) * output_step as usize + outputs),
            }
            if left == 0 {
                return;
            }
            to = to.offset(rows as isize * output_step);
        }
    });
    RowFn::new::<V>(token, kernel)
}
