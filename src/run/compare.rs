//! What a worker of `compare` does with its records: every method, one after another.

use super::{
    job::{Explain, RecordJob, note_trouble},
    solve::count,
};
use crate::{
    analysis::{Comparison, OutcomeTally},
    batch::Outcomes,
    board::{Goal, Notation, Shape},
    error::{Error, excerpt},
    read::ParsedRecord,
    solver::{Outcome, Problem, Solver, Status, Workspace},
    write::{Carried, RowWriter, SolveColumn, SolveRow},
};

pub struct CompareJob {
    /// One for each method, in the order of the comparison's series.
    pub solvers: Vec<Solver>,
    /// Finds the shortest length when no method has proved it.
    pub referee: Solver,
    /// The referee is not asked about a larger board.
    pub most_refereed_cells: usize,
    pub goal: Goal,
    /// The input's columns that are scored, as the series after the methods.
    pub estimates: Carried,
    /// Set if each method's row for each board is kept.
    pub writer: Option<RowWriter<SolveColumn>>,
    pub carried: Carried,
    pub empty: Comparison,
    pub explain: Explain,
}

pub struct CompareWorker {
    /// One for each solver, because a workspace remembers only the last that it served.
    workspaces: Vec<Workspace>,
    outcomes: Vec<Outcomes>,
    for_the_referee: Workspace,
    estimates: Carried,
    carried: Carried,
    pub comparison: Comparison,
    pub tally: OutcomeTally,
}

impl RecordJob for CompareJob {
    type Worker = CompareWorker;

    fn worker(&self) -> CompareWorker {
        CompareWorker {
            workspaces: self.solvers.iter().map(|_| Workspace::new()).collect(),
            outcomes: self.solvers.iter().map(|_| Outcomes::default()).collect(),
            for_the_referee: Workspace::new(),
            estimates: self.estimates.clone(),
            carried: self.carried.clone(),
            comparison: self.empty.clone(),
            tally: OutcomeTally::default(),
        }
    }

    fn goal(&self) -> &Goal {
        &self.goal
    }

    fn is_quick(&self, shape: Shape) -> bool {
        self.solvers.iter().all(|solver| solver.is_quick(shape))
    }

    fn solve(&self, worker: &mut CompareWorker, problems: &[Problem<'_>]) {
        let buffers = worker.outcomes.iter_mut().zip(&mut worker.workspaces);
        for (solver, (outcomes, workspace)) in self.solvers.iter().zip(buffers) {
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
        for outcomes in &worker.outcomes {
            let result = index.and_then(|index| outcomes.get(index));
            let result = result.map_err(self.explain);
            let row = SolveRow {
                parsed,
                goal: problem.goal,
                notation: Notation::Blank,
                result: result.as_ref().copied().map_err(String::as_str),
                labels: None,
            };
            count(&mut worker.tally, &row);
            if let Some(writer) = &self.writer {
                writer.write(&row, parsed, worker.carried.fields(parsed), out);
            }
        }
        // The methods agree on whether a board fits its goal, and on whether it can reach it.
        let status = |index| Ok((index, worker.outcomes[0].get(index)?.status()));
        match index.and_then(status) {
            Err(_) => {
                worker.comparison.invalid += 1;
                false
            }
            Ok((_, Status::Unsolvable)) => {
                worker.comparison.unsolvable += 1;
                true
            }
            Ok((index, _)) => self.add_solvable(worker, parsed, problem, index),
        }
    }
}

impl CompareJob {
    /// Returns whether every method solved the board and every estimate was a number.
    fn add_solvable(
        &self,
        worker: &mut CompareWorker,
        parsed: &ParsedRecord<'_>,
        problem: Problem<'_>,
        index: usize,
    ) -> bool {
        let row = parsed.record.row;
        let outcomes = (worker.outcomes.iter()).filter_map(|outcomes| outcomes.get(index).ok());
        let depth = (outcomes.clone().find_map(proven_length))
            .or_else(|| self.ask_the_referee(problem, &mut worker.for_the_referee));
        let mut is_good = worker.comparison.add_board(outcomes, depth, row);

        let scored = &mut worker.comparison.series[self.solvers.len()..];
        for (series, field) in scored.iter_mut().zip(worker.estimates.fields(parsed)) {
            let text = field.map_or(&[][..], |field| parsed.item.field(field).0);
            match parse_estimate(text) {
                Ok(estimate) => series.add_estimate(estimate, depth, row),
                Err(why) => {
                    note_trouble(&mut worker.tally.first_trouble, parsed, &why);
                    is_good = false;
                }
            }
        }
        is_good
    }

    fn ask_the_referee(&self, problem: Problem<'_>, workspace: &mut Workspace) -> Option<u32> {
        let Problem { board, goal } = problem;
        if board.shape().cells() > self.most_refereed_cells {
            return None;
        }
        proven_length(&self.referee.solve_to(board, goal, workspace).ok()?)
    }
}

fn proven_length(outcome: &Outcome) -> Option<u32> {
    outcome
        .lower_bound()
        .filter(|_| outcome.status() == Status::Optimal)
}

/// Takes a decimal comma too.
fn parse_estimate(text: &[u8]) -> Result<f64, String> {
    /// Anything larger would overflow the comparison's sums.
    const LARGEST: f64 = 1e11;
    let text = String::from_utf8_lossy(text.trim_ascii());
    match text.replacen(',', ".", 1).parse::<f64>() {
        Ok(estimate) if estimate.abs() < LARGEST => Ok(estimate),
        _ => Err(format!(
            "the estimate '{}' is not a number, and is not scored",
            excerpt(&text, 20)
        )),
    }
}
