//! Takes a board into its frame, runs the method on it, and brings the answer back.

use std::time::{Duration, Instant};

use super::{Outcome, Solver, Status, Workspace, plan::Method, setup::Setup};
use crate::{
    board::{Board, Goal, Move, Shape, Tile},
    error::Error,
    search::{Algorithm, Buffers, Counts, Meter, Stop, Takes, Task, lookup::Distances, short_try},
    system::format_bytes,
    tables::{Names, PathTable},
};

/// A board, and the goal that it is to reach.
#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub board: &'a Board,
    pub goal: &'a Goal,
}

impl Solver {
    /// Solves each problem into the outcome at the same index, reusing its buffers. A few problems
    /// together are faster than one by one, because their waits for memory overlap, and the
    /// outcomes are the same.
    ///
    /// A problem whose goal has another shape goes to `on_misfit`, with its index, and its outcome
    /// means nothing.
    #[inline(always)]
    pub(crate) fn solve_each(
        &self,
        problems: &[Problem<'_>],
        outcomes: &mut [Outcome],
        workspace: &mut Workspace,
        mut on_misfit: impl FnMut(usize, Error),
    ) {
        // These boards are likely to need the same table as the last.
        if let Some(Setup {
            paths: Some((paths, names)),
            ..
        }) = &workspace.setup
        {
            for Problem { board, .. } in problems {
                if board.tiles().len() == PathTable::MAX_CELLS {
                    paths.prefetch(paths.rank(board.tiles(), names));
                }
            }
        }
        for (index, (problem, outcome)) in problems.iter().zip(outcomes).enumerate() {
            if let Err(misfit) = self.solve_into(problem.board, problem.goal, workspace, outcome) {
                on_misfit(index, misfit);
            }
        }
    }

    /// Like [`Self::solve_to`], and reuses the outcome's buffers.
    #[inline(always)]
    pub(crate) fn solve_into(
        &self,
        board: &Board,
        goal: &Goal,
        workspace: &mut Workspace,
        outcome: &mut Outcome,
    ) -> Result<(), Error> {
        let Workspace {
            setup,
            tiles,
            buffers,
        } = workspace;
        let setup = self.setups.get(&self.plan, board.shape(), goal, setup)?;
        outcome.clear();
        let started = self.plan.timed.then(Instant::now);
        let waited = match &setup.paths {
            Some((paths, names)) => {
                read_stored_path(paths, names, setup, board, outcome);
                Duration::ZERO
            }
            None => {
                setup.frame.enter(board, tiles);
                self.search(setup, tiles, buffers, outcome)
            }
        };
        outcome.elapsed = started.map_or(Duration::ZERO, |at| at.elapsed().saturating_sub(waited));
        Ok(())
    }

    /// Returns the time that went into tables.
    fn search(
        &self,
        setup: &Setup,
        tiles: &[Tile],
        buffers: &mut Buffers,
        outcome: &mut Outcome,
    ) -> Duration {
        let puzzle = &setup.tables.puzzle;
        if !puzzle.is_solvable(tiles) {
            outcome.status = Status::Unsolvable;
            outcome.algorithm = None;
            outcome.counts = Counts::default();
            return Duration::ZERO;
        }
        let mut task = self.task(setup, tiles, &mut outcome.moves);
        let mut result = match setup.method {
            _ if self.store.cancel.is_cancelled() => Err(Stop::Cancelled),
            Method::ShortTryThen(_) if short_try::succeeds(&mut task, buffers) => Ok(()),
            Method::ShortTryThen(algorithm) | Method::Search(algorithm) => {
                algorithm.search(&mut task, buffers)
            }
            Method::StoredPath => Algorithm::Lookup.search(&mut task, buffers),
        };
        let waited = task.meter.waited();
        outcome.algorithm = task.algorithm;
        outcome.heuristic.push_str(task.heuristic);
        outcome.counts = task.meter.counts;
        if self.store.cancel.is_cancelled() {
            // A table that was cut short fails like one that cannot be had.
            result = result.or(Err(Stop::Cancelled));
        }
        self.conclude(result, || puzzle.path_parity(tiles), outcome);
        setup.frame.leave(&mut outcome.moves);
        waited
    }

    #[inline]
    pub(super) fn task<'a>(
        &'a self,
        setup: &'a Setup,
        tiles: &'a [Tile],
        moves: &'a mut Vec<Move>,
    ) -> Task<'a> {
        let deadline = self
            .plan
            .timeout
            .and_then(|timeout| Instant::now().checked_add(timeout));
        Task {
            puzzle: &setup.tables.puzzle,
            tiles,
            parameters: &self.plan.parameters,
            frame: &setup.frame,
            tables: &setup.tables,
            store: &self.store,
            meter: Meter::new(
                self.plan.max_nodes.unwrap_or(u64::MAX),
                deadline,
                &self.store,
            ),
            moves,
            algorithm: None,
            heuristic: "",
        }
    }

    /// A path is optimal exactly when the search has proved a bound as high as its length.
    #[inline]
    fn conclude(
        &self,
        result: Result<(), Stop>,
        parity: impl FnOnce() -> u32,
        outcome: &mut Outcome,
    ) {
        let length = outcome.moves.len() as u32;
        let bound = &mut outcome.counts.bound;
        // All paths from one board have the same parity, so a bound of the other is one too low.
        let parity = if result.is_ok() { length % 2 } else { parity() };
        *bound += u32::from(*bound % 2 != parity);
        outcome.status = match result {
            Ok(()) if *bound >= length => {
                *bound = length;
                Status::Optimal
            }
            Ok(()) => Status::Solved,
            Err(stop) => {
                outcome.reason = self.explain(stop);
                Status::Limit
            }
        };
    }

    #[cold]
    pub(super) fn explain(&self, stop: Stop) -> String {
        match stop {
            Stop::Nodes => {
                format!(
                    "reached the limit of {} nodes",
                    self.plan.max_nodes.unwrap_or(u64::MAX)
                )
            }
            Stop::Time => {
                format!(
                    "reached the time limit of {:?}",
                    self.plan.timeout.unwrap_or_default()
                )
            }
            Stop::Memory => {
                format!(
                    "reached the memory limit of {}",
                    format_bytes(self.store.budget.limit())
                )
            }
            Stop::Cancelled => "cancelled".into(),
            Stop::Unable(why) => why,
        }
    }

    /// Builds or loads the tables that a hard board of this shape would need.
    pub(crate) fn prepare(&self, shape: Shape) -> Result<(), String> {
        let mut last = None;
        let setup = self
            .setups
            .get(&self.plan, shape, &self.plan.goal, &mut last);
        let setup = setup.map_err(|error| error.to_string())?;
        let mut no_path = Vec::new();
        let mut task = self.task(setup, &[], &mut no_path);
        let fetched = match self.plan.algorithm {
            Some(Algorithm::Lookup) => Distances::of(&mut task).map(drop),
            Some(algorithm) if !algorithm.takes(Takes::Heuristic) => Ok(()),
            _ => task
                .evaluator()
                .and_then(|_| task.without_duplicates())
                .map(drop),
        };
        fetched.map_err(|stop| self.explain(stop))
    }
}

#[inline(always)]
fn read_stored_path(
    paths: &PathTable,
    names: &Names,
    setup: &Setup,
    board: &Board,
    outcome: &mut Outcome,
) {
    let rank = paths.rank(board.tiles(), names);
    let is_solvable = paths.path(&setup.tables.puzzle, rank, &mut outcome.moves);
    outcome.status = if is_solvable {
        Status::Optimal
    } else {
        Status::Unsolvable
    };
    outcome.algorithm = is_solvable.then_some(Algorithm::Lookup);
    outcome.counts = Counts {
        bound: outcome.moves.len() as u32,
        ..Counts::default()
    };
}
