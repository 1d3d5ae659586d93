//! Cuts a line into labels and their values: `Start: 1 2 3 0    Goal: 1 2 0 3`.

use std::ops::Range;

use crate::input::{
    cursor::offset_in,
    limits::MOST_FIELDS,
    line_kind::{is_word, prefix},
    names::is_role,
};

/// The bytes of the longest label.
const LONGEST_LABEL: usize = 80;
const MOST_PAIRS: usize = 64;

/// Places in the line.
struct Pair {
    label: Range<usize>,
    value: Range<usize>,
}

/// Whether a line has a label. Most rows of tiles show by their bytes that they have none.
pub fn are_in(line: &[u8]) -> bool {
    prefix(line).bytes().any(|byte| byte > b'9') && !pairs(prefix(line)).is_empty()
}

/// Each label with its value. There are none if the line has no label at its start and no arrow.
/// One arrow leads to a value that is labelled `goal`, unless it has a label of its own.
pub fn pairs(line: &str) -> Vec<(&str, &str)> {
    let Some((before, after)) = round_an_arrow(line) else {
        return labelled(line);
    };
    let side = |text, label| match labelled(text) {
        pairs if pairs.is_empty() => vec![(label, str::trim(text))],
        pairs => pairs,
    };
    [side(before, ""), side(after, "goal")].concat()
}

fn round_an_arrow(line: &str) -> Option<(&str, &str)> {
    const ARROWS: [&str; 7] = ["-->", "==>", "->", "=>", "→", "⇒", "⟶"];
    if line.is_ascii() && !line.contains('>') {
        return None;
    }
    let arrow = ARROWS.into_iter().find(|arrow| line.contains(arrow))?;
    let (before, after) = line.split_once(arrow)?;
    // Arrows may also part the tiles, or the steps of a path.
    (!after.contains(arrow) && before.matches(char::is_numeric).nth(2).is_some())
        .then_some((before, after))
}

fn labelled(line: &str) -> Vec<(&str, &str)> {
    let mut pairs = marked_pairs(line);
    if pairs.is_empty() {
        pairs = unmarked_pairs(line);
    }

    let trimmed = |Pair { label, value }| {
        let label = line[label].trim_start_matches(|mark: char| !mark.is_alphanumeric());
        [label, &line[value]]
            .map(|it| it.trim_matches(is_gap))
            .into()
    };
    pairs.into_iter().map(trimmed).collect()
}

fn place_of(line: &str, part: &str) -> Range<usize> {
    let start = offset_in(line.as_bytes(), part.as_bytes());
    start..start + part.len()
}

fn is_gap(mark: char) -> bool {
    mark.is_whitespace() || ",;|\"".contains(mark)
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(is_gap).filter(|word| !word.is_empty())
}

/// Labels that end in a colon or an equals sign.
fn marked_pairs(line: &str) -> Vec<Pair> {
    let mut pairs: Vec<Pair> = Vec::new();
    let mut after_mark = 0;
    for (at, mark) in line.match_indices([':', '：', '=']).take(MOST_PAIRS) {
        let between = &line[after_mark..at];
        let start = match pairs.last_mut() {
            None if at > LONGEST_LABEL || !may_be_first_label(between) => break,
            None => 0,
            Some(last) => match label_start(between) {
                None => continue,
                // In `Goal: tiles = ...` the two are one label.
                Some(0) => pairs.pop().map_or(0, |last| last.label.start),
                Some(start) => {
                    last.value.end = after_mark + start;
                    last.value.end
                }
            },
        };
        after_mark = at + mark.len();
        pairs.push(Pair {
            label: start..at,
            value: after_mark..line.len(),
        });
    }
    pairs
}

fn may_be_first_label(text: &str) -> bool {
    let first = text.trim_start_matches(|mark: char| !mark.is_alphanumeric());
    // In `x:1:2` the first is the blank.
    first.starts_with(char::is_alphabetic)
        && !first.eq_ignore_ascii_case("x")
        && !text.replace("[]", "").contains(['[', '{'])
}

/// Where a label starts in the text between two marks, after the value of the label before.
fn label_start(between: &str) -> Option<usize> {
    let start_of = |word| place_of(between, word).start;
    let is_name = |word: &&str| word.starts_with(char::is_alphabetic) && !word.contains([']', ')']);
    let last = words(between).next_back().filter(is_name)?;
    let is_label_word = |word: &&str| *word == last || is_word(word);
    let run = words(between).rev().take_while(is_label_word).last()?;
    if words(between).next().map(start_of) != Some(start_of(run)) {
        return Some(start_of(run));
    }
    // All of it is words, so only a wider gap or the last space can tell value from label.
    let gaps = ["  ", "\t", ",", ";"].iter();
    let gap = gaps.filter_map(|gap| between.trim_end().rfind(gap)).max();
    match gap.filter(|&gap| gap > start_of(run)) {
        Some(gap) => Some(gap),
        None if start_of(last) == start_of(run) || is_role(between) => Some(0),
        None => Some(start_of(last)),
    }
}

/// Labels with no mark, if they name roles: `start 1 2 3 0 goal 1 2 0 3`.
fn unmarked_pairs(line: &str) -> Vec<Pair> {
    let mut pairs: Vec<Pair> = Vec::new();
    let mut is_in_label = false;
    for word in words(line).take(MOST_FIELDS) {
        let place = place_of(line, word);
        let is_full = pairs.len() == MOST_PAIRS;
        match pairs.last_mut() {
            Some(last) if is_word(word) && is_in_label => last.label.end = place.end,
            _ if is_word(word) && is_full => return Vec::new(),
            _ if is_word(word) => pairs.push(Pair {
                label: place.clone(),
                value: place.end..place.end,
            }),
            Some(last) if is_in_label => last.value = place,
            Some(last) => last.value.end = place.end,
            None => break,
        }
        is_in_label = is_word(word);
    }
    // `Board 12` is a heading.
    let is_sound =
        |pair: &Pair| is_role(&line[pair.label.clone()]) && pair.value.len() >= "1 2 3".len();
    if !pairs.iter().all(is_sound) {
        pairs.clear();
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_ends_where_the_next_label_starts() {
        for (line, wanted) in [
            (
                "Start: 1 2 3 0 -> Goal state: 1 2 0 3",
                "Start=1 2 3 0|Goal state=1 2 0 3",
            ),
            (
                "name: Ann Lee, time: 12:30 n=3",
                "name=Ann Lee|time=12:30|n=3",
            ),
            ("Given: tiles = [[1,2],[3,0]]", "Given: tiles=[[1,2],[3,0]]"),
            ("start 1 2 3 0 goal 1 2 0 3", "start=1 2 3 0|goal=1 2 0 3"),
            ("easy: 1230 => 1203", "easy=1230|goal=1203"),
            ("Board 12", ""),
            ("1: 1 2 3 0", ""),
        ] {
            let spelt = |(label, value)| format!("{label}={value}");
            let found: Vec<String> = pairs(line).into_iter().map(spelt).collect();
            assert_eq!(found.join("|"), wanted);
        }
    }
}
