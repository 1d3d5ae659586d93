//! A record to a line.

use super::{super::line_kind, Cursor, Record, delimited, quoted};

pub(super) fn cut(cursor: &mut Cursor<'_>, delimiter: Option<u8>) {
    let delimiter = delimiter.filter(|_| memchr::memchr(b'"', &cursor.text[cursor.at..]).is_some());
    loop {
        if delimiter.is_none() {
            cut_short_lines(cursor);
        }
        let Some(line) = cursor.line_at(cursor.at).filter(|_| cursor.wants_more()) else {
            return;
        };
        let end = cursor.at + line.len();
        if !line_kind::is_empty(line) {
            if let Some(delimiter) = delimiter.filter(|_| line.contains(&b'"')) {
                let Some(length) =
                    quoted_length(&cursor.text[cursor.at..], delimiter, cursor.ended)
                else {
                    return;
                };
                cursor.mark(cursor.at + length);
                cursor.skip_to(cursor.at + length + 1);
                continue;
            }
            cursor.mark(end);
        }
        cursor.at = cursor.text.len().min(end + 1);
        cursor.line += 1;
    }
}

/// A short cut for files of millions: lines of under 32 bytes that start with a digit. A search
/// by words finds their end before `memchr` has set out.
fn cut_short_lines(cursor: &mut Cursor<'_>) {
    const ONES: u64 = u64::MAX / 255;
    let (text, mut at, before) = (cursor.text, cursor.at, cursor.records.len());
    for line in (cursor.line..).take(cursor.limit - before) {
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
    cursor.line += (cursor.records.len() - before) as u64;
}

/// The length of a record that may run over several lines, or `None` until more text arrives.
/// A quote that is never properly closed takes only its own line, and so spares its neighbours.
fn quoted_length(text: &[u8], delimiter: u8, ended: bool) -> Option<usize> {
    let line_end = |from: usize| {
        memchr::memchr(b'\n', &text[from..])
            .map(|at| from + at)
            .or(ended.then_some(text.len()))
    };
    let mut at = 0;
    loop {
        at += delimited::indent(&text[at..], delimiter);
        if text.get(at) == Some(&b'"') {
            let Some(length) = quoted::field(&text[at..], delimiter, |_| {}) else {
                return line_end(at).filter(|_| ended);
            };
            let field = &text[at..at + length];
            if at + length == text.len() && !ended {
                return None;
            }
            if field.contains(&b'\n') && !quoted::is_well_formed(field, delimiter) {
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
