//! Makes the formats that cannot be appended to, once all their rows are there.
//!
//! Until then the rows wait in a *spool*, a file that a run can append to, check and resume like
//! CSV. For a JSON array the spool is JSON lines. For Parquet and numpy it is a series of
//! *segments*. Each is a whole Arrow IPC stream with one batch, and so needs nothing before it.

mod npy;
#[cfg(feature = "parquet")]
mod parquet;

use std::{
    fs::File,
    io::{BufRead, BufReader, Seek, Write},
};

use anyhow::Result;
use arrow_array::RecordBatch;
use arrow_ipc::{reader::StreamReader, writer::StreamWriter};
use arrow_schema::ArrowError;

#[cfg(feature = "parquet")]
pub use self::parquet::read_parquet;
use super::Format;
use crate::cancel::CancelToken;

/// Appends a batch to a spool.
pub fn write_segment(batch: &RecordBatch, spool: impl Write) -> Result<(), ArrowError> {
    let mut writer = StreamWriter::try_new(spool, batch.schema_ref())?;
    writer.write(batch)?;
    writer.finish()
}

/// A spool that is being read.
pub struct Spool<'a> {
    file: BufReader<&'a File>,
    cancel: &'a CancelToken,
}

impl<'a> Spool<'a> {
    /// Reads from the file's current position.
    pub fn new(file: &'a File, cancel: &'a CancelToken) -> Self {
        let file = BufReader::new(file);
        Self { file, cancel }
    }

    #[cfg(feature = "parquet")]
    pub fn position(&mut self) -> Result<u64> {
        Ok(self.file.stream_position()?)
    }

    /// The batch of the next segment, or `None` at the end.
    pub fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        self.cancel.check()?;
        if self.file.fill_buf()?.is_empty() {
            return Ok(None);
        }
        // Reading past the one batch takes the mark at the end of its stream too.
        let batches: Result<Vec<_>, _> = StreamReader::try_new(&mut self.file, None)?.collect();
        Ok(batches?.pop())
    }

    /// Writes all the rows as a file of this `format`.
    #[cfg_attr(not(feature = "parquet"), expect(unused_variables))]
    pub(super) fn pack(
        mut self,
        format: Format,
        plan: PackOptions,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        self.file.rewind()?;
        match format {
            #[cfg(feature = "parquet")]
            Format::Parquet => parquet::pack(self, plan, out),
            Format::Npy => npy::pack(&mut self, 0, out),
            Format::Npz => npy::pack_archive(self, out),
            _ => self.pack_json(out),
        }
    }

    /// Shows every batch to `look`, and goes back to the start.
    fn scan(&mut self, mut look: impl FnMut(&RecordBatch)) -> Result<()> {
        self.file.rewind()?;
        while let Some(batch) = self.next_batch()? {
            look(&batch);
        }
        Ok(self.file.rewind()?)
    }

    /// One array, with an object to a line.
    fn pack_json(mut self, out: &mut dyn Write) -> Result<()> {
        let mut before: &[u8] = b"\n";
        let mut line = Vec::new();
        out.write_all(b"[")?;
        while self.file.read_until(b'\n', &mut line)? > 0 {
            self.cancel.check()?;
            out.write_all(std::mem::replace(&mut before, b",\n"))?;
            out.write_all(line.trim_ascii_end())?;
            line.clear();
        }
        Ok(out.write_all(b"\n]\n")?)
    }
}

/// What packing needs to know beside the rows.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(feature = "parquet"), allow(dead_code))]
pub(super) struct PackOptions {
    /// The bytes of rows that may be held at a time.
    pub memory: usize,
    /// Whether the schema depends on the rows, which then take a pass of their own.
    pub needs_inference: bool,
}
