//! A board to a line.

use crate::input::{
    between::next_record_line,
    cursor::{Cursor, Record},
    fields::{FieldType, Fields},
    layout::{Layout, Syntax},
    limits::LONGEST_BOARD,
    line_kind::LineKind,
};

pub const DESCRIPTION: &str = "a board to a line";

pub struct Lines;

impl Syntax for Lines {
    fn name(&self) -> String {
        DESCRIPTION.into()
    }

    fn cut(&self, cursor: &mut Cursor<'_>, layout: &Layout) -> Result<(), String> {
        // Until the header is known, it may be any line of prose.
        cut(cursor, layout, |_, kind| {
            layout.width == 0 && kind == LineKind::Prose
        });
        Ok(())
    }

    fn split(&self, record: &[u8], layout: &Layout, fields: &mut Fields) -> Result<(), String> {
        push_board(layout.blank.uncommented(record), fields);
        Ok(())
    }
}

/// Adds the text of a board, or enough of one that is too long to show that it is.
pub(super) fn push_board(text: &[u8], fields: &mut Fields) {
    let kept = text.len().min(LONGEST_BOARD + 1);
    fields.push(&text[..kept], FieldType::Untyped);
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
        cursor.take_line(line);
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
        cursor.records.push(Record::new(line, at..end));
        at = end + 1;
    }
    cursor.at = at;
    cursor.progress.lines += (cursor.records.len() - before) as u64;
}
