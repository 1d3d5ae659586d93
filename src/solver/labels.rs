//! What a dataset wants to know of a board beside one path.

use super::{Solver, Workspace};
use crate::{
    board::{Board, Goal, Move},
    search::{
        Stop,
        lookup::{self, Distances},
    },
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
        let attempt = |workspace: &mut Workspace| self.look_up_labels(board, goal, workspace);
        let ran_short = |labels: &Result<_, _>| matches!(labels, Err(Stop::Memory));
        let labels = self.with_room_for(board, workspace, attempt, ran_short);
        labels.map_err(|stop| self.explain(stop))
    }

    fn look_up_labels(
        &self,
        board: &Board,
        goal: &Goal,
        Workspace { setup, tiles, .. }: &mut Workspace,
    ) -> Result<Labels, Stop> {
        let setup = self.setups.get(&self.plan, board.shape(), goal, setup);
        let setup = setup.map_err(|error| Stop::Unable(error.to_string()))?;
        setup.frame.enter(board, tiles);
        let mut no_path = Vec::new();
        let distances = Distances::of(&mut self.task(setup, tiles, &mut no_path))?;
        let mut best_moves = distances.best_moves(tiles);
        setup.frame.leave(&mut best_moves);
        Ok(Labels {
            best_moves,
            solution_count: distances.solution_count(tiles),
        })
    }
}
