//! Sharing work among threads. Results come back in order, so the pool's size changes no bit.

#[cfg(feature = "rayon")]
use {crate::simd::isa::Isa, rayon::prelude::*};

/// Waking a pool costs about as much as a few thousand logarithms.
#[cfg(feature = "rayon")]
const LEAST_SHARED_VALUES: usize = 1 << 16;

/// Whether work on this many values is worth sharing. Short inputs do not even start the pool.
#[cfg(feature = "rayon")]
fn worth_sharing(values: usize) -> bool {
    values >= LEAST_SHARED_VALUES && fourier_threads::available() > 1
}

/// Runs `share` with the cap that its jobs must apply. This thread has none meanwhile, because it
/// may take other callers' jobs while it waits.
#[cfg(feature = "rayon")]
fn lend_cap<R>(share: impl FnOnce(Isa) -> R) -> R {
    let cap = Isa::best();
    Isa::Avx512.cap(|| share(cap))
}

/// The values in a block, which is the unit of work and of checking.
pub const BLOCK: usize = 8192;

/// Applies `work` to each block of `0..len`, and passes the results to `gather` in order.
pub fn map_blocks<R: Send, E: Send>(
    len: usize,
    work: impl Fn(std::ops::Range<usize>) -> Result<R, E> + Sync,
    gather: impl FnMut(R),
) -> Result<(), E> {
    map_blocks_of(len, BLOCK, work, gather)
}

/// Likewise, in blocks of this size.
pub fn map_blocks_of<R: Send, E: Send>(
    len: usize,
    size: usize,
    work: impl Fn(std::ops::Range<usize>) -> Result<R, E> + Sync,
    mut gather: impl FnMut(R),
) -> Result<(), E> {
    let mut blocks = 0..len.div_ceil(size);
    let work = |block| work(block * size..len.min((block + 1) * size));
    #[cfg(feature = "rayon")]
    if worth_sharing(len) {
        let results: Vec<_> =
            lend_cap(|cap| blocks.into_par_iter().map(|block| cap.cap(|| work(block))).collect());
        return results.into_iter().try_for_each(|result| result.map(&mut gather));
    }
    blocks.try_for_each(|block| work(block).map(&mut gather))
}

/// Applies `work` to each chunk of `items` and the index at which it starts, and returns the
/// earliest error. An item stands for `values_per_item` values of input.
pub fn for_each_chunk<T: Send, E: Send>(
    items: &mut [T],
    values_per_item: usize,
    work: impl Fn(usize, &mut [T]) -> Result<(), E> + Sync,
) -> Result<(), E> {
    for_each_chunk_of(items, BLOCK.div_ceil(values_per_item), values_per_item, work)
}

/// Likewise, in chunks of this size.
pub fn for_each_chunk_of<T: Send, E: Send>(
    items: &mut [T],
    size: usize,
    #[cfg_attr(not(feature = "rayon"), expect(unused_variables))] values_per_item: usize,
    work: impl Fn(usize, &mut [T]) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let work = |(index, chunk)| work(index * size, chunk);
    #[cfg(feature = "rayon")]
    if worth_sharing(items.len().saturating_mul(values_per_item)) {
        return share(items.par_chunks_mut(size).enumerate(), work);
    }
    items.chunks_mut(size).enumerate().try_for_each(work)
}

/// Likewise, where each item also has a row of `len` values.
pub fn for_each_chunk_with_rows<T: Send, U: Send, E: Send>(
    items: &mut [T],
    rows: &mut [U],
    size: usize,
    len: usize,
    work: impl Fn(usize, &mut [T], &mut [U]) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let work = |(index, (items, rows))| work(index * size, items, rows);
    #[cfg(feature = "rayon")]
    if worth_sharing(rows.len()) {
        return share(
            items.par_chunks_mut(size).zip(rows.par_chunks_mut(size * len)).enumerate(),
            work,
        );
    }
    items.chunks_mut(size).zip(rows.chunks_mut(size * len)).enumerate().try_for_each(work)
}

#[cfg(feature = "rayon")]
fn share<X, E: Send>(
    jobs: impl ParallelIterator<Item = X>,
    work: impl Fn(X) -> Result<(), E> + Sync,
) -> Result<(), E> {
    lend_cap(|cap| jobs.find_map_first(|job| cap.cap(|| work(job)).err())).map_or(Ok(()), Err)
}
