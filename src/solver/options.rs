//! A solver's options, before they are checked.

use std::time::Duration;

use crate::{
    board::{Cost, Goal, Move},
    heuristic::Heuristic,
    search::{Algorithm, TieBreak, Watch},
};

/// The choices that shape an outcome. The builder's others only say what to run on.
#[derive(Clone, Debug)]
pub(super) struct Options {
    pub goal: Goal,
    pub algorithm: Option<Algorithm>,
    pub heuristic: Option<Heuristic>,
    pub cost: Cost,
    pub tie_break: Option<TieBreak>,
    pub reopens: bool,
    pub optimal: bool,
    pub weight: f64,
    pub beam_width: Option<usize>,
    pub move_order: [Move; 4],
    pub max_nodes: Option<u64>,
    pub timeout: Option<Duration>,
    pub improve: Option<Duration>,
    pub timed: bool,
    pub searches: bool,
    pub has_one_heuristic: bool,
    pub watch: Option<Watch>,
}
