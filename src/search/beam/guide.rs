//! How the beam ranks boards. It is no lower bound, and means only which board is the more promising.
//!
//! Three terms add up:
//!
//! - *Placement.* A tile's distance from home counts nearly squared, because the farthest tiles
//!   decide how long a path is.
//! - *Adjacency.* Neighbours pay for not being neighbours in the goal, since tiles that travel
//!   together share the blank's trips.
//! - *Conflict.* Two tiles that are reversed in their own line pay, as in linear conflict.
//!
//! What each counts comes from [`formulas`](super::formulas), or is [`learned`](super::learned).

use super::network::Network;

/// Rows down, and columns to the right.
pub(super) type Offset = [isize; 2];

/// A cell's neighbours at its sides, and at its corners. Each four are in reading order.
pub(super) const AROUND: [[Offset; 4]; 2] = [
    [[-1, 0], [0, -1], [0, 1], [1, 0]],
    [[-1, -1], [-1, 1], [1, -1], [1, 1]],
];

/// What each term counts, for one puzzle. A guide may weigh them otherwise in each `stage` of a path.
pub(super) trait Guide {
    fn placement(&self, stage: usize, tile: usize, cell: usize) -> i32;
    /// For `second` at an offset [`AROUND`] `first` that comes later in reading order.
    fn adjacency(&self, stage: usize, offset: Offset, first: usize, second: usize) -> i16;
    /// For two tiles in the line that is home to both, with `first` above or to the left.
    fn conflict(&self, stage: usize, first: usize, second: usize) -> i16;
    fn blank(&self, stage: usize, cell: usize) -> i32;
    /// How far a board competes only with those whose blank is in the same cell.
    fn percent_local(&self) -> i64;

    /// Whether neighbours at a tile's corners count for adjacency too.
    fn counts_corners(&self) -> bool {
        false
    }

    /// The stage of a board with this Manhattan distance. The goal's is 0.
    fn stage(&self, _distance: usize) -> usize {
        0
    }

    fn network(&self, _stage: usize) -> Option<Network> {
        None
    }
}
