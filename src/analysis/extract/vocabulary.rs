//! The English words that bear on an answer, by kind.

use std::{iter::repeat, sync::LazyLock};

use rustc_hash::FxHashMap;

use self::Kind::*;
use crate::board::{Move, Tile};

/// [`WORDS`] shows the kinds that have no comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `left`, `upwards`.
    Direction(Move),
    /// `r`, `rdr`, `u2l`.
    Letters,
    Arrow(Move),
    Number(Tile),
    /// `2.` or `step 2` before an item of a list.
    Ordinal(Tile),
    /// `twice`, `x2`, `3 times`. It is 0 while the count is still to come.
    Times(Tile),
    /// The part of the reply with this index.
    Enclosed(u32),
    /// All the tiles of a board.
    Board,
    /// One of `,|:().?` or a line feed, for itself and the marks like it. `-` is a bullet, and a
    /// backtick a fence.
    Mark(u8),
    Blank,
    Piece,
    Verb,
    Moves,
    Swap,
    Filler,
    Then,
    Or,
    More,
    Label,
    Answer,
    Final,
    Link,
    Convention,
    Not,
    Fails,
    Doubt,
    If,
    Hedge,
    Choice,
    Compare,
    Turn,
    Other,
}

/// `a|b>c` is the word `c` after `a` or `b`, and `a<b` is the word `a` before `b`.
const WORDS: &[(Kind, &str)] = &[
    (Direction(Move::Up), "up upward upwards"),
    (Direction(Move::Left), "left leftward leftwards"),
    (Direction(Move::Right), "right rightward rightwards"),
    (Direction(Move::Down), "down downward downwards"),
    (Arrow(Move::Up), "↑ ⬆ ⇧ uparrow"),
    (Arrow(Move::Left), "← ⬅ ⇦ leftarrow"),
    (Arrow(Move::Right), "→ ➡ ⇨ ⟶ ⇒ rightarrow longrightarrow"),
    (Arrow(Move::Down), "↓ ⬇ ⇩ downarrow"),
    (Number(0), "x □ ·"),
    (Times(0), "× ^ times"),
    (Times(2), "twice"),
    (Times(3), "thrice"),
    (Mark(b':'), ": ： — –"),
    (Mark(b','), ", ; ， 、"),
    (Mark(b'.'), ". ! 。"),
    (Blank, "blank blank's empty gap hole space"),
    (Piece, "tile tiles tile's piece pieces"),
    (Verb, "move moved moving go goes going action"),
    (Verb, "slide slides slid sliding push pushes shift shifts"),
    (Moves, "moves movements"),
    (Swap, "swap swaps swapped swapping exchange switch"),
    (Filler, "the to it its with by and into first now again"),
    (Filler, "once one just simply should will we i you"),
    (Filler, "blank|empty>tile|space|square|cell|spot|slot"),
    (Filler, "after>that solution|sequence|moves|answer>would"),
    (Then, "then next finally lastly afterwards followed"),
    (Then, "second third after<that"),
    (Or, "or either"),
    (More, "… etc repeat repeated repeating ldots dots cdots"),
    (Label, "solution sequence path route steps actions output"),
    (Answer, "answer"),
    (Final, "final full complete entire overall"),
    (Final, "correct corrected revised"),
    (Link, "= is are be"),
    (Convention, "direction directions notation convention terms"),
    (Convention, "perspective refer refers describe describes"),
    (Convention, "describing motion"),
    (Not, "not no never cannot neither nor none avoid instead<of"),
    (Fails, "wrong incorrect mistake error oops illegal invalid"),
    (Fails, "fail fails failed stuck nowhere useless worse"),
    (Fails, "unable scratch disregard ignore retract ❌ ✗"),
    (Fails, "give|giving|gave|messed>up no<."),
    (Doubt, "wait actually hmm hm however instead correction"),
    (Doubt, "recheck redo reconsider sorry try<again no<,|:"),
    (Doubt, "forgot missed miscounted edit i>mean one>more"),
    (If, "if whether unless suppose"),
    (Hedge, "would could might may maybe perhaps need needs must"),
    (Hedge, "try tried trying attempt idea consider option"),
    (Hedge, "start begin begins partial far remaining rest last"),
    (Hedge, "continue continuing first<few|two|three|moves"),
    (Hedge, "alternatively alternative another earlier previous"),
    (Hedge, "was reverse reversed scramble scrambled undo"),
    (Hedge, "after<move|moves|moving|step|these"),
    (Choice, "choose pick options choices allowed available"),
    (Choice, "example e.g format legend"),
    (Choice, "mean means denote denotes"),
    (Choice, "legal|valid|possible<move|moves|directions|actions"),
    (Choice, "can<move|go|slide"),
    (Compare, "shorter fewer less faster better other yet"),
    (Compare, "optimal shortest minimal unique"),
    (Turn, "so but because since therefore thus hence"),
    (Turn, "which that though although"),
    (Other, "top|bottom|upper|lower|middle|that's|all>left|right"),
    (Other, "left|right<of|corner|column|side|edge|hand|place"),
    (Other, "right<now|away|there end|ends|line|set>up"),
    (Other, "wrong<place|places|position|positions|order"),
    (Other, "best>attempt|try"),
    (Other, "requested|required|specified|desired>format"),
];

/// What a word is between these neighbours, which may be empty.
pub fn kind_between(before: &str, word: &str, after: &str) -> Kind {
    static KINDS: LazyLock<FxHashMap<[&str; 3], Kind>> = LazyLock::new(|| {
        let mut kinds = FxHashMap::default();
        for &(kind, list) in WORDS {
            for entry in list.split(' ') {
                let (before, rest) = entry.split_once('>').unwrap_or(("", entry));
                let (words, after) = rest.split_once('<').unwrap_or((rest, ""));
                for (before, word) in before
                    .split('|')
                    .flat_map(|it| repeat(it).zip(words.split('|')))
                {
                    kinds.extend(after.split('|').map(|after| ([before, word, after], kind)));
                }
            }
        }
        kinds
    });
    let before = if before.is_empty() { "\n" } else { before };
    let keys = [[before, word, ""], ["", word, after], ["", word, ""]];
    let listed = keys.iter().find_map(|key| KINDS.get(key).copied());
    listed.unwrap_or_else(|| kind_by_spelling(word))
}

fn kind_by_spelling(word: &str) -> Kind {
    let is_letter = |byte| Move::from_letter(byte).is_some();
    let is_spelt = |byte: u8| is_letter(byte) || byte.is_ascii_digit();
    match word.as_bytes() {
        [first, ..] if is_letter(*first) && word.bytes().all(is_spelt) => Letters,
        _ if word.ends_with("n't") => Not,
        [b'x', ..] => word[1..].parse().map_or(Other, Times),
        _ => word.parse().map_or(Other, Number),
    }
}

pub fn kind_of(word: &str) -> Kind {
    kind_between("", word, "")
}

impl Kind {
    pub fn is_move(self) -> bool {
        matches!(self, Direction(_) | Letters | Arrow(_))
    }
}
