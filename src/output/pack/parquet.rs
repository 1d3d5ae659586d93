//! Parquet, a row group at a time.

use std::{fs::File, io::Write};

use anyhow::{Context, Result};
use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_schema::{DataType, Schema};
use parquet::{
    arrow::{ArrowWriter, arrow_reader::ParquetRecordBatchReaderBuilder},
    basic::{Compression, Encoding},
    errors::ParquetError,
    file::properties::{EnabledStatistics, WriterProperties},
    schema::types::ColumnPath,
};

use super::{PackOptions, Spool};
use crate::output::infer::{Inference, convert};

/// Our columns of text whose values seldom repeat, for which a dictionary would only cost time.
const VARIED_TEXTS: [&str; 2] = ["board", "moves"];

pub fn pack(mut spool: Spool<'_>, plan: PackOptions, out: &mut (dyn Write + Send)) -> Result<()> {
    let header = spool.next_batch()?;
    let mut inference = Inference::new(header.context("the rows have no header")?.schema_ref());
    if plan.needs_inference {
        spool.scan(|batch| inference.add(batch.schema_ref()))?;
    }
    let schema = inference.finish();
    let mut writer =
        ArrowWriter::try_new(out, schema.clone(), Some(properties(&schema))).map_err(cause)?;
    while let Some(batch) = spool.next_batch()? {
        // The writer goes by its own schema, and takes a dictionary for a column of its values.
        let columns = convert(&batch, &schema).into_iter().map(|it| ("", it));
        writer
            .write(&RecordBatch::try_from_iter(columns)?)
            .map_err(cause)?;
        if writer.memory_size() > plan.memory {
            writer.flush().map_err(cause)?;
        }
    }
    writer.close().map(drop).map_err(cause)
}

fn properties(schema: &Schema) -> WriterProperties {
    let mut properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_statistics_enabled(EnabledStatistics::None);
    for field in schema.fields() {
        let name = field.name().as_str();
        let path = || ColumnPath::from(name);
        if VARIED_TEXTS.contains(&name) {
            properties = properties.set_column_dictionary_enabled(path(), false);
        } else if *field.data_type() == DataType::Int64 {
            // Differences take a few bits each, and are quicker than a dictionary or compression.
            properties = properties
                .set_column_dictionary_enabled(path(), false)
                .set_column_encoding(path(), Encoding::DELTA_BINARY_PACKED)
                .set_column_compression(path(), Compression::UNCOMPRESSED);
        }
    }
    properties.build()
}

/// The parquet crate wraps a failed write in words of its own.
fn cause(error: ParquetError) -> anyhow::Error {
    match error {
        ParquetError::External(inner) => match inner.downcast::<std::io::Error>() {
            Ok(failed_write) => (*failed_write).into(),
            Err(other) => anyhow::anyhow!(other),
        },
        other => other.into(),
    }
}

/// Reads a result back, in batches of so many `rows`.
pub fn read_parquet(file: File, rows: usize) -> Result<impl RecordBatchReader> {
    let builder = ParquetRecordBatchReaderBuilder::try_new(file)?;
    Ok(builder.with_batch_size(rows).build()?)
}
