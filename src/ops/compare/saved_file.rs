//! Reads the cells of a file of saved rows, in any format that has a row to a line.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    str::FromStr,
};

use anyhow::{Context, Result, anyhow, ensure};
use csv_core::ReadRecordResult;
use serde_json::{Map, Value};

use crate::{
    error::excerpt,
    journal::{ARRAY_END, ARRAY_START, RowReader, json_object},
    output::{Format, unguarded},
};

const BLOCK: usize = 64 << 10;

pub(super) struct SavedFile {
    rows: RowReader<BufReader<File>>,
    /// `None` for JSON lines.
    csv: Option<csv_core::Reader>,
    pub names: Vec<String>,
    /// Where the next row starts.
    line: u64,
    bytes_left: u64,
}

/// A cell for each of the file's names.
#[derive(Default)]
pub(super) struct SavedRow {
    pub line: u64,
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl SavedFile {
    /// The first line shows the format, whatever the file is called.
    pub fn new(file: File) -> Result<Self> {
        let metadata = file.metadata()?;
        ensure!(metadata.is_file(), "it is not a regular file");
        let mut file = BufReader::with_capacity(BLOCK, file);
        let start = file.fill_buf()?;
        let start = start.strip_prefix(ARRAY_START).unwrap_or(start);
        let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or(start);
        ensure!(
            memchr::memmem::find(first_line, b"row").is_some(),
            "it does not hold the rows of a comparison"
        );
        let format = match first_line {
            [b'{', ..] => Format::Jsonl,
            _ if first_line.starts_with(b"row\t") => Format::Tsv,
            _ => Format::Csv,
        };
        let splitter = |delimiter| csv_core::ReaderBuilder::new().delimiter(delimiter).build();
        let mut this = Self {
            rows: RowReader::new(file, format, BLOCK),
            csv: format.delimiter().map(splitter),
            names: Vec::new(),
            line: 1,
            bytes_left: metadata.len(),
        };
        if this.csv.is_some() {
            let mut header = SavedRow::default();
            this.next(&mut header)?;
            let name = |column| String::from_utf8_lossy(header.cell(Some(column))).into();
            this.names = (0..header.ends.len()).map(name).collect();
        } else {
            this.skip_a_bracket()?;
            let mut first = Ok(Map::new());
            this.rows.next_if(|row| {
                first = members(row);
                false
            })?;
            this.names = first?.keys().cloned().collect();
        }
        Ok(this)
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|own| own == name)
    }

    fn skip_a_bracket(&mut self) -> Result<()> {
        let is_a_bracket =
            |line: &[u8]| self.csv.is_none() && [ARRAY_START, ARRAY_END].contains(&line);
        if let Some(bracket) = self.rows.next_if(is_a_bracket)? {
            self.bytes_left -= bracket.len() as u64;
            self.line += 1;
        }
        Ok(())
    }

    /// Returns false at the end. A torn last row is not read.
    pub fn next(&mut self, row: &mut SavedRow) -> Result<bool> {
        self.skip_a_bracket()?;
        let Some(text) = self.rows.next()? else {
            return Ok(false);
        };
        row.line = self.line;
        self.line += memchr::memchr_iter(b'\n', text).count() as u64;
        self.bytes_left = self.bytes_left.saturating_sub(text.len() as u64);
        let read = match &mut self.csv {
            Some(csv) => row.split(text, csv, self.names.len()),
            None => members(text).map(|members| row.pick(&members, &self.names)),
        };
        read.with_context(|| format!("line {}", row.line))?;
        Ok(true)
    }

    /// Whether something follows the last whole row that was read.
    pub fn has_more(&self) -> bool {
        self.bytes_left > 0
    }
}

fn members(text: &[u8]) -> Result<Map<String, Value>> {
    serde_json::from_slice(json_object(text)).or(Err(anyhow!("it is not a JSON object")))
}

impl SavedRow {
    /// A `width` of 0 takes any number of cells.
    fn split(&mut self, text: &[u8], csv: &mut csv_core::Reader, width: usize) -> Result<()> {
        self.text.resize(text.len(), 0);
        self.ends
            .resize(if width > 0 { width } else { text.len() }, 0);
        csv.reset();
        let (result, _, _, cells) = csv.read_record(text, &mut self.text, &mut self.ends);
        let is_whole = result == ReadRecordResult::Record && cells >= width;
        ensure!(is_whole, "it does not have a cell for each column");
        self.ends.truncate(cells);
        Ok(())
    }

    fn pick(&mut self, members: &Map<String, Value>, names: &[String]) {
        self.text.clear();
        self.ends.clear();
        for name in names {
            match members.get(name) {
                None | Some(Value::Null) => {}
                Some(Value::String(text)) => self.text.extend(text.bytes()),
                Some(other) => self.text.extend(other.to_string().bytes()),
            }
            self.ends.push(self.text.len());
        }
    }

    /// Empty for a column that the file lacks.
    pub fn cell(&self, column: Option<usize>) -> &[u8] {
        column.map_or(&[], |column| {
            let start = column.checked_sub(1).map_or(0, |before| self.ends[before]);
            unguarded(&self.text[start..self.ends[column]])
        })
    }

    /// `None` for an empty cell.
    pub fn text(&self, column: Option<usize>) -> Option<&str> {
        let text = str::from_utf8(self.cell(column)).unwrap_or("\u{fffd}");
        Some(text).filter(|text| !text.is_empty())
    }

    /// A cost, which may be a fraction.
    pub fn amount(&self, column: Option<usize>) -> Result<Option<f64>> {
        /// No path on any board costs as much.
        const TOO_MUCH: f64 = 1e15;
        let parse = |text: &str| match text.parse() {
            Ok(amount @ 0.0..TOO_MUCH) => Ok(amount),
            _ => Err(anyhow!(
                "line {}: '{}' is not a cost",
                self.line,
                excerpt(text, 20)
            )),
        };
        self.text(column).map(parse).transpose()
    }

    pub fn number<T: FromStr>(&self, column: Option<usize>) -> Result<Option<T>> {
        let parse = |text: &str| {
            let fault = || anyhow!("line {}: '{}' is not a count", self.line, excerpt(text, 20));
            text.parse().map_err(|_| fault())
        };
        self.text(column).map(parse).transpose()
    }
}
