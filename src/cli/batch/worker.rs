//! What each thread of the pool does.

use anyhow::Result;

use super::{Pipeline, sink::Piece};
use crate::{
    board::Shape,
    cli::input::{Entry, Parser},
    system::lock,
};

/// The most records that are taken at once.
const MOST_APPETITE: usize = 2048;

/// What a command does with each record.
pub trait Job: Send + Sync + 'static {
    /// One thread's scratch memory and tallies, made once and handed back at the end.
    type Worker: Send + 'static;

    fn worker(&self) -> Self::Worker;

    /// Whether a board of this shape is sure to take only microseconds.
    fn is_quick(&self, shape: Shape) -> bool;

    /// Appends the record's row to `out`. Returns false if the record got no good answer.
    fn process(&self, worker: &mut Self::Worker, entry: Entry<'_>, out: &mut Vec<u8>) -> bool;
}

impl<J: Job> Pipeline<J> {
    /// Takes thousands of quick boards at once, but a slow one alone, so that neither finished
    /// rows nor untouched boards ever wait behind it on this thread.
    pub(super) fn work(&self) -> Result<J::Worker> {
        let (mut worker, mut parser) = (self.job.worker(), Parser::default());
        let (mut piece, mut appetite) = (Piece::default(), 1);
        while let Some(mut work) = self.queue.take(appetite, || lock(&self.sink).flush())? {
            appetite = MOST_APPETITE.min(2 * appetite);
            piece.begin(work.first);
            while let Some(record) = work.records().get(piece.rows as usize).copied() {
                if let Some(row) = self.recalled.get(&(work.first + piece.rows)) {
                    piece.text.extend_from_slice(row);
                    piece.rows += 1;
                    continue;
                }
                let item = parser.parse(record.of(&work.chunk.text), &work.chunk.origin.layout);
                if item.fault.is_none() && !self.job.is_quick(item.board.shape()) {
                    appetite = 1;
                    self.queue.put_back(work.split_off((piece.rows as usize).max(1)));
                    if piece.rows > 0 {
                        break;
                    }
                }
                let entry =
                    Entry { item, record: &record, origin: &work.chunk.origin, text: record.of(&work.chunk.text) };
                piece.has_trouble |= !self.job.process(&mut worker, entry, &mut piece.text);
                piece.rows += 1;
            }
            let mut sink = lock(&self.sink);
            sink.accept(&mut piece)?;
            self.queue.done(sink.backlog());
        }
        Ok(worker)
    }
}
