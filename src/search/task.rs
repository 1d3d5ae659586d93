//! What a search is given, and where it leaves its answer.

use std::sync::{Arc, OnceLock};

use super::{
    Algorithm, Meter, PuzzleTables, TieBreak, Watch, Weight, checkpoint::Checkpoints, kernels,
    packed,
};
use crate::{
    board::{Cost, Frame, Move, Puzzle, Tile},
    heuristic::Heuristic,
    tables::Store,
};

/// One board to solve. A search that returns `Ok` has left its path in `moves`.
pub(crate) struct Task<'a> {
    pub puzzle: &'a Puzzle,
    pub tiles: &'a [Tile],
    pub parameters: &'a Parameters,
    pub frame: &'a Frame,
    pub tables: &'a PuzzleTables,
    pub store: &'a Store,

    pub meter: Meter<'a>,
    pub moves: &'a mut Vec<Move>,
    /// The length of a path that is known already. A search may return `Ok` with no path of its
    /// own, once it has proved that.
    pub length_in_hand: Option<u32>,
    /// What is really used, for the row to say.
    pub algorithm: Option<Algorithm>,
    pub heuristic: &'a str,
}

/// The checked options that algorithms read.
#[derive(Debug)]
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

impl Parameters {
    pub fn heuristic_for(&self, cells: usize) -> Heuristic {
        let default = || Heuristic::default_for(cells, self.cost);
        self.heuristic.clone().unwrap_or_else(default)
    }

    pub fn is_consistent(&self, cells: usize) -> bool {
        self.heuristic_for(cells).is_consistent(self.cost)
    }
}

impl Task<'_> {
    /// Whether every move costs 1, which the tuned searches rely on.
    #[inline(always)]
    pub fn counts_moves(&self) -> bool {
        self.parameters.cost == Cost::Unit
    }

    /// The rule that was named, or else the algorithm's own.
    #[inline]
    pub(super) fn tie_break(&self) -> TieBreak {
        let usual = || self.algorithm?.usual_tie_break();
        self.parameters.tie_break.or_else(usual).unwrap_or_default()
    }

    /// Whether the tables are the default ones, in whose place a hard board may choose others.
    pub fn has_default_tables(&self) -> bool {
        (self.parameters.heuristic.as_ref()).is_none_or(Heuristic::is_default_pdb)
    }

    /// For a search of one iteration. `initial_h` counts only if a heuristic has been named.
    pub(super) fn begin_graph_search(&mut self, initial_h: u32) {
        self.meter.counts.iterations = 1;
        if !self.heuristic.is_empty() {
            self.meter.begin(initial_h);
        }
    }
}

/// The memory that searches reuse from board to board, on one thread.
#[derive(Default)]
pub(crate) struct Buffers {
    pub(super) ranked: packed::RankedArena,
    pub(super) eight: kernels::eight::Arrays,
    pub(super) stack: kernels::idastar::Stack,
    /// Of the boards whose stored paths are being fetched.
    pub ranks: Vec<usize>,
}
