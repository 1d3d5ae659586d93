//! A user's closure as a heuristic. It sees whole boards, in the user's own terms.

use std::sync::Arc;

use super::{Estimator, Parent};
use crate::board::{Board, Frame, Slide, Tile};

pub(super) type Closure = Arc<dyn Fn(&Board) -> u32 + Send + Sync>;

pub(super) struct Custom {
    pub closure: Closure,
    pub frame: Frame,
}

impl Custom {
    fn value(&self, tile_at: impl Fn(usize) -> Tile) -> u32 {
        // Searches rely on 0 at the goal, and on sums that cannot overflow.
        if (0..self.frame.shape().cells()).all(|cell| usize::from(tile_at(cell)) == cell) {
            return 0;
        }
        (self.closure)(&self.frame.outer_board(tile_at)).min(1 << 22)
    }
}

impl Estimator for Custom {
    fn start(&self, tiles: &[Tile], _: &mut [u64]) -> u32 {
        self.value(|cell| tiles[cell])
    }

    fn step(&self, parent: Parent<'_>, slide: Slide, _: &mut [u64]) -> u32 {
        self.value(|cell| slide.tile_after(parent.tiles, cell))
    }
}
