//! Keeps boards from coming twice, and keeps out those that another set has.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::{
    board::Board,
    error::Error,
    system::{Budget, Lease},
};

pub(crate) struct Sieve {
    goal: Board,
    /// Whether a board that has passed may not pass again.
    is_unique: bool,
    /// Whether mirror images count as the same board.
    mirrors: bool,
    barred: FxHashSet<u128>,
    memory: Lease,
}

impl Sieve {
    pub fn new(goal: Board, is_unique: bool, mirrors: bool, budget: &Arc<Budget>) -> Self {
        Self {
            goal,
            is_unique,
            mirrors,
            barred: FxHashSet::default(),
            memory: budget.lease(),
        }
    }

    pub fn bars_none(&self) -> bool {
        self.barred.is_empty()
    }

    pub fn is_unique(&self) -> bool {
        self.is_unique
    }

    /// A board of another shape is never drawn, and so needs no bar.
    pub fn bar(&mut self, board: &Board) -> Result<(), Error> {
        if board.shape() != self.goal.shape() {
            return Ok(());
        }
        if self.barred.len() == self.barred.capacity() {
            // While the set grows, it is there at both sizes.
            let bytes = 4 * self.barred.len() * (size_of::<u128>() + 1);
            if !self.memory.resize_unless_small(bytes as u64) {
                let need = format!("remembering more than {} boards", self.barred.len());
                return Err(Error::Options(self.memory.refusal(&need)));
            }
        }
        self.barred
            .insert(board.fingerprint(&self.goal, self.mirrors));
        Ok(())
    }

    /// Whether the board may be given out, which it then is taken to be.
    pub fn passes(&mut self, board: &Board) -> Result<bool, Error> {
        if !self.is_unique && self.bars_none() {
            return Ok(true);
        }
        let is_barred = self
            .barred
            .contains(&board.fingerprint(&self.goal, self.mirrors));
        if self.is_unique && !is_barred {
            self.bar(board)?;
        }
        Ok(!is_barred)
    }

    /// After so many draws in a row have failed, all but surely no board is left. Were there one
    /// among `found` that are as likely, the chance to miss it would be below one in 10^8.
    pub fn patience(found: u64) -> u64 {
        1000 + 20 * found
    }

    /// The first of the draws that passes, or `None` if no board seems to be left.
    pub fn sift(&mut self, mut draw: impl FnMut() -> Board) -> Result<Option<Board>, Error> {
        for _ in 0..Self::patience(self.barred.len() as u64) {
            let board = draw();
            if self.passes(&board)? {
                return Ok(Some(board));
            }
        }
        Ok(None)
    }
}
