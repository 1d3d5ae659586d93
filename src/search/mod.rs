//! The algorithms, one to a file. Each works on a solvable board inside a frame.
//!
//! To add one, write a file with a [`Spec`], and give it a line in the table below. A search
//! leaves its path in the [`Task`], and tells the [`Meter`] each lower bound that it proves. A path
//! is called optimal only if that bound reaches its length.

// What the algorithms share.
mod algorithm;
mod best_first;
mod graph;
mod meter;
mod open_list;
mod space;
mod tables;
mod task;
mod tie_break;
mod tuned;
mod watch;
mod weight;

// The algorithms.
mod astar;
mod bae;
mod beam;
mod bfs;
mod bidirectional;
mod construct;
mod dfs;
mod ees;
pub(crate) mod fast_idastar;
mod greedy;
mod guided;
mod idastar;
mod iddfs;
pub(crate) mod labels;
pub(crate) mod lookup;
mod mm;
mod rbfs;
pub(crate) mod short_try;
mod ucs;

use self::algorithm::{Spec, algorithms};
pub use self::tie_break::TieBreak;
pub(crate) use self::{
    algorithm::Takes,
    beam::improve,
    meter::{Counts, Meter, Stop},
    tables::PuzzleTables,
    task::{Buffers, Parameters, Task},
    watch::{Expansion, Extent, Tracer, Watch},
    weight::Weight,
};

algorithms! {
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
