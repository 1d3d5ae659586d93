//! Counts the cores that hard searches occupy, so that one board can borrow the idle ones.

use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

#[derive(Debug)]
pub(crate) struct Cores {
    total: usize,
    idle: AtomicIsize,
}

/// One occupied core, given back on drop.
pub(crate) struct Core<'a>(&'a Cores);

impl Cores {
    pub fn new(total: Option<usize>) -> Self {
        let total =
            total.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        Self {
            total,
            idle: AtomicIsize::new(total as isize),
        }
    }

    pub fn total(&self) -> usize {
        self.total
    }

    /// Counts the calling thread as busy, whether or not a core is idle.
    pub fn occupy(&self) -> Core<'_> {
        self.idle.fetch_sub(1, Relaxed);
        Core(self)
    }

    /// Takes an idle core for a helper thread.
    pub fn borrow(&self) -> Option<Core<'_>> {
        self.idle
            .fetch_update(Relaxed, Relaxed, |idle| (idle > 0).then_some(idle - 1))
            .ok()
            .map(|_| Core(self))
    }

    /// Whether helpers should give their cores back.
    pub fn are_oversubscribed(&self) -> bool {
        self.idle.load(Relaxed) < 0
    }
}

impl Drop for Core<'_> {
    fn drop(&mut self) {
        self.0.idle.fetch_add(1, Relaxed);
    }
}
