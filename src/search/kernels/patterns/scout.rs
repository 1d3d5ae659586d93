//! A beam that runs ahead of a large iteration.
//!
//! The last iteration is the largest, and a path as long as its bound makes it needless:
//!
//! ```text
//! bound   the beam's best   so
//!  94          100          search, and fail
//!  96           98          search, and fail
//!  98           98          done, with no search
//! ```

use crate::{
    board::{Move, Puzzle},
    search::{
        Stop, Task,
        beam::{self, Ending},
    },
};

/// A beam expands this many times fewer boards than the iteration is predicted to.
const TREE_PER_BEAM: u64 = 50;
/// A narrower beam hardly ever finds a shortest path.
const LEAST_WIDTH: u64 = 1_000;
const MOST_WIDTH: u64 = 500_000;

/// A short path, if one can be found with an effort that is small beside `predicted` expansions.
pub(super) fn search(task: &mut Task<'_>, predicted: u64) -> Result<Option<Vec<Move>>, Stop> {
    let depth = task.meter.counts.bound.max(1);
    let width = (predicted / TREE_PER_BEAM / u64::from(depth)).min(MOST_WIDTH);
    // Up to 16 cells the last iteration ends so early that this gains nothing.
    if width < LEAST_WIDTH || task.puzzle.cells() <= 16 {
        return Ok(None);
    }
    let puzzle = Puzzle::new(task.puzzle.shape, task.puzzle.home, Move::ALL);
    let beam = beam::from_both_ends(
        &puzzle,
        task.tiles,
        width as usize,
        &mut task.meter,
        task.store,
    );
    match beam.ending {
        Ok(Ending::Goal) => Ok(Some(beam.moves)),
        Ok(Ending::Stalled) | Err(Stop::Memory) => Ok(None),
        Err(stop) => Err(stop),
    }
}
