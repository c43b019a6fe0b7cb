//! Copying one channel out of a slice that has several, and back.

/// Fills `row` with every `step`th element of `spaced`.
pub fn gather<X: Copy>(spaced: &[X], step: usize, row: &mut [X]) {
    match (step, row) {
        (1, row) => row.copy_from_slice(&spaced[..row.len()]),
        // Stereo and complex samples are common, and a step that is known is vectorised.
        (2, [row @ .., last]) => {
            *last = spaced[2 * row.len()];
            row.iter_mut().zip(spaced.as_chunks::<2>().0).for_each(|(x, pair)| *x = pair[0]);
        }
        (_, row) => row.iter_mut().zip(spaced.chunks(step)).for_each(|(x, all)| *x = all[0]),
    }
}

/// Undoes [`gather`].
pub fn scatter<X: Copy>(row: &[X], spaced: &mut [X], step: usize) {
    if step == 1 {
        spaced[..row.len()].copy_from_slice(row);
    } else {
        row.iter().enumerate().for_each(|(j, &x)| spaced[j * step] = x);
    }
}
