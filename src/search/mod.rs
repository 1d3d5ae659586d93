//! The algorithms, one to a file. Each works on a solvable board inside a frame.
//!
//! To add one, write a file with a [`Spec`], and give it a line in the table below. A search
//! leaves its path in the [`Task`], and tells the [`Meter`] each lower bound that it proves. A path
//! is called optimal only if that bound reaches its length.

// What the algorithms share.
mod algorithm;
mod graph;
mod meter;
mod tables;
mod task;
mod tuned;
mod watch;
mod weight;

// The algorithms.
mod astar;
mod beam;
mod bfs;
mod bidirectional;
mod construct;
pub(crate) mod fast_idastar;
mod greedy;
mod idastar;
pub(crate) mod lookup;
pub(crate) mod short_try;

use self::algorithm::{Spec, algorithms};
pub(crate) use self::{
    algorithm::Takes,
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
}
