//! Runs the IDA* searches of several boards as one, which fills the vector kernel better than a
//! single board could.
//!
//! Each board gets the path and the counts that it would get alone. The boards share the search's
//! time in proportion to their nodes.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::{Solver, run::Pending};
use crate::search::{Buffers, Task, fast_idastar};

impl Solver {
    pub(super) fn solve_interleaved(&self, pending: &mut [Pending<'_>], buffers: &mut Buffers) {
        let tables = |board: &Pending<'_>| Arc::as_ptr(&board.setup.tables);
        pending.sort_by_key(tables);
        for alike in pending.chunk_by_mut(|a, b| tables(a) == tables(b)) {
            self.solve_alike(alike, buffers);
        }
    }

    /// All these boards have the same tables.
    fn solve_alike(&self, pending: &mut [Pending<'_>], buffers: &mut Buffers) {
        let (mut tasks, mut outcomes) = (Vec::new(), Vec::new());
        for Pending {
            setup,
            tiles,
            moves,
            outcome,
        } in pending
        {
            let mut task = self.task(setup, tiles, moves);
            let started = self.options.timed.then(Instant::now);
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

        let started = self.options.timed.then(Instant::now);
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
