//! Cuts text in lower case into words, each with its kind.

pub use super::vocabulary::Kind;
use super::vocabulary::{Kind::*, kind_between, kind_of};
use crate::board::Tile;

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub kind: Kind,
    pub text: &'a str,
}

impl Word<'_> {
    pub const fn of(kind: Kind) -> Self {
        Self { kind, text: "" }
    }

    pub fn ends_a_clause(&self) -> bool {
        matches!(self.kind, Mark(b',' | b':' | b'|' | b'(' | b')') | Turn) && self.text != "that"
    }
}

pub fn is_among(word: &str, list: &str) -> bool {
    list.contains(word) && list.split(' ').any(|known| known == word)
}

pub fn has(words: &[Word<'_>], kinds: &[Kind]) -> bool {
    words.iter().any(|word| kinds.contains(&word.kind))
}

pub fn says(words: &[Word<'_>], list: &str) -> bool {
    words.iter().any(|word| is_among(word.text, list))
}

/// The kind of the word at some place. Outside the words, it is that of a line's end.
pub fn kind_at(words: &[Word<'_>], at: usize) -> Kind {
    words.get(at).map_or(Mark(b'\n'), |word| word.kind)
}

/// The word or the mark that `text` starts with. `4l` is two words, and `i'd` is one.
fn first_word(text: &str) -> &str {
    let is_inner = |at: usize| text[at + 1..].starts_with(char::is_alphabetic);
    let goes_on = |&(at, next): &(usize, char)| match next {
        _ if text.as_bytes()[0].is_ascii_digit() => next.is_ascii_digit(),
        _ if !text.starts_with(char::is_alphabetic) => false,
        '\'' => is_inner(at),
        '.' => &text[..at] == "e" && is_inner(at),
        // Chinese and Japanese have no spaces.
        _ => next.is_alphanumeric() && next < '⺀',
    };
    let end = text.char_indices().skip(1).find(|it| !goes_on(it));
    end.map_or(text, |(at, _)| &text[..at])
}

/// The kind and the length of the markup or the mark that `text` starts with. Decoration is `Other`.
fn mark(text: &str, previous: Kind) -> (Kind, usize) {
    let (first, rest) = text.split_at(first_word(text).len());
    let name = first_word(rest.strip_prefix("``").unwrap_or(rest));
    let tag_end = rest.bytes().take(20).position(|it| it == b'>');
    let kind = match (first, tag_end) {
        ("\\", _) if name == "to" => return (Mark(b':'), 3),
        ("\\", _) if rest.starts_with(char::is_alphabetic) => {
            return (kind_of(name), 1 + name.len());
        }
        ("<", Some(end)) if !rest[..end].contains([' ', ',']) => {
            let kind = match kind_of(rest[..end].trim_start_matches("final_")) {
                Answer | Label | Moves => Answer,
                _ if name == "/" && end > 2 || name == "br" => Mark(b'\n'),
                _ => Other,
            };
            return (kind, end + 2);
        }
        ("`", _) if rest.starts_with("``") => {
            let is_a_language = is_among(name, "text txt json plaintext python");
            return (Mark(b'`'), 3 + usize::from(is_a_language) * name.len());
        }
        (".", _) if rest.starts_with("..") => return (More, 3),
        ("_", _)
            if !rest.starts_with(|it: char| it.is_alphanumeric() || it == '_')
                && !previous.is_move() =>
        {
            Number(0)
        }
        ("-" | "=", Some(0)) => Mark(b':'),
        ("=", _) if previous.is_move() => Choice,
        ("-" | "*" | "•", _) if name == " " && previous == Mark(b'\n') => Mark(b'-'),
        ("-", _) if name == " " => Mark(b':'),
        // A list goes on in the next line.
        ("\n", _) if previous == Mark(b',') => Other,
        ("|" | "(" | ")" | "?" | "\n", _) => Mark(text.as_bytes()[0]),
        _ => kind_of(first),
    };
    (kind, first.len())
}

/// Whether a number between these two words and this text numbers an item of a list.
fn is_ordinal([earlier, previous]: [Word<'_>; 2], is_in_turn: bool, after: &str) -> bool {
    let is_closed = after.starts_with(['.', ')', ':']) && after[1..].starts_with([' ', '*', '\n']);
    let is_a_word = |it: char| it.is_alphabetic() && it != 'x' || "↑←→↓".contains(it);
    let starts_a_line = earlier.kind == Mark(b'\n');
    match previous.kind {
        _ if previous.text == "step" => true,
        _ if previous.text == "move" => {
            after.starts_with(':')
                || is_in_turn && starts_a_line && after.starts_with(['-', '—', '–', '('])
        }
        Mark(b'\n' | b'-') => is_closed,
        Mark(b'(') => is_closed && is_in_turn && matches!(earlier.kind, Mark(_)),
        Mark(b'|') => starts_a_line && after.lines().take(1).any(|row| row.contains(is_a_word)),
        kind => is_closed && is_in_turn && (matches!(kind, Mark(_)) || kind.is_move()),
    }
}

/// Appends the words of a text.
pub fn add_words<'a>(mut rest: &'a str, words: &mut Vec<Word<'a>>) {
    let mut last_ordinal = 0;
    while !rest.is_empty() {
        let back = |count| words.get(words.len().wrapping_sub(count)).copied();
        let [earlier, previous] = [2, 1].map(|it| back(it).unwrap_or(Word::of(Mark(b'\n'))));
        if !rest.starts_with(char::is_alphanumeric) {
            let is_minus_one = rest.starts_with("-1")
                && first_word(&rest[1..]) == "1"
                && matches!(previous.kind, Mark(b':' | b'\n') | Link);
            let (kind, length) = match is_minus_one {
                true => (Other, 2),
                false => mark(rest, previous.kind),
            };
            let text;
            (text, rest) = rest.split_at(length);
            words.extend((kind != Other || is_minus_one).then_some(Word { kind, text }));
            words.extend((kind == Answer).then_some(Word::of(Mark(b':'))));
            continue;
        }
        let mut text = first_word(rest);
        rest = &rest[text.len()..];
        let after = rest.trim_start_matches([' ', '*']);
        let next = first_word(after);
        let beyond = first_word(after[next.len()..].trim_start_matches([' ', '*']));
        let kind = kind_between(previous.text, text, next);
        let count = match text {
            "two" => Some(2),
            "three" => Some(3),
            "four" => Some(4),
            digits => digits.parse().ok(),
        };
        let is_in_turn = |number| match number {
            1 => is_among(previous.text, ": ( move"),
            _ => number == last_ordinal + 1,
        };
        let governor = match previous.text {
            "the" => earlier,
            _ => previous,
        };
        let kind = match (kind, count) {
            (_, Some(count)) if previous.kind == Times(0) => {
                words.pop();
                Times(count)
            }
            (_, Some(count)) if is_among(next, "time times steps spaces cells squares") => {
                (text, rest) = after.split_at(next.len());
                Times(count)
            }
            (Number(number), Some(_))
                if is_ordinal([earlier, previous], is_in_turn(number), after) =>
            {
                let is_named = words
                    .pop_if(|it| is_among(it.text, "step move ("))
                    .is_some();
                last_ordinal = number.min(Tile::MAX - 1);
                rest = after.strip_prefix(['.', ')', ':', '|']).unwrap_or(rest);
                // "After step 2" only speaks of an item.
                let is_cited =
                    is_named && !matches!(earlier.kind, Mark(_)) && !earlier.kind.is_move();
                if is_cited { Hedge } else { Ordinal(number) }
            }
            (Number(0), None) if previous.kind.is_move() => Times(0),
            // "3 moves" is a length, unless it goes on as "3 moves left" does.
            (Number(_), _)
                if next == "moves"
                    && previous.kind != Piece
                    && !kind_of(beyond).is_move()
                    && !is_among(beyond, "to into") =>
            {
                Other
            }
            (Direction(_), _) if is_among(previous.text, "the its") && earlier.text != "to" => {
                Other
            }
            (Direction(_), _)
                if previous.kind == Link
                    && earlier.kind != Verb
                    && next == "."
                    && is_among(text, "right left") =>
            {
                Other
            }
            (Other, _) if text == "after" && kind_of(next).is_move() => Hedge,
            // In "into the blank" it is not what moves.
            (Blank, _)
                if is_among(governor.text, "into to with and")
                    && !matches!(kind_of(next), Verb | Moves) =>
            {
                Filler
            }
            _ => kind,
        };
        words.push(Word { kind, text });
    }
}

/// Makes one word of each board with at least so many `cells`, and returns the boards.
pub fn take_boards(words: &mut Vec<Word<'_>>, cells: usize) -> Vec<Vec<Tile>> {
    let (mut boards, mut kept, mut at) = (Vec::new(), 0, 0);
    while let Some(&word) = words.get(at) {
        words[kept] = word;
        if let Some((tiles, length)) = board_at_start(&words[at..]).filter(|it| it.0.len() >= cells)
        {
            boards.push(tiles);
            (words[kept].kind, at) = (Board, at + length - 1);
            // An arrow from one board to the next only joins them.
            let before = words[..kept].iter_mut().rev();
            let mut before = before.filter(|it| !matches!(it.kind, Mark(_)));
            if let Some(arrow @ Word { kind: Arrow(_), .. }) = before.next()
                && before.next().is_some_and(|it| it.kind == Board)
            {
                arrow.kind = Filler;
            }
        }
        (kept, at) = (kept + 1, at + 1);
    }
    words.truncate(kept);
    boards
}

/// The tiles of the largest board that the words start with, and how many words it takes.
fn board_at_start(words: &[Word<'_>]) -> Option<(Vec<Tile>, usize)> {
    const MOST_CELLS: usize = 256;
    let (mut tiles, mut largest, mut found) = (Vec::new(), 0, None);
    for (length, word) in (1..=4 * MOST_CELLS).zip(words) {
        match word.kind {
            Number(tile) if tiles.len() < MOST_CELLS && !tiles.contains(&tile) => {
                tiles.push(tile);
                largest = largest.max(usize::from(tile));
                if tiles.len() == largest + 1 {
                    found = Some((tiles.len(), length));
                }
            }
            Mark(b',' | b'|' | b'\n' | b'(' | b')') if length > 1 => {}
            _ => break,
        }
    }
    found.map(|(cells, length)| (tiles[..cells].to_vec(), length))
}
