//! What a dataset wants to know of a board beside one path.

use super::{Solver, Workspace};
use crate::{
    board::{Board, Goal, Move},
    search::lookup::{self, Distances},
};

/// The labels that only a complete table can give.
pub(crate) struct Labels {
    pub best_moves: Vec<Move>,
    pub solution_count: u64,
}

impl Solver {
    /// The labels of a solvable board of up to 12 cells, or why there are none.
    pub(crate) fn labels(
        &self,
        board: &Board,
        goal: &Goal,
        workspace: &mut Workspace,
    ) -> Result<Labels, String> {
        if board.shape().cells() > lookup::MAX_CELLS {
            return Err(format!(
                "best_moves and solution_count need a board of up to {} cells",
                lookup::MAX_CELLS
            ));
        }
        let Workspace { setup, tiles, .. } = workspace;
        let setup = self.setups.get(&self.plan, board.shape(), goal, setup);
        let setup = setup.map_err(|error| error.to_string())?;
        setup.frame.enter(board, tiles);
        let mut no_path = Vec::new();
        let distances = Distances::of(&mut self.task(setup, tiles, &mut no_path))
            .map_err(|stop| self.explain(stop))?;
        let mut best_moves = distances.best_moves(tiles);
        setup.frame.leave(&mut best_moves);
        Ok(Labels {
            best_moves,
            solution_count: distances.solution_count(tiles),
        })
    }
}
