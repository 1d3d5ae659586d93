//! A board that is partly solved, with the moves so far.

use super::path::TautPath;
use crate::board::{Move, Puzzle, Shape, Tile, cells_of};

/// A board on its way to the goal.
#[derive(Clone)]
pub(crate) struct PartialSolution<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) tiles: Vec<Tile>,
    /// Where each tile is.
    pub(super) cells: Vec<Tile>,
    /// The first row and column of the core, which is all that is still unsolved, and their numbers.
    pub(super) corner: [usize; 2],
    pub(super) sides: [usize; 2],
    pub(super) path: TautPath,
}

impl<'a> PartialSolution<'a> {
    pub fn new(puzzle: &'a Puzzle, tiles: &[Tile]) -> Self {
        let cells = cells_of(tiles);
        let sides = [puzzle.shape.rows(), puzzle.shape.cols()];
        Self {
            puzzle,
            tiles: tiles.to_vec(),
            cells,
            corner: [0, 0],
            sides,
            path: TautPath::default(),
        }
    }

    pub fn core_shape(&self) -> Shape {
        Shape::new(self.sides[0], self.sides[1]).expect("the core is never under 2x2")
    }

    /// The core as a puzzle of its own, and its tiles.
    pub fn core(&self) -> (Puzzle, Vec<Tile>) {
        let ([top, left], shape) = (self.corner, self.core_shape());
        let inner = |cell: Tile| {
            let [row, col] = self.puzzle.place(cell.into()).map(usize::from);
            ((row - top) * shape.cols() + col - left) as Tile
        };
        let rows = self
            .tiles
            .chunks(self.puzzle.shape.cols())
            .skip(top)
            .take(shape.rows());
        let tiles = rows
            .flat_map(|row| &row[left..left + shape.cols()])
            .map(|&tile| inner(tile));
        (
            Puzzle::new(shape, inner(self.puzzle.home), Move::ALL),
            tiles.collect(),
        )
    }

    pub(super) fn blank(&self) -> usize {
        self.cells[usize::from(self.puzzle.home)].into()
    }

    #[inline]
    pub fn step(&mut self, step: Move) {
        let (blank, next) = (self.blank(), self.puzzle.after(self.blank(), step));
        self.cells
            .swap(self.puzzle.home.into(), self.tiles[next].into());
        self.tiles.swap(blank, next);
        self.path.push(step);
    }
}
