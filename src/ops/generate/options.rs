//! The options of `generate`, and which of them go together.

use anyhow::{Result, ensure};
use clap::Args;

use super::{Depths, Exclusions};
use crate::{
    board::{Goal, Shape},
    ops::{
        MachineOptions,
        options::{check_apart, check_range},
        parse,
    },
};

pub(in crate::ops) const MOST_BOARDS: u64 = 1_000_000_000_000;
const LONGEST_WALK: u64 = 1_000_000_000;
const OTHER_KINDS: &str = "Instead of random boards";

/// The options of [`generate`](super::generate).
#[derive(Args, Clone, Debug, Default)]
#[command(about = None, long_about = None)]
pub struct GenerateOptions {
    /// Rows by columns [default: the goal's, else 3x3]
    #[arg(long, value_name = "RxC")]
    pub size: Option<Shape>,
    /// The goal that the boards can reach. The default is [`Goal::Last`].
    #[arg(skip)]
    pub goal: Option<Goal>,
    /// The number of boards, or with --depth the number at each depth [default: 1]
    #[arg(short = 'n', long, value_name = "N", value_parser = parse::count::<u64>)]
    pub count: Option<u64>,
    /// The same seed gives the same boards everywhere [default: a new one, which is reported]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Mix in this share of unsolvable boards, from 0 to 1
    #[arg(long, value_name = "SHARE")]
    pub unsolvable: Option<f64>,
    /// Never write the same board twice
    #[arg(long)]
    pub unique: bool,
    /// The boards to leave out.
    #[command(flatten)]
    pub exclude: Exclusions,
    /// For --unique and --exclude, mirror images count as the same board
    #[arg(long)]
    pub mirrors: bool,
    /// Write moves that lead from the goal to each board, as speed solvers do
    #[arg(long)]
    pub scramble: bool,
    /// Make each board by N random moves from the goal, never straight back
    #[arg(long, value_name = "N", value_parser = parse::count::<u64>, help_heading = OTHER_KINDS)]
    pub walk: Option<u64>,
    /// Make boards whose shortest path has exactly D moves. D can also be 10-60 or 4,8,12
    #[arg(long, value_name = "D", help_heading = OTHER_KINDS)]
    pub depth: Option<Depths>,
    /// List every solvable board, for up to 12 cells
    #[arg(long, help_heading = OTHER_KINDS)]
    pub all: bool,
    /// The limits on the searches of `depth`.
    #[command(flatten, next_help_heading = "For the searches of --depth")]
    pub machine: MachineOptions,
}

impl GenerateOptions {
    pub(super) fn is_sifted(&self) -> bool {
        self.unique || !self.exclude.is_empty()
    }

    pub(super) fn check(&self) -> Result<()> {
        let walk = ("--walk", self.walk.is_some());
        let depth = ("--depth", self.depth.is_some());
        let count = ("--count", self.count.is_some());
        let unsolvable = ("--unsolvable", self.unsolvable.is_some());
        check_apart(("--all", self.all), &[walk, depth, count, unsolvable])?;
        check_apart(walk, &[depth])?;
        check_apart(("--scramble", self.scramble), &[unsolvable])?;
        check_range("--count", self.count, 0..=MOST_BOARDS)?;
        check_range("--walk", self.walk, 0..=LONGEST_WALK)?;
        ensure!(
            self.unsolvable
                .is_none_or(|share| (0.0..=1.0).contains(&share)),
            "--unsolvable: give a number from 0 to 1"
        );
        ensure!(
            self.is_sifted() || !self.mirrors,
            "--mirrors needs --unique or --exclude"
        );
        Ok(())
    }
}
