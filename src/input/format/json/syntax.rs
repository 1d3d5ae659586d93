//! Records in brackets: where each ends, and what its fields are.

use super::{
    super::lines,
    brackets::{Extent, extent, is_closer, is_opener},
    members::{self, Places},
    values::{as_json, content, try_items},
};
use crate::input::{
    cursor::Cursor,
    fields::Fields,
    layout::{Layout, Syntax},
    limits::{MOST_FIELDS, too_deep},
    line_kind::{LineKind, prefix},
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
}

/// What a record is.
pub enum Value {
    Board,
    Object(Places),
    /// A list of fields.
    Items,
}

pub struct Json(pub Framing, pub Value);

impl Syntax for Json {
    fn name(&self) -> String {
        match (self.0, &self.1) {
            (_, Value::Board) => "boards in brackets",
            (Framing::Lines, _) => "JSON lines",
            _ => "JSON",
        }
        .into()
    }

    fn cut(&self, cursor: &mut Cursor<'_>, layout: &Layout) -> Result<(), String> {
        if self.0 != Framing::Lines {
            return self.cut_values(cursor, layout);
        }
        let has_brackets =
            |line: &[u8]| line.iter().any(|&byte| is_opener(byte) || is_closer(byte));
        lines::cut(cursor, layout, |line, kind| {
            kind == LineKind::Prose && has_brackets(line)
        });
        Ok(())
    }

    fn split(&self, record: &[u8], _: &Layout, fields: &mut Fields) -> Result<(), String> {
        match &self.1 {
            Value::Board if !record.starts_with(b"\"") => lines::push_board(record, fields),
            Value::Board => {
                let string = String::from_utf8_lossy(record);
                lines::push_board(content(&string).0.as_bytes(), fields);
            }
            Value::Object(places) => members::split(record, places, fields)?,
            Value::Items => as_json(record, |json| {
                let items = try_items(json)?.into_iter().take(MOST_FIELDS + 1);
                for (text, kind) in items.map(content) {
                    fields.push(text.as_bytes(), kind);
                }
                Ok(())
            })
            .map_err(|why| format!("the record is not a valid list: {why}"))?,
        }
        Ok(())
    }

    fn may_have_late_fields(&self) -> bool {
        matches!(self.1, Value::Object(_))
    }
}

impl Json {
    fn cut_values(&self, cursor: &mut Cursor<'_>, layout: &Layout) -> Result<(), String> {
        let is_listed = self.0 == Framing::Listed;
        while cursor.wants_more()
            && let Some(&byte) = cursor.rest().first()
        {
            let is_between_lists = is_listed && !cursor.progress.is_in_a_list;
            let length = match byte {
                _ if byte.is_ascii_whitespace() || b",;\x1e".contains(&byte) => Some(1),
                b'#' | b'%' | b'`' | b'/' => cursor.line_at(cursor.at).map(|line| {
                    let number = cursor.line();
                    cursor.progress.skipped.add(Aside::Comment, line, number);
                    line.len()
                }),
                _ if is_opener(byte) && is_between_lists => {
                    cursor.progress.is_in_a_list = true;
                    Some(1)
                }
                _ if is_closer(byte) && is_listed => {
                    cursor.progress.is_in_a_list = false;
                    Some(1)
                }
                _ if is_between_lists => between_lists(cursor, layout)?,
                _ => record(cursor)?,
            };
            let Some(length) = length else { return Ok(()) };
            cursor.skip_to(cursor.at + length);
        }
        if cursor.ended && cursor.wants_more() && cursor.progress.is_in_a_list {
            return Err("the input ends before its list is closed".into());
        }
        Ok(())
    }
}

/// Passes over what wraps a list, as in `array([...], dtype=int8)`. Anything else is a record.
fn between_lists(cursor: &mut Cursor<'_>, layout: &Layout) -> Result<Option<usize>, String> {
    let Some(line) = cursor.line_at(cursor.at) else {
        return Ok(None);
    };
    match line.iter().position(|&byte| byte == b'[') {
        Some(opener) if layout.goal_words.is_label(prefix(&line[..opener])) => {
            Err("a goal follows the list of boards, and was not used; give it with --goal".into())
        }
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
    let length = match extent(rest, ends) {
        Extent::Length(length) => length.max(1),
        Extent::Unfinished if cursor.ended => rest.len(),
        Extent::Unfinished => return Ok(None),
        Extent::TooDeep => return Err(too_deep()),
    };
    cursor.mark(cursor.at + rest[..length].trim_ascii_end().len());
    Ok(Some(length))
}
