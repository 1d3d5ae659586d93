//! Boards packed into words, for the graph searches in which every move costs 1.
//!
//! Each search is written once, over [`Visited`]: arrays indexed by rank up to 9 cells, hash tables beyond.

mod arena;
mod hashed;
mod node;
mod ranked;
mod states;
mod visited;

use std::thread;

pub(super) use self::{
    arena::{Arena, bytes},
    hashed::Packed,
    node::Node,
    states::PackedStates,
    visited::{Mark, Visited},
};
use self::{hashed::Hashed, ranked::Ranked};
use super::{Stop, Task};
use crate::{board::Tile, system::cpu};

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
    ranked: &mut RankedArena,
) -> Result<(), Stop> {
    task.meter.counts.iterations = 1;
    match task.puzzle.cells() {
        // Only distinct tiles have a rank.
        ..=9 if task.puzzle.target.is_none() => cpu::accelerated(
            #[inline(always)]
            || search.run(task, &mut ranked.0),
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
