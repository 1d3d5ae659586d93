//! The sum of each tile's rows and columns from home.

use std::sync::Arc;

use super::{Estimator, Parent};
use crate::{
    board::{Puzzle, Slide, Tile},
    system::CacheAligned,
};

pub(crate) struct Manhattan {
    puzzle: Arc<Puzzle>,
    /// Every distance, if the board is small enough for that.
    table: Option<Box<CacheAligned<[[u8; 32]; 32]>>>,
}

impl Manhattan {
    pub fn new(puzzle: &Arc<Puzzle>) -> Self {
        let last = puzzle.cells() - 1;
        let row = |tile: usize| {
            std::array::from_fn(|cell| puzzle.distance(tile.min(last), cell.min(last)) as u8)
        };
        Self {
            puzzle: Arc::clone(puzzle),
            table: (last < 32).then(|| Box::new(CacheAligned(std::array::from_fn(row)))),
        }
    }

    /// +1 or -1.
    #[inline(always)]
    pub fn change(&self, slide: Slide) -> i32 {
        let tile = usize::from(slide.tile);
        match &self.table {
            Some(table) => {
                i32::from(table[tile % 32][slide.to % 32])
                    - i32::from(table[tile % 32][slide.from % 32])
            }
            None => {
                self.puzzle.distance(tile, slide.to) as i32
                    - self.puzzle.distance(tile, slide.from) as i32
            }
        }
    }
}

impl Estimator for Manhattan {
    fn reads_tiles(&self) -> bool {
        false
    }

    fn start(&self, tiles: &[Tile], _: &mut [u64]) -> u32 {
        self.puzzle
            .placed(tiles)
            .map(|(tile, cell)| self.puzzle.distance(tile, cell))
            .sum()
    }

    #[inline(always)]
    fn step(&self, parent: Parent<'_>, slide: Slide, _: &mut [u64]) -> u32 {
        parent.value.wrapping_add_signed(self.change(slide))
    }
}
