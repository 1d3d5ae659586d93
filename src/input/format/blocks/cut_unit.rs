//! Cuts one unit out of the text, and tells which slot each of its labels fills.

use super::{
    Blocks, grid, labels,
    units::{Slot, Unit, next_content},
};
use crate::{
    board::Goal,
    input::{
        cursor::{Cursor, offset_in},
        layout::Layout,
        line_kind::{is_meant_as_board, is_plainly_a_board, near_board, prefix},
        names::{GoalWords, board_rank, is_role, means_path},
    },
};

impl Blocks {
    /// The unit that starts with the line at `start`, or `None` until more text arrives.
    pub(super) fn unit<'a>(
        &self,
        cursor: &Cursor<'a>,
        start: usize,
        layout: &Layout,
    ) -> Option<Unit<'a>> {
        let line = cursor.line_at(start)?;
        let mut unit = Unit {
            entries: Vec::new(),
            end: start + line.len(),
        };
        let grid_at = |at: usize, unit: &mut Unit<'a>| {
            unit.end = self.style.end(cursor, at, layout)?;
            Some(&cursor.text[at..unit.end])
        };
        if grid::row_width(line, layout).is_some() {
            let grid = grid_at(start, &mut unit)?;
            unit.push(Slot::Board, grid);
            return Some(unit);
        }
        let text = str::from_utf8(line).unwrap_or_else(|_| prefix(line));
        let mut pairs = labels::pairs(text);
        if pairs.is_empty() {
            pairs.push((text.trim(), ""));
        }
        for (index, &(label, value)) in pairs.iter().enumerate() {
            let is_last = index + 1 == pairs.len();
            let slot = self.slot_of(label, layout);
            let has_role = slot != Slot::Board || label.is_empty() || board_rank(label).is_some();
            let mut board = layout.blank.uncommented(value.as_bytes());
            let width = grid::row_width(board, layout).unwrap_or(0);
            let is_whole =
                is_meant_as_board(board) || slot == Slot::Goal && Goal::named(value).is_some();
            let is_board = if value.is_empty() && slot != Slot::Board && is_last {
                // The board may stand below its label.
                let below = next_content(cursor, unit.end + 1, layout)?;
                let is_row = |line| grid::row_width(line, layout).is_some();
                if let Some(at) = below.filter(|&at| cursor.line_at(at).is_some_and(is_row)) {
                    board = grid_at(at, &mut unit)?;
                }
                !board.is_empty()
            } else if has_role && !is_whole && width > 1 {
                // The value may be the first row of a grid.
                if is_last && value.len() < 4 * width + 8 && near_board(board).is_none() {
                    board = grid_at(offset_in(cursor.text, board), &mut unit)?;
                }
                board.contains(&b'\n') || width >= 4 || is_role(label)
            } else if has_role || is_plainly_a_board(board) {
                is_whole && (has_role || !means_path(label))
            } else {
                // A few tiles are a torn board, unless they close the file as a note.
                width > 2
                    && self.may_name_a_board(label)
                    && next_content(cursor, unit.end + 1, layout)?.is_some()
            };
            match slot {
                _ if value.is_empty() && !is_board => unit.push(Slot::Heading, label.as_bytes()),
                Slot::Board if is_board && !unit.has(&Slot::Board) => {
                    if !label.is_empty() {
                        unit.push(Slot::Heading, label.as_bytes());
                    }
                    unit.push(Slot::Board, board);
                }
                Slot::Goal | Slot::Column(_) if is_board => unit.push(slot, board),
                _ => unit.push(Slot::Column(label.into()), value.as_bytes()),
            }
        }
        let has_values = pairs.iter().any(|(_, value)| !value.is_empty());
        if has_values && self.is_heading(&unit) && !self.slots.is_empty() {
            unit.entries.clear();
            unit.push(Slot::Heading, line.trim_ascii());
        }
        Some(unit)
    }

    fn may_name_a_board(&self, label: &str) -> bool {
        self.field(&Slot::Heading).is_some() && self.field(&Slot::Column(label.into())).is_none()
    }

    /// What a board with this label is.
    fn slot_of(&self, label: &str, layout: &Layout) -> Slot {
        match &self.goal_label {
            Some(given) if label.eq_ignore_ascii_case(given) => Slot::Goal,
            None if layout.goal_words.is_label(label) => Slot::Goal,
            _ if GoalWords::ALL.is_label(label) => Slot::Column(label.into()),
            _ => Slot::Board,
        }
    }
}
