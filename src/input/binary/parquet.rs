//! Parquet, a row at a time, as JSON lines. Those keep its types, its lists and its structs.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom, Write},
};

use anyhow::{Context, Result, ensure};
use parquet::{
    basic::Compression,
    file::{
        metadata::ParquetMetaData,
        reader::{FileReader, SerializedFileReader},
    },
    record::{Field, Row, reader::RowIter},
};

use super::{BinaryFormat, Opened};
use crate::input::{
    limits::{DEEPEST_NESTING, LONGEST_RECORD, MOST_FIELDS, too_deep, too_long, too_many_fields},
    options::ReadOptions,
};

pub const FORMAT: BinaryFormat = BinaryFormat {
    noun: "a Parquet file",
    magic: b"PAR1",
    open,
};

const LONGEST_FOOTER: u32 = 64 << 20;

/// One column of one row group, unpacked. No page is larger.
const LARGEST_COLUMN_CHUNK: i64 = 2 << 30;

/// The rows that each column reads ahead. A path may take megabytes.
const BATCH: usize = 64;

fn open(mut file: File, options: &mut ReadOptions) -> Result<Opened> {
    check_footer(&mut file)?;
    let reader = SerializedFileReader::new(file)?;
    check_limits(reader.metadata())?;
    options.format = Some("json".into());
    options.delimiter = None;
    let write_text = move |out: &mut dyn Write| {
        let mut line = Vec::new();
        let rows = RowIter::from_file_into(Box::new(reader)).with_batch_size(BATCH);
        for (row, number) in rows.zip(1u64..) {
            line.clear();
            write_row(&row.with_context(|| format!("row {number}"))?, &mut line)?;
            ensure!(line.len() <= LONGEST_RECORD, "row {number}: {}", too_long());
            line.push(b'\n');
            out.write_all(&line)?;
        }
        Ok(())
    };
    Ok(Opened {
        description: "Parquet".into(),
        warnings: Vec::new(),
        write_text: Box::new(write_text),
    })
}

fn check_footer(file: &mut File) -> Result<()> {
    let mut tail = [0; 8];
    let read = file
        .seek(SeekFrom::End(-8))
        .and_then(|_| file.read_exact(&mut tail));
    let [length @ .., _, _, _, _] = tail;
    ensure!(read.is_ok() && tail.ends_with(b"PAR1"), "it is cut short");
    ensure!(
        u32::from_le_bytes(length) <= LONGEST_FOOTER,
        "its footer is longer than {} MiB",
        LONGEST_FOOTER >> 20
    );
    Ok(())
}

fn check_limits(metadata: &ParquetMetaData) -> Result<()> {
    let columns = metadata.file_metadata().schema_descr().columns();
    ensure!(columns.len() <= MOST_FIELDS, too_many_fields());
    let is_shallow = columns
        .iter()
        .all(|it| it.path().parts().len() < DEEPEST_NESTING);
    ensure!(is_shallow, too_deep());
    for chunk in metadata
        .row_groups()
        .iter()
        .flat_map(|group| group.columns())
    {
        ensure!(
            chunk.uncompressed_size() <= LARGEST_COLUMN_CHUNK,
            "the column {} takes more than 2 GiB in one row group; save it with smaller groups",
            chunk.column_path()
        );
        ensure!(
            matches!(
                chunk.compression(),
                Compression::UNCOMPRESSED
                    | Compression::SNAPPY
                    | Compression::GZIP(_)
                    | Compression::ZSTD(_)
            ),
            "its compression is not supported; save it with snappy, zstd or gzip"
        );
    }
    Ok(())
}

fn write_row(row: &Row, out: &mut Vec<u8>) -> Result<()> {
    let members = row.get_column_iter().map(|(name, value)| (&**name, value));
    write_object(members, out)
}

fn write_object<'a>(
    members: impl Iterator<Item = (impl AsRef<str>, &'a Field)>,
    out: &mut Vec<u8>,
) -> Result<()> {
    out.push(b'{');
    for (index, (name, value)) in members.enumerate() {
        out.extend((index > 0).then_some(b','));
        serde_json::to_writer(&mut *out, name.as_ref())?;
        out.push(b':');
        write_value(value, out)?;
    }
    out.push(b'}');
    Ok(())
}

fn write_value(value: &Field, out: &mut Vec<u8>) -> Result<()> {
    match value {
        Field::Str(text) => serde_json::to_writer(out, text)?,
        Field::Bytes(bytes) => serde_json::to_writer(out, &String::from_utf8_lossy(bytes.data()))?,
        Field::Float(number) => serde_json::to_writer(out, number)?,
        Field::Double(number) => serde_json::to_writer(out, number)?,
        Field::Date(_)
        | Field::TimeMillis(_)
        | Field::TimeMicros(_)
        | Field::TimestampMillis(_)
        | Field::TimestampMicros(_) => serde_json::to_writer(out, &value.to_string())?,
        Field::Group(row) => write_row(row, out)?,
        Field::ListInternal(list) => {
            out.push(b'[');
            for (index, item) in list.elements().iter().enumerate() {
                out.extend((index > 0).then_some(b','));
                write_value(item, out)?;
            }
            out.push(b']');
        }
        Field::MapInternal(map) => {
            let name = |key: &Field| key.to_string().trim_matches('"').to_owned();
            write_object(
                map.entries().iter().map(|(key, value)| (name(key), value)),
                out,
            )?;
        }
        // Null, truth values, whole numbers and decimals print as JSON does.
        plain => write!(out, "{plain}")?,
    }
    Ok(())
}
