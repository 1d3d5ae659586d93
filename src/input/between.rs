//! The lines between records, for every format whose records start on a line of their own.

use super::{
    blank::Blank,
    cursor::Cursor,
    layout::Layout,
    line_kind::{self, LineKind, is_word, prefix},
    names::is_any_of,
    skipped::Aside,
};

/// How many lines may follow a closing note's first.
const LONGEST_NOTE: usize = 64;

/// Moves to the line on which the next record starts, and returns it; `None` until more text
/// arrives. `is_record` may claim a line that looks like a comment or like prose.
#[inline]
pub fn next_record_line<'a>(
    cursor: &mut Cursor<'a>,
    layout: &Layout,
    is_record: impl Fn(&[u8], LineKind) -> bool,
) -> Option<&'a [u8]> {
    while cursor.wants_more() {
        let line = cursor.line_at(cursor.at)?;
        let starts_with_a_word = line
            .first()
            .is_some_and(|&first| first > b'9' && !b"[{|".contains(&first));
        let may_be_aside = layout.has_headings
            || cursor.progress.follows_an_empty_line
            || starts_with_a_word && is_near_the_end(cursor);
        let may_be_prose = || line.iter().any(|&byte| byte > b'9');
        let kind = match line_kind::without_content(line) {
            Some(kind) if !matches!(layout.blank, Blank::Named(_)) => kind,
            None if !(may_be_aside && may_be_prose()) => LineKind::Tiles(0),
            _ => layout.blank.classify(line),
        };
        match kind {
            LineKind::Empty => {
                cursor.progress.follows_an_empty_line = true;
                cursor.pass(line);
            }
            LineKind::Ruling => cursor.pass(line),
            LineKind::Tiles(_) if is_end_mark(line) && only_prose_follows(cursor, line)? => {
                cursor.progress.follows_an_empty_line = true;
                cursor.pass(line);
            }
            LineKind::Tiles(_) => return Some(line),
            _ if is_record(line, kind) => return Some(line),
            LineKind::Comment => cursor.set_aside(line, Aside::Comment),
            LineKind::Prose if line_kind::holds_a_board(line) => return Some(line),
            // The board below such a line must not pass for a start without a word.
            LineKind::Prose if layout.has_headings && !layout.goal_words.is_label(prefix(line)) => {
                cursor.set_aside(line, Aside::Heading);
            }
            LineKind::Prose
                if (cursor.progress.follows_an_empty_line || is_remark(line))
                    && only_prose_follows(cursor, line)? =>
            {
                cursor.set_aside(line, Aside::Note);
                cursor.progress.follows_an_empty_line = true;
            }
            LineKind::Prose => return Some(line),
        }
    }
    None
}

/// Makes a record of the lines from the cursor to `end`, and accounts for the comments among them.
pub fn take_block(cursor: &mut Cursor<'_>, layout: &Layout, end: usize) {
    let block = &cursor.text[cursor.at..end];
    if memchr::memchr2(b'#', b'/', block).is_some() {
        for ((_, line), number) in line_kind::lines(block).zip(cursor.line()..) {
            if layout.blank.classify(line) == LineKind::Comment {
                cursor.progress.skipped.add(Aside::Comment, line, number);
            }
        }
    }
    cursor.take_lines(end);
}

/// Whether the text in hand is short enough to be a closing note. This spares the look at each row.
#[inline]
fn is_near_the_end(cursor: &Cursor<'_>) -> bool {
    cursor.rest().len() <= 512
}

fn is_end_word(line: &[u8]) -> bool {
    let word = prefix(line).trim_matches(|mark: char| !mark.is_alphanumeric());
    is_any_of(&["end", "eof", "stop", "done", "quit"], word)
}

/// Whether a line can be a note with no empty line above it. One stray word may be a torn record.
fn is_remark(line: &[u8]) -> bool {
    let is_plain =
        |word: &&str| is_word(word) && !word.trim_end_matches(',').contains([',', ';', '|', '"']);
    let mut words = prefix(line).split(' ').filter(is_plain);
    !line.contains(&b'\t') && words.nth(1).is_some()
        || prefix(line).contains(": ")
        || is_end_word(line)
}

/// Contest files end in a line such as `0 0` or `-1`.
#[inline]
pub fn is_end_mark(line: &[u8]) -> bool {
    let is_mark = |word: &[u8]| word == b"0" || word == b"-1";
    line.len() <= "0 0 0 ".len() && line.trim_ascii().split(|&byte| byte == b' ').all(is_mark)
}

/// Whether there are no more tiles after `line`, which is at the cursor. `None` until that is known.
fn only_prose_follows(cursor: &Cursor<'_>, line: &[u8]) -> Option<bool> {
    let mut at = cursor.at + line.len() + 1;
    for _ in 0..LONGEST_NOTE {
        let Some(line) = cursor.line_at(at) else {
            return cursor.ended.then_some(true);
        };
        if line_kind::classify(line).is_tiles() || line_kind::holds_a_board(line) {
            break;
        }
        at += line.len() + 1;
    }
    Some(false)
}
