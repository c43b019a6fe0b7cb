//! Sorting, for the short lists that planning makes.

use alloc::vec::Vec;

/// A stable sort, from the lowest. Each use of the library's would add 15 kB of machine code.
#[inline(never)]
pub fn sort_by_score<X>(items: &mut [X], score: &dyn Fn(&X) -> u64) {
    if items.len() <= 2 {
        if matches!(items, [a, b] if score(a) > score(b)) {
            items.swap(0, 1);
        }
        return;
    }
    let mut scores = Vec::from_iter(items.iter().map(score));
    for end in 1..items.len() {
        let place = scores[..end].partition_point(|&earlier| earlier <= scores[end]);
        for index in place..end {
            scores.swap(index, end);
            items.swap(index, end);
        }
    }
}
