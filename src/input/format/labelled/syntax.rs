//! Groups units into records, and puts their entries into fields.

use super::{
    super::grid::GridStyle,
    units::{Entry, Slot, Unit, Units},
};
use crate::board::Shape;
use crate::input::{
    between::{next_record_line, take_block},
    cursor::Cursor,
    fields::{FieldType, Fields},
    layout::{Layout, Syntax},
    line_kind::{self, LineKind, prefix},
    names::is_role,
    skipped::Aside,
};

/// Where a record has its goal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum GoalPlace {
    #[default]
    Nowhere,
    Above,
    Below,
    /// The file states it once, in these words.
    Shared(Vec<u8>),
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub is_above: bool,
}

/// The fields are the board, the goal, the label if there are labels, and the columns.
#[derive(Clone, Debug, Default)]
pub struct Labelled {
    pub style: GridStyle,
    pub goal: GoalPlace,
    pub has_labels: bool,
    pub columns: Vec<Column>,
}

impl Labelled {
    pub const BOARD: usize = 0;
    pub const GOAL: usize = 1;
    const LABEL: usize = 2;

    pub fn names(&self) -> Vec<String> {
        let label = self.has_labels.then_some("label");
        let columns = self.columns.iter().map(|column| &*column.name);
        let names = ["", ""].into_iter().chain(label).chain(columns);
        names.map(str::to_owned).collect()
    }

    pub fn has_own_goals(&self) -> bool {
        matches!(self.goal, GoalPlace::Above | GoalPlace::Below)
    }

    fn column(&self, name: &str) -> Option<usize> {
        (self.columns.iter()).position(|column| column.name.eq_ignore_ascii_case(name))
    }

    fn with_units<'a, R>(
        &self,
        cursor: &Cursor<'a>,
        layout: &Layout,
        read: impl FnOnce(&Units<'a, '_>) -> R,
    ) -> R {
        read(&Units {
            cursor,
            layout,
            style: self.style,
            is_column: &|name| self.column(name).is_some(),
            has_labels: self.has_labels,
        })
    }

    /// Whether a slot comes after the board.
    fn is_below(&self, slot: Slot<'_>) -> bool {
        match slot {
            Slot::Board | Slot::Label => false,
            Slot::Goal => self.goal == GoalPlace::Below,
            Slot::Column(name) => self
                .column(name)
                .is_some_and(|at| !self.columns[at].is_above),
        }
    }

    fn is_shared_goal(&self, unit: &Unit<'_>) -> bool {
        let GoalPlace::Shared(text) = &self.goal else {
            return false;
        };
        matches!(&unit.entries[..], [goal] if goal.slot == Slot::Goal && goal.value == text)
    }

    /// Where the record at `start` ends, and whether it is only headings. `None` until more text
    /// arrives.
    fn record_end(&self, units: &Units<'_, '_>, start: usize) -> Option<(usize, bool)> {
        const MOST_UNITS: usize = 1024;
        let first = units.at(start)?;
        if self.is_shared_goal(&first) || first.is_heading() && !self.has_labels {
            return Some((first.place.end, true));
        }
        let mut end = first.place.end;
        let mut slots: Vec<Slot<'_>> = first.entries.iter().map(|entry| entry.slot).collect();
        let slots_below = usize::from(self.goal == GoalPlace::Below)
            + self
                .columns
                .iter()
                .filter(|column| !column.is_above)
                .count();
        let is_heading = |slots: &[Slot<'_>]| slots.iter().all(|slot| *slot == Slot::Label);
        for _ in 0..MOST_UNITS {
            let has_board = slots.contains(&Slot::Board);
            // A complete record must not wait for the next, which a pipe may be holding back.
            if has_board && slots.iter().filter(|slot| self.is_below(**slot)).count() == slots_below
            {
                break;
            }
            let Some((at, ..)) = units.content_from(end + 1)? else {
                break;
            };
            let unit = units.at(at)?;
            let is_refused = |entry: &Entry<'_>| match entry.slot {
                Slot::Label if !has_board => {
                    let is_apart = at > end + 1 && is_heading(&slots);
                    is_apart && !is_role(prefix(entry.value))
                }
                slot => slots.contains(&slot),
            };
            let starts_the_next = has_board && !self.is_below(unit.entries[0].slot);
            if starts_the_next || unit.entries.iter().any(is_refused) || self.is_shared_goal(&unit)
            {
                break;
            }
            slots.extend(unit.entries.iter().map(|entry| entry.slot));
            end = unit.place.end;
        }
        Some((end, is_heading(&slots)))
    }

    fn add(&self, entry: &Entry<'_>, layout: &Layout, fields: &mut Fields) -> Result<(), String> {
        let field = match entry.slot {
            Slot::Board => Self::BOARD,
            Slot::Goal => Self::GOAL,
            Slot::Label => {
                self.add_label(entry.value, fields);
                return Ok(());
            }
            Slot::Column(name) => match self.column(name) {
                Some(column) => layout.width - self.columns.len() + column,
                None => return Err(format!("there is no column for the label '{name}'")),
            },
        };
        let (text, shape) = self.text_of(entry, layout)?;
        fields.shape = fields.shape.or(shape);
        fields.set(field, &text, FieldType::Untyped);
        Ok(())
    }

    /// An entry's value as a field holds it, and what its size line says.
    pub fn text_of(
        &self,
        entry: &Entry<'_>,
        layout: &Layout,
    ) -> Result<(Vec<u8>, Option<Shape>), String> {
        if !entry.is_grid {
            return Ok((entry.value.into(), None));
        }
        let mut grid = Fields::default();
        let shape = self.style.push(entry.value, layout, &mut grid)?;
        Ok((grid.get(0).into(), shape))
    }

    fn add_label(&self, label: &[u8], fields: &mut Fields) {
        let says_nothing = self.goal != GoalPlace::Nowhere && is_role(prefix(label));
        if self.has_labels && !says_nothing {
            let joined = [fields.get(Self::LABEL), label].join(&b' ');
            fields.set(Self::LABEL, joined.trim_ascii(), FieldType::Untyped);
        }
    }
}

impl Syntax for Labelled {
    fn name(&self) -> String {
        let goals = if self.has_own_goals() {
            " and their goals"
        } else {
            ""
        };
        format!("boards{goals} among labels")
    }

    fn cut(&self, cursor: &mut Cursor<'_>, layout: &Layout) -> Result<(), String> {
        while next_record_line(cursor, layout, |_, kind| kind == LineKind::Prose).is_some() {
            let start = cursor.at;
            let found = self.with_units(cursor, layout, |units| self.record_end(units, start));
            let Some((end, is_heading)) = found else {
                break;
            };
            if !is_heading {
                take_block(cursor, layout, end);
                continue;
            }
            let is_goal = self.with_units(cursor, layout, |units| {
                units
                    .at(start)
                    .is_some_and(|unit| self.is_shared_goal(&unit))
            });
            for (_, line) in line_kind::lines(&cursor.text[start..end]) {
                if is_goal || line_kind::without_content(line).is_some() {
                    cursor.pass(line);
                } else {
                    cursor.set_aside(line, Aside::Heading);
                }
            }
        }
        Ok(())
    }

    fn split(&self, record: &[u8], layout: &Layout, fields: &mut Fields) -> Result<(), String> {
        self.with_units(&Cursor::new(record, true), layout, |units| {
            let mut at = 0;
            while let Some(Some((start, ..))) = units.content_from(at)
                && let Some(unit) = units.at(start)
            {
                for entry in &unit.entries {
                    self.add(entry, layout, fields)?;
                }
                at = unit.place.end + 1;
            }
            Ok::<(), String>(())
        })?;
        let lacks = |field| fields.get(field).is_empty();
        if lacks(Self::BOARD) && !lacks(Self::GOAL) {
            Err("this goal has no board of its own; give it with --goal if it is for all".into())
        } else if lacks(Self::GOAL) && self.has_own_goals() {
            Err("this board has no goal, though others have".into())
        } else {
            Ok(())
        }
    }
}
