//! Moves the bins of real transforms between packed rows and lines that keep them as n reals.

use core::slice::from_raw_parts_mut;

use num_complex::Complex;

use super::lines::Lines;
use crate::base::{Packing, Real};

/// Fills a row of n/2 + 1 bins from each line if it `packs`, which a Hartley line is never asked to. Otherwise it fills
/// the lines from the rows.
///
/// # Safety
/// The rows must be writable, and apart from the lines. Those must be of reals, and be readable if it `packs` and
/// otherwise writable.
pub unsafe fn move_bins<T: Real>(
    packing: Packing,
    lines: &Lines<'_, T>,
    rows: *mut T,
    packs: bool,
) {
    let row_len = lines.len / 2 + 1;
    for index in 0..lines.count {
        // SAFETY: these are one of the lines, and its row.
        unsafe {
            let line = lines.first.re.offset(index as isize * lines.lane_step);
            let bins = from_raw_parts_mut(rows.cast::<Complex<T>>().add(index * row_len), row_len);
            // A constant step lets the usual case be vectorised.
            match lines.step {
                1 => one_line(packing, (line, lines.len, 1), bins, packs),
                step => one_line(packing, (line, lines.len, step), bins, packs),
            }
        }
    }
}

#[inline(always)]
unsafe fn one_line<T: Real>(
    packing: Packing,
    (line, len, step): (*mut T, usize, isize),
    bins: &mut [Complex<T>],
    packs: bool,
) {
    let at = |place: usize| line.wrapping_offset(place as isize * step);
    // The first bin, and any at half the rate, are real.
    let (ends, pairs) = ([0, len / 2].into_iter().take(2 - len % 2), 1..len.div_ceil(2));
    // SAFETY: each place is below the length of the line.
    unsafe {
        match packs {
            true => ends.for_each(|k| bins[k] = Complex::new(*at(k), T::zero())),
            false => ends.for_each(|k| *at(k) = bins[k].re),
        }
        let pairs =
            bins[pairs.clone()].iter_mut().zip(pairs).map(|(bin, k)| (bin, at(k), at(len - k)));
        match packing {
            _ if packs => pairs.for_each(|(bin, low, high)| *bin = Complex::new(*low, *high)),
            Packing::Halfcomplex => {
                pairs.for_each(|(bin, low, high)| (*low, *high) = (bin.re, bin.im))
            }
            Packing::Hartley => pairs
                .for_each(|(bin, low, high)| (*low, *high) = (bin.re - bin.im, bin.re + bin.im)),
        }
    }
}
