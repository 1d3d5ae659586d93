//! Finds moves that make a board from the goal: its solution, backwards.

use std::sync::Arc;

use crate::{
    board::{Board, Goal, Notation, reverse_path},
    error::Error,
    solver::{Solver, Workspace},
    tables::Store,
};

/// Beyond 16 cells a scramble need not be shortest, so a narrow beam will do.
const BEAM_WIDTH: usize = 1_000;

pub(crate) struct Scrambler {
    solved: Board,
    solver: Solver,
    workspace: Workspace,
}

impl Scrambler {
    pub fn new(solved: &Board, store: Arc<Store>) -> Result<Self, Error> {
        let builder = Solver::builder().goal(Goal::Board(solved.clone()));
        Ok(Self {
            solved: solved.clone(),
            solver: builder.beam_width(BEAM_WIDTH).build_on(store)?,
            workspace: Workspace::new(),
        })
    }

    /// In the compact notation. The board must be solvable.
    pub fn scramble(&mut self, board: &Board) -> Result<String, Error> {
        let outcome = self.solver.solve(board, &mut self.workspace)?;
        let reason = outcome.reason().unwrap_or_default();
        let no_path = || Error::Options(format!("no scramble: {reason}"));
        let mut moves = outcome.moves().ok_or_else(no_path)?.to_vec();
        reverse_path(&mut moves);
        // An empty line would be read as no board at all.
        if moves.is_empty() {
            let first = board.shape().exits(board.blank()).take(1);
            moves.extend(first.flat_map(|(step, _)| [step, step.opposite()]));
        }
        Notation::Compact.format(&moves, &self.solved)
    }
}
