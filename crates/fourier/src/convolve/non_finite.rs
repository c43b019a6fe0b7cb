//! Confines a NaN or an infinity to the outputs whose sums it is in.
//!
//! A transform spreads such a *bad* number over its whole block. So when a transform's outputs are not all
//! finite, the convolution is done again with zeros for the bad numbers, and the outputs that they reach are
//! set to NaN. Nothing here depends on how the convolution is done.
//!
//! The samples in one output's sum make a box in the signal, and its taps make a box in the kernel. Whether a
//! box holds a bad number can be found one axis at a time, by sliding a window along a mask. That takes linear
//! time, however many bad numbers there are.

use num_traits::Float as _;

use super::axis::{ConvolvedAxis, sizes};
use super::{Sample, range};

fn is_bad<S: Sample>(sample: &S) -> bool {
    !range::is_finite(core::slice::from_ref(sample))
}

pub fn finite_or_zero<S: Sample>(sample: &S) -> S {
    if is_bad(sample) { S::default() } else { *sample }
}

/// For two masks, each with a byte for every element of the largest array.
pub fn mask_bytes(axes: &[ConvolvedAxis]) -> usize {
    sizes(axes).into_iter().fold(0, usize::max).saturating_mul(2)
}

/// Sets to NaN each output whose sum has a bad number of the signal or of the kernel.
pub fn mark<S: Sample>(
    axes: &[ConvolvedAxis],
    operands: [&[S]; 2],
    output: &mut [S],
    masks: &mut [u8],
) {
    for (array, operand) in operands.into_iter().enumerate() {
        if range::is_finite(operand) {
            continue;
        }
        masks.iter_mut().zip(operand).for_each(|(flag, sample)| *flag = is_bad(sample).into());
        let parts = (S::FOURIER_PARTS.of_mut)(output).chunks_mut(S::FOURIER_PARTS.element.reals());
        for (parts, _) in parts.zip(spread(axes, array, masks)).filter(|&(_, &flag)| flag != 0) {
            parts.fill(S::FourierPart::nan());
        }
    }
}

/// Turns the mask at the start of `masks`, which is of the signal or the kernel, into that of the output.
fn spread<'a>(axes: &[ConvolvedAxis], array: usize, masks: &'a mut [u8]) -> &'a [u8] {
    let (mut from, mut to) = masks.split_at_mut(masks.len() / 2);
    // The axes that shrink go first, so that no mask is larger than both the first and the last.
    let turn = |index: usize| (axes[index].lens[2] > axes[index].lens[array], index);
    let in_turn = [false, true]
        .into_iter()
        .flat_map(|grows| (0..axes.len()).filter(move |&index| turn(index).0 == grows));
    for index in in_turn {
        let axis = &axes[index];
        let [len, outputs] = [axis.lens[array], axis.lens[2]];
        let width = if axis.is_paired && len > 1 { 1 } else { axis.lens[1 - array] };
        let len_so_far =
            |other: usize| axes[other].lens[if turn(other) < turn(index) { 2 } else { array }];
        let [outer, step] = [0..index, index + 1..axes.len()]
            .map(|others| others.map(len_so_far).product::<usize>());
        for (slab, offset) in
            (0..outer).flat_map(|slab| (0..step).map(move |offset| (slab, offset)))
        {
            let line = &from[slab * len * step + offset..];
            let flags = &mut to[slab * outputs * step + offset..];
            // The window of the output at place p of the full convolution is the `width` indices up to p.
            let (mut read, mut spoiled_until) = (0, 0);
            for (output, place) in (axis.first..axis.first + outputs).enumerate() {
                while read < len.min(place + 1) {
                    if line[read * step] != 0 {
                        spoiled_until = read + width;
                    }
                    read += 1;
                }
                flags[output * step] = (place < spoiled_until).into();
            }
        }
        core::mem::swap(&mut from, &mut to);
    }
    from
}
