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
    unfused = 24,
    /// What each load, store and shuffle of 256 bits is multiplied by, in sixteenths of one of 512.
    moves_256 = 16,
    /// The same for 128 bits.
    moves_128 = 16,
    /// Starting a kernel.
    call = 960,
    /// Each cache line of a trip that overflows the first cache.
    first_level_miss = 85,
    /// Each line of one that overflows the second.
    second_level_miss = 341,

    // Passes down the lanes.
    /// Finding the legs and twiddles of one butterfly.
    site = 128,
    /// Loading and storing one of its legs.
    leg = 64,
    /// Twiddling one.
    leg_twiddle = 96,
    /// Each register that a butterfly lacks.
    spill = 48,
    /// Each leg that overflows a set of the cache.
    eviction = 128,
    /// Starting a pass that leaves its outputs in order.
    pass_in_order = 480,
    /// Starting any other.
    pass = 960,
    /// Each input and output of a prime's defining sum.
    sum_term = 30,
    /// Folding and storing each of its legs.
    sum_leg = 256,
    /// Twiddling one.
    sum_twiddle = 96,
    /// Each slot's product with a convolution's spectrum.
    convolution_slot = 128,
    /// Clearing a slot of its padding.
    zero_slot = 64,
    /// Twiddling a leg of Rader's algorithm, which takes a pass of its own.
    rader_twiddle = 192,
    /// Both products of a slot with Bluestein's chirp.
    chirp_slot = 384,

    // Many rows.
    /// The way to a call's tiles and their scratch.
    tiles_start = 11200,
    /// Starting on a tile. The rows in one lane share this, and the starting of each pass.
    tile = 960,
    /// Moving a slot between rows and a tile, without its shuffles.
    transposed_slot = 128,
    /// One shuffle of a transposed square.
    shuffle = 16,
    /// Moving a row that is shorter than a vector to a tile and back.
    short_row = 320,
    /// The real step, for each slot of a tile.
    mirror_slot = 192,
    /// What an odd real line takes of a complex one's passes, in sixteenths.
    odd_real_share = 11,
    /// Both steps of a cosine transform, for each real of a lane.
    turned_real = 384,
    /// Starting on rows that are one butterfly each.
    butterflies_start = 160,
    /// Gathering and storing one element of a vector of those.
    butterflies_leg = 128,
    /// Starting on rows that go several to a vector.
    groups_start = 640,
    /// Loading and storing a vector of those.
    group = 64,
    /// Each of its terms.
    group_term = 32,

    // Columns.
    /// Each slot that a first pass reads from the caller's lines.
    read_slot = 48,
    /// Each that a last pass writes there.
    written_slot = 48,
    /// Each that a mover carries between those lines and a tile.
    moved_slot = 128,
    /// Starting on a strip of columns.
    strip = 2880,
    /// Each product of a strip of columns with their matrix.
    column_product = 20,
    /// Loading and storing each of their elements.
    column_real = 96,

    // One row in tiles.
    /// Each slot of a finish, for each bit of the number of lanes.
    finish_level = 112,
    /// Looking a slot up in a list.
    listed_slot = 64,
    /// What a real row's finish adds for each slot.
    real_finish_slot = 320,
    /// Twiddling and storing a slot between the halves of a four-step transform.
    square_slot = 128,
    /// Starting the steps of one.
    four_step = 11520,
    /// Its trips through the row, in sixteenths, which the processor does not fetch ahead.
    strided_trips = 64,

    // Codelets.
    /// Loading and twiddling each vector of an interleaved row.
    codelet_line = 96,
    /// Storing each vector of its squares.
    codelet_column = 48,
    /// The real step, for each of its vectors.
    codelet_real = 128,
    /// What a split codelet takes of the same work in a tile, in sixteenths.
    split_codelet = 16,

    // Interleaved rows.
    /// Each leg of a butterfly down the columns, with its twiddle.
    down_leg = 96,
    /// Starting a pass of those.
    down_pass = 960,
    /// Each leg of a butterfly along the lines.
    across_leg = 16,
    /// Each segment that it is gathered from.
    across_segment = 16,
    /// Starting a row, and its last pass.
    interleaved_row = 1920,
    /// Its trips through the row, the tile and the twiddles, in sixteenths of the row.
    interleaved_misses = 32,
    /// Folding and storing each pair of a line whose length is a large prime.
    prime_pair = 384,
    /// Each pair's term in a vector of its outputs.
    prime_term = 160,
    /// Finishing such a vector.
    prime_vector = 384,

    // Dense rows.
    /// Starting a row.
    dense_row = 384,
    /// Putting an input in every lane.
    dense_term = 24,
    /// Likewise for a sum or a difference of two.
    folded_term = 40,
    /// Each vector of a term's weights.
    dense_product = 24,
    /// Storing a vector of sums.
    dense_store = 32,
    /// Likewise, with its mirror image.
    unfolded_store = 96,
    /// The least that a term takes, where each waits for the last.
    dense_wait = 64,
    /// Starting a row that has no loop.
    unrolled_row = 32,
    /// Each of its products.
    unrolled_product = 16,
    /// Storing part of a vector, in pieces.
    narrow_store = 128,

    // Steps along a row.
    /// A product with each vector of complex numbers.
    pointwise_slot = 256,
    /// The real step, for each two such vectors.
    mirror_pair = 384,
    /// Starting that step, and the bins at its ends.
    mirrored_row = 5760,
    /// Copying a vector of an odd real row to complex numbers, and its bins back.
    widened_slot = 256,
    /// Starting those copies.
    widened_row = 3840,
    /// Both steps of a cosine row, for each vector.
    turned_strip = 384,
    /// The same for each real that is taken alone.
    turned_single = 384,
    /// Starting those steps.
    turned_row = 3840,
    /// Both permutations of Rader's algorithm, for each point.
    rader_point = 160,
    /// Their trips through the row, in sixteenths.
    rader_misses = 256,
    /// Starting the steps of a convolution.
    convolved_row = 9600,
    /// Moving each slot of the columns of one that is a matrix.
    cyclic_slot = 192,

    // Rough guesses, which only pick the lengths that are worth planning. Timings of plans do not bear on these, or on the rest.
    /// A slot's share of one radix-2 stage.
    guessed_level = 144,
    /// What that gains in vectors that a row does not fill.
    guessed_narrow_level = 80,
    /// A point's share of a prime's convolution, for each of its bits.
    guessed_rader_level = 384,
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
