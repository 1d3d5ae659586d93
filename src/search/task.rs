//! What a search is given, and where it leaves its answer.

use super::{Algorithm, Meter, PuzzleTables, Watch, Weight, graph, tuned};
use crate::{
    board::{Frame, Move, Puzzle, Tile},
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
    /// What is really used, for the row to say.
    pub algorithm: Option<Algorithm>,
    pub heuristic: &'a str,
}

/// The checked options that algorithms read.
#[derive(Debug)]
pub(crate) struct Parameters {
    pub heuristic: Option<Heuristic>,
    pub weight: Weight,
    pub beam_width: Option<usize>,
    /// Whether any path is better than none when nodes or memory run out.
    pub takes_any_path: bool,
    pub watch: Option<Watch>,
}

/// The memory that searches reuse from board to board, on one thread.
#[derive(Default)]
pub(crate) struct Buffers {
    pub(super) ranked: graph::RankedArena,
    pub(super) eight: tuned::eight::Arrays,
    pub(super) stack: tuned::idastar::Stack,
}
