//! The results of one window, in buffers that a worker reuses.

use super::WINDOW;
use crate::{
    error::Error,
    solver::{Outcome, Problem, Solver, Workspace},
};

pub struct Outcomes {
    outcomes: [Outcome; WINDOW],
    /// The problems whose goal has another shape, by index.
    misfits: Vec<(usize, Error)>,
}

impl Default for Outcomes {
    fn default() -> Self {
        Self {
            outcomes: std::array::from_fn(|_| Outcome::placeholder()),
            misfits: Vec::new(),
        }
    }
}

impl Outcomes {
    /// Replaces the results with those of up to [`WINDOW`] problems.
    #[inline(always)]
    pub(crate) fn solve(
        &mut self,
        solver: &Solver,
        problems: &[Problem<'_>],
        workspace: &mut Workspace,
    ) {
        self.misfits.clear();
        let outcomes = &mut self.outcomes[..problems.len()];
        solver.solve_each(problems, outcomes, workspace, |index, misfit| {
            self.misfits.push((index, misfit));
        });
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Result<&Outcome, &Error> {
        match self.misfits.iter().find(|(own, _)| *own == index) {
            Some((_, misfit)) => Err(misfit),
            None => Ok(&self.outcomes[index]),
        }
    }
}
