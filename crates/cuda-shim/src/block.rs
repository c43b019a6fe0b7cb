//! Runs the threads of one block, as coroutines that yield at each barrier.

use std::cell::RefCell;
use std::ffi::c_void;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};

use crate::Fault;
use crate::compile::Compiled;
use crate::memory::{Access, Memory};

const STACK_BYTES: usize = 64 << 10;

thread_local! {
    /// Mapping a stack takes longer than running a thread on it.
    static STACKS: RefCell<Vec<DefaultStack>> = const { RefCell::new(Vec::new()) };
}

/// Why a thread has stopped before its end.
enum Stop {
    Barrier,
    Fault(Box<Fault>),
}

/// The prelude sees the first four fields, as `shim::Thread`.
#[repr(C)]
struct Thread<'a, 'm> {
    index: u32,
    block: u32,
    access: extern "C" fn(&Thread, u64, u64, u32, bool) -> *mut c_void,
    barrier: extern "C" fn(&Thread),
    yielder: &'a Yielder<(), Stop>,
    memory: &'a RefCell<Memory<'m>>,
}

extern "C" fn access(
    thread: &Thread,
    space: u64,
    element: u64,
    size: u32,
    write: bool,
) -> *mut c_void {
    let access = Access { thread: thread.index, space, element, size: size as usize, write };
    let reached = thread.memory.borrow_mut().reach(access).map(<[_]>::as_ptr);
    match reached {
        // The bytes are cells, so the kernel may write to them.
        Ok(address) => address.cast_mut().cast(),
        Err(fault) => {
            thread.yielder.suspend(Stop::Fault(Box::new(fault)));
            unreachable!("a thread is not resumed after a fault")
        }
    }
}

extern "C" fn barrier(thread: &Thread) {
    thread.yielder.suspend(Stop::Barrier);
}

/// Runs block number `block`, with a word for each of the kernel's parameters.
pub fn run(
    kernel: Compiled,
    block: u32,
    words: &[u64],
    memory: &RefCell<Memory>,
) -> Result<(), Fault> {
    assert_eq!(words.len(), kernel.parameters);
    let start = |index| {
        let stack = STACKS.with_borrow_mut(Vec::pop);
        let stack = stack.unwrap_or_else(|| DefaultStack::new(STACK_BYTES).expect("no stack"));
        let body = move |yielder: &Yielder<(), Stop>, ()| {
            let thread = Thread { index, block, access, barrier, yielder, memory };
            // SAFETY: there is a word for each parameter, and the kernel reaches memory only
            // through `access`, which checks.
            unsafe { (kernel.run)((&raw const thread).cast(), words.as_ptr()) }
        };
        // SAFETY: the coroutine borrows our arguments, and is ended before we return.
        unsafe { Coroutine::with_stack_unchecked(stack, body) }
    };
    let mut threads: Vec<_> = (0..kernel.threads).map(start).collect();
    let result = take_turns(&mut threads, memory);
    for mut thread in threads {
        // SAFETY: a stopped thread's stack holds only the kernel's frames and ours, and nothing in
        // them needs to be dropped.
        unsafe { thread.force_reset() };
        STACKS.with_borrow_mut(|stacks| stacks.push(thread.into_stack()));
    }
    result
}

fn take_turns(
    threads: &mut [Coroutine<(), Stop, ()>],
    memory: &RefCell<Memory>,
) -> Result<(), Fault> {
    memory.borrow_mut().start_block();
    loop {
        let mut waiting = 0;
        for thread in &mut *threads {
            match thread.resume(()) {
                CoroutineResult::Yield(Stop::Barrier) => waiting += 1,
                CoroutineResult::Yield(Stop::Fault(fault)) => return Err(*fault),
                CoroutineResult::Return(()) => {}
            }
        }
        memory.borrow_mut().end_epoch();
        match waiting {
            0 => return Ok(()),
            _ if waiting == threads.len() => {}
            _ => return Err(Fault::Divergence { waiting, threads: threads.len() }),
        }
    }
}
