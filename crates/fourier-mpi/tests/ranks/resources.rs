//! The memory, the bytes and the messages that a call takes.

use fourier_threads::rayon::ThreadPoolBuilder;
use mpi::topology::SimpleCommunicator;
use mpi::traits::Communicator;

use crate::memory::usage;
use crate::subject::Case;
use crate::traffic::{LIMIT, Traffic, traffic};
use crate::values::check;

/// For `fourier`'s tables and tiles, which come to about a second-level cache. Every block here is larger.
const TILE_BYTES: usize = 4 << 20;

pub fn memory_is_two_blocks_and_a_repeat_allocates_nothing(world: &SimpleCommunicator) {
    // Any grid of the check's ranks divides these, and the 168 bins of the real one's last axis.
    for case in
        [&[84, 84, 334][..], &[1260, 1678]].iter().flat_map(|shape| Case::all_of(shape, world))
    {
        let [mut signal, mut spectrum] = case.make(world).unwrap().buffers(0.0_f64);
        let (mut made, block_bytes) = (None, size_of_val(&spectrum[..]));
        let mut both_ways = || {
            let fft = made.get_or_insert_with(|| case.make(world).unwrap());
            fft.forward(&signal, &mut spectrum).unwrap();
            fft.inverse(&spectrum, &mut signal).unwrap();
        };
        let (peak, ranks) = (usage(&mut both_ways).peak_bytes as usize, world.size() as usize);
        // A complex block may have one index more than this rank's, along an axis that is not divided.
        let largest = block_bytes + if case.is_real { 0 } else { block_bytes * ranks / 300 };
        assert!(
            peak <= 2 * largest + TILE_BYTES,
            "{case:?} took {peak} bytes, for blocks of {block_bytes}"
        );
        assert_eq!(usage(both_ways).allocations, 0, "{case:?}");
    }
}

/// An exchange among k ranks sends (k − 1)/k of a block, in k − 1 messages.
pub fn each_element_is_sent_once_in_each_exchange(world: &SimpleCommunicator) {
    let ranks = world.size() as usize;
    let (planes, bins) = (2 * ranks, 3 * ranks);
    for mut case in Case::all_of(&[planes, planes, bins], world) {
        if case.is_real {
            case.shape[2] = 2 * (bins - 1);
        }
        let block_bytes = planes * planes * bins / ranks * 2 * size_of::<f32>();
        let (mut expected, trips) = (Traffic::default(), if case.natural_order { 2 } else { 1 });
        for side in case.grid.unwrap().into_iter().filter(|&side| side > 1) {
            expected.exchanges += trips;
            expected.messages += trips * (side - 1);
            expected.bytes += trips * block_bytes / side * (side - 1);
        }
        let fft = case.make(world).unwrap();
        let [mut signal, mut spectrum] = fft.buffers(0.0_f32);
        assert_eq!(traffic(|| fft.forward(&signal, &mut spectrum).unwrap()), expected, "{case:?}");
        assert_eq!(traffic(|| fft.inverse(&spectrum, &mut signal).unwrap()), expected, "{case:?}");
    }
}

/// The limit is the longest axis, as 2³¹ is above the longest that there can be. Each message is far past it.
pub fn exchanges_work_past_a_lowered_limit_on_counts(world: &SimpleCommunicator) {
    for shape in [&[31, 29, 30][..], &[401, 399]] {
        LIMIT.set(shape[0] as i32);
        for case in Case::all_of(shape, world) {
            let sent = traffic(|| drop(check::<f32>(world, &case, 4)));
            assert!(sent.bytes / sent.messages / 8 > 3 * shape[0], "{case:?} sent {sent:?}");
        }
    }
    LIMIT.set(i32::MAX);
}

pub fn no_thread_starts_if_mpi_allows_only_one(world: &SimpleCommunicator) {
    for case in Case::all_of(&[701, 900], world) {
        check::<f32>(world, &Case { parallel: true, ..case }, 2);
    }
    assert!(ThreadPoolBuilder::new().build_global().is_ok(), "the transform started rayon's pool");
}
