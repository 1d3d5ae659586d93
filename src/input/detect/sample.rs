//! The start of an input, on which the formats are tried, and what comes of trying one.

use std::ops::Range;

use super::{lead::Lead, score::Score};
use crate::{
    board::Shape,
    input::{
        blank::Blank,
        cursor::{Cursor, Record},
        layout::{Fielding, Layout, Syntax},
        line_kind::{self, LineKind},
        options::ReadOptions,
        skipped::Aside,
        stated_shape::StatedShape,
    },
};

/// The most records that a layout is tried on. The first sample cannot hold as many boards, so
/// all layouts are judged on the same text.
const MOST_RECORDS: usize = 2048;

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
    pub options: &'a ReadOptions,
    /// Where to look for records: past the lead, if one is assumed.
    pub start: usize,
    pub shape: Option<Shape>,
    pub blank: &'a Blank,
    /// The `key=value` folders above the file.
    pub folders: &'a [(String, String)],
}

/// One way to read an input.
#[derive(Clone)]
pub struct Reading {
    pub layout: Layout,
    /// Where the first record starts.
    pub start: usize,
    /// The parts of the text before it that are no titles, such as the header.
    pub preface: Vec<Range<usize>>,
    /// The text to read in place of the input's, for one whose records are not in one piece.
    pub rewritten: Option<Vec<u8>>,
    pub lead: Option<Lead>,
    pub has_header: bool,
    /// Whether the board's field was picked by a name that the input or the user gave.
    pub is_named: bool,
    /// What the user should know, such as boards that are not used.
    pub warnings: Vec<String>,
    /// Why this reading cannot be taken without an option.
    pub doubt: Option<String>,
    pub score: Score,
}

impl<'a> Sample<'a> {
    pub fn is_cut(&self) -> bool {
        matches!(self.end, SampleEnd::More | SampleEnd::Largest)
    }

    /// A layout that spells boards as this sample is assumed to.
    pub fn layout(&self, syntax: impl Syntax + 'static, fielding: Fielding) -> Layout {
        Layout {
            shape: self.shape,
            blank: self.blank.clone(),
            lists_positions: self.options.positions == Some(true),
            folders: self.folders.to_vec(),
            ..Layout::new(syntax, fielding)
        }
    }

    /// The first lines from `start` on that can be data, each with where it starts and its kind.
    pub fn content(&self) -> impl Iterator<Item = (usize, &'a [u8], LineKind)> + Clone + use<'a> {
        let Self { start, blank, .. } = *self;
        line_kind::lines(&self.text[start..])
            .map(move |(at, line)| (start + at, line, blank.classify(line)))
            .filter(|(.., kind)| kind.has_content())
            .take(MOST_RECORDS)
    }

    /// A cursor at `start`. To it a cut sample ends, so that every layout reads all of it.
    pub fn cursor(&self, start: usize) -> Cursor<'a> {
        let mut cursor = Cursor::new(self.text, self.end != SampleEnd::Pause);
        cursor.is_paused = self.end == SampleEnd::Pause;
        cursor.limit = MOST_RECORDS;
        cursor.skip_to(start);
        cursor
    }

    fn cut(&self, layout: &Layout, start: usize) -> Cursor<'a> {
        let mut cursor = self.cursor(start);
        // The reader meets the same error after the same records, and reports it then.
        let _ = layout.syntax.cut(&mut cursor, layout);
        cursor
    }

    pub fn records(&self, layout: &Layout, start: usize) -> Vec<Record> {
        self.cut(layout, start).records
    }

    /// Whether there is prose above `start`.
    pub fn has_title_above(&self, start: usize) -> bool {
        let is_above = |(at, ..): &(usize, _, _)| *at < start;
        let whole = Self { start: 0, ..*self };
        let mut above = whole.content().take_while(is_above);
        above.any(|(.., kind)| kind == LineKind::Prose)
    }

    /// Reads the sample from `start` on, with the very code that will read the rest.
    pub fn reading(&self, mut layout: Layout, start: usize) -> Reading {
        layout.stated_shape = StatedShape::default().with(layout.places());
        let cursor = self.cut(&layout, start);
        let mut score = Score::of(&layout, self.text, &cursor.records, self.is_cut());
        let skipped = &cursor.progress.skipped;
        score.headings = skipped.count(Aside::Heading) + skipped.count(Aside::Note);
        Reading {
            layout,
            start,
            preface: Vec::new(),
            rewritten: None,
            lead: None,
            has_header: false,
            is_named: false,
            warnings: Vec::new(),
            doubt: None,
            score,
        }
    }

    /// Whether the usual blank makes a board of any record. Then no other may be assumed.
    pub fn has_usual_blanks(&self, reading: &Reading) -> bool {
        let usual = Layout {
            blank: Blank::Usual,
            ..reading.layout.clone()
        };
        let text = reading.rewritten.as_deref().unwrap_or(self.text);
        let sample = Sample { text, ..*self };
        let records = sample.records(&reading.layout, reading.start);
        let score = Score::of(&usual, text, &records, false);
        score.boards + score.shapeless > 0
    }
}
