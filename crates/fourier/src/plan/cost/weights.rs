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
    fused_256 = 17,
    /// An operation without a fused multiply-add, where products and copies take instructions of their own.
    unfused = 18,
    /// What each load, store and shuffle of 256 bits is multiplied by, in sixteenths of one of 512.
    moves_256 = 18,
    /// The same for 128 bits.
    moves_128 = 20,
    /// Starting a kernel.
    call = 2458,
    /// Each cache line of a trip that overflows the first cache.
    first_level_miss = 20,
    /// Each line of one that overflows the second.
    second_level_miss = 353,

    // Passes down the lanes.
    /// Finding the legs and twiddles of one butterfly.
    site = 397,
    /// Loading and storing one of its legs.
    leg = 4,
    /// Twiddling one.
    leg_twiddle = 154,
    /// Each register that a butterfly lacks.
    spill = 21,
    /// Each leg that overflows a set of the cache.
    eviction = 1522,
    /// Starting a pass that leaves its outputs in order.
    pass_in_order = 1412,
    /// Starting any other.
    pass = 2789,
    /// Each input and output of a prime's defining sum.
    sum_term = 29,
    /// Folding and storing each of its legs.
    sum_leg = 193,
    /// Twiddling one.
    sum_twiddle = 92,
    /// Each slot's product with a convolution's spectrum.
    convolution_slot = 137,
    /// Clearing a slot of its padding.
    zero_slot = 56,
    /// Twiddling a leg of Rader's algorithm, which takes a pass of its own.
    rader_twiddle = 494,
    /// Both products of a slot with Bluestein's chirp.
    chirp_slot = 1394,

    // Many rows.
    /// The way to a call's tiles and their scratch.
    tiles_start = 3650,
    /// Starting on a tile. The rows in one lane share this, and the starting of each pass.
    tile = 5088,
    /// Moving a slot between rows and a tile, without its shuffles.
    transposed_slot = 138,
    /// One shuffle of a transposed square.
    shuffle = 21,
    /// Moving a row that is shorter than a vector to a tile and back.
    short_row = 399,
    /// The trips of a tile and its rows through the cache, in sixteenths of the tile.
    tile_misses = 11,
    /// The real step, for each slot of a tile.
    mirror_slot = 33,
    /// What an odd real line takes of a complex one's passes, in sixteenths.
    odd_real_share = 13,
    /// Both steps of a cosine transform, for each real of a lane.
    turned_real = 60,
    /// Starting on rows that are one butterfly each.
    butterflies_start = 258,
    /// Gathering and storing one element of a vector of those.
    butterflies_leg = 27,
    /// Each segment of it.
    butterflies_segment = 51,
    /// Starting on one such row alone.
    butterfly_row = 51,
    /// Starting on rows that go several to a vector.
    groups_start = 1245,
    /// Likewise if they have gaps. Most such calls are in place, and wait for the last one to store part of a vector.
    spaced_groups_start = 1133,
    /// Loading and storing a vector of those.
    group = 118,
    /// Each of its terms.
    group_term = 42,

    // Columns.
    /// Each slot that a first pass reads from the caller's lines.
    read_slot = 6,
    /// Each that a last pass writes there.
    written_slot = 5,
    /// Each that a mover carries between those lines and a tile.
    moved_slot = 483,
    /// Each leg of a first pass, beyond the ways of the cache.
    crowded_read = 7,
    /// Likewise of a last pass.
    crowded_write = 340,
    /// What either gains, where the legs are whole pages apart.
    column_eviction = 317,
    /// Each such leg of columns that are one butterfly.
    butterfly_eviction = 520,
    /// Each slot of a strip that the columns do not fill.
    partial_slot = 112,
    /// Each slot of a panel that is wider than a strip.
    panel_slot = 63,
    /// Starting on a strip of columns.
    strip = 168,
    /// Each product of a strip of columns with their matrix.
    column_product = 19,
    /// Loading and storing each of their elements.
    column_real = 300,

    // One row in tiles.
    /// Each slot of a finish, for each bit of the number of lanes.
    finish_level = 53,
    /// Looking a slot up in a list.
    listed_slot = 307,
    /// What a real row's finish adds for each slot.
    real_finish_slot = 55,
    /// Twiddling and storing a slot between the halves of a four-step transform.
    square_slot = 501,
    /// Starting the steps of one.
    four_step = 11565,
    /// Its trips through the row, in sixteenths, which the processor does not fetch ahead.
    strided_trips = 18,

    // Codelets.
    /// Starting a complex row.
    codelet = 59,
    /// Starting a real row.
    real_codelet = 142,
    /// Loading and twiddling each vector of an interleaved row.
    codelet_line = 31,
    /// Storing each vector of its squares.
    codelet_column = 59,
    /// The real step, for each of its vectors.
    codelet_real = 55,
    /// What a split codelet takes of the same work in a tile, in sixteenths.
    split_codelet = 22,

    // Interleaved rows.
    /// Each leg of a butterfly down the columns, with its twiddle.
    down_leg = 52,
    /// Starting a pass of those.
    down_pass = 212,
    /// Each leg of a butterfly along the lines.
    across_leg = 13,
    /// Each segment that it is gathered from.
    across_segment = 5,
    /// Starting a row, and its last pass.
    interleaved_row = 2433,
    /// Its trips through the row, the tile and the twiddles, in sixteenths of the row.
    interleaved_misses = 40,
    /// Parting, twiddling and putting in order each vector of an odd row of reals.
    parted_vector = 565,
    /// Starting those steps.
    parted_row = 957,
    /// Folding and storing each pair of a line whose length is a large prime.
    prime_pair = 255,
    /// Each pair's term in a vector of its outputs.
    prime_term = 224,
    /// Finishing such a vector.
    prime_vector = 582,

    // Dense rows.
    /// Starting a row.
    dense_row = 195,
    /// Likewise if it is folded.
    folded_row = 221,
    /// Likewise if it is complex.
    paired_row = 430,
    /// Putting an input in every lane.
    dense_term = 33,
    /// Likewise for a sum or a difference of two.
    folded_term = 8,
    /// Likewise for either of those, of complex numbers.
    paired_term = 39,
    /// Each vector of a term's weights.
    dense_product = 24,
    /// Likewise, of complex numbers.
    paired_product = 25,
    /// Storing a vector of sums.
    dense_store = 97,
    /// Likewise, with its mirror image.
    unfolded_store = 143,
    /// Likewise, of complex numbers.
    paired_store = 230,
    /// The least that a term takes, where each waits for the last.
    dense_wait = 52,
    /// Starting a row that has no loop.
    unrolled_row = 7,
    /// Each of its products.
    unrolled_product = 17,
    /// Storing a vector as two halves that overlap.
    halved_store = 67,
    /// Storing part of a vector, in pieces.
    narrow_store = 110,

    // Steps along a row.
    /// A product with each vector of complex numbers.
    pointwise_slot = 804,
    /// The real step, for each two such vectors.
    mirror_pair = 608,
    /// Starting that step, and the bins at its ends.
    mirrored_row = 4489,
    /// Copying a vector of an odd real row to complex numbers, and its bins back.
    widened_slot = 724,
    /// Starting those copies.
    widened_row = 2123,
    /// Both steps of a cosine row, for each vector.
    turned_strip = 75,
    /// The same for each real that is taken alone.
    turned_single = 174,
    /// Starting those steps.
    turned_row = 8693,
    /// Both permutations of Rader's algorithm, for each point.
    rader_point = 225,
    /// Their trips through the row, in sixteenths.
    rader_misses = 455,
    /// Starting the steps of a convolution.
    convolved_row = 4319,
    /// Moving each slot of the columns of one that is a matrix.
    cyclic_slot = 120,
    /// Starting to copy a short row, and back.
    copied_row = 492,
    /// Each of its vectors.
    copied_vector = 98,

    // The problems that are timed do not bear on the weights from here on, which are estimates.

    // Rough guesses, which pick the lengths that are worth planning.
    /// A slot's share of one radix-2 stage.
    guessed_level = 144,

    /// A point's share of a prime's convolution, for each of its bits.
    guessed_rader_level = 384,

    // Convolutions.
    /// A slot's share of the first pass of a fused block and of the last.
    block_ends = 480,
    /// What they gain where their legs are whole pages apart.
    block_crowding = 600,
    /// Its share of the middle, across the lanes.
    block_middle = 700,
    /// What that gains where its twiddles are factored.
    block_factors = 100,
    /// The most that the caches add for each byte of a block, since it works a leaf at a time.
    block_most_misses = 10,
    /// Starting on such a block.
    block = 6000,
    /// Copying a sample that has no neighbours, to a box or from it.
    block_sample = 40,
    /// Starting to copy a run of neighbours.
    block_run = 100,
    /// Each vector of that.
    block_vector = 60,
    /// A multiply-add of a direct sum.
    tap_product = 18,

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
