//! All the boards at one distance from the goal, by breadth-first search.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128;

use crate::{
    board::{Board, Shape, Tile},
    error::Error,
    system::{Budget, Lease},
};

/// The most tiles in a layer that is followed by another. A seed's boards depend on it.
const MOST_TILES: usize = 2_000_000;

/// The boards stand in the order in which they were found. A seed's boards depend on that too.
pub(crate) struct Layer {
    shape: Shape,
    pub depth: usize,
    /// One board after another.
    tiles: Vec<Tile>,
    memory: Lease,
}

/// It stands for a board among those that were seen, in 16 bytes whatever the board's size.
fn fingerprint(tiles: &[Tile]) -> u128 {
    xxh3_128(bytemuck::cast_slice(tiles))
}

impl Layer {
    /// The layer at `depth`, or else the last that is small enough to list, or that there is.
    pub fn towards(goal: &Board, depth: usize, budget: &Arc<Budget>) -> Result<Self, Error> {
        let mut layer = Self {
            shape: goal.shape(),
            depth: 0,
            tiles: goal.tiles().to_vec(),
            memory: budget.lease(),
        };
        let mut before = Vec::new();
        while layer.depth < depth && layer.is_small() {
            let next = layer.next(before).ok_or_else(|| {
                let need = format!("listing the boards {} moves from the goal", layer.depth + 1);
                Error::Options(budget.refusal(&need))
            })?;
            if next.is_empty() {
                break;
            }
            before = layer.boards().map(fingerprint).collect();
            layer.tiles = next;
            layer.depth += 1;
        }
        layer.memory.resize(size_of_val(&layer.tiles[..]) as u64);
        Ok(layer)
    }

    /// Whether the next layer would be listed.
    pub fn is_small(&self) -> bool {
        self.tiles.len() <= MOST_TILES
    }

    pub fn len(&self) -> usize {
        self.boards().len()
    }

    pub fn board(&self, index: usize) -> Board {
        let tiles = self.boards().nth(index).expect("it is below the length");
        Board::new(self.shape, tiles.to_vec()).expect("moves keep a board valid")
    }

    fn boards(&self) -> std::slice::ChunksExact<'_, Tile> {
        self.tiles.chunks_exact(self.shape.cells())
    }

    /// A neighbour lies in the layer `before` or in the next, never in the same. `None` if the
    /// budget has no room.
    fn next(&mut self, before: Vec<u128>) -> Option<Vec<Tile>> {
        let blank_of = |tiles: &[Tile]| tiles.iter().take_while(|&&tile| tile != 0).count();
        let shape = self.shape;
        let moves: usize = self
            .boards()
            .map(|it| shape.exits(blank_of(it)).count())
            .sum();
        // Every board but the goal has a move that leads back.
        let most_new = moves - if self.depth > 0 { self.len() } else { 0 };
        let most_seen = before.len() + most_new;
        let set_bytes = (most_seen * 8 / 7).next_power_of_two() * (size_of::<u128>() + 1);
        let tile_bytes = (self.tiles.len() + most_new * shape.cells()) * size_of::<Tile>();
        let bytes = set_bytes + tile_bytes + size_of_val(&before[..]);
        if !self.memory.resize(bytes as u64) {
            return None;
        }

        let mut seen = FxHashSet::with_capacity_and_hasher(most_seen, Default::default());
        seen.extend(before);
        let mut next = Vec::with_capacity(most_new * shape.cells());
        let mut child = Vec::new();
        for parent in self.boards() {
            let blank = blank_of(parent);
            for (_, cell) in shape.exits(blank) {
                parent.clone_into(&mut child);
                child.swap(blank, cell);
                if seen.insert(fingerprint(&child)) {
                    next.extend_from_slice(&child);
                }
            }
        }
        Some(next)
    }
}
