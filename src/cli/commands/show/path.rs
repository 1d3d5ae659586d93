//! The path that `show` draws: the user's own, or the solver's.

use anyhow::{Context, Result};

use crate::{
    board::{Board, Goal, Move, Notation, Shape},
    cli::{commands::Ending, figures::counted, signals},
    error::{Error, excerpt},
    solver::{Solver, Status, Workspace},
};

/// Legal moves, and a line about them.
pub struct Drawing {
    pub moves: Vec<Move>,
    pub verdict: String,
    pub ending: Ending,
    /// Why the user's next move cannot be made.
    pub illegal: Option<Error>,
}

impl Drawing {
    /// As far as the path is legal.
    pub fn of_text(text: &str, notation: Notation, board: &Board, goal: &Board) -> Result<Self> {
        let mut moves = Vec::new();
        let keep = |batch: &[Move]| moves.extend_from_slice(batch);
        let misread = match notation.read(text.as_bytes(), board, &mut Vec::new(), keep) {
            Err(illegal @ Error::IllegalMove(_)) => Some(illegal),
            other => other.map(|()| None).context("--moves")?,
        };
        let mut end = board.clone();
        let mut legal = 0;
        let illegal = end.play_each(&moves, |_| legal += 1).err().or(misread);
        moves.truncate(legal);
        let remark = match &illegal {
            Some(_) => "and then an illegal one",
            None if end == *goal => "reaching the goal",
            None => "not reaching the goal",
        };
        Ok(Self {
            verdict: describe(&moves, remark, notation, board),
            moves,
            ending: Ending::Answered,
            illegal,
        })
    }

    pub fn solved(
        solver: &Solver,
        notation: Notation,
        board: &Board,
        goal: &Board,
    ) -> Result<Self> {
        let outcome = solver.solve_to(board, &Goal::Board(goal.clone()), &mut Workspace::new())?;
        signals::yield_to_a_stop();
        let moves = outcome.moves().unwrap_or_default().to_vec();
        let verdict = match outcome.status() {
            Status::Optimal => describe(&moves, "the fewest possible", notation, board),
            Status::Solved => {
                let bound = outcome.lower_bound().unwrap_or(0);
                let remark = format!("and no path has fewer than {bound}");
                describe(&moves, &remark, notation, board)
            }
            Status::Unsolvable => "unsolvable".into(),
            Status::Limit => format!("no path: {}", outcome.reason().unwrap_or_default()),
        };
        Ok(Self {
            moves,
            verdict,
            ending: Ending::with_trouble(outcome.status() == Status::Limit),
            illegal: None,
        })
    }
}

fn describe(moves: &[Move], remark: &str, notation: Notation, board: &Board) -> String {
    const MOST_CHARACTERS: usize = 400;
    // In any notation, so many moves are more than the excerpt shows.
    let start = &moves[..moves.len().min(MOST_CHARACTERS * Shape::MAX_SIDE)];
    let written = notation.format(start, board).unwrap_or_default();
    let count = counted(moves.len() as u64, "move");
    match moves {
        [] => format!("{count}, {remark}"),
        _ => format!("{count}, {remark}: {}", excerpt(&written, MOST_CHARACTERS)),
    }
}
