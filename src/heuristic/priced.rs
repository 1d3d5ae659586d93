//! The classic heuristics under costs other than 1.
//!
//! Each counts slides that some tile must make along some axis. The cost then says what they come to:
//!
//! ```text
//! 0 8 7     8 must go two cells up, and 7 one cell left
//!           heavy    2 * 8 + 7
//!           mtm      on 3x3 one move slides up to two tiles along an axis: 2/2 + 1/2, rounded up
//! ```
//!
//! All are consistent, since no edge does more of those slides than it pays for.

use std::sync::Arc;

use super::{Estimator, Parent};
use crate::board::{Cost, Metric, Puzzle, Slide, Tile};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relaxation {
    Zero,
    Misplaced,
    Manhattan,
    LinearConflict,
}

pub(crate) struct Priced {
    relaxation: Relaxation,
    puzzle: Arc<Puzzle>,
    metric: Metric,
}

impl Priced {
    pub fn new(relaxation: Relaxation, puzzle: &Arc<Puzzle>, metric: &Metric) -> Self {
        Self {
            relaxation,
            puzzle: Arc::clone(puzzle),
            metric: metric.clone(),
        }
    }

    /// In ticks.
    pub fn bound(&self, tile_at: impl Fn(usize) -> Tile) -> u64 {
        let puzzle = &*self.puzzle;
        let mut misplaced = 0;
        // The vertical slides and the horizontal ones, each at its tile's price.
        let mut slides = [0; 2];
        for cell in 0..puzzle.cells() {
            let tile = tile_at(cell);
            let price = u64::from(self.metric.price(tile)) * u64::from(tile != puzzle.home);
            let (place, home) = (puzzle.place(cell), puzzle.place(tile.into()));
            misplaced += price * u64::from(place != home);
            for axis in 0..2 {
                slides[axis] += price * u64::from(place[axis].abs_diff(home[axis]));
            }
        }
        let sides = [puzzle.shape.rows(), puzzle.shape.cols()];
        if self.relaxation == Relaxation::LinearConflict {
            for axis in 0..2 {
                for line in 0..sides[axis] {
                    slides[axis] += 2 * self.must_leave(axis, line, &tile_at);
                }
            }
        }
        let slides_lines = self.metric.cost == Cost::MultiTile;
        let [down, across] = sides.map(|side| if slides_lines { side as u64 - 1 } else { 1 });
        match self.relaxation {
            Relaxation::Zero => 0,
            Relaxation::Misplaced => misplaced.div_ceil(down.max(across)),
            _ => slides[0].div_ceil(down) + slides[1].div_ceil(across),
        }
    }

    /// The least price of tiles that must leave a row (`axis` 0) or a column to let others pass.
    /// Those that stay are the dearest that stand in the right order.
    fn must_leave(&self, axis: usize, line: usize, tile_at: impl Fn(usize) -> Tile) -> u64 {
        let puzzle = &*self.puzzle;
        let (rows, cols) = (puzzle.shape.rows(), puzzle.shape.cols());
        let (first, stride, length) = if axis == 0 {
            (line * cols, 1, cols)
        } else {
            (line, cols, rows)
        };
        let mut all = 0;
        // For each tile so far that belongs here: its goal place, and the dearest run that it ends.
        let mut runs: Vec<(u8, u64)> = Vec::new();
        for tile in (0..length).map(|along| tile_at(first + along * stride)) {
            let home = puzzle.place(tile.into());
            if usize::from(home[axis]) == line && tile != puzzle.home {
                let price = u64::from(self.metric.price(tile));
                let before = runs.iter().filter(|&&(place, _)| place < home[1 - axis]);
                let dearest = before.map(|&(_, run)| run).max().unwrap_or(0);
                runs.push((home[1 - axis], dearest + price));
                all += price;
            }
        }
        all - runs.iter().map(|&(_, run)| run).max().unwrap_or(0)
    }
}

/// A value too large for a search is cut down, and is still a bound.
impl Estimator for Priced {
    fn start(&self, tiles: &[Tile], _: &mut [u64]) -> u32 {
        self.bound(|cell| tiles[cell])
            .try_into()
            .unwrap_or(u32::MAX)
    }

    fn step(&self, parent: Parent<'_>, slide: Slide, _: &mut [u64]) -> u32 {
        self.bound(|cell| slide.tile_after(parent.tiles, cell))
            .try_into()
            .unwrap_or(u32::MAX)
    }
}
