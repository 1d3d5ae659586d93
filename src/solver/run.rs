//! Takes a board into its frame, runs the method on it, and brings the answer back.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::{
    Outcome, Problem, Solver, Status, Workspace,
    method::Method,
    proof::{settle_cost, settle_length},
    setup::Setup,
};
use crate::{
    board::{Board, Goal, Move, Tile},
    error::Error,
    search::{
        Algorithm, Buffers, Counts, Meter, Stop, Task, checkpoint::Checkpoints, improve, short_try,
    },
    system::format_bytes,
    tables::PathTable,
};

/// A solvable board, inside its frame, that waits to be searched side by side with others.
pub(super) struct Pending<'a> {
    pub setup: Arc<Setup>,
    pub tiles: Vec<Tile>,
    pub moves: Vec<Move>,
    pub outcome: &'a mut Outcome,
}

impl<'a> Pending<'a> {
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
    pub(super) fn attempt(
        &self,
        board: &Board,
        goal: &Goal,
        workspace: &mut Workspace,
    ) -> Result<Outcome, Error> {
        let mut outcome = Outcome::placeholder();
        let Workspace {
            setup,
            tiles,
            buffers,
        } = workspace;
        let setup = self
            .setups
            .get(&self.options, Problem { board, goal }, setup)?;
        match self.options.batch_heuristic() {
            Some(heuristic) => {
                let mut pending = Pending::enter(board, setup, &mut outcome);
                self.solve_guided(heuristic, pending.as_mut_slice(), buffers);
            }
            None => {
                let outcomes = std::slice::from_mut(&mut outcome);
                self.solve_in_turn(&[Problem { board, goal }], setup, tiles, buffers, outcomes);
            }
        }
        Ok(outcome)
    }

    /// [`Self::solve_each`], with whatever memory there is at the moment.
    #[inline(always)]
    pub(super) fn attempt_each(
        &self,
        problems: &[Problem<'_>],
        outcomes: &mut [Outcome],
        workspace: &mut Workspace,
        mut on_misfit: impl FnMut(usize, Error),
    ) {
        let Workspace {
            setup: last,
            tiles,
            buffers,
        } = workspace;
        let mut pending = Vec::new();
        let (mut first, mut later_outcomes) = (0, outcomes);
        for run in problems.chunk_by(Problem::shares_a_setup) {
            let outcomes = later_outcomes.split_off_mut(..run.len());
            let outcomes = outcomes.expect("each problem has an outcome");
            match self.setups.get(&self.options, run[0], last) {
                Ok(setup) if setup.is_side_by_side => {
                    for (problem, outcome) in run.iter().zip(outcomes) {
                        pending.extend(Pending::enter(problem.board, setup, outcome));
                    }
                }
                Ok(setup) => self.solve_in_turn(run, setup, tiles, buffers, outcomes),
                Err(misfit) => {
                    (first..first + run.len()).for_each(|it| on_misfit(it, misfit.clone()))
                }
            }
            first += run.len();
        }
        if !pending.is_empty() {
            match self.options.batch_heuristic() {
                Some(heuristic) => self.solve_guided(heuristic, &mut pending, buffers),
                None => self.solve_interleaved(&mut pending, buffers),
            }
        }
    }

    /// Solves problems that share a setup, one after another.
    #[inline(always)]
    pub(super) fn solve_in_turn(
        &self,
        problems: &[Problem<'_>],
        setup: &Setup,
        tiles: &mut Vec<Tile>,
        buffers: &mut Buffers,
        outcomes: &mut [Outcome],
    ) {
        buffers.ranks.clear();
        if let Some((paths, names)) = &setup.paths {
            // All the entries are asked for first, so that their waits for memory overlap.
            buffers.ranks.extend(problems.iter().map(|problem| {
                let rank = paths.rank(problem.board.tiles(), names);
                paths.prefetch(rank);
                rank
            }));
        }
        for (index, (problem, outcome)) in problems.iter().zip(outcomes).enumerate() {
            outcome.clear();
            outcome.elapsed = Duration::ZERO;
            let started = self.options.timed.then(Instant::now);
            let mut waited = Duration::ZERO;
            if let Some((paths, _)) = &setup.paths {
                read_stored_path(paths, buffers.ranks[index], setup, outcome);
            } else if enter(problem.board, setup, tiles, outcome) {
                waited = self.search(setup, tiles, buffers, outcome);
            }
            if let Some(started) = started {
                outcome.elapsed += started.elapsed().saturating_sub(waited);
            }
        }
    }

    /// Returns the time that went into tables.
    fn search(
        &self,
        setup: &Setup,
        tiles: &[Tile],
        buffers: &mut Buffers,
        outcome: &mut Outcome,
    ) -> Duration {
        let mut moves = std::mem::take(&mut outcome.moves);
        let mut task = self.task(setup, tiles, &mut moves);
        let began = self.options.improve.map(|_| Instant::now());
        let result = self.without_tables(setup, &mut task, buffers);
        let result = result.unwrap_or_else(|| setup.method.algorithm().search(&mut task, buffers));
        // A proof and a beam share no heuristic, but their rows must be comparable.
        if self.options.has_one_heuristic && matches!(setup.method, Method::ShortTryThen(_)) {
            task.note_initial_h();
        }
        self.improve_and_conclude(&mut task, result, began, buffers, outcome);
        task.meter.waited()
    }

    /// Spends what the search, which `began` then, has left of the time for improving its path.
    #[inline]
    pub(super) fn improve_and_conclude(
        &self,
        task: &mut Task<'_>,
        result: Result<(), Stop>,
        began: Option<Instant>,
        buffers: &mut Buffers,
        outcome: &mut Outcome,
    ) {
        if let Some((time, began)) = self.options.improve.zip(began)
            && result.is_ok()
            && !self.store.cancel.is_cancelled()
        {
            let spent = began.elapsed().saturating_sub(task.meter.waited());
            improve(task, time.saturating_sub(spent), buffers);
            outcome.was_improved = true;
        }
        self.conclude(task, result, outcome);
    }

    /// The result, if the board needs no full search: the run is cancelled, only an estimate is
    /// wanted, or the short try finds a path.
    #[inline]
    pub(super) fn without_tables(
        &self,
        setup: &Setup,
        task: &mut Task<'_>,
        buffers: &mut Buffers,
    ) -> Option<Result<(), Stop>> {
        match setup.method {
            _ if self.store.cancel.is_cancelled() => Some(Err(Stop::Cancelled)),
            _ if !self.options.searches => Some(task.estimate()),
            Method::ShortTryThen(_) if short_try::succeeds(task, buffers) => Some(Ok(())),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn task<'a>(
        &'a self,
        setup: &'a Setup,
        tiles: &'a [Tile],
        moves: &'a mut Vec<Move>,
    ) -> Task<'a> {
        let deadline = self
            .options
            .timeout
            .and_then(|timeout| Instant::now().checked_add(timeout));
        Task {
            puzzle: &setup.tables.puzzle,
            tiles,
            parameters: &self.options.parameters,
            frame: &setup.frame,
            tables: &setup.tables,
            store: &self.store,
            meter: Meter::new(
                self.options.max_nodes.unwrap_or(u64::MAX),
                deadline,
                &self.store,
            )
            .under(self.options.parameters.cost),
            moves,
            length_in_hand: None,
            algorithm: None,
            heuristic: "",
        }
    }

    /// A path is optimal exactly when the search has proved a bound as high as its cost.
    #[inline]
    pub(super) fn conclude(
        &self,
        task: &mut Task<'_>,
        mut result: Result<(), Stop>,
        outcome: &mut Outcome,
    ) {
        if self.store.cancel.is_cancelled() {
            // A table that was cut short fails like one that cannot be had.
            result = result.or(Err(Stop::Cancelled));
        }
        outcome.elapsed += task.meter.earlier;
        outcome.algorithm = task.algorithm;
        outcome.heuristic.push_str(task.heuristic);
        outcome.counts = task.meter.counts;
        outcome.iteration_starts = std::mem::take(&mut task.meter.iteration_starts);
        outcome.moves = std::mem::take(task.moves);
        let has_path = result.is_ok();
        let is_proven = match task.counts_moves() {
            true => settle_length(task, has_path, outcome),
            false => settle_cost(task, has_path, outcome),
        };
        task.frame.leave(&mut outcome.moves);
        outcome.status = match result {
            Ok(()) if is_proven => Status::Optimal,
            Ok(()) => Status::Solved,
            Err(stop) => {
                outcome.ran_short = stop == Stop::Memory;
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
                    self.options.max_nodes.unwrap_or(u64::MAX)
                )
            }
            Stop::Time => {
                format!(
                    "reached the time limit of {:?}",
                    self.options.timeout.unwrap_or_default()
                )
            }
            Stop::Memory => {
                format!(
                    "reached the memory limit of {}",
                    format_bytes(self.store.budget.limit())
                )
            }
            Stop::Cancelled => Outcome::CANCELLED.into(),
            Stop::Estimated => String::new(),
            Stop::Unable(why) => why,
        }
    }

    /// Lets hard boards save how far they have come, and go on from there.
    pub(crate) fn keep_checkpoints(&self, checkpoints: Option<Arc<dyn Checkpoints>>) {
        checkpoints.map(|it| self.options.parameters.checkpoints.set(it));
    }
}

/// Takes a board into its frame. Returns false, with the outcome complete, if it is unsolvable.
#[inline]
fn enter(board: &Board, setup: &Setup, tiles: &mut Vec<Tile>, outcome: &mut Outcome) -> bool {
    setup.frame.enter(board, tiles);
    let is_solvable = setup.tables.puzzle.is_solvable(tiles);
    if !is_solvable {
        outcome.status = Status::Unsolvable;
        outcome.algorithm = None;
        outcome.counts = Counts::default();
    }
    is_solvable
}

#[inline(always)]
fn read_stored_path(paths: &PathTable, rank: usize, setup: &Setup, outcome: &mut Outcome) {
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
