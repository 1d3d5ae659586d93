//! What a graph search needs of its set of boards.

use std::hash::Hash;

use super::Mark;
use crate::board::{Puzzle, Slide, Tile};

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
