//! Consecutive records of one input, as the reader hands them to the workers.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    batch::Batch,
    cursor::Record,
    item::{Item, Row},
    layout::Origin,
    line_kind::prefix,
    parser::Parser,
    value::Value,
};
use crate::error::excerpt;

/// One open input, of text or of typed rows.
pub trait Input: Send {
    fn origin(&self) -> &Arc<Origin>;

    /// How many records have yet to be handed out, if that is known.
    fn records_left(&self) -> Option<u64>;

    /// Blocks until there is at least one more record, or the input has ended.
    fn next_chunk(&mut self) -> Result<Option<Chunk>>;

    /// The notes and the hints that reading it gave.
    fn remarks(&self) -> (Vec<String>, Vec<String>) {
        Default::default()
    }
}

pub struct Chunk {
    pub origin: Arc<Origin>,
    pub records: Vec<Record>,
    pub(super) content: Content,
}

pub(super) enum Content {
    /// A record is a range of these bytes.
    Text(Vec<u8>),
    /// A record is a range of these rows: one, or a board and its goal under `--pairs`.
    Arrow { batch: Batch, bytes: usize },
}

/// An item, and where it comes from.
pub struct ParsedRecord<'a> {
    pub item: &'a Item,
    pub record: &'a Record,
    pub origin: &'a Arc<Origin>,
    content: &'a Content,
}

impl Chunk {
    pub(super) fn of_text(origin: &Arc<Origin>, text: Vec<u8>, records: Vec<Record>) -> Self {
        Self {
            origin: Arc::clone(origin),
            records,
            content: Content::Text(text),
        }
    }

    /// Parses one of its records into the `parser`.
    #[inline(always)]
    pub fn parse<'a>(&self, record: &Record, parser: &'a mut Parser) -> &'a Item {
        let layout = &self.origin.layout;
        match &self.content {
            Content::Text(text) => parser.parse(record.of(text), layout),
            Content::Arrow { batch, .. } => {
                let row = |row: u32| Row::Arrow(batch, row as usize);
                let goal = (record.range().len() > 1).then(|| row(record.start + 1));
                parser.parse_rows(row(record.start), goal, layout);
            }
        }
        parser.item()
    }

    /// That record, once the `parser` holds it. A record may be parsed twice, but is taken only once,
    /// so this is where its repairs are counted.
    #[inline(always)]
    pub fn parsed<'a>(&'a self, record: &'a Record, parser: &'a Parser) -> ParsedRecord<'a> {
        if let count @ 1.. = parser.lost_zeros() {
            self.origin.lost_zeros.fetch_add(count.into(), Relaxed);
        }
        ParsedRecord {
            item: parser.item(),
            record,
            origin: &self.origin,
            content: &self.content,
        }
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        match &self.content {
            Content::Text(text) => text.len(),
            Content::Arrow { bytes, .. } => *bytes,
        }
    }

    /// A hash of a record's content and place. Run records store sums of these for a piped input.
    pub fn hash(&self, record: &Record) -> u64 {
        let seed = record.row.rotate_left(32) ^ record.line;
        match &self.content {
            Content::Text(text) => xxh3_64_with_seed(record.of(text), seed),
            Content::Arrow { batch, .. } => {
                let fields = 0..batch.rows().num_columns();
                let cells = |row| fields.clone().map(move |field| batch.text(field, row));
                let cells = record.range().flat_map(cells);
                cells.fold(seed, |hash, cell| xxh3_64_with_seed(&cell, hash))
            }
        }
    }
}

impl<'a> ParsedRecord<'a> {
    /// The field that the layout has at `index`.
    #[inline]
    pub(super) fn value(&self, index: usize) -> Value<'a> {
        match self.content {
            Content::Text(_) => {
                let (text, kind) = self.item.field(index);
                Value::Text(text, kind)
            }
            Content::Arrow { batch, .. } => {
                Value::Arrow(batch.array(index), self.record.start as usize)
            }
        }
    }

    /// Where the record is, for a message.
    pub fn place(&self) -> String {
        format!("{}, line {}", self.origin.name, self.record.line)
    }

    /// The start of the text that should have been a board.
    pub fn board_text(&self) -> String {
        let row = match self.content {
            Content::Text(text) => Row::Text(self.record.of(text)),
            Content::Arrow { batch, .. } => Row::Arrow(batch, self.record.start as usize),
        };
        let text = self.item.board_text(row, &self.origin.layout);
        let rows: Vec<&str> = prefix(text.trim_ascii()).lines().map(str::trim).collect();
        excerpt(&rows.join("/"), 80)
    }
}
