//! Sharing work among threads. Results come back in order, so the pool's size changes no bit.

#[cfg(feature = "rayon")]
use {crate::simd::isa::Isa, rayon::prelude::*, std::sync::Mutex};

/// Waking a pool costs about as much as a few thousand logarithms.
#[cfg(feature = "rayon")]
const LEAST_SHARED_VALUES: usize = 1 << 16;

/// Whether work on this many values is worth sharing. Short inputs do not even start the pool.
#[cfg(feature = "rayon")]
fn worth_sharing(values: usize) -> bool {
    values >= LEAST_SHARED_VALUES && fourier_threads::available() > 1
}

/// The values in a block, which is the unit of work and of checking.
pub const BLOCK: usize = 8192;

/// Applies `work` to each block of `0..len`, and passes the results to `gather` in order.
pub fn map_blocks<R: Send, E: Send>(
    len: usize,
    work: impl Fn(std::ops::Range<usize>) -> Result<R, E> + Sync,
    mut gather: impl FnMut(R),
) -> Result<(), E> {
    map_blocks_of(len, BLOCK, &work, &mut gather)
}

/// Likewise, in blocks of this size. It is compiled once for each type of result.
pub fn map_blocks_of<R: Send, E: Send>(
    len: usize,
    size: usize,
    work: &(dyn Fn(std::ops::Range<usize>) -> Result<R, E> + Sync),
    mut gather: &mut dyn FnMut(R),
) -> Result<(), E> {
    let mut blocks = 0..len.div_ceil(size);
    let work = |block| work(block * size..len.min((block + 1) * size));
    #[cfg(feature = "rayon")]
    if worth_sharing(len) {
        return share(blocks, work).try_for_each(|result| result.map(&mut gather));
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
        return share(items.chunks_mut(size).enumerate(), work).collect();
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
    let is_shared = worth_sharing(rows.len());
    let mut chunks = items.chunks_mut(size).zip(rows.chunks_mut(size * len)).enumerate();
    #[cfg(feature = "rayon")]
    if is_shared {
        return share(chunks, work).collect();
    }
    chunks.try_for_each(work)
}

/// Does every job on the pool, and gives their results in order.
#[cfg(feature = "rayon")]
#[inline(never)]
fn share<X: Send, R: Send>(
    jobs: impl Iterator<Item = X>,
    work: impl Fn(X) -> R + Sync,
) -> impl Iterator<Item = R> {
    let slots = Vec::from_iter(jobs.map(|job| Mutex::new((Some(job), None))));
    each_index(slots.len(), &|index| {
        let (job, result) = &mut *slots[index].lock().expect("only this job has it");
        *result = job.take().map(&work);
    });
    slots
        .into_iter()
        .map(|slot| slot.into_inner().ok().and_then(|slot| slot.1).expect("it was done"))
}

/// The work is `dyn`, so that rayon is compiled once, and not for each kind.
#[cfg(feature = "rayon")]
fn each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    // The jobs apply this thread's cap. It has none meanwhile, because it may take other callers' jobs while it waits.
    let cap = Isa::best();
    Isa::Avx512.cap(|| (0..count).into_par_iter().for_each(|index| cap.cap(|| work(index))));
}
