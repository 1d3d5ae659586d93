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
    pub notation: Notation,
    /// Whether `moves` is prose in which no answer was found.
    pub is_missing: bool,
    pub length: Option<&'a [u8]>,
    pub status: Option<&'a [u8]>,
    /// The shortest length, which is trusted.
    pub known: Option<&'a [u8]>,
}

pub struct Grade {
    pub verdict: Verdict,
    pub length: Option<u64>,
    pub shortest: Option<u64>,
    /// No path is shorter.
    pub lower_bound: Option<u64>,
    /// The length of the path that `solve` finds.
    pub reference_length: Option<u64>,
    /// The moves before the first illegal one, and the distance from where they end.
    pub legal_length: Option<u64>,
    pub distance_left: Option<u64>,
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
    pub extras: Extras,
}

/// The figures that cost a search of their own, and so are worked out only if they are wanted.
#[derive(Default)]
pub struct Extras {
    pub distance_left: bool,
    /// The solver for `lower_bound` and `reference_length`, where there is no proof.
    pub reference: Option<Solver>,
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
    for_reference: Workspace,
    outcomes: Outcomes,
    moves: Vec<Move>,
    /// Where the legal moves of the last path ended, and how many they were.
    played: Board,
    legal: u64,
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

    fn known_length(self) -> Option<u64> {
        let length: f64 = str::from_utf8(self.known?).ok()?.parse().ok()?;
        (length >= 0.0 && length.fract() == 0.0).then_some(length as u64)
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
            lower_bound: None,
            reference_length: None,
            legal_length: None,
            distance_left: None,
            why,
            passes_in: None,
        }
    }

    /// The share of the distance that the answer covers, from 0 to 1. `None` if that is not known.
    pub fn progress(&self) -> Option<f64> {
        if self.verdict.passes() || self.legal_length.is_none() || self.lower_bound.is_none() {
            return Some(f64::from(u8::from(self.verdict.passes())));
        }
        let covered = self.shortest?.saturating_sub(self.distance_left?);
        Some(covered as f64 / self.shortest?.max(1) as f64)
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

    /// Grades a claim about the problem that [`Self::solve`] last had at `index`, or that it has
    /// not had. Fails if its goal has another shape.
    pub(crate) fn grade(
        &self,
        problem: Problem<'_>,
        index: Option<usize>,
        claim: Claim<'_>,
        state: &mut GraderState,
    ) -> Result<Grade, Error> {
        let mut truth = self.truth(problem, index, claim.known_length(), state)?;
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
        let shortest = exact.map(|truth| truth.at_least);
        let mut grade = Grade {
            verdict: Verdict::Correct,
            shortest,
            lower_bound: truth.map(|truth| truth.at_least),
            reference_length: shortest,
            ..Grade::invalid(String::new())
        };
        if let Err(rejection) = self.judge(problem, truth, claim, state, &mut grade) {
            (grade.verdict, grade.why) = rejection;
        } else if grade.length.is_some() && grade.length == grade.shortest {
            grade.verdict = Verdict::Optimal;
        } else if grade.length.is_some() && grade.length < grade.shortest {
            grade.why = "the path is shorter than the known length".into();
        }
        let needs_a_reference = truth.is_some() && shortest.is_none();
        if let Some(solver) = self.extras.reference.as_ref().filter(|_| needs_a_reference) {
            let outcome = solver.solve_to(problem.board, problem.goal, &mut state.for_reference)?;
            grade.lower_bound = grade.lower_bound.max(outcome.lower_bound().map(u64::from));
            grade.reference_length = outcome.moves().map(|path| path.len() as u64);
        }
        Ok(grade)
    }

    /// `None` for an unsolvable board.
    fn truth(
        &self,
        problem: Problem<'_>,
        index: Option<usize>,
        known: Option<u64>,
        state: &mut GraderState,
    ) -> Result<Option<Truth>, Error> {
        let Problem { board, goal } = problem;
        state.aim_at(goal, board.shape())?;
        if known.is_some() || self.solver_for(board.shape()).is_none() {
            let at_least = known.unwrap_or_else(|| board.manhattan_distance(&state.target) as u64);
            return Ok(board.can_reach(&state.target).then_some(Truth {
                at_least,
                is_exact: known.is_some() || at_least == 0,
            }));
        }
        if index.is_none() {
            self.solve(&[problem], state);
        }
        let outcome = state
            .outcomes
            .get(index.unwrap_or(0))
            .map_err(Error::clone)?;
        Ok(outcome.lower_bound().map(|bound| Truth {
            at_least: bound.into(),
            is_exact: outcome.status() == Status::Optimal,
        }))
    }

    /// The distance from where the last path's legal moves ended, if it can be proven.
    fn distance_left(&self, goal: &Goal, state: &mut GraderState) -> Option<u64> {
        if state.played == state.target {
            return Some(0);
        }
        let solver = self.solver_for(state.played.shape())?;
        let outcome = solver
            .solve_to(&state.played, goal, &mut state.workspace)
            .ok()?;
        let distance = outcome
            .lower_bound()
            .filter(|_| outcome.status() == Status::Optimal);
        distance.map(u64::from)
    }

    /// Also fills in what the grade says of the answer's path.
    fn judge(
        &self,
        Problem { board, goal }: Problem<'_>,
        truth: Option<Truth>,
        claim: Claim<'_>,
        state: &mut GraderState,
        grade: &mut Grade,
    ) -> Result<(), Rejection> {
        if claim.moves.is_none() && claim.length.is_none() {
            return invalid("this input lacks the column of answers");
        }
        if claim.is_missing {
            return invalid("found no answer in the text");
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
        let replayed = state.replay(text, claim.notation, board, &mut grade.length);
        if !matches!(replayed, Err((Verdict::Invalid, _))) {
            grade.legal_length = Some(state.legal);
            if self.extras.distance_left {
                grade.distance_left = self.distance_left(goal, state);
            }
        }
        let Err((verdict, why)) = replayed else {
            return Ok(());
        };
        if truth.is_none() {
            return Err((verdict, format!("{why}; the board is unsolvable")));
        }
        let others = [
            Notation::Blank,
            Notation::Tile,
            Notation::Numbers,
            Notation::Cells,
            Notation::Boards,
        ];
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
            for_reference: Workspace::new(),
            outcomes: Outcomes::default(),
            moves: Vec::new(),
            played: Board::placeholder(),
            legal: 0,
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
        self.legal = 0;
        let mut real = 0;
        let mut legality = Ok(());
        let play = |moves: &[Move]| {
            if legality.is_ok() {
                legality = self.played.play_on(real, moves, |_| self.legal += 1);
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
