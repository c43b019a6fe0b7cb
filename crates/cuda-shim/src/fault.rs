//! What the emulator catches.

/// A mistake in a kernel or a schedule. A GPU would have given a wrong answer, or none.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Fault {
    #[error("the C++ compiler failed: {0}")]
    Compile(String),
    #[error("the launch does not suit its kernel: {0}")]
    Launch(String),
    #[error("thread {thread} reached element {element} of {space}, which has {len}")]
    OutOfBounds { thread: u32, space: String, element: u64, len: usize },
    #[error("thread {thread} reached parameter {parameter}, which is not aligned to {size} bytes")]
    Misaligned { thread: u32, parameter: usize, size: usize },
    #[error("threads {first} and {second} race on byte {byte} of shared memory, with no barrier")]
    Race { first: u32, second: u32, byte: usize },
    #[error("thread {thread} read byte {byte} of shared memory, which nothing had written")]
    Uninitialised { thread: u32, byte: usize },
    #[error("{waiting} of {threads} threads wait at a barrier that the others never reach")]
    Divergence { waiting: usize, threads: usize },
}
