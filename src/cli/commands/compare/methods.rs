//! Which methods a comparison runs.

use anyhow::{Result, ensure};
use clap::Args;

use crate::{
    board::{Cost, Shape},
    cli::commands::options::{self, TuningFlags},
    heuristic::Heuristic,
    solver::{Algorithm, Solver, SolverBuilder, Takes, TieBreak},
};

/// Each takes memory on every thread, and a line of the table.
const MOST_METHODS: usize = 256;

#[derive(Args)]
#[command(next_help_heading = "Methods")]
pub struct MethodListFlags {
    /// Heuristics, apart by commas [default: a useful set for the size]
    #[arg(long, alias = "heuristic", value_name = "A,B,C", value_parser = Heuristic::parse_list)]
    heuristics: Vec<Vec<Heuristic>>,
    /// Algorithms, apart by commas; each runs with every heuristic, if it takes one
    #[arg(short, long, alias = "algorithm", value_name = "X,Y", value_delimiter = ',', value_parser = options::algorithms())]
    algorithms: Vec<Algorithm>,
    /// Weights, apart by commas; astar, idastar and ees run with each
    #[arg(long, value_name = "W,W", value_delimiter = ',')]
    weight: Vec<f64>,
    /// Widths, apart by commas; beam runs with each
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = options::beam_width())]
    beam_width: Vec<usize>,
    /// Tie-breaks, apart by commas; each best-first search runs with each
    #[arg(long, value_name = "RULE,RULE", value_delimiter = ',', value_parser = options::tie_breaks())]
    tie_break: Vec<TieBreak>,
    /// What moving tile t costs: 1, t, 1/t, its square root; or 1 for a whole line
    #[arg(long, value_name = "NAME", value_parser = options::costs())]
    pub cost: Option<Cost>,
    #[command(flatten)]
    tuning: TuningFlags,
    /// Only score the heuristics and estimates, on every board
    #[arg(long, conflicts_with_all = ["algorithms", "weight", "beam_width", "tie_break", "move_order"])]
    pub no_search: bool,
}

/// Methods that differ in an instructive way, and all end in reasonable time on a random board.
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
            "pdb",
        ),
        _ => (&[Algorithm::Beam, Algorithm::Construct], "pdb"),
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

impl MethodListFlags {
    /// The ids of the flags that choose a method, which saved rows have done already.
    pub const IDS: [&str; 8] = [
        "heuristics",
        "algorithms",
        "weight",
        "beam_width",
        "tie_break",
        "cost",
        "move_order",
        "no_search",
    ];

    pub fn is_sweep(&self) -> bool {
        !self.weight.is_empty() || !self.beam_width.is_empty()
    }

    pub fn cost(&self) -> Cost {
        self.cost.unwrap_or_default()
    }

    /// Whether the default columns of a row could not tell what method it is of.
    pub fn need_complete_rows(&self) -> bool {
        self.no_search || self.cost() != Cost::Unit || !self.tie_break.is_empty()
    }

    /// Every combination that makes sense, in the order given. `shape` is the first board's, and
    /// `limits` hold for each search.
    pub fn builders(&self, shape: Shape, limits: SolverBuilder) -> Result<Vec<SolverBuilder>> {
        let cost = self.cost();
        let mut heuristics = self.heuristics.concat();
        if self.no_search {
            if heuristics.is_empty() {
                heuristics = Heuristic::parse_list(worth_scoring(shape, cost))?;
            }
            let scoring = vec![Solver::builder().cost(cost).without_search()];
            return with_each(scoring, &heuristics, SolverBuilder::heuristic);
        }
        let (algorithms, heuristics) = self.or_defaults(shape, heuristics)?;
        ensure!(
            self.weight.iter().all(|&weight| weight == 1.0)
                || algorithms.iter().any(|one| one.takes(Takes::Weight)),
            "only {} take a weight",
            Algorithm::taking(Takes::Weight)
        );
        ensure!(
            self.tie_break.is_empty() || algorithms.iter().any(|one| one.takes(Takes::TieBreak)),
            "only {} take a tie-break",
            Algorithm::taking(Takes::TieBreak)
        );
        let common = self.tuning.apply(limits).cost(cost);
        let usual = [Heuristic::default_for(shape.cells(), cost)];
        let mut methods = Vec::new();
        for &algorithm in algorithms {
            let mut own = vec![common.clone().algorithm(algorithm)];
            if algorithm.takes(Takes::Heuristic) {
                // A search from both ends has a default of its own.
                let takes_the_usual =
                    heuristics.is_empty() && !algorithm.takes(Takes::BackwardHeuristic);
                let heuristics = if takes_the_usual {
                    &usual[..]
                } else {
                    &heuristics
                };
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

    fn or_defaults(
        &self,
        shape: Shape,
        heuristics: Vec<Heuristic>,
    ) -> Result<(&[Algorithm], Vec<Heuristic>)> {
        Ok(match (&self.algorithms[..], heuristics.is_empty()) {
            ([], true) => {
                let (algorithms, heuristics) = useful_set(shape, self.cost());
                (algorithms, Heuristic::parse_list(heuristics)?)
            }
            ([], false) if shape.cells() <= 9 => (&[Algorithm::AStar], heuristics),
            ([], false) => (&[Algorithm::IdaStar], heuristics),
            (algorithms, true) => (algorithms, heuristics),
            (algorithms, false) => {
                ensure!(
                    algorithms.iter().any(|one| one.takes(Takes::Heuristic)),
                    "none of these algorithms takes a heuristic"
                );
                (algorithms, heuristics)
            }
        })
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
    let vary = |builder: SolverBuilder| {
        values
            .iter()
            .map(move |it| set(builder.clone(), it.clone()))
    };
    Ok(builders.into_iter().flat_map(vary).collect())
}

fn check_count(methods: usize) -> Result<()> {
    ensure!(
        methods <= MOST_METHODS,
        "a comparison has at most {MOST_METHODS} methods"
    );
    Ok(())
}
