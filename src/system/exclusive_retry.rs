//! Lets a board that ran out of memory beside other boards be tried again with the whole budget.
//!
//! Boards are solved in [`ExclusiveRetry::shared`], side by side. If one is refused memory there,
//! its second try runs in [`ExclusiveRetry::exclusive`], which waits until no other is under way.

use std::sync::{
    PoisonError, RwLock,
    atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst},
};

#[derive(Debug, Default)]
pub(crate) struct ExclusiveRetry {
    /// First tries hold it for reading, and a second try for writing.
    lock: RwLock<()>,
    /// How many boards are on their first try.
    boards: AtomicUsize,
    /// How often memory was refused while there were several.
    shortages: AtomicU64,
}

impl ExclusiveRetry {
    /// Runs `work` on so many `boards`, beside any others. It must not call this again.
    pub fn shared<R>(&self, boards: usize, work: impl FnOnce() -> R) -> R {
        let _shared = self.lock.read().unwrap_or_else(PoisonError::into_inner);
        self.boards.fetch_add(boards, SeqCst);
        let result = work();
        self.boards.fetch_sub(boards, SeqCst);
        result
    }

    /// Runs `work` once all other boards are done, and lets none start meanwhile.
    pub fn exclusive<R>(&self, work: impl FnOnce() -> R) -> R {
        let _exclusive = self.lock.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    /// Runs `work`, and says whether memory was refused meanwhile that a board alone might have got.
    pub fn watch<R>(&self, work: impl FnOnce() -> R) -> (R, bool) {
        let before = self.shortages.load(SeqCst);
        let result = work();
        (result, self.shortages.load(SeqCst) != before)
    }

    pub(super) fn has_several_boards(&self) -> bool {
        self.boards.load(SeqCst) > 1
    }

    pub(super) fn note_a_shortage(&self) {
        self.shortages.fetch_add(1, SeqCst);
    }
}
