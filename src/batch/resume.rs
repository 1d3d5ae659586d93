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
    Feed, Finished, Identity, RunRecord, Sink,
    record::{End, Journal},
};
use crate::{
    cli::console::Console,
    observer::Observer,
    write::{Destination, Format, RowReader, row_length},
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

pub enum Opening {
    /// There is work to do, after this many rows of an earlier run.
    Ready(Box<Sink>, u64),
    AlreadyFinished {
        has_trouble: bool,
    },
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
        feed: &mut Feed,
        force: bool,
        console: &Console,
    ) -> Result<Opening> {
        let earlier = if force {
            None
        } else {
            RunRecord::load(&self.path, u64::MAX)?
        };
        if earlier.is_some_and(|earlier| earlier.end.is_none()) && self.length()? > 0 {
            bail!(
                "{} holds an unfinished run; give --resume to continue it, or --force to start again",
                self.path.display()
            );
        }
        // In this order, a kill never leaves a record beside rows that are not its own.
        let _ = fs::remove_file(RunRecord::path_for(&self.path));
        let record = RunRecord::new(identity);
        self.cut_to(0)?;
        let journal = match record.save(&self.path) {
            Err(error) if !self.keeps_record => {
                console.warn(&format!("{error:#}; this run cannot be resumed"));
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
        feed: &mut Feed,
        console: &Console,
    ) -> Result<Opening> {
        let name = self.path.display();
        let refusal = |why: &str| {
            format!("cannot resume {name}: {why}; give --force instead of --resume to start again")
        };
        let (rows, whole_bytes, has_our_header) = self.whole_rows(identity.format)?;
        let Some(mut record) = RunRecord::load(&self.path, rows)? else {
            ensure!(self.length()? == 0, refusal("it has no run record"));
            return self.start(identity, feed, true, console);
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

        record.wrote = if self.is_ordered {
            Vec::new()
        } else {
            first_places(&record.wrote, rows)
        };
        let mut done = if self.is_ordered {
            Vec::from_iter(Some(0..rows))
        } else {
            record.wrote.clone()
        };
        ensure!(
            done.iter()
                .map(|places| places.end - places.start)
                .sum::<u64>()
                == rows,
            refusal("it has rows that its record lacks")
        );
        done.sort_by_key(|places| places.start);
        feed.done = done.into();
        if identity.has_a_stream() {
            ensure!(
                feed.agrees_with(record.read, record.end.is_some()),
                refusal("it was run on other input")
            );
            record.read = feed.checkpoint();
        }
        if record
            .end
            .take()
            .is_some_and(|end| (end.rows, end.bytes) == (rows, whole_bytes))
            && self.length()? == whole_bytes
        {
            return Ok(Opening::AlreadyFinished {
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
        feed: &mut Feed,
        rows: u64,
    ) -> Result<Opening> {
        let header = if self.length()? == 0 {
            self.header.clone()
        } else {
            Vec::new()
        };
        let out = Destination::file(&self.path, self.writing(self.file.try_clone())?);
        let mut sink = Sink::new(out, header, self.is_ordered);
        (sink.journal, sink.rows, sink.has_trouble) =
            (journal.map(Arc::new), rows, record.has_trouble);
        feed.witness = sink
            .journal
            .clone()
            .filter(|_| record.identity.has_a_stream());
        sink.flush()?;
        Ok(Opening::Ready(Box::new(sink), rows))
    }

    /// The number of whole rows, where they end, and whether the header, if it is whole, is this run's.
    fn whole_rows(&self, format: Format) -> Result<(u64, u64, bool)> {
        let (mut rows, mut count) = (RowReader::new(&self.path, format, 256 << 10), 0);
        let has_our_header =
            self.header.is_empty() || rows.next()?.is_none_or(|header| header == self.header);
        while rows.next()?.is_some() {
            count += 1;
        }
        Ok((count, rows.offset, has_our_header))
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
    for (&first, text) in held {
        let (mut place, mut rest) = (first, text.as_bytes());
        while let Some(length) = row_length(rest, format) {
            rows.extend((place >= from).then(|| (place, rest[..length].to_vec())));
            (place, rest) = (place + 1, &rest[length..]);
        }
    }
    rows
}
