//! The options that several operations share. A field's comment is the help of its flag.

use std::{ops::RangeInclusive, path::PathBuf, time::Duration};

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::{names, parse};
use crate::{
    board::{Cost, Move},
    heuristic::Heuristic,
    output::Column,
    report::figures::grouped,
    solver::{Algorithm, Solver, SolverBuilder, TieBreak},
    system::Cores,
};

/// The options that choose and tune a search.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Method", about = None, long_about = None)]
pub struct MethodOptions {
    /// The search algorithm. The default depends on the board's size
    #[arg(short, long, value_name = "NAME", value_parser = names::algorithms())]
    pub algorithm: Option<Algorithm>,
    /// The heuristic that guides the search
    ///
    /// You can also write 'pdb(1 2 3/4 5 6)', 'classic(pdb-7-8)' or 'max(a,b)'
    #[arg(long, value_name = "NAME", value_parser = names::heuristics())]
    pub heuristic: Option<Heuristic>,
    /// What moving tile t costs: 1 (unit), t (heavy), 1/t (inverse) or √t (sqrt). Under mtm, sliding a whole line costs 1
    #[arg(long, value_name = "NAME", value_parser = names::costs())]
    pub cost: Option<Cost>,
    /// How a best-first search chooses among states that rank equally
    #[arg(long, value_name = "RULE", value_parser = names::tie_breaks())]
    pub tie_break: Option<TieBreak>,
    /// For astar: never expand a state twice
    #[arg(long)]
    pub no_reopen: bool,
    /// Insist on a proven shortest path, at any size
    #[arg(long)]
    pub optimal: bool,
    /// For astar, idastar and ees: accept a path up to W times the shortest
    #[arg(long, value_name = "W")]
    pub weight: Option<f64>,
    /// For beam: the states kept at each depth. A wider beam is slower, and finds shorter paths
    #[arg(long, value_name = "N", value_parser = parse::count::<usize>)]
    pub beam_width: Option<usize>,
    /// Spend up to this long on each board without a proof, to find a shorter path
    #[arg(long, value_name = "TIME", value_parser = parse::time)]
    pub improve: Option<Duration>,
    /// The order in which moves are tried, which decides ties and so node counts; bfs, idastar and
    /// lookup give the first shortest path in it [default: ulrd]
    #[arg(long, value_name = "LETTERS", value_parser = parse::move_order)]
    pub move_order: Option<[Move; 4]>,
}

/// The limits on each board's search, and on the whole operation.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Limits", about = None, long_about = None)]
pub struct LimitOptions {
    /// Give up on a board after expanding this many nodes
    #[arg(long, value_name = "N", value_parser = parse::count::<u64>)]
    pub max_nodes: Option<u64>,
    /// Give up on a board after this long, such as 30s
    #[arg(long, value_name = "TIME", value_parser = parse::time)]
    pub timeout: Option<Duration>,
    /// The limits on the whole operation.
    #[command(flatten)]
    pub machine: MachineOptions,
}

/// How much of the machine an operation may use. These change no row, unless memory runs short.
#[derive(Args, Clone, Debug, Default)]
#[command(about = None, long_about = None)]
pub struct MachineOptions {
    /// The memory limit for the whole run, such as 4G [default: 3/4 of the machine's or the job's]
    #[arg(long, value_name = "SIZE", value_parser = parse::bytes)]
    pub memory: Option<u64>,
    /// Worker threads [default: every core]
    #[arg(short = 'j', long, value_name = "N", value_parser = parse::count::<usize>)]
    pub threads: Option<usize>,
    /// Where tables are kept [default: $TILESOLVE_CACHE_DIR, else the platform's cache folder]
    #[arg(long, value_name = "DIR")]
    pub cache_dir: Option<PathBuf>,
}

impl MethodOptions {
    /// The builder checks them, when it builds.
    pub(crate) fn apply(&self, builder: SolverBuilder) -> SolverBuilder {
        builder
            .maybe(SolverBuilder::algorithm, self.algorithm)
            .maybe(SolverBuilder::heuristic, self.heuristic.clone())
            .maybe(SolverBuilder::cost, self.cost)
            .maybe(SolverBuilder::tie_break, self.tie_break)
            .reopen(!self.no_reopen)
            .optimal(self.optimal)
            .maybe(SolverBuilder::weight, self.weight)
            .maybe(SolverBuilder::beam_width, self.beam_width)
            .maybe(SolverBuilder::improve, self.improve)
            .maybe(SolverBuilder::move_order, self.move_order)
    }
}

impl LimitOptions {
    pub(crate) fn builder(&self) -> SolverBuilder {
        Solver::builder()
            .maybe(SolverBuilder::max_nodes, self.max_nodes)
            .maybe(SolverBuilder::timeout, self.timeout)
    }
}

impl MachineOptions {
    pub(super) fn check(&self) -> Result<()> {
        let threads = self.threads.map(|threads| threads as u64);
        check_range("--threads", threads, 1..=Cores::MOST as u64)?;
        ensure!(
            self.memory.is_none_or(|bytes| bytes >= parse::LEAST_MEMORY),
            "--memory: the program itself needs {}M",
            parse::LEAST_MEMORY >> 20
        );
        Ok(())
    }
}

pub(super) fn check_range(
    flag: &str,
    value: Option<u64>,
    range: RangeInclusive<u64>,
) -> Result<()> {
    match value {
        Some(value) if value < *range.start() => bail!("{flag}: the least is {}", range.start()),
        Some(value) if value > *range.end() => {
            bail!("{flag}: the most is {}", grouped(*range.end()))
        }
        _ => Ok(()),
    }
}

/// Refuses an option that is given together with any of the `others`. Each is a flag, and whether
/// it is given.
pub(super) fn check_apart((flag, is_given): (&str, bool), others: &[(&str, bool)]) -> Result<()> {
    match others
        .iter()
        .find(|(_, is_also_given)| is_given && *is_also_given)
    {
        Some((other, _)) => bail!("{flag} cannot be used with {other}"),
        None => Ok(()),
    }
}

pub(super) fn columns_help<C: Column>() -> String {
    let names = Vec::from_iter(C::names()).join(", ");
    format!(
        "The columns to write. Start with + to keep the defaults too. Choose from the input's columns and {names}"
    )
}
