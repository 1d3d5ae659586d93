//! CSV, TSV and JSON lines: what stands between the cells of a row.
//!
//! Workers format rows straight into their buffers, because one `csv::Writer` would be slower
//! than the lookups that feed it.

use std::path::Path;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Csv,
    Tsv,
    Jsonl,
}

impl Format {
    /// The format that a file's name asks for.
    pub fn of(path: Option<&Path>) -> Self {
        match path
            .and_then(Path::extension)
            .map(|end| end.to_string_lossy().to_lowercase())
            .as_deref()
        {
            Some("tsv" | "tab") => Self::Tsv,
            Some("jsonl" | "ndjson" | "json") => Self::Jsonl,
            _ => Self::Csv,
        }
    }

    pub(super) fn delimiter(self) -> u8 {
        if self == Self::Tsv { b'\t' } else { b',' }
    }
}

pub struct RowWriter {
    format: Format,
    on_terminal: bool,
    names: Vec<String>,
    /// For JSON, each name as it stands before its value.
    keys: Vec<Vec<u8>>,
}

impl RowWriter {
    pub fn new(names: Vec<String>, format: Format, on_terminal: bool) -> Self {
        let key = |name: &String| {
            let mut key = Vec::new();
            Cell {
                out: &mut key,
                format: Format::Jsonl,
                on_terminal,
            }
            .json_string(name);
            key.push(b':');
            key
        };
        let mut keys: Vec<_> = names.iter().map(key).collect();
        keys.iter_mut()
            .take(1)
            .for_each(|first| first.insert(0, b'{'));
        Self {
            format,
            on_terminal,
            keys,
            names,
        }
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn header(&self) -> Vec<u8> {
        let mut header = Vec::new();
        if self.format != Format::Jsonl {
            self.row(&mut header, &self.names, |name, cell| cell.text(name));
        }
        header
    }

    /// Appends a row, calling `fill` for each column. A cell that it leaves alone is empty.
    #[inline(always)]
    pub fn row<C>(
        &self,
        out: &mut Vec<u8>,
        columns: &[C],
        mut fill: impl FnMut(&C, &mut Cell<'_>),
    ) {
        let (start, delimiter, is_json) = (
            out.len(),
            self.format.delimiter(),
            self.format == Format::Jsonl,
        );
        let cell = &mut Cell {
            out,
            format: self.format,
            on_terminal: self.on_terminal,
        };
        for (index, column) in columns.iter().enumerate() {
            if is_json {
                cell.out.extend_from_slice(&self.keys[index]);
            }
            fill(column, cell);
            if is_json && cell.out.ends_with(b":") {
                cell.out.extend_from_slice(b"null");
            }
            cell.out.push(delimiter);
        }
        match &mut out[start..] {
            [.., last] if is_json => {
                *last = b'}';
                out.push(b'\n');
            }
            [_, .., last] => *last = b'\n',
            // Readers skip an empty line.
            _ => drop(out.splice(start.., *b"\"\"\n")),
        }
    }
}
