//! The results of one window, in buffers that a worker reuses.

use crate::{
    error::Error,
    solver::{Outcome, Problem, Solver, Workspace},
};

#[derive(Default)]
pub struct Outcomes {
    outcomes: Vec<Outcome>,
    /// The problems whose goal has another shape, by index.
    misfits: Vec<(usize, Error)>,
}

impl Outcomes {
    /// Replaces the results with those of these problems.
    #[inline(always)]
    pub(crate) fn solve(
        &mut self,
        solver: &Solver,
        problems: &[Problem<'_>],
        workspace: &mut Workspace,
    ) {
        self.misfits.clear();
        if self.outcomes.len() < problems.len() {
            (self.outcomes).resize_with(problems.len(), Outcome::placeholder);
        }
        let outcomes = &mut self.outcomes[..problems.len()];
        solver.solve_each(problems, outcomes, workspace, |index, misfit| {
            self.misfits.push((index, misfit));
        });
    }

    /// For a result that has been written, and whose path is needed no more.
    #[inline(always)]
    pub fn release(&mut self, index: usize) {
        self.outcomes[index].free_huge_path();
    }

    /// `None` as long as the worker has had no valid board.
    pub fn first(&self) -> Option<&Outcome> {
        self.outcomes.first().filter(|_| self.get(0).is_ok())
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Result<&Outcome, &Error> {
        match self.misfits.iter().find(|(own, _)| *own == index) {
            Some((_, misfit)) => Err(misfit),
            None => Ok(&self.outcomes[index]),
        }
    }
}
