//! Merges Parquet shards. Typed columns pass through. A column whose type each shard inferred from
//! its own values becomes its text again, and gets one type from the values of all.

use std::{
    fs::File,
    io::{BufWriter, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use arrow_array::{Array, RecordBatch, RecordBatchReader, cast::AsArray, types::Int64Type};

use crate::{
    cancel::CancelToken,
    input::Value,
    journal::{Mark, Shards},
    output::{
        Cells, ColumnType, OutputColumn, ResultWriter, Row, Rows, Spool, is_inferred,
        keep_shared_puzzle, original_text, read_parquet, write_segment,
    },
};

/// For all the shards' batches together, and for each batch of the result.
const ROWS_IN_MEMORY: usize = 8 << 10;

/// A shard as a spool of small batches. A Parquet reader would hold a page of every column, and
/// its file open, which is too much for a thousand shards.
struct ShardReader {
    spool: PathBuf,
    offset: u64,
    batch: RecordBatch,
    row: usize,
}

struct ShardRow<'a> {
    shard: &'a ShardReader,
    columns: &'a [OutputColumn],
}

pub fn merge(shards: &Shards, out: &mut ResultWriter, cancel: &CancelToken) -> Result<()> {
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let batch_rows = (ROWS_IN_MEMORY / shards.files.len()).clamp(32, 1024);
    let mut readers = Vec::new();
    for (index, file) in shards.files.iter().enumerate() {
        let whole = Mark::of_file(&file.path, 0).with_context(|| file.unreadable())?;
        ensure!(file.crc == Some(whole.crc), file.changed());
        let spool = scratch.path().join(index.to_string());
        let reader = ShardReader::new(&file.path, spool, batch_rows, cancel);
        readers.push(reader.with_context(|| file.unreadable())?);
    }
    let width = readers[0].batch.schema_ref().fields().len();
    let columns = (0..width).map(|index| common_column(&readers, index));
    let encoder = out.begin(columns.collect())?;

    let (mut rows, mut count) = (Rows::default(), 0);
    for turn in (0..readers.len()).cycle().take(shards.rows as usize) {
        let shard = &mut readers[turn];
        ensure!(shard.has_a_row(cancel)?, shards.files[turn].changed());
        loop {
            let columns = encoder.columns();
            encoder.encode(&ShardRow { shard, columns }, &mut rows);
            shard.row += 1;
            count += 1;
            if !shard.has_a_row(cancel)? || !shard.is_a_later_row(shards.counter()) {
                break;
            }
        }
        if count >= ROWS_IN_MEMORY {
            out.write_rows(&encoder, &mut rows)?;
            count = 0;
        }
    }
    out.write_rows(&encoder, &mut rows)
}

fn common_column(readers: &[ShardReader], index: usize) -> OutputColumn {
    let mut common = readers[0].batch.schema_ref().field(index).clone();
    let mut has_a_type = true;
    for ShardReader { batch, .. } in readers {
        let field = batch.schema_ref().field(index);
        has_a_type &= !is_inferred(field) && field.data_type() == common.data_type();
        // A shard with no rows says nothing of the boards.
        if batch.num_rows() > 0 {
            keep_shared_puzzle(&mut common, field);
        }
    }
    let name = common.name().clone();
    match has_a_type {
        true => OutputColumn::new(name, ColumnType::Arrow(common.into())),
        false => OutputColumn::new(name, ColumnType::Untyped),
    }
}

impl ShardReader {
    fn new(path: &Path, spool: PathBuf, batch_rows: usize, cancel: &CancelToken) -> Result<Self> {
        let batches = read_parquet(File::open(path)?, batch_rows)?;
        let schema = batches.schema();
        let mut out = BufWriter::new(File::create(&spool)?);
        for batch in batches {
            cancel.check()?;
            write_segment(&batch?, &mut out)?;
        }
        out.flush()?;
        let mut reader = Self {
            spool,
            offset: 0,
            batch: RecordBatch::new_empty(schema),
            row: 0,
        };
        reader.has_a_row(cancel)?;
        Ok(reader)
    }

    /// Reads the next batch if this one is used up.
    fn has_a_row(&mut self, cancel: &CancelToken) -> Result<bool> {
        if self.row == self.batch.num_rows() {
            let mut file = File::open(&self.spool)?;
            file.seek(SeekFrom::Start(self.offset))?;
            let mut spool = Spool::new(&file, cancel);
            if let Some(batch) = spool.next_batch()? {
                (self.batch, self.row, self.offset) = (batch, 0, spool.position()?);
            }
        }
        Ok(self.row < self.batch.num_rows())
    }

    /// Whether the current row is of the same record as the row before.
    fn is_a_later_row(&self, counter: Option<(usize, u64)>) -> bool {
        counter.is_some_and(|(column, first)| {
            let numbers = self.batch.column(column).as_primitive_opt::<Int64Type>();
            numbers.is_some_and(|it| it.is_valid(self.row) && it.value(self.row) > first as i64)
        })
    }
}

impl Row for ShardRow<'_> {
    fn write(&self, cells: &mut impl Cells) {
        let ShardReader { batch, row, .. } = self.shard;
        let typed = batch.columns().iter().zip(batch.schema_ref().fields());
        for (column, (array, field)) in self.columns.iter().zip(typed) {
            if column.kind != ColumnType::Untyped {
                cells.input(Some(Value::Arrow(array, *row)));
            } else if let Some((text, kind)) = original_text(field, array, *row) {
                cells.text(&text, kind);
            } else {
                cells.null();
            }
        }
    }
}
