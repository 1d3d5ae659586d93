//! Judges one claim about one board.

use crate::{
    board::{Board, Goal, Move, Notation},
    error::{Error, excerpt},
    read::{ParsedRecord, advice},
    solver::{Outcome, Solver, Status, Workspace},
    tables::PathTable,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Optimal,
    Correct,
    Wrong,
    Invalid,
}

impl Verdict {
    pub const NAMES: [&str; 4] = ["optimal", "correct", "wrong", "invalid"];
}

/// The fields of an answer. One is `None` if the file has no such column.
#[derive(Clone, Copy)]
pub(super) struct Claim<'a> {
    pub moves: Option<&'a [u8]>,
    pub length: Option<&'a [u8]>,
    pub status: Option<&'a [u8]>,
}

pub(super) struct Grade {
    pub verdict: Verdict,
    pub length: Option<u64>,
    pub shortest: Option<u64>,
    pub why: String,
    /// Another notation, in which a failed path would reach the goal.
    pub passes_in: Option<Notation>,
}

pub(super) struct Grader {
    pub small: Solver,
    pub large: Solver,
    /// Beyond this, the shortest length is not worked out.
    pub most_cells: usize,
    pub notation: Notation,
}

pub(super) struct GraderState {
    pub workspace: Workspace,
    outcome: Outcome,
    moves: Vec<Move>,
    played: Board,
    /// The last goal, and the board that it means.
    target: (Goal, Board),
}

/// What is known of a solvable board's distance.
#[derive(Clone, Copy)]
struct Truth {
    /// It has the parity of every path.
    at_least: u64,
    is_exact: bool,
}

type Failure = (Verdict, String);

fn wrong<T>(why: impl Into<String>) -> Result<T, Failure> {
    Err((Verdict::Wrong, why.into()))
}

impl Default for GraderState {
    fn default() -> Self {
        let (outcome, played) = (Outcome::placeholder(), Board::placeholder());
        Self {
            workspace: Workspace::new(),
            outcome,
            moves: Vec::new(),
            target: (Goal::First, played.clone()),
            played,
        }
    }
}

impl Claim<'_> {
    fn says_unsolvable(self) -> bool {
        let says_so = |text: &[u8]| {
            text.eq_ignore_ascii_case(b"unsolvable") || matches!(text, b"-1" | b"-1.0")
        };
        self.moves.is_some_and(says_so)
            || self.length.is_some_and(says_so)
            || self.is_empty() && self.status.is_some_and(says_so)
    }

    fn is_empty(self) -> bool {
        self.moves.unwrap_or_default().is_empty() && self.length.unwrap_or_default().is_empty()
    }

    fn length(self) -> Result<Option<u64>, Failure> {
        let Some(text) = self.length.map(String::from_utf8_lossy) else {
            return Ok(None);
        };
        match text
            .parse::<f64>()
            .ok()
            .filter(|length| *length >= 0.0 && length.fract() == 0.0)
        {
            Some(length) => Ok(Some(length as u64)),
            None if text.is_empty() && self.moves.is_some() => Ok(None),
            None if text.is_empty() => wrong("there is no answer"),
            None => Err((
                Verdict::Invalid,
                format!("'{}' is not a length", excerpt(&text, 20)),
            )),
        }
    }
}

impl Grade {
    pub fn excess(&self) -> Option<u64> {
        self.length?
            .checked_sub(self.shortest?)
            .filter(|_| matches!(self.verdict, Verdict::Optimal | Verdict::Correct))
    }
}

impl Grader {
    pub const SMALL: usize = PathTable::MAX_CELLS;

    pub fn grade(
        &self,
        entry: &ParsedRecord<'_>,
        goal: &Goal,
        claim: Claim<'_>,
        scratch: &mut GraderState,
    ) -> Grade {
        let mut grade = Grade {
            verdict: Verdict::Correct,
            length: None,
            shortest: None,
            why: String::new(),
            passes_in: None,
        };
        let board = &entry.item.board;
        let truth = entry
            .item
            .fault
            .clone()
            .map_or_else(|| self.truth(board, goal, scratch), Err);
        let judged = truth
            .map_err(|fault| (Verdict::Invalid, advice(&fault)))
            .and_then(|truth| {
                grade.shortest = truth
                    .filter(|truth| truth.is_exact)
                    .map(|truth| truth.at_least);
                self.judge(board, truth, claim, scratch, &mut grade)
            });
        match judged {
            Ok(()) if grade.length.is_some() && grade.length == grade.shortest => {
                grade.verdict = Verdict::Optimal
            }
            Ok(()) => {}
            Err(failure) => (grade.verdict, grade.why) = failure,
        }
        grade
    }

    /// `None` for an unsolvable board.
    fn truth(
        &self,
        board: &Board,
        goal: &Goal,
        scratch: &mut GraderState,
    ) -> Result<Option<Truth>, Error> {
        let GraderState {
            workspace,
            outcome,
            target,
            ..
        } = scratch;
        if target.0 != *goal || target.1.shape() != board.shape() {
            *target = (goal.clone(), goal.board(board.shape())?);
        }
        if board.shape().cells() > self.most_cells {
            let at_least = board.manhattan_distance(&target.1) as u64;
            return Ok(board.can_reach(&target.1).then_some(Truth {
                at_least,
                is_exact: at_least == 0,
            }));
        }
        let solver = if board.shape().cells() <= Self::SMALL {
            &self.small
        } else {
            &self.large
        };
        solver.solve_into(board, goal, workspace, outcome)?;
        Ok(outcome.lower_bound().map(|bound| Truth {
            at_least: bound.into(),
            is_exact: outcome.status() == Status::Optimal,
        }))
    }

    fn judge(
        &self,
        board: &Board,
        truth: Option<Truth>,
        claim: Claim<'_>,
        scratch: &mut GraderState,
        grade: &mut Grade,
    ) -> Result<(), Failure> {
        if claim.moves.is_none() && claim.length.is_none() {
            return Err((
                Verdict::Invalid,
                "this input lacks the column of answers".into(),
            ));
        }
        let truth = match truth {
            None if claim.says_unsolvable() => return Ok(()),
            Some(_) if claim.says_unsolvable() => return wrong("the board is solvable"),
            Some(Truth { at_least: 1.., .. }) | None if claim.is_empty() => {
                return wrong("there is no answer");
            }
            truth => truth,
        };
        grade.length = claim.length()?;
        if let Some(text) = claim.moves {
            let replayed = scratch.replay(text, self.notation, board, &mut grade.length);
            if let (Err(_), Some(_)) = (&replayed, truth) {
                let others = [Notation::Blank, Notation::Tile, Notation::Numbers];
                grade.passes_in = others.into_iter().find(|&other| {
                    scratch
                        .replay(text, other, board, &mut claim.length().unwrap_or(None))
                        .is_ok()
                });
            }
            return replayed.map_err(|(verdict, why)| {
                (
                    verdict,
                    if truth.is_none() {
                        format!("{why}; the board is unsolvable")
                    } else {
                        why
                    },
                )
            });
        }
        match (truth, grade.length.unwrap_or_default()) {
            (None, _) => wrong("the board is unsolvable"),
            (Some(truth), length) if length < truth.at_least => {
                wrong(format!("no path is shorter than {}", truth.at_least))
            }
            (Some(truth), length) if (length ^ truth.at_least) & 1 == 1 => wrong(format!(
                "every path from this board has an {} length",
                ["even", "odd"][truth.at_least as usize % 2]
            )),
            _ => Ok(()),
        }
    }
}

impl GraderState {
    /// Plays the path. `length` comes in as the claimed one, if any, and goes out as the real one.
    fn replay(
        &mut self,
        text: &[u8],
        notation: Notation,
        board: &Board,
        length: &mut Option<u64>,
    ) -> Result<(), Failure> {
        let failure = |error: Error| {
            (
                if matches!(error, Error::IllegalMove(_)) {
                    Verdict::Wrong
                } else {
                    Verdict::Invalid
                },
                error.to_string(),
            )
        };
        notation
            .read(text, board, &mut self.moves)
            .map_err(failure)?;
        let claimed = length.replace(self.moves.len() as u64);
        self.played.copy_from(board);
        self.played.play(&self.moves).map_err(failure)?;
        match claimed {
            _ if self.played != self.target.1 => wrong(format!(
                "the path ends at {}",
                excerpt(&self.played.to_string(), 200)
            )),
            Some(claimed) if Some(claimed) != *length => wrong(format!(
                "the path has {} moves, not {claimed}",
                self.moves.len()
            )),
            _ => Ok(()),
        }
    }
}
