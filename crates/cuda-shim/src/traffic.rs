//! Counts a schedule's traffic, as the warps of a GPU would make it.

use std::collections::{BTreeMap, BTreeSet};

use crate::memory::{Access, SHARED};

const WARP: u32 = 32;
/// Device memory is moved in sectors of this many bytes.
const SECTOR: usize = 32;
const BANKS: usize = 32;
const BANK_BYTES: usize = 4;

/// The work that a kind of memory did, and the least that it could have done for the same bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Requests {
    /// Sectors moved, or cycles of the banks.
    pub made: usize,
    /// With perfect coalescing, or no bank conflict.
    pub least: usize,
}

impl Requests {
    /// 1 is perfect.
    pub fn ratio(self) -> f64 {
        if self.made == self.least { 1.0 } else { self.made as f64 / self.least as f64 }
    }
}

/// The traffic to buffers, scratch and shared memory. Tables are not counted.
#[derive(Clone, Debug, Default)]
pub struct Traffic {
    /// The bytes loaded from device memory.
    pub bytes_read: usize,
    /// The bytes stored to device memory.
    pub bytes_written: usize,
    /// The sectors of device memory.
    pub sectors: Requests,
    /// The cycles of shared memory.
    pub bank_cycles: Requests,
    /// The addresses of each thread in this epoch, in order.
    addresses: BTreeMap<(Kind, u32), Vec<usize>>,
}

/// The space, size and direction of an access.
type Kind = (u64, usize, bool);

impl Traffic {
    #[cold]
    pub(crate) fn note(&mut self, access: Access, address: usize) {
        let Access { thread, space, size, write, .. } = access;
        self.addresses.entry(((space, size, write), thread)).or_default().push(address);
        if space != SHARED {
            *(if write { &mut self.bytes_written } else { &mut self.bytes_read }) += size;
        }
    }

    /// Takes the nth access of one kind by each thread of a warp to be one instruction.
    pub(crate) fn end_epoch(&mut self) {
        let mut instructions = BTreeMap::<_, BTreeSet<usize>>::new();
        for (((space, size, write), thread), addresses) in std::mem::take(&mut self.addresses) {
            // The banks serve wide elements to a half or a quarter of the warp at a time.
            let together = match space {
                SHARED => (BANKS * BANK_BYTES / size.next_power_of_two()).clamp(1, BANKS) as u32,
                _ => WARP,
            };
            for (nth, address) in addresses.into_iter().enumerate() {
                let key = (space, size, write, thread / together, nth);
                let words = address / BANK_BYTES..(address + size).div_ceil(BANK_BYTES);
                instructions.entry(key).or_default().extend(words);
            }
        }
        for ((space, ..), words) in instructions {
            if space == SHARED {
                let depth = |bank| words.iter().filter(|&&word| word % BANKS == bank).count();
                self.bank_cycles.made += (0..BANKS).map(depth).max().unwrap_or(0);
                self.bank_cycles.least += words.len().div_ceil(BANKS);
            } else {
                let sector = |word: &usize| word * BANK_BYTES / SECTOR;
                self.sectors.made += words.iter().map(sector).collect::<BTreeSet<_>>().len();
                self.sectors.least += (words.len() * BANK_BYTES).div_ceil(SECTOR);
            }
        }
    }
}
