//! What a device can do.

/// The limits that a plan must keep to. [`Device::limits`](crate::Device::limits) asks a device for
/// its own; the constants let work be planned and compiled where there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The compute capability without its point: 90 for `sm_90`.
    pub architecture: u32,
    /// The most threads in a block.
    pub threads: usize,
    /// The most 32-bit registers in a block.
    pub registers: usize,
    /// The most shared memory in a block.
    pub shared_bytes: usize,
}

impl Limits {
    /// A Turing card, the oldest kind that CUDA 13 supports.
    pub const SM_75: Self =
        Self { architecture: 75, threads: 1024, registers: 64 << 10, shared_bytes: 64 << 10 };

    /// A Hopper card.
    pub const SM_90: Self = Self { architecture: 90, shared_bytes: 227 << 10, ..Self::SM_75 };
}
