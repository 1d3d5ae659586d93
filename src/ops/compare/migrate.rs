//! Works out what the saved rows of earlier releases lack.
//!
//! They have neither the heuristic's value nor the true distance, and each method is known only by
//! what its rows say that it used. An A*'s tie-break is the one that gives the same counts on the
//! first boards.

use std::{collections::HashMap, sync::Arc};

use anyhow::Result;

use super::{saved_columns::OwnColumns, saved_file::SavedRow, true_distance::TrueDistance};
use crate::{
    analysis::{Method, Series, Trials},
    board::{Board, Goal},
    ops::solve::SolveColumn as C,
    solver::{Algorithm, GUIDES, Problem, Solver, TieBreak, Workspace},
    tables::Store,
};

/// An unsolvable board's row names nothing, and earlier releases wrote `construct` for some of a beam's.
pub(super) fn method_so_far(known: &Method, row: &SavedRow, at: &OwnColumns) -> Result<Method> {
    let algorithm = row.text(at[C::algorithm]);
    let heuristic = row.text(at[C::heuristic]).filter(|it| !GUIDES.contains(it));
    let beam_width = row.number(at[C::beam_width])?;
    let first = |known: &Option<String>, now: Option<&str>| known.clone().or(now.map(String::from));
    Ok(Method {
        algorithm: match algorithm == Some(Algorithm::Beam.name()) || beam_width.is_some() {
            true => Some(Algorithm::Beam.name().into()),
            false => first(&known.algorithm, algorithm),
        },
        heuristic: first(&known.heuristic, heuristic),
        weight: row.number(at[C::weight])?,
        beam_width,
        ..Method::default()
    })
}

#[derive(Default)]
pub(super) struct Supplier {
    /// `None` for a name that is no heuristic's.
    estimators: HashMap<String, Option<(Solver, Workspace)>>,
    workspace: Workspace,
    /// For each method, the tie-breaks that its rows have not ruled out, the likeliest first.
    tie_breaks: Vec<Vec<TieBreak>>,
    records: usize,
}

impl Supplier {
    /// Completes the `trials` of one record's `rows`.
    pub fn supply(
        &mut self,
        rows: &[SavedRow],
        at: &OwnColumns,
        trials: &mut Trials,
        true_distance: &TrueDistance,
        store: &Arc<Store>,
    ) -> Result<()> {
        let text = |column| rows[0].text(at[column]).unwrap_or_default();
        let board = &Board::read(text(C::board), None, true)?;
        let goal = &Goal::parse(text(C::goal), Some(board.shape()))?;
        let problem = Problem { board, goal };
        for (row, trial) in rows.iter().zip(&mut trials.each) {
            let heuristic = row.text(at[C::heuristic]);
            trial.estimate = heuristic.and_then(|name| self.estimate(name, problem, store));
        }
        self.rule_out_tie_breaks(rows, at, problem, store)?;
        let ask = || true_distance.distance(problem, &mut self.workspace);
        trials.distance = trials.distance.or_else(ask);
        Ok(())
    }

    fn estimate(&mut self, name: &str, problem: Problem<'_>, store: &Arc<Store>) -> Option<f64> {
        let estimator = || {
            let builder = Solver::builder().heuristic(name.parse().ok()?);
            let solver = builder.without_search().build_on(Arc::clone(store)).ok()?;
            Some((solver, Workspace::new()))
        };
        let known = self.estimators.entry(name.to_owned());
        let (solver, workspace) = known.or_insert_with(estimator).as_mut()?;
        let outcome = solver.solve_to(problem.board, problem.goal, workspace);
        outcome.ok()?.initial_h().map(f64::from)
    }

    fn rule_out_tie_breaks(
        &mut self,
        rows: &[SavedRow],
        at: &OwnColumns,
        Problem { board, goal }: Problem<'_>,
        store: &Arc<Store>,
    ) -> Result<()> {
        const MOST_RECORDS: usize = 50;
        const MOST_NODES: u64 = 200_000;
        self.records += 1;
        let both = || vec![TieBreak::Lifo, TieBreak::Deep];
        self.tie_breaks.resize_with(rows.len(), both);
        for (row, rules) in rows.iter().zip(&mut self.tie_breaks) {
            let is_open = rules.len() > 1 && self.records <= MOST_RECORDS;
            let is_astar = row.text(at[C::algorithm]) == Some(Algorithm::AStar.name());
            let nodes: Option<u64> = row.number(at[C::nodes_expanded])?;
            let nodes = nodes.filter(|&it| is_open && is_astar && it <= MOST_NODES);
            let heuristic = row.text(at[C::heuristic]).and_then(|it| it.parse().ok());
            let Some((nodes, heuristic)) = nodes.zip(heuristic) else {
                continue;
            };
            let astar = Solver::builder().algorithm(Algorithm::AStar);
            let astar = astar.heuristic(heuristic).max_nodes(nodes);
            let saved = (row.number(at[C::nodes_generated])?, row.text(at[C::status]));
            rules.retain(|&rule| {
                let solver = astar.clone().tie_break(rule).build_on(Arc::clone(store));
                let outcome = solver.and_then(|it| it.solve_to(board, goal, &mut self.workspace));
                outcome
                    .is_ok_and(|it| (Some(it.nodes_generated()), Some(it.status().name())) == saved)
            });
        }
        Ok(())
    }

    pub fn name_tie_breaks(&self, series: &mut [Series]) {
        for (Series { method, .. }, rules) in series.iter_mut().zip(&self.tie_breaks) {
            method.tie_break = match method.earlier_tie_break() {
                Some(rule) if rule == TieBreak::Lifo.name() => {
                    rules.first().map(TieBreak::to_string)
                }
                other => other,
            };
        }
    }
}
