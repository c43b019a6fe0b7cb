// The vocabulary of a plan. Its constants follow this file, and the rest of the kernel follows them.

// Where a stage's twiddles go: before its butterflies, after them, or inside them.
enum class Method { Time, Frequency, SplitRadix };

// How an awkward length becomes a correlation of a smooth one.
enum class Wrap { None, Rader, Bluestein };

// What a kernel reads or writes. `Chirp` is Bluestein's filter, for a tier that keeps no tables.
enum class Memory { Signal, Scratch, Chirp };

// A block's way in or out.
struct Port {
    Memory memory;
    bool across;  // Neighbouring threads take neighbouring lines, not neighbouring points.
    bool staged;  // The points pass through shared memory, so that the accesses coalesce.
};

// A transform along one digit of the index.
struct Stage {
    u32 radix;
    u32 done, rest;  // The products of the earlier radices, and of the later ones.
    u32 stride;      // The distance between this digit's points in shared memory.
    u32 twiddles;    // The start of its part of the twiddle table.
    u32 roots;       // The start of the (2·radix)th roots in CONSTANT_ROOTS.
};

// A pass of Stockham's algorithm over rows of `len` points. It transforms lines of `radix` evenly
// spaced points, and so makes transforms of length done·radix from those of length `done`.
struct Pass {
    u32 len, radix, done;
};
