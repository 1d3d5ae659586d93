//! Solves any board as a person would: a row or a column at a time, until 2x2 is left.
//!
//! It takes time and memory in proportion to its path. The method is Parberry's (1995), for any
//! rectangle and any goal. It uses no heuristic, and proves only what linear conflict does.

mod line;
mod path;

use self::{line::Line, path::TautPath};
use crate::{
    board::{Move, Puzzle, Shape, Tile, cells_of},
    heuristic::evaluate,
    search::{Spec, Stop, Takes, Task},
    system::Lease,
};

pub(in crate::search) const SPEC: Spec = Spec {
    name: "construct",
    takes: &[Takes::Cost],
    search: |task, _| {
        task.prove_plain_bound();
        let _memory = room_for_the_path(task)?;
        task.with_one_goal(|task| {
            *task.moves = PartialSolution::new(task.puzzle, task.tiles).finish();
            Ok(())
        })
    },
};

/// The largest boards have paths of millions of moves.
pub(in crate::search) fn room_for_the_path(task: &Task<'_>) -> Result<Lease, Stop> {
    /// It takes about five moves to bring a tile a cell nearer, and some others with it.
    const MOVES_PER_BOUND: u64 = 4;
    /// The best path so far, the start that the next shares with it, and that next one.
    const COPIES: u64 = 3;
    let bound = match task.puzzle.target {
        Some(_) => task.tables.plain_bound(task.tiles),
        None => evaluate(&task.tables.linear_conflict, task.tiles).into(),
    };
    let bytes = COPIES * MOVES_PER_BOUND * bound;
    let mut memory = task.store.budget.lease();
    let is_granted = memory.resize_unless_small(bytes);
    is_granted.then_some(memory).ok_or(Stop::Memory)
}

/// A board on its way to the goal.
#[derive(Clone)]
pub(crate) struct PartialSolution<'a> {
    puzzle: &'a Puzzle,
    tiles: Vec<Tile>,
    /// Where each tile is.
    cells: Vec<Tile>,
    /// The first row and column of the core, which is all that is still unsolved, and their numbers.
    corner: [usize; 2],
    sides: [usize; 2],
    path: TautPath,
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

    fn blank(&self) -> usize {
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

    /// The line to solve next: across the core's longer side, at the end farther from the blank's home.
    fn next_line(&mut self) -> Option<Line<'_, 'a>> {
        let axis = usize::from(self.sides[1] > self.sides[0]);
        let from_start =
            usize::from(self.puzzle.place(self.puzzle.home.into())[axis]) - self.corner[axis];
        (self.sides[axis] > 2).then(|| Line::new(axis, 2 * from_start < self.sides[axis], self))
    }

    /// Solves lines until the core has at most this many cells, or is 2x2.
    pub fn reduce_to(&mut self, cells: usize) {
        while self.core_shape().cells() > cells
            && let Some(line) = self.next_line()
        {
            line.solve();
        }
    }

    /// Leaves out of the core the lines that are already solved, down to this many cells.
    pub fn trim_to(&mut self, cells: usize) {
        while self.core_shape().cells() > cells
            && let Some(line) = self.next_line().filter(Line::is_solved)
        {
            line.solve();
        }
    }

    /// The whole path.
    pub fn finish(mut self) -> Vec<Move> {
        self.reduce_to(0);
        // The twelve boards of a 2x2 form a ring. The path keeps the shorter way round.
        let ([top, left], cols) = (self.corner, self.puzzle.shape.cols());
        let ring = [
            (0, Move::Right),
            (1, Move::Down),
            (cols + 1, Move::Left),
            (cols, Move::Up),
        ];
        let ring = ring.map(|(offset, step)| (top * cols + left + offset, step));
        while ring
            .iter()
            .any(|&(cell, _)| usize::from(self.tiles[cell]) != cell)
        {
            let (_, step) = ring
                .iter()
                .find(|(cell, _)| *cell == self.blank())
                .expect("the blank is in the core");
            self.step(*step);
        }
        self.path.into_moves()
    }
}
