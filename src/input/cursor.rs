//! Text on its way to being records.

use std::ops::Range;

use super::skipped::{Aside, Skipped};

/// A piece of a chunk: a range of its text, or of the rows of its table.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    /// Counts from 1 over all inputs.
    pub row: u64,
    pub line: u64,
    pub start: u32,
    pub end: u32,
}

impl Record {
    /// The reader gives it its `row`.
    #[inline]
    pub(super) fn new(line: u64, range: Range<usize>) -> Self {
        Self {
            row: 0,
            line,
            start: range.start as u32,
            end: range.end as u32,
        }
    }

    #[inline]
    pub fn of<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        &text[self.range()]
    }

    #[inline]
    pub(super) fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// What cutting remembers from one piece of text to the next.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// The lines that are behind.
    pub lines: u64,
    /// Whether there was an empty line since the last record.
    pub follows_an_empty_line: bool,
    /// Whether a list of records is open.
    pub is_in_a_list: bool,
    /// Whether the last record ended before its line did.
    pub is_within_a_line: bool,
    pub skipped: Skipped,
}

#[derive(Default)]
pub struct Cursor<'a> {
    pub text: &'a [u8],
    /// Whether the input ends where the text does.
    pub ended: bool,
    /// Whether the input is a stream that has fallen silent there.
    pub is_paused: bool,
    /// Whether it ends there only because it is a sample.
    pub is_cut: bool,
    pub at: usize,
    pub progress: Progress,
    pub records: Vec<Record>,
    /// Cutting stops at this many records.
    pub limit: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], ended: bool) -> Self {
        Self {
            text,
            ended,
            limit: usize::MAX,
            ..Self::default()
        }
    }

    pub fn wants_more(&self) -> bool {
        self.records.len() < self.limit
    }

    /// The number of the line that the cursor is on.
    #[inline]
    pub fn line(&self) -> u64 {
        self.progress.lines + 1
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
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
        self.progress.lines += memchr::memchr_iter(b'\n', &self.text[self.at..at]).count() as u64;
        self.at = at;
    }

    /// Moves past `line`, which starts at the cursor.
    #[inline]
    pub fn pass(&mut self, line: &[u8]) {
        self.at = self.text.len().min(self.at + line.len() + 1);
        self.progress.lines += 1;
    }

    /// Moves past `line`, and accounts for it.
    pub fn set_aside(&mut self, line: &[u8], aside: Aside) {
        self.progress.skipped.add(aside, line, self.line());
        self.pass(line);
    }

    /// Makes a record of the text from here to `end`, without moving.
    #[inline]
    pub fn mark(&mut self, end: usize) {
        self.progress.follows_an_empty_line = false;
        self.records.push(Record::new(self.line(), self.at..end));
    }

    /// Makes a record of `line`, which starts at the cursor, and moves past it.
    #[inline]
    pub fn take_line(&mut self, line: &[u8]) {
        self.mark(self.at + line.len());
        self.pass(line);
    }

    /// Makes a record of the lines from here to `end`, and moves past them.
    pub fn take_lines(&mut self, end: usize) {
        self.mark(end);
        self.skip_to(end + 1);
    }
}

/// Where a part of `text` starts in it.
pub fn offset_in(text: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
