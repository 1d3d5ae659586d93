//! The lines between records, for every format whose records start on a line of their own.

use super::{
    blank::Blank,
    cursor::Cursor,
    layout::Layout,
    line_kind::{self, LineKind, announcement},
    names::is_goal_label,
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
        let may_be_aside = layout.has_headings || cursor.progress.follows_an_empty_line;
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
            // The board below such a line must not pass for a start without a word.
            LineKind::Prose if layout.has_headings && !is_goal_label(line_kind::prefix(line)) => {
                cursor.set_aside(line, Aside::Heading);
            }
            LineKind::Prose
                if cursor.progress.follows_an_empty_line && only_prose_follows(cursor, line)? =>
            {
                cursor.set_aside(line, Aside::Note);
            }
            LineKind::Prose => return Some(line),
        }
    }
    None
}

/// Makes a record of the lines from the cursor to `end`, and accounts for the comments among them.
pub fn take_block(cursor: &mut Cursor<'_>, layout: &Layout, end: usize) {
    let block = &cursor.text[cursor.at..end];
    if memchr::memchr(b'#', block).is_some() {
        for ((_, line), number) in line_kind::lines(block).zip(cursor.line()..) {
            if layout.blank.classify(line) == LineKind::Comment {
                cursor.progress.skipped.add(Aside::Comment, line, number);
            }
        }
    }
    cursor.take_lines(end);
}

/// Contest files end in `0` or `0 0`.
#[inline]
pub fn is_end_mark(line: &[u8]) -> bool {
    let is_all_zeros = |numbers: Vec<usize>| numbers.iter().all(|&number| number == 0);
    line.len() <= "0 0 0 ".len()
        && line.starts_with(b"0")
        && announcement(line).is_some_and(is_all_zeros)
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
