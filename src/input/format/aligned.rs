//! Columns apart by spaces.

use super::{Format, lines, quoted, row};
use crate::input::{
    cursor::Cursor,
    detect::{
        Reading, Sample, Table,
        header::{self, Parting},
    },
    fields::{FieldType, Fields},
    layout::{Fielding, Layout, Syntax},
    limits::MOST_FIELDS,
    line_kind::{is_word, prefix},
};

pub const FORMAT: Format = Format {
    names: &["lines"],
    is_detected: true,
    propose,
};

/// Fields end at tabs, and at runs of this many spaces or more.
struct Aligned {
    gap: usize,
}

fn propose(sample: &Sample<'_>) -> Vec<Reading> {
    let options = sample.options;
    let reading = |gap| {
        let layout = sample.layout(Aligned { gap }, Fielding::Ordered);
        let least = if options.names_a_column() || options.delimiter.is_some() {
            1
        } else {
            2
        };
        let table = Table::new(sample, layout.with_names(Vec::new()), sample.start, least)?;
        header::reading(table, Parting::Spaces)
    };
    match options.delimiter {
        Some(b' ') => return Vec::from_iter(reading(1)),
        Some(_) => return Vec::new(),
        None => {}
    }
    let (wide, narrow) = (reading(2), reading(1));
    // A wide figure can leave just one space before it. Only words need the wider gap to hold
    // them together, or a board that has spaces in it.
    let has_only_figures = |reading: &Reading| {
        let rows = prefix(&sample.text[reading.start..]);
        reading.layout.board.len() == 1 && !rows.split_whitespace().any(is_word)
    };
    if narrow.as_ref().is_some_and(has_only_figures) {
        narrow.into_iter().chain(wide).collect()
    } else {
        wide.into_iter().chain(narrow).collect()
    }
}

impl Syntax for Aligned {
    fn name(&self) -> String {
        "columns apart by spaces".into()
    }

    fn cut(&self, cursor: &mut Cursor<'_>, layout: &Layout) -> Result<(), String> {
        let is_row = |line: &[u8], kind| row::is_row(line, kind, layout, false);
        lines::cut(cursor, layout, is_row);
        Ok(())
    }

    fn split(&self, record: &[u8], _: &Layout, fields: &mut Fields) -> Result<(), String> {
        let plain;
        let mut rest = record.trim_ascii();
        if !rest.is_ascii() {
            let is_odd_space = |character: char| character.is_whitespace() && character != '\t';
            plain = String::from_utf8_lossy(rest).replace(is_odd_space, " ");
            rest = plain.trim().as_bytes();
        }
        // `Case #1` is a name, and `# slow` a comment.
        let starts_comment =
            |text: &[u8]| text[0] == b'#' && !text.get(1).is_some_and(u8::is_ascii_digit);
        let after_last_tab = memchr::memrchr(b'\t', rest).map_or(usize::MAX, |at| rest.len() - at);
        while !rest.is_empty() && !starts_comment(rest) && fields.len() <= MOST_FIELDS {
            let space = if rest.len() > after_last_tab {
                b'\t'
            } else {
                b' '
            };
            let quoted = (rest[0] == b'"').then(|| quoted::push(rest, space, fields));
            let end = quoted.flatten().unwrap_or_else(|| {
                let end = self.field_end(rest);
                fields.push(&rest[..end], FieldType::Untyped);
                end
            });
            rest = rest[end..].trim_ascii_start();
        }
        Ok(())
    }

    fn separator(&self) -> u8 {
        b' '
    }
}

impl Aligned {
    fn field_end(&self, text: &[u8]) -> usize {
        let is_gap = |&at: &usize| text[at] == b'\t' || text[at..].starts_with(&b"  "[..self.gap]);
        let from = row::bracketed(text);
        let spaces = memchr::memchr2_iter(b' ', b'\t', &text[from..]);
        spaces
            .map(|at| from + at)
            .find(is_gap)
            .unwrap_or(text.len())
    }
}
