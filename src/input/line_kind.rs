//! What a line looks like, before any layout is known.

use super::limits::LONGEST_BOARD;
use crate::board::{Board, LINE_BREAK_TAGS, Shape, Tokens};

/// How many bytes of a line are looked at.
pub const PREFIX: usize = 4 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// Nothing but spaces and delimiters.
    Empty,
    /// A ruled line, or a Markdown fence.
    Ruling,
    /// A comment, or a footer that pandas prints.
    Comment,
    /// Mostly tiles, in this many words.
    Tiles(usize),
    Prose,
}

impl LineKind {
    /// Whether such a line can be data.
    pub fn has_content(self) -> bool {
        matches!(self, Self::Tiles(_) | Self::Prose)
    }

    pub fn is_tiles(self) -> bool {
        matches!(self, Self::Tiles(_))
    }
}

fn is_filler(mark: char) -> bool {
    match mark {
        ',' | ';' | '|' | '"' | '\u{1a}' => true,
        _ => mark.is_whitespace() || !mark.is_ascii() && "\u{feff}\u{200b}，、│┃║".contains(mark),
    }
}

/// What stands between spaces, delimiters, quotes and brackets.
pub fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    let is_bracket = |mark| matches!(mark, '/' | '[' | ']' | '(' | ')' | '{' | '}' | '\'' | '`');
    (line.split(move |mark| is_filler(mark) || is_bracket(mark))).filter(|word| !word.is_empty())
}

/// The start of a line, as text.
pub fn prefix(line: &[u8]) -> &str {
    let mut pieces = line[..line.len().min(PREFIX)].utf8_chunks();
    pieces.next().map_or("", |piece| piece.valid())
}

/// Each line of `text`, with where it starts.
pub fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> + Clone {
    let mut next = 0;
    let ends = memchr::memchr_iter(b'\n', text).chain([text.len()]);
    ends.map(move |end| {
        let start = std::mem::replace(&mut next, end + 1);
        (start, &text[start..end])
    })
}

/// What a spreadsheet shows for a formula that failed is data, though it starts like a comment.
fn is_error_value(text: &[u8]) -> bool {
    const ERROR_VALUES: [&str; 6] = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!"];
    starts_with_any(text, &ERROR_VALUES)
}

fn starts_with_any(text: impl AsRef<[u8]>, starts: &[&str]) -> bool {
    (starts.iter()).any(|start| text.as_ref().starts_with(start.as_bytes()))
}

/// What stands in a sheet's text for a formula that has no saved value.
pub const UNSAVED_FORMULA: &str = "(unsaved-formula)";

pub fn is_unsaved_formula(field: &[u8]) -> bool {
    memchr::memmem::find(field, UNSAVED_FORMULA.as_bytes()).is_some()
}

pub fn unsaved_formula() -> String {
    "a formula has no saved value; open the workbook in a spreadsheet program, and save it".into()
}

/// Whether a cell is empty, or has what R or pandas writes in place of a value.
pub fn is_missing(cell: &[u8]) -> bool {
    matches!(
        cell.trim_ascii(),
        b"" | b"NA" | b"<NA>" | b"NaN" | b"nan" | b"None" | b"NULL" | b"null"
    )
}

/// Whether `text` starts with `#` or `//`. Slashes before a digit end a row instead.
pub fn starts_a_comment(text: &[u8]) -> bool {
    text.starts_with(b"#") && !is_error_value(text)
        || text.starts_with(b"//") && !text.get(2).is_some_and(u8::is_ascii_digit)
}

/// The line up to its comment, and without the `<br>` that ends it in Markdown.
#[inline]
pub fn without_comment(line: &[u8]) -> &[u8] {
    let is_comment = |&at: &usize| {
        starts_a_comment(&line[at..]) && (line[at] == b'#' || !line[..at].ends_with(b":"))
    };
    let comment = memchr::memchr2_iter(b'#', b'/', line).find(is_comment);
    let line = &line[..comment.unwrap_or(line.len())];
    let without_break = |tag: &&str| line.trim_ascii_end().strip_suffix(tag.as_bytes());
    (LINE_BREAK_TAGS.iter().find_map(without_break)).unwrap_or(line)
}

/// The kind of a line that has no content. This costs far less than [`classify`].
#[inline]
pub fn without_content(line: &[u8]) -> Option<LineKind> {
    match line.first() {
        Some(b'0'..=b'9' | b'{') => None,
        _ => emptiness(prefix(line), line.len() > PREFIX),
    }
}

fn emptiness(line: &str, is_cut: bool) -> Option<LineKind> {
    let content = line.trim_start_matches(is_filler);
    let is_ruling = |character| {
        is_filler(character) || "-=+:".contains(character) || ('─'..='╿').contains(&character)
    };
    // A spreadsheet puts quotes round a comment that has a comma.
    let unindented = line.trim_start_matches([' ', '\u{feff}']);
    let is_comment = starts_a_comment(unindented.trim_start().as_bytes())
        || starts_with_any(unindented, &["\"# ", "% ", "<!--"]);
    let is_footer = line.starts_with('[') && line.ends_with(" columns]")
        || starts_with_any(line, &["dtype: ", "Name: ", "Length: "]) && line.contains("dtype: ");
    if is_comment || is_footer {
        Some(LineKind::Comment)
    } else if is_cut {
        None
    } else if content.is_empty() || LINE_BREAK_TAGS.contains(&content.trim_end()) {
        Some(LineKind::Empty)
    } else {
        (line.starts_with("```") || content.chars().all(is_ruling)).then_some(LineKind::Ruling)
    }
}

pub fn classify(line: &[u8]) -> LineKind {
    if let Some(kind) = without_content(line) {
        return kind;
    }
    let line = prefix(without_comment(prefix(line).as_bytes()));
    let words = words(line);
    let count = words.clone().count();
    let is_plain = |byte: u8| byte.is_ascii_digit() || b" ,".contains(&byte);
    if count > 1 && line.bytes().all(is_plain) {
        return LineKind::Tiles(count);
    }
    // Among words as short as tiles, a letter is a tile too.
    // But a long line of just letters, or one separated by commas, is a header.
    let has_a_tile = words.clone().any(|word| tiles_in(word) > 0);
    let may_be_a_row = has_a_tile || count <= 6 && !line.contains([',', ';', '\t']);
    let are_short = may_be_a_row && words.clone().all(|word| word.chars().count() <= 2);
    let spelt = |word: &str| match tiles_in(word) {
        0 if are_short && count > 1 && word.chars().count() == 1 => 1,
        0 if count == 1 => tiles_in_a_lone_word(word),
        tiles => tiles,
    };
    let tiles: usize = words.clone().map(spelt).sum();
    let others = words.clone().filter(|word| spelt(word) == 0).count();
    // One word among tiles may be the blank, but a label or two words begin a remark.
    let is_remark =
        words.clone().next().is_some_and(is_word) && (others > 1 || line.contains([':', '=']));
    if tiles <= others || is_remark && !holds_a_board(line.as_bytes()) {
        return LineKind::Prose;
    }
    let is_joined = count == 1 && has_marks(line);
    LineKind::Tiles(if is_joined { tiles } else { count })
}

/// Whether this is a word of some language, and so no tile in any spelling.
pub fn is_word(word: &str) -> bool {
    let letters = word.chars().take_while(|first| first.is_alphabetic());
    let is_long = letters.count() >= 2 || word.contains(|c: char| c.is_alphabetic() && c > 'ʯ');
    is_long && tiles_in_a_lone_word(word) < 9 && tiles_in(word) == 0
}

/// About how many tiles a word spells, allowing for a slip of the finger in a long one.
fn tiles_in(word: &str) -> usize {
    let digits = word.chars().filter(|digit| digit.is_numeric()).count();
    let is_number = digits > 0 && (digits == word.chars().count() || word.parse::<f64>().is_ok());
    let is_packed =
        digits >= 7 && !word.contains(['-', ':', '.']) && word.replace('_', "").len() <= digits + 2;
    let is_packed_row = digits >= 2 && word.len() == digits + 1 && word.contains(['x', 'X', '_']);
    let is_tile = |part: &str| part.len() <= 2 && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_joined = digits >= 2 && word.split('_').all(is_tile);
    match word {
        "x" | "X" | "_" | "__" | "." | "*" => 1,
        _ if is_packed => digits,
        _ => usize::from(is_number || is_packed_row || is_joined),
    }
}

fn has_marks(word: &str) -> bool {
    word.contains(|mark: char| !mark.is_alphanumeric() && !is_filler(mark) && mark != '_')
}

/// The tiles of a word that has a line to itself: `2-4-3`, `9A07`, `_bcdafgheijkmnol`.
fn tiles_in_a_lone_word(word: &str) -> usize {
    const LONGEST_TILE: usize = 3;
    let parts = word.split(|mark: char| !mark.is_alphanumeric() && mark != '_');
    let is_tile = |part: &str| part.len() <= LONGEST_TILE && tiles_in(part) == 1;
    let marked = parts.clone().filter(|part| is_tile(part)).count();
    if marked >= 2 && marked + 1 >= parts.count() && word.len() < 4 * marked {
        return marked;
    }
    let is_hex = |digit: char| digit.is_ascii_hexdigit() && !digit.is_lowercase() || digit == '_';
    let is_hex_row = matches!(word.len(), 4 | 15..=17) && word.chars().all(is_hex);
    let is_row = word.len() == 3 && word.bytes().filter(u8::is_ascii_digit).count() == 2;
    if is_hex_row || is_row || word.len() >= 9 && word.parse::<Board>().is_ok() {
        word.len()
    } else {
        0
    }
}

/// The numbers of a line that announces what follows it: `3`, `3x4` or `3 3 10`.
pub fn announcement(line: &[u8]) -> Option<Vec<usize>> {
    const MOST_NUMBERS: usize = 3;
    const MOST_DIGITS: usize = 8;
    let line = prefix(without_comment(prefix(line).as_bytes()));
    let number = |word: &str| {
        let is_plain = word.len() <= MOST_DIGITS && word.bytes().all(|byte| byte.is_ascii_digit());
        // A packed board may have lost its leading 0.
        let is_board = || word.len() == MOST_DIGITS && near_board(word.as_bytes()).is_some();
        word.parse().ok().filter(|_| is_plain && !is_board())
    };
    let numbers: Vec<usize> = line
        .split(|character| is_filler(character) || "xX×".contains(character))
        .filter(|word| !word.is_empty())
        .map(number)
        .collect::<Option<_>>()?;
    (1..=MOST_NUMBERS)
        .contains(&numbers.len())
        .then_some(numbers)
}

/// Whether a text is long, and shows by its ends alone that it is no board. This spares reading a
/// note or a path of megabytes as tiles.
pub fn is_long_prose(text: &[u8]) -> bool {
    const END: usize = 256;
    let is_letters =
        |end: &[u8]| 2 * end.iter().filter(|it| it.is_ascii_alphabetic()).count() > END;
    text.len() > PREFIX && (is_letters(&text[..END]) || is_letters(&text[text.len() - END..]))
}

/// The number of tiles in a text that is a board but for a slip or two, or that lacks its blank.
pub fn near_board(text: &[u8]) -> Option<usize> {
    const SLIPS: usize = 2;
    const FEWEST_RIGHT: usize = 5;
    let is_object =
        text.iter().find(|byte| !b"[ \n".contains(byte)) == Some(&b'{') && text.contains(&b':');
    if is_object || is_long_prose(text) || text.len() > LONGEST_BOARD {
        return None;
    }
    let mut tokens = Tokens::default();
    let (mut tiles, mut count) = (Vec::new(), 0);
    if tokens.scan(text).is_ok() {
        tiles.extend(tokens.filled().map(usize::from));
        count = tiles.len();
    } else {
        for word in words(&String::from_utf8_lossy(text)) {
            let is_packed = tiles_in(word) > 1;
            let digits = word.chars().filter_map(|digit| digit.to_digit(10));
            tiles.extend(digits.filter(|_| is_packed).map(|digit| digit as usize));
            tiles.extend(word.parse::<usize>().ok().filter(|_| !is_packed));
            count += if is_packed { word.len() } else { 1 };
        }
    }
    tiles.retain(|&tile| tile <= count + SLIPS);
    tiles.sort_unstable();
    tiles.dedup();
    let is_near = tiles.len() >= FEWEST_RIGHT && tiles.len() + SLIPS >= count;
    (is_near && count <= Shape::MAX_CELLS).then_some(count)
}

/// Whether a text was meant as a board, even if it is not quite one.
pub fn is_meant_as_board(text: &[u8]) -> bool {
    let is_short = text.len() <= PREFIX;
    near_board(text).is_some() || is_short && prefix(text).parse::<Board>().is_ok()
}

/// The same, where nothing says that a board is to be expected. A few figures are one only by
/// chance, unless they stand in rows.
pub fn is_plainly_a_board(text: &[u8]) -> bool {
    let has_rows = || text.iter().any(|byte| b"/[".contains(byte));
    near_board(text).is_some_and(|tiles| tiles >= 8) || has_rows() && is_meant_as_board(text)
}

/// Whether there is a board somewhere in a line that is not read as data.
pub fn holds_a_board(line: &[u8]) -> bool {
    let is_spelling =
        |character: char| character.is_ascii_digit() || " \t,;/|[]()xX_".contains(character);
    prefix(line)
        .split(|character| !is_spelling(character))
        .flat_map(|run| [run].into_iter().chain(run.split([',', ';', '\t', ' '])))
        .any(|run| run.len() >= 9 && is_plainly_a_board(run.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_of_mostly_tiles_is_never_prose() {
        for line in [
            "1 2 3 4 5 6 7 8",
            "6 4 3 a",
            "12345678O",
            "[1, 2, three, 4]",
            "1_2_3_4_5_6_7_8",
            "1.0e+00 2.0e+00",
            "7-_-5",
            "D E B F",
            "1234568C9A07DEBF",
        ] {
            assert!(classify(line.as_bytes()).is_tiles(), "{line}");
        }
        for line in [
            "Board 1",
            "Exported 2026-01-05 12:30",
            "2026-01-05",
            "Übung 3;;",
            "100 boards for week 3",
            "Best: 4 8 12",
            "Best known: 8, 9, 10, 11",
        ] {
            assert_eq!(classify(line.as_bytes()), LineKind::Prose, "{line}");
        }
    }

    #[test]
    fn a_board_is_found_among_words() {
        for line in [
            "# 1 2 3 4 5 6 0 7 8",
            "#7,123456708,old",
            "was [[1,2,3],[4,0,6],[7,5,8]]",
        ] {
            assert!(holds_a_board(line.as_bytes()), "{line}");
        }
        for line in ["# seed 20260105", "# 3 boards of 3x3, 31 moves"] {
            assert!(!holds_a_board(line.as_bytes()), "{line}");
        }
    }
}
