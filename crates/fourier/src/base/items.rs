//! An iterator behind a pointer, so that what takes it is compiled once.

/// A `dyn Iterator` would bring along the machine code of several more methods, each as long as `next`.
pub trait Items<X> {
    fn next_item(&mut self) -> Option<X>;
}

impl<I: Iterator> Items<I::Item> for I {
    fn next_item(&mut self) -> Option<I::Item> {
        self.next()
    }
}
