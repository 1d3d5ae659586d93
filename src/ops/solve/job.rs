//! What a worker of `solve` does with its records.

use std::sync::{Arc, Once};

use super::{
    TraceFile,
    columns::{PathStep, Solution, SolveColumn, SolveRow},
};
use crate::{
    analysis::{Method, OutcomeTally},
    board::Notation,
    input::{LONGEST_RECORD, ParsedRecord, Projected, Projection, advice},
    ops::job::{RecordJob, Solved, note_trouble},
    output::{RowWriter, Rows},
    reporter::Reporter,
    solver::{Labels, Outcome, Problem, ShortestPaths, Solver, Status, Workspace},
};

pub struct SolveJob {
    pub solver: Solver,
    pub method: Method,
    /// The solver's tracer, which must be told whose search it hears of.
    pub trace: Option<Arc<TraceFile>>,
    pub notation: Notation,
    /// Whether each board along a path gets a row.
    pub each_state: bool,
    /// How many of the shortest paths get a row each.
    pub solutions: Option<u64>,
    pub writer: RowWriter<SolveColumn>,
    pub reporter: Arc<dyn Reporter>,
    /// One warning about missing labels is enough for a run.
    pub warned: Once,
}

pub struct SolveWorker {
    projection: Projection,
    /// Set if a column needs labels.
    for_labels: Option<Box<Workspace>>,
    pub tally: OutcomeTally,
}

impl RecordJob for SolveJob {
    type Worker = SolveWorker;

    fn worker(&self) -> SolveWorker {
        let labelled = [SolveColumn::best_moves, SolveColumn::solution_count];
        let needs_labels =
            labelled.into_iter().any(|column| self.writer.has(column)) || self.solutions.is_some();
        SolveWorker {
            projection: self.writer.projection(),
            for_labels: needs_labels.then(Box::default),
            tally: OutcomeTally::default(),
        }
    }

    #[inline(always)]
    fn solvers(&self) -> &[Solver] {
        std::slice::from_ref(&self.solver)
    }

    fn begin(&self, _: &mut SolveWorker, _: &[Problem<'_>], first_row: u64) {
        if let Some(trace) = &self.trace {
            trace.begin(first_row);
        }
    }

    fn end(&self, _: &mut Self::Worker) {
        if let Some(trace) = &self.trace {
            trace.flush();
        }
    }

    #[inline(always)]
    fn write(&self, worker: &mut SolveWorker, solved: Solved<'_>, rows: &mut Rows) -> bool {
        let (parsed, problem) = (solved.parsed, solved.problem);
        let why;
        let mut result = match solved.outcome(0) {
            Ok(outcome) if self.spells_boards() && is_too_long(outcome, problem) => Err(TOO_LONG),
            Ok(outcome) => Ok(outcome),
            Err(fault) => {
                why = advice(fault);
                Err(why.as_str())
            }
        };
        let unlisted;
        let labels = match (&mut worker.for_labels, result) {
            (Some(workspace), Ok(outcome))
                if self.solutions.is_some() && outcome.moves().is_some() =>
            {
                match self.solver.labels(problem, (outcome, 0), true, workspace) {
                    Ok(labels) => Some(labels),
                    // One path would pass for the whole list.
                    Err(why) => {
                        unlisted = outcome.with_limit(why);
                        result = Ok(&unlisted);
                        None
                    }
                }
            }
            (Some(workspace), Ok(outcome)) if outcome.status() != Status::Unsolvable => {
                self.labels(problem, (outcome, 0), workspace)
            }
            _ => None,
        };
        let paths = labels.as_ref().and_then(|it| it.paths.as_ref());
        let solution_count = paths.and_then(|paths| self.count_of(paths));
        let listed = (self.solutions.filter(|_| paths.is_some()))
            .map(|most| most.min(solution_count.unwrap_or(u64::MAX)));
        let too_many;
        if let (Some(listed), Ok(outcome)) = (listed, result)
            && let most = self.most_solutions(outcome, problem)
            && listed > most
        {
            too_many =
                format!("its shortest paths would take more than 64 MiB; give --solutions {most}");
            result = Err(&too_many);
        }
        let row = SolveRow {
            parsed,
            goal: problem.goal,
            notation: self.notation,
            result,
            best_moves: labels.as_ref().map(|it| &*it.best_moves),
            solution_count,
            solution: None,
            method: &self.method,
            distance: None,
            step: None,
        };
        if let Some(width) = self.writer.encoder.tile_columns()
            && problem.board.tiles().len() > width
            && result.is_ok()
        {
            rows.fail(too_many_tiles(parsed, width));
        }
        let input = self.writer.project(parsed, &mut worker.projection, rows);
        match paths.zip(listed).filter(|_| result.is_ok()) {
            Some((paths, listed)) => self.write_solutions(&row, paths, listed, input, rows),
            None => self.writer.write(&row, Some(input), rows),
        }
        if let Some(outcome) = result.ok().filter(|_| self.each_state) {
            let workspace = worker.for_labels.as_deref_mut();
            self.write_later_steps(&row, outcome, input, workspace, rows);
        }
        count(&mut worker.tally, &row)
    }
}

/// Adds a row to the tally, and returns whether it is a good answer.
#[inline(always)]
pub fn count(tally: &mut OutcomeTally, row: &SolveRow<'_>) -> bool {
    let item = row.parsed.item;
    let trouble = match row.result {
        Ok(outcome) => {
            tally.add(outcome, &item.board, item.goal.is_some());
            if !row.method.counts_moves() {
                tally.add_cost(outcome);
            }
            outcome.reason()
        }
        Err(why) => {
            tally.invalid += 1;
            Some(why)
        }
    };
    if let Some(why) = trouble {
        note_trouble(&mut tally.first_trouble, row.parsed, why);
    }
    trouble.is_none()
}

#[cold]
fn too_many_tiles(parsed: &ParsedRecord<'_>, width: usize) -> String {
    format!(
        "{}: this board has more tiles than the {width} columns that the first was given; ask for \
         the column board, or for JSON or Parquet",
        parsed.place()
    )
}

const TOO_LONG: &str = "the boards along its path would take more than 64 MiB";

/// Whether a path's boards, and with each the moves that are left, may not fit in a record.
#[cold]
fn is_too_long(outcome: &Outcome, problem: Problem<'_>) -> bool {
    let moves = outcome.moves().map_or(0, <[_]>::len);
    let cells = problem.board.tiles().len();
    let board_bytes = cells * (2 + cells.ilog10() as usize);
    moves.saturating_mul(board_bytes + moves / 2) > LONGEST_RECORD
}

impl SolveJob {
    #[inline(always)]
    fn spells_boards(&self) -> bool {
        self.each_state || self.notation == Notation::Boards
    }

    /// So many rows of one board fit in a record, by a rough guess at their size.
    #[cold]
    fn most_solutions(&self, outcome: &Outcome, problem: Problem<'_>) -> u64 {
        const OTHER_COLUMNS: usize = 100;
        let path = self
            .notation
            .format(outcome.moves().unwrap_or_default(), problem.board);
        let bytes = path.map_or(0, |it| it.len()) + problem.board.to_string().len() + OTHER_COLUMNS;
        (LONGEST_RECORD / bytes) as u64
    }

    #[inline(never)]
    fn write_solutions(
        &self,
        row: &SolveRow<'_>,
        paths: &ShortestPaths,
        listed: u64,
        input: Projected<'_>,
        rows: &mut Rows,
    ) {
        for (number, moves) in (1..=listed).zip(paths.iter()) {
            let solution = Some(Solution {
                number,
                moves: &moves,
            });
            self.writer
                .write(&SolveRow { solution, ..*row }, Some(input), rows);
        }
    }

    /// The rows that follow a path's `first`. Labels are worked out if there is a workspace for them.
    #[inline(never)]
    fn write_later_steps(
        &self,
        first: &SolveRow<'_>,
        outcome: &Outcome,
        input: Projected<'_>,
        mut workspace: Option<&mut Workspace>,
        rows: &mut Rows,
    ) {
        let mut board = first.parsed.item.board.clone();
        let path = outcome.moves().unwrap_or_default();
        for (number, step) in (1..).zip(path.chunks(1)) {
            board.play(step).expect("the solver's moves are legal");
            let problem = Problem {
                board: &board,
                goal: first.goal,
            };
            let labels = workspace
                .as_mut()
                .and_then(|workspace| self.labels(problem, (outcome, number), workspace));
            let row = SolveRow {
                step: Some(PathStep {
                    number,
                    board: &board,
                }),
                best_moves: labels.as_ref().map(|it| &*it.best_moves),
                solution_count: labels
                    .as_ref()
                    .and_then(|it| self.count_of(it.paths.as_ref()?)),
                ..*first
            };
            self.writer.write(&row, Some(input), rows);
        }
    }

    fn labels(
        &self,
        problem: Problem<'_>,
        step: (&Outcome, usize),
        workspace: &mut Workspace,
    ) -> Option<Labels> {
        let wants_paths = self.writer.has(SolveColumn::solution_count);
        let labels = self.solver.labels(problem, step, wants_paths, workspace);
        labels.inspect_err(|why| self.warn_once(why)).ok()
    }

    fn count_of(&self, paths: &ShortestPaths) -> Option<u64> {
        let count = paths.count();
        if count.is_none() && self.writer.has(SolveColumn::solution_count) {
            self.warn_once("solution_count is empty where a board has 2^63 shortest paths or more");
        }
        count
    }

    /// A cancellation makes tables fail too, and that is nothing to warn of.
    fn warn_once(&self, message: &str) {
        if !self.solver.cancel_token().is_cancelled() {
            self.warned.call_once(|| self.reporter.warn(message));
        }
    }
}
