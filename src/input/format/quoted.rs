//! One quoted field of CSV, read by `csv-core`.
//!
//! It is given a field at a time, since over a whole file one stray quote would swallow the rows
//! after it.

use std::cell::RefCell;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};

use crate::input::fields::{FieldType, Fields};

thread_local! {
    /// The last delimiter and its reader, whose tables take far longer to build than a field to read.
    static READER: RefCell<Option<(u8, Reader)>> = const { RefCell::new(None) };
}

/// Hands the field that `text` starts with to `content`, piece by piece and without its quotes.
/// Returns its length in `text`, or `None` if its quote is never closed.
fn field(text: &[u8], delimiter: u8, mut content: impl FnMut(&[u8])) -> Option<usize> {
    READER.with_borrow_mut(|kept| {
        kept.take_if(|(known, _)| *known != delimiter);
        let (_, reader) = kept.get_or_insert_with(|| (delimiter, reader(delimiter)));
        reader.reset();
        let mut piece = [0; 256];
        let mut at = 0;
        while at < text.len() {
            let (result, read, written) = reader.read_field(&text[at..], &mut piece);
            content(&piece[..written]);
            at += read;
            if matches!(result, ReadFieldResult::Field { .. }) {
                return Some(at - 1);
            }
        }
        // A line end ends the field only outside quotes.
        let (result, ..) = reader.read_field(b"\n", &mut piece);
        matches!(result, ReadFieldResult::Field { .. }).then_some(at)
    })
}

/// The length of the field that `text` starts with, or `None` if its quote is never closed.
pub fn length(text: &[u8], delimiter: u8) -> Option<usize> {
    // A stray quote is told from an open one at the speed of `memchr`.
    memchr::memchr(b'"', &text[1..])?;
    field(text, delimiter, |_| {})
}

/// Adds the field that `text` starts with, and returns its length.
pub fn push(text: &[u8], delimiter: u8, fields: &mut Fields) -> Option<usize> {
    let length = length(text, delimiter)?;
    fields.push(b"", FieldType::Untyped);
    let trimmed = text[..length].trim_ascii_end();
    field(trimmed, delimiter, |content| fields.extend_last(content));
    Some(length)
}

/// Whether a field ends at its closing quote. One that a stray quote opened seldom does.
pub fn is_well_formed(field: &[u8], delimiter: u8) -> bool {
    let field = field.trim_ascii_end();
    let mut kept = 0;
    let count_quotes = |text: &[u8]| memchr::memchr_iter(b'"', text).count();
    self::field(field, delimiter, |content| kept += count_quotes(content));
    field.ends_with(b"\"") && count_quotes(field) == 2 * kept + 2
}

fn reader(delimiter: u8) -> Reader {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .terminator(Terminator::Any(b'\n'))
        .build()
}
