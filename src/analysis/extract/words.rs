//! Cuts prose into the few kinds of words that matter to an answer.

use crate::board::Move;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word<'a> {
    /// `left`, `upwards`, `R`.
    Direction(Move),
    /// `→`, `\rightarrow`: a move, or a mere separator among other moves.
    Arrow(Move),
    /// `RDR`, `u2l`.
    Letters(&'a str),
    Number(u32),
    /// `2.` or `2)` before an item of a list.
    Ordinal,
    /// `twice`, `x2`, `3 times`.
    Times(u32),
    Blank,
    Tile,
    /// A word that may stand between moves: `then`, `slide`.
    Filler,
    Or,
    /// A comma or a full stop, after which a number belongs to no move.
    Pause,
    LineEnd,
    Open,
    Close,
    Other(&'a str),
}

const FILLERS: &[&str] = &[
    "then", "and", "finally", "lastly", "next", "first", "now", "again", "once", "more",
    "followed", "by", "move", "slide", "push", "shift", "go", "swap", "with", "step", "the", "to",
    "it", "space", "text", "textbf", "texttt", "mathrm", "mathbf", "quad", "implies",
];

const DIRECTIONS: [(&str, Move); 4] = [
    ("up", Move::Up),
    ("left", Move::Left),
    ("right", Move::Right),
    ("down", Move::Down),
];

fn arrow(mark: char) -> Option<Move> {
    match mark {
        '↑' | '⬆' | '⇧' => Some(Move::Up),
        '←' | '⬅' | '⇦' => Some(Move::Left),
        '→' | '➡' | '⇨' | '⟶' => Some(Move::Right),
        '↓' | '⬇' | '⇩' => Some(Move::Down),
        _ => None,
    }
}

/// Each word, with where it ends.
pub fn words(text: &str) -> impl Iterator<Item = (Word<'_>, usize)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = &text[at..];
            let first = rest.chars().next()?;
            let (word, length) = match first {
                _ if first.is_alphanumeric() => spelt_word(rest),
                '\\' => command(rest),
                _ => (mark(first), first.len_utf8()),
            };
            at += length;
            if let Some(word) = word {
                return Some((word, at));
            }
        }
    })
}

fn mark(mark: char) -> Option<Word<'static>> {
    match mark {
        '\n' => Some(Word::LineEnd),
        ',' | ';' | '.' | '!' | '|' => Some(Word::Pause),
        '(' => Some(Word::Open),
        ')' => Some(Word::Close),
        _ => arrow(mark).map(Word::Arrow),
    }
}

/// A command of LaTeX, or an escaped line break.
fn command(text: &str) -> (Option<Word<'_>>, usize) {
    let letters = text[1..]
        .bytes()
        .take_while(u8::is_ascii_alphabetic)
        .count();
    let name = text[1..=letters].to_ascii_lowercase();
    let name = name.trim_start_matches("long");
    let arrow = DIRECTIONS
        .iter()
        .find(|(start, _)| name.strip_prefix(start) == Some("arrow"));
    (arrow.map(|&(_, step)| Word::Arrow(step)), 1 + letters)
}

fn spelt_word(text: &str) -> (Option<Word<'_>>, usize) {
    let end_from = |from: usize| {
        let length = text[from..].find(|other: char| !other.is_alphanumeric());
        length.map_or(text.len(), |length| from + length)
    };
    let end = end_from(0);
    let (word, rest) = text.split_at(end);
    // The `d` of `I'd` is no move.
    if let Some(ending) = rest.strip_prefix(['\'', '’'])
        && ending.starts_with(char::is_alphabetic)
    {
        let end = end_from(text.len() - ending.len());
        return (Some(Word::Other(&text[..end])), end);
    }
    let Ok(number) = word.parse() else {
        return (Some(meaning(word)), end);
    };
    let is_followed_by = |word: &str| rest.trim_start_matches(' ').starts_with(word);
    if is_followed_by("time") {
        return (
            Some(Word::Times(number)),
            end_from(text.len() - rest.trim_start().len()),
        );
    }
    let word = match rest.as_bytes() {
        _ if ["move", "step"].into_iter().any(is_followed_by) => Word::Other(word),
        [b'.' | b')' | b':', b' ' | b'*', ..] => Word::Ordinal,
        _ => Word::Number(number),
    };
    (Some(word), end)
}

fn meaning(word: &str) -> Word<'_> {
    const LONGEST_KNOWN: usize = "rightwards".len();
    let is_one_of = |list: &[&str]| list.iter().any(|known| word.eq_ignore_ascii_case(known));
    if word.len() <= LONGEST_KNOWN {
        for (name, step) in DIRECTIONS {
            let (start, end) = word.split_at_checked(name.len()).unwrap_or_default();
            if start.eq_ignore_ascii_case(name) && ["", "ward", "wards"].contains(&end) {
                return Word::Direction(step);
            }
        }
        if let Some(Ok(count)) = word.strip_prefix(['x', 'X']).map(str::parse) {
            return Word::Times(count);
        }
    }
    let is_letter = |byte: u8| Move::from_letter(byte).is_some();
    let has_one_case = !word.contains(char::is_lowercase) || !word.contains(char::is_uppercase);
    match word.as_bytes() {
        &[letter] if is_letter(letter) => {
            Move::from_letter(letter).map_or(Word::Filler, Word::Direction)
        }
        [first, rest @ ..]
            if is_letter(*first)
                && rest
                    .iter()
                    .all(|&byte| is_letter(byte) || byte.is_ascii_digit())
                && has_one_case =>
        {
            Word::Letters(word)
        }
        _ if is_one_of(FILLERS) => Word::Filler,
        _ if is_one_of(&["blank", "empty", "gap", "hole", "zero"]) => Word::Blank,
        _ if is_one_of(&["tile", "tiles"]) => Word::Tile,
        _ if is_one_of(&["twice"]) => Word::Times(2),
        _ if is_one_of(&["or"]) => Word::Or,
        _ => Word::Other(word),
    }
}
