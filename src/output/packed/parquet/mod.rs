//! Typed Parquet with nulls, a row group at a time.

mod column;

use std::{fs::File, io::Write, sync::Arc};

use anyhow::{Context, Result, bail};
use parquet::{
    basic::Compression,
    file::{
        metadata::KeyValue,
        properties::{EnabledStatistics, WriterProperties},
        reader::{FileReader, SerializedFileReader},
        writer::SerializedFileWriter,
    },
    record::Field,
    schema::types::{ColumnPath, Type},
};

use self::column::{ColumnBuffer, Stored};
use super::Packing;
use crate::{
    input::FieldType,
    output::{
        Format, RowReader,
        cell::ValueType,
        format::{
            RowFormat,
            spool::{self, Spool},
        },
    },
};

const SPOOL: Spool<false> = Spool;

pub const PACKING: Packing = Packing {
    pack,
    unpack,
    is_binary: true,
};

/// The spool's header is kept under this key, since `merge` needs the types as they were declared.
const HEADER_KEY: &str = "tilesolve.columns";

/// A row group holds about this much of the spool, which bounds the memory.
const GROUP_BYTES: usize = 8 << 20;
const BLOCK: usize = 256 << 10;

/// Columns whose values seldom repeat, for which a dictionary would only cost time.
const VARIED_COLUMNS: [&str; 7] = [
    "row",
    "line",
    "board",
    "moves",
    "time_ns",
    "rank",
    "inversion_rank",
];

fn pack(lines: &File, out: &mut (dyn Write + Send)) -> Result<()> {
    let mut rows = RowReader::new(lines, Format::Parquet, BLOCK);
    let header = rows.next()?.unwrap_or_default().to_vec();
    let columns = spool::columns(&header).context("the rows have lost their header")?;
    let stored = stored_types(lines, &columns)?;
    let fields = columns
        .iter()
        .zip(&stored)
        .map(|((name, _), stored)| stored.field(name));
    let schema = Type::group_type_builder("schema").with_fields(fields.collect::<Result<_, _>>()?);
    let mut writer = SerializedFileWriter::new(out, schema.build()?.into(), properties(&header))?;

    let mut buffers: Vec<ColumnBuffer> = stored.into_iter().map(ColumnBuffer::new).collect();
    loop {
        let mut bytes = 0;
        while bytes < GROUP_BYTES
            && let Some(row) = rows.next()?
        {
            bytes += row.len();
            for (buffer, cell) in buffers.iter_mut().zip(spool::cells(row)) {
                buffer
                    .push(cell)
                    .context("a row does not fit its columns")?;
            }
        }
        if bytes == 0 {
            writer.close()?;
            return Ok(());
        }
        let mut group = writer.next_row_group()?;
        for buffer in &mut buffers {
            let mut column = group.next_column()?.context("a column is missing")?;
            buffer.drain_into(&mut column)?;
            column.close()?;
        }
        group.close()?;
    }
}

fn properties(header: &[u8]) -> Arc<WriterProperties> {
    let header = KeyValue::new(
        HEADER_KEY.into(),
        String::from_utf8_lossy(header).into_owned(),
    );
    let mut properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_statistics_enabled(EnabledStatistics::None)
        .set_key_value_metadata(Some(vec![header]));
    for name in VARIED_COLUMNS {
        properties = properties.set_column_dictionary_enabled(ColumnPath::from(name), false);
    }
    properties.build().into()
}

/// A column of the input gets the narrowest type that holds all its values, which takes a pass of
/// its own.
fn stored_types(lines: &File, columns: &[(String, ValueType)]) -> Result<Vec<Stored>> {
    let mut found: Vec<Option<Stored>> = columns
        .iter()
        .map(|(_, it)| Stored::declared(*it))
        .collect();
    let mut open: Vec<usize> = (0..found.len()).filter(|&at| found[at].is_none()).collect();
    let mut rows = RowReader::new(lines, Format::Parquet, BLOCK);
    rows.next()?;
    while !open.is_empty()
        && let Some(row) = rows.next()?
    {
        let mut cells = spool::cells(row).enumerate();
        open.retain(|&column| {
            let cell = cells.find(|(at, _)| *at == column);
            let own = cell.and_then(|(_, cell)| Stored::of(cell));
            found[column] = found[column].into_iter().chain(own).reduce(Stored::common);
            found[column] != Some(Stored::Text)
        });
    }
    Ok(found
        .into_iter()
        .map(|it| it.unwrap_or(Stored::Text))
        .collect())
}

fn unpack(file: File, out: &mut dyn Write) -> Result<()> {
    let reader = SerializedFileReader::new(file)?;
    let metadata = reader.metadata().file_metadata().key_value_metadata();
    let header = metadata
        .into_iter()
        .flatten()
        .find(|pair| pair.key == HEADER_KEY);
    let header = header.and_then(|pair| pair.value.as_ref());
    out.write_all(header.context("tilesolve did not write it")?.as_bytes())?;
    let mut line = Vec::new();
    for row in reader.get_row_iter(None)? {
        line.clear();
        for (_, value) in row?.get_column_iter() {
            match value {
                Field::Null => {}
                Field::Str(text) => SPOOL.text(&mut line, text.as_bytes(), FieldType::String),
                Field::Long(_) | Field::Bool(_) => write!(line, "{value}")?,
                // Another shard may make this column text, in which `7` must not become `7.0`.
                Field::Double(number) if number.abs() < 1e15 => write!(line, "{number}")?,
                Field::Double(number) => write!(line, "{number:?}")?,
                Field::ListInternal(tiles) => {
                    let tiles: Vec<String> =
                        tiles.elements().iter().map(Field::to_string).collect();
                    write!(line, "[{}", tiles.join(" "))?;
                }
                _ => bail!("tilesolve did not write it"),
            }
            SPOOL.end_cell(&mut line);
        }
        SPOOL.end_row(&mut line, 0);
        out.write_all(&line)?;
    }
    Ok(())
}
