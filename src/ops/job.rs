//! From the reader's records to boards, on the workers, for any operation.

use std::{borrow::Cow, ops::Range};

use crate::{
    analysis::FirstTrouble,
    batch::{Job, Outcomes, Window},
    board::{Goal, Shape},
    error::Error,
    input::{Chunk, ParsedRecord, Parser, Value},
    output::{Encoder, Rows},
    solver::{Outcome, Problem, Solver, Workspace},
};

/// What an operation does with the records of a window. Each of its solvers solves their boards
/// together, and then it writes their rows one by one.
pub trait RecordJob: Sync {
    /// One thread's scratch memory and tallies, made once and handed back at the end.
    type Worker: Send;

    fn worker(&self) -> Self::Worker;

    fn solvers(&self) -> &[Solver] {
        &[]
    }

    /// Whether a board of this shape takes microseconds, or as a rule no more than milliseconds.
    #[inline(always)]
    fn is_quick(&self, shape: Shape) -> bool {
        self.solvers().iter().all(|solver| solver.is_quick(shape))
    }

    /// Is shown a window before the solvers are: quick problems, or a slow one alone. Only under a
    /// heuristic function do slow ones share a window. `first_row` is that of its first record.
    fn begin(&self, _: &mut Self::Worker, _problems: &[Problem<'_>], _first_row: u64) {}

    /// Appends a record's rows, and returns whether it got a good answer.
    fn write(&self, worker: &mut Self::Worker, solved: Solved<'_>, rows: &mut Rows) -> bool;

    /// All the rows of a window are written.
    fn end(&self, _: &mut Self::Worker) {}
}

/// A record, with what the solvers made of it.
#[derive(Clone, Copy)]
pub struct Solved<'a> {
    pub parsed: &'a ParsedRecord<'a>,
    pub problem: Problem<'a>,
    /// Its position among the window's problems, or else the fault that kept it from being one.
    pub index: Result<usize, &'a Error>,
    outcomes: &'a [Outcomes],
}

impl<'a> Solved<'a> {
    /// From the job's solver with this index.
    #[inline(always)]
    pub fn outcome(self, solver: usize) -> Result<&'a Outcome, &'a Error> {
        self.outcomes[solver].get(self.index?)
    }
}

/// Keeps `why` if this record is the earliest to go wrong.
#[cold]
pub fn note_trouble(first: &mut FirstTrouble, parsed: &ParsedRecord<'_>, why: &str) {
    first.note(parsed.record.row, || format!("{}: {why}", parsed.place()));
}

/// A cell of the input as text, in which null is empty.
#[inline]
pub fn text_or_empty(value: Value<'_>) -> Cow<'_, [u8]> {
    value.text().map(|(text, _)| text).unwrap_or_default()
}

/// Makes a [`RecordJob`] a job of the batch engine's, by parsing its records.
pub struct ParsingJob<J> {
    job: J,
    window: Window,
    /// For the records that have none of their own.
    goal: Goal,
    /// `None` if no rows are kept.
    encoder: Option<Encoder>,
}

pub struct ParsingWorker<W> {
    /// One for each record of the window.
    parsers: Vec<Parser>,
    /// One for each solver, because a workspace remembers only the last that it served.
    workspaces: Vec<Workspace>,
    outcomes: Vec<Outcomes>,
    pub own: W,
}

impl<J: RecordJob> ParsingJob<J> {
    pub fn new(job: J, goal: Goal, encoder: Option<Encoder>) -> Self {
        let window = Window::for_solvers(job.solvers());
        Self {
            job,
            window,
            goal,
            encoder,
        }
    }

    #[inline(always)]
    fn problem<'a>(&'a self, parser: &'a Parser) -> Problem<'a> {
        let item = parser.item();
        Problem {
            board: &item.board,
            goal: item.goal.as_ref().unwrap_or(&self.goal),
        }
    }
}

impl<J: RecordJob> Job for ParsingJob<J> {
    type Block = Chunk;
    type Worker = ParsingWorker<J::Worker>;
    type Rows = Rows;

    fn worker(&self) -> Self::Worker {
        let solvers = || self.job.solvers().iter();
        ParsingWorker {
            parsers: Vec::new(),
            workspaces: solvers().map(|_| Workspace::new()).collect(),
            outcomes: solvers().map(|_| Outcomes::default()).collect(),
            own: self.job.worker(),
        }
    }

    fn window(&self) -> Window {
        self.window
    }

    #[inline(always)]
    fn load(&self, worker: &mut Self::Worker, chunk: &Chunk, window: Range<usize>) -> usize {
        if worker.parsers.len() < window.len() {
            worker.parsers.resize_with(window.len(), Parser::default);
        }
        // Searches that run side by side gain nothing from being taken alone.
        let takes_slow_boards = self.window.least > 1;
        let mut quick_shape = None;
        let mut quick = 0;
        for (record, parser) in chunk.records[window].iter().zip(&mut worker.parsers) {
            let item = chunk.parse(record, parser);
            let shape = item.board.shape();
            if quick_shape != Some(shape) && item.fault.is_none() {
                if !takes_slow_boards && !self.job.is_quick(shape) {
                    break;
                }
                quick_shape = Some(shape);
            }
            quick += 1;
        }
        quick
    }

    #[inline(always)]
    fn process(
        &self,
        worker: &mut Self::Worker,
        chunk: &Chunk,
        window: Range<usize>,
        rows: &mut Rows,
    ) {
        let records = &chunk.records[window];
        let parsers = &worker.parsers[..records.len()];
        let mut problems = Vec::with_capacity(parsers.len());
        for parser in parsers.iter().filter(|it| it.item().fault.is_none()) {
            problems.push(self.problem(parser));
        }
        self.job.begin(&mut worker.own, &problems, records[0].row);
        let buffers = worker.outcomes.iter_mut().zip(&mut worker.workspaces);
        for (solver, (outcomes, workspace)) in self.job.solvers().iter().zip(buffers) {
            outcomes.solve(solver, &problems, workspace);
        }

        let mut written = 0;
        for (record, parser) in records.iter().zip(parsers) {
            let solved = Solved {
                parsed: &chunk.parsed(record, parser),
                problem: self.problem(parser),
                index: parser.item().fault.as_ref().map_or(Ok(written), Err),
                outcomes: &worker.outcomes,
            };
            written += usize::from(solved.index.is_ok());
            rows.has_trouble |= !self.job.write(&mut worker.own, solved, rows);
        }
        worker
            .outcomes
            .iter_mut()
            .for_each(Outcomes::free_huge_paths);
        self.job.end(&mut worker.own);
    }

    fn finish(&self, rows: &mut Rows) {
        if let Some(encoder) = &self.encoder {
            encoder.finish(rows);
        }
    }

    fn outlasts_cancellation(&self, worker: &Self::Worker) -> bool {
        worker.outcomes.iter().any(Outcomes::outlast_cancellation)
    }
}
