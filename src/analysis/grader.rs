//! Judges one claim about one board.

use std::sync::Arc;

use super::{
    claim::Claim,
    grade::{Grade, Rejection, Verdict, invalid, wrong},
};
use crate::{
    batch::Outcomes,
    board::{Bill, Board, Cost, Goal, Move, Notation, Shape, Target},
    error::{Error, excerpt},
    solver::{Algorithm, Problem, Solver, SolverBuilder, Status, Workspace},
    tables::{PathTable, Store},
};

pub struct Grader {
    /// For the boards that a table of paths answers.
    small: Solver,
    large: Solver,
    /// As `solve` runs by default. It gives a bound and a path where there is no proof.
    reference: Solver,
    /// Beyond this, the shortest length is not worked out.
    most_cells: usize,
    /// That of all solvers. Only under the default can a bare length be judged.
    cost: Cost,
    pub extras: Extras,
}

/// The figures that cost a search of their own, and so are worked out only if they are wanted.
#[derive(Default)]
pub struct Extras {
    pub distance_left: bool,
    /// `lower_bound` and `reference_length`, where there is no proof.
    pub reference: bool,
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
    for_reference: Workspace,
    outcomes: Outcomes,
    moves: Vec<Move>,
    /// Where the legal moves of the last path ended.
    played: Board,
    /// The last goal, and what it asks of the last board.
    goal: Goal,
    target: Target,
}

/// What is known of a solvable board's distance.
#[derive(Clone, Copy)]
struct Truth {
    at_least: f64,
    /// Of the length of every path, if they all have one.
    parity: Option<u32>,
    is_exact: bool,
    /// Of the best path that is known.
    length: Option<u64>,
}

impl Grader {
    /// `builder` has the limits and the `cost` of the searches for a proof.
    pub fn new(
        builder: SolverBuilder,
        cost: Cost,
        proves_any_size: bool,
        store: &Arc<Store>,
    ) -> Result<Self, Error> {
        let build = |builder: SolverBuilder| builder.build_on(Arc::clone(store));
        let proving = builder.clone().optimal(true);
        Ok(Self {
            small: build(proving.clone().algorithm(Algorithm::Lookup))?,
            large: build(proving)?,
            reference: build(builder)?,
            most_cells: most_cells_to_prove(proves_any_size),
            cost,
            extras: Extras::default(),
        })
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
        let known = claim.known_distance(self.cost);
        let mut truth = self.truth(problem, index, known, state)?;
        // A path is its own proof, but a bare length answers to a bound and to a path that we find.
        let is_a_length =
            claim.moves.is_none() && claim.length.is_some() && self.cost == Cost::Unit;
        let mut reference = None;
        if let Some(truth) = &mut truth
            && !truth.is_exact
            && (is_a_length || self.extras.reference)
        {
            let outcome =
                self.reference
                    .solve_to(problem.board, problem.goal, &mut state.for_reference)?;
            if is_a_length {
                truth.at_least = truth.at_least.max(outcome.cost_bound().unwrap_or_default());
                let found = outcome.moves().map(|path| path.len() as u64);
                truth.length = truth.length.into_iter().chain(found).min();
                truth.is_exact = truth.length == Some(truth.at_least as u64);
            }
            reference = Some(outcome);
        }
        let exact = truth.filter(|truth| truth.is_exact);
        let distance = exact.map(|truth| truth.at_least);
        let mut grade = Grade {
            verdict: Verdict::Correct,
            cost: self.cost,
            distance,
            lower_bound: truth.map(|truth| truth.at_least),
            reference_length: exact.and_then(|truth| truth.length),
            reference_cost: distance,
            ..Grade::default()
        };
        if let Err(rejection) = self.judge(problem, truth, claim, state, &mut grade) {
            (grade.verdict, grade.why) = rejection;
        } else if let Some((paid, least)) = grade.path_cost.zip(distance) {
            // A search rounds its prices, so a path may undercut its result by a few millionths.
            if known.is_some() && self.cost.exceeds(least, paid) {
                grade.why = match self.cost {
                    Cost::Unit => "the path is shorter than the known length".into(),
                    _ => "the path is cheaper than the known cost".into(),
                };
            } else if !self.cost.exceeds(paid, least) {
                grade.verdict = Verdict::Optimal;
            }
        }
        if let Some(outcome) = reference {
            let bounds = grade.lower_bound.into_iter().chain(outcome.cost_bound());
            grade.lower_bound = bounds.reduce(f64::max);
            grade.reference_cost = outcome.path_cost();
            grade.reference_length = outcome.moves().map(|path| path.len() as u64);
        }
        Ok(grade)
    }

    /// Tells of each board that the claim's legal moves pass: its step, and its distance.
    pub(crate) fn each_state(
        &self,
        Problem { board, goal }: Problem<'_>,
        claim: Claim<'_>,
        state: &mut GraderState,
        mut each: impl FnMut(u64, &Board, Option<f64>),
    ) {
        let (notation, text) = claim.notation.named_in(claim.moves.unwrap_or_default());
        state.played.copy_from(board);
        let (mut step, mut is_legal) = (0, true);
        let mut visit = |moves: &[Move]| {
            is_legal = is_legal && state.played.play(moves).is_ok();
            if is_legal {
                let left = self
                    .extras
                    .distance_left
                    .then(|| self.distance_left(goal, state));
                each(step, &state.played, left.flatten());
                step += 1;
            }
        };
        visit(&[]);
        // The grade has the fault, if there is one.
        let _ = notation.read(text, board, &mut Vec::new(), |moves| {
            moves.chunks(1).for_each(&mut visit)
        });
    }

    /// `None` for an unsolvable board.
    fn truth(
        &self,
        problem: Problem<'_>,
        index: Option<usize>,
        known: Option<f64>,
        state: &mut GraderState,
    ) -> Result<Option<Truth>, Error> {
        let Problem { board, goal } = problem;
        state.aim_at(goal, board)?;
        let parity = state.target.path_parity(board.blank());
        if known.is_some() || self.solver_for(board.shape()).is_none() {
            let counts_moves = self.cost == Cost::Unit;
            let classes = state.target.classes(board);
            let at_least = known.unwrap_or_else(|| match counts_moves {
                true => state.target.bound(&classes, usize::MAX) as f64,
                false => 0.0,
            });
            let is_goal = state.target.is_met_by(board);
            return Ok(board.is_solvable(goal).then_some(Truth {
                at_least,
                parity,
                is_exact: known.is_some() || is_goal,
                length: (counts_moves && known.is_some() || is_goal).then_some(at_least as u64),
            }));
        }
        if index.is_none() {
            self.solve(&[problem], state);
        }
        let outcome = state
            .outcomes
            .get(index.unwrap_or(0))
            .map_err(Error::clone)?;
        Ok(outcome.cost_bound().map(|at_least| Truth {
            at_least,
            parity,
            length: outcome.moves().map(|path| path.len() as u64),
            is_exact: outcome.status() == Status::Optimal,
        }))
    }

    /// The distance from where the last path's legal moves ended, if it can be proven.
    fn distance_left(&self, goal: &Goal, state: &mut GraderState) -> Option<f64> {
        if state.target.is_met_by(&state.played) {
            return Some(0.0);
        }
        let solver = self.solver_for(state.played.shape())?;
        let outcome = solver
            .solve_to(&state.played, goal, &mut state.workspace)
            .ok()?;
        outcome
            .path_cost()
            .filter(|_| outcome.status() == Status::Optimal)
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
        if let Some(unread) = claim.unread {
            return Err(unread.clone());
        }
        if claim.moves.is_none() && (claim.length.is_none() || self.cost != Cost::Unit) {
            return invalid("this input lacks the column of answers");
        }
        if claim.says_unsolvable() {
            return truth.map_or(Ok(()), |_| wrong("the board is solvable"));
        }
        if claim.is_empty() && truth.is_none_or(|truth| truth.at_least > 0.0 || !truth.is_exact) {
            return wrong("there is no answer");
        }
        let claimed = claim.length()?;
        grade.length = claimed;
        let Some(text) = claim.moves else {
            grade.path_cost = claimed.map(|length| length as f64);
            return judge_length(claimed.unwrap_or_default(), truth);
        };
        let (notation, text) = claim.notation.named_in(text);
        let replayed = state.replay(text, notation, board, grade);
        if grade.legal_length.is_some() && self.extras.distance_left {
            grade.distance_left = self.distance_left(goal, state);
        }
        let Err((verdict, why)) = replayed else {
            return Ok(());
        };
        let is_astray = grade.path_cost.is_some() && !state.target.is_met_by(&state.played);
        grade.ends_at = (is_astray && goal.is_one_board()).then(|| state.played.clone());
        if truth.is_none() {
            return Err((verdict, format!("{why}; the board is unsolvable")));
        }
        // `Words` and `Compact` are read just as `Blank` and `Tile` are.
        let others = Notation::ALL.into_iter();
        let mut others = others.filter(|it| !matches!(it, Notation::Words | Notation::Compact));
        grade.passes_in = others.find(|&other| {
            let mut grade = Grade {
                length: claimed,
                ..Grade::default()
            };
            state.replay(text, other, board, &mut grade).is_ok()
        });
        Err((verdict, why))
    }
}

/// Judges a length that comes without its path, and so claims to be the shortest.
fn judge_length(claimed: u64, truth: Option<Truth>) -> Result<(), Rejection> {
    let Some(truth) = truth else {
        return wrong("the board is unsolvable");
    };
    let at_least = truth.at_least as u64;
    match truth.length {
        _ if claimed < at_least => wrong(format!("no path is shorter than {at_least}")),
        Some(found) if claimed > found => wrong(format!("there is a path of length {found}")),
        _ if truth.parity == Some(1 - claimed as u32 % 2) => {
            let parity = ["odd", "even"][claimed as usize % 2];
            wrong(format!("every path from this board has an {parity} length"))
        }
        _ if truth.is_exact => Ok(()),
        found => {
            let at_most = found.map_or(String::new(), |it| format!(" and at most {it}"));
            Err((
                Verdict::Unproven,
                format!("the shortest length is at least {at_least}{at_most}"),
            ))
        }
    }
}

impl Default for GraderState {
    fn default() -> Self {
        Self {
            workspace: Workspace::new(),
            for_reference: Workspace::new(),
            outcomes: Outcomes::default(),
            moves: Vec::new(),
            played: Board::placeholder(),
            goal: Goal::First,
            target: Target::new(&Goal::First, Shape::EIGHT_PUZZLE).expect("it fits any shape"),
        }
    }
}

impl GraderState {
    /// For when a window has been graded. A worker may then be idle for long.
    pub fn free_huge_paths(&mut self) {
        self.outcomes.free_huge_paths();
    }

    fn aim_at(&mut self, goal: &Goal, board: &Board) -> Result<(), Error> {
        let may_differ = board.has_equal_tiles() || goal.has_equal_tiles();
        if may_differ || self.goal != *goal || self.target.shape != board.shape() {
            (self.target, self.goal) = (Target::of(goal, board)?, goal.clone());
        }
        Ok(())
    }

    /// Plays the path, and fills in what the grade says of it. The grade's `length` comes in as the
    /// claimed one, if any, and goes out as the real one.
    fn replay(
        &mut self,
        text: &[u8],
        notation: Notation,
        board: &Board,
        grade: &mut Grade,
    ) -> Result<(), Rejection> {
        self.played.copy_from(board);
        let (mut bill, mut lines) = (Bill::new(grade.cost), Bill::new(Cost::MultiTile));
        let (mut real, mut legal, mut legality) = (0, 0, Ok(()));
        let play = |moves: &[Move]| {
            if legality.is_ok() {
                legality = self.played.play_on(real, moves, |step, slide| {
                    bill.add(step, slide.tile);
                    lines.add(step, slide.tile);
                    legal += 1;
                });
            }
            real += moves.len() as u64;
        };
        let claimed = grade.length;
        match notation.read(text, board, &mut self.moves, play) {
            Ok(()) => grade.length = Some(real),
            Err(illegal @ Error::IllegalMove(_)) => legality = Err(illegal),
            Err(unreadable) => return invalid(unreadable.to_string()),
        }
        grade.legal_length = Some(legal);
        legality.or_else(|illegal| wrong(illegal.to_string()))?;
        grade.path_cost = Some(bill.total());
        grade.multi_tile_length = Some(lines.total() as u64);
        if !self.target.is_met_by(&self.played) {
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
