//! Judges one claim about one board.

use crate::{
    batch::Outcomes,
    board::{Board, Goal, Move, Notation, Shape},
    error::{Error, excerpt},
    solver::{Algorithm, Problem, Solver, SolverBuilder, Status, Workspace},
    tables::PathTable,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Optimal,
    Correct,
    Wrong,
    Invalid,
}

impl Verdict {
    pub const ALL: [Self; 4] = [Self::Optimal, Self::Correct, Self::Wrong, Self::Invalid];

    pub fn name(self) -> &'static str {
        ["optimal", "correct", "wrong", "invalid"][self as usize]
    }

    pub fn passes(self) -> bool {
        matches!(self, Self::Optimal | Self::Correct)
    }
}

/// The fields of an answer. One is `None` if the answers have no such column.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub moves: Option<&'a [u8]>,
    pub length: Option<&'a [u8]>,
    pub status: Option<&'a [u8]>,
}

pub struct Grade {
    pub verdict: Verdict,
    pub length: Option<u64>,
    pub shortest: Option<u64>,
    pub why: String,
    /// Another notation, in which a failed path would reach the goal.
    pub passes_in: Option<Notation>,
}

pub struct Grader {
    /// For the boards that a table of paths answers.
    pub small: Solver,
    pub large: Solver,
    /// A very short search, for a lower bound where the shortest length is not known.
    pub bounding: Solver,
    /// Beyond this, the shortest length is not worked out.
    pub most_cells: usize,
    pub notation: Notation,
}

/// The largest board whose shortest length is worked out, only to judge another result by.
pub fn most_cells_to_prove(however_long_it_takes: bool) -> usize {
    if however_long_it_takes {
        Shape::MAX_CELLS
    } else {
        16
    }
}

/// One thread's scratch memory.
pub struct GraderState {
    workspace: Workspace,
    for_bounds: Workspace,
    outcomes: Outcomes,
    moves: Vec<Move>,
    played: Board,
    /// The last goal, and the board that it means.
    goal: Goal,
    target: Board,
}

/// What is known of a solvable board's distance.
#[derive(Clone, Copy)]
struct Truth {
    /// It has the parity of every path.
    at_least: u64,
    is_exact: bool,
}

/// Over a hundred times the path that construction finds on the largest board.
const LONGEST_CLAIM: u64 = 1_000_000_000;

/// The verdict on an answer that does not pass, and why.
type Rejection = (Verdict, String);

fn wrong<T>(why: impl Into<String>) -> Result<T, Rejection> {
    Err((Verdict::Wrong, why.into()))
}

fn invalid<T>(why: impl Into<String>) -> Result<T, Rejection> {
    Err((Verdict::Invalid, why.into()))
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

    fn length(self) -> Result<Option<u64>, Rejection> {
        let Some(text) = self.length.map(String::from_utf8_lossy) else {
            return Ok(None);
        };
        match text.parse::<f64>() {
            Ok(length) if length > LONGEST_CLAIM as f64 => wrong(format!(
                "{} moves are more than any path has",
                excerpt(&text, 30)
            )),
            Ok(length) if length >= 0.0 && length.fract() == 0.0 => Ok(Some(length as u64)),
            _ if text.is_empty() && self.moves.is_some() => Ok(None),
            _ if text.is_empty() => wrong("there is no answer"),
            _ => invalid(format!("'{}' is not a length", excerpt(&text, 20))),
        }
    }
}

impl Grade {
    /// The grade of a record that has no board to judge by.
    pub fn invalid(why: String) -> Self {
        Self {
            verdict: Verdict::Invalid,
            length: None,
            shortest: None,
            why,
            passes_in: None,
        }
    }

    pub fn excess(&self) -> Option<u64> {
        let excess = self.length?.checked_sub(self.shortest?);
        excess.filter(|_| self.verdict.passes())
    }
}

impl Grader {
    /// The options of [`Self::bounding`]: linear conflict, and a few microseconds of IDA* on it.
    pub fn bounding_search() -> SolverBuilder {
        let heuristic = "linear-conflict".parse().expect("it is built in");
        let search = Solver::builder().algorithm(Algorithm::IdaStar);
        search.heuristic(heuristic).max_nodes(256).timed(false)
    }

    pub fn is_quick(shape: Shape) -> bool {
        shape.cells() <= PathTable::MAX_CELLS
    }

    fn solver_for(&self, shape: Shape) -> Option<&Solver> {
        if Self::is_quick(shape) {
            Some(&self.small)
        } else {
            (shape.cells() <= self.most_cells).then_some(&self.large)
        }
    }

    /// Works out the shortest lengths for a window: quick problems, or a slow one alone.
    pub(crate) fn solve(&self, problems: &[Problem<'_>], state: &mut GraderState) {
        if let Some(first) = problems.first()
            && let Some(solver) = self.solver_for(first.board.shape())
        {
            state.outcomes.solve(solver, problems, &mut state.workspace);
        }
    }

    /// Grades a claim about the problem that [`Self::solve`] last had at `index`. Fails if its
    /// goal has another shape.
    pub(crate) fn grade(
        &self,
        problem: Problem<'_>,
        index: usize,
        claim: Claim<'_>,
        state: &mut GraderState,
    ) -> Result<Grade, Error> {
        let mut truth = self.truth(problem, index, state)?;
        // A path is its own proof, but a bare length has only the bound to answer to.
        if let Some(truth) = truth
            .as_mut()
            .filter(|it| !it.is_exact && claim.moves.is_none())
        {
            let Problem { board, goal } = problem;
            let outcome = self.bounding.solve_to(board, goal, &mut state.for_bounds)?;
            truth.at_least = (truth.at_least).max(outcome.lower_bound().unwrap_or(0).into());
        }
        let exact = truth.filter(|truth| truth.is_exact);
        let mut grade = Grade {
            verdict: Verdict::Correct,
            length: None,
            shortest: exact.map(|truth| truth.at_least),
            why: String::new(),
            passes_in: None,
        };
        if let Err(rejection) = self.judge(problem.board, truth, claim, state, &mut grade) {
            (grade.verdict, grade.why) = rejection;
        } else if grade.length.is_some() && grade.length == grade.shortest {
            grade.verdict = Verdict::Optimal;
        }
        Ok(grade)
    }

    /// `None` for an unsolvable board.
    fn truth(
        &self,
        Problem { board, goal }: Problem<'_>,
        index: usize,
        state: &mut GraderState,
    ) -> Result<Option<Truth>, Error> {
        state.aim_at(goal, board.shape())?;
        if self.solver_for(board.shape()).is_none() {
            let at_least = board.manhattan_distance(&state.target) as u64;
            return Ok(board.can_reach(&state.target).then_some(Truth {
                at_least,
                is_exact: at_least == 0,
            }));
        }
        let outcome = state.outcomes.get(index).map_err(Error::clone)?;
        Ok(outcome.lower_bound().map(|bound| Truth {
            at_least: bound.into(),
            is_exact: outcome.status() == Status::Optimal,
        }))
    }

    /// Also fills in the grade's `length` and `passes_in`.
    fn judge(
        &self,
        board: &Board,
        truth: Option<Truth>,
        claim: Claim<'_>,
        state: &mut GraderState,
        grade: &mut Grade,
    ) -> Result<(), Rejection> {
        if claim.moves.is_none() && claim.length.is_none() {
            return invalid("this input lacks the column of answers");
        }
        if claim.says_unsolvable() {
            return truth.map_or(Ok(()), |_| wrong("the board is solvable"));
        }
        if claim.is_empty() && truth.is_none_or(|truth| truth.at_least > 0) {
            return wrong("there is no answer");
        }
        let claimed = claim.length()?;
        grade.length = claimed;
        let Some(text) = claim.moves else {
            return judge_length(claimed.unwrap_or_default(), board.shape(), truth);
        };
        let Err((verdict, why)) = state.replay(text, self.notation, board, &mut grade.length)
        else {
            return Ok(());
        };
        if truth.is_none() {
            return Err((verdict, format!("{why}; the board is unsolvable")));
        }
        let others = [Notation::Blank, Notation::Tile, Notation::Numbers];
        grade.passes_in = others.into_iter().find(|&other| {
            let mut length = claimed;
            state.replay(text, other, board, &mut length).is_ok()
        });
        Err((verdict, why))
    }
}

/// Judges a length that comes without its path.
fn judge_length(length: u64, shape: Shape, truth: Option<Truth>) -> Result<(), Rejection> {
    let Some(Truth { at_least, .. }) = truth else {
        return wrong("the board is unsolvable");
    };
    if length < at_least {
        return wrong(format!("no path is shorter than {at_least}"));
    }
    // The smallest puzzles have so few boards that an honest solver may well repeat one.
    let boards = (2..=shape.cells() as u64)
        .take(20)
        .fold(1, u64::saturating_mul)
        / 2;
    if length > boards.max(1000) {
        return wrong(format!(
            "a {shape} puzzle has only {boards} boards to pass through"
        ));
    }
    if length % 2 != at_least % 2 {
        let parity = ["even", "odd"][at_least as usize % 2];
        return wrong(format!("every path from this board has an {parity} length"));
    }
    Ok(())
}

impl Default for GraderState {
    fn default() -> Self {
        Self {
            workspace: Workspace::new(),
            for_bounds: Workspace::new(),
            outcomes: Outcomes::default(),
            moves: Vec::new(),
            played: Board::placeholder(),
            goal: Goal::First,
            target: Board::placeholder(),
        }
    }
}

impl GraderState {
    fn aim_at(&mut self, goal: &Goal, shape: Shape) -> Result<(), Error> {
        if self.goal != *goal || self.target.shape() != shape {
            self.target = goal.board(shape)?;
            self.goal = goal.clone();
        }
        Ok(())
    }

    /// Plays the path. `length` comes in as the claimed one, if any, and goes out as the real one.
    fn replay(
        &mut self,
        text: &[u8],
        notation: Notation,
        board: &Board,
        length: &mut Option<u64>,
    ) -> Result<(), Rejection> {
        let reject = |error: Error| match error {
            Error::IllegalMove(_) => wrong(error.to_string()),
            _ => invalid(error.to_string()),
        };
        self.played.copy_from(board);
        let mut real = 0;
        let mut legality = Ok(());
        let play = |moves: &[Move]| {
            if legality.is_ok() {
                legality = self.played.play_on(real, moves, |_| {});
            }
            real += moves.len() as u64;
        };
        let read = notation.read(text, board, &mut self.moves, play);
        read.or_else(reject)?;
        let claimed = length.replace(real);
        legality.or_else(reject)?;
        if self.played != self.target {
            let end = excerpt(&self.played.to_string(), 200);
            return wrong(format!("the path ends at {end}"));
        }
        match claimed {
            Some(claimed) if claimed != real => {
                wrong(format!("the path has {real} moves, not {claimed}"))
            }
            _ => Ok(()),
        }
    }
}
