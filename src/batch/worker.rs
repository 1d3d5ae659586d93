//! What each thread of the pool does.

use anyhow::Result;

use super::{Pipeline, feed::Work, sink::Piece};
use crate::{
    board::{Board, Shape},
    read::{Chunk, ParsedRecord, Parser},
    system::lock,
};

/// The most records that are taken at once.
const MAX_BATCH_SIZE: usize = 2048;
/// Records are parsed this many at a time, so that their waits for memory overlap.
const WINDOW: usize = 16;

/// What a command does with each record.
pub trait Job: Send + Sync + 'static {
    /// One thread's scratch memory and tallies, made once and handed back at the end.
    type Worker: Send + 'static;

    fn worker(&self) -> Self::Worker;

    /// Whether a board of this shape is sure to take only microseconds.
    fn is_quick(&self, shape: Shape) -> bool;

    /// Told of a board a little before it is processed.
    fn expect(&self, _worker: &Self::Worker, _board: &Board) {}

    /// Appends the record's row to `out`. Returns false if the record got no good answer.
    fn process(
        &self,
        worker: &mut Self::Worker,
        entry: &ParsedRecord<'_>,
        out: &mut Vec<u8>,
    ) -> bool;
}

impl<J: Job> Pipeline<J> {
    /// Takes thousands of quick boards at once, but a slow one alone, so that neither finished
    /// rows nor untouched boards ever wait behind it on this thread.
    pub(super) fn work(&self) -> Result<J::Worker> {
        let (mut worker, mut parsers) = (self.job.worker(), <[Parser; WINDOW]>::default());
        let (mut piece, mut batch_size) = (Piece::default(), 1);
        while let Some(work) = self.queue.take(batch_size, || lock(&self.sink).flush())? {
            piece.begin(work.first);
            let were_quick = self.fill(&mut piece, &work, &mut worker, &mut parsers);
            batch_size = if were_quick {
                MAX_BATCH_SIZE.min(2 * batch_size)
            } else {
                1
            };
            let mut sink = lock(&self.sink);
            sink.accept(&mut piece)?;
            self.queue.done(sink.backlog());
        }
        Ok(worker)
    }

    /// Returns false if it met a slow board, and so gave back some of the work.
    #[inline(never)]
    fn fill(
        &self,
        piece: &mut Piece,
        work: &Work,
        worker: &mut J::Worker,
        parsers: &mut [Parser; WINDOW],
    ) -> bool {
        let Chunk { origin, text, .. } = &*work.chunk;
        for window in work.records().chunks(WINDOW) {
            for (record, parser) in window.iter().zip(&mut *parsers) {
                self.job
                    .expect(worker, &parser.parse(record.of(text), &origin.layout).board);
            }
            for (record, item) in window.iter().zip(parsers.iter().map(Parser::item)) {
                let is_slow = item.fault.is_none() && !self.job.is_quick(item.board.shape());
                if is_slow {
                    self.queue
                        .put_back(work.clone().split_off((piece.rows as usize).max(1)));
                    if piece.rows > 0 {
                        return false;
                    }
                }
                if let Some(row) = self.recalled.get(&(piece.first + piece.rows)) {
                    piece.text.extend_from_slice(row);
                } else {
                    let entry = ParsedRecord {
                        item,
                        record,
                        origin,
                        chunk_text: text,
                    };
                    piece.has_trouble |= !self.job.process(worker, &entry, &mut piece.text);
                }
                piece.rows += 1;
                if is_slow {
                    return false;
                }
            }
        }
        true
    }
}
