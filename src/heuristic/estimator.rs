//! The incremental form in which searches use a heuristic.

use crate::board::{Slide, Tile};

/// A lower bound on the moves to the goal, which a search updates from parent to child.
///
/// Beside its value an estimator may keep a memo of a few words for each board. The search
/// stores it and hands it back.
pub(crate) trait Estimator: Send + Sync {
    fn memo_words(&self) -> usize {
        0
    }

    /// Whether [`Self::step`] looks at the parent's tiles. If not, a search need not unpack them.
    fn reads_tiles(&self) -> bool {
        true
    }

    /// Evaluates a solvable board from nothing, and fills its memo.
    fn start(&self, tiles: &[Tile], memo: &mut [u64]) -> u32;

    /// The values of boards of so many `cells` that lie end to end.
    fn start_each(&self, boards: &[Tile], cells: usize, values: &mut [u32]) {
        let mut memo = vec![0; self.memo_words()];
        for (tiles, value) in boards.chunks_exact(cells).zip(values) {
            *value = self.start(tiles, &mut memo);
        }
    }

    /// The value after `slide` is made on `parent`. Fills the child's memo.
    fn step(&self, parent: Parent<'_>, slide: Slide, memo: &mut [u64]) -> u32;
}

/// A board that has been evaluated.
#[derive(Clone, Copy)]
pub(crate) struct Parent<'a> {
    pub tiles: &'a [Tile],
    pub value: u32,
    pub memo: &'a [u64],
}

/// Evaluates a board outside a search.
pub(crate) fn evaluate(estimator: &(impl Estimator + ?Sized), tiles: &[Tile]) -> u32 {
    estimator.start(tiles, &mut vec![0; estimator.memo_words()])
}
