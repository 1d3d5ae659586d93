//! The ways in which a file can hold boards, one to a file.
//!
//! A layout is two choices. Its [`Cut`] says where records end, and runs on the reader's thread.
//! Its [`Split`] says where a record's fields end, and runs on the workers.

mod delimited;
mod grids;
mod lines;
mod nested;
mod quoted;
mod values;

use std::ops::Range;

pub use self::{
    grids::{Grids, Heading},
    nested::{Nested, lists},
    values::member_names,
};
use super::cells::{FieldType, Fields};
use crate::board::Spelling;

/// The longest record that is read.
pub const MAX_RECORD: usize = 16 << 20;

#[derive(Clone, Debug)]
pub struct Layout {
    pub cut: Cut,
    pub split: Split,
    pub spelling: Spelling,
    /// The fields that hold the board: one, or one for each tile.
    pub board: Range<usize>,
    pub goal: Option<Range<usize>>,
    /// A name for every field. An unnamed field's is empty.
    pub names: Vec<String>,
    /// How many fields the first record has. Only JSON objects can have more names than that.
    pub width: usize,
}

#[derive(Clone, Debug)]
pub enum Cut {
    /// A record to a line. With a delimiter, a quoted field may hold line breaks.
    Lines(Option<u8>),
    Grids(Grids),
    Nested(Nested),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// The record is the board.
    Whole,
    Delimiter(u8),
    /// At runs of this many spaces or more, and at tabs.
    Spaces(usize),
    /// A grid's label, then its rows.
    Grid(Heading),
    /// The items of a list.
    Items,
    /// The members of an object. `deep` also opens the objects inside it.
    Members {
        deep: bool,
    },
}

/// What all the records of one input share.
pub struct Origin {
    pub name: String,
    pub layout: Layout,
    /// Whether the name can go into any result as it is.
    pub has_plain_name: bool,
}

/// A piece of a chunk's text.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    /// Counts from 1 over all inputs.
    pub row: u64,
    pub line: u64,
    pub start: u32,
    pub end: u32,
}

impl Record {
    #[inline]
    pub fn of<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        &text[self.start as usize..self.end as usize]
    }
}

/// Text on its way to being records.
pub struct Cursor<'a> {
    pub text: &'a [u8],
    /// Whether the input ends where the text does.
    pub ended: bool,
    pub at: usize,
    pub line: u64,
    pub records: Vec<Record>,
    /// Cutting stops at this many records.
    pub limit: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], ended: bool, line: u64) -> Self {
        Self {
            text,
            ended,
            at: 0,
            line,
            records: Vec::new(),
            limit: usize::MAX,
        }
    }

    fn wants_more(&self) -> bool {
        self.records.len() < self.limit
    }

    /// The line that starts at `start`, unless it has yet to arrive in full.
    #[inline]
    pub fn line_at(&self, start: usize) -> Option<&'a [u8]> {
        let rest = self.text.get(start..).filter(|rest| !rest.is_empty())?;
        memchr::memchr(b'\n', rest)
            .map(|end| &rest[..end])
            .or(self.ended.then_some(rest))
    }

    pub fn skip_to(&mut self, at: usize) {
        let at = at.min(self.text.len());
        self.line += memchr::memchr_iter(b'\n', &self.text[self.at..at]).count() as u64;
        self.at = at;
    }

    /// Makes a record of the text from here to `end`, without moving.
    #[inline]
    fn mark(&mut self, end: usize) {
        self.records.push(Record {
            row: 0,
            line: self.line,
            start: self.at as u32,
            end: end as u32,
        });
    }
}

impl Cut {
    /// Cuts as many whole records as there are. An error means that the rest cannot be read.
    pub fn cut(&mut self, cursor: &mut Cursor<'_>, spelling: Spelling) -> Result<(), String> {
        match self {
            Self::Lines(delimiter) => lines::cut(cursor, *delimiter),
            Self::Grids(grids) => grids.cut(cursor, spelling),
            Self::Nested(nested) => return nested.cut(cursor),
        }
        Ok(())
    }
}

impl Split {
    /// Replaces `cells` by the record's fields. An object's members go where `names` has them.
    #[inline]
    pub fn split(self, record: &[u8], names: &[String], cells: &mut Fields) -> Result<(), String> {
        cells.clear();
        match self {
            Self::Whole => cells.push(
                super::line_kind::without_comment(record),
                FieldType::Untyped,
            ),
            Self::Delimiter(delimiter) => delimited::at_delimiter(record, delimiter, cells)?,
            Self::Spaces(gap) => delimited::at_spaces(record, gap, cells),
            Self::Grid(heading) => grids::split(record, heading, cells)?,
            Self::Items => values::items(record, cells)?,
            Self::Members { deep } => values::members(record, deep, names, cells)?,
        }
        if cells.len() > Fields::MOST {
            Err(format!("more than {} fields", Fields::MOST))
        } else {
            Ok(())
        }
    }

    /// What goes between the fields of a board that takes up several.
    pub fn separator(self) -> u8 {
        if matches!(self, Self::Spaces(_)) {
            b' '
        } else {
            b','
        }
    }
}

impl Layout {
    /// A layout whose records have no field but the board.
    pub fn plain(cut: Cut, split: Split, spelling: Spelling) -> Self {
        Self {
            cut,
            split,
            spelling,
            board: 0..1,
            goal: None,
            names: vec![String::new()],
            width: 1,
        }
    }

    /// The fields that go through to the result, each with the name of its column.
    pub fn carried(&self) -> Vec<(usize, String)> {
        let is_unlabelled = matches!(self.split, Split::Grid(heading) if heading != Heading::Label);
        let is_other = |field: &usize| !self.has_role(*field) && !is_unlabelled;
        let mut unnamed = (1..).map(|number| format!("input_{number}"));
        let name = |field: usize| match &*self.names[field] {
            "" => (field, unnamed.next().unwrap_or_default()),
            name => (field, name.to_owned()),
        };
        (0..self.width).filter(is_other).map(name).collect()
    }

    pub fn has_role(&self, field: usize) -> bool {
        self.board.contains(&field) || self.goal.as_ref().is_some_and(|goal| goal.contains(&field))
    }

    /// For the summary.
    pub fn describe(&self) -> String {
        let kind = match (&self.cut, self.split) {
            (Cut::Grids(_), Split::Grid(Heading::Size)) => {
                return "grids, each under its size".into();
            }
            (Cut::Grids(_), _) => return "grids".into(),
            (Cut::Lines(_), Split::Whole) => return "a board to a line".into(),
            (Cut::Nested(_), Split::Whole) => return "boards in brackets".into(),
            (Cut::Lines(_), Split::Delimiter(b',')) => "CSV".into(),
            (Cut::Lines(_), Split::Delimiter(b'\t')) => "TSV".into(),
            (Cut::Lines(_), Split::Delimiter(other)) => {
                format!("columns apart by '{}'", char::from(other))
            }
            (Cut::Lines(_), Split::Spaces(_)) => "columns apart by spaces".into(),
            (Cut::Lines(_), _) => "JSON lines".into(),
            (Cut::Nested(_), _) => "JSON".to_owned(),
        };
        let goal = self
            .goal
            .as_ref()
            .filter(|goal| goal.start < self.width)
            .map(|goal| format!(", the goal in {}", self.describe_fields(goal)));
        format!(
            "{kind}, the board in {}{}",
            self.describe_fields(&self.board),
            goal.unwrap_or_default()
        )
    }

    pub fn describe_fields(&self, span: &Range<usize>) -> String {
        match self.names.get(span.start).filter(|name| !name.is_empty()) {
            _ if span.len() > 1 => format!("columns {}-{}", span.start + 1, span.end),
            Some(name) => format!("column '{}'", crate::error::excerpt(name, 40)),
            None => format!("column {}", span.end),
        }
    }
}
