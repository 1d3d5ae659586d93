//! From options to outcomes. The [`builder`] collects [`options`], which pass one [`check`]. Each
//! shape and goal gets a [`method`] and a [`setup`], and [`run`] solves a board in it. Boards
//! that gain from being searched side by side go to [`interleaved`] (IDA*) or [`guided`] (a batch
//! heuristic). [`memory_retry`] solves a board again alone if others left it too little memory.
//! [`arrays`] gives a number for each of many boards that need no search.

mod arrays;
mod builder;
mod check;
mod guided;
mod interleaved;
mod labels;
mod memory_retry;
mod method;
mod options;
mod outcome;
mod prepare;
mod problem;
mod proof;
mod run;
mod setup;
mod workspace;

use std::{fmt, sync::Arc};

pub(crate) use self::problem::Problem;
pub use self::{
    builder::SolverBuilder,
    outcome::{Outcome, Status},
    workspace::Workspace,
};
use self::{options::Options, setup::Setups};
pub(crate) use crate::search::{
    Algorithm, Expansion, GUIDES, ShortestPaths, Takes, TieBreak, Tracer, Watch, labels::Labels,
};
use crate::{
    board::{Board, Goal, Shape},
    cancel::CancelToken,
    error::Error,
    system::Budget,
    tables::Store,
};

/// Solves boards. It owns the tables, never changes its options, and may be shared between threads.
///
/// ```
/// use tilesolve::{Board, Solver, Status, Workspace};
///
/// let board: Board = "8 6 7/2 5 4/3 0 1".parse()?;
/// let outcome = Solver::new().solve(&board, &mut Workspace::new())?;
/// assert_eq!(outcome.status(), Status::Optimal);
/// assert_eq!(outcome.moves().map(<[_]>::len), Some(31));
/// # Ok::<(), tilesolve::Error>(())
/// ```
pub struct Solver {
    options: Options,
    setups: Setups,
    store: Arc<Store>,
}

impl Solver {
    /// A solver with the default options.
    pub fn new() -> Self {
        Self::builder().build().expect("the default options agree")
    }

    /// The start of a solver with other options.
    pub fn builder() -> SolverBuilder {
        SolverBuilder::new()
    }

    /// Solves a board for the solver's goal. Fails only if the board has another shape or other tiles
    /// than that goal.
    pub fn solve(&self, board: &Board, workspace: &mut Workspace) -> Result<Outcome, Error> {
        self.solve_to(board, &self.options.goal, workspace)
    }

    /// Solves a board for a goal of its own. Goals share their tables wherever symmetry allows.
    pub fn solve_to(
        &self,
        board: &Board,
        goal: &Goal,
        workspace: &mut Workspace,
    ) -> Result<Outcome, Error> {
        let attempt = |workspace: &mut Workspace| self.attempt(board, goal, workspace);
        let ran_short = |result: &Result<Outcome, _>| result.as_ref().is_ok_and(|it| it.ran_short);
        self.with_memory_retry(board, workspace, attempt, ran_short)
    }

    /// Whether a board of this shape takes microseconds, or as a rule no more than milliseconds.
    #[inline]
    pub(crate) fn is_quick(&self, shape: Shape) -> bool {
        self.options.is_quick(shape)
    }

    /// How many searches [`Self::solve_each`] keeps under way, if a batch heuristic guides them.
    pub(crate) fn side_by_side(&self) -> Option<usize> {
        Some(
            self.options
                .batch_heuristic()?
                .side_by_side(self.options.parameters.beam_width),
        )
    }

    /// Changes the tie-break of its A* searches, for the rest of a run that began under this one.
    pub(crate) fn keep_tie_break(&mut self, rule: TieBreak) {
        self.options.parameters.tie_break = Some(rule);
    }

    /// Refuses a goal that its method cannot follow.
    pub(crate) fn check_goal(&self, goal: &Goal) -> Result<(), Error> {
        match goal.is_one_board() {
            true => Ok(()),
            false => self.options.check_for_classes(goal),
        }
    }

    pub(crate) fn goal(&self) -> &Goal {
        &self.options.goal
    }

    pub(crate) fn threads(&self) -> usize {
        self.store.cores.total()
    }

    pub(crate) fn budget(&self) -> &Arc<Budget> {
        &self.store.budget
    }

    pub(crate) fn cancel_token(&self) -> &CancelToken {
        &self.store.cancel
    }

    /// The options that shape a row and differ from their defaults, as names and values of flags.
    pub(crate) fn settings(&self) -> Vec<(&'static str, String)> {
        self.options.settings()
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}
