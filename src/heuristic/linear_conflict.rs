//! Manhattan distance, plus 2 for each tile that must leave its line to let others pass.
//!
//! The tiles that belong in a line and may all stay in it are those already in the right order.
//! So the count is the line's own tiles less their longest increasing subsequence. Counting
//! conflicting *pairs* instead would overestimate.

use std::sync::Arc;

use super::{Estimator, Manhattan, Parent};
use crate::board::{Puzzle, Slide, Tile};

pub(crate) struct LinearConflict {
    puzzle: Arc<Puzzle>,
    manhattan: Manhattan,
}

impl LinearConflict {
    pub fn new(puzzle: &Arc<Puzzle>) -> Self {
        Self {
            puzzle: Arc::clone(puzzle),
            manhattan: Manhattan::new(puzzle),
        }
    }

    /// How many tiles must leave a row (`axis` 0) or a column (`axis` 1).
    #[inline(always)]
    fn must_leave(&self, axis: usize, line: u8, tile_at: impl Fn(usize) -> Tile) -> u32 {
        let (rows, cols) = (self.puzzle.shape.rows(), self.puzzle.shape.cols());
        let (first, stride, length) = if axis == 0 {
            (usize::from(line) * cols, 1, cols)
        } else {
            (line.into(), cols, rows)
        };
        // Patience sorting, with a bit for the top of each pile. A tile that starts no pile is one too many.
        let (mut tops, mut leaving) = (0u128, 0);
        for tile in (0..length).map(|along| tile_at(first + along * stride)) {
            let home = self.puzzle.place(tile.into());
            if home[axis] == line && tile != self.puzzle.home {
                let bit = 1 << home[1 - axis];
                let larger = tops & !(bit - 1);
                leaving += u32::from(larger != 0);
                tops ^= bit | larger & larger.wrapping_neg();
            }
        }
        leaving
    }
}

impl Estimator for LinearConflict {
    fn start(&self, tiles: &[Tile], memo: &mut [u64]) -> u32 {
        let sides = [self.puzzle.shape.rows(), self.puzzle.shape.cols()];
        let lines = (0..2).flat_map(|axis| (0..sides[axis]).map(move |line| (axis, line as u8)));
        let leaving: u32 = lines
            .map(|(axis, line)| self.must_leave(axis, line, |cell| tiles[cell]))
            .sum();
        self.manhattan.start(tiles, memo) + 2 * leaving
    }

    #[inline(always)]
    fn step(&self, parent: Parent<'_>, slide: Slide, memo: &mut [u64]) -> u32 {
        let value = self.manhattan.step(parent, slide, memo);
        // A slide keeps the order along its own direction. Across it, only the tile's own line can change.
        let [from, to, home] =
            [slide.from, slide.to, slide.tile.into()].map(|cell| self.puzzle.place(cell));
        let axis = usize::from(from[0] == to[0]);
        if home[axis] != from[axis] && home[axis] != to[axis] {
            return value;
        }
        let before = self.must_leave(axis, home[axis], |cell| parent.tiles[cell]);
        let after = self.must_leave(axis, home[axis], |cell| {
            slide.tile_after(parent.tiles, cell)
        });
        value + 2 * after - 2 * before
    }
}
