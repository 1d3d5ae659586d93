//! Misplaced tiles and Manhattan distance, for a goal that many boards meet.

use std::sync::Arc;

use super::{Estimator, Parent, Relaxation};
use crate::board::{Cost, Slide, Target, Tile};

/// The memo is the sum of the tiles' distances.
pub(crate) struct ClassBound {
    target: Arc<Target>,
    /// The most that one tile counts.
    most: usize,
    /// The most tiles that one move slides.
    per_move: u64,
}

impl ClassBound {
    /// `relaxation` is `Misplaced` or `Manhattan`.
    pub fn new(relaxation: Relaxation, target: &Arc<Target>, cost: Cost) -> Self {
        let longest = target.shape.rows().max(target.shape.cols()) as u64;
        Self {
            target: Arc::clone(target),
            most: if relaxation == Relaxation::Misplaced {
                1
            } else {
                usize::MAX
            },
            per_move: if cost == Cost::MultiTile {
                longest - 1
            } else {
                1
            },
        }
    }
}

impl Estimator for ClassBound {
    fn memo_words(&self) -> usize {
        1
    }

    fn reads_tiles(&self) -> bool {
        false
    }

    fn start(&self, tiles: &[Tile], memo: &mut [u64]) -> u32 {
        memo[0] = self.target.bound(tiles, self.most) as u64;
        memo[0].div_ceil(self.per_move) as u32
    }

    fn step(&self, parent: Parent<'_>, slide: Slide, memo: &mut [u64]) -> u32 {
        let distance = |cell| self.target.distance(slide.tile, cell, self.most) as u64;
        memo[0] = parent.memo[0] + distance(slide.to) - distance(slide.from);
        memo[0].div_ceil(self.per_move) as u32
    }
}
