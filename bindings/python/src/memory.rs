//! Counts the bytes that the cache holds. A plan's scratch grows as it is used, so only the allocator knows them.

#![allow(unsafe_code, reason = "an allocator is unsafe to define")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

#[global_allocator]
static ALLOCATOR: Counting = Counting;
static BYTES: AtomicIsize = AtomicIsize::new(0);

thread_local!(static IS_COUNTED: Cell<bool> = const { Cell::new(true) });

/// Apart from the calls that are under way, these belong to the cache.
pub fn counted_bytes() -> usize {
    BYTES.load(Relaxed).max(0) as usize
}

/// For making, changing and dropping what a user's object holds.
pub fn uncounted<R>(work: impl FnOnce() -> R) -> R {
    struct Restore(bool);

    impl Drop for Restore {
        fn drop(&mut self) {
            IS_COUNTED.set(self.0);
        }
    }

    let _restore = Restore(IS_COUNTED.replace(false));
    work()
}

struct Counting;

/// A null address is a failure, which changes nothing.
fn counted(address: *mut u8, bytes: isize) -> *mut u8 {
    if !address.is_null() && IS_COUNTED.get() {
        BYTES.fetch_add(bytes, Relaxed);
    }
    address
}

// SAFETY: every call goes to the system's allocator, with the same arguments.
#[allow(clippy::undocumented_unsafe_blocks, reason = "that holds for each")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        counted(unsafe { System.alloc(layout) }, layout.size() as isize)
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        counted(unsafe { System.alloc_zeroed(layout) }, layout.size() as isize)
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        counted(
            unsafe { System.realloc(old, layout, size) },
            size as isize - layout.size() as isize,
        )
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        unsafe { System.dealloc(counted(old, -(layout.size() as isize)), layout) }
    }
}
