//! Visited boards of up to 9 cells, in an array of 9! entries indexed by rank.

use std::sync::LazyLock;

use super::{Mark, Packed, Visited};
use crate::{
    board::{Puzzle, Slide, Tile},
    rank::{Reorder, factorial, order_of},
};

const MARK_BITS: u32 = 21;
const MARK_MASK: u32 = (1 << MARK_BITS) - 1;
const BLANK_SHIFT: u32 = 36;
const ORDER_SHIFT: u32 = 40;

static SLIDES: LazyLock<Reorder> = LazyLock::new(|| Reorder::new(8, 3).by_cells());

/// An entry is the generation that wrote it, above its mark inverted.
///
/// Clearing the array would take longer than a good search, so each search has a new generation
/// instead. Inverting the mark makes "stale or deeper" one comparison.
#[derive(Default)]
pub(super) struct Ranked {
    entries: Vec<u32>,
    generation: u32,
    reorder: Option<&'static Reorder>,
}

impl Ranked {
    fn entry(&self, mark: Mark) -> u32 {
        self.generation << MARK_BITS | !mark.0 & MARK_MASK
    }
}

/// The digits of a board's rank are its parity, its tiles' order halved, and its blank's cell. A
/// search meets only solvable boards, so it stays in the first half of the array, which fits the
/// processor's cache, and a sideways move leads to the next entry.
#[inline(always)]
fn rank(key: u64) -> usize {
    ((key >> (ORDER_SHIFT + 1)) * 9 + (key >> BLANK_SHIFT & 15)) as usize
}

/// A key is a nibble for each cell, then the blank's cell, then the tiles' order.
impl Visited for Ranked {
    type Key = u64;
    const IS_FIXED: bool = true;

    fn begin(&mut self, puzzle: &Puzzle) {
        debug_assert!(
            puzzle.shape.cols() <= 3,
            "the frame stands the board upright"
        );
        self.generation += 1;
        if self.entries.is_empty() {
            self.entries = vec![0; factorial(9) as usize];
            self.reorder = Some(&SLIDES);
        } else if self.generation >> (u32::BITS - MARK_BITS) != 0 {
            self.entries.fill(0);
            self.generation = 1;
        }
    }

    #[inline(always)]
    fn key(&self, puzzle: &Puzzle, tiles: &[Tile]) -> u64 {
        let order = order_of(tiles.iter().copied().filter(|&tile| tile != puzzle.home));
        let cells = u64::pack(tiles);
        cells | (puzzle.blank(tiles) as u64) << BLANK_SHIFT | u64::from(order) << ORDER_SHIFT
    }

    #[inline(always)]
    fn tile(key: &u64, cell: usize) -> Tile {
        (key >> (4 * cell) & 15) as Tile
    }

    #[inline(always)]
    fn child(&self, key: &u64, slide: Slide, home: Tile) -> u64 {
        let reorder = self.reorder.expect("the search has begun");
        let (from, to) = (slide.from as u32, slide.to as u32);
        let order = reorder.apply(reorder.jump(from, to), (key >> ORDER_SHIFT) as u32);
        let swap = u64::from(slide.tile ^ home);
        let cells = (key ^ swap << (4 * from) ^ swap << (4 * to)) & ((1 << BLANK_SHIFT) - 1);
        cells | u64::from(from) << BLANK_SHIFT | u64::from(order) << ORDER_SHIFT
    }

    #[inline(always)]
    fn get(&self, key: &u64) -> Option<Mark> {
        let entry = self.entries[rank(*key)];
        (entry >> MARK_BITS == self.generation).then_some(Mark(!entry & MARK_MASK))
    }

    #[inline(always)]
    fn improve(&mut self, key: &u64, mark: Mark) -> bool {
        let (new, old) = (self.entry(mark), &mut self.entries[rank(*key)]);
        let is_better = new >> Mark::STEP_BITS > *old >> Mark::STEP_BITS;
        if is_better {
            *old = new;
        }
        is_better
    }

    fn bytes(&self) -> u64 {
        size_of_val(&self.entries[..]) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Move, Shape};

    #[test]
    fn a_mark_does_not_come_back_when_generations_wrap() {
        let puzzle = Puzzle::new(Shape::EIGHT_PUZZLE, 0, Move::ALL);
        let mut visited = Ranked::default();
        visited.begin(&puzzle);
        let key = visited.key(&puzzle, &puzzle.goal());
        assert!(visited.improve(&key, Mark::START));
        for _ in 0..3 << (u32::BITS - MARK_BITS) {
            visited.begin(&puzzle);
            assert!(visited.get(&key).is_none());
        }
        assert!(visited.improve(&key, Mark::new(30, Move::Up)));
    }
}
