//! Joins the shards of one run into the file that one process would have written.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use super::{Identity, RunRecord, Shard, marks::Mark};
use crate::{
    cancel::CancelToken,
    input::Source,
    output::{Blocks, CellReader, Destination, Format, RowReader},
};

/// The shards of one run, checked against each other.
pub struct Shards {
    pub format: Format,
    /// Set if a record has a row for each step of its path.
    steps: Option<CellReader>,
    /// By index.
    files: Vec<ShardFile>,
    pub rows: u64,
    pub has_trouble: bool,
}

/// It is open only while a block is read, so that a thousand can be read side by side.
struct ShardFile {
    path: PathBuf,
    /// `None` while its run is unfinished.
    rows: Option<u64>,
    /// The sum that its record gives, unless that is of format 1.
    crc: Option<u32>,
    read: Mark,
}

impl Blocks for &mut ShardFile {
    fn append(&mut self, offset: u64, count: usize, to: &mut Vec<u8>) -> io::Result<usize> {
        let count = (&File::open(&self.path)?).append(offset, count, to)?;
        self.read = self.read.after(&to[to.len() - count..], 0);
        Ok(count)
    }
}

impl Shards {
    pub fn count(&self) -> usize {
        self.files.len()
    }

    pub fn write(&mut self, out: &mut Destination, cancel: &CancelToken) -> Result<()> {
        let Some(packing) = self.format.packing() else {
            return self.write_lines(out, cancel);
        };
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        for (index, file) in self.files.iter_mut().enumerate() {
            cancel.check()?;
            let name = file.path.display().to_string();
            let found =
                Mark::of_file(&file.path, 0).with_context(|| format!("cannot read {name}"))?;
            ensure!(
                file.crc.take() == Some(found.crc),
                "{name} has changed since its run"
            );
            let packed = File::open(&file.path)?;
            file.path = folder.path().join(index.to_string());
            let mut lines = BufWriter::new(File::create(&file.path)?);
            let unpacked = (packing.unpack)(packed, &mut lines).and_then(|()| Ok(lines.flush()?));
            unpacked.with_context(|| format!("cannot unpack {name}"))?;
        }
        let mut spool = Destination::spool()?;
        self.write_lines(&mut spool, cancel)?;
        spool.pack(packing, out)
    }

    /// Takes a record's rows from each shard in turn.
    fn write_lines(&mut self, out: &mut Destination, cancel: &CancelToken) -> Result<()> {
        /// For all the shards' buffers together.
        const BUFFERS: usize = 4 << 20;
        let block = (BUFFERS / self.files.len()).clamp(1 << 10, 256 << 10);
        let paths: Vec<PathBuf> = self.files.iter().map(|file| file.path.clone()).collect();
        let unreadable = |turn: usize| format!("cannot read {}", paths[turn].display());
        let changed = |turn: usize| format!("{} has changed since its run", paths[turn].display());
        let reader = |file| RowReader::new(file, self.format, block);
        let mut readers: Vec<_> = self.files.iter_mut().map(reader).collect();

        let mut text = Vec::new();
        if self.format.has_header() {
            for (turn, reader) in readers.iter_mut().enumerate() {
                let header = reader.next().with_context(|| unreadable(turn))?;
                let header = header.with_context(|| changed(turn))?;
                ensure!(text.is_empty() || text == header, changed(turn));
                header.clone_into(&mut text);
            }
        }
        for turn in (0..readers.len()).cycle().take(self.rows as usize) {
            let row = readers[turn].next().with_context(|| unreadable(turn))?;
            text.extend_from_slice(row.with_context(|| changed(turn))?);
            if let Some(steps) = &mut self.steps {
                let mut is_later = |row: &[u8]| matches!(steps.first_byte(row), Some(b'1'..=b'9'));
                while let Some(row) = readers[turn]
                    .next_if(&mut is_later)
                    .with_context(|| unreadable(turn))?
                {
                    text.extend_from_slice(row);
                }
            }
            if text.len() >= Destination::WORTH_WRITING {
                cancel.check()?;
                out.write(&text)?;
                text.clear();
            }
        }
        for (turn, reader) in readers.iter_mut().enumerate() {
            let has_ended = reader.next().with_context(|| unreadable(turn))?.is_none();
            let ShardFile { crc, read, .. } = &reader.blocks;
            ensure!(
                has_ended && crc.is_none_or(|crc| crc == read.crc),
                changed(turn)
            );
        }
        out.write(text)
    }

    pub fn check(sources: &[Source]) -> Result<Self> {
        let mut first: Option<(RunRecord, &Path)> = None;
        let mut found = BTreeMap::new();
        let mut unfinished = Vec::new();
        let mut has_trouble = false;
        for source in sources {
            let Source::File {
                path,
                bytes: Some(bytes),
                ..
            } = source
            else {
                bail!("{} is not a regular file", source.name())
            };
            if path.extension().is_some_and(|end| end == "run") && path.with_extension("").is_file()
            {
                continue;
            }
            let name = path.display();
            let record = RunRecord::load(path, u64::MAX)?;
            let record = record.with_context(|| {
                format!("{name} is no shard: there is no run record {name}.run beside it")
            })?;
            ensure!(
                !record.identity.settings.contains_key(Identity::METHODS),
                "{name} is no shard: it holds the rows of a comparison"
            );
            let shard = record.identity.shard;
            has_trouble |= record.has_trouble;
            match record.end {
                Some(end) => ensure!(
                    end.bytes == *bytes,
                    "{name} (shard {shard}) has changed since its run"
                ),
                None => unfinished.push(format!("{name} (shard {shard})")),
            }
            if let Some((first, first_path)) = &first
                && let Some(difference) = difference(first, &record)
            {
                bail!(
                    "{name} is from another run than {}: it was run {difference}",
                    first_path.display()
                );
            }
            let last_mark = record.marks.as_ref().and_then(|marks| marks.all().last());
            let file = ShardFile {
                path: path.clone(),
                rows: record.end.map(|end| end.rows),
                crc: last_mark.map(|mark| mark.crc),
                read: Mark::default(),
            };
            if let Some(twin) = found.insert(shard.index, file) {
                bail!(
                    "shard {shard} is given twice, as {} and as {name}",
                    twin.path.display()
                );
            }
            first.get_or_insert((record, path));
        }
        let (first, _) = first.context("there are no shards to merge")?;
        let count = first.identity.shard.count;
        let missing = (0..count)
            .filter(|index| !found.contains_key(index))
            .map(|index| format!("shard {index}/{count}"));
        let faults = [
            ("missing", missing.take(100).collect()),
            ("unfinished", unfinished),
        ];
        let faults = faults
            .iter()
            .filter(|(_, shards)| !shards.is_empty())
            .map(|(fault, shards)| format!("{fault}: {}", shards.join(", ")));
        let faults = faults.collect::<Vec<_>>().join("; ");
        let is_to_do = |index: &u64| found.get(index).is_none_or(|file| file.rows.is_none());
        let to_do: Vec<String> = (0..count)
            .filter(is_to_do)
            .take(10_000)
            .map(|index| index.to_string())
            .collect();
        ensure!(
            faults.is_empty(),
            "cannot merge; {faults}; to run again with --resume: {}",
            to_do.join(",")
        );

        let shares = found.values().filter_map(|file| file.rows);
        let rows = shares.fold(0, u64::saturating_add);
        for (&index, file) in &found {
            let share = Shard { index, count }.share_of(rows);
            let name = file.path.display();
            ensure!(
                file.rows == Some(share),
                "{name} does not have its share of the rows"
            );
        }
        let Identity {
            format,
            columns,
            settings,
            ..
        } = &first.identity;
        let steps = CellReader::new(*format, columns, "step");
        Ok(Self {
            format: *format,
            steps: steps.filter(|_| settings.contains_key("each-state")),
            files: found.into_values().collect(),
            rows,
            has_trouble,
        })
    }
}

/// How `other` was run, if not like `first`.
fn difference(first: &RunRecord, other: &RunRecord) -> Option<String> {
    let count = other.identity.shard.count;
    let both_ended = first.end.is_some() && other.end.is_some();
    (first.identity.difference(&other.identity))
        .or_else(|| {
            (first.identity.shard.count != count).then(|| format!("as one of {count} shards"))
        })
        .or_else(|| (both_ended && first.read != other.read).then(|| "on other input".into()))
}
