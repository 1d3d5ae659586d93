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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TieBreak {
    /// The one whose path has cost most, and of those the newest.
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
}

spelt_by_name!(TieBreak, "tie-break");

/// A tie-break as two comparisons: first by the path's cost, and then by age.
#[derive(Clone, Copy, Default)]
pub(super) struct Ties {
    pub by_cost: bool,
    pub costliest_first: bool,
    pub newest_first: bool,
}

impl From<TieBreak> for Ties {
    fn from(rule: TieBreak) -> Self {
        Self {
            by_cost: matches!(rule, TieBreak::Deep | TieBreak::Shallow),
            costliest_first: rule == TieBreak::Deep,
            newest_first: matches!(rule, TieBreak::Deep | TieBreak::Lifo),
        }
    }
}

/// A board on an open list.
pub(super) struct Entry<N> {
    /// How many entries were made before it.
    pub serial: u32,
    pub h: u32,
    pub node: N,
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

/// An entry behind its priority and its g. The g and the serial are inverted where the greatest is
/// to go first.
pub(super) struct Keyed<N, C>((C, C), Entry<N>);

/// Reversed, since a `BinaryHeap` yields its greatest.
impl<N, C: Ticks> Ord for Keyed<N, C> {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.0, other.1.serial).cmp(&(self.0, self.1.serial))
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

#[derive(Default)]
pub(super) struct Heap<N, C: Ticks> {
    heap: BinaryHeap<Keyed<N, C>>,
    ties: Ties,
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
        let Keyed((priority, _), entry) = self.heap.peek()?;
        Some((&entry.node, *priority))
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
        let g = C::truncate(if self.ties.costliest_first { !g } else { g });
        let entry = self.invert_age(entry);
        self.heap.push(Keyed((priority, g), entry));
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Entry<N>> {
        let Keyed(_, entry) = self.heap.pop()?;
        Some(self.invert_age(entry))
    }
}

/// One bucket for each priority from `base` upwards. A lower priority joins the first bucket.
#[derive(Default)]
pub(super) struct Buckets<N> {
    buckets: Vec<Bucket<N>>,
    base: u32,
    /// The buckets before this one are empty.
    lowest: usize,
    ties: Option<Ties>,
}

#[derive(Default)]
struct Bucket<N> {
    /// With no tie-break the newest entry goes first, which tends to be the deepest too.
    stack: Vec<Entry<N>>,
    /// With a tie-break there is a queue for each g, or one queue if it looks only at age.
    queues: Vec<VecDeque<Entry<N>>>,
    /// The queues outside this range are empty.
    used: Range<usize>,
}

impl<N> Buckets<N> {
    /// Empties the list and keeps its memory.
    pub fn reset(&mut self, ties: Option<Ties>, start_priority: u32) -> &mut Self {
        for bucket in &mut self.buckets {
            bucket.stack.clear();
            (&mut bucket.used).for_each(|g| bucket.queues[g].clear());
        }
        // An inconsistent heuristic gives priorities below the start's, and a tie-break must tell
        // them apart.
        self.base = if ties.is_some() { 0 } else { start_priority };
        (self.lowest, self.ties) = (0, ties);
        self
    }
}

impl<N: Default> OpenList<N, u32> for Buckets<N> {
    #[inline(always)]
    fn push(&mut self, priority: u32, g: u32, entry: Entry<N>) {
        let index = priority.saturating_sub(self.base) as usize;
        if index >= self.buckets.len() {
            self.buckets.resize_with(index + 1, Bucket::default);
        }
        self.lowest = self.lowest.min(index);
        let bucket = &mut self.buckets[index];
        let Some(ties) = self.ties else {
            return bucket.stack.push(entry);
        };
        let g = if ties.by_cost { g as usize } else { 0 };
        if g >= bucket.queues.len() {
            bucket.queues.resize_with(g + 1, VecDeque::new);
        }
        bucket.used = bucket.used.start.min(g)..bucket.used.end.max(g + 1);
        bucket.queues[g].push_back(entry);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Entry<N>> {
        loop {
            let bucket = self.buckets.get_mut(self.lowest)?;
            let first = match self.ties {
                None => bucket.stack.pop(),
                Some(ties) => bucket.dequeue(ties),
            };
            if first.is_some() {
                return first;
            }
            self.lowest += 1;
        }
    }
}

impl<N> Bucket<N> {
    /// A [`TieBreak`] pairs the deepest with the newest, and the shallowest with
    /// the oldest. So the queue and its entry are taken from the same end.
    #[inline(always)]
    fn dequeue(&mut self, ties: Ties) -> Option<Entry<N>> {
        while !self.used.is_empty() {
            if ties.newest_first {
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
