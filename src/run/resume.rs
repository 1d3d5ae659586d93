//! A result file with a run record: starting it, resuming it and ending it.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, BufReader, Seek, SeekFrom},
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    Finished, Identity, Outputs, RecordFeed, RowSink, RunRecord,
    marks::{Agreement, Mark, Marks},
    outputs::{earlier_result, replace_own, writing},
    record::{End, Journal},
};
use crate::{
    batch::Sink,
    observer::Observer,
    output::{Destination, Format, RowEnds, RowReader},
    system::LockedFile,
};

const BLOCK: usize = 256 << 10;

/// Rows that an earlier run finished but could not yet write, by place.
pub(super) type Recalled = BTreeMap<u64, Vec<u8>>;

/// An output that this process alone may write.
pub struct RunFile {
    path: PathBuf,
    locked: Arc<LockedFile>,
    was_there: bool,
    options: RunOptions,
}

pub struct RunOptions {
    pub format: Format,
    pub header: Vec<u8>,
    /// A comparison has a row for each method. `None` if the number varies.
    pub rows_per_place: Option<usize>,
    pub is_ordered: bool,
    /// Whether the record stays after a normal end.
    pub keeps_record: bool,
    pub resume: bool,
    /// Whether an unfinished run may be overwritten.
    pub force: bool,
}

pub enum RunStart {
    /// There is work to do, after the rows that the sink already has.
    Ready(Box<RowSink>),
    AlreadyFinished {
        has_trouble: bool,
    },
}

/// Why a file was left as it is. A front end can say how to overrule it.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{} holds an unfinished run", .0.display())]
    Unfinished(PathBuf),
    #[error("cannot resume {}: {why}", path.display())]
    CannotResume { path: PathBuf, why: String },
}

impl RunFile {
    /// Opens and locks the file, and changes nothing in it.
    pub fn lock(outputs: &mut Outputs<'_>, path: &Path, options: RunOptions) -> Result<Self> {
        let (locked, was_there) =
            outputs.run(path, options.resume || options.format.packing().is_some())?;
        Ok(Self {
            path: path.to_owned(),
            locked: Arc::new(locked),
            was_there,
            options,
        })
    }

    /// Resumes the run or starts it, as the options say.
    pub fn begin(
        &self,
        identity: Identity,
        feed: &mut RecordFeed,
        observer: &dyn Observer,
    ) -> Result<RunStart> {
        if self.options.resume {
            match RunRecord::load(&self.path, u64::MAX)? {
                Some(record) => return self.resume(record, &identity, feed, observer),
                None => ensure!(self.length()? == 0, self.refusal("it has no run record")),
            }
        } else if !self.options.force {
            // This fails on somebody's own file that has the record's name.
            RunRecord::load(&self.path, u64::MAX)?;
            earlier_result(&self.path, &self.locked, !self.was_there)?;
        }
        self.start(identity, feed, observer)
    }

    /// Empties the file for a new run.
    fn start(
        &self,
        identity: Identity,
        feed: &mut RecordFeed,
        observer: &dyn Observer,
    ) -> Result<RunStart> {
        // In this order, a kill never leaves a record beside rows that are not its own.
        let _ = fs::remove_file(RunRecord::path_for(&self.path));
        let record = RunRecord::new(identity);
        self.cut_to(0)?;
        let journal = match record.save(&self.path) {
            Err(error) if !self.options.keeps_record => {
                observer.warn(&format!("{error:#}; this run cannot be resumed"));
                None
            }
            journal => Some(journal?),
        };
        self.open(&record, journal, feed, Mark::default())
    }

    /// Continues the run that the file holds. Nothing is changed until all is known to agree.
    fn resume(
        &self,
        record: RunRecord,
        identity: &Identity,
        feed: &mut RecordFeed,
        observer: &dyn Observer,
    ) -> Result<RunStart> {
        let refusal = |why: &str| self.refusal(why);
        let earlier_shard = record.identity.shard;
        let other_shard =
            || (identity.shard != earlier_shard).then(|| format!("as shard {earlier_shard}"));
        if let Some(difference) = identity.difference(&record.identity).or_else(other_shard) {
            bail!(refusal(&format!("it was run {difference}")));
        }
        let (mut marks, kept) = self.sound_rows(record)?;
        let rows = kept.rows;
        let mut record = RunRecord::load(&self.path, rows)?.context("the run record is gone")?;
        let length = self.length()?;
        let is_overgrown = record.end.is_some_and(|end| length > end.bytes);
        ensure!(!is_overgrown, refusal("something else has added to it"));

        let done = if self.options.is_ordered {
            record.wrote.clear();
            Vec::from_iter(Some(0..rows))
        } else {
            record.wrote = first_places(&record.wrote, rows);
            record.wrote.clone()
        };
        let accounted_for: u64 = done.iter().map(|places| places.end - places.start).sum();
        ensure!(
            accounted_for == rows,
            refusal("it has rows that its record lacks")
        );
        feed.skip(done);
        if identity.has_a_stream() {
            ensure!(
                feed.agrees_with(record.read, record.end.is_some()),
                refusal("it was run on other input")
            );
            record.read = feed.checkpoint();
        }
        let is_reached = |end: End| end.rows == rows && end.bytes == kept.bytes;
        if record.end.take().is_some_and(is_reached) {
            return Ok(RunStart::AlreadyFinished {
                has_trouble: record.has_trouble,
            });
        }
        if length > kept.bytes {
            let path = self.path.display();
            observer.warn(&format!(
                "{path} is torn after {rows} rows; the rest is solved again"
            ));
        }
        // Rows that cannot be told apart by their number are solved again.
        if let Some(per_place) = self.options.rows_per_place {
            feed.recalled = recalled(&record.held, identity.format, per_place, rows);
        }
        marks.cut_to(kept);
        record.marks = Some(marks);
        self.cut_to(kept.bytes)?;
        let journal = record.save(&self.path)?;
        self.open(&record, Some(journal), feed, kept)
    }

    /// The record's marks, and the last of them that the file bears out.
    fn sound_rows(&self, record: RunRecord) -> Result<(Marks, Mark)> {
        let unreadable = || format!("cannot read {}", self.path.display());
        let (marks, agreement) = match record.marks {
            Some(marks) => {
                let file = BufReader::with_capacity(BLOCK, &self.locked.file);
                let agreement = marks.check(file).with_context(unreadable)?;
                (marks, agreement)
            }
            None => (self.mark_format_1(&record.identity)).with_context(unreadable)?,
        };
        match agreement {
            Agreement::UpTo(kept) => Ok((marks, kept)),
            Agreement::ChangedAfter(Mark { rows, bytes, .. }) => bail!(self.refusal(&format!(
                "something else has changed it after its first {rows} rows, which are kept if \
                 you cut it to {bytes} bytes"
            ))),
        }
    }

    /// Makes the marks that a record of format 1 lacks. All that can be checked is the header, and
    /// the rows' numbers if they come first.
    fn mark_format_1(&self, identity: &Identity) -> io::Result<(Marks, Agreement)> {
        let RunOptions {
            header, is_ordered, ..
        } = &self.options;
        let is_numbered = *is_ordered && identity.columns.first().is_some_and(|name| name == "row");
        let mut reader = RowReader::new(&self.locked.file, identity.format, BLOCK);
        let mut marks = Marks::default();
        let mut end = Mark::default();
        while let Some(row) = reader.next()? {
            let is_header = end.bytes == 0 && !header.is_empty();
            let is_right = if is_header {
                row == header
            } else {
                !is_numbered || first_number(row) == identity.shard.row_at(end.rows)
            };
            if !is_right {
                return Ok((marks, Agreement::ChangedAfter(end)));
            }
            end = end.after(row, u64::from(!is_header));
            marks.push(end);
        }
        Ok((marks, Agreement::UpTo(end)))
    }

    /// Packs the rows if the format is not lines, and marks the run as finished or removes its record.
    /// After a failed input it stays unfinished.
    pub fn finish<W>(&self, finished: &Finished<W>) -> Result<()> {
        let Some(mut record) = RunRecord::load(&self.path, u64::MAX)? else {
            return self.pack().map(drop);
        };
        if finished.findings.failures > 0
            && (self.options.keeps_record || record.identity.has_a_stream())
        {
            Ok(())
        } else if self.options.keeps_record {
            let mut bytes = self.length()?;
            if self.pack()? {
                let whole = writing(&self.path, Mark::of_file(&self.path, finished.rows))?;
                record.marks.insert(Marks::default()).push(whole);
                bytes = whole.bytes;
            }
            let rows = finished.rows;
            record.end = Some(End { rows, bytes });
            record.save(&self.path).map(drop)
        } else {
            self.pack()?;
            fs::remove_file(RunRecord::path_for(&self.path)).context("cannot remove the run record")
        }
    }

    /// Returns whether the format needs it. The lines stay until their replacement is complete.
    fn pack(&self) -> Result<bool> {
        let Some(packing) = self.options.format.packing() else {
            return Ok(false);
        };
        let pack =
            |out: &mut Destination| out.write_with(|out| (packing.pack)(&self.locked.file, out));
        replace_own(&self.path, pack).map(|()| true)
    }

    fn open(
        &self,
        record: &RunRecord,
        journal: Option<Journal>,
        feed: &mut RecordFeed,
        kept: Mark,
    ) -> Result<RunStart> {
        let header = if kept.bytes == 0 {
            self.options.header.clone()
        } else {
            Vec::new()
        };
        let out = Destination::file(&self.path, Arc::clone(&self.locked), None);
        let journal = journal.map(Arc::new);
        feed.witness = journal.clone().filter(|_| record.identity.has_a_stream());
        let sink = RowSink::new(out, header, self.options.is_ordered);
        let mut sink = sink.after(kept, record.has_trouble, journal);
        sink.flush()?;
        Ok(RunStart::Ready(Box::new(sink)))
    }

    fn length(&self) -> Result<u64> {
        Ok(writing(&self.path, self.locked.file.metadata())?.len())
    }

    fn cut_to(&self, bytes: u64) -> Result<()> {
        let mut file = &self.locked.file;
        // ext4 takes any truncation as a reason to write the whole file out when it is closed.
        if self.length()? != bytes {
            writing(&self.path, file.set_len(bytes))?;
        }
        writing(&self.path, file.seek(SeekFrom::Start(bytes)).map(drop))
    }

    fn refusal(&self, why: &str) -> Refusal {
        Refusal::CannotResume {
            path: self.path.clone(),
            why: why.to_owned(),
        }
    }
}

fn first_number(row: &[u8]) -> Option<u64> {
    let mut runs = row.split(|byte| !byte.is_ascii_digit());
    let digits = runs.find(|digits| !digits.is_empty())?;
    str::from_utf8(digits).ok()?.parse().ok()
}

/// The first `count` of the places.
fn first_places(all: &[Range<u64>], mut count: u64) -> Vec<Range<u64>> {
    let clip = |places: &Range<u64>| {
        let taken = count.min(places.end - places.start);
        count -= taken;
        (taken > 0).then(|| places.start..places.start + taken)
    };
    all.iter().map_while(clip).collect()
}

fn recalled(held: &BTreeMap<u64, String>, format: Format, per_place: usize, from: u64) -> Recalled {
    let mut rows = Recalled::new();
    let mut ends = RowEnds::new(format);
    let mut first_place =
        |text: &[u8]| (0..per_place).try_fold(0, |end, _| Some(end + ends.first(&text[end..])?));
    for (&first, text) in held {
        let mut rest = text.as_bytes();
        let mut place = first;
        while let Some(length) = first_place(rest) {
            rows.extend((place >= from).then(|| (place, rest[..length].to_vec())));
            rest = &rest[length..];
            place += 1;
        }
    }
    rows
}
