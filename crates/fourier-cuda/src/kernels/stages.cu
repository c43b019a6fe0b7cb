// The kernel: a block transforms LINES lines of LEN points.
//
// An index is a number whose digits have the stages' radices, and the tile in shared memory is an
// array with a dimension for each digit. Stage s transforms along digit s, in place. That turns the
// input's most significant remaining digit into the output's least significant one, so a butterfly is
// named by its line, the bin k of the digits that are done, and the point j of the rest.
//
// Nothing is ever reordered, and one barrier separates two stages. The first stage loads straight from
// device memory and the last stores straight to it. A correlation runs the stages forward and then,
// transposed, backward, and turns round in registers.

constexpr u32 LAST = sizeof(STAGES) / sizeof(Stage) - 1;

// Calls `body` with each number below COUNT, in some thread.
template <u32 COUNT, u32 UNROLL, class Body> INLINE void share(Body body) {
#pragma unroll UNROLL
    for (u32 round = 0; round < (COUNT + THREADS - 1) / THREADS; round++) {
        const u32 index = round * THREADS + threadIdx.x;
        if (COUNT % THREADS == 0 || index < COUNT) body(round, index);
    }
}

// The offset of bin k, whose digits are those from S up to END, least significant first.
template <u32 S, u32 END> INLINE u32 bin_slot(u32 k) {
    if constexpr (S == END) return 0;
    else {
        constexpr u32 RADIX = STAGES[S].radix, STRIDE = STAGES[S].stride;
        return (S + 1 == END ? k : k % RADIX) * STRIDE + bin_slot<S + 1, END>(k / RADIX);
    }
}

// The offset of point j, whose digits are those from S on, most significant first.
template <u32 S> INLINE u32 point_slot(u32 j) {
    if constexpr (S > LAST) return 0;
    else {
        constexpr u32 REST = STAGES[S].rest, STRIDE = STAGES[S].stride;
        return j / REST * STRIDE + point_slot<S + 1>(j % REST);
    }
}

// One of PER_LINE things in each of the block's lines.
template <u32 PER_LINE, bool ACROSS> struct Site {
    u32 line, within;

    INLINE Site(u32 index)
        : line(ACROSS ? index % LINES : index / PER_LINE),
          within(ACROSS ? index / LINES : index % PER_LINE) {}

    INLINE u32 grid_line() const { return blockIdx.x * LINES + line; }
    INLINE u32 slot() const { return line * LINE_STRIDE; }
};

INLINE u32 permuted(const Arguments& args, u32 j) {
    if constexpr (PERMUTES_TILE) return args.order[j];
    else return j;
}

// Each load of a batch is in flight before the first is needed. More than 16 would spill registers.
INLINE void load_tile(const Arguments& args, Shared<Complex> tile) {
    constexpr u32 COUNT = LINES * LEN, ROUNDS = (COUNT + THREADS - 1) / THREADS;
    constexpr u32 BATCHES = (ROUNDS + 15) / 16, BATCH = (ROUNDS + BATCHES - 1) / BATCHES;
    constexpr bool EVEN = COUNT % (BATCH * THREADS) == 0;
#pragma unroll 1
    for (u32 first = 0; first < COUNT; first += BATCH * THREADS) {
        Complex v[BATCH];
        share<BATCH * THREADS, BATCH>([&](u32 round, u32 index) {
            const Site<LEN, IN.across> at(first + index);
            if (EVEN || first + index < COUNT) v[round] = load(args, at.grid_line(), at.within);
        });
        share<BATCH * THREADS, BATCH>([&](u32 round, u32 index) {
            const Site<LEN, IN.across> at(first + index);
            if (!EVEN && first + index >= COUNT) return;
            tile[at.slot() + point_slot<0>(permuted(args, at.within))] = v[round];
        });
    }
}

INLINE void store_tile(const Arguments& args, Shared<Complex> tile) {
    share<LINES * LEN, 8>([&](u32, Site<LEN, OUT.across> at) {
        const u32 k = permuted(args, at.within);
        const Complex z = tile[at.slot() + (FILTERS ? point_slot<0>(k) : bin_slot<0, LAST + 1>(k))];
        if (at.grid_line() < args.lines) store(args, at.grid_line(), at.within, z);
    });
}

// The twiddles of a stage are a table of radix − 1 rows, with a column for each k or j.
template <u32 S, u32 RADIX> INLINE void twiddle(const Arguments& args, Complex (&v)[RADIX], u32 k, u32 j) {
    constexpr u32 COLUMNS = METHOD == Method::Time ? STAGES[S].done : STAGES[S].rest;
    constexpr u32 START = STAGES[S].twiddles;
    const u32 column = METHOD == Method::Time ? k : j;
    if constexpr (COLUMNS > 1) {
#pragma unroll
        for (u32 r = 1; r < RADIX; r++) {
            const u32 index = START + (r - 1) * COLUMNS + column;
            v[r] = v[r] * root<RADIX * COLUMNS>(r * column, args.twiddles, index);
        }
    }
}

template <u32 S, bool BACKWARD, u32 RADIX>
INLINE void compute(const Arguments& args, Complex (&v)[RADIX], u32 k, u32 j) {
    constexpr u32 DONE = STAGES[S].done, REST = STAGES[S].rest, ROOTS = STAGES[S].roots;
    if constexpr (METHOD == Method::SplitRadix) {
        // From its lowest bit, j is the path from the root. Each 1 goes into a half or out of one.
        if (REST > 1 && __clz(~(j << __clz(REST - 1) % 32)) % 2) {
            split_radix<RADIX, (REST > 1), DONE, ROOTS, 2>(v, k, args.twiddles);
        } else {
            split_radix<RADIX, false, DONE, ROOTS, 2>(v, k, args.twiddles);
        }
    } else {
        constexpr bool TWIDDLE_FIRST = (METHOD == Method::Time) != BACKWARD;
        if constexpr (TWIDDLE_FIRST) twiddle<S>(args, v, k, j);
        butterfly<RADIX, ROOTS, 2>(v);
        if constexpr (!TWIDDLE_FIRST) twiddle<S>(args, v, k, j);
    }
}

// Runs this stage and all that follow it.
template <u32 S, bool BACKWARD> INLINE void stages(const Arguments& args, Shared<Complex> tile) {
    constexpr u32 RADIX = STAGES[S].radix, STRIDE = STAGES[S].stride;
    constexpr u32 DONE = STAGES[S].done, REST = STAGES[S].rest;
    constexpr bool TURNS = FILTERS && S == LAST, RETURNING = BACKWARD || TURNS;
    constexpr bool FINAL = FILTERS ? RETURNING && S == 0 : S == LAST;
    constexpr bool LOADS = S == 0 && !BACKWARD && !IN.staged, STORES = FINAL && !OUT.staged;
    constexpr bool ACROSS = LOADS ? IN.across : STORES ? OUT.across : STAGES_ACROSS;

    share<LINES * DONE * REST, (15 + RADIX) / RADIX>([&](u32, Site<DONE * REST, ACROSS> at) {
        // Neighbouring threads differ in whichever has more values.
        const u32 k = DONE >= REST ? at.within % DONE : at.within / REST;
        const u32 j = DONE >= REST ? at.within / DONE : at.within % REST;
        const u32 line = at.grid_line(), slot = at.slot() + bin_slot<0, S>(k) + point_slot<S + 1>(j);

        Complex v[RADIX];
#pragma unroll
        for (u32 r = 0; r < RADIX; r++) {
            if constexpr (LOADS) v[r] = load(args, line, j + r * REST);
            else v[r] = tile[slot + r * STRIDE];
        }
        compute<S, BACKWARD>(args, v, k, j);
        if constexpr (TURNS) {
            filter<DONE>(args, line, k, v);
            compute<S, true>(args, v, k, j);
        }
        if (STORES && line >= args.lines) return;
#pragma unroll
        for (u32 r = 0; r < RADIX; r++) {
            if constexpr (STORES) store(args, line, FILTERS ? j + r * REST : k + r * DONE, v[r]);
            else tile[slot + r * STRIDE] = v[r];
        }
    });

    if constexpr (!STORES) __syncthreads();
    if constexpr (!FINAL) stages<RETURNING ? S - 1 : S + 1, RETURNING>(args, tile);
}

KERNEL(THREADS, RESIDENT_BLOCKS)(
    Global<Complex> input, Global<Complex> output, Global<Complex> from, Global<Complex> to,
    Table<Complex> twiddles, Table<Complex> read_twiddles, Table<Complex> outer_twiddles,
    Table<Complex> chirp, Table<Complex> filter, Table<u32> order,
    u32 lines, Real input_sign, Real re_scale, Real im_scale
) {
    const Arguments args = {
        input, output, from, to, twiddles, read_twiddles, outer_twiddles, chirp, filter, order,
        lines, input_sign, {re_scale, im_scale},
    };
    const Shared<Complex> tile = shared_memory<Complex>();
    if constexpr (IN.staged) {
        load_tile(args, tile);
        __syncthreads();
    }
    stages<0, false>(args, tile);
    if constexpr (OUT.staged) store_tile(args, tile);
}
