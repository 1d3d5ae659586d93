//! What a worker of `compare` does with one record: every method, one after another.

use crate::{
    batch::Job,
    board::{Goal, Notation, Shape},
    cli::report::{Comparison, Tally},
    error::{Error, excerpt},
    read::ParsedRecord,
    solver::{Outcome, Solver, Status, Workspace},
    write::{Answer, Carried, Columns},
};

pub(super) struct CompareJob {
    pub solvers: Vec<Solver>,
    /// Finds the shortest length when no method has proved it: up to 16 cells, or always if `is_thorough`.
    pub referee: Solver,
    pub is_thorough: bool,
    pub goal: Goal,
    pub estimates: Carried,
    pub carried: Carried,
    /// For `--rows`.
    pub columns: Option<Columns>,
    pub empty: Comparison,
}

pub(super) struct Worker {
    /// One for each solver, because a workspace remembers only the last that it served.
    workspaces: Vec<Workspace>,
    outcomes: Vec<Outcome>,
    for_the_referee: Workspace,
    estimates: Carried,
    carried: Carried,
    pub comparison: Comparison,
    pub tally: Tally,
}

fn proven_length(outcome: &Outcome) -> Option<u32> {
    outcome
        .lower_bound()
        .filter(|_| outcome.status() == Status::Optimal)
}

impl Job for CompareJob {
    type Worker = Worker;

    fn worker(&self) -> Worker {
        Worker {
            workspaces: self.solvers.iter().map(|_| Workspace::new()).collect(),
            outcomes: vec![Outcome::placeholder(); self.solvers.len()],
            for_the_referee: Workspace::new(),
            estimates: self.estimates.clone(),
            carried: self.carried.clone(),
            comparison: self.empty.clone(),
            tally: Tally::default(),
        }
    }

    fn is_quick(&self, shape: Shape) -> bool {
        self.solvers.iter().all(|solver| solver.is_quick(shape))
    }

    fn process(&self, worker: &mut Worker, entry: &ParsedRecord<'_>, out: &mut Vec<u8>) -> bool {
        let (board, goal) = (
            &entry.item.board,
            entry.item.goal.as_ref().unwrap_or(&self.goal),
        );
        let mut methods = self
            .solvers
            .iter()
            .zip(&mut worker.workspaces)
            .zip(&mut worker.outcomes);
        let solve_all = || {
            methods.try_for_each(|((solver, workspace), outcome)| {
                solver.solve_into(board, goal, workspace, outcome)
            })
        };
        let solved = entry.item.fault.clone().map_or_else(solve_all, Err);
        for outcome in &worker.outcomes {
            let outcome = solved.as_ref().map(|()| outcome);
            worker.tally.add(entry, outcome);
            if let Some(columns) = &self.columns {
                let answer = Answer {
                    entry,
                    goal,
                    notation: Notation::Blank,
                    outcome,
                    labels: None,
                };
                columns.write(&answer, worker.carried.fields(entry), out);
            }
        }
        match solved {
            Err(_) => worker.comparison.invalid += 1,
            Ok(()) if worker.outcomes[0].status() == Status::Unsolvable => {
                worker.comparison.unsolvable += 1
            }
            Ok(()) => return self.record(worker, entry, goal),
        }
        solved.is_ok()
    }
}

impl CompareJob {
    /// Takes in a solvable board. Returns whether every method solved it and every estimate was a number.
    fn record(&self, worker: &mut Worker, entry: &ParsedRecord<'_>, goal: &Goal) -> bool {
        let Worker {
            outcomes,
            comparison,
            tally,
            ..
        } = worker;
        let (board, row) = (&entry.item.board, entry.record.row);
        let depth = outcomes.iter().find_map(proven_length).or_else(|| {
            let is_in_reach = self.is_thorough || board.shape().cells() <= 16;
            proven_length(
                &is_in_reach
                    .then(|| {
                        self.referee
                            .solve_to(board, goal, &mut worker.for_the_referee)
                    })?
                    .ok()?,
            )
        });
        let is_common = outcomes.iter().all(|outcome| outcome.moves().is_some());
        comparison.boards += 1;
        comparison.common += u64::from(is_common);
        comparison.measured += u64::from(depth.is_some());
        let (methods, estimates) = comparison.series.split_at_mut(outcomes.len());
        methods
            .iter_mut()
            .zip(&*outcomes)
            .for_each(|(series, outcome)| series.add(outcome, depth, is_common, row));

        let mut are_numbers = true;
        for (series, field) in estimates.iter_mut().zip(worker.estimates.fields(entry)) {
            let text = String::from_utf8_lossy(
                field.map_or(b"", |field| entry.item.field(field).0.trim_ascii()),
            );
            match text
                .replacen(',', ".", 1)
                .parse::<f64>()
                .ok()
                .filter(|estimate| estimate.abs() < 1e11)
            {
                Some(estimate) => series.add_estimate(estimate, depth, row),
                None => {
                    let why = format!(
                        "the estimate '{}' is not a number, and is not scored",
                        excerpt(&text, 20)
                    );
                    tally.add(entry, Err(&Error::Syntax(why)));
                    are_numbers = false;
                }
            }
        }
        is_common && are_numbers
    }
}
