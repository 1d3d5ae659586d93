//! Writes finished rows. With a run record, it first notes what resuming will need.

use std::{
    collections::BTreeMap,
    mem,
    ops::Range,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};

use super::{
    marks::Mark,
    record::{Journal, Note, extend_places},
};
use crate::{
    batch::{Piece, RowBuffer, Sink, Waiting},
    output::Destination,
};

const FLUSH_AT: usize = 32 << 10;
/// A row that has waited this long for an earlier one goes into the run record.
const HOLD_AFTER: Duration = Duration::from_millis(500);
const SYNC_EVERY: Duration = Duration::from_secs(10);
/// So many rows between two syncs are cheaper to solve again than to wait for.
const TOO_MANY_TO_SYNC: u64 = 10_000;

/// Rows that a worker has formatted.
#[derive(Default)]
pub struct RowText {
    pub text: Vec<u8>,
    pub has_trouble: bool,
}

impl RowBuffer for RowText {
    fn clear(&mut self) {
        empty(&mut self.text);
        self.has_trouble = false;
    }

    fn bytes(&self) -> usize {
        self.text.len()
    }

    fn take(&mut self) -> Self {
        Self {
            text: self.text.clone(),
            has_trouble: self.has_trouble,
        }
    }
}

/// Keeps a buffer's room for the next rows, unless a huge row made it.
fn empty(buffer: &mut Vec<u8>) {
    const MOST_KEPT: usize = 1 << 20;
    buffer.clear();
    buffer.shrink_to(MOST_KEPT);
}

pub struct RowSink {
    out: Destination,
    is_ordered: bool,
    journal: Option<Arc<Journal>>,
    /// Rows written or in the buffer, those of an earlier run included.
    rows: u64,
    has_trouble: bool,
    buffer: Vec<u8>,
    /// In an unordered run with a record, the places of the rows in the buffer.
    buffered_places: Vec<Range<u64>>,
    /// With a record, the end of all that is written or in the buffer, and of each piece in the buffer.
    end: Mark,
    buffered_marks: Vec<Mark>,
    /// The waiting pieces that are not in the run record, with when they came.
    unsaved: BTreeMap<u64, Instant>,
    last_sync: Instant,
    done_at_last_sync: u64,
    has_failed: bool,
}

impl RowSink {
    pub fn new(out: Destination, header: Vec<u8>, is_ordered: bool) -> Self {
        Self {
            out,
            is_ordered,
            journal: None,
            rows: 0,
            has_trouble: false,
            buffer: header,
            buffered_places: Vec::new(),
            end: Mark::default(),
            buffered_marks: Vec::new(),
            unsaved: BTreeMap::new(),
            last_sync: Instant::now(),
            done_at_last_sync: 0,
            has_failed: false,
        }
    }

    /// Goes on after what an earlier run `kept`, and keeps its record.
    pub(super) fn after(
        mut self,
        kept: Mark,
        has_trouble: bool,
        journal: Option<Arc<Journal>>,
    ) -> Self {
        self.end = kept;
        if !self.buffer.is_empty() {
            self.mark(kept.after(&self.buffer, 0));
        }
        Self {
            rows: kept.rows,
            has_trouble,
            journal,
            ..self
        }
    }

    pub fn rows(&self) -> u64 {
        self.rows
    }

    pub(super) fn has_trouble(&self) -> bool {
        self.has_trouble
    }

    pub(super) fn close(&mut self, expected_rows: u64) -> Result<()> {
        self.write_buffer()?;
        ensure!(!self.has_failed, "the output is incomplete");
        ensure!(
            self.rows == expected_rows,
            "the output has {} rows, but the input has {expected_rows}",
            self.rows
        );
        self.out.finish()
    }

    fn mark(&mut self, end: Mark) {
        self.end = end;
        self.buffered_marks.push(end);
    }

    fn write_buffer(&mut self) -> Result<()> {
        // After a failed write the file may end in a torn row, and nothing may follow that.
        if self.buffer.is_empty() || self.has_failed {
            self.buffer.clear();
            return Ok(());
        }
        self.has_failed = true;
        if let Some(journal) = &self.journal {
            self.out.check_is_ours()?;
            let places = mem::take(&mut self.buffered_places);
            let mut notes = Vec::from_iter((!places.is_empty()).then(|| Note::wrote(&places)));
            notes.push(Note::Marks(mem::take(&mut self.buffered_marks)));
            journal.append_all(&notes)?;
        }
        self.out.write(&self.buffer)?;
        empty(&mut self.buffer);
        self.has_failed = false;
        Ok(())
    }

    fn note(&self, note: &Note) -> Result<()> {
        self.journal
            .as_ref()
            .map_or(Ok(()), |journal| journal.append(note))
    }

    fn note_trouble(&mut self, rows: &RowText) -> Result<()> {
        if rows.has_trouble && !mem::replace(&mut self.has_trouble, true) {
            self.note(&Note::Trouble)?;
        }
        Ok(())
    }

    /// Flushes, and keeps the rows that have waited for `age` in the run record.
    fn save(&mut self, waiting: &Waiting<RowText>, age: Duration) -> Result<()> {
        self.flush()?;
        let Some(journal) = &self.journal else {
            return Ok(());
        };
        let mut notes = Vec::new();
        self.unsaved.retain(|&first, since| {
            let is_due = since.elapsed() >= age;
            if is_due && let Some(piece) = waiting.get(&first) {
                let text = String::from_utf8_lossy(&piece.rows.text).into();
                notes.push(Note::Held { first, text });
            }
            !is_due
        });
        journal.append_all(&notes)
    }
}

impl Sink for RowSink {
    type Rows = RowText;
    type Error = anyhow::Error;

    fn first_place(&self) -> Option<u64> {
        self.is_ordered.then_some(self.rows)
    }

    fn write(&mut self, piece: &mut Piece<RowText>) -> Result<()> {
        self.note_trouble(&piece.rows)?;
        self.unsaved.remove(&piece.places.start);
        let rows = piece.places.end - piece.places.start;
        self.rows += rows;
        if self.journal.is_some() {
            self.mark(self.end.after(&piece.rows.text, rows));
            if !self.is_ordered {
                extend_places(&mut self.buffered_places, piece.places.clone());
            }
        }
        if self.buffer.is_empty() {
            mem::swap(&mut self.buffer, &mut piece.rows.text);
        } else {
            self.buffer.extend_from_slice(&piece.rows.text);
        }
        if self.buffer.len() >= FLUSH_AT {
            self.flush()?;
        }
        Ok(())
    }

    fn note_waiting(&mut self, piece: &Piece<RowText>) -> Result<()> {
        self.note_trouble(&piece.rows)?;
        if self.journal.is_some() {
            self.unsaved.insert(piece.places.start, Instant::now());
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        // A header alone is not worth an earlier result.
        if self.rows == 0 && self.out.holds_an_earlier_result() {
            return Ok(());
        }
        self.write_buffer()
    }

    fn tick(&mut self, waiting: &Waiting<RowText>, done: u64) -> Result<()> {
        self.out.check_is_open()?;
        self.save(waiting, HOLD_AFTER)?;
        if let Some(journal) = &self.journal
            && self.last_sync.elapsed() > SYNC_EVERY
        {
            if (1..TOO_MANY_TO_SYNC).contains(&(done - self.done_at_last_sync)) {
                journal.sync()?;
                self.out.sync()?;
            }
            self.last_sync = Instant::now();
            self.done_at_last_sync = done;
        }
        Ok(())
    }

    fn salvage(&mut self, waiting: &Waiting<RowText>) {
        // The run already has a reason to end, and that is the one to report.
        let saved = self.save(waiting, Duration::ZERO);
        if saved.is_ok() && self.out.is_packed() && self.rows > 0 && !self.has_failed {
            let _ = self.out.finish();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        output::Format,
        run::{Identity, RunRecord, Shard},
    };

    #[test]
    fn a_stop_keeps_a_row_that_has_only_just_begun_to_wait() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.csv");
        let record = RunRecord::new(Identity {
            settings: BTreeMap::new(),
            format: Format::Csv,
            columns: Vec::new(),
            inputs: Vec::new(),
            shard: Shard::WHOLE,
        });
        let journal = Arc::new(record.save(&path).unwrap());
        let sink = RowSink::new(Destination::nowhere(), Vec::new(), true);
        let mut sink = sink.after(Mark::default(), false, Some(journal));
        let rows = RowText {
            text: b"2,optimal\n".into(),
            has_trouble: false,
        };
        let piece = Piece { places: 1..2, rows };
        sink.note_waiting(&piece).unwrap();
        sink.salvage(&Waiting::from([(1, piece)]));
        let held = RunRecord::load(&path, 0).unwrap().unwrap().held;
        assert_eq!(held, BTreeMap::from([(1, "2,optimal\n".into())]));
    }
}
