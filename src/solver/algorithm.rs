//! The names of the algorithms.

use std::{fmt, str::FromStr};

use crate::error::Error;

/// A way to find a path.
///
/// ```
/// use tilesolve::Algorithm;
///
/// assert_eq!("fast-idastar".parse::<Algorithm>()?, Algorithm::FastIdaStar);
/// assert_eq!(Algorithm::AStar.to_string(), "astar");
/// # Ok::<(), tilesolve::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// Breadth-first search.
    Bfs,
    /// Breadth-first search from both ends.
    Bidirectional,
    /// Best-first search on the heuristic alone. Its paths are seldom the shortest.
    Greedy,
    /// A*.
    AStar,
    /// Iterative-deepening A* as in the textbook, with the same node counts.
    IdaStar,
    /// Iterative-deepening A* with every trick that keeps the path shortest.
    FastIdaStar,
    /// A complete table of distances, for up to 12 cells.
    Lookup,
    /// Beam search: short paths on large boards, with no proof.
    Beam,
    /// Rows and columns, one after another: always succeeds, on any board.
    Construct,
}

impl Algorithm {
    pub(crate) const ALL: [(&str, Self); 9] = [
        ("bfs", Self::Bfs),
        ("bidirectional", Self::Bidirectional),
        ("greedy", Self::Greedy),
        ("astar", Self::AStar),
        ("idastar", Self::IdaStar),
        ("fast-idastar", Self::FastIdaStar),
        ("lookup", Self::Lookup),
        ("beam", Self::Beam),
        ("construct", Self::Construct),
    ];

    pub(crate) fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    pub(crate) fn takes_heuristic(self) -> bool {
        matches!(
            self,
            Self::Greedy | Self::AStar | Self::IdaStar | Self::FastIdaStar
        )
    }

    pub(crate) fn takes_weight(self) -> bool {
        matches!(self, Self::AStar | Self::IdaStar)
    }

    pub(crate) fn proves_shortest(self) -> bool {
        !matches!(self, Self::Greedy | Self::Beam | Self::Construct)
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|(name, _)| *name == text.trim());
        found
            .map(|&(_, algorithm)| algorithm)
            .ok_or_else(|| Error::unknown("algorithm", text, Self::ALL.map(|(name, _)| name)))
    }
}
