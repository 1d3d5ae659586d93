//! What a worker of `compare` does with its records: every method, one after another.

use std::sync::Arc;

use super::{Collector, UsedColumns, true_distance::TrueDistance};
use crate::{
    analysis::{BoardResults, Method, OutcomeTally, Trial, Trials},
    board::{Cost, Notation},
    input::{Projection, advice},
    ops::{
        job::{RecordJob, Solved, note_trouble, text_or_empty},
        solve::{SolveColumn, SolveRow, count},
    },
    output::{RowWriter, Rows},
    solver::{Solver, Status, Workspace},
};

/// A worker takes the collector's lock once for so many records.
const RECORDS_AT_ONCE: usize = 256;

pub struct CompareJob {
    /// These two are in the order of the comparison's series.
    pub solvers: Vec<Solver>,
    pub methods: Vec<Method>,
    pub true_distance: TrueDistance,
    pub cost: Cost,
    pub columns: UsedColumns,
    /// Set if each method's row for each board is kept.
    pub writer: Option<RowWriter<SolveColumn>>,
    pub collector: Arc<Collector>,
}

pub struct CompareWorker {
    for_true_distances: Workspace,
    used_columns: Projection,
    saved_columns: Projection,
    /// What the collector has yet to be given.
    pub results: Vec<BoardResults>,
    pub tally: OutcomeTally,
}

impl RecordJob for CompareJob {
    type Worker = CompareWorker;

    fn worker(&self) -> CompareWorker {
        let saved_columns = self.writer.as_ref().map(RowWriter::projection);
        CompareWorker {
            for_true_distances: Workspace::new(),
            used_columns: Projection::new(self.columns.names()),
            saved_columns: saved_columns.unwrap_or_default(),
            results: Vec::new(),
            tally: OutcomeTally::default(),
        }
    }

    fn solvers(&self) -> &[Solver] {
        &self.solvers
    }

    fn write(&self, worker: &mut CompareWorker, solved: Solved<'_>, rows: &mut Rows) -> bool {
        let mut is_good = true;
        // A board that one method refuses is compared by none. They agree on whether it is solvable.
        let refusal = (0..self.methods.len()).find(|&index| solved.outcome(index).is_err());
        let board_results = match solved.outcome(refusal.unwrap_or(0)) {
            Err(_) => BoardResults::Invalid,
            Ok(outcome) if outcome.status() == Status::Unsolvable => BoardResults::Unsolvable,
            Ok(_) => BoardResults::Solvable(self.trials(worker, solved, &mut is_good)),
        };
        let distance = match &board_results {
            BoardResults::Solvable(trials) => trials.distance,
            _ => None,
        };
        for (index, method) in self.methods.iter().enumerate() {
            let result = solved.outcome(refusal.unwrap_or(index)).map_err(advice);
            let row = SolveRow {
                parsed: solved.parsed,
                goal: solved.problem.goal,
                notation: Notation::Blank,
                step: None,
                result: result.as_ref().copied().map_err(String::as_str),
                best_moves: None,
                solution_count: None,
                solution: None,
                method,
                distance,
            };
            is_good &= count(&mut worker.tally, &row);
            if let Some(writer) = &self.writer {
                let input = writer.project(solved.parsed, &mut worker.saved_columns, rows);
                writer.write(&row, Some(input), rows);
            }
        }
        worker.results.push(board_results);
        if worker.results.len() == RECORDS_AT_ONCE
            && let Err(refusal) = self.collector.add(worker.results.drain(..))
        {
            rows.fail(refusal.to_string());
        }
        is_good
    }
}

impl CompareJob {
    fn trials(&self, worker: &mut CompareWorker, solved: Solved<'_>, is_good: &mut bool) -> Trials {
        let parsed = solved.parsed;
        let mut each = Vec::with_capacity(self.methods.len() + self.columns.estimates.len());
        let outcomes = (0..self.methods.len()).flat_map(|index| solved.outcome(index));
        each.extend(outcomes.map(|outcome| Trial::of(outcome, self.cost)));
        let proven = each.iter().find_map(Trial::proven_distance);
        let mut trials = Trials {
            row: parsed.record.row,
            distance: proven,
            group: Vec::new(),
            each,
        };
        let used = worker.used_columns.of(parsed);
        let cells = |index| used.get(index).map(text_or_empty).unwrap_or_default();
        self.columns.read(cells, self.cost, &mut trials, |why| {
            note_trouble(&mut worker.tally.first_trouble, parsed, &why);
            *is_good = false;
        });
        if let Some((known, proven)) = trials.distance.zip(proven)
            && self.cost.exceeds(known.max(proven), known.min(proven))
        {
            let why = format!("--known gives {known}, but a search proved {proven}");
            note_trouble(&mut worker.tally.first_trouble, parsed, &why);
        }
        if trials.distance.is_none() {
            let workspace = &mut worker.for_true_distances;
            trials.distance = self.true_distance.distance(solved.problem, workspace);
        }
        trials
    }
}
