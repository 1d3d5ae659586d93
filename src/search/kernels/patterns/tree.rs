//! The trees that one board can be searched in. The way from the goal to the board is the same
//! problem with the tiles renamed, and its tree may be forty times smaller or larger.
//!
//! ```text
//! from the start     2 0 1 ...  to 0 1 2 ...     the blank's home is cell 0
//! from the goal      1 2 0 ...  to 0 1 2 ...     each tile is named after the cell that it starts in
//! ```

use super::{Kernel, nodes::Chunk, root::root};
use crate::{
    board::{Move, Tile, cells_of, reverse_path},
    heuristic::Estimator,
    search::{Stop, Task},
    tables::Store,
};

/// A board, as seen from one of its ends.
pub(super) struct End {
    pub is_backwards: bool,
    pub tiles: Vec<Tile>,
    pub home: Tile,
}

/// An end, and the tables to search from it with.
pub(super) struct Tree {
    pub end: End,
    pub kernel: Kernel,
    memo: Vec<u64>,
    /// The start's value.
    h: u32,
}

impl End {
    pub fn of(task: &Task<'_>, is_backwards: bool) -> Self {
        let (tiles, home) = match is_backwards {
            false => (task.tiles.to_vec(), task.puzzle.home),
            true => (cells_of(task.tiles), task.puzzle.blank(task.tiles) as Tile),
        };
        Self {
            is_backwards,
            tiles,
            home,
        }
    }

    /// Turns a path from this end into one from the start.
    pub fn forwards(&self, mut path: Vec<Move>) -> Vec<Move> {
        if self.is_backwards {
            reverse_path(&mut path);
        }
        path
    }
}

impl Tree {
    pub fn new(end: End, kernel: Kernel) -> Self {
        let mut memo = vec![0; kernel.pdb.memo_words()];
        let h = kernel.pdb.start(&end.tiles, &mut memo);
        Self {
            end,
            kernel,
            memo,
            h,
        }
    }

    /// The start's record, unless the tables already rule this bound out.
    pub fn root(&self, bound: u32) -> Option<Vec<Chunk>> {
        (self.h <= bound).then(|| root(&self.kernel, &self.end.tiles, &self.memo, bound))
    }
}

/// Fetches tables that the board can do without, off its clock. `None` if they can never fit.
pub(super) fn load<T>(
    task: &mut Task<'_>,
    fetch: impl FnOnce(&Store) -> Result<T, String>,
) -> Result<Option<T>, Stop> {
    let store = task.store;
    let watched = || store.budget.retry.watch(|| fetch(store));
    let (tables, may_fit_alone) = task.meter.off_the_clock(watched);
    task.meter.check_stop()?;
    match tables {
        Err(_) if may_fit_alone => Err(Stop::Memory),
        tables => Ok(tables.ok()),
    }
}
