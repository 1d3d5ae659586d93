//! From the reader's records to boards, on the workers, for any command.

use std::ops::Range;

use super::{resume::Recalled, sink::RowText};
use crate::{
    analysis::FirstTrouble,
    batch::{Job, WINDOW},
    board::{Goal, Shape},
    error::Error,
    input::{Chunk, ParsedRecord, Parser},
    solver::Problem,
};

/// Words a record's fault for the user. A front end may add its own advice.
pub type Explain = fn(&Error) -> String;

/// What a command does with the records of a window: it solves their boards together, and then
/// writes their rows one by one.
pub trait RecordJob: Sync {
    /// One thread's scratch memory and tallies, made once and handed back at the end.
    type Worker: Send;

    fn worker(&self) -> Self::Worker;

    /// The goal of a record that has none of its own.
    fn goal(&self) -> &Goal;

    /// Whether a board of this shape takes microseconds, or as a rule no more than milliseconds.
    fn is_quick(&self, shape: Shape) -> bool;

    /// Hears the row of the record that the next window starts with.
    fn begin(&self, _row: u64) {}

    /// As in [`Job`].
    fn outlasts_cancellation(&self, _worker: &Self::Worker) -> bool {
        false
    }

    /// Is given quick problems, or a slow one alone.
    fn solve(&self, worker: &mut Self::Worker, problems: &[Problem<'_>]);

    /// Appends a record's rows to `out`, and returns whether it got a good answer. `index` is its
    /// place among the problems just solved, or else the fault that kept it from being one.
    fn write(
        &self,
        worker: &mut Self::Worker,
        parsed: &ParsedRecord<'_>,
        problem: Problem<'_>,
        index: Result<usize, &Error>,
        out: &mut Vec<u8>,
    ) -> bool;
}

/// Keeps `why` if this record is the earliest to go wrong.
#[cold]
pub(super) fn note_trouble(first: &mut FirstTrouble, parsed: &ParsedRecord<'_>, why: &str) {
    let ParsedRecord { origin, record, .. } = parsed;
    first.note(record.row, || {
        format!("{}, line {}: {why}", origin.name, record.line)
    });
}

/// Makes a [`RecordJob`] a job of the engine's. A row that an earlier run left in its record is
/// `recalled`, not solved again.
pub(super) struct Parsing<J> {
    job: J,
    recalled: Recalled,
}

pub(super) struct ParsingWorker<W> {
    parsers: [Parser; WINDOW],
    pub own: W,
}

impl<J: RecordJob> Parsing<J> {
    pub fn new(job: J, recalled: Recalled) -> Self {
        Self { job, recalled }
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

impl<J: RecordJob> Job for Parsing<J> {
    type Block = Chunk;
    type Worker = ParsingWorker<J::Worker>;
    type Rows = RowText;

    fn worker(&self) -> Self::Worker {
        ParsingWorker {
            parsers: Default::default(),
            own: self.job.worker(),
        }
    }

    #[inline(always)]
    fn load(&self, worker: &mut Self::Worker, chunk: &Chunk, window: Range<usize>) -> usize {
        let mut quick = 0;
        for (record, parser) in chunk.records[window].iter().zip(&mut worker.parsers) {
            let item = chunk.parse(record, parser);
            if item.fault.is_none() && !self.job.is_quick(item.board.shape()) {
                break;
            }
            quick += 1;
        }
        quick
    }

    fn outlasts_cancellation(&self, worker: &Self::Worker) -> bool {
        self.job.outlasts_cancellation(&worker.own)
    }

    #[inline(always)]
    fn process(
        &self,
        worker: &mut Self::Worker,
        chunk: &Chunk,
        window: Range<usize>,
        first: u64,
        rows: &mut RowText,
    ) {
        let records = &chunk.records[window];
        let parsers = &worker.parsers[..records.len()];
        let has_recalled = !self.recalled.is_empty();
        let recalled =
            |offset: usize| has_recalled.then(|| self.recalled.get(&(first + offset as u64)))?;

        let mut problems = [self.problem(&parsers[0]); WINDOW];
        let mut count = 0;
        for (offset, parser) in parsers.iter().enumerate() {
            if parser.item().fault.is_none() && recalled(offset).is_none() {
                problems[count] = self.problem(parser);
                count += 1;
            }
        }
        self.job.begin(records[0].row);
        self.job.solve(&mut worker.own, &problems[..count]);

        let mut written = 0;
        for (offset, (record, parser)) in records.iter().zip(parsers).enumerate() {
            if let Some(row) = recalled(offset) {
                rows.text.extend_from_slice(row);
                continue;
            }
            let parsed = chunk.parsed(record, parser);
            let index = parsed.item.fault.as_ref().map_or(Ok(written), Err);
            written += usize::from(index.is_ok());
            let problem = self.problem(parser);
            let is_good =
                (self.job).write(&mut worker.own, &parsed, problem, index, &mut rows.text);
            rows.has_trouble |= !is_good;
        }
    }
}
