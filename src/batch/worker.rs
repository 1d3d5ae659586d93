//! What each thread of the pool does.

use std::time::{Duration, Instant};

use super::{Job, Piece, RowBuffer, Sink, Window, Work, engine::Engine};
use crate::system::lock;

/// The most inputs that are taken from the queue at once. In a binary format, each such piece
/// has an overhead of a few hundred rows' time.
const MOST_AT_ONCE: usize = 4096;
/// Once finished rows have waited this long, the rest of the work is given back.
const LONGEST_PIECE: Duration = Duration::from_millis(50);

impl<J: Job, S: Sink<Rows = J::Rows>> Engine<'_, J, S> {
    /// Takes thousands of quick boards at once, but a slow one alone, so that neither finished
    /// rows nor untouched boards ever wait behind it on this thread.
    pub(super) fn work(&self) -> Result<J::Worker, S::Error> {
        let mut worker = self.job.worker();
        let mut piece = Piece::<J::Rows>::default();
        let least = self.job.window().least;
        let mut at_once = 1;
        while let Some(mut work) = self
            .queue
            .take(at_once.max(least), || lock(&self.order).flush())?
        {
            let started = Instant::now();
            let were_quick = self.fill(&mut piece.rows, &mut work, &mut worker, started);
            // Any search behind these rows may have been cut short.
            if self.cancel.is_cancelled() && !self.job.outlasts_cancellation(&worker) {
                break;
            }
            self.job.finish(&mut piece.rows);
            piece.places = work.first..work.first + work.range.len() as u64;
            at_once = if were_quick {
                next_share(work.range.len(), started.elapsed())
            } else {
                1
            };
            let mut order = lock(&self.order);
            order.accept(&mut piece)?;
            self.queue.done(order.overdue());
            drop(order);
            // Before the wait for more work, since this frees the room of a huge row.
            piece.rows.clear();
        }
        Ok(worker)
    }

    /// Returns false if it met a slow board, and so gave back the end of the work.
    #[inline(never)]
    fn fill(
        &self,
        rows: &mut J::Rows,
        work: &mut Work<J::Block>,
        worker: &mut J::Worker,
        started: Instant,
    ) -> bool {
        let Window { most, least } = self.job.window();
        let mut were_quick = true;
        let mut done = 0;
        while done < work.range.len() {
            let start = work.range.start + done;
            let mut window = start..work.range.end.min(start + most);
            let quick = self.job.load(worker, &work.block, window.clone());
            if quick < window.len() {
                were_quick = false;
                self.queue.push(work.split_off((done + quick).max(least)));
                window.end = work.range.end;
            }
            done += window.len();
            if !window.is_empty() {
                self.job.process(worker, &work.block, window, rows);
            }
            if started.elapsed() > LONGEST_PIECE {
                self.queue.push(work.split_off(done));
            }
        }
        were_quick
    }
}

/// How many inputs to take next, after `count` of them have taken `time`.
fn next_share(count: usize, time: Duration) -> usize {
    let fitting = count as f64 * LONGEST_PIECE.div_duration_f64(2 * time);
    (fitting as usize).clamp(1, MOST_AT_ONCE.min(2 * count))
}
