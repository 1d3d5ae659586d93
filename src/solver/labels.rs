//! What a dataset wants to know of a board beside one path.

use super::{Algorithm, Labels, Outcome, Problem, Solver, Status, Workspace};
use crate::{
    board::{Cost, Move},
    search::{
        Stop, labels,
        lookup::{self, Distances},
    },
};

impl Solver {
    /// The labels of a solvable board, or why there are none. The board is the one that `outcome`
    /// is about, or the one so many `steps` along its path.
    pub(crate) fn labels(
        &self,
        problem: Problem<'_>,
        (outcome, steps): (&Outcome, usize),
        wants_paths: bool,
        workspace: &mut Workspace,
    ) -> Result<Labels, String> {
        if self.options.parameters.cost != Cost::Unit {
            return Err("best_moves and solution_count are empty under a cost".into());
        }
        let has_one_goal = problem.goal.is_one_board();
        let has_table = has_one_goal && problem.board.shape().cells() <= lookup::MAX_CELLS;
        if !has_table && outcome.status() != Status::Optimal {
            return Err(
                "here best_moves and solution_count need a proven path; see --optimal".into(),
            );
        }
        let attempt = |Workspace { setup, tiles, .. }: &mut Workspace| {
            let setup = self.setups.get(&self.options, problem, setup);
            let setup = setup.map_err(|error| Stop::Unable(error.to_string()))?;
            setup.frame.enter(problem.board, tiles);
            let mut no_path = Vec::new();
            let mut task = self.task(setup, tiles, &mut no_path);
            let mut labels = if has_table {
                Distances::of(&mut task)?.labels(tiles, wants_paths)
            } else {
                let inside = |&step: &Move| setup.frame.inner_move(step);
                let path: Vec<Move> = outcome.moves[steps..].iter().map(inside).collect();
                let uses_tables = outcome.heuristic().is_some_and(|name| name.contains("pdb"))
                    || outcome.algorithm() == Some(Algorithm::Lookup);
                // These suit goals of few states, where a depth-first search would repeat itself.
                let keeps_boards = [
                    Algorithm::AStar,
                    Algorithm::Bfs,
                    Algorithm::Ucs,
                    Algorithm::Lookup,
                ];
                let is_breadth_first =
                    !has_one_goal && keeps_boards.map(Some).contains(&outcome.algorithm());
                labels::search(&mut task, &path, uses_tables, is_breadth_first, wants_paths)?
            };
            setup.frame.leave(&mut labels.best_moves);
            labels
                .paths
                .iter_mut()
                .for_each(|paths| paths.leave(&setup.frame));
            Ok(labels)
        };
        let ran_short = |labels: &Result<_, _>| matches!(labels, Err(Stop::Memory));
        let labels = self.with_memory_retry(problem.board, workspace, attempt, ran_short);
        labels.map_err(|stop| format!("no labels for a board: {}", self.explain(stop)))
    }
}
