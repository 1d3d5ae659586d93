//! Open lists: the boards that wait to be expanded, least priority first.
//!
//! A [`Heap`] serves any priorities. [`Buckets`] are several times as fast, and serve priorities
//! that are small whole numbers close together, as plain A*'s are (Dial, 1969).

use std::{
    cmp::Ordering,
    collections::{BinaryHeap, VecDeque},
    ops::Range,
};

use crate::named::spelt_by_name;

/// Which of the boards of equal priority a best-first search expands first.
///
/// ```
/// use tilesolve::{Algorithm, Solver, TieBreak};
///
/// let oldest_first: TieBreak = "fifo".parse()?;
/// Solver::builder().algorithm(Algorithm::AStar).tie_break(oldest_first).build()?;
/// # Ok::<(), tilesolve::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TieBreak {
    /// The one whose path has cost most, and of those the newest.
    #[default]
    Deep,
    /// The one whose path has cost least, and of those the oldest.
    Shallow,
    /// The oldest.
    Fifo,
    /// The newest.
    Lifo,
}

impl TieBreak {
    pub(crate) const ALL: [Self; 4] = [Self::Deep, Self::Shallow, Self::Fifo, Self::Lifo];

    pub(crate) fn name(self) -> &'static str {
        ["deep", "shallow", "fifo", "lifo"][self as usize]
    }

    /// Whether it looks at the path's cost before the age.
    #[inline(always)]
    fn is_by_cost(self) -> bool {
        matches!(self, Self::Deep | Self::Shallow)
    }

    /// Whether the newest goes first, and the costliest too if it looks at that.
    #[inline(always)]
    fn is_descending(self) -> bool {
        matches!(self, Self::Deep | Self::Lifo)
    }
}

spelt_by_name!(TieBreak, "tie-break");

/// A board on an open list.
pub(super) struct Entry<N> {
    /// How many entries were made before it.
    pub serial: u32,
    pub h: u32,
    pub node: N,
}

pub(super) trait OpenList<N> {
    fn push(&mut self, priority: u64, g: u64, entry: Entry<N>);
    fn pop(&mut self) -> Option<Entry<N>>;
}

/// An entry behind its priority and its g. The g and the serial are inverted where the greatest is
/// to go first.
pub(super) struct Keyed<N>((u64, u64), Entry<N>);

/// Reversed, since a `BinaryHeap` yields its greatest.
impl<N> Ord for Keyed<N> {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.0, other.1.serial).cmp(&(self.0, self.1.serial))
    }
}

impl<N> PartialOrd for Keyed<N> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<N> PartialEq for Keyed<N> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<N> Eq for Keyed<N> {}

#[derive(Default)]
pub(super) struct Heap<N> {
    heap: BinaryHeap<Keyed<N>>,
    ties: TieBreak,
}

impl<N> Heap<N> {
    /// Empties the list and keeps its memory.
    pub fn reset(&mut self, ties: TieBreak) -> &mut Self {
        self.heap.clear();
        self.ties = ties;
        self
    }

    /// The first node, with its priority.
    pub fn peek(&self) -> Option<(&N, u64)> {
        let Keyed((priority, _), entry) = self.heap.peek()?;
        Some((&entry.node, *priority))
    }

    #[inline(always)]
    fn invert_age(&self, mut entry: Entry<N>) -> Entry<N> {
        entry.serial ^= u32::from(self.ties.is_descending()).wrapping_neg();
        entry
    }
}

impl<N> OpenList<N> for Heap<N> {
    #[inline(always)]
    fn push(&mut self, priority: u64, g: u64, entry: Entry<N>) {
        let g = if self.ties.is_by_cost() { g } else { 0 };
        let g = if self.ties.is_descending() { !g } else { g };
        let entry = self.invert_age(entry);
        self.heap.push(Keyed((priority, g), entry));
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Entry<N>> {
        let Keyed(_, entry) = self.heap.pop()?;
        Some(self.invert_age(entry))
    }
}

/// One bucket for each priority.
#[derive(Default)]
pub(super) struct Buckets<N> {
    buckets: Vec<Bucket<N>>,
    /// The buckets before this one are empty.
    lowest: usize,
    ties: TieBreak,
}

#[derive(Default)]
struct Bucket<N> {
    /// A queue for each g, or one queue if the tie-break looks only at age.
    queues: Vec<VecDeque<Entry<N>>>,
    /// The queues outside this range are empty.
    used: Range<usize>,
}

impl<N> Buckets<N> {
    /// Empties the list and keeps its memory.
    pub fn reset(&mut self, ties: TieBreak) -> &mut Self {
        for bucket in self.buckets.iter_mut().skip(self.lowest) {
            std::mem::take(&mut bucket.used).for_each(|g| bucket.queues[g].clear());
        }
        (self.lowest, self.ties) = (self.buckets.len(), ties);
        self
    }
}

impl<N: Default> OpenList<N> for Buckets<N> {
    #[inline(always)]
    fn push(&mut self, priority: u64, g: u64, entry: Entry<N>) {
        let index = priority as usize;
        if index >= self.buckets.len() {
            self.buckets.resize_with(index + 1, Bucket::default);
        }
        self.lowest = self.lowest.min(index);
        let bucket = &mut self.buckets[index];
        let g = if self.ties.is_by_cost() {
            g as usize
        } else {
            0
        };
        if g >= bucket.queues.len() {
            bucket.queues.resize_with(g + 1, VecDeque::new);
        }
        bucket.used = bucket.used.start.min(g)..bucket.used.end.max(g + 1);
        bucket.queues[g].push_back(entry);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Entry<N>> {
        loop {
            let first = self.buckets.get_mut(self.lowest)?.dequeue(self.ties);
            if first.is_some() {
                return first;
            }
            self.lowest += 1;
        }
    }
}

impl<N> Bucket<N> {
    /// The queue and its entry are taken from the same end.
    #[inline(always)]
    fn dequeue(&mut self, ties: TieBreak) -> Option<Entry<N>> {
        while !self.used.is_empty() {
            if ties.is_descending() {
                match self.queues[self.used.end - 1].pop_back() {
                    None => self.used.end -= 1,
                    newest => return newest,
                }
            } else {
                match self.queues[self.used.start].pop_front() {
                    None => self.used.start += 1,
                    oldest => return oldest,
                }
            }
        }
        None
    }
}
