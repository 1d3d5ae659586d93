//! A number for each of many boards that lie end to end, with no search and no outcome.

use super::{Solver, Workspace};
use crate::{
    board::{Goal, Shape, Tile},
    error::Error,
};

impl Solver {
    /// The heuristic's values. Pattern databases have none for an unsolvable board, which gets -1.
    pub(crate) fn estimate_each(
        &self,
        (shape, boards): (Shape, &[Tile]),
        goal: &Goal,
        values: &mut [i64],
        Workspace { setup, tiles, .. }: &mut Workspace,
    ) -> Result<(), Error> {
        let setup = self.setups.for_shape(&self.options, (shape, goal), setup)?;
        let mut no_path = Vec::new();
        let mut task = self.task(setup, &[], &mut no_path);
        let evaluator = task
            .evaluator()
            .map_err(|stop| Error::Options(self.explain(stop)))?;
        tiles.clear();
        for board in boards.chunks_exact(shape.cells()) {
            setup.frame.append_inside(board, tiles);
        }
        let mut estimates = vec![0; values.len()];
        evaluator
            .as_dyn()
            .start_each(tiles, shape.cells(), &mut estimates);
        let uses_tables = task.heuristic.contains("pdb");
        let estimated = tiles.chunks_exact(shape.cells()).zip(estimates);
        for (value, (board, estimate)) in values.iter_mut().zip(estimated) {
            let has_none = uses_tables && !task.puzzle.is_solvable(board);
            *value = if has_none { -1 } else { estimate.into() };
        }
        Ok(())
    }

    /// The shortest lengths, and -1 for no path. Returns false if this solver has no stored paths.
    pub(crate) fn look_up_each(
        &self,
        (shape, boards): (Shape, &[Tile]),
        lengths: &mut [i64],
        Workspace { setup, buffers, .. }: &mut Workspace,
    ) -> Result<bool, Error> {
        let setup = self
            .setups
            .for_shape(&self.options, (shape, &self.options.goal), setup)?;
        let Some((paths, names)) = &setup.paths else {
            return Ok(false);
        };
        buffers.ranks.clear();
        (buffers.ranks).extend(boards.chunks_exact(shape.cells()).map(|board| {
            let rank = paths.rank(board, names);
            paths.prefetch(rank);
            rank
        }));
        for (length, &rank) in lengths.iter_mut().zip(&buffers.ranks) {
            *length = paths.distance(rank).map_or(-1, i64::from);
        }
        Ok(true)
    }
}
