//! What each thread of the pool does.

use super::{Job, Piece, RowBuffer, Sink, WINDOW, Work, engine::Engine};
use crate::system::lock;

/// The most inputs that are taken from the queue at once.
const MOST_AT_ONCE: usize = 2048;

impl<J: Job, S: Sink<Rows = J::Rows>> Engine<'_, J, S> {
    /// Takes thousands of quick boards at once, but a slow one alone, so that neither finished
    /// rows nor untouched boards ever wait behind it on this thread.
    pub(super) fn work(&self) -> Result<J::Worker, S::Error> {
        let mut worker = self.job.worker();
        let mut piece = Piece::<J::Rows>::default();
        let mut at_once = 1;
        while let Some(mut work) = self.queue.take(at_once, || lock(&self.order).flush())? {
            piece.rows.clear();
            let were_quick = self.fill(&mut piece.rows, &mut work, &mut worker);
            // Any search behind these rows may have been cut short.
            if self.cancel.is_cancelled() {
                break;
            }
            piece.places = work.first..work.first + work.range.len() as u64;
            at_once = if were_quick {
                MOST_AT_ONCE.min(2 * at_once)
            } else {
                1
            };
            let mut order = lock(&self.order);
            order.accept(&mut piece)?;
            self.queue.done(order.backlog());
        }
        Ok(worker)
    }

    /// Returns false if it met a slow board, and so gave back the end of the work.
    #[inline(never)]
    fn fill(&self, rows: &mut J::Rows, work: &mut Work<J::Block>, worker: &mut J::Worker) -> bool {
        let mut were_quick = true;
        let mut done = 0;
        while done < work.range.len() {
            let start = work.range.start + done;
            let mut window = start..work.range.end.min(start + WINDOW);
            let quick = self.job.load(worker, &work.block, window.clone());
            if quick < window.len() {
                were_quick = false;
                self.queue.push(work.split_off((done + quick).max(1)));
                window.end = work.range.end;
            }
            let first = work.first + done as u64;
            done += window.len();
            if !window.is_empty() {
                self.job.process(worker, &work.block, window, first, rows);
            }
        }
        were_quick
    }
}
