//! Records that take several lines: grids, and boards among labels.
//!
//! ```text
//! Puzzle 1
//! Start:
//! 1 2
//! 0 3
//! Goal: 1 2/3 0
//! Moves: 1
//! ```

mod cut_unit;
mod grid;
mod labels;
mod probe;
mod units;

pub use self::probe::probe;
use self::{
    grid::GridStyle,
    units::{Entry, Slot, Unit},
};
use crate::input::{
    between::{next_record_line, take_block},
    cursor::Cursor,
    fields::{FieldType, Fields},
    layout::{Layout, Syntax},
    line_kind::{self, LineKind, prefix},
    names::is_role,
    skipped::Aside,
};

/// A record is a run of [`units`] that fills no slot twice. Its fields are its slots.
#[derive(Clone, Debug, Default)]
struct Blocks {
    style: GridStyle,
    /// The board, and any of the goal, the heading and the columns, in the order of the fields.
    /// With each, whether it stands below the board.
    slots: Vec<(Slot, bool)>,
    /// The text of the goal, if the file states one for all.
    shared_goal: Option<Vec<u8>>,
    /// The label that `--goal-column` gives.
    goal_label: Option<String>,
}

impl Blocks {
    fn field(&self, slot: &Slot) -> Option<usize> {
        self.slots.iter().position(|(known, _)| known.is(slot))
    }

    fn is_below(&self, slot: &Slot) -> bool {
        self.field(slot).is_some_and(|field| self.slots[field].1)
    }

    fn has_labels(&self) -> bool {
        self.slots.len() > 1 || self.shared_goal.is_some()
    }

    fn is_shared_goal(&self, unit: &Unit<'_>) -> bool {
        matches!(&unit.entries[..], [goal] if goal.slot == Slot::Goal && Some(goal.text) == self.shared_goal.as_deref())
    }

    /// Whether a unit is only words that belong to no column.
    fn is_heading(&self, unit: &Unit<'_>) -> bool {
        let is_unknown = |slot| matches!(slot, &Slot::Column(_)) && self.field(slot).is_none();
        let mut slots = unit.entries.iter().map(|entry| &entry.slot);
        slots.all(|slot| *slot == Slot::Heading || is_unknown(slot))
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
            let Some(at) = units::next_content(cursor, block.end + 1, layout)? else {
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
    fn is_bare_role(&self, heading: &[u8]) -> bool {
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
