//! One record, once it is read: its board, its goal and its fields.

use std::{borrow::Cow, ops::Range};

use super::{
    batch::Batch,
    fields::{FieldType, Fields, ValueSource},
    layout::Layout,
    line_kind::prefix,
};
use crate::{
    board::{Board, Goal, Shape},
    error::Error,
};

/// What a record is before it is read.
#[derive(Clone, Copy)]
pub enum Row<'a> {
    Text(&'a [u8]),
    Arrow(&'a Batch, usize),
}

pub struct Item {
    /// Meaningless if there is a `fault`.
    pub board: Board,
    /// The row's own goal.
    pub goal: Option<Goal>,
    pub fault: Option<Error>,
    pub(super) fields: Fields,
    /// The fields that the board really took up, and how many more that is than in other rows.
    pub(super) span: Range<usize>,
    pub(super) stretch: isize,
    /// Room for the text of a board that takes up several fields.
    pub(super) joined: Vec<u8>,
}

impl Item {
    /// The field that the layout has at `index`.
    #[inline]
    pub(super) fn field(&self, index: usize) -> (&[u8], FieldType) {
        let is_shifted = index > self.span.start;
        let index = index.saturating_add_signed(if is_shifted { self.stretch } else { 0 });
        (self.fields.get(index), self.fields.kind(index))
    }

    /// How many fields the record has, counting its board as one of the usual size.
    pub(super) fn width(&self) -> usize {
        (self.fields.filled_len()).saturating_add_signed(-self.stretch)
    }

    pub(super) fn text<'a>(&'a self, field: usize, row: Row<'a>) -> Cow<'a, [u8]> {
        match row {
            Row::Text(_) => self.field(field).0.into(),
            Row::Arrow(batch, row) => batch.text(field, row),
        }
    }

    /// Puts typed cells into the fields as text. Strings are read this way, and so are numbers that
    /// make no board as they stand, so that their faults are worded as in any other format.
    pub(super) fn spell(&mut self, batch: &Batch, row: usize, fields: &Range<usize>) {
        for field in fields.clone() {
            (self.fields).set(field, &batch.text(field, row), FieldType::Untyped);
        }
    }

    /// The start of the text that should have been a board. The whole may take megabytes.
    pub(super) fn board_text(&self, row: Row<'_>, layout: &Layout) -> Vec<u8> {
        let start = |text: &[u8]| Vec::from(prefix(text.trim_ascii()));
        let text = |field| match row {
            Row::Text(_) => start(self.fields.get(field)),
            Row::Arrow(batch, row) => start(&batch.text(field, row)),
        };
        let board = Vec::from_iter(self.span.clone().map(text)).join(&layout.syntax.separator());
        let is_lost = board.is_empty() || self.fields.len() < self.span.end;
        match row {
            Row::Text(record) if is_lost => start(record),
            _ => board,
        }
    }

    /// The shape that the record states in its fields, or that its input states for it.
    #[inline]
    pub(super) fn stated_shape(&self, row: Row<'_>, layout: &Layout) -> Option<Shape> {
        if !self.fields.has_late() && layout.stated_shape.is_absent() {
            return None;
        }
        let late = self.fields.late().into_iter();
        let late = late.map(|(name, field)| (name, ValueSource::Field(field.index)));
        layout.stated_shape.with(late).of(|place| match place {
            ValueSource::Field(field) => self.text(field, row),
            ValueSource::Folder(folder) => layout.context.folders[folder].1.as_bytes().into(),
        })
    }
}

/// The fields of a board that takes up so many `more`, as does the `other` board in its row.
pub fn stretched(span: &Range<usize>, more: isize, other: Option<&Range<usize>>) -> Range<usize> {
    let is_shifted = other.is_some_and(|other| other.start < span.start);
    let start = (span.start).saturating_add_signed(if is_shifted { more } else { 0 });
    start..start + span.len().saturating_add_signed(more)
}
