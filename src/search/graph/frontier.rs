//! The boards that wait in a watched best-first search.
//!
//! The open list's own length would be too high, since it keeps a board's old entry when a shorter
//! way to it is found.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::Node;
use crate::{
    board::{Puzzle, Tile},
    search::Task,
};

pub(super) struct Frontier<K>(FxHashSet<K>);

impl<K: Clone + Eq + Hash> Frontier<K> {
    pub fn of(start: &Node<K>) -> Self {
        Self(FxHashSet::from_iter([start.key.clone()]))
    }

    #[cold]
    pub fn add(&mut self, node: &Node<K>) {
        self.0.insert(node.key.clone());
    }

    #[cold]
    pub fn take(&mut self, node: &Node<K>, task: &mut Task<'_>) {
        task.note_frontier(self.0.len());
        self.0.remove(&node.key);
    }

    /// At most: while the set doubles, and if each key has its tiles on the heap.
    pub fn bytes(&self, puzzle: &Puzzle) -> u64 {
        let sets = 4 * self.0.capacity() * (size_of::<K>() + 1);
        (sets + self.0.len() * puzzle.cells() * size_of::<Tile>()) as u64
    }
}
