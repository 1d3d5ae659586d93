//! The flags that choose and tune a search.

use std::time::Duration;

use clap::Args;

use super::{
    algorithms, heuristics,
    names::{costs, tie_breaks},
    values::{count_from_1_to, move_order, time},
};
use crate::{
    board::{Cost, Move},
    heuristic::Heuristic,
    solver::{Algorithm, MOST_BEAM_WIDTH, SolverBuilder, TieBreak},
};

#[derive(Args)]
#[command(next_help_heading = "Method")]
pub struct MethodFlags {
    /// The default depends on the board's size
    #[arg(short, long, value_name = "NAME", value_parser = algorithms())]
    pub algorithm: Option<Algorithm>,
    /// Also 'pdb(1 2 3/4 5 6)' for groups of your own, and 'max(a,b)'
    #[arg(long, value_name = "NAME", value_parser = heuristics())]
    pub heuristic: Option<Heuristic>,
    /// What moving tile t costs: 1, t, 1/t, its square root; or 1 for a whole line
    #[arg(long, value_name = "NAME", value_parser = costs())]
    pub cost: Option<Cost>,
    /// Which of equally good boards a best-first search expands first
    #[arg(long, value_name = "RULE", value_parser = tie_breaks())]
    pub tie_break: Option<TieBreak>,
    /// Insist on a proven shortest path, however long it takes
    #[arg(long)]
    pub optimal: bool,
    /// For astar, idastar and ees: accept a path up to W times the shortest
    #[arg(long, value_name = "W")]
    pub weight: Option<f64>,
    /// For beam: more takes longer and finds shorter paths
    #[arg(long, value_name = "N", value_parser = beam_width())]
    pub beam_width: Option<usize>,
    /// Spend up to this long on each board without a proof, to find a shorter path
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub improve: Option<Duration>,
    #[command(flatten)]
    pub tuning: TuningFlags,
}

// What all methods of a comparison have in common.
#[derive(Args)]
pub struct TuningFlags {
    /// The order in which moves are tried, which decides ties and so node counts; bfs, idastar and
    /// lookup give the first shortest path in it [default: ulrd]
    #[arg(long, value_name = "LETTERS", value_parser = move_order)]
    pub move_order: Option<[Move; 4]>,
}

pub fn beam_width() -> impl Fn(&str) -> Result<usize, String> + Clone {
    count_from_1_to(MOST_BEAM_WIDTH)
}

impl MethodFlags {
    pub fn apply(&self, builder: SolverBuilder) -> SolverBuilder {
        self.tuning
            .apply(builder)
            .maybe(SolverBuilder::algorithm, self.algorithm)
            .maybe(SolverBuilder::heuristic, self.heuristic.clone())
            .maybe(SolverBuilder::weight, self.weight)
            .maybe(SolverBuilder::beam_width, self.beam_width)
            .maybe(SolverBuilder::cost, self.cost)
            .maybe(SolverBuilder::tie_break, self.tie_break)
            .maybe(SolverBuilder::improve, self.improve)
            .optimal(self.optimal)
    }
}

impl TuningFlags {
    pub fn apply(&self, builder: SolverBuilder) -> SolverBuilder {
        builder.maybe(SolverBuilder::move_order, self.move_order)
    }
}
