// Multiplies an array by a factor, since cuFFT never scales.

struct alignas(2 * sizeof(Real)) Pair {
    Real re, im;
};

KERNEL(THREADS)(Global<Pair> data, u64 len, Real factor) {
    const u64 index = u64(blockIdx.x) * THREADS + threadIdx.x;
    if (index < len) {
        const Pair z = data[index];
        data[index] = Pair{z.re * factor, z.im * factor};
    }
}
