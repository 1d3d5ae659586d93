//! Iterative-deepening A* (Korf, 1985): depth-first searches under a rising bound on f = g + h.
//! With a weight w, f = g + w * h, and the path is at most w times the shortest.
//!
//! The heuristic must never overestimate. The path is the first shortest one in move order.

use super::{Buffers, Spec, Stop, Takes, Task, Weight, idastar_cr, tuned};
use crate::{
    board::{Puzzle, Slide, Tile},
    heuristic::{Estimator, Evaluator, Parent},
};

pub(super) const SPEC: Spec = Spec {
    name: "idastar",
    takes: &[
        Takes::Heuristic,
        Takes::Weight,
        Takes::Optimal,
        Takes::Cost,
        Takes::Trace,
    ],
    search: |task, buffers| {
        let evaluator = task.evaluator()?;
        choose(task, evaluator, buffers)
    },
};

/// The recursion is as deep as the path is long. Shortest paths on this many cells fit any stack.
const MOST_CELLS_FOR_RECURSION: usize = 25;

/// The tuned search has the same path and the same counts.
pub(super) fn choose(
    task: &mut Task<'_>,
    evaluator: &Evaluator,
    buffers: &mut Buffers,
) -> Result<(), Stop> {
    if !task.counts_moves() {
        return idastar_cr::search(task, evaluator.as_dyn());
    }
    let is_shallow =
        task.puzzle.cells() <= MOST_CELLS_FOR_RECURSION && task.parameters.weight == Weight::ONE;
    if is_shallow && !matches!(evaluator, Evaluator::Manhattan(_)) {
        return search(task, evaluator.as_dyn());
    }
    let automaton = task.without_reversals();
    tuned::idastar::search(task, evaluator, automaton, &mut buffers.stack)
}

pub(super) fn search(task: &mut Task<'_>, estimator: &dyn Estimator) -> Result<(), Stop> {
    let weight = task.parameters.weight;
    let words = estimator.memo_words();
    let mut memos = vec![0; words];
    let h = estimator.start(task.tiles, &mut memos);
    task.meter.begin(h);

    let blank = task.puzzle.blank(task.tiles);
    let mut tiles = task.tiles.to_vec();
    let mut bound = weight.inflate(h);
    loop {
        task.meter.counts.iterations += 1;
        task.meter.prove(weight.deflate(bound));
        // One memo for each depth, and the bound limits the depth.
        memos.resize((bound as usize + 2) * words, 0);
        let mut iteration = Iteration {
            task,
            estimator,
            words,
            tiles: &mut tiles,
            bound,
            next_bound: u32::MAX,
        };
        if iteration.descend(0, h, blank, usize::MAX, &mut memos)? {
            task.moves.reverse();
            return Ok(());
        }
        bound = iteration.next_bound;
    }
}

struct Iteration<'a, 't> {
    task: &'a mut Task<'t>,
    estimator: &'a dyn Estimator,
    words: usize,
    /// The board at the end of the path so far.
    tiles: &'a mut [Tile],
    bound: u32,
    /// The least f that was beyond the bound.
    next_bound: u32,
}

impl Iteration<'_, '_> {
    /// Searches below a board within the bound, whose blank came from the cell `previous`.
    /// Returns whether it found the goal, and then has listed the moves to it, last first.
    fn descend(
        &mut self,
        g: u32,
        h: u32,
        blank: usize,
        previous: usize,
        memos: &mut [u64],
    ) -> Result<bool, Stop> {
        if self.task.is_watched() {
            self.task.note_frontier(g as usize + 1);
        }
        if h == 0 && Puzzle::is_goal(self.tiles) {
            return Ok(true);
        }
        self.task.meter.expand()?;
        if self.task.is_watched() {
            let f = g + self.task.parameters.weight.inflate(h);
            (self.task).note_expansion(&|cell| self.tiles[cell], g, Some(h), f);
        }
        let (memo, deeper) = memos.split_at_mut(self.words);
        for (step, cell) in self.task.puzzle.exits(blank) {
            if cell == previous {
                continue;
            }
            self.task.meter.counts.generated += 1;
            let parent = Parent {
                tiles: self.tiles,
                value: h,
                memo,
            };
            let slide = Slide {
                tile: self.tiles[cell],
                from: cell,
                to: blank,
            };
            let child_h = self
                .estimator
                .step(parent, slide, &mut deeper[..self.words]);
            let f = g + 1 + self.task.parameters.weight.inflate(child_h);
            if f > self.bound {
                self.next_bound = self.next_bound.min(f);
                continue;
            }
            self.tiles.swap(blank, cell);
            if self.descend(g + 1, child_h, cell, blank, deeper)? {
                self.task.moves.push(step);
                return Ok(true);
            }
            self.tiles.swap(blank, cell);
        }
        Ok(false)
    }
}
