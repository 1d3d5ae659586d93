//! The visited set of a best-first search on packed boards, with what the heuristic remembers of each.

use rustc_hash::FxHashSet;

use super::{
    Arena, Node, Visited,
    arena::{Memory, OpenLists},
};
use crate::{
    board::Tile,
    heuristic::{Estimator, Parent},
    search::{
        Stop, Task,
        open_list::{Entry, Keyed},
        states::{Reopening, States},
    },
};

type Start<K> = Entry<Node<K>>;

pub(in crate::search) struct PackedStates<'a, V: Visited, E: ?Sized> {
    visited: &'a mut V,
    estimator: &'a E,
    reopening: Reopening,
    entries: usize,
    /// The heuristic's memo for each entry, by its serial.
    memos: &'a mut Vec<u64>,
    /// The board being expanded, unpacked for the heuristic.
    tiles: &'a mut [Tile],
    /// The open boards of a watched search. The open list's length would count outdated entries too.
    frontier: Option<&'a mut FxHashSet<V::Key>>,
    memory: &'a mut Memory,
}

impl<'a, V: Visited, E: Estimator + ?Sized> PackedStates<'a, V, E> {
    /// Also returns the start's entry, and the rest of the arena.
    #[inline(always)]
    pub fn new(
        arena: &'a mut Arena<V>,
        estimator: &'a E,
        reopening: Reopening,
        task: &Task<'_>,
    ) -> (Self, Start<V::Key>, &'a mut OpenLists<V::Key>) {
        let words = estimator.memo_words();
        arena.memos.resize(arena.memos.len().max(words), 0);
        arena.tiles.resize(task.tiles.len(), 0);
        let h = estimator.start(task.tiles, &mut arena.memos[..words]);
        let node = Node::root(&mut arena.visited[0], task.puzzle, task.tiles);
        if task.is_watched() {
            arena.frontier = FxHashSet::from_iter([node.key.clone()]);
        }
        let states = Self {
            visited: &mut arena.visited[0],
            estimator,
            reopening,
            entries: 1,
            memos: &mut arena.memos,
            tiles: &mut arena.tiles,
            frontier: task.is_watched().then_some(&mut arena.frontier),
            memory: &mut arena.memory,
        };
        (states, Entry { node, h, serial: 0 }, &mut arena.open)
    }

    #[inline(always)]
    fn unpack(&mut self, node: &Node<V::Key>) -> &[Tile] {
        for (cell, tile) in self.tiles.iter_mut().enumerate() {
            *tile = V::tile(&node.key, cell);
        }
        self.tiles
    }

    /// Makes sure that the budget, the memos and the serials suffice for one more board's children.
    #[inline(always)]
    fn make_room(&mut self) -> Result<(), Stop> {
        const MOST_CHILDREN: usize = 4;
        let words = self.estimator.memo_words();
        self.memory.cover::<V>(
            #[inline(always)]
            || {
                let entry = size_of::<Keyed<Node<V::Key>>>() + words * size_of::<u64>();
                // At most: while the set doubles, and if each key has its tiles on the heap.
                let frontier = self.frontier.as_ref().map_or(0, |set| {
                    4 * set.capacity() * (size_of::<V::Key>() + 1)
                        + set.len() * size_of_val(self.tiles)
                });
                self.visited.bytes() + (self.entries * entry + frontier) as u64
            },
        )?;
        if self.memos.len() < (self.entries + MOST_CHILDREN) * words {
            self.memos.resize((self.entries + 1024) * words, 0);
        }
        u32::try_from(self.entries + MOST_CHILDREN)
            .map(drop)
            .or(Err(Stop::Memory))
    }
}

impl<V: Visited, E: Estimator + ?Sized> States for PackedStates<'_, V, E> {
    type Node = Node<V::Key>;

    #[inline(always)]
    fn g(&self, Entry { node, .. }: &Entry<Self::Node>) -> Option<u64> {
        node.is_best_known(self.visited)
            .then(|| node.depth().into())
    }

    #[inline(always)]
    fn visit(&mut self, Entry { node, h, .. }: &Entry<Self::Node>, task: &mut Task<'_>) -> bool {
        if let Some(frontier) = &mut self.frontier {
            task.note_frontier(frontier.len());
            frontier.remove(&node.key);
        }
        let is_goal = *h == 0 && task.puzzle.is_goal(self.unpack(node));
        if is_goal {
            node.path(self.visited, task.puzzle, task.moves);
        }
        is_goal
    }

    #[inline(always)]
    fn expand(
        &mut self,
        entry: &Entry<Self::Node>,
        priority: u64,
        task: &mut Task<'_>,
        mut open: impl FnMut(u64, Entry<Self::Node>),
    ) -> Result<(), Stop> {
        let (puzzle, words) = (task.puzzle, self.estimator.memo_words());
        self.make_room()?;
        task.meter.expand()?;
        if self.frontier.is_some() {
            let h = (!task.heuristic.is_empty()).then_some(entry.h);
            entry.node.note_expansion::<V>(task, h, priority);
        }
        if self.reopening == Reopening::UntilExpanded {
            entry.node.close(self.visited);
        }
        if self.estimator.reads_tiles() {
            self.unpack(&entry.node);
        }
        for exit in entry.node.onward(puzzle) {
            let (node, slide) = entry.node.child(self.visited, puzzle, exit);
            task.meter.counts.generated += 1;
            let may_open =
                self.reopening != Reopening::Never || self.visited.get(&node.key).is_none();
            if !(may_open && self.visited.improve(&node.key, node.mark)) {
                continue;
            }
            if let Some(frontier) = &mut self.frontier {
                frontier.insert(node.key.clone());
            }
            let (older, newer) = self.memos.split_at_mut(self.entries * words);
            let parent = Parent {
                tiles: self.tiles,
                value: entry.h,
                memo: &older[entry.serial as usize * words..][..words],
            };
            let h = self.estimator.step(parent, slide, &mut newer[..words]);
            let serial = self.entries as u32;
            self.entries += 1;
            open(node.depth().into(), Entry { node, h, serial });
        }
        Ok(())
    }
}
