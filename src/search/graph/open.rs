//! The open list of a best-first search: the boards that wait to be expanded, and what the
//! heuristic remembers of each.

use std::{cmp::Ordering, collections::BinaryHeap};

use super::{Node, Priority, Visited};
use crate::{
    board::{Slide, Tile},
    heuristic::{Estimator, Parent},
    search::Stop,
};

pub(super) struct OpenNode<K> {
    pub node: Node<K>,
    pub h: u32,
    /// How many were pushed before it, which is also where its memo is.
    serial: u32,
}

pub(in crate::search) struct Open<K> {
    /// For dense priorities: a stack for each rank from `least_rank` up.
    buckets: Vec<Vec<OpenNode<K>>>,
    least_rank: u32,
    /// The buckets before this one are empty.
    lowest: usize,
    /// For the other priorities.
    heap: BinaryHeap<Queued<K>>,
    pushed: usize,
    memos: Vec<u64>,
    /// The board being expanded, unpacked for the heuristic.
    tiles: Vec<Tile>,
}

impl<K> Default for Open<K> {
    fn default() -> Self {
        Self {
            buckets: Vec::new(),
            least_rank: 0,
            lowest: 0,
            heap: BinaryHeap::new(),
            pushed: 0,
            memos: Vec::new(),
            tiles: Vec::new(),
        }
    }
}

impl<K> Open<K> {
    /// Leaves only the start open, and returns its h.
    #[inline(always)]
    pub(super) fn restart(
        &mut self,
        priority: impl Priority,
        estimator: &(impl Estimator + ?Sized),
        start: Node<K>,
        tiles: &[Tile],
    ) -> u32 {
        let words = estimator.memo_words();
        self.buckets.iter_mut().for_each(Vec::clear);
        self.heap.clear();
        self.lowest = 0;
        self.pushed = 0;
        self.memos.resize(self.memos.len().max(words), 0);
        self.tiles.resize(tiles.len(), 0);
        let h = estimator.start(tiles, &mut self.memos[..words]);
        self.least_rank = h;
        self.push(priority, start, h);
        h
    }

    #[inline(always)]
    pub(super) fn pop<P: Priority>(&mut self) -> Option<OpenNode<K>> {
        if !P::IS_DENSE {
            return self.heap.pop().map(|queued| queued.open);
        }
        loop {
            match self.buckets.get_mut(self.lowest)?.pop() {
                None => self.lowest += 1,
                best => return best,
            }
        }
    }

    #[inline(always)]
    pub(super) fn unpack<V: Visited<Key = K>>(&mut self, node: &Node<K>) -> &[Tile] {
        for (cell, tile) in self.tiles.iter_mut().enumerate() {
            *tile = V::tile(&node.key, cell);
        }
        &self.tiles
    }

    /// To be called once before the children of `parent` are pushed.
    #[inline(always)]
    pub(super) fn make_room_for_children<V: Visited<Key = K>>(
        &mut self,
        estimator: &(impl Estimator + ?Sized),
        parent: &Node<K>,
    ) -> Result<(), Stop> {
        const MOST_CHILDREN: usize = 4;
        if estimator.reads_tiles() {
            self.unpack::<V>(parent);
        }
        let words = estimator.memo_words();
        if self.memos.len() < (self.pushed + MOST_CHILDREN) * words {
            self.memos.resize((self.pushed + 1024) * words, 0);
        }
        u32::try_from(self.pushed + MOST_CHILDREN)
            .map(drop)
            .or(Err(Stop::Memory))
    }

    /// Evaluates the child that `slide` makes of `parent`, and opens it.
    #[inline(always)]
    pub(super) fn push_child(
        &mut self,
        priority: impl Priority,
        estimator: &(impl Estimator + ?Sized),
        parent: &OpenNode<K>,
        slide: Slide,
        child: Node<K>,
    ) {
        let words = estimator.memo_words();
        let (older, newer) = self.memos.split_at_mut(self.pushed * words);
        let memo = &older[parent.serial as usize * words..][..words];
        let parent = Parent {
            tiles: &self.tiles,
            value: parent.h,
            memo,
        };
        let h = estimator.step(parent, slide, &mut newer[..words]);
        self.push(priority, child, h);
    }

    #[inline(always)]
    fn push<P: Priority>(&mut self, priority: P, node: Node<K>, h: u32) {
        let rank = priority.rank(node.depth(), h);
        let open = OpenNode {
            node,
            h,
            serial: self.pushed as u32,
        };
        self.pushed += 1;
        if !P::IS_DENSE {
            return self.heap.push(Queued { rank, open });
        }
        let bucket = rank.0.saturating_sub(self.least_rank) as usize;
        if bucket >= self.buckets.len() {
            self.buckets.resize_with(bucket + 1, Vec::new);
        }
        self.lowest = self.lowest.min(bucket);
        self.buckets[bucket].push(open);
    }

    pub(super) fn bytes(&self, estimator: &(impl Estimator + ?Sized)) -> u64 {
        let each = size_of::<Queued<K>>() + estimator.memo_words() * size_of::<u64>();
        (self.pushed * each) as u64
    }
}

/// Puts the least rank on top of the heap, and of equals the first pushed.
struct Queued<K> {
    rank: (u32, u32),
    open: OpenNode<K>,
}

impl<K> Ord for Queued<K> {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.rank, other.open.serial).cmp(&(self.rank, self.open.serial))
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
