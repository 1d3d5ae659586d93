//! One published algorithm to a file. To add one, write a file with a [`Spec`], and give it a line
//! in the table below.

pub(super) mod astar;
mod bae;
pub(super) mod best_first;
mod bfs;
mod bidirectional;
pub(super) mod construct;
mod dfs;
mod ees;
pub(crate) mod fast_idastar;
mod greedy;
pub(super) mod idastar;
mod iddfs;
pub(crate) mod lookup;
mod mm;
mod rbfs;
mod ucs;

use super::{Spec, algorithm::declare_algorithms, beam};

declare_algorithms! {
    /// Breadth-first search.
    Bfs => bfs,
    /// Breadth-first search from both ends.
    Bidirectional => bidirectional,
    /// Best-first search on the heuristic alone. Its paths are seldom the shortest.
    Greedy => greedy,
    /// A*.
    AStar => astar,
    /// Iterative-deepening A* as in the textbook, with the same node counts.
    IdaStar => idastar,
    /// Iterative-deepening A* with every trick that keeps the path shortest.
    FastIdaStar => fast_idastar,
    /// A complete table of distances, for up to 12 cells.
    Lookup => lookup,
    /// Beam search: short paths on large boards, with no proof.
    Beam => beam,
    /// Rows and columns, one after another: always succeeds, on any board.
    Construct => construct,
    /// Depth-first graph search. Its paths are very long.
    Dfs => dfs,
    /// Iterative deepening with no heuristic.
    Iddfs => iddfs,
    /// Uniform-cost search.
    Ucs => ucs,
    /// Recursive best-first search.
    Rbfs => rbfs,
    /// MM, a heuristic search from both ends that meets in the middle.
    Mm => mm,
    /// BAE*, a heuristic search from both ends that uses its heuristic's errors.
    Bae => bae,
    /// Explicit estimation search, within a weight.
    Ees => ees,
}
