//! Moves that a reply speaks of, but does not give as its answer.

/// Words after some moves that reject them.
const REJECTIONS: [&str; 7] = [
    "would not",
    "wouldn't",
    "does not",
    "doesn't",
    "won't",
    "fails",
    "is illegal",
];

/// Words before some moves that make them a legend, or a list of choices.
const LISTINGS: [&str; 7] = [
    " mean ",
    " stand for ",
    " denote ",
    "possible moves",
    "legal moves",
    "available moves",
    "allowed moves",
];

/// Whether the moves that end at `end`, in a text in lower case, are only mentioned.
pub fn is_only_mentioned(text: &str, end: usize) -> bool {
    /// How far back a sentence is taken to reach.
    const REACH: usize = 80;
    let after = text[end..].trim_start_matches([' ', '*', '`', '"']);
    let mut before =
        text.as_bytes()[end.saturating_sub(REACH)..end].rsplit(|it| b".!?\n".contains(it));
    let sentence = String::from_utf8_lossy(before.next().unwrap_or_default());
    REJECTIONS.iter().any(|words| after.starts_with(words))
        || LISTINGS.iter().any(|words| sentence.contains(words))
}

/// Whether a label after this text lists choices, as `possible moves:` does.
pub fn leads_to_choices(before: &str) -> bool {
    let mut starts = LISTINGS.iter().filter_map(|it| it.strip_suffix(" moves"));
    starts.any(|start| before.ends_with(start))
}
