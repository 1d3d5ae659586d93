//! Boards that a program holds in memory, in named columns. There is nothing to detect.

use std::{fmt, sync::Arc};

use super::{
    blank::Blank,
    chunk::Chunk,
    cursor::{Cursor, Record},
    fields::{FieldType, Fields},
    layout::{Fielding, Layout, Origin, Syntax},
    options::ReadOptions,
};
use crate::error::Error;

/// It ends each field of a record but the last. No UTF-8 text holds it.
const FIELD_END: u8 = 0xff;

/// The options that mean something without a file.
const HONOURED: &[&str] = &[
    "size",
    "blank",
    "positions",
    "no-positions",
    "board-column",
    "goal-column",
];

pub struct Given {
    pub names: Vec<String>,
    pub count: u64,
    /// The next records, or `None` if the work is to stop.
    pub fetch: Box<dyn Fn() -> Option<GivenRecords> + Send + Sync>,
}

/// Some consecutive records.
pub struct GivenRecords {
    text: Vec<u8>,
    records: Vec<Record>,
    /// How many there are up to here, those of earlier chunks included.
    end: u64,
}

impl GivenRecords {
    const FULL_BYTES: usize = 128 << 10;
    const FULL_RECORDS: usize = 8 << 10;

    /// No records yet, after so many `earlier` ones.
    pub fn after(earlier: u64) -> Self {
        Self {
            text: Vec::new(),
            records: Vec::new(),
            end: earlier,
        }
    }

    pub fn is_full(&self) -> bool {
        self.text.len() >= Self::FULL_BYTES || self.records.len() >= Self::FULL_RECORDS
    }

    /// Adds a record of so many `fields`, each of which `write` appends as text.
    #[inline]
    pub fn push(&mut self, fields: usize, write: impl Fn(usize, &mut Vec<u8>)) {
        let start = self.text.len() as u32;
        for field in 0..fields {
            write(field, &mut self.text);
            self.text.push(FIELD_END);
        }
        self.end += 1;
        self.records.push(Record {
            row: 0,
            line: self.end,
            start,
            end: self.text.len() as u32 - 1,
        });
    }
}

impl Given {
    pub(super) fn layout(&self, options: &ReadOptions) -> Result<Layout, Error> {
        let settings = options.settings();
        if let Some((name, _)) = settings.iter().find(|(name, _)| !HONOURED.contains(name)) {
            return Err(Error::Options(format!("--{name} applies only to files")));
        }
        let find = |wanted: &str| {
            let names = || self.names.iter().map(String::as_str);
            let field = names().position(|name| name.eq_ignore_ascii_case(wanted));
            let field = field.ok_or_else(|| Error::unknown("column", wanted, names()))?;
            Ok(field..field + 1)
        };
        let fielding = match self.names.len() {
            1 => Fielding::Bare,
            _ => Fielding::Fixed,
        };
        Ok(Layout {
            board: find(options.board_column.as_deref().unwrap_or("board"))?,
            goal: match &options.goal_column {
                Some(name) => Some(find(name)?),
                None => find("goal").ok(),
            },
            shape: options.size,
            blank: options.blank.clone().map_or(Blank::Usual, Blank::Named),
            lists_positions: options.positions == Some(true),
            ..Layout::new(InMemory, fielding).with_names(self.names.clone())
        })
    }

    /// The next chunk, and whether more follow it.
    pub(super) fn next_chunk(&self, origin: &Arc<Origin>) -> Option<(Chunk, bool)> {
        let GivenRecords { text, records, end } = (self.fetch)()?;
        let chunk = Chunk::of_text(Arc::clone(origin), text, records);
        (!chunk.records.is_empty()).then_some((chunk, end < self.count))
    }
}

impl fmt::Debug for Given {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Given").field(&self.names).finish()
    }
}

struct InMemory;

impl Syntax for InMemory {
    fn name(&self) -> String {
        "columns in memory".into()
    }

    fn cut(&self, _: &mut Cursor<'_>, _: &Layout) -> Result<(), String> {
        unreachable!("these records come ready cut")
    }

    fn split(&self, record: &[u8], _: &Layout, fields: &mut Fields) -> Result<(), String> {
        for field in record.split(|&byte| byte == FIELD_END) {
            fields.push(field, FieldType::Untyped);
        }
        Ok(())
    }
}
