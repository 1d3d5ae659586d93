//! Open lists: the boards that wait to be expanded, least priority first.
//!
//! A [`Heap`] serves any priorities. [`Buckets`] are several times as fast, and serve priorities
//! that are small whole numbers close together, as plain A*'s are (Dial, 1969).

use std::{
    cmp::Ordering,
    collections::{BinaryHeap, VecDeque},
};

use super::tie_break::Ties;

/// A board on an open list.
#[derive(Clone, Copy)]
pub(super) struct Entry<N> {
    pub node: N,
    pub h: u32,
    /// How many entries were made before it.
    pub serial: u32,
}

/// The type of path costs and priorities: `u32` for moves, and `u64` for a metric's ticks.
pub(super) trait Ticks: Copy + Ord + Into<u64> {
    fn truncate(ticks: u64) -> Self;
}

impl Ticks for u32 {
    fn truncate(ticks: u64) -> Self {
        ticks as Self
    }
}

impl Ticks for u64 {
    fn truncate(ticks: u64) -> Self {
        ticks
    }
}

pub(super) trait OpenList<N, C> {
    fn push(&mut self, priority: C, g: C, entry: Entry<N>);
    fn pop(&mut self) -> Option<Entry<N>>;
}

pub(super) struct Heap<N, C> {
    heap: BinaryHeap<Keyed<N, C>>,
    ties: Ties,
}

/// The key and the entry's serial are inverted where the greatest is to go first.
pub(super) struct Keyed<N, C> {
    key: (C, C),
    entry: Entry<N>,
}

impl<N, C: Ticks> Heap<N, C> {
    /// Empties the list and keeps its memory.
    pub fn reset(&mut self, ties: Ties) -> &mut Self {
        self.heap.clear();
        self.ties = ties;
        self
    }

    /// The first node, with its priority.
    pub fn peek(&self) -> Option<(&N, C)> {
        let first = self.heap.peek()?;
        Some((&first.entry.node, first.key.0))
    }

    #[inline(always)]
    fn invert_age(&self, mut entry: Entry<N>) -> Entry<N> {
        entry.serial ^= u32::from(self.ties.newest_first).wrapping_neg();
        entry
    }
}

impl<N, C: Ticks> OpenList<N, C> for Heap<N, C> {
    #[inline(always)]
    fn push(&mut self, priority: C, g: C, entry: Entry<N>) {
        let g = if self.ties.by_cost { g.into() } else { 0 };
        let g = if self.ties.costliest_first { !g } else { g };
        self.heap.push(Keyed {
            key: (priority, C::truncate(g)),
            entry: self.invert_age(entry),
        });
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Entry<N>> {
        let first = self.heap.pop()?;
        Some(self.invert_age(first.entry))
    }
}

impl<N, C: Ticks> Default for Heap<N, C> {
    fn default() -> Self {
        Self {
            heap: BinaryHeap::new(),
            ties: Ties::default(),
        }
    }
}

/// Reversed, since a `BinaryHeap` yields its greatest.
impl<N, C: Ticks> Ord for Keyed<N, C> {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.key, other.entry.serial).cmp(&(self.key, self.entry.serial))
    }
}

impl<N, C: Ticks> PartialOrd for Keyed<N, C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<N, C: Ticks> PartialEq for Keyed<N, C> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<N, C: Ticks> Eq for Keyed<N, C> {}

/// One bucket for each priority, from the start's upwards.
#[derive(Default)]
pub(super) struct Buckets<B> {
    buckets: Vec<B>,
    /// The priority of the first bucket.
    base: u32,
    /// The buckets before this one are empty.
    lowest: usize,
    ties: Ties,
}

/// The entries of one priority.
pub(super) trait Bucket: Default {
    type Node;
    /// Whether a priority below the start's gets a bucket of its own. If not, it joins the start's.
    /// Only an inconsistent heuristic gives such priorities.
    const IS_EXACT: bool;

    fn clear(&mut self);
    fn is_empty(&self) -> bool;
    fn put(&mut self, ties: Ties, g: u32, entry: Entry<Self::Node>);
    fn take(&mut self, ties: Ties) -> Option<Entry<Self::Node>>;
}

impl<B: Bucket> Buckets<B> {
    /// Empties the list and keeps its memory.
    pub fn reset(&mut self, ties: Ties, start_priority: u32) -> &mut Self {
        self.buckets.iter_mut().for_each(B::clear);
        (self.base, self.lowest, self.ties) = (start_priority, 0, ties);
        self
    }

    #[cold]
    fn lower_base(&mut self, priority: u32) {
        let new = (priority..self.base).map(|_| B::default());
        self.buckets.splice(..0, new);
        // The buckets are reused from board to board, and must not pile up at the end.
        let len = self.buckets.iter().rposition(|bucket| !bucket.is_empty());
        self.buckets.truncate(len.map_or(0, |last| last + 1));
        self.base = priority;
    }
}

impl<B: Bucket> OpenList<B::Node, u32> for Buckets<B> {
    #[inline(always)]
    fn push(&mut self, priority: u32, g: u32, entry: Entry<B::Node>) {
        if B::IS_EXACT && priority < self.base {
            self.lower_base(priority);
        }
        let index = priority.saturating_sub(self.base) as usize;
        if index >= self.buckets.len() {
            self.buckets.resize_with(index + 1, B::default);
        }
        self.lowest = self.lowest.min(index);
        self.buckets[index].put(self.ties, g, entry);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Entry<B::Node>> {
        loop {
            match self.buckets.get_mut(self.lowest)?.take(self.ties) {
                None => self.lowest += 1,
                first => return first,
            }
        }
    }
}

/// Newest first, which tends to prefer the deeper board. It ignores the tie-break.
impl<N> Bucket for Vec<Entry<N>> {
    type Node = N;
    const IS_EXACT: bool = false;

    fn clear(&mut self) {
        self.clear();
    }

    fn is_empty(&self) -> bool {
        self.is_empty()
    }

    #[inline(always)]
    fn put(&mut self, _: Ties, _: u32, entry: Entry<N>) {
        self.push(entry);
    }

    #[inline(always)]
    fn take(&mut self, _: Ties) -> Option<Entry<N>> {
        self.pop()
    }
}

/// A queue for each depth, or a single queue if the tie-break looks only at age.
pub(super) struct ByDepth<N> {
    queues: Vec<VecDeque<Entry<N>>>,
    /// The queues outside `first..end` are empty.
    first: usize,
    end: usize,
}

impl<N> Default for ByDepth<N> {
    fn default() -> Self {
        Self {
            queues: Vec::new(),
            first: usize::MAX,
            end: 0,
        }
    }
}

impl<N> Bucket for ByDepth<N> {
    type Node = N;
    const IS_EXACT: bool = true;

    fn clear(&mut self) {
        (self.first..self.end).for_each(|depth| self.queues[depth].clear());
        (self.first, self.end) = (usize::MAX, 0);
    }

    fn is_empty(&self) -> bool {
        self.first >= self.end
    }

    #[inline(always)]
    fn put(&mut self, ties: Ties, g: u32, entry: Entry<N>) {
        let depth = if ties.by_cost { g as usize } else { 0 };
        if depth >= self.queues.len() {
            self.queues.resize_with(depth + 1, VecDeque::new);
        }
        (self.first, self.end) = (self.first.min(depth), self.end.max(depth + 1));
        self.queues[depth].push_back(entry);
    }

    /// A tie-break that prefers the deepest also prefers the newest, and one that prefers
    /// the shallowest also prefers the oldest. So both are taken from the same end.
    #[inline(always)]
    fn take(&mut self, ties: Ties) -> Option<Entry<N>> {
        while self.first < self.end {
            if ties.newest_first {
                match self.queues[self.end - 1].pop_back() {
                    None => self.end -= 1,
                    newest => return newest,
                }
            } else {
                match self.queues[self.first].pop_front() {
                    None => self.first += 1,
                    oldest => return oldest,
                }
            }
        }
        None
    }
}
