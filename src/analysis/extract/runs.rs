//! The moves that follow one another in a sentence.

use std::ops::Range;

use super::words::{Kind::*, Word, has, kind_at};
use crate::board::{Move, Tile};

/// One move, by the tile that slides, the direction of the blank, or both.
#[derive(Clone, Copy, Debug)]
pub struct Step(pub Option<Tile>, pub Option<Move>);

#[derive(Default)]
pub struct Run {
    pub steps: Vec<Step>,
    /// Its words, from the first move to the last.
    pub span: Range<usize>,
    /// Whether it can be read in another way, or has a part that is not understood.
    pub is_doubtful: bool,
    /// Whether its own words say that tiles move, or else that the blank does.
    pub moves_tiles: Option<bool>,
    pub has_verb: bool,
    /// Whether it starts with a word such as "then".
    pub continues: bool,
}

/// Whether two paths can be the same.
pub fn agree(a: &[Step], b: &[Step]) -> bool {
    let fit = |(a, b): (&Step, &Step)| {
        a.0.zip(b.0).is_none_or(|(a, b)| a == b) && a.1.zip(b.1).is_none_or(|(a, b)| a == b)
    };
    a.len() == b.len() && a.iter().zip(b).all(fit)
}

/// A direction with no subject is a tile's if `tiles_move`. Numbers with no verb are moves only if
/// there are at least `fewest_numbers` of them, or if a label says so.
pub fn runs(words: &[Word<'_>], tiles_move: bool, fewest_numbers: usize) -> Vec<Run> {
    let (mut runs, mut at) = (Vec::new(), 0);
    let is_plain = !has(words, &[Other, Moves, Final]);
    while at < words.len() {
        let mut run = Run::default();
        let end = run.scan(words, at, tiles_move);
        if matches!(words[at].kind, Enclosed(_)) {
            run.span = at..at + 1;
            runs.push(run);
        } else if let Some(Step(_, direction)) = run.steps.first()
            && (direction.is_some()
                || run.has_verb
                || are_moves(&run, words, is_plain, fewest_numbers))
        {
            runs.push(run);
        }
        at = end.max(at + 1);
    }
    runs
}

/// Whether bare numbers are moves. A sentence that `is_plain` has no prose.
fn are_moves(run: &Run, words: &[Word<'_>], is_plain: bool, fewest: usize) -> bool {
    let lead = &words[run.span.start.saturating_sub(10)..run.span.start];
    let (tail, count) = (&words[run.span.end..], run.steps.len());
    let is_labelled = has(lead, &[Mark(b':'), Link])
        && (has(lead, &[Answer, Label, Moves]) && !has(lead, &[Other])
            || has(lead, &[Piece]) && has(lead, &[Verb, Moves, Label]));
    let is_item = lead.len() == 2 && matches!((lead[0].kind, lead[1].kind), (Ordinal(_), Piece));
    let is_in_a_table = kind_at(tail, 0) == Mark(b'|') && kind_at(tail, 1).is_move();
    let opens = |it: &Word<'_>| matches!(it.kind, Mark(b':' | b'-') | Link | Ordinal(_));
    let stands_apart = lead.last().is_none_or(opens) && kind_at(tail, 0) != Other;
    let are_enough = count >= fewest && is_plain || count > 1 && (count >= fewest || is_labelled);
    is_item && is_plain || is_in_a_table || stands_apart && are_enough
}

impl Run {
    pub fn is_plain(&self) -> bool {
        !self.has_verb && self.moves_tiles.is_none()
    }

    /// Reads words for as long as they are moves of one subject. Returns where the next run may start.
    fn scan(&mut self, words: &[Word<'_>], from: usize, tiles_move: bool) -> usize {
        let kind = |at: usize| kind_at(words, at);
        // The tiles that have been named, and may yet get a direction.
        let mut named: Vec<Tile> = Vec::new();
        let (mut swaps, mut is_a_pair, mut at) = (false, false, from);
        while at < words.len() {
            let has_begun = !self.span.is_empty();
            let is_adjacent = has_begun && self.span.end == at;
            let has_tiles = !named.is_empty() || self.steps.last().is_some_and(|it| it.0.is_some());
            let has_directions = has_begun && !has_tiles;
            let mut is_part = false;
            match kind(at) {
                own if own.is_move() => {
                    let moves = spelt(words[at]);
                    let earlier = words[self.span.end.saturating_sub(1)];
                    let is_respelt = has_directions
                        && earlier.kind.is_move()
                        && std::mem::discriminant(&own) != std::mem::discriminant(&earlier.kind);
                    // "RRDD and DDRR" are two paths.
                    let is_another = has_begun && moves.len() > 1 && words[at - 1].text == "and";
                    self.is_doubtful |= is_another
                        || moves.is_empty()
                        || !has_begun && matches!(kind(at.wrapping_sub(1)), Times(_));
                    if is_respelt {
                        // As in "R: right".
                        self.is_doubtful |= moves != spelt(earlier);
                    } else if !named.is_empty() && !swaps {
                        self.is_doubtful |= moves.len() != 1 || named.len() > 1 && !is_a_pair;
                        let blank = moves.first().map(|step| step.opposite());
                        self.steps
                            .extend(named.drain(..).map(|tile| Step(Some(tile), blank)));
                    } else if has_tiles {
                        break;
                    } else {
                        let is_a_tiles = self.moves_tiles.unwrap_or(tiles_move);
                        let step = |it: Move| {
                            Step(None, Some(if is_a_tiles { it.opposite() } else { it }))
                        };
                        self.steps.extend(moves.into_iter().map(step));
                    }
                    is_part = true;
                }
                Number(0) if self.has_verb && !has_directions => {
                    self.moves_tiles = self.moves_tiles.or(Some(false))
                }
                Number(_) if has_directions => {
                    // "Right 2" may be a count or a tile.
                    self.is_doubtful |= is_adjacent && !matches!(kind(at + 1), Verb | Moves);
                    break;
                }
                Number(tile) => {
                    self.is_doubtful |= self.moves_tiles == Some(false) && !swaps;
                    is_a_pair = words[at.saturating_sub(1)].text == "and";
                    named.push(tile);
                    is_part = true;
                }
                Times(count) if is_adjacent => {
                    let is_one_move = !has_tiles && spelt(words[at - 1]).len() == 1;
                    self.is_doubtful |= !is_one_move || !(1..=MOST_TIMES).contains(&count);
                    let more = usize::from(count.clamp(1, MOST_TIMES)) - 1;
                    let last = self.steps.last().copied();
                    self.steps.extend(std::iter::repeat_n(last, more).flatten());
                    is_part = true;
                }
                Blank | Piece if swaps => {}
                Blank if has_tiles => break,
                Piece | Swap
                    if has_directions && (kind(at) == Swap || self.moves_tiles != Some(true)) =>
                {
                    break;
                }
                Blank | Piece => self.moves_tiles = Some(kind(at) == Piece),
                // After a move, a colon leads on to another move or else to a remark.
                Mark(b':') if has_directions && !kind(at + 1).is_move() => break,
                Mark(b'|') if has_begun => break,
                Verb | Moves if is_adjacent && has_tiles => {}
                Verb | Swap | Then | Mark(b',') if kind(at) != Mark(b',') || swaps => {
                    // No move swaps two tiles.
                    self.is_doubtful |= swaps && named.len() > 1;
                    self.steps
                        .extend(named.drain(..).map(|tile| Step(Some(tile), None)));
                    self.continues |= !has_begun && kind(at) == Then;
                    self.has_verb |= matches!(kind(at), Verb | Swap);
                    swaps = kind(at) == Swap || swaps && kind(at) != Verb;
                }
                Moves | Filler | Convention | Mark(b',' | b':' | b'|' | b'(' | b')') => {}
                _ => break,
            }
            at += 1;
            if is_part {
                self.span = if has_begun { self.span.start } else { at - 1 }..at;
            }
        }
        if self.span.is_empty() {
            return at;
        }
        let rest = &words[self.span.end..at];
        // "Move 5 to its corner" is a plan, and after "then" comes a move that was not understood.
        let stops_short = !matches!(kind(at), Mark(_) | Board)
            && !has(rest, &[Mark(b','), Mark(b':'), Mark(b'|')]);
        self.is_doubtful |= match swaps {
            true => named.len() > 1,
            false => !named.is_empty() && stops_short && self.has_verb,
        };
        self.is_doubtful |=
            has(rest, &[Then]) && matches!(kind(at), Other | Hedge | Times(_) | Mark(b'\n'));
        self.is_doubtful |= kind(at) == More
            || matches!(kind(at), Times(_)) && !has(rest, &[Mark(b','), Mark(b':')]);
        self.steps
            .extend(named.into_iter().map(|tile| Step(Some(tile), None)));
        if let Some(Step(Some(first), direction)) = self.steps.first() {
            // In "2 right, 1 down" the numbers may be counts, and in "1 right, 2 down" ordinals.
            let are_small = self.steps.iter().all(|step| step.0 <= Some(3));
            let count_up = (*first, self.steps.get(1).map(|it| it.0)) == (1, Some(Some(2)));
            self.is_doubtful |= self.is_plain() && direction.is_some() && (are_small || count_up);
            if !self.is_plain() || direction.is_some() {
                self.moves_tiles = Some(true);
            }
        }
        self.span.end
    }
}

const MOST_TIMES: Tile = 16;

/// The directions that a word spells. There are none if a count in it is out of range.
fn spelt(word: Word<'_>) -> Vec<Move> {
    if let Direction(step) | Arrow(step) = word.kind {
        return vec![step];
    }
    let letters = word.text.bytes().filter_map(Move::from_letter);
    let counts = word.text.split(char::is_alphabetic).skip(1);
    let repeated = |(step, count): (Move, &str)| {
        let count = count.parse().ok().or(count.is_empty().then_some(1))?;
        (count <= MOST_TIMES).then(|| std::iter::repeat_n(step, count.into()))
    };
    let runs: Option<Vec<_>> = letters.zip(counts).map(repeated).collect();
    runs.into_iter().flatten().flatten().collect()
}
