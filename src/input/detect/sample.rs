//! The start of a text, on which the probes are tried.

use std::sync::Arc;

use super::{
    reading::Reading,
    roles::{self, Remarks},
    spans::Spans,
};
use crate::{
    board::Shape,
    input::{
        blank::Blank,
        context::InputContext,
        cursor::{Cursor, Record},
        fields::Fields,
        layout::{Fielding, Layout, Syntax},
        limits::LONGEST_BOARD,
        line_kind::{self, LineKind},
        options::ReadOptions,
    },
};

/// The most records that a layout is tried on.
pub const MOST_RECORDS: usize = 2048;

/// The most in which the fields of the board are looked for.
pub const SEARCHED_RECORDS: usize = 256;

/// What comes after the sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleEnd {
    End,
    /// The stream is silent, perhaps because it waits for an answer.
    Pause,
    /// More text, which a larger sample can take in.
    More,
    /// More text, but the sample will not grow.
    Largest,
}

#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub text: &'a [u8],
    pub end: SampleEnd,
    pub context: &'a Arc<InputContext>,
    pub blank: &'a Blank,
    /// Where to look for records: past the lead, if one is assumed.
    pub start: usize,
    /// The shape that the lead may announce.
    pub announced: Option<Shape>,
}

impl<'a> Sample<'a> {
    pub fn options(&self) -> &'a ReadOptions {
        &self.context.options
    }

    pub fn is_cut(&self) -> bool {
        matches!(self.end, SampleEnd::More | SampleEnd::Largest)
    }

    /// A layout that spells boards as this sample is assumed to.
    pub fn layout(&self, syntax: impl Syntax + 'static, fielding: Fielding) -> Layout {
        let mut layout = Layout::new(syntax, fielding, self.context);
        layout.blank = self.blank.clone();
        layout.stated_shape.of_all = self.announced;
        layout
    }

    /// The first lines from `start` on that can be data, each with where it starts and its kind.
    pub fn content(&self) -> impl Iterator<Item = (usize, &'a [u8], LineKind)> + Clone + use<'a> {
        let Self { start, blank, .. } = *self;
        line_kind::lines(&self.text[start..])
            .map(move |(at, line)| (start + at, line, blank.classify(line)))
            .filter(|(.., kind)| kind.has_content())
            .take(MOST_RECORDS)
    }

    /// Whether there is prose above `start`.
    pub fn has_title_above(&self, start: usize) -> bool {
        let whole = Self { start: 0, ..*self };
        let mut above = whole.content().take_while(|(at, ..)| *at < start);
        above.any(|(.., kind)| kind == LineKind::Prose)
    }

    /// A cursor at `start`. To it a cut sample ends, so that every layout reads all of it.
    pub fn cursor(&self, start: usize) -> Cursor<'a> {
        let mut cursor = Cursor::new(self.text, self.end != SampleEnd::Pause);
        cursor.is_paused = self.end == SampleEnd::Pause;
        cursor.is_cut = self.is_cut();
        cursor.skip_to(start);
        cursor
    }

    pub fn records(&self, layout: &Layout, start: usize, limit: usize) -> Vec<Record> {
        let mut cursor = self.cursor(start);
        cursor.limit = limit;
        // The reader meets the same error after the same records, and reports it then.
        let _ = layout.syntax.cut(&mut cursor, layout);
        cursor.records
    }

    /// The first records, and their fields. One that cannot be split has those before its fault.
    pub fn rows(&self, layout: &Layout, start: usize, limit: usize) -> (Vec<Record>, Vec<Fields>) {
        let split = |record: &Record| {
            let mut fields = Fields::cut_to(LONGEST_BOARD + 1);
            let _ = layout.split(record.of(self.text), &mut fields);
            fields
        };
        let records = self.records(layout, start, limit);
        let rows = records.iter().map(split).collect();
        (records, rows)
    }

    /// Tests a complete layout on the records from `start` on.
    pub fn reading(&self, layout: Layout, start: usize, remarks: Remarks) -> Reading {
        let (_, rows) = self.rows(&layout, start, MOST_RECORDS);
        let reading = Reading::new(layout, &rows, self.is_cut(), remarks);
        Reading { start, ..reading }
    }

    /// The same, for a layout whose board and goal have yet to be picked among its fields.
    pub fn reading_of_fields(&self, mut layout: Layout, start: usize) -> Option<Reading> {
        let (_, rows) = self.rows(&layout, start, SEARCHED_RECORDS);
        let spans = Spans::in_rows(&rows, &layout);
        let width = layout.names.len().max(spans.usual_width(&rows));
        layout.set_names(layout.names.clone(), width);
        let remarks = roles::assign(&mut layout, &rows, &spans)?;
        Some(self.reading(layout, start, remarks))
    }
}
