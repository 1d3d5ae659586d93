//! Searches on all of a solver's threads, with the results in the order of the inputs.

use rayon::prelude::*;

use crate::{
    batch::Batch,
    board::Board,
    error::Error,
    solver::{Outcome, Solver, Workspace},
};

pub(crate) fn solve_all(
    solver: &Solver,
    boards: impl Iterator<Item = Board>,
) -> Result<Vec<Outcome>, Error> {
    let mut outcomes = Vec::new();
    let run = Batch::new(solver).run(boards, |_, outcome| outcomes.push(outcome));
    run.map_err(|why| Error::Options(why.to_string()))?;
    outcomes.into_iter().collect()
}

pub(crate) fn in_parallel<T: Send, R: Send>(
    solver: &Solver,
    inputs: Vec<T>,
    work: impl Fn(&mut Workspace, T) -> Result<R, Error> + Send + Sync,
) -> Result<Vec<R>, Error> {
    // The global pool ignores the solver's threads, and does not survive a fork.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(solver.threads())
        .build();
    let pool = pool.map_err(|why| Error::Options(format!("cannot start a thread: {why}")))?;
    pool.install(|| {
        inputs
            .into_par_iter()
            .map_init(Workspace::new, work)
            .collect()
    })
}
