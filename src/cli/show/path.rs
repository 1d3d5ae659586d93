//! The path that `show` draws: the user's own, or the solver's.

use anyhow::{Context, Result, anyhow};

use crate::{
    board::{Board, Cost, Goal, Move, Notation, Shape, Target},
    error::{Error, excerpt},
    ops::Completion,
    report::{Step, figures::counted, steps},
    solver::{Solver, Status, Workspace},
};

/// Legal moves from a board, and a line about them.
pub struct Drawing {
    pub board: Board,
    pub target: Target,
    pub moves: Vec<Move>,
    pub wording: Wording,
    pub verdict: String,
    pub completion: Completion,
    /// Why the user's next move cannot be made.
    pub illegal: Option<anyhow::Error>,
}

/// How a path is spelt and measured.
#[derive(Clone, Copy)]
pub struct Wording {
    pub notation: Notation,
    pub cost: Cost,
}

impl Drawing {
    /// The moves of each step. Under `mtm` one step slides a whole line.
    pub fn slides(&self) -> impl Iterator<Item = &[Move]> + Clone {
        let slides_lines = self.wording.cost == Cost::MultiTile;
        self.moves.chunk_by(move |a, b| slides_lines && a == b)
    }

    pub fn steps(&self) -> impl Iterator<Item = Step> {
        steps(&self.board, self.slides(), self.wording.notation)
    }

    /// As far as the path is legal. `place` is where the text comes from.
    pub fn of_text(
        text: &str,
        place: String,
        wording: Wording,
        board: Board,
        target: Target,
    ) -> Result<Self> {
        let mut moves = Vec::new();
        let keep = |batch: &[Move]| moves.extend_from_slice(batch);
        let (notation, text) = wording.notation.named_in(text.as_bytes());
        let misread = match notation.read(text, &board, &mut Vec::new(), keep) {
            Err(illegal @ Error::IllegalMove(_)) => Some(illegal),
            other => other.map(|()| None).context(place.clone())?,
        };
        let mut end = board.clone();
        let mut legal = 0;
        let illegal = end.play_on(0, &moves, |_, _| legal += 1).err().or(misread);
        moves.truncate(legal);
        let remark = match &illegal {
            Some(_) => "and then an illegal one",
            None if target.is_met_by(&end) => "reaching the goal",
            None => "not reaching the goal",
        };
        Ok(Self {
            verdict: wording.describe(&moves, remark, &board),
            board,
            target,
            wording,
            moves,
            completion: Completion::Answered,
            illegal: illegal.map(|why| anyhow!(why).context(place)),
        })
    }

    pub fn solved(
        solver: &Solver,
        wording: Wording,
        board: Board,
        goal: &Goal,
        target: Target,
    ) -> Result<Self> {
        let outcome = solver.solve_to(&board, goal, &mut Workspace::new())?;
        solver.cancel_token().check()?;
        let moves = outcome.moves().unwrap_or_default().to_vec();
        let (best, better) = match wording.cost {
            Cost::Unit => ("the fewest possible", "has fewer"),
            _ => ("the cheapest possible", "costs less"),
        };
        let verdict = match outcome.status() {
            Status::Optimal => wording.describe(&moves, best, &board),
            Status::Solved => {
                let bound = outcome.cost_bound().unwrap_or_default();
                let remark = format!("and no path {better} than {bound}");
                wording.describe(&moves, &remark, &board)
            }
            Status::Unsolvable => "unsolvable".into(),
            Status::Limit => format!("no path: {}", outcome.reason().unwrap_or_default()),
        };
        Ok(Self {
            board,
            target,
            wording,
            moves,
            verdict,
            completion: Completion::with_trouble(outcome.status() == Status::Limit),
            illegal: None,
        })
    }
}

impl Wording {
    fn describe(self, moves: &[Move], remark: &str, board: &Board) -> String {
        const MOST_CHARACTERS: usize = 400;
        // In any notation, so many moves are more than the excerpt shows.
        let start = &moves[..moves.len().min(MOST_CHARACTERS * Shape::MAX_SIDE)];
        let written = self.notation.format(start, board).unwrap_or_default();
        let mut count = counted(moves.len() as u64, "move");
        if self.cost != Cost::Unit {
            count += &format!(" at a cost of {}", self.cost.of_path(board, moves));
        }
        match moves {
            [] => format!("{count}, {remark}"),
            _ => format!("{count}, {remark}: {}", excerpt(&written, MOST_CHARACTERS)),
        }
    }
}
