//! Drives many guided searches on one thread, so that their boards share each call of the heuristic.
//!
//! In each round, every search runs until it needs estimates, and a search that ends makes way for
//! the next board. Then the heuristic is called once for each shape. A board's clock runs during its
//! own steps and for its share of each call, so its row does not depend on the other boards.

use std::time::{Duration, Instant};

use super::{Outcome, Solver, run::Pending};
use crate::{
    board::{Shape, Tile},
    heuristic::BatchHeuristic,
    search::{Buffers, GuidedSearch, Step, Stop, Task},
};

/// A search that is under way.
struct Running<'a> {
    task: Task<'a>,
    search: GuidedSearch<'a>,
    outcome: &'a mut Outcome,
    started: Instant,
    /// When its last step ended.
    paused: Instant,
    /// The boards that it waits to have estimated, end to end.
    boards: Vec<Tile>,
    /// The answer for those boards, and their share of the time that it took.
    estimates: Vec<f64>,
    share: Duration,
}

impl Running<'_> {
    fn shape(&self) -> Shape {
        self.task.frame.outer_shape()
    }

    /// Takes the time that went to other boards since its last step off its clock.
    fn resume(&mut self) {
        let share = std::mem::take(&mut self.share);
        (self.task.meter).leave_out(self.paused.elapsed().saturating_sub(share));
    }
}

impl Solver {
    /// Completes the outcome of every board.
    pub(super) fn solve_guided(
        &self,
        heuristic: &BatchHeuristic,
        pending: &mut [Pending<'_>],
        buffers: &mut Buffers,
    ) {
        let mut unstarted = pending.iter_mut().map(|board| self.start(board));
        let mut running = Vec::new();
        let stop = loop {
            let answered = std::mem::take(&mut running).into_iter();
            running.extend(answered.filter_map(|search| self.step(search, buffers)));
            let vacancies =
                heuristic.side_by_side(self.options.parameters.beam_width) - running.len();
            let started = (unstarted.by_ref()).filter_map(|search| self.step(search, buffers));
            running.extend(started.take(vacancies));
            if running.is_empty() {
                return;
            }
            if let Err(stop) = estimate_for_all(heuristic, &mut running) {
                break stop;
            }
        };
        for mut search in running.into_iter().chain(unstarted) {
            search.resume();
            self.finish(search, Err(stop.clone()), buffers);
        }
    }

    fn start<'a>(&'a self, board: &'a mut Pending<'_>) -> Running<'a> {
        let started = Instant::now();
        let mut task = self.task(&board.setup, &board.tiles, &mut board.moves);
        Running {
            search: GuidedSearch::new(
                &mut task,
                self.options.algorithm.filter(|_| self.options.searches),
            ),
            task,
            outcome: board.outcome,
            started,
            paused: Instant::now(),
            boards: Vec::new(),
            estimates: Vec::new(),
            share: Duration::ZERO,
        }
    }

    /// Gives the search back, unless it has ended.
    fn step<'a>(&self, mut it: Running<'a>, buffers: &mut Buffers) -> Option<Running<'a>> {
        it.resume();
        match it.search.step(&mut it.task, &it.estimates) {
            Step::Needs(boards) => {
                it.boards = boards;
                it.paused = Instant::now();
                Some(it)
            }
            Step::Ended(result) => {
                self.finish(it, result, buffers);
                None
            }
        }
    }

    fn finish(&self, mut it: Running<'_>, result: Result<(), Stop>, buffers: &mut Buffers) {
        // Improving the path may need the search's memory.
        drop(it.search);
        self.improve_and_conclude(&mut it.task, result, Some(it.started), buffers, it.outcome);
        if self.options.timed {
            it.outcome.elapsed = it.started.elapsed().saturating_sub(it.task.meter.waited());
        }
    }
}

/// Calls the heuristic once for each shape, and hands each search its part of the answer.
fn estimate_for_all(heuristic: &BatchHeuristic, running: &mut [Running<'_>]) -> Result<(), Stop> {
    running.sort_by_key(|search| (search.shape().rows(), search.shape().cols()));
    for alike in running.chunk_by_mut(|a, b| a.shape() == b.shape()) {
        let shape = alike[0].shape();
        let tiles = Vec::from_iter(alike.iter().map(|search| &search.boards[..])).concat();
        let called = Instant::now();
        let values = heuristic.estimate(shape, &tiles).ok_or(Stop::Cancelled)?;
        let values = values.map_err(Stop::Unable)?;
        let time = called.elapsed();

        let mut unclaimed = values.iter().copied();
        for search in alike {
            let count = search.boards.len() / shape.cells();
            search.estimates = unclaimed.by_ref().take(count).collect();
            search.share = time.mul_f64(count as f64 / values.len() as f64);
        }
    }
    Ok(())
}
