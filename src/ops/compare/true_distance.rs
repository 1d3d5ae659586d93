//! Finds the true distance of a board that no method has proved.

use std::sync::Arc;

use super::CompareOptions;
use crate::{
    analysis::most_cells_to_prove,
    board::Cost,
    error::Error,
    solver::{Algorithm, Problem, Solver, SolverBuilder, Status, Workspace},
    tables::{PathTable, Store},
};

pub struct TrueDistance {
    small: Solver,
    large: Solver,
    /// For boards that only `--optimal` asks about.
    huge: Option<Solver>,
}

impl CompareOptions {
    /// The methods' limits hold for it only beyond 16 cells, where a proof may take for ever.
    /// Below, they would leave just the hard boards without a true distance.
    pub(super) fn true_distance(
        &self,
        cost: Cost,
        store: &Arc<Store>,
    ) -> Result<TrueDistance, Error> {
        let build = |builder: SolverBuilder| {
            let proving = builder.cost(cost).optimal(true).timed(false);
            proving.build_on(Arc::clone(store))
        };
        let huge = || build(self.limits.builder());
        Ok(TrueDistance {
            small: build(Solver::builder().algorithm(Algorithm::Lookup))?,
            large: build(Solver::builder())?,
            huge: self.optimal.then(huge).transpose()?,
        })
    }
}

impl TrueDistance {
    pub(super) fn distance(
        &self,
        Problem { board, goal }: Problem<'_>,
        workspace: &mut Workspace,
    ) -> Option<f64> {
        let solver = match board.shape().cells() {
            ..=PathTable::MAX_CELLS => &self.small,
            cells if cells <= most_cells_to_prove(false) => &self.large,
            _ => self.huge.as_ref()?,
        };
        let outcome = solver.solve_to(board, goal, workspace).ok()?;
        let is_proven = outcome.status() == Status::Optimal;
        outcome.path_cost().filter(|_| is_proven)
    }
}
