//! Counts the cores that hard searches occupy, so that one board can borrow the idle ones.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicIsize, Ordering::Relaxed},
    },
    thread,
};

use super::lock;

#[derive(Debug)]
pub(crate) struct Cores {
    total: usize,
    idle: AtomicIsize,
}

/// One occupied core, given back on drop.
pub(crate) struct Core<'a>(&'a Cores);

impl Cores {
    /// The most threads that may be asked for.
    pub const MOST: usize = 4096;

    /// Far more threads than the machine can run would only get in each other's way.
    pub fn new(wanted: Option<usize>) -> Self {
        const ALWAYS_GRANTED: usize = 64;
        let machine = || std::thread::available_parallelism().map_or(1, usize::from);
        let total = match wanted {
            Some(few @ ..=ALWAYS_GRANTED) => few,
            Some(many) => many.min(ALWAYS_GRANTED.max(4 * machine())),
            None => machine(),
        };
        Self {
            total,
            idle: AtomicIsize::new(total as isize),
        }
    }

    pub fn total(&self) -> usize {
        self.total
    }

    pub fn idle(&self) -> usize {
        self.idle.load(Relaxed).max(0) as usize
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

    /// Works through `jobs` on the calling thread, and on up to `helpers` idle cores. Each thread
    /// has a working space of its own.
    pub fn share<T: Send, S: Default>(
        &self,
        jobs: Vec<T>,
        helpers: usize,
        work: impl Fn(T, &mut S) + Sync,
    ) {
        let helpers = helpers.min(jobs.len().saturating_sub(1));
        let idle = std::iter::from_fn(|| self.borrow()).take(helpers);
        let jobs = Mutex::new(jobs.into_iter());
        let drain = || {
            let mut space = S::default();
            std::iter::from_fn(|| lock(&jobs).next()).for_each(|job| work(job, &mut space));
        };
        thread::scope(|scope| {
            for core in idle {
                // A helper that cannot be started leaves its share to the others.
                let _ = thread::Builder::new().spawn_scoped(scope, move || {
                    let _core = core;
                    drain();
                });
            }
            drain();
        });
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
