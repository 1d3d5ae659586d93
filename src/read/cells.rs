//! The fields of one record, in a buffer that is reused for the next.

use std::ops::Range;

use crate::board::Shape;

/// What JSON output makes of a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FieldType {
    /// From CSV or plain text: a number if it reads as one.
    #[default]
    Untyped,
    String,
    /// Any other JSON value, as it was written.
    Json,
}

#[derive(Clone, Debug, Default)]
pub struct Fields {
    text: Vec<u8>,
    spans: Vec<(u32, u32, FieldType)>,
    /// What the record's own size line says.
    pub shape: Option<Shape>,
    /// Whether the record has a field for which there is no column.
    pub has_stranger: bool,
}

impl Fields {
    /// Enough for the largest board and its goal, a tile to a column.
    pub const MOST: usize = 3 * Shape::MAX_CELLS;

    #[inline]
    pub fn clear(&mut self) {
        self.text.clear();
        self.spans.clear();
        (self.shape, self.has_stranger) = (None, false);
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// A field past the end is empty.
    #[inline]
    pub fn get(&self, index: usize) -> &[u8] {
        self.spans.get(index).map_or(&[], |&(start, end, _)| {
            &self.text[start as usize..end as usize]
        })
    }

    pub fn kind(&self, index: usize) -> FieldType {
        self.spans
            .get(index)
            .map_or(FieldType::Untyped, |span| span.2)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[u8]> + ExactSizeIterator + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The number of fields up to the last that is not empty.
    pub fn filled_len(&self) -> usize {
        self.iter()
            .rposition(|cell| !cell.trim_ascii().is_empty())
            .map_or(0, |last| last + 1)
    }

    #[inline]
    pub fn push(&mut self, cell: &[u8], kind: FieldType) {
        let start = self.text.len() as u32;
        self.text.extend_from_slice(cell);
        self.spans.push((start, self.text.len() as u32, kind));
    }

    /// Fills the field at `index`, adding empty ones before it as needed.
    pub fn set(&mut self, index: usize, cell: &[u8], kind: FieldType) {
        self.spans
            .resize(self.len().max(index + 1), Default::default());
        self.push(cell, kind);
        self.spans.swap_remove(index);
    }

    /// Lengthens the field that was pushed last.
    pub fn extend_last(&mut self, more: &[u8]) {
        self.text.extend_from_slice(more);
        if let Some(last) = self.spans.last_mut() {
            last.1 = self.text.len() as u32;
        }
    }

    /// The text of a board that takes up these fields.
    #[inline]
    pub fn joined<'a>(
        &'a self,
        span: Range<usize>,
        separator: u8,
        scratch: &'a mut Vec<u8>,
    ) -> &'a [u8] {
        if span.len() == 1 {
            return self.get(span.start);
        }
        scratch.clear();
        for index in span {
            scratch.extend_from_slice(self.get(index).trim_ascii());
            scratch.push(separator);
        }
        scratch.pop();
        scratch
    }
}
