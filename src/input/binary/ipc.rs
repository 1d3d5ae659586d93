//! Arrow's own formats: the IPC file, which is also called Feather, and the IPC stream.

use std::{
    fs::File,
    io::{BufReader, Seek},
};

use anyhow::Result;
use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_ipc::reader::{FileReader, StreamReader};

use super::{BinaryFormat, Opened};
use crate::input::{
    batch::bytes_of,
    options::ReadOptions,
    table_input::{Batches, RangeIndex},
};

pub const FILE: BinaryFormat = BinaryFormat {
    noun: "a Feather file",
    magic: b"ARROW1\0\0",
    open: |file, options| {
        let reader: Open = |file, columns| Ok(Box::new(FileReader::try_new(file, columns)?));
        open("Feather", reader, file, options)
    },
};

pub const STREAM: BinaryFormat = BinaryFormat {
    noun: "an Arrow stream",
    magic: b"\xff\xff\xff\xff",
    open: |file, options| {
        let reader: Open = |file, columns| Ok(Box::new(StreamReader::try_new(file, columns)?));
        open("an Arrow stream", reader, file, options)
    },
};

/// Makes a reader of the given columns, or of all.
type Open = fn(BufReader<File>, Option<Vec<usize>>) -> Result<Box<dyn RecordBatchReader + Send>>;

fn open(description: &str, open: Open, mut file: File, options: &ReadOptions) -> Result<Opened> {
    let mut from_start = |columns| {
        file.rewind()?;
        open(BufReader::new(file.try_clone()?), columns)
    };
    let schema = from_start(Some(Vec::new()))?.schema();
    // Whether pandas' index fits depends on the number of rows, which these formats do not state.
    let mut rows = None;
    if RangeIndex::of(&schema).is_some() {
        let counts = from_start(Some(Vec::new()))?.map(|batch| Ok(batch?.num_rows() as u64));
        rows = Some(counts.sum::<Result<u64>>()?);
    }
    let (reader, options) = (from_start(None)?, options.clone());
    let table = Batches {
        schema: reader.schema(),
        rows,
        batches: Box::new(reader.map(move |batch| {
            let batch: RecordBatch = batch?;
            options.check_memory(bytes_of(&batch) as u64, "one batch of its rows")?;
            Ok(batch)
        })),
    };
    Ok(Opened::table(description.into(), table))
}
