//! Solves several boards in one search, which fills the kernel's vectors better than any one could.
//!
//! Each gets the path and the counts that it would get alone. They share the search's time in
//! proportion to their nodes.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::{Outcome, Solver, run::enter, setup::Setup};
use crate::{
    board::{Board, Move, Tile},
    search::{Buffers, Task, fast_idastar},
};

/// A solvable board that waits for its company.
pub(super) struct Member<'a> {
    setup: Arc<Setup>,
    tiles: Vec<Tile>,
    moves: Vec<Move>,
    outcome: &'a mut Outcome,
}

impl<'a> Member<'a> {
    /// `None`, with the outcome complete, for an unsolvable board.
    pub fn enter(board: &Board, setup: &Arc<Setup>, outcome: &'a mut Outcome) -> Option<Self> {
        outcome.clear();
        outcome.elapsed = Duration::ZERO;
        let mut tiles = Vec::new();
        enter(board, setup, &mut tiles, outcome).then(|| Self {
            setup: Arc::clone(setup),
            tiles,
            moves: std::mem::take(&mut outcome.moves),
            outcome,
        })
    }
}

impl Solver {
    pub(super) fn solve_together(&self, company: &mut [Member<'_>], buffers: &mut Buffers) {
        let tables = |member: &Member<'_>| Arc::as_ptr(&member.setup.tables);
        company.sort_by_key(tables);
        for alike in company.chunk_by_mut(|a, b| tables(a) == tables(b)) {
            self.solve_alike(alike, buffers);
        }
    }

    /// All members have the same tables.
    fn solve_alike(&self, company: &mut [Member<'_>], buffers: &mut Buffers) {
        let (mut tasks, mut outcomes) = (Vec::new(), Vec::new());
        for Member {
            setup,
            tiles,
            moves,
            outcome,
        } in company
        {
            let mut task = self.task(setup, tiles, moves);
            let started = self.plan.timed.then(Instant::now);
            let result = self.without_tables(setup, &mut task, buffers);
            outcome.elapsed = time_since(started).saturating_sub(task.meter.waited());
            match result {
                Some(result) => self.conclude(&mut task, result, outcome),
                None => {
                    tasks.push(task);
                    outcomes.push(outcome);
                }
            }
        }
        let mut tasks: Vec<&mut Task<'_>> = tasks.iter_mut().collect();

        let started = self.plan.timed.then(Instant::now);
        let results = fast_idastar::search_together(&mut tasks, buffers);
        let waited = tasks.iter().map(|task| task.meter.waited()).sum();
        let searching = time_since(started).saturating_sub(waited);
        // The start is evaluated even if it is not expanded.
        let work = |task: &Task<'_>| task.meter.counts.expanded as f64 + 1.0;
        let all_work: f64 = tasks.iter().map(|task| work(task)).sum();
        for ((task, result), outcome) in tasks.into_iter().zip(results).zip(outcomes) {
            outcome.elapsed += searching.mul_f64(work(task) / all_work);
            self.conclude(task, result, outcome);
        }
    }
}

fn time_since(started: Option<Instant>) -> Duration {
    started.map_or(Duration::ZERO, |at| at.elapsed())
}
