//! Copies of short runs, for which a call of the library's would take longer than the copy does.

use crate::simd::{Vector, inlined, keep_branch, strips};

/// Copies so many runs of `width` reals, which are those steps apart. With nothing to copy from, it clears them.
///
/// # Safety
/// The runs must be readable or writable, and the two sides apart.
pub unsafe fn copy<V: Vector>(
    token: V::Token,
    from: Option<*const V::Real>,
    to: *mut V::Real,
    [count, step, to_step]: [usize; 3],
    width: usize,
) {
    // SAFETY: each strip is within its run.
    V::vectorize(
        token,
        inlined!(move || unsafe {
            let (to, count, step, to_step, width) = (to, count, step, to_step, width);
            let none = V::splat(token, num_traits::zero());
            match from {
                Some(from) if width == 1 => {
                    (0..count).for_each(|run| *to.add(run * to_step) = *from.add(run * step))
                }
                Some(from) if width == 2 => (0..count).for_each(|run| {
                    to.add(run * to_step).copy_from_nonoverlapping(from.add(run * step), 2)
                }),
                _ => {
                    for run in 0..count {
                        let to = to.add(run * to_step);
                        match from.map(|from| from.add(run * step)) {
                            Some(from) if width < V::LANES => {
                                V::load_first(token, from, width).store_first(to, width)
                            }
                            None if width < V::LANES => none.store_first(to, width),
                            from => {
                                for first in strips(width, V::LANES) {
                                    keep_branch();
                                    if let Some(from) = from {
                                        V::load(token, from.add(first))
                                    } else {
                                        none
                                    }
                                    .store(to.add(first));
                                }
                            }
                        }
                    }
                }
            }
        }),
    );
}
