//! What solving one board gives.

use std::{fmt, time::Duration};

use super::Algorithm;
use crate::{
    board::Move,
    search::{Counts, Extent},
};

/// How the work on a board ended.
///
/// ```
/// use tilesolve::{Solver, Status, Workspace};
///
/// let outcome = Solver::new().solve(&"2 1 3/4 5 6/7 8 0".parse()?, &mut Workspace::new())?;
/// assert_eq!(outcome.status(), Status::Unsolvable);
/// # Ok::<(), tilesolve::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// There is a path, proven shortest.
    Optimal,
    /// There is a path, and a shorter one may exist.
    Solved,
    /// No path exists.
    Unsolvable,
    /// The search met a limit, or the method cannot serve this board.
    Limit,
}

impl Status {
    pub(crate) fn name(self) -> &'static str {
        ["optimal", "solved", "unsolvable", "limit"][self as usize]
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The answer for one board, and what it cost.
///
/// ```
/// use tilesolve::{Move, Solver, Workspace};
///
/// let outcome = Solver::new().solve(&"1 2 3/4 5 6/0 7 8".parse()?, &mut Workspace::new())?;
/// assert_eq!(outcome.moves(), Some(&[Move::Right, Move::Right][..]));
/// assert_eq!(outcome.nodes_expanded(), 2);
/// # Ok::<(), tilesolve::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(super) status: Status,
    pub(super) moves: Vec<Move>,
    pub(super) counts: Counts,
    /// The expansions that came before each iteration but the first.
    pub(super) iteration_starts: Vec<u64>,
    /// Only under a cost other than 1. The counts' bound and estimate are then these, rounded down.
    pub(super) costs: Option<Costs>,
    pub(super) elapsed: Duration,
    pub(super) algorithm: Option<Algorithm>,
    pub(super) heuristic: String,
    pub(super) reason: String,
    /// Whether that reason is a lack of memory.
    pub(super) ran_short: bool,
    /// Whether the path was complete before spare time went into it, so that a cancellation loses nothing.
    pub(super) was_improved: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Costs {
    pub path: f64,
    pub bound: f64,
    pub initial_h: Option<f64>,
}

impl Outcome {
    /// The reason of a search that the token or a batch heuristic has stopped.
    pub(super) const CANCELLED: &str = "cancelled";

    /// An outcome to solve into.
    pub(crate) fn placeholder() -> Self {
        Self {
            status: Status::Unsolvable,
            moves: Vec::new(),
            counts: Counts::default(),
            iteration_starts: Vec::new(),
            costs: None,
            elapsed: Duration::ZERO,
            algorithm: None,
            heuristic: String::new(),
            reason: String::new(),
            ran_short: false,
            was_improved: false,
        }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.moves.clear();
        self.heuristic.clear();
        self.costs = None;
        self.ran_short = false;
        self.was_improved = false;
    }

    /// How the work ended.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The path, if the status is `Optimal` or `Solved`.
    pub fn moves(&self) -> Option<&[Move]> {
        matches!(self.status, Status::Optimal | Status::Solved).then_some(&self.moves)
    }

    /// What the path costs under the solver's [`Cost`](crate::Cost).
    pub fn path_cost(&self) -> Option<f64> {
        let length = self.moves()?.len();
        Some(self.costs.map_or(length as f64, |costs| costs.path))
    }

    /// No path costs less than this. `None` for an unsolvable board.
    #[inline]
    pub fn cost_bound(&self) -> Option<f64> {
        let whole = self.lower_bound()?;
        Some(self.costs.map_or(whole.into(), |costs| costs.bound))
    }

    /// [`Self::initial_h`], before it is rounded down.
    pub(crate) fn initial_estimate(&self) -> Option<f64> {
        self.costs
            .map_or(self.initial_h().map(f64::from), |costs| costs.initial_h)
    }

    /// No path is shorter than this. `None` for an unsolvable board. Under a cost it is
    /// [`Self::cost_bound`], rounded down.
    pub fn lower_bound(&self) -> Option<u32> {
        (self.status != Status::Unsolvable).then_some(self.counts.bound)
    }

    /// Boards whose children were generated, over all iterations. The goal is not expanded.
    pub fn nodes_expanded(&self) -> u64 {
        self.counts.expanded
    }

    /// Children made, over all iterations. Neither the start nor the way straight back counts.
    pub fn nodes_generated(&self) -> u64 {
        self.counts.generated
    }

    /// How many times the search began anew with a higher bound, counting the first. 0 for no search.
    pub fn iterations(&self) -> u32 {
        self.counts.iterations
    }

    /// The expansions of each iteration. They add up to [`Self::nodes_expanded`].
    pub fn iteration_nodes(&self) -> impl Iterator<Item = u64> {
        let ends = self.iteration_starts.iter().chain([&self.counts.expanded]);
        let sizes = ends.scan(0, |start, &end| {
            Some(end.saturating_sub(std::mem::replace(start, end)))
        });
        sizes.take(self.counts.iterations as usize)
    }

    /// The heuristic's value for the board itself, if one was used.
    pub fn initial_h(&self) -> Option<u32> {
        self.counts.initial_h
    }

    /// The time spent on this board, leaving out the building and loading of tables.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// The algorithm that gave the answer. `None` for an unsolvable board, which parity alone settles.
    pub fn algorithm(&self) -> Option<Algorithm> {
        self.algorithm
    }

    /// The name of the heuristic that was used.
    pub fn heuristic(&self) -> Option<&str> {
        Some(&*self.heuristic).filter(|name| !name.is_empty())
    }

    /// Why the status is `Limit`.
    pub fn reason(&self) -> Option<&str> {
        Some(&*self.reason).filter(|why| self.status == Status::Limit && !why.is_empty())
    }

    /// The same search, but with a limit in place of its path.
    pub(crate) fn with_limit(&self, reason: String) -> Self {
        Self {
            status: Status::Limit,
            reason,
            ..self.clone()
        }
    }

    /// Whether it is an answer even if the solver was cancelled meanwhile.
    pub(crate) fn outlasts_cancellation(&self) -> bool {
        self.was_improved
    }

    /// Frees the path if it is huge. The budget counts a path only during its search.
    #[inline(always)]
    pub(crate) fn free_huge_path(&mut self) {
        if self.moves.capacity() > 1 << 20 {
            self.moves = Vec::new();
        }
    }

    /// How far the search spread, if it was watched and is a plain one.
    pub(crate) fn extent(&self) -> Option<Extent> {
        self.counts.extent
    }
}
