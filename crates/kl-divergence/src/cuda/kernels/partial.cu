// What a thread, a block or the whole grid has found. `Reduction::decode` reads it as 64-bit words.

// The number high + low, and the sum of the squares of its parts.
struct Total {
    double high, low, squares;

    INLINE void add(double term) {
        const double sum = high + term, taken = sum - high;
        low += (high - (sum - taken)) + (term - taken);
        high = sum;
    }
};

struct Partial {
    Total totals[N] = {};
    u64 bad = ~0ull;  // For the first bad weight: twice its index, plus its argument.
    double bad_value = 0;

    INLINE void blame(u64 place, double value) {
        if (place < bad) bad = place, bad_value = value;
    }

    INLINE void merge(const Partial& other) {
#pragma unroll
        for (u32 i = 0; i < N; i++) {
            totals[i].add(other.totals[i].high);
            totals[i].low += other.totals[i].low;
            totals[i].squares += other.totals[i].squares;
        }
        blame(other.bad, other.bad_value);
    }
};

// Merges the block's threads in a fixed tree, so that no timing changes a bit of the result.
INLINE void store_merged(Partial mine, Global<Partial> output) {
    const Shared<Partial> tile = shared_memory<Partial>();
    const u32 thread = threadIdx.x;
    for (u32 half = THREADS / 2; half > 0; half /= 2) {
        // Each round has slots of its own, so one barrier is enough.
        if (thread >= half && thread < 2 * half) tile[thread] = mine;
        __syncthreads();
        if (thread < half) mine.merge(tile[thread + half]);
    }
    if (thread == 0) output[blockIdx.x] = mine;
}
