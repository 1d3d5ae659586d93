//! Solves a board again, alone, if it ran out of memory while other boards held some.
//!
//! Only what does not fit on that second try is a `limit`, so a row does not depend on the number of
//! threads. A workspace releases a large board's tables when the board is done, so that they can be
//! evicted.

use super::{Outcome, Problem, Solver, Workspace};
use crate::{board::Board, error::Error, tables::PathTable};

impl Solver {
    /// Whether the board's search may be refused memory. Others are too quick to pay for a lock.
    #[inline(always)]
    fn may_run_short(&self, board: &Board) -> bool {
        board.tiles().len() > PathTable::MAX_CELLS || self.options.batch_heuristic().is_some()
    }

    /// Solves each problem into the outcome at the same index, reusing its buffers. A few problems
    /// together are faster than one by one, because their waits for memory overlap, and the
    /// outcomes are the same. Under a batch heuristic, up to [`Self::side_by_side`] searches are
    /// under way at once, and this thread calls the function for them all.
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
        if !problems
            .iter()
            .any(|problem| self.may_run_short(problem.board))
        {
            self.attempt_each(problems, outcomes, workspace, on_misfit);
        } else {
            self.solve_each_beside_others(problems, outcomes, workspace, &mut on_misfit);
        }
    }

    #[inline(never)]
    fn solve_each_beside_others(
        &self,
        problems: &[Problem<'_>],
        outcomes: &mut [Outcome],
        workspace: &mut Workspace,
        on_misfit: &mut dyn FnMut(usize, Error),
    ) {
        let ((), may_fit_alone) = self.beside_others(problems.len(), workspace, |workspace| {
            self.attempt_each(problems, outcomes, workspace, on_misfit);
        });
        if !may_fit_alone {
            return;
        }
        // A batch heuristic that has asked to stop must not be called again.
        let is_cancelled = |outcome: &Outcome| outcome.reason() == Some(Outcome::CANCELLED);
        let mut has_stopped = outcomes.iter().take(problems.len()).any(is_cancelled);
        let all = problems.iter().zip(outcomes);
        for (Problem { board, goal }, outcome) in all.filter(|(_, outcome)| outcome.ran_short) {
            if has_stopped {
                outcome.reason = Outcome::CANCELLED.into();
            } else if let Ok(again) = self.alone(workspace, |it| self.attempt(board, goal, it)) {
                has_stopped = is_cancelled(&again);
                *outcome = again;
            }
        }
    }

    /// Runs `work` on this board, and again alone if it `ran_short` beside others.
    pub(super) fn with_memory_retry<R>(
        &self,
        board: &Board,
        workspace: &mut Workspace,
        work: impl Fn(&mut Workspace) -> R,
        ran_short: impl Fn(&R) -> bool,
    ) -> R {
        if !self.may_run_short(board) {
            return work(workspace);
        }
        match self.beside_others(1, workspace, &work) {
            (result, true) if ran_short(&result) => self.alone(workspace, work),
            (result, _) => result,
        }
    }

    /// Says too whether anybody was refused memory for the others' sake.
    fn beside_others<R>(
        &self,
        boards: usize,
        workspace: &mut Workspace,
        work: impl FnOnce(&mut Workspace) -> R,
    ) -> (R, bool) {
        let retry = &self.store.budget.retry;
        retry.shared(boards, || retry.watch(|| releasing_tables(workspace, work)))
    }

    fn alone<R>(&self, workspace: &mut Workspace, work: impl FnOnce(&mut Workspace) -> R) -> R {
        let retry = &self.store.budget.retry;
        retry.exclusive(|| releasing_tables(workspace, work))
    }
}

fn releasing_tables<R>(workspace: &mut Workspace, work: impl FnOnce(&mut Workspace) -> R) -> R {
    let result = work(workspace);
    workspace.setup = None;
    result
}
