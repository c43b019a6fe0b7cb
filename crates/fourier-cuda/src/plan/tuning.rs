//! The sizes that only a device can settle. `measured` tries the others.

use cuda_jit::Resources;

/// No more scratch than this is taken, unless one row needs it.
pub const MOST_SCRATCH_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning {
    /// The points of a composite butterfly take at most this much of a thread's registers.
    pub butterfly_bytes: usize,
    /// Those that short lines are gathered to. Small blocks let a multiprocessor overlap the loads of one with the
    /// arithmetic of another.
    pub threads: usize,
    /// The scratch of a batch of rows, if one row's is no larger.
    pub batch_bytes: usize,
    /// A batch grows past that until each launch fills the device with blocks so many times.
    pub waves: usize,
}

impl Tuning {
    const BUTTERFLY_BYTES: [usize; 3] = [256, 128, 64];
    const THREADS: [usize; 3] = [128, 256, 64];
    /// The device is partly idle as a launch starts and ends, for about the time of one.
    const WAVES: usize = 8;

    /// For calls on so many bytes, if that is known.
    pub fn expected(resources: Resources, bytes: Option<usize>) -> Self {
        // A small call wants more threads, and so less work for each.
        let fills = |each: &usize| {
            bytes.is_none_or(|bytes| bytes / each >= resources.multiprocessors * Self::THREADS[0])
        };
        Self {
            butterfly_bytes: Self::BUTTERFLY_BYTES
                .into_iter()
                .find(fills)
                .unwrap_or(Self::BUTTERFLY_BYTES[2]),
            threads: Self::THREADS[0],
            // What one kernel leaves for the next shares the cache with as much of the input and of the output.
            batch_bytes: resources.cache_bytes / 3,
            waves: Self::WAVES,
        }
    }

    /// The ways to change one size of a tuning.
    pub fn changes(resources: Resources) -> Vec<Box<dyn Fn(Self) -> Self>> {
        let mut changes: Vec<Box<dyn Fn(Self) -> Self>> = Vec::new();
        for butterfly_bytes in Self::BUTTERFLY_BYTES {
            changes.push(Box::new(move |tuning| Self { butterfly_bytes, ..tuning }));
        }
        for threads in Self::THREADS {
            changes.push(Box::new(move |tuning| Self { threads, ..tuning }));
        }
        for batch_bytes in
            [resources.cache_bytes / 6, resources.cache_bytes / 3, MOST_SCRATCH_BYTES]
        {
            changes.push(Box::new(move |tuning| Self { batch_bytes, waves: 0, ..tuning }));
        }
        changes
    }
}
