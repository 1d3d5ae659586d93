//! Which methods a comparison runs.

use anyhow::{Result, ensure};
use clap::Args;

use crate::{
    board::{Cost, Goal, Move, Shape},
    heuristic::Heuristic,
    ops::{names, options::check_apart, parse},
    solver::{Algorithm, Solver, SolverBuilder, Takes, TieBreak},
};

/// Each takes memory on every thread, and a line of the table.
const MOST_METHODS: usize = 256;

/// The methods of a comparison: every combination of these that makes sense.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Methods", about = None, long_about = None)]
pub struct MethodLists {
    /// The heuristics to compare [default: a useful set for the size]
    #[arg(long, alias = "heuristic", value_name = "A,B,C", value_parser = Heuristic::parse_list)]
    pub heuristics: Vec<Vec<Heuristic>>,
    /// The algorithms to compare, each with every heuristic that it takes
    #[arg(short, long, alias = "algorithm", value_name = "X,Y", value_delimiter = ',', value_parser = names::algorithms())]
    pub algorithms: Vec<Algorithm>,
    /// The weights to compare, for astar, idastar and ees
    #[arg(long, value_name = "W,W", value_delimiter = ',')]
    pub weight: Vec<f64>,
    /// The widths to compare, for beam
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = parse::count::<usize>)]
    pub beam_width: Vec<usize>,
    /// The tie-break rules to compare, for the best-first searches
    #[arg(long, value_name = "RULE,RULE", value_delimiter = ',', value_parser = names::tie_breaks())]
    pub tie_break: Vec<TieBreak>,
    /// For astar: never expand a state twice
    #[arg(long)]
    pub no_reopen: bool,
    /// What moving tile t costs: 1 (unit), t (heavy), 1/t (inverse) or √t (sqrt). Under mtm, sliding a whole line costs 1
    #[arg(long, value_name = "NAME", value_parser = names::costs())]
    pub cost: Option<Cost>,
    /// The order in which moves are tried, which decides ties and so node counts [default: ulrd]
    #[arg(long, value_name = "LETTERS", value_parser = parse::move_order)]
    pub move_order: Option<[Move; 4]>,
    /// Only score the heuristics and estimates, on every board
    #[arg(long)]
    pub no_search: bool,
}

/// Methods that differ in an instructive way, and all end in reasonable time on a random board.
/// With no heuristics, each has its default.
fn useful_set(shape: Shape, cost: Cost) -> (&'static [Algorithm], &'static str) {
    // Under other costs, only the best tables are quick enough beyond 9 cells.
    let counts_moves = cost == Cost::Unit;
    match shape.cells() {
        ..=9 if counts_moves => (
            &[Algorithm::AStar],
            "misplaced,manhattan,linear-conflict,walking-distance,pdb",
        ),
        ..=9 => (
            &[Algorithm::AStar],
            "misplaced,manhattan,linear-conflict,pdb",
        ),
        10..=12 if counts_moves && shape.rows().max(shape.cols()) < 6 => {
            (&[Algorithm::IdaStar], "manhattan,linear-conflict,pdb")
        }
        16 if counts_moves && shape.rows() == 4 => {
            (&[Algorithm::FastIdaStar], "pdb-5-5-5,pdb-6-6-3,pdb-7-8")
        }
        10..=16 => (
            &[
                Algorithm::FastIdaStar,
                Algorithm::Beam,
                Algorithm::Construct,
            ],
            "",
        ),
        _ => (&[Algorithm::Beam, Algorithm::Construct], ""),
    }
}

/// With no search, a weak heuristic costs nothing.
fn worth_scoring(shape: Shape, cost: Cost) -> &'static str {
    match shape.cells() {
        ..=9 => useful_set(shape, cost).1,
        10..=16 => "manhattan,linear-conflict,pdb",
        _ => "manhattan,linear-conflict",
    }
}

/// The heuristics of a list that can follow the goal.
fn those_for(goal: &Goal, names: &str) -> Result<Vec<Heuristic>> {
    let mut heuristics = Heuristic::parse_list(names)?;
    heuristics.retain(|it| goal.is_one_board() || it.follows_classes());
    Ok(heuristics)
}

impl MethodLists {
    /// Each flag, and whether it is given. Those that only a search has come first.
    pub(super) fn given(&self) -> [(&'static str, bool); 9] {
        [
            ("--algorithms", !self.algorithms.is_empty()),
            ("--weight", !self.weight.is_empty()),
            ("--beam-width", !self.beam_width.is_empty()),
            ("--tie-break", !self.tie_break.is_empty()),
            ("--no-reopen", self.no_reopen),
            ("--move-order", self.move_order.is_some()),
            ("--heuristics", !self.heuristics.is_empty()),
            ("--cost", self.cost.is_some()),
            ("--no-search", self.no_search),
        ]
    }

    pub(super) fn check(&self) -> Result<()> {
        let [of_a_search @ .., _, _, no_search] = self.given();
        check_apart(no_search, &of_a_search)
    }

    pub(super) fn is_sweep(&self) -> bool {
        !self.weight.is_empty() || !self.beam_width.is_empty()
    }

    pub(super) fn cost(&self) -> Cost {
        self.cost.unwrap_or_default()
    }

    /// Every combination that makes sense, in the order given. `shape` is the first board's, and
    /// `limits` hold for each search.
    pub(super) fn builders(
        &self,
        shape: Shape,
        goal: &Goal,
        limits: SolverBuilder,
    ) -> Result<Vec<SolverBuilder>> {
        let cost = self.cost();
        let mut heuristics = self.heuristics.concat();
        if self.no_search {
            if heuristics.is_empty() {
                heuristics = those_for(goal, worth_scoring(shape, cost))?;
            }
            let scoring = vec![Solver::builder().cost(cost).without_search()];
            return with_each(scoring, &heuristics, SolverBuilder::heuristic);
        }
        let algorithms = match &self.algorithms[..] {
            [] if heuristics.is_empty() => {
                let (algorithms, names) = useful_set(shape, cost);
                if !names.is_empty() {
                    heuristics = those_for(goal, names)?;
                }
                algorithms
            }
            // A function as the heuristic guides only A*, and the others are compared in the same search.
            [] if shape.cells() <= 9 || heuristics.iter().any(Heuristic::is_batched) => {
                &[Algorithm::AStar]
            }
            [] => &[Algorithm::IdaStar],
            given => given,
        };
        let any_takes = |option| algorithms.iter().any(|one| one.takes(option));
        ensure!(
            heuristics.is_empty() || any_takes(Takes::Heuristic),
            "none of these algorithms takes a heuristic"
        );
        ensure!(
            self.weight.iter().all(|&weight| weight == 1.0) || any_takes(Takes::Weight),
            "only {} take a weight",
            Algorithm::taking(Takes::Weight)
        );
        ensure!(
            self.tie_break.is_empty() || any_takes(Takes::TieBreak),
            "only {} take a tie-break",
            Algorithm::taking(Takes::TieBreak)
        );
        ensure!(
            !self.no_reopen || any_takes(Takes::NoReopen),
            "--no-reopen is only for {}",
            Algorithm::taking(Takes::NoReopen)
        );
        let common = (limits.cost(cost)).maybe(SolverBuilder::move_order, self.move_order);
        let usual = vec![Heuristic::default_for(shape.cells(), cost)];
        let mut methods = Vec::new();
        for &algorithm in algorithms {
            let reopens = !(self.no_reopen && algorithm.takes(Takes::NoReopen));
            let mut own = vec![common.clone().algorithm(algorithm).reopen(reopens)];
            if algorithm.takes(Takes::Heuristic) {
                // A search from both ends has a default of its own, and a beam has its own guide.
                let takes_the_usual = heuristics.is_empty()
                    && !algorithm.takes(Takes::BackwardHeuristic)
                    && algorithm != Algorithm::Beam;
                let heuristics = if takes_the_usual { &usual } else { &heuristics };
                own = with_each(own, heuristics, SolverBuilder::heuristic)?;
            }
            if algorithm.takes(Takes::Weight) {
                own = with_each(own, &self.weight, SolverBuilder::weight)?;
            }
            if algorithm.takes(Takes::BeamWidth) {
                own = with_each(own, &self.beam_width, SolverBuilder::beam_width)?;
            }
            if algorithm.takes(Takes::TieBreak) {
                own = with_each(own, &self.tie_break, SolverBuilder::tie_break)?;
            }
            methods.extend(own);
            check_count(methods.len())?;
        }
        Ok(methods)
    }
}

/// Each builder once for each value, or as it is if there are none.
fn with_each<T: Clone>(
    builders: Vec<SolverBuilder>,
    values: &[T],
    set: fn(SolverBuilder, T) -> SolverBuilder,
) -> Result<Vec<SolverBuilder>> {
    if values.is_empty() {
        return Ok(builders);
    }
    check_count(builders.len() * values.len())?;
    let mut varied = Vec::new();
    for builder in builders {
        varied.extend(values.iter().map(|it| set(builder.clone(), it.clone())));
    }
    Ok(varied)
}

fn check_count(methods: usize) -> Result<()> {
    ensure!(
        methods <= MOST_METHODS,
        "a comparison has at most {MOST_METHODS} methods"
    );
    Ok(())
}
