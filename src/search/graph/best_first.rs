//! Best-first search: A*, weighted A* and greedy search differ only in what they take for best.

use std::{cmp::Ordering, collections::BinaryHeap};

use super::{Arena, Mark, Node, Visited};
use crate::{
    board::{Puzzle, Tile},
    heuristic::{Estimator, Parent},
    search::{Stop, Task, Weight},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Priority {
    /// The least g + weight * h. The path is at most `weight` times the shortest.
    AStar(Weight),
    /// The least h, then the least g. The path is seldom the shortest.
    Greedy,
}

struct OpenNode<K> {
    node: Node<K>,
    value: u32,
    /// Which of the memos is this board's.
    memo: u32,
}

/// The boards that wait to be expanded, and what the heuristic remembers of each.
pub(super) struct Open<K> {
    /// For plain A*, whose costs lie close together: a stack for each cost from the start's up.
    /// Taking the newest of equals prefers the deeper board.
    buckets: Vec<Vec<OpenNode<K>>>,
    lowest: usize,
    /// For the other priorities, which lie far apart.
    heap: BinaryHeap<Queued<K>>,
    memos: Vec<u64>,
    /// The board being expanded, unpacked for the heuristic.
    tiles: Vec<Tile>,
}

impl<K> Default for Open<K> {
    fn default() -> Self {
        Self {
            buckets: Vec::new(),
            lowest: 0,
            heap: BinaryHeap::new(),
            memos: Vec::new(),
            tiles: Vec::new(),
        }
    }
}

#[inline(always)]
pub(super) fn search<V: Visited, E: Estimator + ?Sized>(
    task: &mut Task<'_>,
    estimator: &E,
    priority: Priority,
    arena: &mut Arena<V>,
) -> Result<(), Stop> {
    // The constant gives plain A* on small boards a copy of the loop that never asks which priority it has.
    match priority {
        Priority::AStar(Weight::ONE) if V::IS_FIXED => {
            explore(task, estimator, Priority::AStar(Weight::ONE), arena)
        }
        _ => explore(task, estimator, priority, arena),
    }
}

#[inline(always)]
fn explore<V: Visited, E: Estimator + ?Sized>(
    task: &mut Task<'_>,
    estimator: &E,
    priority: Priority,
    arena: &mut Arena<V>,
) -> Result<(), Stop> {
    let (puzzle, words) = (task.puzzle, estimator.memo_words());
    let Arena {
        visited: [visited, _],
        open,
        memory,
        ..
    } = arena;
    open.reset(puzzle.cells(), words);
    let initial = estimator.start(task.tiles, &mut open.memos[..words]);
    task.meter.begin(initial);
    open.push(
        priority,
        initial,
        OpenNode {
            node: Node::root(visited, puzzle, task.tiles),
            value: initial,
            memo: 0,
        },
    );
    let mut pushed = 1;

    while let Some(OpenNode { node, value, memo }) = open.pop() {
        // A board is pushed again whenever a shorter way to it is found. Closing it at the first push would be wrong.
        if visited.get(&node.key).map(Mark::depth) != Some(node.mark.depth()) {
            continue;
        }
        if value == 0 || estimator.reads_tiles() {
            open.tiles
                .iter_mut()
                .enumerate()
                .for_each(|(cell, tile)| *tile = V::tile(&node.key, cell));
        }
        if let Priority::AStar(weight) = priority {
            let cost = node.mark.depth() + weight.inflate(value);
            task.meter.raise_bound(if weight == Weight::ONE {
                cost
            } else {
                weight.deflate(cost)
            });
        }
        if value == 0 && Puzzle::is_goal(&open.tiles) {
            node.path(visited, puzzle, task.moves);
            return Ok(());
        }
        memory.cover::<V>(|| {
            visited.bytes() + (pushed * (size_of::<Queued<V::Key>>() + 8 * words)) as u64
        })?;
        task.meter.expand()?;
        if open.memos.len() < (pushed + 4) * words {
            open.memos.resize((pushed + 1024) * words, 0);
        }
        for exit in node.onward(puzzle) {
            let (child, slide) = node.child(visited, puzzle, exit);
            task.meter.counts.generated += 1;
            let is_known_to_greedy =
                priority == Priority::Greedy && visited.get(&child.key).is_some();
            if is_known_to_greedy || !visited.improve(&child.key, child.mark) {
                continue;
            }
            let (old, new) = open.memos.split_at_mut(pushed * words);
            let parent = Parent {
                tiles: &open.tiles,
                value,
                memo: &old[memo as usize * words..][..words],
            };
            let value = estimator.step(parent, slide, &mut new[..words]);
            let memo = u32::try_from(pushed).map_err(|_| Stop::Memory)?;
            open.push(
                priority,
                initial,
                OpenNode {
                    node: child,
                    value,
                    memo,
                },
            );
            pushed += 1;
        }
    }
    unreachable!("a solvable board has a path")
}

impl<K> Open<K> {
    fn reset(&mut self, cells: usize, words: usize) {
        self.buckets.iter_mut().for_each(Vec::clear);
        self.heap.clear();
        self.lowest = 0;
        self.memos.resize(self.memos.len().max(words), 0);
        self.tiles.resize(cells, 0);
    }

    #[inline(always)]
    fn push(&mut self, priority: Priority, initial: u32, entry: OpenNode<K>) {
        let (depth, value) = (entry.node.mark.depth(), entry.value);
        let rank = match priority {
            Priority::AStar(Weight::ONE) => {
                let bucket = (depth + value).saturating_sub(initial) as usize;
                if bucket >= self.buckets.len() {
                    self.buckets.resize_with(bucket + 1, Vec::new);
                }
                self.lowest = self.lowest.min(bucket);
                return self.buckets[bucket].push(entry);
            }
            Priority::AStar(weight) => (depth + weight.inflate(value), value),
            Priority::Greedy => (value, depth),
        };
        self.heap.push(Queued { rank, entry });
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<OpenNode<K>> {
        while let Some(bucket) = self.buckets.get_mut(self.lowest) {
            match bucket.pop() {
                None => self.lowest += 1,
                entry => return entry,
            }
        }
        self.heap.pop().map(|queued| queued.entry)
    }
}

/// Puts the least rank on top of the heap, and of equals the first pushed.
struct Queued<K> {
    rank: (u32, u32),
    entry: OpenNode<K>,
}

impl<K> Ord for Queued<K> {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.rank, other.entry.memo).cmp(&(self.rank, self.entry.memo))
    }
}

impl<K> PartialOrd for Queued<K> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<K> PartialEq for Queued<K> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<K> Eq for Queued<K> {}
