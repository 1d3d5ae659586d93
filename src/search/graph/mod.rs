//! The searches that remember every board they meet.
//!
//! Each is written once, over [`Visited`]: arrays indexed by rank up to 9 cells, hash tables beyond.

mod best_first;
mod bfs;
mod bidirectional;
mod hashed;
mod ranked;

use std::{sync::Arc, thread};

pub(crate) use self::best_first::Priority;
use self::{hashed::Hashed, ranked::Ranked};
use super::{Stop, Task};
use crate::{
    board::{Move, Puzzle, Slide, Tile},
    heuristic::{Estimator, Evaluator},
    system::{Budget, Lease, cpu},
};

#[derive(Clone, Copy)]
pub(crate) enum Method<'a> {
    Bfs,
    Bidirectional,
    BestFirst(Priority, &'a Evaluator),
}

/// One thread's arrays for boards of up to 9 cells, allocated once.
#[derive(Default)]
pub(crate) struct Scratch(Arena<Ranked>);

pub(crate) fn search(
    task: &mut Task<'_>,
    method: Method<'_>,
    scratch: &mut Scratch,
    budget: &Arc<Budget>,
) -> Result<(), Stop> {
    match task.puzzle.cells() {
        ..=9 => cpu::accelerated(
            #[inline(always)]
            || run(task, method, &mut scratch.0),
        ),
        10..=16 => run_hashed::<u64>(task, method, budget),
        17..=25 => run_hashed::<u128>(task, method, budget),
        _ => run_hashed::<Box<[Tile]>>(task, method, budget),
    }
}

fn run_hashed<K: hashed::Packed>(
    task: &mut Task<'_>,
    method: Method<'_>,
    budget: &Arc<Budget>,
) -> Result<(), Stop> {
    let fresh = task.meter.clone();
    let attempt = || {
        task.meter = fresh.clone();
        let has_small_blocks = K::heap_bytes(task.puzzle.cells()) > 0;
        let mut search = || {
            let mut arena = Arena::<Hashed<K>>::default();
            arena.memory.lease = Some(budget.lease());
            run(task, method, &mut arena)
        };
        if !has_small_blocks {
            return search();
        }
        // Allocators keep a thread's small blocks for that thread. Only its end gives them back for others to use.
        thread::scope(|scope| scope.spawn(search).join())
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    };
    budget.share(attempt, |result| *result == Err(Stop::Memory))
}

#[inline(always)]
fn run<V: Visited>(
    task: &mut Task<'_>,
    method: Method<'_>,
    arena: &mut Arena<V>,
) -> Result<(), Stop> {
    task.meter.counts.iterations = 1;
    match method {
        Method::Bfs => bfs::search(task, arena),
        Method::Bidirectional => bidirectional::search(task, arena),
        Method::BestFirst(priority, Evaluator::Manhattan(manhattan)) if V::IS_FIXED => {
            best_first::search(task, manhattan, priority, arena)
        }
        Method::BestFirst(priority, Evaluator::Pdb(pdb)) if V::IS_FIXED => match pdb.as_pair() {
            Some(pair) => best_first::search(task, &pair, priority, arena),
            None => best_first::search::<V, dyn Estimator>(task, pdb, priority, arena),
        },
        Method::BestFirst(priority, evaluator) => {
            best_first::search(task, evaluator.as_dyn(), priority, arena)
        }
    }
}

/// The boards that one search has met, each with how it was reached.
trait Visited: Default {
    /// A board in the form that is stored.
    type Key: Clone + PartialEq;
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

/// A board's depth and the move that reached it: the link to its parent.
#[derive(Clone, Copy)]
struct Mark(u32);

impl Mark {
    const START: Self = Self(0);
    /// They hold 0 for the start, else 1 more than the move.
    const STEP_BITS: u32 = 3;

    fn new(depth: u32, step: Move) -> Self {
        Self(depth << Self::STEP_BITS | (step as u32 + 1))
    }

    fn depth(self) -> u32 {
        self.0 >> Self::STEP_BITS
    }

    fn step(self) -> Option<Move> {
        (self.depth() > 0).then(|| Move::from_bits(u64::from(self.0) - 1))
    }
}

/// A board waiting to be expanded.
#[derive(Clone)]
struct Node<K> {
    key: K,
    mark: Mark,
    blank: Tile,
}

impl<K> Node<K> {
    fn root<V: Visited<Key = K>>(visited: &mut V, puzzle: &Puzzle, tiles: &[Tile]) -> Self {
        visited.begin(puzzle);
        let key = visited.key(puzzle, tiles);
        visited.improve(&key, Mark::START);
        Self {
            key,
            mark: Mark::START,
            blank: puzzle.blank(tiles) as Tile,
        }
    }

    /// Every move but the way straight back.
    #[inline(always)]
    fn onward<'a>(&self, puzzle: &'a Puzzle) -> impl Iterator<Item = (Move, usize)> + use<'a, K> {
        puzzle.exits_after(
            self.blank.into(),
            self.mark.0 as usize % (1 << Mark::STEP_BITS),
        )
    }

    #[inline(always)]
    fn child<V: Visited<Key = K>>(
        &self,
        visited: &V,
        puzzle: &Puzzle,
        (step, from): (Move, usize),
    ) -> (Self, Slide) {
        let slide = Slide {
            tile: V::tile(&self.key, from),
            from,
            to: self.blank.into(),
        };
        let key = visited.child(&self.key, slide, puzzle.home);
        (
            Self {
                key,
                mark: Mark::new(self.mark.depth() + 1, step),
                blank: from as Tile,
            },
            slide,
        )
    }

    /// Follows the parent links, and appends the moves that lead from here back to the root.
    fn retrace<V: Visited<Key = K>>(mut self, visited: &V, puzzle: &Puzzle, moves: &mut Vec<Move>) {
        while let Some(step) = visited.get(&self.key).and_then(Mark::step) {
            let back = step.opposite();
            moves.push(back);
            self = self
                .child(
                    visited,
                    puzzle,
                    (back, puzzle.after(self.blank.into(), back)),
                )
                .0;
        }
    }

    /// Sets `moves` to the path from the root to here.
    fn path<V: Visited<Key = K>>(self, visited: &V, puzzle: &Puzzle, moves: &mut Vec<Move>) {
        self.retrace(visited, puzzle, moves);
        moves.reverse();
        moves.iter_mut().for_each(|step| *step = step.opposite());
    }
}

/// Everything that a search allocates.
struct Arena<V: Visited> {
    visited: [V; 2],
    layers: [Vec<Node<V::Key>>; 3],
    open: best_first::Open<V::Key>,
    /// Last, so that it is given back only after the memory is.
    memory: Memory,
}

impl<V: Visited> Default for Arena<V> {
    fn default() -> Self {
        Self {
            visited: Default::default(),
            layers: Default::default(),
            open: Default::default(),
            memory: Memory::default(),
        }
    }
}

#[derive(Default)]
struct Memory {
    lease: Option<Lease>,
    granted: u64,
}

impl Memory {
    /// Makes sure that the budget covers `bytes`, asking for a little more so as to ask seldom.
    #[inline(always)]
    fn cover<V: Visited>(&mut self, bytes: impl FnOnce() -> u64) -> Result<(), Stop> {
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

fn layer_bytes<K>(layers: &[Vec<Node<K>>]) -> u64 {
    layers
        .iter()
        .map(|layer| (layer.capacity() * size_of::<Node<K>>()) as u64)
        .sum()
}
