//! What a worker of `solve` does with one record.

use std::sync::{Arc, Once};

use crate::{
    batch::Job,
    board::{Board, Goal, Notation, Shape},
    cli::{console::Console, report::Tally},
    observer::Observer,
    read::ParsedRecord,
    solver::{Outcome, Solver, Status, Workspace},
    write::{Answer, Carried, Columns},
};

pub(super) struct SolveJob {
    solver: Solver,
    goal: Goal,
    notation: Notation,
    columns: Columns,
    carried: Carried,
    needs_labels: bool,
    /// Whether the columns are the default ones, which promise all of the input's.
    carries_all: bool,
    warned: Once,
    console: Arc<Console>,
}

pub(super) struct Worker {
    workspace: Workspace,
    outcome: Outcome,
    carried: Carried,
    pub tally: Tally,
}

impl SolveJob {
    pub fn new(
        solver: Solver,
        goal: Goal,
        notation: Notation,
        columns: Columns,
        carried: Carried,
        carries_all: bool,
        console: &Arc<Console>,
    ) -> Self {
        let needs_labels = columns.has("best_moves") || columns.has("solution_count");
        let console = Arc::clone(console);
        Self {
            solver,
            goal,
            notation,
            columns,
            carried,
            needs_labels,
            carries_all,
            warned: Once::new(),
            console,
        }
    }

    #[cold]
    fn warn_of_a_later_column(&self, entry: &ParsedRecord<'_>) {
        let (name, line) = (&entry.origin.name, entry.record.line);
        let warning = || {
            format!(
                "{name}, line {line}: a column that the first record lacks is left out of the result"
            )
        };
        self.warned.call_once(|| self.console.warn(&warning()));
    }
}

impl Job for SolveJob {
    type Worker = Worker;

    fn worker(&self) -> Worker {
        Worker {
            workspace: Workspace::new(),
            outcome: Outcome::placeholder(),
            carried: self.carried.clone(),
            tally: Tally::default(),
        }
    }

    #[inline]
    fn is_quick(&self, shape: Shape) -> bool {
        self.solver.is_quick(shape)
    }

    #[inline(always)]
    fn expect(&self, worker: &Worker, board: &Board) {
        self.solver.expect(board, &worker.workspace);
    }

    #[inline(always)]
    fn process(&self, worker: &mut Worker, entry: &ParsedRecord<'_>, out: &mut Vec<u8>) -> bool {
        let Worker {
            workspace,
            outcome,
            carried,
            tally,
        } = worker;
        let (board, goal) = (
            &entry.item.board,
            entry.item.goal.as_ref().unwrap_or(&self.goal),
        );
        let misfit;
        let outcome = match &entry.item.fault {
            Some(fault) => Err(fault),
            None => {
                misfit = self.solver.solve_into(board, goal, workspace, outcome);
                misfit.as_ref().map(|()| &*outcome)
            }
        };
        let status = outcome.ok().map(Outcome::status);
        let has_labels =
            self.needs_labels && status.is_some_and(|status| status != Status::Unsolvable);
        let labels = has_labels.then(|| self.solver.labels(board, goal, workspace));
        if let Some(Err(why)) = &labels {
            self.warned.call_once(|| self.console.warn(why));
        }
        let answer = Answer {
            entry,
            goal,
            notation: self.notation,
            outcome,
            labels: labels.as_ref().and_then(|labels| labels.as_ref().ok()),
        };
        self.columns.write(&answer, carried.fields(entry), out);
        if self.carries_all && carried.leaves_out_part_of(entry) {
            self.warn_of_a_later_column(entry);
        }
        tally.add(entry, outcome);
        status.is_some_and(|status| status != Status::Limit)
    }
}
