//! The results of one window, in buffers that a worker reuses.

use crate::{
    error::Error,
    solver::{Outcome, Problem, Solver, Workspace},
};

#[derive(Default)]
pub struct Outcomes {
    outcomes: Vec<Outcome>,
    /// The problems whose goal does not suit the board or the method, by index.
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

    /// For when the results have been used. A worker may then be idle for long.
    pub fn free_huge_paths(&mut self) {
        self.outcomes.iter_mut().for_each(Outcome::free_huge_path);
    }

    /// Only a board that is improved does. It is slow, and so alone in its window.
    pub fn outlast_cancellation(&self) -> bool {
        let first = self.outcomes.first().filter(|_| self.get(0).is_ok());
        first.is_some_and(Outcome::outlasts_cancellation)
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Result<&Outcome, &Error> {
        match self.misfits.iter().find(|(own, _)| *own == index) {
            Some((_, misfit)) => Err(misfit),
            None => Ok(&self.outcomes[index]),
        }
    }
}
