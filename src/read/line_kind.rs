//! What a line looks like, before any layout is known.

use crate::board::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// Nothing but spaces and delimiters.
    Blank,
    /// A comment, a ruled line, a Markdown fence, or a footer that pandas prints.
    Aside,
    /// Mostly tiles, in this many words.
    Tiles(usize),
    Prose,
}

/// A line that announces what follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Announcement {
    /// A count of boards, or a side.
    Number(usize),
    Shape(Shape),
}

fn is_filler(character: char) -> bool {
    character.is_whitespace() || ",;|\"\u{feff}\u{200b}\u{1a}，、│┃║".contains(character)
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|character| is_filler(character) || "/[](){}'".contains(character))
        .filter(|word| !word.is_empty())
}

fn as_text(line: &[u8]) -> &str {
    line.utf8_chunks().next().map_or("", |piece| piece.valid())
}

/// The line up to a `#` that starts a comment.
#[inline]
pub fn without_comment(line: &[u8]) -> &[u8] {
    &line[..memchr::memchr(b'#', line).unwrap_or(line.len())]
}

/// Whether a line holds nothing that could be data: it is `Blank` or an `Aside`.
#[inline]
pub fn is_empty(line: &[u8]) -> bool {
    !line.first().is_some_and(u8::is_ascii_digit) && emptiness(as_text(line)).is_some()
}

fn emptiness(line: &str) -> Option<LineKind> {
    let content = line.trim_start_matches(is_filler);
    let is_ruling = |character| {
        is_filler(character) || "-=+:".contains(character) || ('─'..='╿').contains(&character)
    };
    // A spreadsheet puts quotes round a comment that has a comma. Error values such as #N/A are data.
    let unindented = line.trim_start_matches([' ', '\u{feff}']);
    let is_comment = (unindented.trim_start().starts_with('#') || unindented.starts_with("\"# "))
        && !["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!"]
            .iter()
            .any(|error| content.starts_with(error));
    let is_footer = line.starts_with('[') && line.ends_with(" columns]")
        || ["dtype: ", "Name: ", "Length: "]
            .iter()
            .any(|start| line.starts_with(start))
            && line.contains("dtype: ");
    match content {
        "" => Some(LineKind::Blank),
        _ => (is_comment || is_footer || line.starts_with("```") || content.chars().all(is_ruling))
            .then_some(LineKind::Aside),
    }
}

pub fn classify(line: &[u8]) -> LineKind {
    if let Some(kind) = emptiness(as_text(line)) {
        return kind;
    }
    let (mut count, mut tiles, mut others) = (0, 0, 0);
    for word in words(as_text(without_comment(line))) {
        count += 1;
        match tiles_in(word) {
            0 => others += 1,
            found => tiles += found,
        }
    }
    if tiles > others {
        LineKind::Tiles(count)
    } else {
        LineKind::Prose
    }
}

/// About how many tiles a word spells, allowing for a slip of the finger in a long one.
fn tiles_in(word: &str) -> usize {
    let digits = word
        .chars()
        .filter(|character| character.is_numeric())
        .count();
    let is_number = digits > 0 && (digits == word.chars().count() || word.parse::<f64>().is_ok());
    match word {
        "x" | "X" | "_" | "__" | "." | "*" => 1,
        _ if digits >= 7
            && !word.contains(['-', ':', '.'])
            && word.replace('_', "").len() <= digits + 2 =>
        {
            digits
        }
        _ => usize::from(
            is_number || digits >= 2 && word.len() == digits + 1 && word.contains(['x', 'X', '_']),
        ),
    }
}

/// Reads `3`, `3 4` or `3x4`.
pub fn announcement(line: &[u8]) -> Option<Announcement> {
    let line = as_text(without_comment(line));
    let is_plain = |word: &str| word.len() <= 8 && word.bytes().all(|byte| byte.is_ascii_digit());
    let mut numbers = (line.split(|character| is_filler(character) || "xX×".contains(character)))
        .filter(|word| !word.is_empty())
        .map(|word| word.parse().ok().filter(|_| is_plain(word)));
    match (numbers.next()??, numbers.next(), numbers.next()) {
        (number, None, _) => Some(Announcement::Number(number)),
        (rows, Some(cols), None) => Shape::new(rows, cols?).ok().map(Announcement::Shape),
        _ => None,
    }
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
        ] {
            assert!(
                matches!(classify(line.as_bytes()), LineKind::Tiles(_)),
                "{line}"
            );
        }
        for line in [
            "Board 1",
            "Exported 2026-01-05 12:30",
            "Übung 3;;",
            "100 boards for week 3",
        ] {
            assert_eq!(classify(line.as_bytes()), LineKind::Prose, "{line}");
        }
    }
}
