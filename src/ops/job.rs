//! From the reader's records to boards, on the workers, for any operation.

use std::{borrow::Cow, ops::Range};

use crate::{
    analysis::FirstTrouble,
    batch::{Job, Window},
    board::{Goal, Shape},
    error::Error,
    input::{Chunk, ParsedRecord, Parser, Value},
    output::{Encoder, Rows},
    solver::Problem,
};

/// What an operation does with the records of a window: it solves their boards together, and then
/// writes their rows one by one.
pub trait RecordJob: Sync {
    /// One thread's scratch memory and tallies, made once and handed back at the end.
    type Worker: Send;

    fn worker(&self) -> Self::Worker;

    /// The goal of a record that has none of its own.
    fn goal(&self) -> &Goal;

    /// `None` if it writes no rows.
    fn encoder(&self) -> Option<&Encoder>;

    fn window(&self) -> Window {
        Window::for_solvers([])
    }

    /// Whether a board of this shape takes microseconds, or as a rule no more than milliseconds.
    fn is_quick(&self, shape: Shape) -> bool;

    /// As in [`Job`].
    fn outlasts_cancellation(&self, _worker: &Self::Worker) -> bool {
        false
    }

    /// Is given quick problems, or a slow one alone. Only under a heuristic function do slow ones
    /// share a window. `first_row` is that of the window's first record.
    fn solve(&self, worker: &mut Self::Worker, problems: &[Problem<'_>], first_row: u64);

    /// Appends a record's rows, and returns whether it got a good answer. `index` is its position
    /// among the problems just solved, or else the fault that kept it from being one.
    fn write(
        &self,
        worker: &mut Self::Worker,
        parsed: &ParsedRecord<'_>,
        problem: Problem<'_>,
        index: Result<usize, &Error>,
        rows: &mut Rows,
    ) -> bool;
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
}

pub struct ParsingWorker<W> {
    /// One for each record of the window.
    parsers: Vec<Parser>,
    pub own: W,
}

impl<J: RecordJob> ParsingJob<J> {
    pub fn new(job: J) -> Self {
        let window = job.window();
        Self { job, window }
    }

    #[inline(always)]
    fn problem<'a>(&'a self, parser: &'a Parser) -> Problem<'a> {
        let item = parser.item();
        Problem {
            board: &item.board,
            goal: item.goal.as_ref().unwrap_or(self.job.goal()),
        }
    }
}

impl<J: RecordJob> Job for ParsingJob<J> {
    type Block = Chunk;
    type Worker = ParsingWorker<J::Worker>;
    type Rows = Rows;

    fn worker(&self) -> Self::Worker {
        ParsingWorker {
            parsers: Vec::new(),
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
        let mut quick = 0;
        for (record, parser) in chunk.records[window].iter().zip(&mut worker.parsers) {
            let item = chunk.parse(record, parser);
            if item.fault.is_none() && !self.job.is_quick(item.board.shape()) && !takes_slow_boards
            {
                break;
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
        let valid = parsers.iter().filter(|it| it.item().fault.is_none());
        problems.extend(valid.map(|parser| self.problem(parser)));
        self.job.solve(&mut worker.own, &problems, records[0].row);

        let mut written = 0;
        for (record, parser) in records.iter().zip(parsers) {
            let parsed = chunk.parsed(record, parser);
            let index = parsed.item.fault.as_ref().map_or(Ok(written), Err);
            written += usize::from(index.is_ok());
            let is_good =
                (self.job).write(&mut worker.own, &parsed, self.problem(parser), index, rows);
            rows.has_trouble |= !is_good;
        }
    }

    fn finish(&self, rows: &mut Rows) {
        if let Some(encoder) = self.job.encoder() {
            encoder.finish(rows);
        }
    }

    fn outlasts_cancellation(&self, worker: &Self::Worker) -> bool {
        self.job.outlasts_cancellation(&worker.own)
    }
}
