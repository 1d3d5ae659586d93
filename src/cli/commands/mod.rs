//! The commands, one to a file.

mod compare;
mod completions;
mod generate;
mod help;
mod invocation;
mod judge;
mod merge;
mod options;
mod pipeline;
mod read;
mod show;
mod solve;
mod tables;
mod verify;

use std::sync::Arc;

use anyhow::{Result, anyhow};
use clap::{Parser, Subcommand};

pub use self::{invocation::remember_arguments, read::Read};
use super::console::Console;
use crate::run::{Finished, Refusal};

/// Solves sliding-tile puzzles in bulk, from the 8-puzzle to 128x128
#[derive(Parser)]
#[command(name = "tilesolve", version, max_term_width = 100, after_help = EXAMPLES)]
#[command(mut_subcommands(help::shorten))]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print nothing on standard error but errors
    #[arg(short, long, global = true, display_order = 100)]
    pub quiet: bool,
}

const EXAMPLES: &str = "\
Examples:
  tilesolve solve --board '8 6 7/2 5 4/3 0 1'
  tilesolve generate --size 4x4 --count 100 --seed 1 | tilesolve solve -o results.csv

Exit status: 0, every board got an answer; 1, a row is invalid, limit or wrong; 2, bad usage,
input or output; 130 and 143, stopped by a signal.";

#[derive(Subcommand)]
pub enum Command {
    /// Solve every board, and write a row for each
    Solve(solve::Solve),
    /// Answer 8-puzzles as POJ 1077 and HDU 1043 ask
    Judge(judge::Judge),
    /// Run several methods on the same boards, and report
    Compare(compare::Compare),
    /// Grade somebody's answers
    Verify(verify::Verify),
    /// Write seeded boards
    Generate(generate::Generate),
    /// Draw a board and its solution
    Show(show::Show),
    /// Manage the cache of tables
    Tables(tables::Tables),
    /// Join the shards of one run
    Merge(merge::Merge),
    /// Print shell completions, or the man page
    Completions(completions::Completions),
}

/// The exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Answered = 0,
    /// The run finished, but a row is `invalid`, `limit` or `wrong`.
    Troubled = 1,
    Failed = 2,
}

impl Ending {
    fn with_trouble(has_trouble: bool) -> Self {
        if has_trouble {
            Self::Troubled
        } else {
            Self::Answered
        }
    }

    fn of<W>(finished: &Finished<W>) -> Self {
        if finished.findings.failures > 0 {
            Self::Failed
        } else {
            Self::with_trouble(finished.has_trouble)
        }
    }
}

impl Command {
    pub fn run(self, console: &Arc<Console>) -> Result<Ending> {
        let ending = match self {
            Self::Solve(command) => command.run(console),
            Self::Judge(command) => command.run(console),
            Self::Compare(command) => command.run(console),
            Self::Verify(command) => command.run(console),
            Self::Generate(command) => command.run(console),
            Self::Show(command) => command.run(console),
            Self::Tables(command) => command.run(console),
            Self::Merge(command) => command.run(console),
            Self::Completions(command) => command.run(console),
        };
        ending.map_err(|error| match error.downcast_ref() {
            Some(Refusal::Unfinished(_)) => anyhow!("{error}; give --force to overwrite it"),
            _ => error,
        })
    }
}
