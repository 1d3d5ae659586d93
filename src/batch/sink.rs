//! Puts finished rows in order and writes them. With a run record, it notes what `--resume` needs first.

use std::{
    collections::BTreeMap,
    mem,
    ops::Range,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};

use super::record::{Journal, Note, extend_places};
use crate::write::Destination;

const FLUSH_AT: usize = 32 << 10;
/// A row that has waited this long for an earlier one goes into the run record.
const PATIENCE: Duration = Duration::from_millis(500);
const SYNC_EVERY: Duration = Duration::from_secs(10);

/// Rows with consecutive places.
#[derive(Default)]
pub(super) struct Piece {
    pub first: u64,
    pub rows: u64,
    pub text: Vec<u8>,
    pub has_trouble: bool,
}

impl Piece {
    pub fn begin(&mut self, first: u64) {
        self.text.clear();
        (self.first, self.rows, self.has_trouble) = (first, 0, false);
    }
}

pub(super) struct Backlog {
    pub bytes: usize,
    /// The place that they all wait for.
    pub awaited: u64,
}

pub struct Sink {
    out: Destination,
    is_ordered: bool,
    pub(super) journal: Option<Arc<Journal>>,
    /// Rows written or in the buffer. In an ordered run, that is also the next place.
    pub(super) rows: u64,
    pub(super) has_trouble: bool,
    buffer: Vec<u8>,
    /// In an unordered run, the places of the rows in the buffer.
    buffered: Vec<Range<u64>>,
    waiting: BTreeMap<u64, Piece>,
    waiting_rows: u64,
    waiting_bytes: usize,
    /// The waiting pieces that are not in the run record, with when they came.
    unsaved: BTreeMap<u64, Instant>,
    last_sync: (Instant, u64),
    has_failed: bool,
}

impl Sink {
    pub fn new(out: Destination, header: Vec<u8>, is_ordered: bool) -> Self {
        Self {
            out,
            is_ordered,
            journal: None,
            rows: 0,
            has_trouble: false,
            buffer: header,
            buffered: Vec::new(),
            waiting: BTreeMap::new(),
            waiting_rows: 0,
            waiting_bytes: 0,
            unsaved: BTreeMap::new(),
            last_sync: (Instant::now(), 0),
            has_failed: false,
        }
    }

    pub(super) fn accept(&mut self, piece: &mut Piece) -> Result<()> {
        if piece.has_trouble && !mem::replace(&mut self.has_trouble, true) {
            self.note(&Note::Trouble)?;
        }
        if self.is_ordered && piece.first != self.rows {
            let piece = Piece {
                text: piece.text.clone(),
                ..*piece
            };
            self.waiting_rows += piece.rows;
            self.waiting_bytes += piece.text.len() + 2 * size_of::<Piece>();
            self.unsaved
                .extend(self.journal.as_ref().map(|_| (piece.first, Instant::now())));
            self.waiting.insert(piece.first, piece);
            return Ok(());
        }
        self.append(piece)?;
        while let Some(mut piece) = self.waiting.remove(&self.rows) {
            self.waiting_rows -= piece.rows;
            self.waiting_bytes -= piece.text.len() + 2 * size_of::<Piece>();
            self.unsaved.remove(&piece.first);
            self.append(&mut piece)?;
        }
        Ok(())
    }

    fn append(&mut self, piece: &mut Piece) -> Result<()> {
        self.rows += piece.rows;
        if !self.is_ordered && self.journal.is_some() {
            extend_places(&mut self.buffered, piece.first..piece.first + piece.rows);
        }
        if self.buffer.is_empty() {
            mem::swap(&mut self.buffer, &mut piece.text);
        } else {
            self.buffer.extend_from_slice(&piece.text);
        }
        if self.buffer.len() >= FLUSH_AT {
            self.flush()
        } else {
            Ok(())
        }
    }

    pub(super) fn backlog(&self) -> Backlog {
        Backlog {
            bytes: self.waiting_bytes,
            awaited: self.rows,
        }
    }

    fn note(&self, note: &Note) -> Result<()> {
        self.journal
            .as_ref()
            .map_or(Ok(()), |journal| journal.append(note))
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        // After a failed write the file may end in a torn row, and nothing may follow that.
        if self.buffer.is_empty() || self.has_failed {
            self.buffer.clear();
            return Ok(());
        }
        self.has_failed = true;
        if !self.buffered.is_empty() {
            let places = mem::take(&mut self.buffered);
            self.note(&Note::wrote(&places))?;
        }
        self.out.write(&self.buffer)?;
        self.buffer.clear();
        self.has_failed = false;
        Ok(())
    }

    /// Flushes, and keeps the rows that have waited for `patience` in the run record.
    pub(super) fn save(&mut self, patience: Duration) -> Result<()> {
        self.flush()?;
        let Some(journal) = &self.journal else {
            return Ok(());
        };
        let mut notes = Vec::new();
        self.unsaved.retain(|first, since| {
            let is_due = since.elapsed() >= patience;
            notes.extend(is_due.then(|| Note::Held {
                first: *first,
                text: String::from_utf8_lossy(&self.waiting[first].text).into(),
            }));
            !is_due
        });
        journal.append_all(&notes)
    }

    /// The work of each moment. Returns the number of finished rows.
    pub(super) fn tick(&mut self) -> Result<u64> {
        self.out.check_is_open()?;
        self.save(PATIENCE)?;
        let done = self.rows + self.waiting_rows;
        if let Some(journal) = self
            .journal
            .as_ref()
            .filter(|_| self.last_sync.0.elapsed() > SYNC_EVERY)
        {
            // Rows that come by the thousand are cheaper to solve again than to wait for.
            if (1..10_000).contains(&(done - self.last_sync.1)) {
                journal.sync()?;
                self.out.sync()?;
            }
            self.last_sync = (Instant::now(), done);
        }
        Ok(done)
    }

    /// Returns the number of rows, and whether any had trouble.
    pub(super) fn close(&mut self, expected: u64) -> Result<(u64, bool)> {
        self.flush()?;
        ensure!(!self.has_failed, "the output is incomplete");
        ensure!(
            self.rows == expected,
            "the output has {} rows, but the input has {expected}",
            self.rows
        );
        Ok((self.rows, self.has_trouble))
    }
}
