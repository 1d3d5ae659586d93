//! Reads a result in a text format back as whole rows.

use std::{
    collections::HashMap,
    io::{self, Read},
};

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};
use serde_json::value::RawValue;

use crate::output::Format;

/// A JSON array has an object to a line, between these two lines.
pub const ARRAY_START: &[u8] = b"[\n";
pub const ARRAY_END: &[u8] = b"]\n";

/// The object on a line of JSON, without the line end and the comma that an array puts after it.
pub fn json_object(line: &[u8]) -> &[u8] {
    line.strip_suffix(b",\n").unwrap_or(line.trim_ascii_end())
}

/// Finds where the rows of one format end.
pub struct RowEnds {
    /// Set for a format whose quoted cells may hold line breaks.
    csv: Option<csv_core::Reader>,
}

impl RowEnds {
    pub fn new(format: Format) -> Self {
        let reader = |delimiter| {
            ReaderBuilder::new()
                .delimiter(delimiter)
                .terminator(Terminator::Any(b'\n'))
                .build()
        };
        Self {
            csv: format.delimiter().map(reader),
        }
    }

    /// The length of the first row of `text` with its line end, unless it is torn.
    #[inline]
    pub fn first(&mut self, text: &[u8]) -> Option<usize> {
        let Some(csv) = &mut self.csv else {
            return memchr::memchr(b'\n', text).map(|end| end + 1);
        };
        // A line with no quote in it is a row, and needs no parser.
        match memchr::memchr2(b'"', b'\n', text)? {
            end if text[end] == b'\n' => Some(end + 1),
            _ => first_record(csv, text),
        }
    }
}

fn first_record(csv: &mut csv_core::Reader, text: &[u8]) -> Option<usize> {
    csv.reset();
    let mut unused_cell = [0; 256];
    let mut length = 0;
    // The parser would take an empty input for the end of the file, and so finish a torn row.
    while length < text.len() {
        let (result, read, _) = csv.read_field(&text[length..], &mut unused_cell);
        length += read;
        if result == (ReadFieldResult::Field { record_end: true }) {
            return Some(length);
        }
    }
    None
}

/// Looks at one column of whole rows.
pub struct CellReader {
    ends: RowEnds,
    place: usize,
    name: String,
}

impl CellReader {
    /// For the column at this `place` among the `names`.
    pub fn new(format: Format, names: &[String], place: usize) -> Self {
        Self {
            ends: RowEnds::new(format),
            place,
            name: names[place].clone(),
        }
    }

    /// The number in the row's cell.
    pub fn number(&mut self, row: &[u8]) -> Option<u64> {
        let Some(csv) = &mut self.ends.csv else {
            let members: HashMap<String, &RawValue> =
                serde_json::from_slice(json_object(row)).ok()?;
            return members.get(&self.name)?.get().parse().ok();
        };
        csv.reset();
        let (mut at, mut cells) = (0, 0);
        while cells < self.place && at < row.len() {
            let (result, read, _) = csv.read_field(&row[at..], &mut [0; 256]);
            cells += usize::from(matches!(result, ReadFieldResult::Field { .. }));
            at += read;
        }
        let digits = row[at..].split(|byte| !byte.is_ascii_digit()).next()?;
        str::from_utf8(digits).ok()?.parse().ok()
    }
}

pub struct RowReader<R> {
    pub source: R,
    ends: RowEnds,
    /// So many bytes are read at once.
    block: usize,
    buffer: Vec<u8>,
    at: usize,
}

impl<R: Read> RowReader<R> {
    pub fn new(source: R, format: Format, block: usize) -> Self {
        Self {
            source,
            ends: RowEnds::new(format),
            block,
            buffer: Vec::new(),
            at: 0,
        }
    }

    /// The next row, which may be the header. A torn one counts as the end.
    #[inline]
    pub fn next(&mut self) -> io::Result<Option<&[u8]>> {
        self.next_if(|_| true)
    }

    /// The next row if `is_wanted` holds for it. Otherwise it stays the next.
    #[inline]
    pub fn next_if(&mut self, is_wanted: impl FnOnce(&[u8]) -> bool) -> io::Result<Option<&[u8]>> {
        loop {
            if let Some(length) = self.ends.first(&self.buffer[self.at..]) {
                let row = Some(&self.buffer[self.at..][..length]).filter(|row| is_wanted(row));
                return Ok(row.inspect(|_| self.at += length));
            }
            if self.refill()? == 0 {
                return Ok(None);
            }
        }
    }

    fn refill(&mut self) -> io::Result<usize> {
        self.buffer.drain(..std::mem::take(&mut self.at));
        let kept = self.buffer.len();
        let wanted = self.block.max(kept);
        self.buffer.reserve_exact(wanted);
        self.buffer.resize(kept + wanted, 0);
        let count = self.source.read(&mut self.buffer[kept..])?;
        self.buffer.truncate(kept + count);
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_ends_only_outside_its_quotes_and_only_when_it_is_whole() {
        let long = format!("\"{}\n\"\n", "x".repeat(1000));
        for (format, row) in [
            (Format::Csv, "1,plain\n"),
            (Format::Csv, "\"\"\n"),
            (Format::Csv, "1,\"a \"\"b\"\"\nc\",\n"),
            (Format::Csv, &long),
            (Format::Tsv, "a,b\t\"\r\n\"\t2\n"),
            (Format::Jsonl, "{\"a\":\"\\\"\"}\n"),
        ] {
            let mut ends = RowEnds::new(format);
            let text = row.repeat(2);
            for cut in 0..=text.len() {
                let expected = (cut >= row.len()).then_some(row.len());
                assert_eq!(ends.first(&text.as_bytes()[..cut]), expected, "{row}");
            }
        }
    }
}
