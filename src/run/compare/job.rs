//! What a worker of `compare` does with its records: every method, one after another.

use std::sync::Arc;

use super::{Collector, InputColumns, Referee};
use crate::{
    analysis::{Contest, Method, OutcomeTally, Trial, Trials},
    batch::Outcomes,
    board::{Cost, Goal, Notation, Shape},
    error::Error,
    input::ParsedRecord,
    output::{Carried, Column, Format, RowWriter, SolveColumn, SolveRow},
    run::{
        job::{Explain, RecordJob, note_trouble},
        solve::count,
    },
    solver::{Problem, Solver, Status, Workspace},
};

/// A worker takes the collector's lock once for so many records.
const RECORDS_AT_ONCE: usize = 256;

pub struct CompareJob {
    /// In the order of the comparison's series.
    pub methods: Vec<(Solver, Method)>,
    pub referee: Referee,
    pub goal: Goal,
    pub cost: Cost,
    pub columns: InputColumns,
    /// Set if each method's row for each board is kept.
    pub writer: Option<RowWriter<SolveColumn>>,
    pub carried: Carried,
    pub collector: Arc<Collector>,
    pub explain: Explain,
}

pub struct CompareWorker {
    /// One for each solver, because a workspace remembers only the last that it served.
    workspaces: Vec<Workspace>,
    outcomes: Vec<Outcomes>,
    for_the_referee: Workspace,
    columns: Carried,
    carried: Carried,
    /// What the collector has yet to be given.
    pub contests: Vec<Contest>,
    pub tally: OutcomeTally,
}

/// What decides the columns of the saved rows.
#[derive(Clone, Copy)]
pub struct RowsKind {
    pub has_searches: bool,
    pub is_sweep: bool,
    /// Whether they hold all that a comparison needs, or only the default columns of `solve`.
    pub is_complete: bool,
    /// If one was asked for.
    pub cost: Option<Cost>,
}

impl RowsKind {
    pub fn writer(
        self,
        carried: &Carried,
        format: Format,
        on_terminal: bool,
    ) -> RowWriter<SolveColumn> {
        use SolveColumn as C;
        let first: Vec<C> = match self.has_searches {
            true => C::defaults().collect(),
            false => vec![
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
        if self.is_sweep {
            last.extend([C::weight, C::beam_width]);
        }
        if self.cost.is_some() && self.has_searches {
            last.push(C::path_cost);
        }
        if self.is_complete {
            let distance = distance_column(self.cost.unwrap_or_default());
            last.extend([C::method, C::initial_h, distance]);
        }
        let mut writer = RowWriter::around(&first, &carried.names, &last, format, on_terminal);
        writer.has_costs = self.cost.is_some();
        writer
    }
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
            for_the_referee: Workspace::new(),
            columns: Carried::named(self.columns.names()),
            carried: self.carried.clone(),
            contests: Vec::new(),
            tally: OutcomeTally::default(),
        }
    }

    fn goal(&self) -> &Goal {
        &self.goal
    }

    fn is_quick(&self, shape: Shape) -> bool {
        let is_quick = |(solver, _): &(Solver, _)| solver.is_quick(shape);
        self.methods.iter().all(is_quick)
    }

    fn solve(&self, worker: &mut CompareWorker, problems: &[Problem<'_>]) {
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
        out: &mut Vec<u8>,
    ) -> bool {
        let mut is_good = true;
        // The methods agree on whether a board fits its goal, and on whether it can reach it.
        let status = |index| Ok((index, worker.outcomes[0].get(index)?.status()));
        let contest = match index.and_then(status) {
            Err(_) => Contest::Invalid,
            Ok((_, Status::Unsolvable)) => Contest::Unsolvable,
            Ok((index, _)) => {
                Contest::Held(self.trials(worker, parsed, problem, index, &mut is_good))
            }
        };
        let distance = match &contest {
            Contest::Held(trials) => trials.distance,
            _ => None,
        };
        for ((_, method), outcomes) in self.methods.iter().zip(&worker.outcomes) {
            let result = index.and_then(|index| outcomes.get(index));
            let result = result.map_err(self.explain);
            let row = SolveRow {
                parsed,
                goal: problem.goal,
                notation: Notation::Blank,
                step: None,
                tile_columns: 1,
                result: result.as_ref().copied().map_err(String::as_str),
                labels: None,
                method,
                distance,
            };
            is_good &= count(&mut worker.tally, &row);
            if let Some(writer) = &self.writer {
                writer.write(&row, parsed, worker.carried.fields(parsed), out);
            }
        }
        self.hand_in(contest, &mut worker.contests);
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
        let count = worker.columns.names.len();
        let fields = worker.columns.fields(parsed);
        let text = |place| {
            fields
                .get(place)
                .and_then(|it| it.text())
                .unwrap_or_default()
                .0
        };
        let texts = Vec::from_iter((0..count).map(text));
        let cells = texts.iter().map(|text| &**text);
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
        let ask = || self.referee.distance(problem, &mut worker.for_the_referee);
        trials.distance = trials.distance.or_else(ask);
        trials
    }

    /// A refusal stops the run, and the collector repeats it to whoever started that.
    fn hand_in(&self, contest: Contest, waiting: &mut Vec<Contest>) {
        waiting.push(contest);
        if waiting.len() == RECORDS_AT_ONCE && self.collector.add(waiting.drain(..)).is_err() {
            self.methods[0].0.cancel_token().cancel();
        }
    }
}
