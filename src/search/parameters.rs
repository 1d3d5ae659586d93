//! The part of a solver's options that searches read.

use std::sync::{Arc, OnceLock};

use super::{TieBreak, Watch, Weight, checkpoint::Checkpoints};
use crate::{board::Cost, heuristic::Heuristic};

/// The checked options that algorithms read.
#[derive(Clone, Debug)]
pub(crate) struct Parameters {
    pub heuristic: Option<Heuristic>,
    pub cost: Cost,
    pub tie_break: Option<TieBreak>,
    /// Whether A* expands a board again once it finds a cheaper way to it.
    pub reopens: bool,
    pub weight: Weight,
    pub beam_width: Option<usize>,
    /// Whether any path is better than none when nodes or memory run out.
    pub takes_any_path: bool,
    pub watch: Option<Watch>,
    /// Set once the solver has a run that can be resumed.
    pub checkpoints: OnceLock<Arc<dyn Checkpoints>>,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            heuristic: None,
            cost: Cost::Unit,
            tie_break: None,
            reopens: true,
            weight: Weight::ONE,
            beam_width: None,
            takes_any_path: false,
            watch: None,
            checkpoints: OnceLock::new(),
        }
    }
}
