//! One open input, of text or of typed rows.

use std::{path::Path, sync::Arc};

use anyhow::Result;
use arrow_array::RecordBatch;

use super::{
    binary::{self, Content},
    bytes::{Bytes, Guess, Text, decoded, unpack::unpack},
    chunk::Chunk,
    detect::{Reading, probes::delimiter_of},
    findings::Findings,
    folders::Folders,
    layout::Origin,
    options::ReadOptions,
    table_input::{Batches, TableInput},
    text_input::{self, TextInput},
};

/// An input that has yet to be looked at.
pub struct Unopened<'a> {
    pub name: String,
    pub bytes: Bytes,
    /// The file that has them, if they can be read again.
    pub path: Option<&'a Path>,
    pub is_stream: bool,
    /// How its text is read. Opening fills this in, so that opening it again detects nothing.
    pub reading: &'a mut Option<Box<Reading>>,
}

pub struct Input {
    /// The layout, in words.
    pub description: String,
    hints: Vec<String>,
    records: Records,
}

enum Records {
    Text(Box<TextInput>),
    Table(TableInput),
}

impl Input {
    pub fn open(input: Unopened<'_>, options: &ReadOptions) -> Result<Self> {
        let mut options = options.clone();
        let folders = input.path.map(|path| Folders::above(path, &mut options));
        let folders = folders.unwrap_or_default();
        let unpacked = unpack(input.bytes)?;
        let (guess, mut extension) = (Guess::default(), delimiter_of(&input.name));
        let (mut kind, mut hints, mut has_unsaved_formulas) = (None, Vec::new(), false);
        let mut text = if let Some(format) = binary::format_of(&unpacked.magic) {
            let path = input.path.filter(|_| !unpacked.was_compressed);
            let opened = binary::open(format, path, unpacked.bytes, &options)?;
            (kind, hints) = (Some(opened.description), opened.hints);
            match opened.content {
                Content::Table(table) => {
                    let table = TableInput::open(input.name, table, false, &options, &folders)?;
                    return Ok(Self::new(Records::Table(table), kind, hints));
                }
                Content::Sheet(sheet) => {
                    (options.delimiter, has_unsaved_formulas) = (None, sheet.has_unsaved_formulas);
                    extension = Some(b',');
                    Text::new(sheet.csv, false)?
                }
            }
        } else {
            Text::new(
                decoded(unpacked.bytes, options.encoding, &guess),
                input.is_stream,
            )?
        };
        let mut reading = match input.reading.take() {
            Some(known) => *known,
            None => text_input::detect(&mut text, &options, &folders, extension)?,
        };
        reading.layout.has_unsaved_formulas = has_unsaved_formulas;
        *input.reading = reading.rewritten.is_none().then(|| reading.clone().into());
        let text = TextInput::new(input.name, text, guess, reading)?;
        Ok(Self::new(Records::Text(text.into()), kind, hints))
    }

    pub fn in_memory(name: String, table: &RecordBatch, options: &ReadOptions) -> Result<Self> {
        let table = Batches::in_memory(table, options)?;
        let table = TableInput::open(name, table, true, options, &Folders::default())?;
        Ok(Self {
            description: String::new(),
            hints: Vec::new(),
            records: Records::Table(table),
        })
    }

    /// `kind` is what the format is called, if it is not text.
    fn new(records: Records, kind: Option<String>, hints: Vec<String>) -> Self {
        let mut input = Self {
            description: String::new(),
            hints,
            records,
        };
        let layout = &input.origin().layout;
        input.description = layout.describe(&kind.unwrap_or_else(|| layout.syntax.name()));
        input
    }

    pub fn origin(&self) -> &Arc<Origin> {
        match &self.records {
            Records::Text(text) => &text.origin,
            Records::Table(table) => &table.origin,
        }
    }

    /// How many records have yet to be handed out, if that is known.
    pub fn records_left(&self) -> Option<u64> {
        match &self.records {
            Records::Text(text) => text.is_spent().then_some(0),
            Records::Table(table) => table.records_left(),
        }
    }

    /// Blocks until there is at least one more record, or the input has ended.
    pub fn next_chunk(&mut self) -> Result<Option<Chunk>> {
        match &mut self.records {
            Records::Text(text) => text.next_chunk(),
            Records::Table(table) => table.next_chunk(),
        }
    }

    /// Adds what the summary says of this input.
    pub fn close(self, findings: &mut Findings) {
        let origin = Arc::clone(self.origin());
        let named = |text: String| format!("{}: {text}", origin.name);
        let (notes, hints) = match self.records {
            Records::Text(text) => text.remarks(),
            Records::Table(table) => (Vec::new(), table.hints),
        };
        findings.notes.extend(notes.into_iter().map(named));
        findings.add_spelling(&origin);
        findings
            .hints
            .extend(self.hints.into_iter().chain(hints).map(named));
    }
}
