//! Merges shards in a text format, by copying their rows as they are.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use anyhow::{Context, Result, ensure};

use crate::{
    cancel::CancelToken,
    journal::{ARRAY_END, CellReader, Mark, RowReader, ShardFile, Shards, json_object},
    output::{Format, ResultWriter},
};

/// For all the shards' buffers together.
const BUFFERS: usize = 4 << 20;

/// A file that is open only while a block is read, so that a thousand can be read side by side.
struct Reopened<'a> {
    path: &'a Path,
    read: Mark,
}

impl Read for Reopened<'_> {
    fn read(&mut self, block: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(self.path)?;
        file.seek(SeekFrom::Start(self.read.bytes))?;
        let count = file.read(block)?;
        self.read = self.read.after(&block[..count], 0);
        Ok(count)
    }
}

pub fn merge(shards: &Shards, out: &mut ResultWriter, cancel: &CancelToken) -> Result<()> {
    let (files, format) = (&shards.files, shards.identity.format);
    let block = (BUFFERS / files.len()).clamp(1 << 10, 256 << 10);
    let mut readers = Vec::new();
    for ShardFile { path, .. } in files {
        let read = Mark::default();
        readers.push(RowReader::new(Reopened { path, read }, format, block));
    }

    // The first line is a header or an opening bracket, and the same in every shard.
    let is_an_array = format == Format::Json;
    let mut first = Vec::new();
    if format.delimiter().is_some() || is_an_array {
        for (reader, file) in readers.iter_mut().zip(files) {
            let line = reader.next().with_context(|| file.unreadable())?;
            let line = line.filter(|line| first.is_empty() || first == *line);
            line.with_context(|| file.changed())?.clone_into(&mut first);
        }
    }
    if !is_an_array {
        out.write(first)?;
    }
    // The writer makes an array of JSON lines.
    let mut write = |row: &[u8]| match is_an_array {
        true => out.write(json_object(row)).and_then(|()| out.write("\n")),
        false => out.write(row),
    };
    let cells = |place| CellReader::new(format, &shards.identity.columns, place);
    let mut counter = shards.counter().map(|(place, first)| (cells(place), first));
    for turn in (0..readers.len()).cycle().take(shards.rows as usize) {
        cancel.check()?;
        let (reader, file) = (&mut readers[turn], &files[turn]);
        let unreadable = || file.unreadable();
        let row = reader.next().with_context(unreadable)?;
        write(row.with_context(|| file.changed())?)?;
        if let Some((cells, first)) = &mut counter {
            let mut is_later = |row: &[u8]| cells.number(row) > Some(*first);
            while let Some(row) = reader.next_if(&mut is_later).with_context(unreadable)? {
                write(row)?;
            }
        }
    }
    for (reader, file) in readers.iter_mut().zip(files) {
        let rest = reader.next().with_context(|| file.unreadable())?;
        let has_ended = rest == is_an_array.then_some(ARRAY_END);
        // Only a record of format 1 has no sum, and that format had no arrays.
        let is_intact = (file.crc).map_or(!is_an_array, |crc| crc == reader.source.read.crc);
        ensure!(has_ended && is_intact, file.changed());
    }
    Ok(())
}
