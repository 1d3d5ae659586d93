//! One cell of an input.

use std::borrow::Cow;

use arrow_array::ArrayRef;

use super::FieldType;

#[derive(Clone, Copy)]
pub enum Value<'a> {
    /// A field of a text format.
    Text(&'a [u8], FieldType),
    /// A row of a typed column.
    Arrow(&'a ArrayRef, usize),
}

impl<'a> Value<'a> {
    /// The value spelt without loss, and what that text is. `None` for null.
    #[inline]
    pub fn text(self) -> Option<(Cow<'a, [u8]>, FieldType)> {
        match self {
            Self::Text([], FieldType::Untyped | FieldType::Json) => None,
            Self::Text(text, kind) => Some((text.into(), kind)),
            Self::Arrow(..) => None,
        }
    }
}
