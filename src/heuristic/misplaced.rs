//! The number of tiles that are not at home. The blank is not a tile.

use std::sync::Arc;

use super::{Estimator, Parent};
use crate::board::{Puzzle, Slide, Tile};

pub(super) struct Misplaced(pub Arc<Puzzle>);

impl Estimator for Misplaced {
    fn start(&self, tiles: &[Tile], _: &mut [u64]) -> u32 {
        self.0
            .placed(tiles)
            .filter(|(tile, cell)| tile != cell)
            .count() as u32
    }

    fn step(&self, parent: Parent<'_>, slide: Slide, _: &mut [u64]) -> u32 {
        let home = usize::from(slide.tile);
        parent.value + u32::from(slide.from == home) - u32::from(slide.to == home)
    }
}
