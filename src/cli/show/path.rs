//! The path that `show` draws: the user's own, or the solver's.

use anyhow::{Context, Result, anyhow};

use crate::{
    board::{Board, Cost, Goal, Move, Notation, Shape, Target},
    error::{Error, excerpt},
    ops::Completion,
    report::{Step, figures::counted, steps},
    solver::{Solver, Status, Workspace},
};

/// A record that has a board.
pub struct ShownRecord {
    pub board: Board,
    pub goal: Goal,
    pub target: Target,
    /// Where the user's own path is, and its text.
    pub path: Option<(String, String)>,
}

/// Legal moves from a board, and a line about them.
pub struct Drawing {
    pub puzzle: ShownRecord,
    notation: Notation,
    cost: Cost,
    pub moves: Vec<Move>,
    pub verdict: String,
    /// Or why the user's next move cannot be made.
    pub completion: Result<Completion>,
}

impl Drawing {
    /// The `solver` is asked only if the puzzle has no path of its own.
    pub fn new(
        mut puzzle: ShownRecord,
        solver: &Solver,
        notation: Notation,
        cost: Cost,
    ) -> Result<Self> {
        let path = puzzle.path.take();
        let mut drawing = Self {
            puzzle,
            notation,
            cost,
            moves: Vec::new(),
            verdict: String::new(),
            completion: Ok(Completion::Answered),
        };
        drawing.verdict = match path {
            Some((place, text)) => drawing.read(&text, place)?,
            None => drawing.solve(solver)?,
        };
        Ok(drawing)
    }

    /// Whether one step slides a whole line.
    pub fn slides_lines(&self) -> bool {
        self.cost == Cost::MultiTile
    }

    /// The moves of each step.
    pub fn slides(&self) -> impl Iterator<Item = &[Move]> + Clone {
        self.moves.chunk_by(|a, b| self.slides_lines() && a == b)
    }

    pub fn steps(&self) -> impl Iterator<Item = Step> {
        steps(&self.puzzle.board, self.slides(), self.notation)
    }

    /// Takes the path as far as it is legal, and returns the verdict.
    fn read(&mut self, text: &str, place: String) -> Result<String> {
        let keep = |batch: &[Move]| self.moves.extend_from_slice(batch);
        let (notation, text) = self.notation.named_in(text.as_bytes());
        let misread = match notation.read(text, &self.puzzle.board, &mut Vec::new(), keep) {
            Err(illegal @ Error::IllegalMove(_)) => Some(illegal),
            other => other.map(|()| None).context(place.clone())?,
        };
        let (mut end, mut legal) = (self.puzzle.board.clone(), 0);
        let played = end.play_on(0, &self.moves, |_, _| legal += 1);
        self.moves.truncate(legal);
        let remark = match played.err().or(misread) {
            Some(illegal) => {
                self.completion = Err(anyhow!(illegal).context(place));
                "and then an illegal one"
            }
            None if self.puzzle.target.is_met_by(&end) => "reaching the goal",
            None => "not reaching the goal",
        };
        Ok(self.describe(remark))
    }

    /// Takes the solver's path, and returns the verdict.
    fn solve(&mut self, solver: &Solver) -> Result<String> {
        let ShownRecord { board, goal, .. } = &self.puzzle;
        let outcome = solver.solve_to(board, goal, &mut Workspace::new())?;
        solver.cancel_token().check()?;
        self.moves = outcome.moves().unwrap_or_default().to_vec();
        self.completion = Ok(Completion::with_trouble(outcome.status() == Status::Limit));
        let (best, better) = match self.cost {
            Cost::Unit => ("the fewest possible", "has fewer"),
            _ => ("the cheapest possible", "costs less"),
        };
        Ok(match outcome.status() {
            Status::Optimal => self.describe(best),
            Status::Solved => {
                let bound = outcome.cost_bound().unwrap_or_default();
                self.describe(&format!("and no path {better} than {bound}"))
            }
            Status::Unsolvable => "unsolvable".into(),
            Status::Limit => format!("no path: {}", outcome.reason().unwrap_or_default()),
        })
    }

    fn describe(&self, remark: &str) -> String {
        const MOST_CHARACTERS: usize = 400;
        let (board, moves) = (&self.puzzle.board, &self.moves[..]);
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
