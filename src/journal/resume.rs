//! Starts a run that has a record, or continues an earlier one.

use std::{
    fs::{self, File},
    io::{self, BufReader, Read, Seek},
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{
    RecordFeed, RowSink, Run, RunRecord,
    marks::{Agreement, Mark, Marks},
    migrate,
    searches::Searches,
};
use crate::{
    batch::Piece,
    observer::Observer,
    output::{PartFile, ResultWriter, Rows, sync, writing},
    system::LockedFile,
};

const BLOCK: usize = 256 << 10;

pub enum RunStart {
    /// There is work to do, after the rows that the sink already has.
    Ready(Box<RowSink>),
    AlreadyFinished {
        has_trouble: bool,
    },
}

pub fn cannot_resume(path: &Path, why: &str) -> anyhow::Error {
    let path = path.display();
    anyhow!("cannot resume {path}: {why}; give --force instead of --resume to start again")
}

fn part_file(out: &mut ResultWriter) -> &mut PartFile {
    out.part_file().expect("only a file has a run record")
}

impl Run<'_> {
    /// Begins anew. The file itself stays as it is until the run is complete.
    pub fn start(self, mut out: ResultWriter, feed: &mut RecordFeed) -> Result<RunStart> {
        // In this order, a kill never leaves a record beside rows that are not its own.
        let _ = fs::remove_file(RunRecord::path_for(self.path));
        part_file(&mut out).truncate(0, false)?;
        let record = RunRecord::new(self.identity.clone());
        self.go_on(out, record, Mark::default(), feed)
    }

    /// Continues the run of an `earlier` record. Nothing is changed until all is known to agree.
    pub fn resume(
        self,
        mut out: ResultWriter,
        mut earlier: RunRecord,
        feed: &mut RecordFeed,
        observer: &dyn Observer,
    ) -> Result<RunStart> {
        let refusal = |why: &str| cannot_resume(self.path, why);
        let unchanged_places = earlier.accept_mended(&self.identity.inputs);
        let inputs = earlier.identity.inputs.clone();
        let shard = earlier.identity.shard;
        let other_shard = || (self.identity.shard != shard).then(|| format!("as shard {shard}"));
        if let Some(difference) = (self.identity.difference(&earlier.identity)).or_else(other_shard)
        {
            bail!(refusal(&format!("it was run {difference}")));
        }

        if let Some(how) = earlier.identity.outdated_searches()
            && earlier.end.is_none()
            && !earlier.identity.began_under_lifo()
        {
            bail!(refusal(&format!("it was begun {how}")));
        }

        // A mended input may give a column another type, which the earlier rows do not have.
        let header = Mark::default().after(&self.encoder.header().bytes, 0);
        let has_other_types = self.identity.format.is_binary()
            && (earlier.marks.all().first()).is_none_or(|first| first.crc != header.crc);
        if unchanged_places.is_some_and(|places| places == 0 || has_other_types) {
            return self.start(out, feed);
        }
        if earlier.is_of_a_part() {
            take_back_published_rows(self.path, &earlier.marks, part_file(&mut out))?;
        }
        let rows_path = earlier.rows_file(self.path);
        let unreadable = || format!("cannot read {}", rows_path.display());
        let in_place = match earlier.is_of_a_part() {
            true => None,
            false => self.lock_the_file_itself()?,
        };
        let rows_file = match &in_place {
            Some(locked) => &locked.file,
            None if earlier.is_of_a_part() => part_file(&mut out).file(),
            // The file is gone, and what the part may hold is not this run's.
            None => &tempfile::tempfile()?,
        };
        let length = rows_file.metadata().with_context(unreadable)?.len();
        let is_overgrown = earlier.end.is_some_and(|end| length > end.bytes);
        ensure!(!is_overgrown, refusal("something else has added to it"));
        let (marks, sound) = self.check_rows(earlier, rows_file, &rows_path)?;
        let (mut record, kept) = self.reload(marks, sound, unchanged_places)?;
        record.identity.inputs = inputs;
        let is_torn = length > sound.bytes;

        let is_finished =
            (record.end).is_some_and(|end| (end.rows, end.bytes) == (kept.rows, kept.bytes));
        let has_a_text_spool = record.version < 3 && record.identity.format.is_binary();
        let convert = |rows: &[u8]| match has_a_text_spool {
            true => migrate::convert_spool(rows, self.encoder),
            false => Ok(rows.to_vec()),
        };
        if record.version < 3 {
            migrate::split_held_rows(&mut record, convert)?;
        }
        self.skip_finished_places(&mut record, kept, feed)?;
        if is_finished {
            part_file(&mut out).truncate(0, false)?;
            let has_trouble = record.has_trouble;
            return Ok(RunStart::AlreadyFinished { has_trouble });
        }
        if is_torn {
            let (path, rows) = (rows_path.display(), kept.rows);
            observer.warn(&format!(
                "{path} is damaged after {rows} rows; the rest is solved again"
            ));
        }

        let part = part_file(&mut out);
        let kept = match (&in_place, record.is_of_a_part()) {
            (Some(locked), _) => move_to_the_part(&locked.file, &mut record.marks, part, convert)?,
            (None, true) => kept,
            (None, false) => Mark::default(),
        };
        part.truncate(kept.bytes, true)?;
        let incomplete_file = in_place.map(|_| PathBuf::from(part.path()));
        record.end = None;
        let start = self.go_on(out, record, kept, feed)?;
        // The record now speaks of the part, so the file may go. It would pass for a whole result.
        if let Some(path) = incomplete_file {
            writing(&path, fs::remove_file(&path))?;
        }
        Ok(start)
    }

    /// For a run that is finished, or that an earlier release may still be writing in place.
    fn lock_the_file_itself(&self) -> Result<Option<LockedFile>> {
        if !self.path.exists() {
            return Ok(None);
        }
        let file = writing(
            self.path,
            File::options().read(true).write(true).open(self.path),
        )?;
        let busy = || anyhow!("another run is writing {}", self.path.display());
        // Without the system's locks, the part's marker stands for the file too.
        match file.try_lock() {
            Err(fs::TryLockError::WouldBlock) => Err(busy()),
            _ => Ok(Some(LockedFile::unshared(file))),
        }
    }

    /// The record's marks, and the last of them that the file bears out.
    fn check_rows(&self, record: RunRecord, file: &File, path: &Path) -> Result<(Marks, Mark)> {
        let checked = match record.version {
            1 => migrate::mark_rows(file, &record.identity, self),
            _ => {
                let agreement = (record.marks).check(BufReader::with_capacity(BLOCK, file));
                agreement.map(|agreement| (record.marks, agreement))
            }
        };
        match checked.with_context(|| format!("cannot read {}", path.display()))? {
            (marks, Agreement::UpTo(sound)) => Ok((marks, sound)),
            (_, Agreement::ChangedAfter(Mark { rows, bytes, .. })) => Err(cannot_resume(
                self.path,
                &format!(
                    "something else has changed {} after its first {rows} rows, which are kept if \
                     you cut it to {bytes} bytes",
                    path.display()
                ),
            )),
        }
    }

    /// The record again, now with the held rows that are still needed, and cut back to the end of
    /// the rows that are kept. Those end where the file is `sound`, or before an input that failed
    /// or was mended.
    fn reload(
        &self,
        mut marks: Marks,
        sound: Mark,
        unchanged_places: Option<u64>,
    ) -> Result<(RunRecord, Mark)> {
        let record = RunRecord::load_with_held_rows(self.path, sound.rows)?;
        let mut record = record.context("the run record is gone")?;
        let gap = unchanged_places.or(record.gap.take()).unwrap_or(u64::MAX);
        let before_the_gap = |places: &&Range<u64>| places.end <= gap;
        let rows_before_the_gap = match self.is_ordered || gap == u64::MAX {
            true => gap,
            false => count(record.wrote.iter().take_while(before_the_gap)),
        };
        let kept = marks.last_within(sound.rows.min(rows_before_the_gap));
        let kept = if kept.bytes > sound.bytes {
            sound
        } else {
            kept
        };
        marks.cut_to(kept);
        record.marks = marks;
        record.wrote = first_places(&record.wrote, kept.rows);
        record.held.retain(|_, held| held.places().end <= gap);
        Ok((record, kept))
    }

    /// Tells the feed which places are done, and checks a piped input against the earlier run's.
    fn skip_finished_places(
        &self,
        record: &mut RunRecord,
        kept: Mark,
        feed: &mut RecordFeed,
    ) -> Result<()> {
        record.held.retain(|&first, _| first >= kept.rows);
        let mut done = match self.is_ordered {
            true => Vec::from_iter(Some(0..kept.rows)),
            false => record.wrote.clone(),
        };
        ensure!(
            count(done.iter()) == kept.rows,
            cannot_resume(self.path, "it has rows that its record lacks")
        );
        done.extend(record.held.values().map(|held| held.places()));
        feed.skip(done);
        if self.identity.has_a_stream() {
            ensure!(
                feed.agrees_with(record.read, record.end.is_some()),
                cannot_resume(self.path, "it was run on other input")
            );
            record.read = feed.remaining.read;
        }
        Ok(())
    }

    /// Saves the record, and makes the sink that writes after the `kept` rows.
    fn go_on(
        self,
        mut out: ResultWriter,
        record: RunRecord,
        kept: Mark,
        feed: &mut RecordFeed,
    ) -> Result<RunStart> {
        let journal = Arc::new(record.save(self.path)?);
        part_file(&mut out).truncate(kept.bytes, true)?;
        feed.remaining.journal = Some(Arc::clone(&journal));
        feed.remaining.sums_records = self.identity.has_a_stream();
        let mut held = Vec::new();
        for earlier in record.held.values() {
            let mut rows = Rows::default();
            rows.bytes = earlier.rows(record.identity.format)?;
            let places = earlier.places();
            held.push(Piece { places, rows });
        }
        let searches = Searches {
            earlier: record.searches,
            journal: Arc::downgrade(&journal),
        };
        let mut sink =
            RowSink::with_journal(out, &self, journal, (kept, record.has_trouble, held))?;
        sink.checkpoints = Some(Arc::new(searches));
        Ok(RunStart::Ready(Box::new(sink)))
    }
}

/// A run that was killed just after it renamed its part has its rows in the file, though its record
/// does not say so. They are copied, since the file may as well be an equal, earlier result.
fn take_back_published_rows(path: &Path, marks: &Marks, part: &mut PartFile) -> Result<()> {
    let (0, Some(last), Ok(mut file)) = (part.length()?, marks.all().last(), File::open(path))
    else {
        return Ok(());
    };
    if file.metadata()?.len() == last.bytes
        && let Agreement::UpTo(sound) = marks.check(BufReader::with_capacity(BLOCK, &file))?
        && sound.bytes == last.bytes
    {
        file.rewind()?;
        writing(part.part(), io::copy(&mut file, &mut part.file()))?;
        part.file().rewind()?;
    }
    Ok(())
}

/// Copies the rows that the `marks` cover from the file to the part, a mark at a time, and gives
/// them the marks that they have there. Returns the last.
fn move_to_the_part(
    mut file: &File,
    marks: &mut Marks,
    part: &mut PartFile,
    convert: impl Fn(&[u8]) -> Result<Vec<u8>>,
) -> Result<Mark> {
    part.truncate(0, false)?;
    file.rewind()?;
    let (mut before, mut end) = (Mark::default(), Mark::default());
    for &mark in std::mem::take(marks).all() {
        let mut rows = vec![0; (mark.bytes - before.bytes) as usize];
        file.read_exact(&mut rows)?;
        let rows = convert(&rows)?;
        part.write(&rows)?;
        end = end.after(&rows, mark.rows - before.rows);
        marks.push(end);
        before = mark;
    }
    writing(part.part(), sync(part.file()))?;
    Ok(end)
}

fn count<'a>(all: impl Iterator<Item = &'a Range<u64>>) -> u64 {
    all.map(|places| places.end - places.start).sum()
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
