//! Cuts units out of the text, tells which slot each label fills, and joins the units into records.

use super::{
    grid::{self, GridStyle},
    labels,
    units::{Entry, Slot, Unit, next_content},
};
use crate::{
    board::Goal,
    input::{
        between::{next_record_line, take_block},
        cursor::{Cursor, offset_in},
        fields::{FieldType, Fields},
        layout::{Layout, Syntax},
        line_kind::{self, LineKind, is_meant_as_board, is_plainly_a_board, near_board, prefix},
        names::{GoalWords, board_rank, is_role, means_path},
        skipped::Aside,
    },
};

/// A record is a run of [`Unit`]s that fills no slot twice. Its fields are its slots.
#[derive(Clone, Debug, Default)]
pub struct Blocks {
    pub style: GridStyle,
    /// The board, and any of the goal, the heading and the columns, in the order of the fields.
    /// With each, whether it stands below the board.
    pub slots: Vec<(Slot, bool)>,
    /// The text of the goal, if the file states one for all.
    pub shared_goal: Option<Vec<u8>>,
    /// The label that `--goal-column` gives.
    pub goal_label: Option<String>,
}

impl Blocks {
    pub fn field(&self, slot: &Slot) -> Option<usize> {
        self.slots.iter().position(|(known, _)| known.is(slot))
    }

    fn is_below(&self, slot: &Slot) -> bool {
        self.field(slot).is_some_and(|field| self.slots[field].1)
    }

    pub fn has_labels(&self) -> bool {
        self.slots.len() > 1 || self.shared_goal.is_some()
    }

    fn is_shared_goal(&self, unit: &Unit<'_>) -> bool {
        matches!(&unit.entries[..], [goal] if goal.slot == Slot::Goal && Some(goal.text) == self.shared_goal.as_deref())
    }

    /// Whether a unit is only words that belong to no column.
    pub fn is_heading(&self, unit: &Unit<'_>) -> bool {
        let is_unknown = |slot| matches!(slot, &Slot::Column(_)) && self.field(slot).is_none();
        let mut slots = unit.entries.iter().map(|entry| &entry.slot);
        slots.all(|slot| *slot == Slot::Heading || is_unknown(slot))
    }

    /// The unit that starts with the line at `start`, or `None` until more text arrives.
    pub fn unit<'a>(&self, cursor: &Cursor<'a>, start: usize, layout: &Layout) -> Option<Unit<'a>> {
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

    /// The units of the record at `start` as one, or `None` until more text arrives.
    fn block<'a>(&self, cursor: &Cursor<'a>, start: usize, layout: &Layout) -> Option<Unit<'a>> {
        const MOST_ENTRIES: usize = 1024;
        let mut block = self.unit(cursor, start, layout)?;
        let is_alone = self.is_heading(&block) && self.field(&Slot::Heading).is_none();
        while !is_alone && !self.is_shared_goal(&block) && block.entries.len() < MOST_ENTRIES {
            // A complete record must not wait for the next, which a pipe may be holding back.
            let has_board = block.has(&Slot::Board);
            let is_awaited = |(slot, is_below): &(Slot, bool)| *is_below && !block.has(slot);
            if has_board && !self.slots.iter().any(is_awaited) {
                break;
            }
            let Some(at) = next_content(cursor, block.end + 1, layout)? else {
                break;
            };
            let next = self.unit(cursor, at, layout)?;
            let is_repeated =
                |entry: &Entry<'_>| entry.slot != Slot::Heading && block.has(&entry.slot);
            // Of two headings with an empty line between them, the first is the section's.
            let is_apart = self.is_heading(&block) && self.is_heading(&next) && at > block.end + 1;
            let starts_another = has_board && !self.is_below(&next.entries[0].slot);
            let repeats = next.entries.iter().any(is_repeated);
            if starts_another || is_apart || repeats || self.is_shared_goal(&next) {
                break;
            }
            block.end = next.end;
            block.entries.extend(next.entries);
        }
        Some(block)
    }

    /// Whether a heading says no more than that the board below it is the start.
    pub fn is_bare_role(&self, heading: &[u8]) -> bool {
        (self.field(&Slot::Goal).is_some() || self.shared_goal.is_some())
            && is_role(prefix(heading))
    }
}

impl Syntax for Blocks {
    fn name(&self) -> String {
        match self.field(&Slot::Goal) {
            Some(_) => "boards and their goals among labels",
            None if self.has_labels() => "boards among labels",
            None => "grids",
        }
        .into()
    }

    fn cut(&self, cursor: &mut Cursor<'_>, layout: &Layout) -> Result<(), String> {
        let is_ours = |line: &[u8], kind| {
            let has_board = || labels::pairs(prefix(line)).iter().any(|it| is_role(it.0));
            kind == LineKind::Prose
                && (self.has_labels() || grid::row_width(line, layout).is_some() || has_board())
        };
        while next_record_line(cursor, layout, is_ours).is_some() {
            let Some(block) = self.block(cursor, cursor.at, layout) else {
                break;
            };
            let is_goal = self.is_shared_goal(&block);
            if !(is_goal || self.has_labels() && self.is_heading(&block)) {
                take_block(cursor, layout, block.end);
                continue;
            }
            for (_, line) in line_kind::lines(&cursor.text[cursor.at..block.end]) {
                match is_goal || line_kind::without_content(line).is_some() {
                    true => cursor.pass(line),
                    false => cursor.set_aside(line, Aside::Heading),
                }
            }
        }
        Ok(())
    }

    fn split(&self, record: &[u8], layout: &Layout, fields: &mut Fields) -> Result<(), String> {
        let block = self.block(&Cursor::new(record, true), 0, layout);
        let block = block.filter(|block| block.end == record.len());
        let block = block.ok_or("the grid has too many rows")?;
        let has = |slot| block.has(&slot);
        for Entry { slot, text } in &block.entries {
            let mut text = match slot {
                Slot::Heading if self.is_bare_role(text) => continue,
                Slot::Column(_) | Slot::Heading => text.to_vec(),
                Slot::Board | Slot::Goal => {
                    let (board, shape) = self.style.board(text, layout)?;
                    fields.shape = fields.shape.or(shape);
                    board
                }
            };
            match (self.field(slot), slot) {
                (Some(field), _) => {
                    if !fields.get(field).is_empty() {
                        text = [fields.get(field), &text].join(&b' ');
                    }
                    fields.set(field, &text, FieldType::Untyped);
                }
                (None, Slot::Column(name)) if has(Slot::Board) => {
                    return Err(format!("there is no column for the label '{name}'"));
                }
                (None, Slot::Goal) if has(Slot::Board) => {
                    return Err("this board has a goal, though the first ones have none".into());
                }
                (None, _) => {}
            }
        }
        match (has(Slot::Board), has(Slot::Goal)) {
            (false, true) => Err(
                "this goal has no board of its own; give it with --goal if it is for all".into(),
            ),
            (true, false) if layout.goal.is_some() => {
                Err("this board has no goal, though others have".into())
            }
            _ => Ok(()),
        }
    }
}
