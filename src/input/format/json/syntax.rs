//! Records in brackets: where each ends, and what its fields are.

use super::{
    super::lines,
    brackets::{Extent, content, extent, is_closer, is_opener, parts},
    members::Inner,
};
use crate::input::{
    cursor::Cursor,
    fields::Fields,
    layout::{Layout, Syntax},
    limits::{MOST_FIELDS, too_deep},
    line_kind::LineKind,
    skipped::Aside,
};

/// How the records follow one another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Framing {
    /// One to a line, so that a torn one costs no other.
    Lines,
    /// Whatever the line breaks.
    Loose,
    /// As the items of a list, or of several.
    Listed,
    /// As the items of a list that is one member of an object.
    Wrapped,
}

/// What a record is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Value {
    Board,
    Object(Inner),
    /// A list of fields.
    Items,
}

pub struct Json {
    pub framing: Framing,
    pub value: Value,
}

impl Syntax for Json {
    fn name(&self) -> String {
        match (self.framing, self.value) {
            (_, Value::Board) => "boards in brackets",
            (Framing::Lines, _) => "JSON lines",
            _ => "JSON",
        }
        .into()
    }

    fn cut(&self, cursor: &mut Cursor<'_>, layout: &Layout) -> Result<(), String> {
        if self.framing != Framing::Lines {
            return self.cut_values(cursor, layout);
        }
        let has_brackets =
            |line: &[u8]| line.iter().any(|&byte| is_opener(byte) || is_closer(byte));
        lines::cut(cursor, layout, |line, kind| {
            kind == LineKind::Prose && has_brackets(line)
        });
        Ok(())
    }

    fn split(&self, record: &[u8], layout: &Layout, fields: &mut Fields) -> Result<(), String> {
        match self.value {
            Value::Board => lines::push_board(&content(record).0, fields),
            Value::Object(inner) => inner.split(record, layout, fields)?,
            Value::Items => {
                for item in parts(record).take(MOST_FIELDS + 1) {
                    let (text, kind) = content(item?);
                    fields.push(&text, kind);
                }
            }
        }
        Ok(())
    }

    fn may_have_late_fields(&self) -> bool {
        matches!(self.value, Value::Object(_))
    }
}

impl Json {
    fn cut_values(&self, cursor: &mut Cursor<'_>, layout: &Layout) -> Result<(), String> {
        let is_listed = self.framing != Framing::Loose;
        while cursor.wants_more()
            && let Some(&byte) = cursor.rest().first()
        {
            let is_between_lists = is_listed && cursor.progress.open_list.is_none();
            let is_past_the_list =
                self.framing == Framing::Wrapped && cursor.progress.has_closed_a_list;
            let length = match byte {
                _ if is_past_the_list => pass_other_members(cursor, layout)?,
                _ if byte.is_ascii_whitespace() || b",;\x1e".contains(&byte) => Some(1),
                b'#' | b'%' | b'`' | b'/' => cursor.line_at(cursor.at).map(|line| {
                    let number = cursor.line();
                    cursor.progress.skipped.add(Aside::Comment, line, number);
                    line.len()
                }),
                _ if is_opener(byte) && is_between_lists => {
                    cursor.progress.open_list = Some(byte);
                    Some(1)
                }
                _ if is_closer(byte) && is_listed => {
                    cursor.progress.has_closed_a_list |= cursor.progress.open_list.take().is_some();
                    Some(1)
                }
                _ if is_between_lists => between_lists(cursor)?,
                _ => record(cursor)?,
            };
            let Some(length) = length else { return Ok(()) };
            cursor.skip_to(cursor.at + length);
        }
        if cursor.ended && cursor.wants_more() && cursor.progress.open_list.is_some() {
            return Err("the input ends before its list is closed".into());
        }
        Ok(())
    }
}

/// In an object too large to have been seen whole, a goal may yet follow the boards.
fn pass_other_members(cursor: &Cursor<'_>, layout: &Layout) -> Result<Option<usize>, String> {
    let rest = cursor.rest();
    if layout.shared_goal.is_none() && memchr::memmem::find(rest, b"\"goal\"").is_some() {
        return Err("a goal follows the list of boards, and was not used".into());
    }
    Ok(Some(rest.len()))
}

/// Passes over what wraps a list, as in `array([...], dtype=int8)`. Anything else is a record.
fn between_lists(cursor: &mut Cursor<'_>) -> Result<Option<usize>, String> {
    let Some(line) = cursor.line_at(cursor.at) else {
        return Ok(None);
    };
    match line.iter().position(|&byte| byte == b'[') {
        Some(opener) if !line[0].is_ascii_digit() => Ok(Some(opener)),
        _ if line.starts_with(b"dtype=") || line.starts_with(b"shape=") => Ok(Some(line.len())),
        _ => record(cursor),
    }
}

/// Marks the value at the cursor, and returns its length.
fn record(cursor: &mut Cursor<'_>) -> Result<Option<usize>, String> {
    let rest = cursor.rest();
    // Loose tiles make a row of a MATLAB matrix, with or without commas.
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let is_row = (1..5).contains(&digits);
    let ends = |byte| matches!(byte, b';' | b'\n') || byte == b',' && !is_row;
    let length = match extent(rest, true, ends) {
        Extent::Length(length) => length.max(1),
        Extent::Unfinished if cursor.ended => rest.len(),
        Extent::Unfinished => return Ok(None),
        Extent::TooDeep => return Err(too_deep()),
    };
    cursor.mark(cursor.at + rest[..length].trim_ascii_end().len());
    Ok(Some(length))
}
