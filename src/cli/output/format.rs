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
        match path.and_then(Path::extension).map(|end| end.to_string_lossy().to_lowercase()).as_deref() {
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
            Cell { out: &mut key, format: Format::Jsonl, on_terminal }.json_string(name);
            key.push(b':');
            key
        };
        Self { format, on_terminal, keys: names.iter().map(key).collect(), names }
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
    pub fn row<C>(&self, out: &mut Vec<u8>, columns: &[C], mut fill: impl FnMut(&C, &mut Cell<'_>)) {
        let (start, delimiter) = (out.len(), self.format.delimiter());
        let cell = &mut Cell { out, format: self.format, on_terminal: self.on_terminal };
        if self.format == Format::Jsonl {
            cell.out.push(b'{');
            for (column, key) in columns.iter().zip(&self.keys) {
                cell.out.extend_from_slice(key);
                let before = cell.out.len();
                fill(column, cell);
                let end: &[u8] = if cell.out.len() == before { b"null," } else { b"," };
                cell.out.extend_from_slice(end);
            }
            out.pop();
            return out.extend_from_slice(b"}\n");
        }
        for column in columns {
            fill(column, cell);
            cell.out.push(delimiter);
        }
        out.pop();
        if out.len() == start {
            // Readers skip an empty line.
            out.extend_from_slice(b"\"\"");
        }
        out.push(b'\n');
    }
}
