//! Solves any board as a person would: a row or a column at a time, until 2x2 is left.
//!
//! It takes time and memory in proportion to its path. The method is Parberry's (1995), for any
//! rectangle and any goal. It uses no heuristic, and proves only what linear conflict does.

mod line;
mod partial;
mod path;

use self::line::Line;
pub(crate) use self::partial::PartialSolution;
use crate::{
    board::Move,
    search::{Spec, Stop, Takes, Task},
    system::Lease,
};

pub(in crate::search) const SPEC: Spec = Spec {
    name: "construct",
    takes: &[Takes::Cost],
    search: |task, _| {
        task.prove_plain_bound();
        let _memory = room_for_the_path(task)?;
        search(task)
    },
};

pub(in crate::search) fn search(task: &mut Task<'_>) -> Result<(), Stop> {
    task.with_one_goal(|task| {
        *task.moves = PartialSolution::new(task.puzzle, task.tiles).finish();
        Ok(())
    })
}

/// The largest boards have paths of millions of moves.
pub(in crate::search) fn room_for_the_path(task: &Task<'_>) -> Result<Lease, Stop> {
    /// It takes about five moves to bring a tile a cell nearer, and some others with it.
    const MOVES_PER_BOUND: u64 = 4;
    /// The best path so far, the start that the next shares with it, and that next one.
    const COPIES: u64 = 3;
    let bytes = COPIES * MOVES_PER_BOUND * u64::from(task.tables.least_moves(task.tiles));
    let mut memory = task.store.budget.lease();
    let is_granted = memory.resize_unless_small(bytes);
    is_granted.then_some(memory).ok_or(Stop::Memory)
}

impl<'a> PartialSolution<'a> {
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
