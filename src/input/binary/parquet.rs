//! Parquet, through the parquet crate's Arrow reader, one row group at a time.
//!
//! That reader holds a dictionary and a page of every column, unpacked, and a batch of rows. The
//! pages' headers tell beforehand how much memory this is.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read, Seek, SeekFrom},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use anyhow::{Context, Result, bail, ensure};

use arrow_schema::{DataType, FieldRef, Fields, Schema};
use parquet::{
    arrow::arrow_reader::{
        ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
    },
    basic::{Compression, Type},
    column::page::{Page, PageReader},
    errors::ParquetError,
    file::{
        metadata::{ParquetMetaDataReader, RowGroupMetaData},
        reader::{ChunkReader, Length},
        serialized_reader::SerializedPageReader,
    },
    schema::types::ColumnDescPtr,
};

use crate::input::{
    limits::{BATCH_BYTES, BATCH_ROWS, DEEPEST_NESTING, MOST_FIELDS, too_deep, too_many_fields},
    options::ReadOptions,
    table_input::Batches,
};

const LONGEST_FOOTER: u64 = 64 << 20;

/// About how many times larger a footer is in memory than in the file.
const FOOTER_GROWTH: u64 = 4;

pub fn open(mut file: File, options: &ReadOptions) -> Result<Batches> {
    options.check_memory(FOOTER_GROWTH * footer_length(&mut file)?, "its footer")?;
    let footer = Arc::new(ParquetMetaDataReader::new().parse_and_finish(&file)?);
    let columns = footer.file_metadata().schema_descr().columns();
    ensure!(columns.len() <= MOST_FIELDS, too_many_fields());
    let is_shallow = |column: &ColumnDescPtr| column.path().parts().len() < DEEPEST_NESTING;
    ensure!(columns.iter().all(is_shallow), too_deep());
    let rows = footer.file_metadata().num_rows().try_into().ok();
    let mut metadata = ArrowReaderMetadata::try_new(Arc::clone(&footer), Default::default())?;
    let stated = metadata.schema();
    let fields = Fields::from_iter(stated.fields().iter().map(readable));
    if fields != *stated.fields() {
        let schema = Schema::new_with_metadata(fields, stated.metadata().clone());
        let options = ArrowReaderOptions::new().with_schema(schema.into());
        metadata = ArrowReaderMetadata::try_new(footer, options)?;
    }
    let schema = Arc::clone(metadata.schema());
    let (groups, options) = (0..metadata.metadata().num_row_groups(), options.clone());
    let reader_of = move |group| -> Result<_> {
        let batch_rows = batch_rows(&file, metadata.metadata().row_group(group), &options)?;
        let (file, metadata) = (file.try_clone()?, metadata.clone());
        let reader = ParquetRecordBatchReaderBuilder::new_with_metadata(file, metadata);
        Ok(reader
            .with_row_groups(vec![group])
            .with_batch_size(batch_rows)
            .build()?)
    };
    let batches = groups.flat_map(move |group| -> Box<dyn Iterator<Item = _> + Send> {
        match reader_of(group) {
            Ok(reader) => Box::new(reader.map(|batch| Ok(batch?))),
            Err(why) => Box::new(std::iter::once(Err(why))),
        }
    });
    Ok(Batches {
        kind: "Parquet".into(),
        schema,
        rows,
        batches: Box::new(batches),
    })
}

/// The field, with its dictionaries of anything but strings as plain values. pyarrow reads them so
/// too, and the parquet crate fails on some, such as a category of truth values.
fn readable(field: &FieldRef) -> FieldRef {
    let data_type = match field.data_type() {
        DataType::Dictionary(_, values) if !values.is_string() => values.as_ref().clone(),
        DataType::List(item) => DataType::List(readable(item)),
        DataType::LargeList(item) => DataType::LargeList(readable(item)),
        DataType::FixedSizeList(item, length) => DataType::FixedSizeList(readable(item), *length),
        DataType::Map(entry, is_sorted) => DataType::Map(readable(entry), *is_sorted),
        DataType::Struct(members) => DataType::Struct(members.iter().map(readable).collect()),
        _ => return Arc::clone(field),
    };
    field.as_ref().clone().with_data_type(data_type).into()
}

fn footer_length(file: &mut File) -> Result<u64> {
    let mut tail = [0; 8];
    let read = (file.seek(SeekFrom::End(-8))).and_then(|_| file.read_exact(&mut tail));
    let [length @ .., _, _, _, _] = tail;
    ensure!(read.is_ok() && tail.ends_with(b"PAR1"), "it is cut short");
    let length = u32::from_le_bytes(length).into();
    ensure!(
        length <= LONGEST_FOOTER,
        "its footer is longer than {} MiB",
        LONGEST_FOOTER >> 20
    );
    Ok(length)
}

/// How many rows of a group to read at once. Fails if the group needs too much memory.
fn batch_rows(file: &File, group: &RowGroupMetaData, options: &ReadOptions) -> Result<usize> {
    const PAGES: &str = "the pages of its columns";
    let headers = Arc::new(PageHeaders {
        file: file.try_clone()?,
        page_bytes: AtomicU64::new(0),
    });
    let rows = group.num_rows().max(1) as usize;
    // What the columns' readers hold throughout, and what a row takes in a batch where it is longest.
    let (mut held, mut largest_page, mut row_bytes) = (0, 0, 1.0);
    for column in group.columns() {
        let decoder_bytes = match column.compression() {
            Compression::BROTLI(_) | Compression::LZO => {
                bail!("its compression is not supported; save it with snappy, zstd, lz4 or gzip")
            }
            Compression::ZSTD(_) => 128 << 10,
            _ => 16 << 10,
        };
        let pages = || SerializedPageReader::new(Arc::clone(&headers), column, rows, None);
        let (mut dictionary, mut data_page, mut value_bytes) = (0, 0, 0f64);
        let mut walk = pages()?;
        while let Some(page) = walk.peek_next_page()? {
            let bytes = headers.page_bytes.load(Relaxed);
            if page.is_dict {
                dictionary = bytes;
            } else {
                data_page = bytes.max(data_page);
                let values = page.num_levels.unwrap_or(1).max(1);
                value_bytes = value_bytes.max(bytes as f64 / values as f64);
            }
            walk.skip_next_page()?;
        }
        // On a page, a value may be only a few bits that point into the dictionary.
        let mut decoded_bytes = 8.0;
        if let Type::BYTE_ARRAY | Type::FIXED_LEN_BYTE_ARRAY = column.column_type()
            && dictionary > 0
        {
            options.check_memory(2 * dictionary, PAGES)?;
            if let Some(Page::DictionaryPage { num_values, .. }) = pages()?.get_next_page()? {
                decoded_bytes += dictionary as f64 / f64::from(num_values.max(1));
            }
        }
        let values = column.num_values().max(1) as f64;
        let stated_bytes = column.unencoded_byte_array_data_bytes().unwrap_or(0) as f64 / values;
        held += decoder_bytes + dictionary + data_page;
        largest_page = dictionary.max(data_page).max(largest_page);
        row_bytes += value_bytes.max(decoded_bytes).max(stated_bytes) * values / rows as f64;
    }
    let batch_rows = ((BATCH_BYTES as f64 / row_bytes) as usize).clamp(1, BATCH_ROWS);
    // While a page is unpacked, its packed bytes and the page before it are held too.
    let needed = held + 2 * largest_page + (batch_rows as f64 * row_bytes) as u64;
    options.check_memory(needed, PAGES)?;
    Ok(batch_rows)
}

/// A file that notes the unpacked size of the page whose header was read last, since the parquet
/// crate tells that only by unpacking the page.
struct PageHeaders {
    file: File,
    page_bytes: AtomicU64,
}

impl Length for PageHeaders {
    fn len(&self) -> u64 {
        self.file.len()
    }
}

impl ChunkReader for PageHeaders {
    type T = BufReader<File>;

    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        let mut header = self.file.get_read(start)?;
        let bytes = unpacked_size(header.fill_buf()?).context("a page's header is damaged");
        let bytes = bytes.map_err(|why| ParquetError::External(why.into()))?;
        self.page_bytes.store(bytes, Relaxed);
        Ok(header)
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<bytes::Bytes, ParquetError> {
        self.file.get_bytes(start, length)
    }
}

/// A page's header starts with its type and then that size, in Thrift's compact encoding: each is
/// the byte 0x15, and twice the number in groups of seven bits.
fn unpacked_size(header: &[u8]) -> Option<u64> {
    let [0x15, _, 0x15, number @ ..] = header else {
        return None;
    };
    let last = number.iter().take(5).position(|byte| byte & 0x80 == 0)?;
    let groups = number[..=last].iter().rev();
    Some(groups.fold(0, |size, byte| size << 7 | u64::from(byte & 0x7f)) / 2)
}
