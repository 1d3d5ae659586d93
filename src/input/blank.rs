//! How a file writes the blank, if not in one of the ways that any board may.

use std::borrow::Cow;

use super::{
    cursor::offset_in,
    limits::LONGEST_BOARD,
    line_kind::{self, LineKind},
};
use crate::{
    board::{Board, BoardReader, Shape, Spelling},
    error::Error,
};

/// The characters of the longest word that may be taken for the blank: `empty`.
pub const LONGEST_ODD_WORD: usize = 5;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Blank {
    #[default]
    Usual,
    /// As usual, but the boards write it out, so that an empty cell after a row is not the blank.
    Written,
    /// The tiles are 1 to n, and n is the blank.
    Highest,
    /// The one word that is no tile, or else a gap that spaces show.
    Odd,
    /// The same in a file that has such gaps, so that a short row may end in one.
    Gap,
    Named(String),
}

impl Blank {
    /// Overwrites `board`, or leaves it as it is and says what is wrong.
    #[inline(always)]
    pub fn read(
        &self,
        reader: &mut BoardReader,
        text: &[u8],
        (shape, allows_equal_tiles): (Option<Shape>, bool),
        board: &mut Board,
    ) -> Result<(), Error> {
        let spelling = Spelling {
            shape,
            allows_equal_tiles,
            highest_is_blank: matches!(self, Self::Highest),
            blank_is_written: !matches!(self, Self::Usual),
        };
        if matches!(self, Self::Usual | Self::Written | Self::Highest)
            && text.len() <= line_kind::PREFIX
        {
            reader.read(text, spelling, board)
        } else {
            self.read_rare(reader, text, spelling, board)
        }
    }

    #[inline(never)]
    fn read_rare(
        &self,
        reader: &mut BoardReader,
        text: &[u8],
        spelling: Spelling,
        board: &mut Board,
    ) -> Result<(), Error> {
        if text.len() > LONGEST_BOARD {
            return Err(Error::Shape(format!(
                "the board is longer than {} MiB",
                LONGEST_BOARD >> 20
            )));
        }
        if line_kind::is_long_prose(text) {
            return Err(Error::Syntax("there are words in place of tiles".into()));
        }
        let text = String::from_utf8_lossy(text);
        let respelt = match self {
            Self::Usual | Self::Written | Self::Highest => None,
            Self::Named(name) if !name.trim().is_empty() => named_as_zero(&text, name),
            _ => odd_word_as_zero(&text).or_else(|| gap_as_zero(&text, *self != Self::Odd)),
        };
        let mut read = |text: &str| reader.read(text.as_bytes(), spelling, board);
        match respelt {
            Some(respelt) => read(&respelt).or_else(|fault| read(&text).map_err(|_| fault)),
            None => read(&text),
        }
    }

    /// The board that a text spells with this blank, in any shape.
    pub fn parse(&self, text: &str) -> Option<Board> {
        let (mut reader, mut board) = (BoardReader::default(), Board::placeholder());
        let read = self.read(&mut reader, text.as_bytes(), (None, false), &mut board);
        read.ok().map(|()| board)
    }

    /// Whether a field that holds one tile holds the blank.
    pub fn is_written_as(&self, field: &[u8]) -> bool {
        let field = line_kind::prefix(field).trim();
        match self {
            Self::Usual | Self::Written | Self::Highest => false,
            Self::Odd | Self::Gap => is_odd(field) && field.chars().count() <= LONGEST_ODD_WORD,
            Self::Named(name) => field == name,
        }
    }

    /// The line up to its comment, or enough of one that is too long for a board to show that it is.
    /// Among tiles, a `#` may be the blank instead.
    pub fn uncommented<'a>(&self, line: &'a [u8]) -> &'a [u8] {
        let line = &line[..line.len().min(LONGEST_BOARD + 1)];
        let before = line_kind::without_comment(line);
        let is_tile_part = |byte: &u8| byte.is_ascii_digit() || b" \t,;|/]\"'".contains(byte);
        let only_tiles_follow = line[before.len()..].iter().skip(1).all(is_tile_part);
        if self.is_written_as(b"#") && only_tiles_follow {
            line
        } else {
            before
        }
    }

    /// The kind of a line, in which a blank that was named counts as a tile.
    pub fn classify(&self, line: &[u8]) -> LineKind {
        let respelt = match self {
            Self::Named(name) if !name.trim().is_empty() => {
                named_as_zero(line_kind::prefix(line), name)
            }
            _ => None,
        };
        let kind = respelt.map(|line| line_kind::classify(line.as_bytes()));
        kind.filter(|kind| kind.is_tiles())
            .unwrap_or_else(|| line_kind::classify(line))
    }

    pub fn is_guessed(&self) -> bool {
        matches!(self, Self::Highest | Self::Odd)
    }

    /// What the summary says of a blank that was not asked for.
    pub fn remark(&self) -> Option<&'static str> {
        match self {
            Self::Highest => Some("the highest number"),
            Self::Odd | Self::Gap => Some("the one odd token or gap"),
            Self::Usual | Self::Written | Self::Named(_) => None,
        }
    }
}

/// Each word of `text`, with where it starts.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    line_kind::words(text).map(move |word| (offset_in(text.as_bytes(), word.as_bytes()), word))
}

fn is_odd(word: &str) -> bool {
    // A label or an id, such as `p7:`, is no blank.
    let is_id = word.ends_with(':')
        || word.len() < 3
            && word.starts_with(char::is_alphabetic)
            && word.ends_with(char::is_numeric);
    !word.is_empty() && !is_id && !word.parse::<f64>().is_ok_and(|number| number >= 0.0)
}

fn with_zero(text: &str, at: usize, length: usize) -> String {
    [&text[..at], "0", &text[at + length..]].concat()
}

fn named_as_zero(text: &str, name: &str) -> Option<String> {
    let is_same_number = |word: &str| {
        let numbers = word.parse::<f64>().ok().zip(name.parse::<f64>().ok());
        numbers.is_some_and(|(word, name)| word == name)
    };
    match words(text).find(|(_, word)| *word == name || is_same_number(word)) {
        Some((at, word)) => Some(with_zero(text, at, word.len())),
        // The tiles are run together, or the name has a separator in it, as `[ ]` has.
        None => text.find(name).map(|at| with_zero(text, at, name.len())),
    }
}

fn odd_word_as_zero(text: &str) -> Option<String> {
    let mut odd = words(text).filter(|(_, word)| is_odd(word));
    let (at, word) = odd.next().filter(|_| odd.next().is_none())?;
    let mut others = word.match_indices(|other: char| !other.is_ascii_digit());
    let is_run_together = word.chars().count() >= 3 && others.clone().count() == 1;
    if is_run_together {
        let (inner, other) = others.next()?;
        return Some(with_zero(text, at + inner, other.len()));
    }
    // Three numbers and a word are more often a remark than a 2x2 board.
    let is_blank = word.chars().count() <= LONGEST_ODD_WORD
        && (words(text).count() > 4 || !word.contains(char::is_alphabetic));
    is_blank.then(|| with_zero(text, at, word.len()))
}

/// Unless gaps `are_expected`, a row that merely lacks a tile has none.
fn gap_as_zero(text: &str, are_expected: bool) -> Option<String> {
    let rows: Vec<&str> = text.split_terminator(['\n', '/']).collect();
    if let Some(filled) = gap_among_digits(&rows).filter(|_| are_expected || text.contains(' ')) {
        return Some(filled);
    }
    if let [line] = rows[..] {
        return widest_gap(line).map(|at| [&line[..at], " 0", &line[at..]].concat());
    }
    let full = rows.iter().max_by_key(|row| words(row).count())?;
    let width = words(full).count();
    let short = rows.iter().position(|row| words(row).count() < width)?;
    let mut tiles: Vec<&str> = words(rows[short]).map(|(_, word)| word).collect();
    if tiles.len() + 1 != width {
        return None;
    }
    let column = missing_column(rows[short], full)?;
    let is_shown = match column + 1 == width {
        true => rows[short].ends_with([' ', '\t']),
        false => rows[short].contains("  ") || rows[short].contains('\t'),
    };
    if !is_shown && !are_expected {
        return None;
    }
    tiles.insert(column, "0");
    let mut rows: Vec<Cow<'_, str>> = rows.iter().copied().map(Cow::from).collect();
    rows[short] = tiles.join(" ").into();
    Some(rows.join("\n"))
}

/// A 3x3 board with a character to a tile, in one row or three: `1234 5678`.
fn gap_among_digits(rows: &[&str]) -> Option<String> {
    let width = [9, 3].into_iter().find(|width| width * rows.len() == 9)?;
    let cells: String = rows.iter().map(|row| format!("{row:width$}")).collect();
    let digits = cells.bytes().filter(u8::is_ascii_digit).count();
    let has_a_space = rows.iter().any(|row| row.contains(' ')) || rows.len() > 1;
    (cells.len() == 9 && digits == 8 && has_a_space).then(|| cells.replace(' ', "0"))
}

/// Where the one gap starts that is wide enough for a tile, if all the others are alike.
fn widest_gap(line: &str) -> Option<usize> {
    let ends = words(line).map(|(at, word)| at + word.len());
    let starts = words(line).skip(1).map(|(at, _)| at);
    let mut gaps: Vec<(usize, usize)> = ends.zip(starts).map(|(end, at)| (at - end, end)).collect();
    gaps.sort_unstable();
    let [.., (usual, _), (widest, at)] = gaps[..] else {
        return None;
    };
    (widest >= usual + 2).then_some(at)
}

/// The column of a full row under which a row that is one tile short has nothing.
fn missing_column(short: &str, full: &str) -> Option<usize> {
    let columns = |row: &str| -> Vec<(usize, usize)> {
        let column = |at: usize| row[..at].chars().count();
        let edges = |(at, word): (usize, &str)| (column(at), column(at + word.len()));
        words(row).take(Shape::MAX_SIDE).map(edges).collect()
    };
    let (short, full) = (columns(short), columns(full));
    let lines_up = |missing: &usize| {
        let others = full[..*missing].iter().chain(&full[*missing + 1..]);
        (short.iter().zip(others)).all(|(own, above)| own.0 == above.0 || own.1 == above.1)
    };
    (0..full.len()).find(lines_up)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(blank: &Blank, text: &str) -> Option<String> {
        blank.parse(text).map(|board| board.to_string())
    }

    #[test]
    fn the_one_odd_word_or_gap_is_the_blank() {
        for text in [
            "1 2 3 4 -1 6 7 5 8",
            "1 2 3/4 □ 6/7 5 8",
            "1234B6758",
            "1234 6758",
            "1 2 3 4   6 7 5 8",
            "1 2 3\n4   6\n7 5 8\n",
            "123\n4 6\n758\n",
        ] {
            let board = read(&Blank::Odd, text);
            assert_eq!(board.as_deref(), Some("1 2 3/4 0 6/7 5 8"), "{text}");
        }
        for text in [
            "1 2 3 4 - 6 7 ? 8",
            "1 2 3 4 6 7 5 8",
            "1 2 3 moves",
            "1 2 3\n4 5 6\n7 8\n",
            "p7: 1 2 3 4 5 6 7 8",
        ] {
            assert_eq!(read(&Blank::Odd, text), None, "{text}");
        }
    }

    #[test]
    fn a_named_blank_may_be_a_number() {
        let board = read(&Blank::Named("99".into()), "1 2 3 4 99.0 6 7 5 8");
        assert_eq!(board.as_deref(), Some("1 2 3/4 0 6/7 5 8"));
    }
}
