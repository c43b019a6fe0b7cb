//! Every weight of the cost model. `cargo xtask fit` measures them again, and rewrites the numbers here.
//!
//! Unless it says otherwise, each is a time in sixteenths of one operation on the widest vectors.

macro_rules! weights {
    ($($(#[$doc:meta])* $name:ident = $value:literal,)*) => {
        /// The weights of the cost model.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Weights {
            $($(#[$doc])* pub $name: u64,)*
        }

        impl Weights {
            /// Those that every plan is made with.
            pub const FITTED: Self = Self { $($name: $value,)* };

            /// Each with its name.
            #[inline]
            pub fn each(&mut self) -> impl Iterator<Item = (&'static str, &mut u64)> {
                [$((stringify!($name), &mut self.$name),)*].into_iter()
            }
        }
    };
}

weights! {
    // Arithmetic and memory.
    /// An operation on 256-bit vectors, or on 128-bit ones with a fused multiply-add.
    fused_256 = 16,
    /// An operation without a fused multiply-add, where products and copies take instructions of their own.
    unfused = 14,
    /// What each load, store and shuffle of 256 bits is multiplied by, in sixteenths of one of 512.
    moves_256 = 18,
    /// The same for 128 bits.
    moves_128 = 19,
    /// Starting a kernel.
    call = 1899,
    /// Each cache line of a trip that overflows the first cache.
    first_level_miss = 29,
    /// Each line of one that overflows the second.
    second_level_miss = 221,

    // Passes down the lanes.
    /// Finding the legs and twiddles of one butterfly.
    site = 285,
    /// Loading and storing one of its legs.
    leg = 5,
    /// Twiddling one.
    leg_twiddle = 189,
    /// Each register that a butterfly lacks.
    spill = 17,
    /// Each leg that overflows a set of the cache.
    eviction = 95,
    /// Starting a pass that leaves its outputs in order.
    pass_in_order = 1086,
    /// Starting any other.
    pass = 2607,
    /// Each input and output of a prime's defining sum.
    sum_term = 29,
    /// Folding and storing each of its legs.
    sum_leg = 218,
    /// Twiddling one.
    sum_twiddle = 85,
    /// Each slot's product with a convolution's spectrum.
    convolution_slot = 233,
    /// Clearing a slot of its padding.
    zero_slot = 56,
    /// Twiddling a leg of Rader's algorithm, which takes a pass of its own.
    rader_twiddle = 494,
    /// Both products of a slot with Bluestein's chirp.
    chirp_slot = 1212,

    // Many rows.
    /// The way to a call's tiles and their scratch.
    tiles_start = 2160,
    /// Starting on a tile. The rows in one lane share this, and the starting of each pass.
    tile = 4188,
    /// Moving a slot between rows and a tile, without its shuffles.
    transposed_slot = 121,
    /// One shuffle of a transposed square.
    shuffle = 19,
    /// Moving a row that is shorter than a vector to a tile and back.
    short_row = 485,
    /// The trips of a tile and its rows through the cache, in sixteenths of the tile.
    tile_misses = 28,
    /// The real step, for each slot of a tile.
    mirror_slot = 45,
    /// What an odd real line takes of a complex one's passes, in sixteenths.
    odd_real_share = 13,
    /// Both steps of a cosine transform, for each real of a lane.
    turned_real = 59,
    /// Starting on rows that are one butterfly each.
    butterflies_start = 99,
    /// Gathering and storing one element of a vector of those.
    butterflies_leg = 43,
    /// Each segment of it.
    butterflies_segment = 51,
    /// Starting on one such row alone.
    butterfly_row = 115,
    /// Starting on rows that go several to a vector.
    groups_start = 895,
    /// Likewise if they have gaps. Most such calls are in place, and wait for the last one to store part of a vector.
    spaced_groups_start = 1054,
    /// Loading and storing a vector of those.
    group = 118,
    /// Each of its terms.
    group_term = 42,

    // Columns.
    /// Each slot that a first pass reads from the caller's lines.
    read_slot = 7,
    /// Each that a last pass writes there.
    written_slot = 6,
    /// Each that a mover carries between those lines and a tile.
    moved_slot = 398,
    /// Each leg of a first pass, beyond the ways of the cache.
    crowded_read = 10,
    /// Likewise of a last pass.
    crowded_write = 280,
    /// What either gains, where the legs are whole pages apart.
    column_eviction = 280,
    /// Each slot of a strip that the columns do not fill.
    partial_slot = 92,
    /// Each slot of a panel that is wider than a strip.
    panel_slot = 71,
    /// Starting on a strip of columns.
    strip = 190,
    /// Each product of a strip of columns with their matrix.
    column_product = 18,
    /// Loading and storing each of their elements.
    column_real = 300,

    // One row in tiles.
    /// Each slot of a finish, for each bit of the number of lanes.
    finish_level = 66,
    /// Looking a slot up in a list.
    listed_slot = 287,
    /// What a real row's finish adds for each slot.
    real_finish_slot = 59,
    /// Twiddling and storing a slot between the halves of a four-step transform.
    square_slot = 407,
    /// Starting the steps of one.
    four_step = 11565,
    /// Its trips through the row, in sixteenths, which the processor does not fetch ahead.
    strided_trips = 24,

    // Codelets.
    /// Starting a complex row.
    codelet = 61,
    /// Starting a real row.
    real_codelet = 142,
    /// Loading and twiddling each vector of an interleaved row.
    codelet_line = 38,
    /// Storing each vector of its squares.
    codelet_column = 59,
    /// The real step, for each of its vectors.
    codelet_real = 48,
    /// What a split codelet takes of the same work in a tile, in sixteenths.
    split_codelet = 21,

    // Interleaved rows.
    /// Each leg of a butterfly down the columns, with its twiddle.
    down_leg = 60,
    /// Starting a pass of those.
    down_pass = 228,
    /// Each leg of a butterfly along the lines.
    across_leg = 19,
    /// Each segment that it is gathered from.
    across_segment = 8,
    /// Starting a row, and its last pass.
    interleaved_row = 2125,
    /// Its trips through the row, the tile and the twiddles, in sixteenths of the row.
    interleaved_misses = 40,
    /// Parting, twiddling and putting in order each vector of an odd row of reals.
    parted_vector = 565,
    /// Starting those steps.
    parted_row = 1081,
    /// Folding and storing each pair of a line whose length is a large prime.
    prime_pair = 288,
    /// Each pair's term in a vector of its outputs.
    prime_term = 257,
    /// Finishing such a vector.
    prime_vector = 618,

    // Dense rows.
    /// Starting a row.
    dense_row = 192,
    /// Likewise if it is folded.
    folded_row = 159,
    /// Likewise if it is complex.
    paired_row = 376,
    /// Putting an input in every lane.
    dense_term = 25,
    /// Likewise for a sum or a difference of two.
    folded_term = 10,
    /// Likewise for either of those, of complex numbers.
    paired_term = 45,
    /// Each vector of a term's weights.
    dense_product = 24,
    /// Likewise, of complex numbers.
    paired_product = 18,
    /// Storing a vector of sums.
    dense_store = 97,
    /// Likewise, with its mirror image.
    unfolded_store = 134,
    /// Likewise, of complex numbers.
    paired_store = 299,
    /// The least that a term takes, where each waits for the last.
    dense_wait = 56,
    /// Starting a row that has no loop.
    unrolled_row = 9,
    /// Each of its products.
    unrolled_product = 17,
    /// Storing a vector as two halves that overlap.
    halved_store = 82,
    /// Storing part of a vector, in pieces.
    narrow_store = 97,

    // Steps along a row.
    /// A product with each vector of complex numbers.
    pointwise_slot = 653,
    /// The real step, for each two such vectors.
    mirror_pair = 651,
    /// Starting that step, and the bins at its ends.
    mirrored_row = 3648,
    /// Copying a vector of an odd real row to complex numbers, and its bins back.
    widened_slot = 599,
    /// Starting those copies.
    widened_row = 1976,
    /// Both steps of a cosine row, for each vector.
    turned_strip = 65,
    /// The same for each real that is taken alone.
    turned_single = 79,
    /// Starting those steps.
    turned_row = 8124,
    /// Both permutations of Rader's algorithm, for each point.
    rader_point = 238,
    /// Their trips through the row, in sixteenths.
    rader_misses = 402,
    /// Starting the steps of a convolution.
    convolved_row = 4679,
    /// Moving each slot of the columns of one that is a matrix.
    cyclic_slot = 156,

    // The problems that are timed do not bear on the weights from here on, which are estimates.
    /// Starting to copy a short row, and back.
    copied_row = 640,
    /// Each of its vectors.
    copied_vector = 128,

    // Rough guesses, which pick the lengths that are worth planning.
    /// A slot's share of one radix-2 stage.
    guessed_level = 144,
    /// What that gains in vectors that a row does not fill.
    guessed_narrow_level = 80,
    /// A point's share of a prime's convolution, for each of its bits.
    guessed_rader_level = 384,
    /// The product, the copy and the two mirror steps of each slot of a block of a sequence.
    sequence_slot = 768,
    /// Starting on such a block.
    sequence_block = 2880,
    /// Starting on a row of a block.
    block_row = 2880,
    /// Copying and multiplying each slot of a block of an array.
    block_slot = 768,
    /// Starting on such a block.
    block = 19200,

    // Making tables.
    /// Making one twiddle.
    root = 384,
    /// Making one of a finish, from two others.
    lane_root = 64,
    /// Making one entry of a list or a matrix.
    index = 128,
    /// The allocations and series that any set of tables starts with.
    table = 32000,
    /// All those of a typical row.
    row_tables = 640000,
}
