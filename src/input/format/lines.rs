//! A board to a line.

use super::Format;
use crate::input::{
    between::next_record_line,
    blank::Blank,
    cursor::{Cursor, Record},
    detect::{
        Reading, Sample,
        header::{counts_up_from, header_or_board, text_of},
        roles::is_board_name,
    },
    fields::{FieldType, Fields},
    layout::{Fielding, Layout, Syntax},
    limits::LONGEST_BOARD,
    line_kind::{LineKind, prefix},
};

pub const FORMAT: Format = Format {
    names: &["lines", "csv", "json"],
    is_detected: true,
    propose: |sample| Vec::from_iter(reading(sample)),
};

pub const DESCRIPTION: &str = "a board to a line";

pub struct Lines;

impl Syntax for Lines {
    fn name(&self) -> String {
        DESCRIPTION.into()
    }

    fn cut(&self, cursor: &mut Cursor<'_>, layout: &Layout) -> Result<(), String> {
        cut(cursor, layout, |_, _| false);
        Ok(())
    }

    fn split(&self, record: &[u8], layout: &Layout, fields: &mut Fields) -> Result<(), String> {
        push_board(layout.blank.uncommented(record), fields);
        Ok(())
    }
}

/// Adds the text of a board, or enough of one that is too long to show that it is.
pub(super) fn push_board(text: &[u8], fields: &mut Fields) {
    fields.push(
        &text[..text.len().min(LONGEST_BOARD + 1)],
        FieldType::Untyped,
    );
}

/// Makes a record of each line. `is_record` is that of [`next_record_line`].
pub(super) fn cut(
    cursor: &mut Cursor<'_>,
    layout: &Layout,
    is_record: impl Fn(&[u8], LineKind) -> bool,
) {
    loop {
        if !layout.has_headings && !cursor.progress.follows_an_empty_line {
            cut_short_lines(cursor);
        }
        let Some(line) = next_record_line(cursor, layout, &is_record) else {
            return;
        };
        cursor.mark(cursor.at + line.len());
        cursor.pass(line);
    }
}

/// A short cut for files of millions: lines of under 32 bytes that start with a digit. A search
/// by words finds their end before `memchr` has set out.
fn cut_short_lines(cursor: &mut Cursor<'_>) {
    const ONES: u64 = u64::MAX / 255;
    let (text, mut at, before) = (cursor.text, cursor.at, cursor.records.len());
    for line in (cursor.line()..).take(cursor.limit - before) {
        let Some(head @ [b'0'..=b'9', ..]) = text[at..].first_chunk::<32>() else {
            break;
        };
        let end_in = |word: usize| {
            let differences =
                u64::from_le_bytes(head.as_chunks().0[word]) ^ (ONES * u64::from(b'\n'));
            let zero_bytes = differences.wrapping_sub(ONES) & !differences & ONES << 7;
            (zero_bytes != 0).then(|| at + 8 * word + zero_bytes.trailing_zeros() as usize / 8)
        };
        let Some(end) = end_in(0)
            .or_else(|| end_in(1))
            .or_else(|| end_in(2))
            .or_else(|| end_in(3))
        else {
            break;
        };
        cursor.records.push(Record {
            row: 0,
            line,
            start: at as u32,
            end: end as u32,
        });
        at = end + 1;
    }
    cursor.at = at;
    cursor.progress.lines += (cursor.records.len() - before) as u64;
}

fn reading(sample: &Sample<'_>) -> Option<Reading> {
    let options = sample.options;
    if options.names_a_column() || options.delimiter.is_some() {
        return None;
    }
    let from = |start: usize, header: Option<(usize, &[u8])>| {
        let mut layout = sample.layout(Lines, Fielding::Bare);
        layout.has_headings = header.is_none() && sample.has_title_above(start);
        let mut reading = sample.reading(layout, start.min(sample.text.len()));
        reading.has_header = header.is_some();
        (reading.preface).extend(header.map(|(at, line)| at..at + line.len()));
        reading
    };
    let below = |(at, line): (usize, &[u8])| from(at + line.len() + 1, Some((at, line)));

    let titles = sample.content().take_while(|(.., kind)| !kind.is_tiles());
    let above = titles.last().map(|(at, line, _)| (at, line));
    let is_name = |(_, line): &(usize, &[u8])| {
        let name = text_of(line);
        is_board_name(name.trim_matches('"'), options) && options.header != Some(false)
    };
    if let Some(header) = above.filter(is_name) {
        return Some(below(header));
    }
    let (at, first, _) = sample.content().find(|(.., kind)| kind.is_tiles())?;
    let has_names_above =
        above.is_some_and(|(_, line)| cells(line).count() == cells(first).count());
    let may_be_header = options.header != Some(false)
        && options.format.as_deref() != Some("lines")
        && !has_names_above
        && cells(first).count() >= 4;
    let counts_from = counts_up_from(cells(first)).filter(|_| may_be_header);
    let is_header = match counts_from {
        _ if options.header == Some(true) => above.is_none() || counts_from.is_some(),
        // With a blank of another kind, 1 to 9 is no board.
        Some(1) => *sample.blank != Blank::Highest,
        _ => false,
    };
    if is_header {
        return Some(below((at, first)));
    }
    let mut reading = from(at, None);
    if counts_from.is_some() {
        let first = sample.records(&reading.layout, at).into_iter().next();
        reading.doubt = first.as_ref().map(header_or_board);
    }
    Some(reading)
}

/// A line as a spreadsheet would cut it.
fn cells(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let cells = prefix(line).split([',', ';', '\t']);
    cells.map(|cell| cell.trim().trim_matches('"').as_bytes())
}
