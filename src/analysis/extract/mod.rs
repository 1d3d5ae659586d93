//! Finds the answer in a language model's reply, or says that it cannot.
//!
//! The reply is cut into [`parts`], [`words`] and [`sentences`]. Its [`runs`] of moves, each in its
//! [`context`], and its [`statements`] give the [`candidates`]. The [`choice`] takes one only if it
//! is marked as final or has no rival.
//! The board is not known here, so nothing can depend on whether a reading would pass.

mod candidates;
mod choice;
mod context;
mod parts;
mod runs;
mod sentences;
mod statements;
#[cfg(test)]
mod tests;
mod vocabulary;
mod words;

use self::{
    choice::{Candidate, Event, Rank, Solution, standing},
    parts::Part,
    runs::Step,
    words::{Kind::*, Word, has, is_among},
};
use super::grade::{Rejection, Verdict, invalid};
use crate::{
    board::{Move, Notation, Tile},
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
    let found = if is_strict {
        let mut parts = parts::parts(&reply);
        parts.retain(|(rule, _)| matches!(rule, Some("tag" | "box")));
        let events = parts.iter().flat_map(|part| reading.enclosed(part, true));
        standing(events.collect())
    } else {
        reading.standing(&parts::parts(&parts::without_programs(&reply)))
    };
    let mut texts = Vec::from_iter(found.iter().map(|it| spelt(it, notation)));
    texts.dedup();
    match (&found[..], &texts[..]) {
        ([only], [Some(text)]) if only.is_firm => Ok(Extracted {
            text: text.clone(),
            rule: only.rule,
        }),
        (_, [_, _, ..]) => {
            let quoted = |text: &String| format!("'{}'", excerpt(text, 40));
            let all = Vec::from_iter(texts.iter().flatten().map(quoted)).join(", ");
            let why = format!("it is not clear which of these is the final answer: {all}");
            Err((Verdict::Unclear, why))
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
    let tile_letter = |step: Move| step.opposite().to_string().to_uppercase();
    let directions = || steps.clone().map(|it| it.1).collect::<Option<Vec<Move>>>();
    let (own, text) = match &candidate.solution {
        Solution::Unsolvable => (notation, "unsolvable".into()),
        Solution::Boards(boards) => (Notation::Boards, boards.clone()),
        Solution::Path(path) if path.is_empty() => (notation, String::new()),
        _ if steps.clone().all(|step| step.0.is_some()) => {
            let are_cells = notation == Notation::Cells && steps.clone().all(|it| it.1.is_none());
            let own = if are_cells {
                notation
            } else {
                Notation::Numbers
            };
            let word =
                |it: &Step| Some(it.0?.to_string() + &it.1.map(tile_letter).unwrap_or_default());
            (own, Vec::from_iter(steps.filter_map(word)).join(" "))
        }
        _ if counts_tiles(notation) => (
            notation,
            directions()?.into_iter().map(tile_letter).collect(),
        ),
        _ => {
            let letters = directions()?.iter().map(Move::to_string).collect();
            match notation {
                Notation::Words => (notation, letters),
                _ => (Notation::Blank, letters),
            }
        }
    };
    Some(match own == notation {
        true => text,
        false => format!("{own}: {text}"),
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
            let withdraws = *rule != Some("json") && !text.contains(|it: char| it.is_ascii_digit());
            return Vec::from_iter(withdraws.then_some(Event::Retraction));
        }
        let (mark, is_firm) = (
            (Rank::Final, rule.unwrap_or_default()),
            is_firm && found.len() == 1,
        );
        let marked = |it: Candidate| Candidate::new(it.solution, mark, is_firm && it.is_firm);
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
        let is_an_objection = |it: &Event| !matches!(it, Event::Candidate(_) | Event::Solvable);
        let has_objections = events.iter().any(is_an_objection);
        let mut found = standing(events);
        let beats_boards = |it: &Candidate| {
            let is_marked = it.rank >= Rank::Label || it.steps().is_empty();
            it.is_firm && (is_marked || self.notation != Notation::Boards)
        };
        if !has_objections
            && !found.iter().any(beats_boards)
            && let Some(path) = self.path_of(boards)
        {
            found = vec![Candidate::new(
                Solution::Boards(path),
                (Rank::Apart, "boards"),
                true,
            )];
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
    let is_of_a_row = |it: &Word<'_>| matches!(it.kind, Number(_) | Mark(b'|'));
    let is_cut = match last.kind {
        Mark(b',' | b':' | b'(' | b'-') | Ordinal(_) | Then | Link | Or | Turn => true,
        _ if is_among(last.text, "the to and with a") => true,
        Other | Verb | Blank | Piece => sentence.len() > 5 && statements::claim(sentence).is_none(),
        // A board or a fence may be left unfinished too.
        Number(_) => has(words, &[Board]) && line.iter().all(is_of_a_row),
        _ => words.iter().filter(|it| it.kind == Mark(b'`')).count() % 2 == 1,
    };
    let is_step = |it: &Word<'_>| it.kind.is_move() || matches!(it.kind, Ordinal(_) | Mark(b'-'));
    match line.iter().rev().take(3).any(is_step) {
        true => is_cut.then_some(Rank::Final),
        false => is_cut.then_some(Rank::Label),
    }
}
