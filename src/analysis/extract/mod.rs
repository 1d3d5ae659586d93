//! Finds the final answer in a language model's reply.
//!
//! The board is not known here, so the choice cannot depend on whether an answer would pass. The
//! last of the [`markers`] that holds an answer counts. In a text with none, the last of its
//! [`lists`], [`runs`] of moves and [`verdicts`] does.

mod lists;
mod markers;
mod mentions;
mod runs;
#[cfg(test)]
mod tests;
mod verdicts;
mod words;

use self::{
    markers::{Kind, Marker, last_markers},
    mentions::is_only_mentioned,
    runs::{Run, Runs},
    verdicts::{Claim, last_claim},
};
use crate::{board::Notation, error::excerpt};

/// What is to be graded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extracted {
    pub text: String,
    pub notation: Notation,
}

/// A part of the reply, as it is and in lower case.
#[derive(Clone, Copy)]
struct Passage<'a> {
    text: &'a str,
    lower: &'a str,
    notation: Notation,
}

/// `notation` is that of directions and numbers which do not say what they mean.
pub fn final_answer(reply: &str, notation: Notation) -> Option<Extracted> {
    let lower = reply.to_ascii_lowercase();
    let whole = Passage {
        text: reply,
        lower: &lower,
        notation,
    };
    let said = whole.part(after_thinking(&lower)?..reply.len());
    let markers = last_markers(said.lower);
    let answer_of = |marker: &Marker| Some((marker.start, said.marked(marker)?));
    let (hints, sure): (Vec<_>, Vec<_>) = markers.iter().partition(|it| it.kind == Kind::Hint);
    if let Some((_, answer)) = sure.into_iter().find_map(answer_of) {
        return Some(answer);
    }
    match hints.into_iter().find_map(answer_of) {
        // Reasoning may try a path and then give up.
        Some((start, answer)) => match last_claim(said.lower) {
            Some((at, claim @ Claim::Unsolvable)) if at > start => Some(said.claiming(claim)),
            _ => Some(answer),
        },
        None => said.unmarked(),
    }
}

/// Where the reply proper starts. `None` if it was cut off while thinking.
fn after_thinking(lower: &str) -> Option<usize> {
    const THOUGHTS: [(&str, &str); 3] = [
        ("<think>", "</think>"),
        ("<thinking>", "</thinking>"),
        ("<reasoning>", "</reasoning>"),
    ];
    if !lower.contains('<') {
        return Some(0);
    }
    let ends = THOUGHTS.map(|(_, close)| lower.rfind(close).map(|at| at + close.len()));
    let start = ends.into_iter().flatten().max().unwrap_or(0);
    let rest = &lower[start..];
    let is_cut_off = THOUGHTS.iter().any(|(open, _)| rest.contains(open));
    (!is_cut_off || rest.contains("<answer>")).then_some(start)
}

impl Passage<'_> {
    fn part(self, range: std::ops::Range<usize>) -> Self {
        Self {
            text: &self.text[range.clone()],
            lower: &self.lower[range],
            ..self
        }
    }

    fn of_run(self, run: &Run<'_>) -> Extracted {
        let (text, notation) = run.spelt(self.notation);
        // The question mark makes it unreadable, and shows where.
        let text = if run.is_spoilt { text + "?" } else { text };
        Extracted { text, notation }
    }

    fn verbatim(self, text: &str) -> Extracted {
        Extracted {
            text: text.trim().into(),
            notation: self.notation,
        }
    }

    fn claiming(self, claim: Claim) -> Extracted {
        self.verbatim(match claim {
            Claim::Unsolvable => "unsolvable",
            Claim::AlreadySolved => "",
        })
    }

    fn claim(self) -> Option<Extracted> {
        let is_minus_one = self.text.trim().trim_end_matches('.') == "-1";
        let claim = last_claim(self.lower).map(|(_, claim)| claim);
        let claim = claim.or(is_minus_one.then_some(Claim::Unsolvable));
        claim.map(|claim| self.claiming(claim))
    }

    /// The answer that a marker points to, if it points to one.
    fn marked(self, marker: &Marker) -> Option<Extracted> {
        let mut content = self.part(marker.content.clone());
        let is_enclosed = matches!(marker.kind, Kind::Tag | Kind::Box | Kind::Fence);
        if !is_enclosed {
            content = content.statement(marker.kind);
        }
        let found = match self.notation {
            Notation::Boards => content.boards(),
            _ => content.moves(marker.kind),
        };
        // These say that nothing before them counts, whatever they hold. But a bare number is the
        // length of a path that stands elsewhere.
        let is_binding = matches!(marker.kind, Kind::Tag | Kind::FinalLine)
            && !content.text.contains(|digit: char| digit.is_ascii_digit());
        let claim = || {
            content
                .claim()
                .filter(|_| marker.kind != Kind::Fence || content.text.len() < 40)
        };
        let unreadable = || is_binding.then(|| self.verbatim(&excerpt(content.text.trim(), 80)));
        match (found, marker.kind) {
            (found, Kind::Correction) => found,
            (found, _) => found.or_else(claim).or_else(unreadable),
        }
    }

    /// What follows a label: the rest of its line, or else the list or the paragraph below it.
    fn statement(self, kind: Kind) -> Self {
        let is_padding = |mark: char| mark.is_whitespace() || "*_:$".contains(mark);
        let first_line = self.text.split('\n').next().unwrap_or_default();
        let is_below = first_line.trim_matches(is_padding).is_empty()
            || first_line
                .trim_end_matches([' ', '*'])
                .ends_with([':', '[']);
        if !is_below {
            let is_a_cue = matches!(kind, Kind::Correction | Kind::Hint);
            let sentence = first_line
                .find(". ")
                .filter(|_| is_a_cue && !first_line.contains("1. "));
            return self.part(0..sentence.unwrap_or(first_line.len()));
        }
        let mut below = self.text[first_line.len()..].trim_start();
        // A line such as `The optimal sequence is:` only leads on.
        if let Some((line, rest)) = below.split_once('\n')
            && line.trim_end_matches([' ', '*']).ends_with(':')
            && lists::leading_list(line).is_none()
        {
            below = rest.trim_start();
        }
        let start = self.text.len() - below.len();
        let length = lists::leading_list(below).or_else(|| below.find("\n\n"));
        self.part(start..start + length.unwrap_or(below.len()))
    }

    fn moves(self, kind: Kind) -> Option<Extracted> {
        let is_list = lists::leading_list(self.text.trim_start()).is_some()
            && self.text.trim().contains('\n');
        if is_list && let Some(list) = lists::last_list(self.text, self.notation) {
            return Some(self.of_run(&list));
        }
        let runs = Runs::of(self.text, self.notation);
        let has_prose = runs.has_prose;
        let is_a_board = self
            .text
            .split_whitespace()
            .any(|word| matches!(word, "0" | "_"))
            && self.notation != Notation::Cells;
        let run = match kind {
            Kind::Fence if has_prose || is_a_board => None,
            Kind::Tag | Kind::Box | Kind::Fence => runs.joined(),
            _ => runs.runs.into_iter().next(),
        }?;
        // In `actually, that is right` the word is no move.
        let needs_more = has_prose
            && !matches!(kind, Kind::Tag | Kind::FinalLine | Kind::AnswerLine)
            || kind == Kind::Correction;
        let is_chance = needs_more && run.moves() < 2 && !run.names_its_mover();
        (!is_chance).then(|| self.of_run(&run))
    }

    /// The lines that have tiles, without their labels.
    fn boards(self) -> Option<Extracted> {
        let rows = self.text.lines().filter_map(|line| line.rsplit(':').next());
        let has_only_tiles = |row: &&str| {
            row.contains(|digit: char| digit.is_ascii_digit())
                && !row.contains(|letter: char| letter.is_alphabetic() && letter != 'x')
        };
        let rows: Vec<&str> = rows.filter(has_only_tiles).map(str::trim).collect();
        (!rows.is_empty()).then(|| self.verbatim(&rows.join(" ")))
    }

    fn unmarked(self) -> Option<Extracted> {
        if self.notation == Notation::Boards {
            return self.claim().or_else(|| self.boards());
        }
        let runs = Runs::of(self.text, self.notation);
        if !runs.has_prose && runs.runs.len() == 1 && lists::leading_list(self.text).is_none() {
            return self.claim().or_else(|| Some(self.of_run(&runs.runs[0])));
        }
        let run = self.last_run(runs.runs);
        let list = lists::last_list(self.text, self.notation);
        // A remark after a list may speak of a move or two.
        let run = match (list, run) {
            (Some(list), Some(run)) if run.end > list.end && run.moves() >= list.moves() => {
                Some(run)
            }
            (list, run) => list.or(run),
        };
        match (last_claim(self.lower), run) {
            (Some((at, claim)), Some(run)) if at < run.end || claim == Claim::AlreadySolved => {
                Some(self.of_run(&run))
            }
            (Some((_, claim)), _) => Some(self.claiming(claim)),
            (None, run) => run.map(|run| self.of_run(&run)),
        }
    }

    /// The last run that is more than a chance word. Those that name their movers may have remarks
    /// between them, within one paragraph.
    fn last_run<'a>(self, mut runs: Vec<Run<'a>>) -> Option<Run<'a>> {
        runs.retain(|run| run.names_its_mover() || run.moves() > 1 && !run.is_a_word());
        runs.retain(|run| !is_only_mentioned(self.lower, run.end));
        let last = runs.last()?;
        let paragraph = self.text[..last.end].rfind("\n\n").unwrap_or(0);
        let belongs = |run: &&Run<'_>| run.names_its_mover() && run.end > paragraph;
        let count = runs.iter().rev().take_while(belongs).count().max(1);
        let runs = runs.split_off(runs.len() - count);
        Runs {
            runs,
            has_prose: true,
        }
        .joined()
    }
}
