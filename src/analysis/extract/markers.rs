//! The marks by which a text says where its answer is.

use std::ops::Range;

use super::mentions::leads_to_choices;

/// Only so many of the last are looked at, which keeps the work linear in the text.
const MOST_MARKERS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `<answer>...</answer>`.
    Tag,
    /// `\boxed{...}`.
    Box,
    Fence,
    /// `Final answer:`.
    FinalLine,
    /// `Answer:`, `the answer is`.
    AnswerLine,
    /// `it should be`: what follows takes the place of an earlier answer.
    Correction,
    /// `Moves:`, `the solution is`. Reasoning says such things too.
    Hint,
}

#[derive(Clone, Debug)]
pub struct Marker {
    pub kind: Kind,
    pub start: usize,
    /// What it encloses, or for a line all the rest of the text.
    pub content: Range<usize>,
}

const TAGS: [(&str, &str); 4] = [
    ("<answer>", "</answer>"),
    ("<final_answer>", "</final_answer>"),
    ("<solution>", "</solution>"),
    ("<moves>", "</moves>"),
];

const LABELS: [(&str, Kind); 6] = [
    ("answer", Kind::AnswerLine),
    ("solution", Kind::Hint),
    ("moves", Kind::Hint),
    ("sequence", Kind::Hint),
    ("path", Kind::Hint),
    ("result", Kind::Hint),
];

const CORRECTIONS: [&str; 5] = [
    "should be",
    "i meant",
    "correction",
    "corrected",
    "actually",
];

/// The last markers of a text in lower case, the last first.
pub fn last_markers(text: &str) -> Vec<Marker> {
    let mut markers = Vec::new();
    let last_of = |word: &'static str| {
        let found = text.rmatch_indices(word).take(MOST_MARKERS);
        found.map(move |(start, _)| (start, start + word.len()))
    };
    let mut add = |kind, start, content| {
        markers.push(Marker {
            kind,
            start,
            content,
        })
    };
    if text.contains('<') {
        for (open, close) in TAGS {
            for (start, from) in last_of(open) {
                let length = text[from..].find(close).unwrap_or(text.len() - from);
                add(Kind::Tag, start, from..from + length);
            }
        }
    }
    if text.contains('\\') {
        for (start, from) in last_of("boxed{") {
            add(Kind::Box, start, from..from + within_braces(&text[from..]));
        }
    }
    for (start, content) in fences(text) {
        add(Kind::Fence, start, content);
    }
    for (label, kind) in LABELS.into_iter().filter(|(label, _)| text.contains(label)) {
        let labelled = text
            .rmatch_indices(label)
            .filter_map(|(start, _)| Some((start, after_label(text, start + label.len())?)));
        for (start, from) in labelled.take(MOST_MARKERS) {
            let before = text[..start].trim_end_matches([' ', '_']);
            let kind = match () {
                _ if leads_to_choices(before) => continue,
                _ if before.ends_with("final") => Kind::FinalLine,
                _ if before.ends_with("correct") => Kind::Correction,
                _ => kind,
            };
            add(kind, start, from..text.len());
        }
    }
    for cue in CORRECTIONS.into_iter().filter(|cue| text.contains(cue)) {
        last_of(cue).for_each(|(start, from)| add(Kind::Correction, start, from..text.len()));
    }
    markers.sort_by_key(|marker| std::cmp::Reverse(marker.start));
    markers
}

/// Where the content starts, if the word that ends at `end` is a label: `**Answer:**`, `answer is`.
fn after_label(text: &str, end: usize) -> Option<usize> {
    let rest = text[end..].trim_start_matches([' ', '*', '_', '"', '\'']);
    let starts_its_line = || {
        text.as_bytes()[..end]
            .iter()
            .rev()
            .take(24)
            .any(|&byte| byte == b'\n')
            || end < 24
    };
    let is_heading = rest.starts_with('\n') && starts_its_line();
    let marks = [":", "：", "=", "is ", "is:", "are ", "are:", "would be"];
    let content = marks.into_iter().find_map(|mark| rest.strip_prefix(mark));
    content
        .or(is_heading.then_some(rest))
        .map(|content| text.len() - content.len())
}

fn within_braces(text: &str) -> usize {
    let mut depth = 1;
    let closes = |byte| {
        depth += i64::from(byte == b'{') - i64::from(byte == b'}');
        depth == 0
    };
    text.bytes().position(closes).unwrap_or(text.len())
}

/// Each of the last fenced blocks: where it starts, and its content without a language's name.
fn fences(text: &str) -> Vec<(usize, Range<usize>)> {
    const LANGUAGES: [&str; 7] = [
        "text",
        "plaintext",
        "txt",
        "json",
        "python",
        "answer",
        "markdown",
    ];
    let marks: Vec<usize> = text.match_indices("```").map(|(at, _)| at).collect();
    let block = |pair: &[usize]| {
        let (from, end) = (pair[0] + 3, pair.get(1).copied().unwrap_or(text.len()));
        let first_line = text[from..end].split('\n').next().unwrap_or_default();
        let name = if LANGUAGES.contains(&first_line.trim()) {
            first_line.len()
        } else {
            0
        };
        (pair[0], from + name..end)
    };
    marks
        .chunks(2)
        .rev()
        .take(MOST_MARKERS)
        .map(block)
        .collect()
}
