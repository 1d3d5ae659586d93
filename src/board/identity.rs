//! What makes two problems the same one, for a dataset.

use xxhash_rust::xxh3::xxh3_128;

use super::{Board, Symmetry, Tile, cells_of};

/// How many folds there are.
const FOLDS: u128 = 100;

/// Sums a board with its goal, which has the same shape. Each tile is named after its goal cell,
/// so that the tiles' own numbers do not matter. Folds are a promise, so this must never change.
fn sum(board: &Board, homes: &[Tile], symmetry: Symmetry) -> u128 {
    let shape = board.shape;
    let mirrored = |cell: usize| symmetry.cell(shape, cell);
    let home = |tile: Tile| mirrored(homes[usize::from(tile)].into());
    let cells = shape.cells();
    let mut words = vec![[0; 2]; cells + 2];
    for (cell, &tile) in board.tiles.iter().enumerate() {
        words[mirrored(cell)] = (home(tile) as u16).to_le_bytes();
    }
    words[cells] = (home(0) as u16).to_le_bytes();
    words[cells + 1] = (symmetry.shape(shape).cols() as u16).to_le_bytes();
    xxh3_128(words.as_flattened())
}

impl Board {
    /// It stands for this board on its way to `goal`, and with `mirrors` for its mirror images too.
    pub(crate) fn fingerprint(&self, goal: &Self, mirrors: bool) -> u128 {
        let homes = cells_of(&goal.tiles);
        let symmetries = Symmetry::all().take(if mirrors { usize::MAX } else { 1 });
        let sums = symmetries.map(|symmetry| sum(self, &homes, symmetry));
        sums.min().expect("the identity is one")
    }

    /// From 0 to 99. The least of several sums is small, but its remainder is as even as any.
    pub(crate) fn fold(&self, goal: &Self) -> u32 {
        (self.fingerprint(goal, true) % FOLDS) as u32
    }
}
