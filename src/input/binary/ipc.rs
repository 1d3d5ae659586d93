//! Arrow's own formats: the IPC file, which is also called Feather, and the IPC stream. Both are a
//! series of messages, each with a header and a body, and a file has a footer too.

use std::{
    fs::File,
    io::{BufReader, Read, Seek, SeekFrom},
};

use anyhow::{Context, Result, ensure};
use arrow_array::RecordBatchReader;
use arrow_ipc::{
    reader::{FileReader, StreamReader},
    root_as_message,
};

use crate::input::{limits::LONGEST_RECORD, options::ReadOptions, table_input::Batches};

pub const FILE_START: &[u8] = b"ARROW1\0\0";

pub fn open_file(mut file: File, options: &ReadOptions) -> Result<Batches> {
    let rows = survey(&mut file, FILE_START.len() as u64, options)?;
    let reader = FileReader::try_new(BufReader::new(file), None)?;
    Ok(table("Feather", reader, rows))
}

pub fn open_stream(mut file: File, options: &ReadOptions) -> Result<Batches> {
    let rows = survey(&mut file, 0, options)?;
    file.rewind()?;
    let reader = StreamReader::try_new(BufReader::new(file), None)?;
    Ok(table("an Arrow stream", reader, rows))
}

fn table(kind: &str, reader: impl RecordBatchReader + Send + 'static, rows: u64) -> Batches {
    Batches {
        kind: kind.into(),
        schema: reader.schema(),
        rows: Some(rows),
        batches: Box::new(reader.map(|batch| Ok(batch?))),
    }
}

/// Counts the rows of the messages from `at` on, and refuses a batch that is too large to hold. The
/// library would unpack it first.
fn survey(file: &mut File, mut at: u64, options: &ReadOptions) -> Result<u64> {
    let length = file.metadata()?.len();
    let mut read_at = |at: u64, bytes: &mut [u8]| {
        file.seek(SeekFrom::Start(at))?;
        file.read_exact(bytes).context("it is cut short")
    };
    let (mut rows, mut dictionaries, mut word) = (0, 0, [0; 8]);
    while at < length {
        read_at(at, &mut word)?;
        at += 8;
        let header_length = match word {
            // Padding.
            [0, 0, 0, 0, 0, 0, 0, 0] => continue,
            [0xff, 0xff, 0xff, 0xff, length @ ..] if length != [0; 4] => u32::from_le_bytes(length),
            // The mark of the end, or the footer.
            _ => break,
        };
        ensure!(header_length as usize <= LONGEST_RECORD, "it is damaged");
        let mut header = vec![0; header_length as usize];
        read_at(at, &mut header)?;
        let message = root_as_message(&header).ok().context("it is damaged")?;
        let body = at + u64::from(header_length);
        let mut bytes = u64::try_from(message.bodyLength())?;
        at = body + bytes;
        ensure!(at <= length, "it is cut short");

        let dictionary = message.header_as_dictionary_batch();
        let dictionary = dictionary.and_then(|it| it.data());
        let Some(batch) = message.header_as_record_batch().or(dictionary) else {
            continue;
        };
        // A compressed buffer starts with its unpacked size, or with -1 if it is not packed after all.
        let buffers = batch.compression().and(batch.buffers());
        for buffer in buffers.into_iter().flatten().filter(|it| it.length() > 0) {
            read_at(body + u64::try_from(buffer.offset())?, &mut word)?;
            bytes = bytes.saturating_add(i64::from_le_bytes(word).try_into().unwrap_or(0));
        }
        // A batch is still in use while the next is read.
        let needed = bytes.saturating_mul(2).saturating_add(dictionaries);
        options.check_memory(needed, "its batches of rows")?;
        match dictionary {
            Some(_) => dictionaries = bytes.saturating_add(dictionaries),
            None => rows = u64::try_from(batch.length())?.saturating_add(rows),
        }
    }
    Ok(rows)
}
