//! The fields of one record, in a buffer that is reused for the next.

use std::ops::Range;

use crate::board::Shape;

/// What typed output makes of a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FieldType {
    /// From CSV or plain text: a number if it reads as one.
    #[default]
    Untyped,
    String,
    /// Any other JSON value, as it was written.
    Json,
}

#[derive(Clone, Debug)]
pub struct Fields {
    text: Vec<u8>,
    spans: Vec<(u32, u32, FieldType)>,
    /// How many bytes of a field are kept.
    longest: usize,
    /// What the record's own size line says.
    pub shape: Option<Shape>,
    /// Whether the record has a field for which there is no column.
    pub has_stranger: bool,
}

impl Default for Fields {
    fn default() -> Self {
        Self::cut_to(usize::MAX)
    }
}

impl Fields {
    /// Fields that keep only their first bytes, so that looking at a long record costs little.
    pub fn cut_to(longest: usize) -> Self {
        Self {
            text: Vec::new(),
            spans: Vec::new(),
            longest,
            shape: None,
            has_stranger: false,
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.text.clear();
        self.spans.clear();
        self.shape = None;
        self.has_stranger = false;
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
            .rposition(|field| !field.trim_ascii().is_empty())
            .map_or(0, |last| last + 1)
    }

    #[inline]
    pub fn push(&mut self, field: &[u8], kind: FieldType) {
        let start = self.text.len() as u32;
        (self.text).extend_from_slice(&field[..field.len().min(self.longest)]);
        self.spans.push((start, self.text.len() as u32, kind));
    }

    /// Fills the field at `index`, adding empty ones before it as needed.
    pub fn set(&mut self, index: usize, field: &[u8], kind: FieldType) {
        self.spans
            .resize(self.len().max(index + 1), Default::default());
        self.push(field, kind);
        self.spans.swap_remove(index);
    }

    /// Lengthens the field that was pushed last.
    pub fn extend_last(&mut self, more: &[u8]) {
        if let Some((start, end, _)) = self.spans.last_mut() {
            let room = self.longest - (*end - *start) as usize;
            self.text.extend_from_slice(&more[..more.len().min(room)]);
            *end = self.text.len() as u32;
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
