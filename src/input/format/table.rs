//! Tables: CSV, TSV, Markdown, and columns apart by spaces or by any other mark.

use std::{iter::once_with, sync::Arc};

use super::{
    lines::{self, Lines},
    quoted,
};
use crate::input::{
    between::next_record_line,
    cursor::Cursor,
    detect::{Fit, Reading, SEARCHED_RECORDS, Sample, Spans, first_fit, header::Search, roles},
    fields::{FieldType, Fields},
    layout::{Fielding, Layout, Syntax},
    limits::{LONGEST_BOARD, LONGEST_QUOTE, MOST_FIELDS},
    line_kind::{LineKind, is_meant_as_board, is_word, prefix, starts_a_comment},
};

/// What parts the columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Table {
    Mark(u8),
    /// A tab, or a run of this many spaces or more.
    Spaces(usize),
}

/// Tries the usual delimiters, then whole lines, then spaces. The extension's comes first.
pub fn probe(sample: &Sample<'_>) -> Option<Reading> {
    let (options, extension) = (sample.options(), sample.context.extension);
    match options.delimiter {
        Some(b' ') => return reading(sample, Some(Table::Spaces(1))),
        Some(mark) => return reading(sample, Some(Table::Mark(mark))),
        None => {}
    }
    let others = b"\t,;|".iter().filter(|&&mark| Some(mark) != extension);
    let marked = with_marks(sample, extension.iter().chain(others));
    let lines = once_with(|| reading(sample, None));
    let may_be_spaced = options.format.as_deref().is_none_or(|name| name == "lines");
    let spaced = once_with(|| may_be_spaced.then(|| spaced(sample))?);
    first_fit(marked.chain(lines.chain(spaced).flatten()))
}

/// Tries the marks that never stand in a board, and so may part columns.
pub fn probe_rare_marks(sample: &Sample<'_>) -> Option<Reading> {
    first_fit(with_marks(sample, b":!~^&@$%=>".iter()))
}

/// The readings under the marks that the sample has. Quotes alone make a CSV, whose boards may have
/// line breaks.
fn with_marks<'a>(
    sample: &Sample<'_>,
    marks: impl Iterator<Item = &'a u8>,
) -> impl Iterator<Item = Reading> {
    let has = |mark| memchr::memchr(mark, sample.text).is_some();
    let marks = marks.filter(move |&&mark| has(mark) || mark == b',' && has(b'"'));
    marks.filter_map(|&mark| reading(sample, Some(Table::Mark(mark))))
}

/// A wide figure can leave just one space before it, so wide gaps come first only where they may
/// hold words together, or the tiles of a board.
fn spaced(sample: &Sample<'_>) -> Option<Reading> {
    let narrow = reading(sample, Some(Table::Spaces(1)));
    let has_only_figures = |reading: &&Reading| {
        let rows = prefix(&sample.text[reading.start..]);
        reading.layout.board.len() == 1 && !rows.split_whitespace().any(is_word)
    };
    let first = narrow.as_ref().filter(has_only_figures).cloned();
    let wide = once_with(|| reading(sample, Some(Table::Spaces(2)))).flatten();
    first_fit(first.into_iter().chain(wide).chain(narrow))
}

/// The reading of a table that may have titles and a header above its rows. With no `table`, each
/// line is one field.
fn reading(sample: &Sample<'_>, table: Option<Table>) -> Option<Reading> {
    let mut layout = match table {
        Some(table) => sample.layout(table, Fielding::Ordered),
        None => sample.layout(Lines, Fielding::Ordered),
    };
    layout.width = 0;
    let (records, rows) = sample.rows(&layout, sample.start, SEARCHED_RECORDS);
    let spans = Spans::in_rows(&rows, &layout);
    let width = spans.usual_width(&rows);
    let search = Search {
        sample,
        layout: &layout,
        records: &records,
        rows: &rows,
        spans: &spans,
        width,
        is_spaced: matches!(table, Some(Table::Spaces(_))),
    };
    let header = search.header();
    let start = match records.get(header.first_row) {
        Some(first) if header.names.is_empty() || header.place.end >= first.start as usize => {
            first.start as usize
        }
        _ if header.names.is_empty() => return None,
        _ => sample.text.len().min(header.place.end + 1),
    };
    layout.has_headings = header.names.is_empty() && sample.has_title_above(start);
    layout.set_names(header.names, width);
    let rows = &rows[header.first_row..];
    let mut remarks = roles::assign(&mut layout, rows, &spans)?;
    remarks.doubt = remarks.doubt.or(header.doubt);
    let says_goal = |row: &Fields| {
        (row.iter().take(layout.board.start)).any(|it| layout.goal_words.is_label(prefix(it)))
    };
    if !remarks.is_named
        && layout.goal.is_none()
        && let Some(index) = rows.iter().position(says_goal)
    {
        let line = records[header.first_row + index].line;
        remarks.warnings.push(format!(
            "line {line} speaks of a goal, but is read as a start; see --pairs and --goal"
        ));
    }
    // A lone word above a column of boards may as well be a label, and a comment a remark.
    let is_sure = layout.names.len() > 1 && !sample.text[header.place.clone()].starts_with(b"# ");
    remarks.is_named &= is_sure || sample.options().board_column.is_some();
    let is_titled = layout.names.len() == 1 && layout.has_names();
    let mut reading = sample.reading(layout, start, remarks);
    reading.preface.push(header.place);
    if is_titled {
        reading.fit = reading.fit.max(Fit::Mistyped);
    }

    let layout = &mut reading.layout;
    layout.most_fields = layout.names.len().max(reading.evidence.widest);
    layout.names.resize(layout.most_fields, String::new());
    // Rows that are nothing but a board need not be split, if a board's own text means the same by
    // their delimiter.
    let is_plain = match table {
        Some(Table::Mark(mark)) => b",;\t".contains(&mark) && !sample.text[start..].contains(&b'"'),
        _ => true,
    };
    if is_plain && layout.board.len() == layout.most_fields && layout.tile_orders[0].is_none() {
        (layout.syntax, layout.fielding, layout.board) = (Arc::new(Lines), Fielding::Bare, 0..1);
        layout.set_names(Vec::new(), 1);
    }
    Some(reading)
}

impl Syntax for Table {
    fn name(&self) -> String {
        match *self {
            Self::Mark(b',') => "CSV".into(),
            Self::Mark(b'\t') => "TSV".into(),
            Self::Mark(other) => format!("columns apart by '{}'", char::from(other)),
            Self::Spaces(_) => "columns apart by spaces".into(),
        }
    }

    fn cut(&self, cursor: &mut Cursor<'_>, layout: &Layout) -> Result<(), String> {
        let is_row = |line: &[u8], kind| self.is_row(line, kind, layout);
        let (&Self::Mark(delimiter), Some(_)) = (self, memchr::memchr(b'"', cursor.rest())) else {
            lines::cut(cursor, layout, is_row);
            return Ok(());
        };
        while let Some(line) = next_record_line(cursor, layout, is_row) {
            if memchr::memchr(b'"', line).is_none() {
                cursor.take_line(line);
            } else if let Some(length) = record_length(delimiter, cursor) {
                cursor.take_lines(cursor.at + length);
            } else {
                break;
            }
        }
        Ok(())
    }

    fn split(&self, record: &[u8], _: &Layout, fields: &mut Fields) -> Result<(), String> {
        match *self {
            Self::Mark(delimiter) => return split_at_marks(delimiter, record, fields),
            Self::Spaces(gap) if record.is_ascii() || record.len() > LONGEST_BOARD => {
                split_at_spaces(gap, record, fields)
            }
            Self::Spaces(gap) => {
                let is_odd_space = |mark: char| mark.is_whitespace() && mark != '\t';
                let plain = String::from_utf8_lossy(record).replace(is_odd_space, " ");
                split_at_spaces(gap, plain.as_bytes(), fields);
            }
        }
        Ok(())
    }

    fn separator(&self) -> u8 {
        match self {
            Self::Spaces(_) => b' ',
            Self::Mark(_) => b',',
        }
    }
}

impl Table {
    /// Whether a line that looks like a comment or like prose has the table's fields.
    fn is_row(self, line: &[u8], kind: LineKind, layout: &Layout) -> bool {
        let is_comment = kind == LineKind::Comment;
        // `#1` may be an id, while `# one` is a comment unless there is a board behind it.
        let may_be_an_id = matches!(line, [b'#', next, ..] if !next.is_ascii_whitespace());
        if layout.width == 0 || layout.board.is_empty() {
            return !is_comment || may_be_an_id;
        }
        let mut fields = Fields::cut_to(LONGEST_BOARD);
        // A quote that its own line leaves open still starts a row.
        if layout.split(line, &mut fields).is_err() {
            return !is_comment;
        }
        let mut joined = Vec::new();
        let board = layout.joined(&fields, &layout.board, &mut joined);
        let has_board =
            is_meant_as_board(board) || layout.blank.classify(board).is_tiles() && board.len() > 6;
        let is_full = matches!(self, Self::Mark(_))
            && layout.width > 1
            && fields.filled_len() >= layout.width;
        let may_have_an_id = layout.board.start > 0 && line.starts_with(b"#");
        match is_comment {
            true => may_have_an_id && (has_board || is_full && may_be_an_id),
            false => has_board || is_full,
        }
    }
}

fn split_at_marks(delimiter: u8, mut rest: &[u8], fields: &mut Fields) -> Result<(), String> {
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
            let end = find(delimiter, rest, indent + bracketed(&rest[indent..]));
            let mut field = &rest[..end];
            if delimiter == b'|' {
                field = field.trim_ascii();
            }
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

fn split_at_spaces(gap: usize, record: &[u8], fields: &mut Fields) {
    let mut rest = record.trim_ascii();
    let after_last_tab = memchr::memrchr(b'\t', rest).map_or(usize::MAX, |at| rest.len() - at);
    // `Case #1` is a name, and `# slow` a comment.
    let is_comment =
        |text: &[u8]| starts_a_comment(text) && !text.get(1).is_some_and(u8::is_ascii_digit);
    while !rest.is_empty() && !is_comment(rest) && fields.len() <= MOST_FIELDS {
        let has_tabs = rest.len() > after_last_tab;
        let space = if has_tabs { b'\t' } else { b' ' };
        let quoted = (rest[0] == b'"').then(|| quoted::push(rest, space, fields));
        let end = quoted.flatten().unwrap_or_else(|| {
            let from = bracketed(rest);
            let mut spaces = memchr::memchr2_iter(b' ', b'\t', &rest[from..]).map(|at| from + at);
            let end = spaces.find(|&at| rest[at] == b'\t' || rest[at..].starts_with(&b"  "[..gap]));
            fields.push(&rest[..end.unwrap_or(rest.len())], FieldType::Untyped);
            end.unwrap_or(rest.len())
        });
        rest = rest[end..].trim_ascii_start();
    }
}

/// The length of the list of tiles that `text` starts with, or 0. Brackets hold it together.
fn bracketed(text: &[u8]) -> usize {
    const DEEPEST: usize = 4;
    let mut depth = 0;
    for (at, byte) in text.iter().enumerate() {
        match byte {
            b'[' | b'(' | b'{' if depth < DEEPEST => depth += 1,
            b']' | b')' | b'}' if depth == 1 => return at + 1,
            b']' | b')' | b'}' if depth > 1 => depth -= 1,
            _ if depth > 0 && (byte.is_ascii_digit() || b" ,;.'xX_*".contains(byte)) => {}
            _ => break,
        }
    }
    0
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
    let length = near.or_else(|| memchr::memchr(delimiter, rest));
    from + length.unwrap_or(rest.len())
}

/// The length of a record that may run over several lines, or `None` until more text arrives.
/// A quote that is never properly closed takes only its own line, and so spares its neighbours.
fn record_length(delimiter: u8, cursor: &Cursor<'_>) -> Option<usize> {
    let (text, ended) = (cursor.rest(), cursor.ended);
    let line_end = |from: usize| {
        let end = memchr::memchr(b'\n', &text[from..]).map(|at| from + at);
        end.or(ended.then_some(text.len()))
    };
    let mut at = 0;
    loop {
        at += indent(&text[at..]);
        if text.get(at) == Some(&b'"') {
            let Some(length) = quoted::length(&text[at..], delimiter) else {
                // The lines of a cell in which a sample ends are no rows.
                if cursor.is_cut && at > 0 {
                    return Some(text.len());
                }
                return line_end(at).filter(|end| ended || text.len() - end > LONGEST_QUOTE);
            };
            let field = &text[at..at + length];
            if at + length == text.len() && !ended {
                return None;
            }
            let is_sound = || length <= LONGEST_QUOTE && quoted::is_well_formed(field, delimiter);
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
