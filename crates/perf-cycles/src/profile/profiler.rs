//! Collects events as a program runs.

use std::mem;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::{Detail, Event, Profile};
use crate::Cycles;
use crate::tick::read;

/// Collects events, from any number of threads. The [module](super) has an example.
#[derive(Debug)]
pub struct Profiler(Mutex<Vec<Event>>);

impl Profiler {
    /// A profiler with no events.
    pub fn new() -> Self {
        // Finds the counter's rate now, or an outer scope would be charged for the wait.
        Cycles(0).to_duration();
        Self(Mutex::default())
    }

    /// Starts an event, which ends when the guard is dropped. Its provenance is the caller's file
    /// and line.
    #[track_caller]
    pub fn scope(&self, name: impl Into<String>) -> Scope<'_> {
        Scope { profiler: self, event: Some(Event::new(name, Duration::ZERO)), start: read() }
    }

    /// Adds an event that was timed some other way, such as by a GPU.
    pub fn record(&self, event: Event) {
        self.events().push(event);
    }

    /// Removes and returns the events so far.
    pub fn take(&self) -> Profile {
        Profile { events: mem::take(&mut self.events()), ..Profile::default() }
    }

    fn events(&self) -> MutexGuard<'_, Vec<Event>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for Profiler {
    fn default() -> Self {
        Self::new()
    }
}

/// An event that is under way, and is recorded when this is dropped.
#[derive(Debug)]
#[must_use = "the event ends when this is dropped, so bind it to a name such as `_scope`"]
pub struct Scope<'a> {
    profiler: &'a Profiler,
    /// `None` once it is recorded.
    event: Option<Event>,
    start: u64,
}

impl Scope<'_> {
    /// Sets one detail of the event.
    pub fn with_detail(mut self, key: impl Into<String>, value: impl Into<Detail>) -> Self {
        self.event = self.event.take().map(|event| event.with_detail(key, value));
        self
    }
}

impl Drop for Scope<'_> {
    fn drop(&mut self) {
        let duration = Cycles::between(self.start, read()).to_duration();
        if let Some(event) = self.event.take() {
            self.profiler.record(Event { duration, ..event });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tick::fake::pass;

    #[test]
    fn a_scope_records_its_own_span_and_its_callers_line() {
        let profiler = Profiler::new();
        let (outer, line) = (profiler.scope("outer").with_detail("rows", 3), line!());
        pass(5000);
        {
            let _inner = profiler.scope("inner");
            pass(2000);
        }
        drop(outer);

        let [inner, outer] = &profiler.take().events[..] else { panic!("two scopes ended") };
        assert_eq!((&*inner.name, inner.duration), ("inner", Cycles(2000).into()));
        assert_eq!((&*outer.name, outer.duration), ("outer", Cycles(7000).into()));
        assert_eq!(outer.provenance, format!("{}:{line}", file!()));
        assert_eq!(outer.details["rows"], Detail::Integer(3));
        assert_eq!(profiler.take(), Profile::default());
    }

    #[test]
    fn threads_share_a_profiler() {
        let profiler = Profiler::new();
        std::thread::scope(|threads| {
            for _ in 0..4 {
                threads.spawn(|| (0..50).for_each(|_| drop(profiler.scope("work"))));
            }
        });
        assert_eq!(profiler.take().events.len(), 200);
    }
}
