//! Text as a run of *units*: a line of labels and values, or a grid with its label.

use crate::input::{cursor::Cursor, layout::Layout};

/// What an entry is to its record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Slot {
    Board,
    Goal,
    /// Words above or before a board, such as `Easy:`.
    Heading,
    Column(String),
}

impl Slot {
    /// Labels are the same in any case.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Column(one), Self::Column(other)) => one.eq_ignore_ascii_case(other),
            _ => self == other,
        }
    }
}

pub struct Entry<'a> {
    pub slot: Slot,
    pub text: &'a [u8],
}

pub struct Unit<'a> {
    pub entries: Vec<Entry<'a>>,
    pub end: usize,
}

impl<'a> Unit<'a> {
    pub fn has(&self, slot: &Slot) -> bool {
        self.entries.iter().any(|entry| entry.slot.is(slot))
    }

    pub fn push(&mut self, slot: Slot, text: &'a [u8]) {
        self.entries.push(Entry { slot, text });
    }
}

/// Where the first line with content from `at` on starts. The outer `None` means that more text
/// must arrive, and the inner that the input has ended.
pub fn next_content(cursor: &Cursor<'_>, mut at: usize, layout: &Layout) -> Option<Option<usize>> {
    while let Some(line) = cursor.line_at(at) {
        if layout.blank.classify(line).has_content() {
            return Some(Some(at));
        }
        at += line.len() + 1;
    }
    cursor.ended.then_some(None)
}
