// The second launch: one block merges the partial results of the first.

KERNEL(THREADS)(Table<Partial> partials, u32 count, Global<Partial> result) {
    Partial mine;
    for (u32 i = threadIdx.x; i < count; i += THREADS) mine.merge(partials[i]);
    store_merged(mine, result);
}
