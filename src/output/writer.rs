//! An open output, which takes encoded rows and makes the result of them.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    mem,
    path::Path,
};

use anyhow::{Context, Result, ensure};
use arrow_array::RecordBatch;

use super::{
    ColumnType, Encoder, Format, OutputColumn, PartFile, Rows, Spool, Stream,
    infer::{Inference, convert},
    pack::PackOptions,
    writing,
};
use crate::{
    batch::RowBuffer,
    cancel::CancelToken,
    system::{format_bytes, memory_limit},
};

/// So many bytes are worth a call to the system.
const WORTH_WRITING: usize = 32 << 10;
/// The most that is held of a Parquet row group.
const LARGEST_ROW_GROUP: u64 = 32 << 20;

/// Turns encoded rows into text for people. It may hold some back until it has seen enough.
pub trait Layout: Send {
    /// The text that is ready, once it has these whole `rows` too.
    fn lay_out(&mut self, rows: &[u8], are_the_last: bool) -> String;
}

pub struct ResultWriter {
    format: Format,
    destination: Destination,
    buffer: Vec<u8>,
    /// After a failed write the output may end in a torn row, and nothing may follow that. Every
    /// later write fails with the same cause, since any thread may be the first to report it.
    failure: Option<io::Error>,
    plan: PackOptions,
    pub layout: Option<Box<dyn Layout>>,
}

enum Destination {
    File(PartFile),
    /// With a temporary file as the spool, if the format is packed.
    Stream(Stream, Option<File>),
    /// With the bytes that the batches take, and the limit once that has been found out.
    Memory(Vec<RecordBatch>, u64, Option<u64>),
    Nowhere,
}

impl ResultWriter {
    fn new(format: Format, destination: Destination) -> Self {
        Self {
            format,
            destination,
            buffer: Vec::new(),
            failure: None,
            layout: None,
            plan: PackOptions {
                memory: LARGEST_ROW_GROUP as usize,
                needs_inference: false,
            },
        }
    }

    pub fn to_file(file: PartFile, format: Format) -> Self {
        Self::new(format, Destination::File(file))
    }

    pub fn to_stream(stream: Stream, format: Format) -> Result<Self> {
        ensure!(
            !(format.is_binary() && stream.is_terminal()),
            "{format} is not a text format; give -o, or pipe it"
        );
        let spool = format.is_packed().then(tempfile::tempfile).transpose();
        let spool = spool.context("cannot make a temporary file")?;
        Ok(Self::new(format, Destination::Stream(stream, spool)))
    }

    pub fn to_memory() -> Self {
        Self::new(Format::Parquet, Destination::Memory(Vec::new(), 0, None))
    }

    /// For a job that makes no rows.
    pub fn to_nowhere() -> Self {
        Self::new(Format::Lines, Destination::Nowhere)
    }

    /// Keeps packing within its share of this memory `limit`.
    pub fn within(mut self, limit: u64) -> Self {
        self.plan.memory = LARGEST_ROW_GROUP.min(limit / 8) as usize;
        self
    }

    /// A result in memory counts as Parquet, whose types it has.
    pub fn format(&self) -> Format {
        self.format
    }

    pub fn is_terminal(&self) -> bool {
        matches!(&self.destination, Destination::Stream(stream, _) if stream.is_terminal())
    }

    pub fn is_a_file(&self) -> bool {
        matches!(self.destination, Destination::File(_))
    }

    pub fn is_in_memory(&self) -> bool {
        matches!(self.destination, Destination::Memory(..))
    }

    pub fn part_file(&mut self) -> Option<&mut PartFile> {
        match &mut self.destination {
            Destination::File(file) => Some(file),
            _ => None,
        }
    }

    /// The encoder whose rows this output takes.
    pub fn encoder(&mut self, columns: Vec<OutputColumn>) -> Encoder {
        let is_open = |it: &OutputColumn| it.states_puzzle || it.kind == ColumnType::Untyped;
        self.plan.needs_inference = columns.iter().any(is_open);
        match self.destination {
            Destination::Memory(..) => Encoder::for_memory(columns),
            _ => Encoder::new(columns, self.format, self.is_terminal()),
        }
    }

    /// Like [`Self::encoder`], and writes its header.
    pub fn begin(&mut self, columns: Vec<OutputColumn>) -> Result<Encoder> {
        let encoder = self.encoder(columns);
        self.push(&mut encoder.header())?;
        Ok(encoder)
    }

    /// Takes finished rows into the buffer, and leaves `rows` empty.
    pub fn push(&mut self, rows: &mut Rows) -> Result<()> {
        rows.failure.take().map_or(Ok(()), Err)?;
        if let Destination::Memory(batches, bytes, _) = &mut self.destination {
            *bytes += rows.bytes() as u64;
            batches.extend(rows.batch.take());
            let bytes = *bytes;
            self.check_room_for(bytes)?;
        } else if self.buffer.is_empty() {
            mem::swap(&mut self.buffer, &mut rows.bytes);
        } else {
            self.buffer.extend_from_slice(&rows.bytes);
        }
        rows.clear();
        Ok(())
    }

    /// Finishes these rows and writes them at once.
    pub fn write_rows(&mut self, encoder: &Encoder, rows: &mut Rows) -> Result<()> {
        encoder.finish(rows);
        self.push(rows)?;
        self.flush()
    }

    /// Fails if the result is in memory, and so many `bytes` do not fit there.
    pub fn check_room_for(&mut self, bytes: u64) -> Result<()> {
        /// Any machine has this much, so a smaller result need not ask.
        const ALWAYS_THERE: u64 = 16 << 20;
        if let Destination::Memory(_, _, limit) = &mut self.destination
            && bytes > ALWAYS_THERE
        {
            let limit = *limit.get_or_insert_with(|| memory_limit(None));
            ensure!(
                bytes <= limit,
                "the result would take more than the {} of memory that there is; ask for it in parts",
                format_bytes(limit)
            );
        }
        Ok(())
    }

    pub fn is_worth_flushing(&self) -> bool {
        self.buffer.len() >= WORTH_WRITING
    }

    /// Writes text or whole rows, through the buffer.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.buffer.extend_from_slice(bytes.as_ref());
        if self.is_worth_flushing() {
            self.flush()?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        self.write_buffer(false)
    }

    fn write_buffer(&mut self, is_the_end: bool) -> Result<()> {
        /// The buffer keeps its room, unless a huge row made it larger than this.
        const MOST_KEPT: usize = 1 << 20;
        let copy = |why: &io::Error| io::Error::new(why.kind(), why.to_string());
        self.failure.as_ref().map(copy).map_or(Ok(()), Err)?;
        if let Some(layout) = &mut self.layout {
            self.buffer = layout.lay_out(&self.buffer, is_the_end).into_bytes();
        }
        if self.buffer.is_empty() {
            return Ok(());
        }
        let written = match &mut self.destination {
            Destination::File(file) => file.write(&self.buffer),
            Destination::Stream(stream, None) => stream.write_all(&self.buffer),
            Destination::Stream(_, Some(spool)) => {
                writing(Path::new("a temporary file"), spool.write_all(&self.buffer))
            }
            Destination::Memory(..) | Destination::Nowhere => Ok(()),
        };
        written.inspect_err(|why| self.failure = Some(copy(why)))?;
        self.buffer.clear();
        self.buffer.shrink_to(MOST_KEPT);
        Ok(())
    }

    /// Fails if nothing more can be written, be there anything to write or not.
    pub fn check_is_open(&self) -> Result<()> {
        match &self.destination {
            Destination::File(file) => Ok(file.check_is_ours()?),
            Destination::Stream(stream, _) => Ok(stream.check_is_open()?),
            Destination::Memory(..) | Destination::Nowhere => Ok(()),
        }
    }

    /// Completes the output. Returns the batches of a result in memory.
    pub fn finish(mut self, cancel: &CancelToken) -> Result<Vec<RecordBatch>> {
        self.write_out(cancel)?;
        self.publish()
    }

    /// The same for outputs that belong together. No file is replaced until all are on the disk, so
    /// that a stop or a failed write leaves no new one beside an old one.
    pub fn finish_all(mut all: Vec<Self>, cancel: &CancelToken) -> Result<Vec<Vec<RecordBatch>>> {
        all.iter_mut().try_for_each(|it| it.write_out(cancel))?;
        all.into_iter().map(Self::publish).collect()
    }

    fn write_out(&mut self, cancel: &CancelToken) -> Result<()> {
        self.write_buffer(true)?;
        cancel.check()?;
        let Self { format, plan, .. } = *self;
        let pack = |spool: &File, out: &mut (dyn Write + Send)| {
            Spool::new(spool, cancel).pack(format, plan, out)
        };
        match &mut self.destination {
            Destination::File(file) if format.is_packed() => file.pack(pack),
            Destination::File(file) => file.sync(),
            Destination::Stream(stream, Some(spool)) => {
                let mut out = BufWriter::with_capacity(WORTH_WRITING, stream);
                pack(spool, &mut out)?;
                Ok(out.flush()?)
            }
            _ => Ok(()),
        }
    }

    fn publish(self) -> Result<Vec<RecordBatch>> {
        match self.destination {
            Destination::File(file) => file.publish()?,
            Destination::Stream(stream, _) => stream.finish()?,
            Destination::Memory(batches, ..) if self.plan.needs_inference => {
                return with_inferred_types(batches);
            }
            Destination::Memory(batches, ..) => return Ok(batches),
            Destination::Nowhere => {}
        }
        Ok(Vec::new())
    }
}

fn with_inferred_types(batches: Vec<RecordBatch>) -> Result<Vec<RecordBatch>> {
    let mut inference = Inference::new(batches[0].schema_ref());
    for batch in &batches {
        inference.add(batch.schema_ref());
    }
    let schema = inference.finish();
    let converted = |batch| RecordBatch::try_new(schema.clone(), convert(&batch, &schema));
    Ok(batches
        .into_iter()
        .map(converted)
        .collect::<Result<_, _>>()?)
}
