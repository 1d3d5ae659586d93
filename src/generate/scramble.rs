//! Finds moves that make a board from the goal: its solution, backwards.

use std::sync::Arc;

use crate::{
    board::{Board, Goal, Move, Notation, reverse_path},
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
        let no_path = || {
            Error::Options(format!(
                "no scramble: {}",
                outcome.reason().unwrap_or_default()
            ))
        };
        let mut moves = outcome.moves().ok_or_else(no_path)?.to_vec();
        reverse_path(&mut moves);
        // An empty line would be read as no board at all.
        if moves.is_empty() {
            let is_legal = |&step: &Move| board.shape().neighbour(board.blank(), step).is_some();
            let step = Move::ALL.into_iter().find(is_legal);
            moves.extend(step.into_iter().flat_map(|step| [step, step.opposite()]));
        }
        Notation::Compact.format(&moves, &self.solved)
    }
}
