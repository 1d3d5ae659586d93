//! What the rows of a table have in common, be its columns apart by a delimiter or by spaces.

use crate::input::{
    fields::Fields,
    layout::Layout,
    limits::LONGEST_BOARD,
    line_kind::{LineKind, is_meant_as_board},
};

/// The length of the list of tiles that `text` starts with, or 0. Brackets hold it together.
pub fn bracketed(text: &[u8]) -> usize {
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

/// Whether a line that looks like a comment or like prose has the table's fields, and so is a row.
/// If `width_tells`, their number is enough for prose.
pub fn is_row(line: &[u8], kind: LineKind, layout: &Layout, width_tells: bool) -> bool {
    let is_comment = kind == LineKind::Comment;
    // `#1` may be an id, while `# one` is a comment unless there is a board behind it.
    let may_be_an_id = line.get(1).is_some_and(|next| !next.is_ascii_whitespace());
    if layout.width == 0 {
        return !is_comment || may_be_an_id;
    }
    let mut fields = Fields::cut_to(LONGEST_BOARD);
    // A quote that its own line leaves open still starts a row.
    if layout.split(line, &mut fields).is_err() {
        return !is_comment;
    }
    let mut joined = Vec::new();
    let board = fields.joined(layout.board.clone(), layout.syntax.separator(), &mut joined);
    let has_board =
        is_meant_as_board(board) || layout.blank.classify(board).is_tiles() && board.len() > 6;
    let is_full = width_tells && layout.width > 1 && fields.filled_len() >= layout.width;
    if is_comment {
        let has_its_fields =
            has_board && fields.len() >= layout.board.end || is_full && may_be_an_id;
        return has_its_fields && layout.board.start > 0;
    }
    has_board || is_full
}
