//! Finds the answer in a language model's reply, or says that it cannot.
//!
//! The reply is cut into [`parts`] and [`words`]. Its [`runs`] of moves and its [`statements`] give
//! the [`candidates`], and the [`choice`] takes one only if it is marked as final or has no rival.
//! The board is not known here, so nothing can depend on whether a reading would pass.

mod candidates;
mod choice;
mod parts;
mod runs;
mod statements;
#[cfg(test)]
mod tests;
mod vocabulary;
mod words;

use self::{
    choice::{Candidate, Event, Rank, Solution, standing},
    parts::Part,
    words::{Kind::*, Word, has, is_among},
};
use super::grade::{Rejection, Verdict, invalid};
use crate::{
    board::{Notation, Tile},
    error::excerpt,
};

/// About a million tokens. Reading takes some dozens of bytes for each word.
const LONGEST_REPLY: usize = 4 << 20;

/// What is to be graded. It names its notation, if that is not the run's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extracted {
    pub text: String,
    /// The rule that found it.
    pub rule: &'static str,
}

/// How the moves at some point of a reply are read.
#[derive(Clone, Copy, Default)]
struct Reading {
    notation: Notation,
    /// Whether a direction with no subject is a tile's.
    tiles_move: bool,
    is_enclosed: bool,
}

/// `notation` is that of directions and numbers which do not say what they mean. If `is_strict`,
/// only tags and boxes count.
pub fn final_answer(
    reply: &str,
    notation: Notation,
    is_strict: bool,
) -> Result<Extracted, Rejection> {
    if reply.len() > LONGEST_REPLY {
        return invalid("the reply is longer than 4 MiB");
    }
    let (_, path) = notation.named_in(reply.as_bytes());
    if !is_strict
        && path.len() < reply.len()
        && path.iter().all(|it| b"0123456789ulrdULRD /".contains(it))
    {
        return Ok(Extracted {
            text: reply.into(),
            rule: "line",
        });
    }
    let reading = Reading {
        notation,
        tiles_move: counts_tiles(notation),
        is_enclosed: false,
    };
    let reply = parts::without_thinking(reply.to_ascii_lowercase().replace('’', "'"));
    let mut found = if is_strict {
        let parts = parts::parts(&reply);
        let marked = parts
            .iter()
            .filter(|it| matches!(it.0, Some("tag" | "box")));
        standing(
            marked
                .flat_map(|part| reading.enclosed(part, true))
                .collect(),
        )
    } else {
        reading.standing(&parts::parts(&parts::without_programs(&reply)))
    };
    let mut texts = Vec::from_iter(found.iter().map(|it| spelt(it, notation)));
    texts.dedup();
    match (found.pop(), &texts[..]) {
        (
            Some(Candidate {
                rule,
                is_firm: true,
                ..
            }),
            [Some(text)],
        ) if found.is_empty() => Ok(Extracted {
            text: text.clone(),
            rule,
        }),
        (_, [_, _, ..]) => {
            let quoted = texts
                .iter()
                .flatten()
                .map(|it| format!("'{}'", excerpt(it, 40)));
            let all = Vec::from_iter(quoted).join(", ");
            Err((
                Verdict::Unclear,
                format!("it is not clear which of these is the final answer: {all}"),
            ))
        }
        _ if is_strict => invalid("found no answer in an <answer> tag or a \\boxed{}"),
        _ => invalid("found no answer in the text"),
    }
}

fn counts_tiles(notation: Notation) -> bool {
    matches!(notation, Notation::Tile | Notation::Compact)
}

/// `None` if some steps have only a tile, and others only a direction.
fn spelt(candidate: &Candidate, notation: Notation) -> Option<String> {
    let steps = candidate.steps().iter();
    let letter = |step: crate::board::Move| step.opposite().to_string().to_uppercase();
    let (own, text) = match &candidate.solution {
        Solution::Unsolvable => (notation, "unsolvable".into()),
        Solution::Boards(boards) => (Notation::Boards, boards.clone()),
        Solution::Path(path) if path.is_empty() => (notation, String::new()),
        _ if steps.clone().all(|step| step.0.is_some()) => {
            let are_cells = notation == Notation::Cells && steps.clone().all(|it| it.1.is_none());
            let words = steps
                .flat_map(|it| Some(it.0?.to_string() + &it.1.map(letter).unwrap_or_default()));
            (
                if are_cells {
                    notation
                } else {
                    Notation::Numbers
                },
                Vec::from_iter(words).join(" "),
            )
        }
        _ if counts_tiles(notation) => (
            notation,
            steps.map(|it| it.1.map(letter)).collect::<Option<_>>()?,
        ),
        _ => {
            let own = if notation == Notation::Words {
                notation
            } else {
                Notation::Blank
            };
            (
                own,
                steps
                    .map(|it| it.1.map(|it| it.to_string()))
                    .collect::<Option<_>>()?,
            )
        }
    };
    Some(if own == notation {
        text
    } else {
        format!("{own}: {text}")
    })
}

impl Reading {
    /// How many bare numbers make a path, where one `is_expected` or not.
    fn fewest_numbers(self, is_expected: bool) -> usize {
        match self.notation {
            Notation::Numbers | Notation::Cells => 1,
            _ if is_expected => 2,
            _ => usize::MAX,
        }
    }

    /// What a tag, a box or a JSON member holds. A tag or a box with no answer withdraws the last,
    /// unless it is a bare number, which is the length of a path that stands elsewhere.
    fn enclosed(mut self, (rule, text): &Part, is_firm: bool) -> Vec<Event> {
        self.is_enclosed = true;
        let found = self.standing(&[(None, text.clone())]);
        if found.is_empty() {
            return Vec::from_iter(
                (*rule != Some("json") && !text.contains(|it: char| it.is_ascii_digit()))
                    .then_some(Event::Retraction),
            );
        }
        let (rule, is_firm) = (rule.unwrap_or_default(), is_firm && found.len() == 1);
        let marked = |it: Candidate| Candidate {
            rank: Rank::Final,
            rule,
            is_firm: is_firm && it.is_firm,
            ..it
        };
        found
            .into_iter()
            .map(marked)
            .map(Event::Candidate)
            .collect()
    }

    fn standing(self, parts: &[Part]) -> Vec<Candidate> {
        let mut words = Vec::new();
        for (index, (rule, text)) in (0..).zip(parts) {
            match rule {
                Some(_) => words.push(Word::of(Enclosed(index))),
                None => words::add_words(text, &mut words),
            }
        }
        let boards = match self.notation {
            Notation::Cells => Vec::new(),
            Notation::Boards => words::take_boards(&mut words, 4),
            _ => words::take_boards(&mut words, 6),
        };
        let events = candidates::events(&words, parts, self);
        let has_objections = events
            .iter()
            .any(|it| !matches!(it, Event::Candidate(_) | Event::Solvable));
        let mut found = standing(events);
        let least = if self.notation == Notation::Boards {
            Rank::Label
        } else {
            Rank::Prose
        };
        let has_no_other = !found
            .iter()
            .any(|it| it.is_firm && (it.rank >= least || it.steps().is_empty()));
        if let Some(path) = self
            .path_of(boards)
            .filter(|_| has_no_other && !has_objections)
        {
            let solution = Solution::Boards(path);
            found = vec![Candidate {
                solution,
                rank: Rank::Apart,
                rule: "boards",
                is_firm: true,
            }];
        }
        if let Some(lost) = cut_short(&words).filter(|_| !self.is_enclosed) {
            for it in &mut found {
                it.is_firm &= it.rank > lost && !has_objections;
            }
        }
        found
    }

    /// Boards are a path if the notation says so, or if there are several and each differs from the
    /// last in two cells. Two may be just the start and the goal.
    fn path_of(self, mut boards: Vec<Vec<Tile>>) -> Option<String> {
        boards.dedup();
        let is_a_step =
            |pair: &[Vec<Tile>]| pair[0].iter().zip(&pair[1]).filter(|(a, b)| a != b).count() == 2;
        let is_a_path =
            boards.len() > 2 && boards[0] != boards[2] && boards.windows(2).all(is_a_step);
        let spelt = |board: &Vec<Tile>| Vec::from_iter(board.iter().map(Tile::to_string)).join(" ");
        (is_a_path || self.notation == Notation::Boards && !boards.is_empty())
            .then(|| Vec::from_iter(boards.iter().map(spelt)).join(" / "))
    }
}

/// The highest rank that a reply has lost by ending in mid-sentence, if it does.
fn cut_short(words: &[Word<'_>]) -> Option<Rank> {
    let mut lines = words.rsplit(|word| word.kind == Mark(b'\n'));
    let line = lines.find(|line| !line.is_empty())?;
    let sentence = line.rsplit(|word| word.kind == Mark(b'.')).next()?;
    let last = sentence.last()?;
    let is_cut = match last.kind {
        Mark(b',' | b':' | b'(' | b'-') | Ordinal(_) | Then | Link | Or | Turn => true,
        _ if is_among(last.text, "the to and with a") => true,
        Other | Verb | Blank | Piece => sentence.len() > 5 && statements::claim(sentence).is_none(),
        // A board or a fence may be left unfinished too.
        Number(_) => {
            has(words, &[Board])
                && line
                    .iter()
                    .all(|it| matches!(it.kind, Number(_) | Mark(b'|')))
        }
        _ => words.iter().filter(|it| it.kind == Mark(b'`')).count() % 2 == 1,
    };
    let is_step = |it: &Word<'_>| it.kind.is_move() || matches!(it.kind, Ordinal(_) | Mark(b'-'));
    let is_among_moves = line.iter().rev().take(3).any(is_step);
    is_cut.then_some(if is_among_moves {
        Rank::Final
    } else {
        Rank::Label
    })
}
