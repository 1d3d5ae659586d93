//! Merges shards in a text format, by copying their rows as they are.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use crate::{
    cancel::CancelToken,
    journal::{Blocks, CellReader, Mark, RowReader, Shards},
    output::{Format, ResultWriter},
};

/// For all the shards' buffers together.
const BUFFERS: usize = 4 << 20;

/// A file that is open only while a block is read, so that a thousand can be read side by side.
struct Reopened {
    path: PathBuf,
    read: Mark,
}

impl Blocks for Reopened {
    fn append(&mut self, offset: u64, count: usize, to: &mut Vec<u8>) -> io::Result<usize> {
        let count = (&File::open(&self.path)?).append(offset, count, to)?;
        self.read = self.read.after(&to[to.len() - count..], 0);
        Ok(count)
    }
}

pub fn merge(shards: &Shards, out: &mut ResultWriter, cancel: &CancelToken) -> Result<()> {
    let (files, format) = (&shards.files, shards.identity.format);
    let unreadable = |turn: usize| format!("cannot read {}", files[turn].path.display());
    let block = (BUFFERS / files.len()).clamp(1 << 10, 256 << 10);
    let scratch = (format == Format::Json).then(tempfile::tempdir).transpose();
    let scratch = scratch.context("cannot make a temporary folder")?;
    let mut readers = Vec::new();
    for (turn, file) in files.iter().enumerate() {
        let mut path = file.path.clone();
        if let Some(folder) = &scratch {
            file.check_sum()?;
            path = folder.path().join(turn.to_string());
            unpack_json(&file.path, &path).with_context(|| unreadable(turn))?;
        }
        let read = Mark::default();
        readers.push(RowReader::new(Reopened { path, read }, format, block));
    }

    if format.delimiter().is_some() {
        let mut first = Vec::new();
        for (turn, reader) in readers.iter_mut().enumerate() {
            let header = reader.next().with_context(|| unreadable(turn))?;
            let header = header.filter(|header| first.is_empty() || first == *header);
            header
                .with_context(|| files[turn].changed())?
                .clone_into(&mut first);
        }
        out.write(first)?;
    }
    let cells = |place| CellReader::new(format, &shards.identity.columns, place);
    let mut counter = shards.counter().map(|(place, first)| (cells(place), first));
    for turn in (0..readers.len()).cycle().take(shards.rows as usize) {
        cancel.check()?;
        let reader = &mut readers[turn];
        let row = reader.next().with_context(|| unreadable(turn))?;
        out.write(row.with_context(|| files[turn].changed())?)?;
        if let Some((cells, first)) = &mut counter {
            let mut is_later = |row: &[u8]| cells.number(row) > Some(*first);
            while let Some(row) = reader
                .next_if(&mut is_later)
                .with_context(|| unreadable(turn))?
            {
                out.write(row)?;
            }
        }
    }
    for (turn, (reader, file)) in readers.iter_mut().zip(files).enumerate() {
        let has_ended = reader.next().with_context(|| unreadable(turn))?.is_none();
        let is_intact =
            scratch.is_some() || file.crc.is_none_or(|crc| crc == reader.blocks.read.crc);
        ensure!(has_ended && is_intact, file.changed());
    }
    Ok(())
}

/// Makes JSON lines of an array that has an object to a line.
fn unpack_json(array: &Path, lines: &Path) -> io::Result<()> {
    let mut out = BufWriter::new(File::create(lines)?);
    for line in BufReader::new(File::open(array)?).split(b'\n') {
        let line = line?;
        if line.starts_with(b"{") {
            out.write_all(line.strip_suffix(b",").unwrap_or(&line))?;
            out.write_all(b"\n")?;
        }
    }
    out.flush()
}
