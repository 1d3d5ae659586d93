//! What a solver is asked to solve.

use crate::board::{Board, Goal};

/// A board, and the goal that it is to reach.
#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub board: &'a Board,
    pub goal: &'a Goal,
}

impl Problem<'_> {
    #[inline(always)]
    pub(super) fn shares_a_setup(&self, other: &Self) -> bool {
        let has_its_goal = std::ptr::eq(self.goal, other.goal) || self.goal == other.goal;
        let has_its_tiles = !(self.board.has_equal_tiles() | other.board.has_equal_tiles());
        has_its_goal && has_its_tiles && self.board.shape() == other.board.shape()
    }
}
