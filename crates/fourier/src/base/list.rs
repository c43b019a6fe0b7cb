//! A list that threads can read and add to without waiting for one another.
//!
//! A forked child has only the thread that forked, so a lock that another thread held stays held for ever. Here an
//! item is added by one atomic step, and a child finds the list whole at whatever moment it was forked.

#![allow(unsafe_code, reason = "no safe cell can be filled without a lock")]

use alloc::boxed::Box;
use core::marker::PhantomData;
use core::ptr::null_mut;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{AcqRel, Acquire};

/// Its items stay where they are until it is dropped.
pub struct List<X> {
    first: AtomicPtr<Node<X>>,
    owns: PhantomData<Box<X>>,
}

struct Node<X> {
    item: X,
    rest: List<X>,
}

// SAFETY: threads that share it share its items, and one may drop an item that another added.
unsafe impl<X: Send + Sync> Sync for List<X> {}

impl<X> List<X> {
    /// An empty one.
    pub const fn new() -> Self {
        Self { first: AtomicPtr::new(null_mut()), owns: PhantomData }
    }

    fn first(&self) -> Option<&Node<X>> {
        // SAFETY: it is null, or a box that only `drop` frees.
        unsafe { self.first.load(Acquire).as_ref() }
    }

    /// From the oldest.
    pub fn iter(&self) -> impl Iterator<Item = &X> {
        core::iter::successors(self.first(), |node| node.rest.first()).map(|node| &node.item)
    }

    /// Adds an item at the end.
    pub fn push(&self, item: X) -> &X {
        let (mut end, new) = (self, Box::into_raw(Box::new(Node { item, rest: Self::new() })));
        // SAFETY: each node is a box that only `drop` frees, as the new one is once the loop ends.
        unsafe {
            while let Err(node) = end.first.compare_exchange(null_mut(), new, AcqRel, Acquire) {
                end = &(*node).rest;
            }
            &(*new).item
        }
    }
}

impl<X> Default for List<X> {
    fn default() -> Self {
        Self::new()
    }
}

impl<X> Drop for List<X> {
    fn drop(&mut self) {
        let mut next = *self.first.get_mut();
        while !next.is_null() {
            // SAFETY: `push` made it from a box, and nothing else leads to it.
            let mut node = unsafe { Box::from_raw(next) };
            // Unlinking each node keeps a long list from being dropped by recursion.
            next = core::mem::take(node.rest.first.get_mut());
        }
    }
}

#[test]
fn items_from_many_threads_are_all_kept_and_all_dropped() {
    let (list, shared) = (List::new(), alloc::sync::Arc::new(()));
    std::thread::scope(|scope| {
        for thread in 0..4 {
            let (list, shared) = (&list, &shared);
            let numbers = 100 * thread..100 * (thread + 1);
            scope.spawn(move || {
                numbers.for_each(|n| assert_eq!(list.push((n, shared.clone())).0, n))
            });
        }
    });
    let mut numbers = alloc::vec::Vec::from_iter(list.iter().map(|item| item.0));
    numbers.sort_unstable();
    assert!(numbers.into_iter().eq(0..400));
    drop(list);
    assert_eq!(alloc::sync::Arc::strong_count(&shared), 1);
}
