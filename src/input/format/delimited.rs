//! CSV, TSV, Markdown tables, and columns apart by any other mark.

use super::{Format, lines, quoted, row};
use crate::input::{
    between::next_record_line,
    cursor::Cursor,
    detect::{
        Reading, Sample, Table,
        header::{self, Parting},
    },
    fields::{FieldType, Fields},
    layout::{Fielding, Layout, Syntax},
    limits::{LONGEST_QUOTE, MOST_FIELDS},
    line_kind::prefix,
};

pub const FORMAT: Format = Format {
    names: &["csv", "lines"],
    is_detected: true,
    propose,
};

const USUAL_DELIMITERS: &[u8] = b"\t,;|";
/// Marks that never stand in a board, and so may part columns.
const ODD_DELIMITERS: &[u8] = b":!~^&@$%=>";

struct Delimited(u8);

fn propose(sample: &Sample<'_>) -> Vec<Reading> {
    const LINES_SEARCHED: usize = 8;
    let options = sample.options;
    let is_used = |mark: &&u8| {
        let mut first_lines = sample.content().take(LINES_SEARCHED);
        first_lines.any(|(_, line, _)| prefix(line).as_bytes().contains(mark))
    };
    let mut delimiters = Vec::from_iter(options.delimiter.filter(|&given| given != b' '));
    if options.delimiter.is_none() {
        delimiters.extend(USUAL_DELIMITERS);
        let allows_any = options.format.as_deref() != Some("csv");
        delimiters.extend(ODD_DELIMITERS.iter().filter(|_| allows_any).filter(is_used));
    }
    let reading = |delimiter| {
        let layout = sample.layout(Delimited(delimiter), Fielding::Ordered);
        // A table of one column is the business of `lines`, unless its boards have line breaks.
        let has_quotes = delimiter == b',' && sample.text.contains(&b'"');
        let is_forced = options.names_a_column() || options.delimiter.is_some();
        let least = if is_forced || has_quotes { 1 } else { 2 };
        let table = Table::new(sample, layout.with_names(Vec::new()), sample.start, least)?;
        header::reading(table, Parting::Delimiter)
    };
    delimiters.into_iter().filter_map(reading).collect()
}

impl Syntax for Delimited {
    fn name(&self) -> String {
        match self.0 {
            b',' => "CSV".into(),
            b'\t' => "TSV".into(),
            other => format!("columns apart by '{}'", char::from(other)),
        }
    }

    fn cut(&self, cursor: &mut Cursor<'_>, layout: &Layout) -> Result<(), String> {
        let is_row = |line: &[u8], kind| row::is_row(line, kind, layout, true);
        if memchr::memchr(b'"', cursor.rest()).is_none() {
            lines::cut(cursor, layout, is_row);
            return Ok(());
        }
        while let Some(line) = next_record_line(cursor, layout, is_row) {
            if memchr::memchr(b'"', line).is_none() {
                cursor.mark(cursor.at + line.len());
                cursor.pass(line);
            } else if let Some(length) = self.record_length(cursor.rest(), cursor.ended) {
                cursor.take_lines(cursor.at + length);
            } else {
                break;
            }
        }
        Ok(())
    }

    fn split(&self, mut rest: &[u8], _: &Layout, fields: &mut Fields) -> Result<(), String> {
        let Self(delimiter) = *self;
        if delimiter == b'|' && rest.trim_ascii_start().starts_with(b"|") {
            // The outer bars of a Markdown table part nothing.
            rest = &rest.trim_ascii()[1..];
            rest = rest.strip_suffix(b"|").unwrap_or(rest);
        }
        while fields.len() <= MOST_FIELDS {
            let indent = indent(rest);
            let end = if rest.get(indent) == Some(&b'"') {
                let length = quoted::push(&rest[indent..], delimiter, fields);
                indent + length.ok_or("a quote is never closed")?
            } else {
                let end = find(delimiter, rest, indent + row::bracketed(&rest[indent..]));
                let field = &rest[..end];
                let field = if delimiter == b'|' {
                    field.trim_ascii()
                } else {
                    field
                };
                fields.push(field, FieldType::Untyped);
                end
            };
            match rest.get(end + 1..) {
                Some(after) => rest = after,
                None => break,
            }
        }
        Ok(())
    }
}

/// The spaces before a field.
fn indent(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| byte == b' ').count()
}

/// Where the field that goes on at `from` ends.
#[inline]
fn find(delimiter: u8, text: &[u8], from: usize) -> usize {
    // Most fields end before `memchr` has set out.
    const SHORT: usize = 16;
    let rest = &text[from..];
    let near = rest.iter().take(SHORT).position(|&byte| byte == delimiter);
    from + near
        .or_else(|| memchr::memchr(delimiter, rest))
        .unwrap_or(rest.len())
}

impl Delimited {
    /// The length of a record that may run over several lines, or `None` until more text arrives.
    /// A quote that is never properly closed takes only its own line, and so spares its neighbours.
    fn record_length(&self, text: &[u8], ended: bool) -> Option<usize> {
        let Self(delimiter) = *self;
        let line_end = |from: usize| {
            let end = memchr::memchr(b'\n', &text[from..]).map(|at| from + at);
            end.or(ended.then_some(text.len()))
        };
        let mut at = 0;
        loop {
            at += indent(&text[at..]);
            if text.get(at) == Some(&b'"') {
                let Some(length) = quoted::length(&text[at..], delimiter) else {
                    return line_end(at).filter(|end| ended || text.len() - end > LONGEST_QUOTE);
                };
                let field = &text[at..at + length];
                if at + length == text.len() && !ended {
                    return None;
                }
                let is_sound =
                    || length <= LONGEST_QUOTE && quoted::is_well_formed(field, delimiter);
                if memchr::memchr(b'\n', field).is_some() && !is_sound() {
                    return line_end(at);
                }
                at += length;
            }
            match memchr::memchr2(delimiter, b'\n', &text[at..]) {
                Some(length) if text[at + length] == delimiter => at += length + 1,
                _ => return line_end(at),
            }
        }
    }
}
