//! Answers that give no moves: that there is no path, or that none is needed.

/// What a sentence claims.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Unsolvable,
    AlreadySolved,
}

const PHRASES: [(&str, Claim); 12] = [
    ("unsolvable", Claim::Unsolvable),
    ("no solution", Claim::Unsolvable),
    ("not solvable", Claim::Unsolvable),
    ("n't solvable", Claim::Unsolvable),
    ("impossible", Claim::Unsolvable),
    ("cannot be solved", Claim::Unsolvable),
    ("can't be solved", Claim::Unsolvable),
    ("no sequence of moves", Claim::Unsolvable),
    ("not have a solution", Claim::Unsolvable),
    ("already solved", Claim::AlreadySolved),
    ("already in the goal", Claim::AlreadySolved),
    ("no moves", Claim::AlreadySolved),
];

/// Words by which a sentence only wonders, denies, or speaks of something else.
const HEDGES: [&str; 10] = [
    "if ",
    "whether",
    "unless",
    "would",
    "might",
    "not unsolvable",
    "not impossible",
    "half of",
    "for me",
    "move is",
];

/// The last claim in a text in lower case, and where it stands.
pub fn last_claim(text: &str) -> Option<(usize, Claim)> {
    /// How far a sentence is taken to reach to either side.
    const REACH: usize = 200;
    const MOST_TRIED: usize = 8;
    let is_plain = |&at: &usize| {
        let bytes = text.as_bytes();
        let is_end = |byte: &u8| b".!?\n".contains(byte);
        let before = bytes[..at]
            .iter()
            .rev()
            .take(REACH)
            .take_while(|it| !is_end(it))
            .count();
        let after = bytes[at..]
            .iter()
            .take(REACH)
            .take_while(|it| !is_end(it))
            .count();
        let sentence = String::from_utf8_lossy(&bytes[at - before..at + after]);
        bytes.get(at + after) != Some(&b'?') && !HEDGES.iter().any(|hedge| sentence.contains(hedge))
    };
    let last = |(phrase, claim): (&str, Claim)| {
        let mut places = text
            .rmatch_indices(phrase)
            .map(|(at, _)| at)
            .take(MOST_TRIED);
        Some((places.find(is_plain)?, claim))
    };
    let used = PHRASES
        .into_iter()
        .filter(|(phrase, _)| text.contains(phrase));
    used.filter_map(last).max_by_key(|(at, _)| *at)
}
