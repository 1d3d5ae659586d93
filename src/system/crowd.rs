//! The boards that draw on one budget at the same time, and a way for one to have it all.

use std::sync::{
    PoisonError, RwLock,
    atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst},
};

#[derive(Debug, Default)]
pub(crate) struct Crowd {
    /// Held shared by each thread in the crowd, or by one alone.
    room: RwLock<()>,
    members: AtomicUsize,
    shortages: AtomicU64,
}

impl Crowd {
    /// Runs `work` on so many `boards` of the crowd. It must not join the crowd again.
    pub fn join<R>(&self, boards: usize, work: impl FnOnce() -> R) -> R {
        let _beside_others = self.room.read().unwrap_or_else(PoisonError::into_inner);
        self.members.fetch_add(boards, SeqCst);
        let result = work();
        self.members.fetch_sub(boards, SeqCst);
        result
    }

    /// Runs `work` once the crowd has left, and keeps it out meanwhile.
    pub fn alone<R>(&self, work: impl FnOnce() -> R) -> R {
        let _alone = self.room.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    /// Runs `work`, and says whether memory was refused meanwhile that a board alone might have got.
    pub fn watch<R>(&self, work: impl FnOnce() -> R) -> (R, bool) {
        let before = self.shortages.load(SeqCst);
        let result = work();
        (result, self.shortages.load(SeqCst) != before)
    }

    pub(super) fn is_several(&self) -> bool {
        self.members.load(SeqCst) > 1
    }

    pub(super) fn note_a_shortage(&self) {
        self.shortages.fetch_add(1, SeqCst);
    }
}
