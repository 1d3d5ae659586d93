//! Takes the engine's finished rows. In a run with a record, it first notes what resuming will need.

use std::{
    collections::BTreeMap,
    fs, io, mem,
    ops::Range,
    path::PathBuf,
    sync::Arc,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use arrow_array::RecordBatch;

use super::{
    Run, RunRecord,
    marks::{Mark, Marks},
    record::{End, Held, Journal, Note, extend_places},
};
use crate::{
    batch::{Piece, Sink, Waiting},
    cancel::CancelToken,
    output::{ResultWriter, Rows, paths::part_of, sync, writing},
    search::checkpoint::Checkpoints,
};

/// A row that has waited this long for an earlier one goes into the run record.
const HOLD_AFTER: Duration = Duration::from_millis(500);
const SYNC_EVERY: Duration = Duration::from_secs(10);

pub struct RowSink {
    pub out: ResultWriter,
    is_ordered: bool,
    /// The places that are written or in the buffer, those of an earlier run included.
    pub rows: u64,
    /// Whether any row is `invalid`, `limit` or `wrong`.
    pub has_trouble: bool,
    /// For the solvers of a run with a record.
    pub checkpoints: Option<Arc<dyn Checkpoints>>,
    recorder: Option<Recorder>,
}

/// What the sink keeps for the run record.
struct Recorder {
    journal: Arc<Journal>,
    output: PathBuf,
    keeps_record: bool,
    /// The end of all that is written or in the buffer.
    end: Mark,
    /// The end of each piece in the buffer, and in an unordered run their places.
    buffered_marks: Vec<Mark>,
    buffered_places: Vec<Range<u64>>,
    /// The waiting pieces that are not in the run record, with when they came.
    unsaved: BTreeMap<u64, Instant>,
    held_earlier: Vec<Piece<Rows>>,
    last_sync: Instant,
    /// A sync may take seconds, so a thread of its own waits for it.
    syncing: Option<JoinHandle<io::Result<()>>>,
}

impl RowSink {
    /// For an output that cannot be resumed, and has its header.
    pub fn new(out: ResultWriter, is_ordered: bool) -> Self {
        Self {
            out,
            is_ordered,
            rows: 0,
            has_trouble: false,
            checkpoints: None,
            recorder: None,
        }
    }

    /// Goes on after the rows that an earlier run `kept`.
    pub(super) fn with_journal(
        out: ResultWriter,
        run: &Run<'_>,
        journal: Arc<Journal>,
        (kept, has_trouble, held_earlier): (Mark, bool, Vec<Piece<Rows>>),
    ) -> Result<Self> {
        let mut recorder = Recorder {
            journal,
            output: run.path.to_owned(),
            keeps_record: run.keeps_record,
            end: kept,
            buffered_marks: Vec::new(),
            buffered_places: Vec::new(),
            unsaved: BTreeMap::new(),
            held_earlier,
            last_sync: Instant::now(),
            syncing: None,
        };
        let mut sink = Self::new(out, run.is_ordered);
        let mut header = run.encoder.header();
        if kept.bytes == 0 && !header.bytes.is_empty() {
            recorder.mark(&header.bytes, 0);
            sink.out.push(&mut header)?;
        }
        sink.rows = kept.rows;
        sink.has_trouble = has_trouble;
        sink.recorder = Some(recorder);
        sink.flush()?;
        Ok(sink)
    }

    /// Completes the output, and marks its run as finished or removes its record. Returns the
    /// batches of a result in memory.
    pub fn finish(mut self, cancel: &CancelToken) -> Result<Vec<RecordBatch>> {
        self.flush()?;
        let Some(mut recorder) = self.recorder else {
            return self.out.finish(cancel);
        };
        recorder.wait_for_the_sync()?;
        let is_packed = self.out.format().is_packed();
        self.out.finish(cancel)?;

        let (output, mut end) = (recorder.output, recorder.end);
        // Windows renames nothing over a file that is open.
        drop(recorder.journal);
        if !recorder.keeps_record {
            fs::remove_file(RunRecord::path_for(&output))
                .context("cannot remove the run record")?;
        } else if let Some(mut record) = RunRecord::load(&output)? {
            if is_packed {
                end = writing(&output, Mark::of_file(&output, end.rows))?;
                record.marks = Marks::default();
                record.marks.push(end);
            }
            let Mark { rows, bytes, .. } = end;
            record.end = Some(End { rows, bytes });
            record.save(&output)?;
        }
        Ok(Vec::new())
    }

    fn note_trouble(&mut self, rows: &Rows) -> Result<()> {
        let is_the_first = rows.has_trouble && !mem::replace(&mut self.has_trouble, true);
        match &self.recorder {
            Some(recorder) if is_the_first => recorder.journal.append(&[Note::Trouble]),
            _ => Ok(()),
        }
    }

    /// Flushes, and keeps the rows that have waited for `age` in the run record.
    fn save(&mut self, waiting: &Waiting<Rows>, age: Duration) -> Result<()> {
        self.flush()?;
        let Some(recorder) = &mut self.recorder else {
            return Ok(());
        };
        let mut notes = Vec::new();
        recorder.unsaved.retain(|first, since| {
            let is_due = since.elapsed() >= age;
            if is_due && let Some(Piece { places, rows }) = waiting.get(first) {
                let held = Held::new(places, &rows.bytes, self.out.format());
                notes.push(Note::Held(held));
            }
            !is_due
        });
        recorder.journal.append(&notes)
    }
}

impl Recorder {
    fn mark(&mut self, bytes: &[u8], rows: u64) {
        self.end = self.end.after(bytes, rows);
        self.buffered_marks.push(self.end);
    }

    fn wait_for_the_sync(&mut self) -> Result<()> {
        let synced = self.syncing.take().and_then(|thread| thread.join().ok());
        Ok(writing(&part_of(&self.output), synced.unwrap_or(Ok(())))?)
    }

    fn sync_if_due(&mut self, part: &fs::File) -> Result<()> {
        let is_idle = self.syncing.as_ref().is_none_or(JoinHandle::is_finished);
        if is_idle && self.last_sync.elapsed() > SYNC_EVERY {
            self.wait_for_the_sync()?;
            let files = [self.journal.handle()?, part.try_clone()?];
            let thread = thread::Builder::new().spawn(move || files.iter().try_for_each(sync));
            self.syncing = Some(thread.context("cannot start a thread")?);
            self.last_sync = Instant::now();
        }
        Ok(())
    }
}

impl Sink for RowSink {
    type Rows = Rows;
    type Error = anyhow::Error;

    fn first_place(&self) -> Option<u64> {
        self.is_ordered.then_some(self.rows)
    }

    fn take_held(&mut self) -> Vec<Piece<Rows>> {
        let held = self.recorder.as_mut().map(|it| &mut it.held_earlier);
        held.map(mem::take).unwrap_or_default()
    }

    fn write(&mut self, Piece { places, rows }: &mut Piece<Rows>) -> Result<()> {
        rows.failure.take().map_or(Ok(()), Err)?;
        self.note_trouble(rows)?;
        let count = places.end - places.start;
        self.rows += count;
        if let Some(recorder) = &mut self.recorder {
            recorder.unsaved.remove(&places.start);
            recorder.mark(&rows.bytes, count);
            if !self.is_ordered {
                extend_places(&mut recorder.buffered_places, places.clone());
            }
        }
        self.out.push(rows)?;
        if self.out.is_worth_flushing() {
            self.flush()?;
        }
        Ok(())
    }

    fn note_waiting(&mut self, piece: &Piece<Rows>) -> Result<()> {
        self.note_trouble(&piece.rows)?;
        if let Some(recorder) = &mut self.recorder
            && piece.rows.failure.is_none()
        {
            recorder.unsaved.insert(piece.places.start, Instant::now());
        }
        Ok(())
    }

    /// The record gets its notes before the file gets the rows that they speak of.
    fn flush(&mut self) -> Result<()> {
        if let Some(recorder) = &mut self.recorder
            && !recorder.buffered_marks.is_empty()
        {
            self.out.check_is_open()?;
            let places = mem::take(&mut recorder.buffered_places);
            let mut notes = Vec::from_iter((!places.is_empty()).then(|| Note::wrote(&places)));
            notes.push(Note::Marks(recorder.buffered_marks.clone()));
            recorder.journal.append(&notes)?;
            recorder.buffered_marks.clear();
        }
        self.out.flush()
    }

    fn tick(&mut self, waiting: &Waiting<Rows>) -> Result<()> {
        self.out.check_is_open()?;
        self.save(waiting, HOLD_AFTER)?;
        match (&mut self.recorder, self.out.part_file()) {
            (Some(recorder), Some(part)) => recorder.sync_if_due(part.file()),
            _ => Ok(()),
        }
    }

    fn salvage(&mut self, waiting: &Waiting<Rows>) {
        // The run already has a reason to end, and that is the one to report.
        let _ = self.save(waiting, Duration::ZERO);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        journal::{Identity, Shard},
        output::{Encoder, Format, PartFile},
    };

    #[test]
    fn a_stop_keeps_a_row_that_has_only_just_begun_to_wait() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("out.jsonl");
        let format = Format::Jsonl;
        let run = Run {
            path,
            identity: Identity {
                settings: BTreeMap::new(),
                format,
                columns: Vec::new(),
                inputs: Vec::new(),
                shard: Shard::default(),
                is_migrated: false,
                has_exact_searches: true,
            },
            encoder: &Encoder::new(Vec::new(), format, false),
            is_ordered: true,
            keeps_record: false,
        };
        let out = ResultWriter::to_file(PartFile::lock(path).unwrap(), format);
        let journal = Arc::new(RunRecord::new(run.identity.clone()).save(path).unwrap());
        let mut sink = RowSink::with_journal(out, &run, journal, Default::default()).unwrap();
        let mut rows = Rows::default();
        rows.bytes = b"{\"row\":2}\n".into();
        let expected = Held::new(&(1..2), &rows.bytes, format);
        let piece = Piece { places: 1..2, rows };
        sink.note_waiting(&piece).unwrap();
        sink.salvage(&Waiting::from([(1, piece)]));
        let held = RunRecord::load_with_held_rows(path, 0)
            .unwrap()
            .unwrap()
            .held;
        assert_eq!(held, BTreeMap::from([(1, expected)]));
    }
}
