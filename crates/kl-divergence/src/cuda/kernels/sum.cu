// The first launch: reads each of M arguments once, checks it, and makes N sums of `Terms`.
//
// A block takes every `blocks`th stretch of RUN·THREADS values. A thread adds its RUN terms plainly,
// unless the sum is EXACT, and each such run goes into a compensated sum.

INLINE bool is_weight(Work x) { return x >= 0 && x < infinity(); }

// Left to itself, the compiler would spill registers to fit more than two blocks.
KERNEL(THREADS, 2)(
    Table<Real> first, Table<Real> second, u64 len, u32 blocks, Global<Partial> partials,
    double p_exponent, double p_shift, double p_high, double p_low, double p_reciprocal,
    double q_exponent, double q_shift, double q_high, double q_low, double q_reciprocal, double ln_ratio
) {
    const Scales scales = {
        {p_exponent, p_shift, p_high, p_low, p_reciprocal},
        {q_exponent, q_shift, q_high, q_low, q_reciprocal},
        ln_ratio,
    };
    constexpr u64 STRETCH = RUN * THREADS;
    Partial mine;
    for (u64 start = blockIdx.x * STRETCH + threadIdx.x; start < len; start += blocks * STRETCH) {
        // Every load is in flight before the first is needed. Past the end, weights are 0.
        const u32 left = len - start < STRETCH ? len - start : STRETCH;
        Real w[RUN], v[RUN];
#pragma unroll
        for (u32 r = 0; r < RUN; r++) {
            w[r] = r * THREADS < left ? first[start + r * THREADS] : 0;
            v[r] = M == 1 ? w[r] : r * THREADS < left ? second[start + r * THREADS] : 0;
        }

        Work run[N] = {};
        bool sound = true;
#pragma unroll
        for (u32 r = 0; r < RUN; r++) {
            sound &= is_weight(w[r]) & is_weight(v[r]);
            Work terms[N];
            Terms::terms(w[r], v[r], scales, terms);
#pragma unroll
            for (u32 i = 0; i < N; i++) {
                if constexpr (EXACT) mine.totals[i].add(terms[i]);
                else run[i] += terms[i];
            }
        }
#pragma unroll
        for (u32 i = 0; i < N; i++) {
            mine.totals[i].add(run[i]);
            mine.totals[i].squares += double(run[i]) * run[i];
        }

        for (u64 at = start; !sound && at < start + left; at += THREADS) {
            if (!is_weight(first[at])) mine.blame(2 * at, first[at]);
            if (!is_weight(second[at])) mine.blame(2 * at + 1, second[at]);
        }
    }
    store_merged(mine, partials);
}
