//! A record to a line.

use super::{super::look, Cursor, delimited};

pub(super) fn cut(cursor: &mut Cursor<'_>, delimiter: Option<u8>) {
    let delimiter = delimiter.filter(|_| memchr::memchr(b'"', &cursor.text[cursor.at..]).is_some());
    while cursor.wants_more()
        && let Some(line) = cursor.line_at(cursor.at)
    {
        let end = cursor.at + line.len();
        if !look::is_empty(line) {
            if let Some(delimiter) = delimiter.filter(|_| line.contains(&b'"')) {
                let Some(length) = quoted_length(&cursor.text[cursor.at..], delimiter, cursor.ended) else { return };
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

/// The length of a record that may run over several lines, or `None` until more text arrives.
/// A quote that is never properly closed takes only its own line, and so spares its neighbours.
fn quoted_length(text: &[u8], delimiter: u8, ended: bool) -> Option<usize> {
    let line_end =
        |from: usize| memchr::memchr(b'\n', &text[from..]).map(|at| from + at).or(ended.then_some(text.len()));
    let mut at = 0;
    loop {
        at += delimited::indent(&text[at..], delimiter);
        if text.get(at) == Some(&b'"') {
            let Some(length) = delimited::quoted(&text[at..]) else { return line_end(at).filter(|_| ended) };
            let after = at + length + delimited::indent(&text[at + length..], delimiter);
            match text.get(after) {
                None if !ended => return None,
                Some(&next) if next != delimiter && next != b'\n' && text[at..after].contains(&b'\n') => {
                    return line_end(at);
                }
                _ => at = after,
            }
        }
        match memchr::memchr2(delimiter, b'\n', &text[at..]) {
            Some(length) if text[at + length] == delimiter => at += length + 1,
            _ => return line_end(at),
        }
    }
}
