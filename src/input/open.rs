//! Opens an input, as text or as a typed table.

use std::{
    io::{self, Read},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use anyhow::Result;

use super::{
    binary::{self, Opened},
    bytes::{
        Bytes,
        encoding::{Guess, decoded},
        text::Text,
        unpack::unpack,
    },
    chunk::Input,
    context::InputContext,
    detect::Reading,
    options::ReadOptions,
    source::{CHANGED, Source},
    table_input::{Batches, TableInput},
    text_input::{self, TextInput},
};

/// An input that can be opened.
pub struct Listed {
    pub source: Source,
    /// How its text is read. Opening fills this in, so that opening it again detects nothing.
    reading: Option<Box<Reading>>,
}

/// Counts the bytes that are read, and fails if a file ends before the length that it was listed with.
struct Counted {
    bytes: Bytes,
    missing: u64,
    count: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        if count == 0 && !buffer.is_empty() && self.missing > 0 {
            return Err(io::Error::other(CHANGED));
        }
        self.missing = self.missing.saturating_sub(count as u64);
        self.count.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}

impl Listed {
    pub fn new(source: Source) -> Self {
        let reading = None;
        Self { source, reading }
    }

    /// The bytes that are read are added to `count`.
    pub fn open(&mut self, options: &ReadOptions, count: Arc<AtomicU64>) -> Result<Box<dyn Input>> {
        if let Source::Table(table) = &self.source {
            let table = Batches::in_memory(table, options)?;
            return TableInput::open(table, InputContext::of(&self.source, options), true);
        }
        let counted = Counted {
            bytes: self.source.open()?,
            missing: self.source.bytes().unwrap_or(0),
            count,
        };
        let input = self.open_bytes(Box::new(counted), options);
        self.source.check_unchanged().and(input)
    }

    pub fn open_bytes(&mut self, bytes: Bytes, options: &ReadOptions) -> Result<Box<dyn Input>> {
        let mut context = InputContext::of(&self.source, options);
        let (unpacked, guess) = (unpack(bytes)?, Guess::default());
        let mut text = if let Some(format) = binary::format_of(&unpacked.magic) {
            let path = self.source.regular_file();
            let path = path.filter(|_| !unpacked.was_compressed);
            match format.read(path, unpacked.bytes, &mut context)? {
                Opened::Table(table) => return TableInput::open(table, context, false),
                Opened::Csv(sheet) => Text::new(sheet, false)?,
            }
        } else {
            let is_stream = self.source.bytes().is_none();
            Text::new(decoded(unpacked.bytes, options.encoding, &guess), is_stream)?
        };
        let reading = match self.reading.take() {
            Some(known) => *known,
            None => text_input::detect(&mut text, &Arc::new(context))?,
        };
        self.reading = reading.rewritten.is_none().then(|| reading.clone().into());
        Ok(Box::new(TextInput::new(text, guess, reading)?))
    }
}
