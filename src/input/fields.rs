//! The fields of one record, in a buffer that is reused for the next.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::line_kind::prefix;
use crate::board::Shape;

/// Where a record has the value of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueSource {
    Field(usize),
    /// In the name of a `key=value` folder above its file.
    Folder(usize),
}

/// A field whose name the layout does not know, since none of the first records has it.
#[derive(Clone, Copy, Debug)]
pub struct LateField {
    pub index: usize,
    /// Whether it is a part of another field.
    pub is_part: bool,
}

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
    late: FxHashMap<String, LateField>,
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
            late: FxHashMap::default(),
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.text.clear();
        self.spans.clear();
        self.shape = None;
        self.forget_late();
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

    /// Whether a field is a number, be it with a decimal comma.
    pub fn is_number(&self, index: usize) -> bool {
        let number = prefix(self.get(index)).trim().replace(',', ".").parse();
        number.is_ok_and(f64::is_finite)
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

    /// Adds a field after the `known` ones of the layout. Returns false if it has this name already.
    pub fn push_late(
        &mut self,
        known: usize,
        name: &str,
        value: (&[u8], FieldType),
        is_part: bool,
    ) -> bool {
        let index = known.max(self.len());
        self.set(index, value.0, value.1);
        (self.late.insert(name.into(), LateField { index, is_part })).is_none()
    }

    #[inline]
    pub fn forget_late(&mut self) {
        if self.has_late() {
            self.late.clear();
        }
    }

    #[inline]
    pub fn has_late(&self) -> bool {
        !self.late.is_empty()
    }

    pub fn late_index(&self, name: &str) -> Option<usize> {
        self.late.get(name).map(|field| field.index)
    }

    /// The late fields, in the record's order.
    pub fn late(&self) -> Vec<(&str, LateField)> {
        let mut late = Vec::from_iter(self.late.iter().map(|(name, field)| (&**name, *field)));
        late.sort_unstable_by_key(|(_, field)| field.index);
        late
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
