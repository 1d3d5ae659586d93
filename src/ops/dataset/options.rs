//! The options of `dataset`.

use clap::Args;

use super::Split;
use crate::{
    board::{Goal, Shape},
    ops::{Depths, Exclusions, MachineOptions, parse},
};

/// The options of [`dataset`](super::dataset).
#[derive(Args, Clone, Debug, Default)]
#[command(about = None, long_about = None)]
pub struct DatasetOptions {
    /// Rows by columns [default: the goal's, else 3x3]
    #[arg(long, value_name = "RxC")]
    pub size: Option<Shape>,
    /// The goal that the labels lead to. The default is [`Goal::Last`].
    #[arg(skip)]
    pub goal: Option<Goal>,
    /// The lengths of the shortest paths, such as 22, 1-60 or 4,8,12 [default: random boards]
    #[arg(long, value_name = "D")]
    pub depth: Option<Depths>,
    /// How many boards at each depth, in the three files together [default: 1000]
    #[arg(short = 'n', long, value_name = "N", value_parser = parse::count::<u64>)]
    pub count: Option<u64>,
    /// The same seed gives the same boards everywhere [default: a new one, which is reported]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The percentages of train, validation and test, at each depth [default: 80,10,10]
    #[arg(long, value_name = "A,B,C")]
    pub split: Option<Split>,
    /// The boards to leave out, with their mirror images.
    #[command(flatten)]
    pub exclude: Exclusions,
    /// The limits on the searches.
    #[command(flatten, next_help_heading = "Limits")]
    pub machine: MachineOptions,
}

impl DatasetOptions {
    pub(super) fn count(&self) -> u64 {
        self.count.unwrap_or(1000)
    }

    pub(super) fn split(&self) -> Split {
        self.split.unwrap_or_default()
    }

    pub(super) fn depths(&self) -> Vec<usize> {
        self.depth.iter().flat_map(|it| it.0.clone()).collect()
    }
}
