//! A result file with a run record: starting it, resuming it and ending it.

use std::{
    collections::BTreeMap,
    fs::{self, File, TryLockError},
    io::{self, Seek, SeekFrom},
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    Finished, Identity, RecordFeed, RowSink, RunRecord,
    record::{End, Journal},
};
use crate::{
    batch::Sink,
    observer::Observer,
    write::{Destination, Format, RowEnds, RowReader},
};

/// Rows that an earlier run finished but could not yet write, by place.
pub(super) type Recalled = BTreeMap<u64, Vec<u8>>;

/// An output that this process alone may write.
pub struct RunFile {
    path: PathBuf,
    file: File,
    /// Whether the record stays after a normal end.
    keeps_record: bool,
    header: Vec<u8>,
    is_ordered: bool,
}

/// What a file holds before any torn row at its end.
struct WholeRows {
    rows: u64,
    bytes: u64,
    /// False only if the header is whole, and is another run's.
    has_our_header: bool,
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
    /// Whether `path` is, or will be, a regular file of its own.
    pub fn suits(path: &Path) -> bool {
        let is_alias = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
            .iter()
            .any(|start| path.starts_with(start));
        !is_alias && fs::metadata(path).map_or(true, |existing| existing.is_file())
    }

    /// Opens and locks the file, and changes nothing in it.
    pub fn lock(
        path: &Path,
        header: Vec<u8>,
        is_ordered: bool,
        keeps_record: bool,
    ) -> Result<Self> {
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(path);
        let file = file.with_context(|| format!("cannot write {}", path.display()))?;
        // Some network file systems have no locks, and a run must still be possible there.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another run is writing {}", path.display());
        }
        Ok(Self {
            path: path.to_owned(),
            file,
            keeps_record,
            header,
            is_ordered,
        })
    }

    /// Empties the file for a new run, unless it holds an unfinished one and there is no `force`.
    pub fn start(
        &self,
        identity: Identity,
        feed: &mut RecordFeed,
        force: bool,
        observer: &dyn Observer,
    ) -> Result<RunStart> {
        let earlier = if force {
            None
        } else {
            RunRecord::load(&self.path, u64::MAX)?
        };
        if earlier.is_some_and(|earlier| earlier.end.is_none()) && self.length()? > 0 {
            bail!(Refusal::Unfinished(self.path.clone()));
        }
        // In this order, a kill never leaves a record beside rows that are not its own.
        let _ = fs::remove_file(RunRecord::path_for(&self.path));
        let record = RunRecord::new(identity);
        self.cut_to(0)?;
        let journal = match record.save(&self.path) {
            Err(error) if !self.keeps_record => {
                observer.warn(&format!("{error:#}; this run cannot be resumed"));
                None
            }
            journal => Some(journal?),
        };
        self.open(&record, journal, feed, 0)
    }

    /// Continues the run that the file holds. Nothing is changed until all is known to agree.
    pub fn resume(
        &self,
        identity: Identity,
        feed: &mut RecordFeed,
        observer: &dyn Observer,
    ) -> Result<RunStart> {
        let refusal = |why: &str| Refusal::CannotResume {
            path: self.path.clone(),
            why: why.to_owned(),
        };
        let WholeRows {
            rows,
            bytes: whole_bytes,
            has_our_header,
        } = self.whole_rows(identity.format)?;
        let Some(mut record) = RunRecord::load(&self.path, rows)? else {
            ensure!(self.length()? == 0, refusal("it has no run record"));
            return self.start(identity, feed, true, observer);
        };
        let earlier_shard = record.identity.shard;
        let other_shard =
            || (identity.shard != earlier_shard).then(|| format!("as shard {earlier_shard}"));
        if let Some(difference) = identity.difference(&record.identity).or_else(other_shard) {
            bail!(refusal(&format!("it was run {difference}")));
        }
        let is_overgrown = record.end.is_some_and(|end| whole_bytes > end.bytes);
        ensure!(
            has_our_header && !is_overgrown,
            refusal("something else has changed it")
        );

        let done = if self.is_ordered {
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
        let is_reached = |end: End| end.rows == rows && end.bytes == whole_bytes;
        if record.end.take().is_some_and(is_reached) && self.length()? == whole_bytes {
            return Ok(RunStart::AlreadyFinished {
                has_trouble: record.has_trouble,
            });
        }
        feed.recalled = recalled(&record.held, identity.format, rows);
        self.cut_to(whole_bytes)?;
        let journal = record.save(&self.path)?;
        self.open(&record, Some(journal), feed, rows)
    }

    /// Marks the run as finished, or removes its record. After a failed input it stays unfinished.
    pub fn finish<W>(&self, finished: &Finished<W>) -> Result<()> {
        let Some(mut record) = RunRecord::load(&self.path, u64::MAX)? else {
            return Ok(());
        };
        if finished.findings.failures > 0 && (self.keeps_record || record.identity.has_a_stream()) {
            Ok(())
        } else if self.keeps_record {
            record.end = Some(End {
                rows: finished.rows,
                bytes: self.length()?,
            });
            record.save(&self.path).map(drop)
        } else {
            fs::remove_file(RunRecord::path_for(&self.path)).context("cannot remove the run record")
        }
    }

    fn open(
        &self,
        record: &RunRecord,
        journal: Option<Journal>,
        feed: &mut RecordFeed,
        rows: u64,
    ) -> Result<RunStart> {
        let header = if self.length()? == 0 {
            self.header.clone()
        } else {
            Vec::new()
        };
        let out = Destination::file(&self.path, self.writing(self.file.try_clone())?);
        let journal = journal.map(Arc::new);
        feed.witness = journal.clone().filter(|_| record.identity.has_a_stream());
        let sink = RowSink::new(out, header, self.is_ordered);
        let mut sink = sink.after(rows, record.has_trouble, journal);
        sink.flush()?;
        Ok(RunStart::Ready(Box::new(sink)))
    }

    fn whole_rows(&self, format: Format) -> Result<WholeRows> {
        let mut reader = RowReader::new(&self.path, format, 256 << 10);
        let has_our_header =
            self.header.is_empty() || reader.next()?.is_none_or(|header| header == self.header);
        let mut rows = 0;
        while reader.next()?.is_some() {
            rows += 1;
        }
        Ok(WholeRows {
            rows,
            bytes: reader.offset,
            has_our_header,
        })
    }

    fn length(&self) -> Result<u64> {
        self.writing(self.file.metadata().map(|file| file.len()))
    }

    fn cut_to(&self, bytes: u64) -> Result<()> {
        // ext4 takes any truncation as a reason to write the whole file out when it is closed.
        if self.length()? != bytes {
            self.writing(self.file.set_len(bytes))?;
        }
        self.writing((&self.file).seek(SeekFrom::Start(bytes)).map(drop))
    }

    fn writing<T>(&self, result: io::Result<T>) -> Result<T> {
        result.with_context(|| format!("cannot write {}", self.path.display()))
    }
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

fn recalled(held: &BTreeMap<u64, String>, format: Format, from: u64) -> Recalled {
    let mut rows = Recalled::new();
    let mut ends = RowEnds::new(format);
    for (&first, text) in held {
        let mut rest = text.as_bytes();
        let mut place = first;
        while let Some(length) = ends.first(rest) {
            rows.extend((place >= from).then(|| (place, rest[..length].to_vec())));
            rest = &rest[length..];
            place += 1;
        }
    }
    rows
}
