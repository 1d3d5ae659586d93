//! Builds or loads the tables for a shape before any board needs them.

use super::Solver;
use crate::{
    board::Shape,
    search::{Algorithm, Takes, lookup::Distances},
    tables::{Pool, TableSet},
};

impl Solver {
    /// Builds or loads the tables that a hard board of this shape would need, and if `is_for_any`, all
    /// those that it could choose.
    pub(crate) fn prepare(&self, shape: Shape, is_for_any: bool) -> Result<(), String> {
        let mut last = None;
        let setup = self
            .setups
            .for_shape(&self.options, (shape, &self.options.goal), &mut last);
        let setup = setup.map_err(|error| error.to_string())?;
        let mut no_path = Vec::new();
        let mut task = self.task(setup, &[], &mut no_path);
        let fetched = match self.options.algorithm {
            _ if task.puzzle.target.is_some() => task.evaluator().map(drop),
            Some(Algorithm::Lookup) if task.counts_moves() => Distances::of(&mut task).map(drop),
            Some(algorithm) if !algorithm.takes(Takes::Heuristic) => Ok(()),
            _ if !task.counts_moves() => task.evaluator().map(drop),
            _ => task
                .evaluator()
                .and_then(|_| task.without_duplicates())
                .map(drop),
        };
        fetched.map_err(|stop| self.explain(stop))?;
        let pool = Pool::for_shape(shape).filter(|_| is_for_any && task.has_default_tables());
        // One at a time, so that they need not all fit in memory.
        for table in pool.into_iter().flat_map(|pool| pool.tables(TableSet::MAX)) {
            self.store.serving(&[table])?;
        }
        Ok(())
    }
}
