//! Boards packed into words, for the graph searches in which every move costs 1.
//!
//! Each search is written once, over [`Visited`]: arrays indexed by rank up to 9 cells, hash tables beyond.

mod hashed;
mod node;
mod ranked;
mod states;

use std::{hash::Hash, thread};

use rustc_hash::FxHashSet;

use self::{hashed::Hashed, ranked::Ranked, states::OpenLists};
pub(super) use self::{
    hashed::Packed,
    node::{Mark, Node},
    states::PackedStates,
};
use super::{Buffers, Stop, Task};
use crate::{
    board::{Puzzle, Slide, Tile},
    system::{Lease, cpu},
};

/// A search that works with any way of remembering boards.
pub(super) trait GraphSearch: Sync {
    fn run<V: Visited>(&self, task: &mut Task<'_>, arena: &mut Arena<V>) -> Result<(), Stop>;
}

/// One thread's arrays for boards of up to 9 cells, allocated once.
#[derive(Default)]
pub(super) struct RankedArena(Arena<Ranked>);

/// Runs the search with the [`Visited`] that suits the board's size.
pub(super) fn search(
    search: impl GraphSearch,
    task: &mut Task<'_>,
    buffers: &mut Buffers,
) -> Result<(), Stop> {
    task.meter.counts.iterations = 1;
    match task.puzzle.cells() {
        // Only distinct tiles have a rank.
        ..=9 if task.puzzle.target.is_none() => cpu::accelerated(
            #[inline(always)]
            || search.run(task, &mut buffers.ranked.0),
        ),
        ..=16 => run_hashed::<u64>(&search, task),
        17..=25 => run_hashed::<u128>(&search, task),
        _ => run_hashed::<Box<[Tile]>>(&search, task),
    }
}

fn run_hashed<K: Packed>(search: &impl GraphSearch, task: &mut Task<'_>) -> Result<(), Stop> {
    let budget = &task.store.budget;
    let has_small_blocks = K::heap_bytes(task.puzzle.cells()) > 0;
    let mut run = || {
        let mut arena = Arena::<Hashed<K>>::default();
        arena.memory.lease = Some(budget.lease());
        search.run(task, &mut arena)
    };
    if !has_small_blocks {
        return run();
    }
    // Allocators keep a thread's small blocks for that thread. Only its end gives them back.
    thread::scope(|scope| scope.spawn(run).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// The boards that one search has met, each with how it was reached.
pub(super) trait Visited: Default {
    /// A board in the form that is stored.
    type Key: Clone + Default + Eq + Hash;
    /// Whether its size is fixed and small, so that memory needs no watching.
    const IS_FIXED: bool;

    /// Forgets everything.
    fn begin(&mut self, puzzle: &Puzzle);
    fn key(&self, puzzle: &Puzzle, tiles: &[Tile]) -> Self::Key;
    fn tile(key: &Self::Key, cell: usize) -> Tile;
    fn child(&self, key: &Self::Key, slide: Slide, home: Tile) -> Self::Key;
    fn get(&self, key: &Self::Key) -> Option<Mark>;
    /// Stores the mark if the board is new or was reached by a longer path, and says whether it did.
    fn improve(&mut self, key: &Self::Key, mark: Mark) -> bool;
    /// The bytes held, counting a growth that the next few boards would cause.
    fn bytes(&self) -> u64;
}

/// Everything that a search allocates.
#[derive(Default)]
pub(super) struct Arena<V: Visited> {
    pub visited: [V; 2],
    pub layers: [Vec<Node<V::Key>>; 3],
    pub open: OpenLists<V::Key>,
    pub memos: Vec<u64>,
    pub tiles: Vec<Tile>,
    pub frontier: FxHashSet<V::Key>,
    /// Last, so that it is given back only after the memory is.
    pub memory: Memory,
}

#[derive(Default)]
pub(super) struct Memory {
    lease: Option<Lease>,
    granted: u64,
}

impl Memory {
    /// Makes sure that the budget covers `bytes`, asking for a little more so as to ask seldom.
    #[inline(always)]
    pub fn cover<V: Visited>(&mut self, bytes: impl FnOnce() -> u64) -> Result<(), Stop> {
        const MARGIN: u64 = 256 << 10;
        let Some(lease) = self.lease.as_mut().filter(|_| !V::IS_FIXED) else {
            return Ok(());
        };
        let bytes = bytes();
        if bytes > self.granted || bytes + 2 * MARGIN < self.granted {
            self.granted = bytes + MARGIN;
            if !lease.resize(self.granted) {
                return Err(Stop::Memory);
            }
        }
        Ok(())
    }
}

/// What a list holds, spare room included.
pub(super) fn bytes<T>(list: &Vec<T>) -> u64 {
    (list.capacity() * size_of::<T>()) as u64
}
