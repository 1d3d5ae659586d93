//! What a graph search needs of its set of boards.

use std::hash::Hash;

use crate::board::{Move, Puzzle, Slide, Tile};

/// A board's depth and the move that reached it: the link to its parent.
#[derive(Clone, Copy, Default)]
pub(in crate::search) struct Mark(pub(super) u32);

impl Mark {
    pub const START: Self = Self(0);
    /// They hold 0 for the start, else 1 more than the move.
    pub const STEP_BITS: u32 = 3;

    pub fn new(depth: u32, step: Move) -> Self {
        Self(depth << Self::STEP_BITS | (step as u32 + 1))
    }

    pub fn depth(self) -> u32 {
        self.0 >> Self::STEP_BITS
    }

    pub fn step(self) -> Option<Move> {
        (self.depth() > 0).then(|| Move::from_bits(u64::from(self.0) - 1))
    }
}

/// The boards that one search has met, each with how it was reached.
pub(in crate::search) trait Visited: Default {
    /// A board in the form that is stored.
    type Key: Clone + Default + Eq + Hash;
    /// Whether its size is fixed and small, so that memory needs no watching.
    const IS_FIXED: bool;

    /// Forgets everything.
    fn begin(&mut self, puzzle: &Puzzle);
    fn key(&self, puzzle: &Puzzle, tiles: &[Tile]) -> Self::Key;
    fn tile(key: &Self::Key, cell: usize) -> Tile;
    fn child(&self, key: &Self::Key, slide: Slide, home: Tile) -> Self::Key;
    fn get(&self, key: &Self::Key) -> Option<Mark>;
    /// Stores the mark if the board is new or was reached by a longer path, and says whether it did.
    fn improve(&mut self, key: &Self::Key, mark: Mark) -> bool;
    /// The bytes held, counting a growth that the next few boards would cause.
    fn bytes(&self) -> u64;
}
