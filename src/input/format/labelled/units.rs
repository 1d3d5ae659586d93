//! Labelled text as a run of *units*: a line of labels and values, or a grid with its heading.

use std::ops::Range;

use super::super::{
    grid::{self, GridStyle},
    label_line::{self, Pair},
};
use crate::{
    board::Goal,
    input::{
        cursor::Cursor,
        layout::Layout,
        limits::LONGEST_RECORD,
        line_kind::{LineKind, is_meant_as_board, near_board, prefix},
        names::{board_rank, is_goal_label, is_role, means_path},
    },
};

/// What an entry is to its record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot<'a> {
    Board,
    Goal,
    /// Words above or before a board, such as `Easy:`.
    Label,
    Column(&'a str),
}

#[derive(Clone, Debug)]
pub struct Entry<'a> {
    pub slot: Slot<'a>,
    pub value: &'a [u8],
    pub is_grid: bool,
}

pub struct Unit<'a> {
    pub entries: Vec<Entry<'a>>,
    pub place: Range<usize>,
}

impl Unit<'_> {
    pub fn has(&self, slot: Slot<'_>) -> bool {
        self.entries.iter().any(|entry| entry.slot == slot)
    }

    pub fn is_heading(&self) -> bool {
        self.entries.iter().all(|entry| entry.slot == Slot::Label)
    }
}

/// Reads the units of a cursor's text.
pub struct Units<'a, 'b> {
    pub cursor: &'b Cursor<'a>,
    pub layout: &'b Layout,
    pub style: GridStyle,
    /// Whether a label names a column. Any other pair that is no board is a heading.
    pub is_column: &'b dyn Fn(&str) -> bool,
    /// Whether a heading that names no role belongs to the grid below it.
    pub has_labels: bool,
}

fn entry<'a>(slot: Slot<'a>, value: &'a [u8]) -> Entry<'a> {
    Entry {
        slot,
        value,
        is_grid: false,
    }
}

impl<'a> Units<'a, '_> {
    /// The first line with content from `at` on: its start, its text and its kind. The outer
    /// `None` means that more text must arrive, and the inner that the input has ended.
    #[allow(clippy::type_complexity, reason = "it is taken apart at once")]
    pub fn content_from(&self, mut at: usize) -> Option<Option<(usize, &'a [u8], LineKind)>> {
        loop {
            let Some(line) = self.cursor.line_at(at) else {
                return self.cursor.ended.then_some(None);
            };
            let kind = self.layout.blank.classify(line);
            if kind.has_content() {
                return Some(Some((at, line, kind)));
            }
            at += line.len() + 1;
        }
    }

    /// The unit that starts with the line at `start`, or `None` until more text arrives.
    pub fn at(&self, start: usize) -> Option<Unit<'a>> {
        let mut unit = self.line_at(start)?;
        if !unit.is_heading() {
            return Some(unit);
        }
        let heading = prefix(unit.entries[0].value);
        let is_goal = is_goal_label(heading);
        if (self.has_labels || is_goal || is_role(heading))
            && let Some((below, line, kind)) = self.content_from(unit.place.end + 1)?
            && grid::is_numbers(line, kind)
            && label_line::pairs(prefix(line)).is_empty()
        {
            let (mut rows, end) = self.rows_at(below)?;
            if is_goal {
                rows.slot = Slot::Goal;
                unit.entries.clear();
            }
            unit.entries.push(rows);
            unit.place.end = end;
        }
        Some(unit)
    }

    fn line_at(&self, start: usize) -> Option<Unit<'a>> {
        let line = self.cursor.line_at(start)?;
        let mut unit = Unit {
            entries: Vec::new(),
            place: start..start + line.len(),
        };
        let mut pieces = line[..line.len().min(LONGEST_RECORD)].utf8_chunks();
        let text = pieces.next().map_or("", |piece| piece.valid());
        let pairs = label_line::pairs(text);
        if pairs.is_empty() && grid::is_numbers(line, self.layout.blank.classify(line)) {
            let (rows, end) = self.rows_at(start)?;
            unit.entries.push(rows);
            unit.place.end = end;
            return Some(unit);
        }
        for pair in &pairs {
            self.add_pair(text, pair, &mut unit)?;
        }
        let is_known = |entry: &Entry<'_>| match entry.slot {
            Slot::Column(name) => (self.is_column)(name) && !entry.value.is_empty(),
            _ => true,
        };
        if !unit.entries.iter().any(is_known) {
            unit.entries = vec![entry(Slot::Label, line.trim_ascii())];
        }
        Some(unit)
    }

    fn add_pair(&self, line: &'a str, pair: &Pair, unit: &mut Unit<'a>) -> Option<()> {
        let label = &line[pair.label.clone()];
        let value = &line[pair.value.clone()];
        let mut board = entry(Slot::Board, self.layout.blank.uncommented(value.as_bytes()));
        let is_goal = is_goal_label(label);
        let has_role = is_goal || board_rank(label).is_some();
        let mut is_board = is_meant_as_board(board.value) && (has_role || !means_path(label))
            || is_goal && Goal::named(value).is_some();
        if !is_board
            && has_role
            && let LineKind::Tiles(words) = self.layout.blank.classify(board.value)
        {
            // The value may be the first row of a grid.
            let start = unit.place.start + pair.value.start;
            let below = self.content_from(unit.place.end + 1)?;
            let is_last = line[pair.value.end..]
                .trim_matches([' ', ',', ';'])
                .is_empty();
            let goes_on = |(_, line, kind): (usize, &[u8], LineKind)| {
                kind == LineKind::Tiles(words) && label_line::pairs(prefix(line)).is_empty()
            };
            if is_last && words > 1 && below.is_some_and(goes_on) {
                (board, unit.place.end) = self.rows_at(start)?;
            }
            is_board =
                board.is_grid || words >= 4 || value.len() >= 7 || words > 1 && is_role(label);
        }
        if !is_board {
            unit.entries
                .push(entry(Slot::Column(label), value.as_bytes()));
        } else if is_goal {
            unit.entries.push(Entry {
                slot: Slot::Goal,
                ..board
            });
        } else if unit.has(Slot::Board) {
            unit.entries
                .push(entry(Slot::Column(label), value.as_bytes()));
        } else {
            unit.entries
                .extend([entry(Slot::Label, label.as_bytes()), board]);
        }
        Some(())
    }

    /// The board whose first row starts at `start`, and where it ends.
    fn rows_at(&self, start: usize) -> Option<(Entry<'a>, usize)> {
        /// A line of more tiles is a board by itself, sooner than a row of a huge one.
        const FEWEST_TILES: usize = 6;
        let line = self.cursor.line_at(start)?;
        let tiles = self.layout.blank.uncommented(line);
        let is_whole = near_board(tiles).is_some_and(|count| count >= FEWEST_TILES)
            && self.style.height.is_none_or(|height| height < FEWEST_TILES)
            || tiles.len() >= 9 && prefix(tiles).parse::<crate::board::Board>().is_ok();
        if is_whole {
            return Some((entry(Slot::Board, tiles), start + line.len()));
        }
        let end = self.style.end(self.cursor, start, self.layout)?;
        let rows = Entry {
            slot: Slot::Board,
            value: &self.cursor.text[start..end],
            is_grid: true,
        };
        Some((rows, end))
    }
}
