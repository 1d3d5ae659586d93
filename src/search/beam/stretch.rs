//! Solves a stretch of a path again, as a puzzle of its own.
//!
//! A beam's guide is far better near its goal than far from it. With the end of a stretch for a
//! goal, it sees what the first search could not:
//!
//! ```text
//! start ---- A ======================== B ------- goal     120 moves from A to B
//!            A ====================== B                    116 by a beam from B back to A
//! ```

use std::ops::Range;

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{RngCore, SeedableRng},
};

use super::{
    choose::guide_for,
    search::{self, Effort, Ending, MAX_CELLS},
};
use crate::{
    board::{Move, Puzzle, Shape, Tile, cells_of},
    search::{Meter, Stop},
    tables::Store,
};

/// Draws stretches, the same ones for the same seed.
pub(super) struct Stretches<'a> {
    puzzle: &'a Puzzle,
    start: &'a [Tile],
    random: ChaCha8Rng,
}

/// Other moves for a stretch, and no more than it had.
pub(super) struct Shortcut {
    pub stretch: Range<usize>,
    pub moves: Vec<Move>,
}

/// The rectangle that a stretch stays in, with a margin, at the stretch's two ends.
struct Part {
    shape: Shape,
    boards: [Vec<Tile>; 2],
    blanks: [Tile; 2],
}

impl<'a> Stretches<'a> {
    pub fn new(puzzle: &'a Puzzle, start: &'a [Tile], seed: u64) -> Self {
        Self {
            puzzle,
            start,
            random: ChaCha8Rng::seed_from_u64(seed),
        }
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.random.next_u64() % limit as u64) as usize
    }

    /// From a third of the path to all of it, unless the path is long.
    fn draw(&mut self, moves: usize) -> Range<usize> {
        const LONGEST: usize = 400;
        let longest = moves.min(LONGEST);
        let length = longest - self.below(1 + longest * 2 / 3);
        // One that would reach past an end stops there, so that the ends are tried often too.
        let overhang = length / 4;
        let first = self.below(moves - length + 1 + 2 * overhang);
        let first = first.saturating_sub(overhang).min(moves - length);
        first..first + length
    }

    /// Tries one stretch of `path`, with a beam that expands about `nodes` boards.
    pub fn try_one(
        &mut self,
        path: &[Move],
        nodes: u64,
        meter: &mut Meter<'_>,
        store: &Store,
    ) -> Result<Option<Shortcut>, Stop> {
        let stretch = self.draw(path.len());
        let length = stretch.len();
        let Some(Part {
            shape,
            boards: [from, to],
            blanks,
        }) = self.part(path, stretch.clone())
        else {
            return Ok(None);
        };
        let is_backwards = self.below(2) == 1;
        let (from, to, home) = if is_backwards {
            (to, from, blanks[0])
        } else {
            (from, to, blanks[1])
        };
        let names = cells_of(&to);
        let tiles: Vec<Tile> = from.iter().map(|&tile| names[usize::from(tile)]).collect();
        let puzzle = Puzzle::new(shape, home, Move::ALL);
        let effort = Effort {
            guide: &*guide_for(&puzzle, self.below(2)),
            width: (nodes as usize / length).max(1),
            most_moves: length,
        };
        let mut found = search::search(&puzzle, &tiles, &effort, meter, store);
        if is_backwards {
            found = found.reversed();
        }
        Ok((found.ending? == Ending::Goal).then_some(Shortcut {
            stretch,
            moves: found.moves,
        }))
    }

    /// `None` if it is too large for a beam.
    fn part(&self, path: &[Move], stretch: Range<usize>) -> Option<Part> {
        let puzzle = self.puzzle;
        let walk = |blank, &step| puzzle.after(blank, step);
        let mut blank = path[..stretch.start]
            .iter()
            .fold(puzzle.blank(self.start), walk);
        let first_place = puzzle.place(blank);
        let (mut least, mut most) = (first_place, first_place);
        for step in &path[stretch.clone()] {
            blank = walk(blank, step);
            let place = puzzle.place(blank);
            least = [0, 1].map(|axis| least[axis].min(place[axis]));
            most = [0, 1].map(|axis| most[axis].max(place[axis]));
        }
        let sides = [puzzle.shape.rows(), puzzle.shape.cols()];
        let corner = least.map(|at| usize::from(at.saturating_sub(1)));
        let [rows, cols] =
            [0, 1].map(|axis| (usize::from(most[axis]) + 2).min(sides[axis]) - corner[axis]);
        let shape = Shape::new(rows, cols)
            .ok()
            .filter(|shape| shape.cells() <= MAX_CELLS)?;
        let inner = |[row, col]: [u8; 2]| {
            ((usize::from(row) - corner[0]) * cols + usize::from(col) - corner[1]) as Tile
        };
        let blanks = [first_place, puzzle.place(blank)].map(inner);

        // Only where tiles go matters, so each is named after the cell that it starts in.
        let part = Puzzle::new(shape, blanks[0], Move::ALL);
        let mut after = part.goal();
        part.play(&mut after, &path[stretch]);
        Some(Part {
            shape,
            boards: [part.goal(), after],
            blanks,
        })
    }
}
