//! Reads a result file back as whole rows, without looking inside them.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::Format;

/// The length of the first row of `text` with its line end, unless it is torn.
#[inline]
pub fn row_length(text: &[u8], format: Format) -> Option<usize> {
    if format == Format::Jsonl {
        return memchr::memchr(b'\n', text).map(|end| end + 1);
    }
    // We write quotes only round fields and doubled, so an odd count means that a field is open.
    let mut is_quoted = false;
    let ends_row = |&at: &usize| {
        is_quoted ^= text[at] == b'"';
        !is_quoted && text[at] == b'\n'
    };
    memchr::memchr2_iter(b'"', b'\n', text)
        .find(ends_row)
        .map(|end| end + 1)
}

/// The file is open only while a block is read, so that a thousand can be read side by side.
pub struct RowReader {
    path: PathBuf,
    format: Format,
    block: usize,
    buffer: Vec<u8>,
    at: usize,
    /// Where in the file the last row that was handed out ends.
    pub offset: u64,
}

impl RowReader {
    pub fn new(path: &Path, format: Format, block: usize) -> Self {
        Self {
            path: path.to_owned(),
            format,
            block,
            buffer: Vec::new(),
            at: 0,
            offset: 0,
        }
    }

    /// The next row, which may be the header. A torn one counts as the end.
    #[inline]
    pub fn next(&mut self) -> Result<Option<&[u8]>> {
        loop {
            if let Some(length) = row_length(&self.buffer[self.at..], self.format) {
                self.at += length;
                self.offset += length as u64;
                return Ok(Some(&self.buffer[self.at - length..self.at]));
            }
            if self
                .refill()
                .with_context(|| format!("cannot read {}", self.path.display()))?
                == 0
            {
                return Ok(None);
            }
        }
    }

    fn refill(&mut self) -> std::io::Result<usize> {
        self.buffer.drain(..std::mem::take(&mut self.at));
        let wanted = self.block.max(self.buffer.len());
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.offset + self.buffer.len() as u64))?;
        self.buffer.reserve_exact(wanted);
        file.take(wanted as u64).read_to_end(&mut self.buffer)
    }
}
