//! Splits the text of a board into tiles and rows, without judging whether they make a board.
//!
//! ```text
//! board    = row { row-end row } | packed
//! row      = cell { gap cell }
//! row-end  = "/" | line break | "<br>" | "]" | "}" | ")"
//!          | ";" | "|"                     if some part between two holds several tiles
//! gap      = spaces | "," | ";" | "|" | tab | "_"
//! cell     = number | blank | nothing      nothing between two gaps is the blank, or padding
//! number   = any spelling of a whole number: 7, 07, 7.0, 7.000e+00
//! blank    = "0" | "x" | "X" | "_" | "__" | "." | "*"
//! packed   = a character to a tile, in one word or in rows of equal length: 283104765, 283 104 765
//! ```
//!
//! Opening brackets, quotes and wrappers such as `array(` and `dtype=int8` are passed over. Inside
//! brackets a line break ends no row, unless all lines are equally long. Other scripts' spaces,
//! commas and digits count as ASCII's. [`super::respell`] adds other marks, and letters as tiles.

use super::{ANY, Shape, Tile};
use crate::error::{Error, excerpt};

/// The tiles that a text spells.
#[derive(Debug, Default)]
pub(crate) struct Tokens {
    /// The tiles in reading order, with 0 for a blank and [`Self::EMPTY`] for an empty cell.
    pub tiles: Vec<Tile>,
    /// Where each row ends in `tiles`.
    pub row_ends: Vec<usize>,
    /// Whether `?` is read, as [`ANY`].
    pub(super) reads_wildcards: bool,
}

/// How Markdown and HTML end a row.
pub(crate) const LINE_BREAK_TAGS: [&str; 4] = ["<br>", "<br/>", "<br />", "<BR>"];

/// Words that stand for a blank.
const BLANKS: [&str; 6] = ["x", "X", "_", "__", ".", "*"];
/// Words that programs print for an empty cell.
const NULLS: [&str; 4] = ["null", "none", "nan", "na"];

/// Beside white space, these part tiles or rows.
pub(super) const SEPARATORS: &str = ",;/|[](){}\"'`";

fn is_separator(byte: u8) -> bool {
    byte.is_ascii_whitespace() || SEPARATORS.as_bytes().contains(&byte)
}

impl Tokens {
    pub const EMPTY: Tile = Tile::MAX;

    /// Replaces the tokens by those of `text`.
    pub fn scan(&mut self, text: &[u8]) -> Result<(), Error> {
        self.tiles.clear();
        self.row_ends.clear();
        // `="012345678"` is how a spreadsheet is made to keep a leading zero.
        let text = text.strip_prefix(b"=\"").unwrap_or(text);
        if text.is_ascii() && !text.contains(&b'<') {
            self.scan_ascii(text)
        } else {
            self.scan_ascii(plain_punctuation(text).as_bytes())
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Tile]> + Clone {
        let starts = std::iter::once(&0).chain(&self.row_ends);
        starts
            .zip(&self.row_ends)
            .map(|(&start, &end)| &self.tiles[start..end])
    }

    /// The tiles, leaving out empty cells.
    pub fn filled(&self) -> impl Iterator<Item = Tile> + Clone {
        self.tiles
            .iter()
            .copied()
            .filter(|&tile| tile != Self::EMPTY)
    }

    fn scan_ascii(&mut self, text: &[u8]) -> Result<(), Error> {
        // MATLAB ends rows with semicolons, while a spreadsheet puts one after each tile. The same
        // goes for a bar: `1 2 3|4 5 6` or `| 1 | 2 | 3 |`.
        let parts_rows = |marks: &[u8]| {
            let mut parts = text.split(|byte| marks.contains(byte));
            text.contains(&marks[0]) && parts.any(|part| words(part).nth(1).is_some())
        };
        let (semicolon_ends_row, bar_ends_row) = (parts_rows(b";\n"), parts_rows(b"|"));
        // Inside brackets a line break may be mere wrapping, as numpy does to a long row.
        let line_ends_row = !text.contains(&b'[') || is_block(text);
        let run_together = is_run_together(text);
        // Whether nothing has been read since the row began or the last delimiter, and which of the two.
        let (mut cell_is_open, mut after_delimiter) = (true, false);
        let mut at = 0;
        while let Some(&byte) = text.get(at) {
            let length = text[at..]
                .iter()
                .take_while(|&&byte| !is_separator(byte))
                .count();
            if length > 0 {
                let (word, rest) = text[at..].split_at(length);
                at += length;
                if let Some(skipped) = decoration(word, rest) {
                    at += skipped;
                    after_delimiter = false;
                    continue;
                }
                if run_together {
                    self.push_characters(word)?
                } else {
                    self.push_word(word)?
                }
                (cell_is_open, after_delimiter) = (false, false);
                if self.tiles.len() > 2 * Shape::MAX_CELLS {
                    return Err(Error::Shape(
                        "more tiles than the largest board, 128x128, holds".into(),
                    ));
                }
                continue;
            }
            at += 1;
            let ends_row = match byte {
                b'/' | b']' | b'}' => true,
                b')' => !closes_scalar(&text[..at - 1]),
                b';' => semicolon_ends_row,
                b'|' => bar_ends_row,
                b'\n' | b'\r' => line_ends_row,
                _ => false,
            };
            if ends_row {
                if after_delimiter && !matches!(byte, b']' | b')' | b'}') {
                    self.tiles.push(Self::EMPTY);
                }
                self.end_row();
                // The comma after a closing bracket parts two rows, not two cells.
                (cell_is_open, after_delimiter) =
                    (matches!(byte, b'/' | b';' | b'\n' | b'\r'), false);
            } else if matches!(byte, b',' | b';' | b'\t') {
                if cell_is_open && self.tiles.len() <= 2 * Shape::MAX_CELLS {
                    self.tiles.push(Self::EMPTY);
                }
                (cell_is_open, after_delimiter) = (true, true);
            } else if matches!(byte, b'[' | b'(' | b'{') {
                after_delimiter = false;
            }
        }
        if after_delimiter {
            self.tiles.push(Self::EMPTY);
        }
        self.end_row();
        Ok(())
    }

    fn end_row(&mut self) {
        let start = self.row_ends.last().copied().unwrap_or(0);
        if self.tiles[start..].iter().all(|&tile| tile == Self::EMPTY) {
            self.tiles.truncate(start);
        } else {
            self.row_ends.push(self.tiles.len());
        }
    }

    fn tile_of(&self, word: &[u8]) -> Option<Tile> {
        tile_of(word).or((self.reads_wildcards && word == b"?").then_some(ANY))
    }

    fn push_word(&mut self, word: &[u8]) -> Result<(), Error> {
        if let Some(tile) = self.tile_of(word) {
            self.tiles.push(tile);
            return Ok(());
        }
        // In `1_2___3` the middle underscore is the blank, between two that are separators.
        let mut parts = word.split(|&byte| byte == b'_').peekable();
        while let Some(part) = parts.next() {
            let is_blank = part.is_empty() && parts.next_if(|next| next.is_empty()).is_some();
            let tile = if is_blank { Some(0) } else { tile_of(part) };
            self.tiles.push(tile.ok_or_else(|| not_a("a tile", word))?);
        }
        Ok(())
    }

    /// Reads a row, or a whole board, with one character to a tile.
    fn push_characters(&mut self, word: &[u8]) -> Result<(), Error> {
        let word = without_zero_fraction(word);
        let radix = if word.len() == 16 { 16 } else { 10 };
        for &byte in word {
            let digit = char::from(byte).to_digit(radix).map(|digit| digit as Tile);
            let tile = digit.or_else(|| self.tile_of(&[byte]));
            self.tiles.push(tile.ok_or_else(|| not_a("a tile", word))?);
        }
        self.end_row();
        Ok(())
    }
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(|&byte| is_separator(byte))
        .filter(|word| !word.is_empty())
}

/// Whether the lines of `text` are all equally long lists, as in a matrix typed a row to a line.
fn is_block(text: &[u8]) -> bool {
    let mut widths = text
        .split(|&byte| byte == b'\n')
        .map(|line| words(line).count())
        .filter(|&width| width > 0);
    text.iter().filter(|&&byte| byte == b'[').count() == 1
        && widths
            .next()
            .is_some_and(|first| first > 1 && widths.all(|width| width == first))
}

/// Whether each character is a tile: `283104765`, or `283 104 765`.
fn is_run_together(text: &[u8]) -> bool {
    let mut words = words(text).map(without_zero_fraction);
    let Some(first) = words.next() else {
        return false;
    };
    let (mut count, mut padded) = (1, first[0] == b'0');
    for word in words {
        count += 1;
        padded &= word[0] == b'0' || BLANKS.iter().any(|blank| blank.as_bytes() == word);
        if word.len() != first.len() || count * word.len() > 10 {
            return false;
        }
    }
    let underscores = first.iter().filter(|&&byte| byte == b'_').count();
    let is_float = first.iter().any(|byte| b"+-".contains(byte));
    match count {
        1 => {
            (4..=16).contains(&first.len())
                && underscores <= 1
                && !is_float
                && first.iter().any(u8::is_ascii_digit)
        }
        _ => {
            first.len() > 1
                && !padded
                && !is_float
                // `23 14` is two numbers, unless something shows that they are rows.
                && match first.len() {
                    2 => text.contains(&b'/') || count < 4 && text.trim_ascii().contains(&b'\n'),
                    _ => count < 4,
                }
        }
    }
}

fn without_zero_fraction(word: &[u8]) -> &[u8] {
    word.strip_suffix(b".0")
        .filter(|digits| digits.len() >= 9)
        .unwrap_or(word)
}

/// For a word that wraps tiles without being one (`array(`, `dtype=int8`), how much of `rest` goes with it.
fn decoration(word: &[u8], rest: &[u8]) -> Option<usize> {
    if !word[0].is_ascii_alphabetic() || word.len() == 1 {
        return None;
    }
    let closing = || rest.iter().position(|&byte| byte == b')');
    match word {
        b"shape=" | b"size=" => Some(closing().map_or(rest.len(), |at| at + 1)),
        _ if word.starts_with(b"dtype=") => Some(0),
        _ => (rest.first() == Some(&b'(')).then_some(0),
    }
}

/// Whether a closing parenthesis after `before` ends a wrapper of one number, as in `np.int64(4)`.
fn closes_scalar(before: &[u8]) -> bool {
    let separator = before.iter().rposition(|&byte| is_separator(byte));
    separator.is_some_and(|at| before[at] == b'(' && at + 1 < before.len())
}

fn tile_of(word: &[u8]) -> Option<Tile> {
    if (1..=4).contains(&word.len()) && word.iter().all(u8::is_ascii_digit) {
        return Some(
            word.iter()
                .fold(0, |number, digit| number * 10 + Tile::from(digit - b'0')),
        );
    }
    let word = std::str::from_utf8(word).ok()?;
    if BLANKS.contains(&word) {
        return Some(0);
    }
    if word.is_empty() || NULLS.iter().any(|null| null.eq_ignore_ascii_case(word)) {
        return Some(Tokens::EMPTY);
    }
    let number: f64 = word.parse().ok()?;
    (number.fract() == 0.0 && (0.0..f64::from(ANY)).contains(&number)).then_some(number as Tile)
}

pub(super) fn not_a(what: &str, word: &[u8]) -> Error {
    let word = excerpt(&String::from_utf8_lossy(word), 20);
    Error::Syntax(format!("'{word}' is not {what}"))
}

/// Replaces the spaces, commas, quotes and digits of other scripts and of word processors by ASCII's.
fn plain_punctuation(text: &[u8]) -> String {
    let plain = |character: char| match character {
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => None,
        '、' | '،' => Some(','),
        '‘' | '’' | '“' | '”' => Some('"'),
        '│' | '┃' | '║' => Some('|'),
        '！'..='～' => char::from_u32(u32::from(character) - u32::from('！') + u32::from('!')),
        _ if character.is_whitespace() && !character.is_ascii() => Some(' '),
        _ => Some(character),
    };
    let text: String = String::from_utf8_lossy(text)
        .chars()
        .filter_map(plain)
        .collect();
    (LINE_BREAK_TAGS.iter()).fold(text, |text, tag| text.replace(tag, "\n"))
}
