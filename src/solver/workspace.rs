//! One thread's scratch memory.

use std::{fmt, sync::Arc};

use super::setup::Setup;
use crate::{board::Tile, search::Buffers};

/// The memory that one thread reuses from board to board, such as the arrays of 9! entries.
///
/// Make one for each thread and keep it. It serves any solver, board and goal.
///
/// ```
/// use tilesolve::{Solver, Workspace};
///
/// let solver = Solver::new();
/// std::thread::scope(|scope| {
///     for board in ["1 2 3/4 0 6/7 5 8", "6 4 7/8 5 0/3 2 1"] {
///         scope.spawn(|| solver.solve(&board.parse()?, &mut Workspace::new()));
///     }
/// });
/// ```
#[derive(Default)]
pub struct Workspace {
    pub(super) setup: Option<Arc<Setup>>,
    /// The board as seen inside the frame.
    pub(super) tiles: Vec<Tile>,
    pub(super) buffers: Buffers,
}

impl Workspace {
    /// An empty workspace. It grows on first use.
    pub fn new() -> Self {
        Self::default()
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workspace").finish_non_exhaustive()
    }
}
