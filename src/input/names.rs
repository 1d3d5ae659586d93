//! What a name says of the field that it stands for, be it a header, a member or a label.

use super::{
    line_kind::{is_meant_as_board, prefix},
    options::ReadOptions,
};
use crate::board::Goal;

/// Words that mark the board, the surest first.
const BOARD_WORDS: &[&str] = &[
    "board",
    "start",
    "starting",
    "initial",
    "init",
    "scramble",
    "scrambled",
    "puzzle",
    "state",
    "tiles",
    "position",
    "grid",
    "input",
];

/// Names that mean the board even if no value under them is one.
const SURE_BOARD_NAMES: &[&str] = &["board", "puzzle", "state", "start", "tiles"];

/// Words that mark the goal. The first two mean nothing else.
const GOAL_WORDS: &[&str] = &[
    "goal", "target", "desired", "end", "final", "solved", "ending",
];

/// Words that may stand beside those in a label, as in `the goal configuration is`.
const FILLER_WORDS: &[&str] = &[
    "the",
    "to",
    "is",
    "of",
    "for",
    "each",
    "tile",
    "positions",
    "config",
    "configuration",
    "layout",
    "arrangement",
    "matrix",
    "node",
    "given",
];

/// A name in lower case, split at anything but letters, and before capitals as in `goalState`.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (character, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        spaced.extend((character.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.extend(character.to_lowercase());
    }
    let is_known = |word: &str| is_in(BOARD_WORDS, word) || is_in(GOAL_WORDS, word);
    let mut words = Vec::new();
    for word in spaced.split(|character: char| !character.is_alphabetic()) {
        // `goalstate` is two words, and `boards` is as good as `board`.
        let stem = ["state", "board", "s"]
            .iter()
            .find_map(|ending| word.strip_suffix(ending).filter(|stem| is_known(stem)));
        match stem.unwrap_or(word) {
            "" => {}
            word => words.push(word.to_owned()),
        }
    }
    words
}

fn is_in(list: &[&str], word: &str) -> bool {
    list.contains(&word)
}

/// Whether a name is one of these, in any case.
pub fn is_any_of(list: &[&str], name: &str) -> bool {
    list.iter().any(|it| name.eq_ignore_ascii_case(it))
}

/// The words that mark the goal in one input.
#[derive(Clone, Copy, Debug)]
pub struct GoalWords(&'static [&'static str]);

impl GoalWords {
    pub const ALL: Self = Self(GOAL_WORDS);

    /// Beside an answer, a word such as `final` may as well mark the board on which it ended.
    pub fn of(options: &ReadOptions) -> Self {
        if options.has_answers {
            Self(&GOAL_WORDS[..3])
        } else {
            Self::ALL
        }
    }

    fn are_in(self, name: &str) -> bool {
        words(name).iter().any(|word| is_in(self.0, word))
    }

    /// Whether a field of this name is the goal, given that it holds boards.
    pub fn may_name(self, name: &str) -> bool {
        self.are_in(name) && !is_in_a_list(name)
    }

    /// Whether a field holds the goal. Under any name but `goal` its value must show that.
    pub fn states_a_goal(self, name: &str, value: &[u8]) -> bool {
        let is_named =
            || Self(&GOAL_WORDS[..2]).are_in(name) && Goal::named(prefix(value)).is_some();
        name.eq_ignore_ascii_case("goal")
            || self.may_name(name) && (is_meant_as_board(value) || is_named())
    }

    /// Whether a line of free text announces the goal. That takes more than for a column's name.
    pub fn is_label(self, label: &str) -> bool {
        const MOST_WORDS: usize = 4;
        let is_short = Self(&GOAL_WORDS[..2]).are_in(label) && words(label).len() <= MOST_WORDS;
        !Self(&["start", "starting", "initial", "init"]).are_in(label)
            && (is_short || self.are_in(label) && is_role(&label.replace(char::is_numeric, "")))
    }
}

/// Whether a name leads into a list, as `steps.0.end` does. No board or goal is looked for there.
pub fn is_in_a_list(name: &str) -> bool {
    name.split('.')
        .skip(1)
        .any(|step| step.parse::<usize>().is_ok())
}

/// How surely a field of this name is the board, given that it holds boards. Less is surer.
pub fn board_rank(name: &str) -> Option<(usize, usize)> {
    let words = words(name);
    let has = |known: &&str| words.iter().any(|word| word == known);
    let rank = BOARD_WORDS.iter().position(has)?;
    (!GoalWords::ALL.are_in(name)).then_some((rank, words.len()))
}

pub fn surely_means_board(name: &str) -> bool {
    is_any_of(SURE_BOARD_NAMES, name)
}

/// Whether a label only says which part a board plays, as `Initial state:` does and `Board 7` or
/// `Final exam` do not.
pub fn is_role(label: &str) -> bool {
    let words = words(label);
    let is_role_word = |word: &String| is_in(BOARD_WORDS, word) || is_in(GOAL_WORDS, word);
    words.iter().any(is_role_word)
        && (words.iter()).all(|word| is_role_word(word) || is_in(FILLER_WORDS, word))
        && !label.contains(char::is_numeric)
}

/// Whether the numbers under this name are a path, however much they look like a board.
pub fn means_path(name: &str) -> bool {
    const PATH_WORDS: &[&str] = &["moves", "path", "solution", "answer"];
    words(name).iter().any(|word| is_in(PATH_WORDS, word))
}

/// Whether a line says "positions for each tile", by which authors mean opposite things.
pub fn speaks_of_positions(line: &str) -> bool {
    let line = line.to_lowercase();
    let has_any = |phrases: &[&str]| phrases.iter().any(|phrase| line.contains(phrase));
    has_any(&["position", "location"]) && has_any(&["each tile", "every tile"])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_announces_the_goal_only_if_it_says_little_else() {
        for label in ["Goal", "TO TARGET:", "final state", "End 2:", "goalState"] {
            assert!(GoalWords::ALL.is_label(label), "{label}");
        }
        for label in ["Final exam", "Solved in 5 moves", "From start to goal"] {
            assert!(!GoalWords::ALL.is_label(label), "{label}");
        }
    }
}
