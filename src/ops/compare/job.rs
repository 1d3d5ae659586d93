//! What a worker of `compare` does with its records: every method, one after another.

use std::sync::Arc;

use super::{Collector, MethodLists, TrueDistance, UsedColumns};
use crate::{
    analysis::{BoardResults, Method, OutcomeTally, Trial, Trials},
    batch::{Outcomes, Window},
    board::{Cost, Goal, Notation, Shape},
    error::Error,
    input::{ParsedRecord, Projection, advice},
    ops::{
        job::{RecordJob, note_trouble, text_or_empty},
        solve::{SolveColumn, SolveRow, count},
    },
    output::{Column, Encoder, RowWriter, Rows},
    solver::{Problem, Solver, Status, Workspace},
};

/// A worker takes the collector's lock once for so many records.
const RECORDS_AT_ONCE: usize = 256;

pub struct CompareJob {
    /// In the order of the comparison's series.
    pub methods: Vec<(Solver, Method)>,
    pub true_distance: TrueDistance,
    pub goal: Goal,
    pub cost: Cost,
    pub columns: UsedColumns,
    /// Set if each method's row for each board is kept.
    pub writer: Option<RowWriter<SolveColumn>>,
    pub collector: Arc<Collector>,
}

pub struct CompareWorker {
    /// One for each solver, because a workspace remembers only the last that it served.
    workspaces: Vec<Workspace>,
    outcomes: Vec<Outcomes>,
    for_true_distances: Workspace,
    used_columns: Projection,
    saved_columns: Projection,
    /// What the collector has yet to be given.
    pub results: Vec<BoardResults>,
    pub tally: OutcomeTally,
}

/// Our columns in the saved rows, before and after the input's. They hold all that `--from` needs.
pub fn saved_columns(methods: &MethodLists) -> (Vec<SolveColumn>, Vec<SolveColumn>) {
    use SolveColumn as C;
    let first = match methods.no_search {
        false => C::defaults(),
        true => vec![
            C::row,
            C::board,
            C::heuristic,
            C::goal,
            C::source,
            C::line,
            C::error,
        ],
    };
    let mut last = Vec::new();
    if methods.is_sweep() {
        last.extend([C::weight, C::beam_width]);
    }
    if methods.cost.is_some() && !methods.no_search {
        last.push(C::path_cost);
    }
    last.extend([
        C::method,
        C::initial_h,
        distance_column(methods.cost.unwrap_or_default()),
    ]);
    (first, last)
}

/// Where saved rows have the true distance.
pub(super) fn distance_column(cost: Cost) -> SolveColumn {
    match cost {
        Cost::Unit => SolveColumn::optimal_length,
        _ => SolveColumn::optimal_cost,
    }
}

impl RecordJob for CompareJob {
    type Worker = CompareWorker;

    fn worker(&self) -> CompareWorker {
        CompareWorker {
            workspaces: self.methods.iter().map(|_| Workspace::new()).collect(),
            outcomes: self.methods.iter().map(|_| Outcomes::default()).collect(),
            for_true_distances: Workspace::new(),
            used_columns: Projection::new(self.columns.names()),
            saved_columns: self
                .writer
                .as_ref()
                .map(RowWriter::projection)
                .unwrap_or_default(),
            results: Vec::new(),
            tally: OutcomeTally::default(),
        }
    }

    fn goal(&self) -> &Goal {
        &self.goal
    }

    fn encoder(&self) -> Option<&Encoder> {
        self.writer.as_ref().map(|writer| &writer.encoder)
    }

    fn window(&self) -> Window {
        Window::for_solvers(self.methods.iter().map(|(solver, _)| solver))
    }

    fn is_quick(&self, shape: Shape) -> bool {
        let is_quick = |(solver, _): &(Solver, _)| solver.is_quick(shape);
        self.methods.iter().all(is_quick)
    }

    fn solve(&self, worker: &mut CompareWorker, problems: &[Problem<'_>], _: u64) {
        let buffers = worker.outcomes.iter_mut().zip(&mut worker.workspaces);
        for ((solver, _), (outcomes, workspace)) in self.methods.iter().zip(buffers) {
            outcomes.solve(solver, problems, workspace);
        }
    }

    fn write(
        &self,
        worker: &mut CompareWorker,
        parsed: &ParsedRecord<'_>,
        problem: Problem<'_>,
        index: Result<usize, &Error>,
        rows: &mut Rows,
    ) -> bool {
        let mut is_good = true;
        // The methods agree on whether a board fits its goal, and on whether it can reach it.
        let status = |index| Ok((index, worker.outcomes[0].get(index)?.status()));
        let board_results = match index.and_then(status) {
            Err(_) => BoardResults::Invalid,
            Ok((_, Status::Unsolvable)) => BoardResults::Unsolvable,
            Ok((index, _)) => {
                BoardResults::Solvable(self.trials(worker, parsed, problem, index, &mut is_good))
            }
        };
        let distance = match &board_results {
            BoardResults::Solvable(trials) => trials.distance,
            _ => None,
        };
        for ((_, method), outcomes) in self.methods.iter().zip(&worker.outcomes) {
            let result = index.and_then(|index| outcomes.get(index));
            let result = result.map_err(advice);
            let row = SolveRow {
                parsed,
                goal: problem.goal,
                notation: Notation::Blank,
                step: None,
                result: result.as_ref().copied().map_err(String::as_str),
                labels: None,
                method,
                distance,
            };
            is_good &= count(&mut worker.tally, &row);
            if let Some(writer) = &self.writer {
                let input = writer.project(parsed, &mut worker.saved_columns, rows);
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
    fn trials(
        &self,
        worker: &mut CompareWorker,
        parsed: &ParsedRecord<'_>,
        problem: Problem<'_>,
        index: usize,
        is_good: &mut bool,
    ) -> Trials {
        let mut each = Vec::with_capacity(self.methods.len() + self.columns.estimates.len());
        let outcomes = worker.outcomes.iter().flat_map(|all| all.get(index));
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
        let ask = || {
            self.true_distance
                .distance(problem, &mut worker.for_true_distances)
        };
        trials.distance = trials.distance.or_else(ask);
        trials
    }
}
