//! The memory that a launch can reach, and the checks on each access.

use std::cell::Cell;

use crate::{Fault, Traffic};

/// `shim::SHARED` in the prelude.
pub const SHARED: u64 = u64::MAX;
/// Shared memory is watched in words of this size.
const WORD: usize = 4;

/// One load or store.
#[derive(Clone, Copy)]
pub struct Access {
    pub thread: u32,
    /// The position of a parameter, or [`SHARED`].
    pub space: u64,
    pub element: u64,
    pub size: usize,
    pub write: bool,
}

/// What a pointer parameter points to. Two may overlap.
#[derive(Clone, Copy, Default)]
pub struct View<'a> {
    pub bytes: &'a [Cell<u8>],
    /// Its distance from the start of its allocation.
    pub offset: usize,
    /// Whether it is a buffer or scratch, and not a table.
    pub data: bool,
}

/// The last use of a word of shared memory. An epoch is the time between two barriers.
#[derive(Clone, Copy, Default)]
struct History {
    write_epoch: u32,
    writer: u32,
    read_epoch: u32,
    /// The first of that epoch. Threads run one at a time, so it suffices.
    reader: u32,
}

pub struct Memory<'a> {
    views: Vec<View<'a>>,
    shared: Vec<Cell<u8>>,
    history: Vec<History>,
    epoch: u32,
    /// Writes before this epoch were another block's.
    block_epoch: u32,
    pub traffic: Option<&'a mut Traffic>,
}

impl<'a> Memory<'a> {
    pub fn new(views: Vec<View<'a>>, shared_bytes: usize) -> Self {
        let shared = vec![Cell::new(0); shared_bytes];
        let history = vec![History::default(); shared_bytes.div_ceil(WORD)];
        Self { views, shared, history, epoch: 1, block_epoch: 1, traffic: None }
    }

    pub fn start_block(&mut self) {
        self.block_epoch = self.epoch;
    }

    /// Every thread has reached a barrier, or its end.
    pub fn end_epoch(&mut self) {
        self.epoch += 1;
        if let Some(traffic) = &mut self.traffic {
            traffic.end_epoch();
        }
    }

    /// The bytes that `access` reaches, if it may.
    #[inline]
    pub fn reach(&mut self, access: Access) -> Result<&[Cell<u8>], Fault> {
        let Access { thread, space, element, size, .. } = access;
        let view = self.views.get(space as usize).copied();
        let len = view.map_or(self.shared.len(), |view| view.bytes.len());
        let end = element.saturating_add(1).saturating_mul(size as u64);
        if end > len as u64 {
            let space = view.map_or("shared memory".into(), |_| format!("parameter {space}"));
            return Err(Fault::OutOfBounds { thread, space, element, len: len / size });
        }
        let start = end as usize - size;
        let alignment = 1 << size.trailing_zeros().min(4);
        match view {
            None => self.watch(access, start)?,
            Some(view) if view.offset & (alignment - 1) != 0 => {
                return Err(Fault::Misaligned { thread, parameter: space as usize, size });
            }
            Some(_) => {}
        }
        if let (Some(traffic), true) = (&mut self.traffic, view.is_none_or(|view| view.data)) {
            traffic.note(access, view.map_or(0, |view| view.offset) + start);
        }
        Ok(&view.map_or(&self.shared[..], |view| view.bytes)[start..][..size])
    }

    /// Two threads race if they touch a word in one epoch and either writes. That depends on no
    /// order of running them, so one run finds every race.
    #[inline]
    fn watch(&mut self, access: Access, byte: usize) -> Result<(), Fault> {
        let Access { thread, size, write, .. } = access;
        let race = |first| Err(Fault::Race { first, second: thread, byte });
        for word in &mut self.history[byte / WORD..(byte + size).div_ceil(WORD)] {
            let read_by_another = word.read_epoch == self.epoch && word.reader != thread;
            if word.write_epoch == self.epoch && word.writer != thread {
                return race(word.writer);
            } else if write && read_by_another {
                return race(word.reader);
            } else if write {
                (word.write_epoch, word.writer) = (self.epoch, thread);
            } else if word.write_epoch < self.block_epoch {
                return Err(Fault::Uninitialised { thread, byte });
            } else if !read_by_another {
                (word.read_epoch, word.reader) = (self.epoch, thread);
            }
        }
        Ok(())
    }
}
