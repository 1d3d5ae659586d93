//! The open boards of a [`Graph`], least rank first.

use std::{cmp::Reverse, collections::BinaryHeap, fmt, str::FromStr};

use super::{Graph, Id};
use crate::error::Error;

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

    /// The least goes first.
    fn key(self, g: u64, serial: u32) -> (u64, u32) {
        match self {
            Self::Deep => (!g, !serial),
            Self::Shallow => (g, serial),
            Self::Fifo => (0, serial),
            Self::Lifo => (0, !serial),
        }
    }
}

impl fmt::Display for TieBreak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for TieBreak {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let named = Self::ALL
            .into_iter()
            .find(|rule| rule.name() == text.trim());
        named.ok_or_else(|| Error::unknown("tie-break", text, Self::ALL.map(Self::name)))
    }
}

/// An entry stays when its board is closed or reached more cheaply, and is skipped in its turn.
pub(in crate::search) struct Queue {
    heap: BinaryHeap<Reverse<Entry>>,
    ties: TieBreak,
    pushed: u32,
}

/// Ordered field by field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    rank: u64,
    by_cost: u64,
    by_age: u32,
    id: Id,
    g: u64,
}

impl Queue {
    pub fn new(ties: TieBreak) -> Self {
        Self {
            heap: BinaryHeap::new(),
            ties,
            pushed: 0,
        }
    }

    pub fn push(&mut self, graph: &Graph<'_>, id: Id, rank: u64) {
        let g = graph[id].g;
        let (by_cost, by_age) = self.ties.key(g, self.pushed);
        self.pushed = self.pushed.wrapping_add(1);
        self.heap.push(Reverse(Entry {
            rank,
            by_cost,
            by_age,
            id,
            g,
        }));
    }

    /// The first board that is still open, with its rank. Expanding it takes it off the queue.
    pub fn first(&mut self, graph: &Graph<'_>) -> Option<(Id, u64)> {
        while let Some(&Reverse(Entry { rank, id, g, .. })) = self.heap.peek() {
            if graph[id].is_open && graph[id].g == g {
                return Some((id, rank));
            }
            self.heap.pop();
        }
        None
    }
}
