//! Records what a plain search does, for a lecture or an exercise.
//!
//! A search that [`Takes::Trace`](super::Takes::Trace) tells its task how many boards wait whenever
//! it picks one, and then which one it expands. It need do neither unless the task is watched.

use std::{fmt, sync::Arc};

use super::Task;
use crate::board::{Board, Edge, Move, Tile};

/// Hears of each expansion, in order.
pub(crate) trait Tracer: Send + Sync {
    fn wants_more(&self) -> bool;
    fn expanding(&self, expansion: &Expansion);
}

pub(crate) struct Expansion {
    pub board: Board,
    /// `None` for the board that the search began with.
    pub parent: Option<Board>,
    pub iteration: u32,
    pub g: f64,
    pub h: Option<f64>,
    /// What the search orders or bounds its boards by.
    pub f: f64,
    /// The boards that wait, this one among them.
    pub frontier: u64,
}

/// The wish to have searches watched.
#[derive(Clone, Default)]
pub(crate) struct Watch {
    pub tracer: Option<Arc<dyn Tracer>>,
}

/// How far a watched search has spread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extent {
    frontier: u64,
    pub max_frontier: u64,
    pub max_depth: u32,
}

impl Task<'_> {
    #[inline(always)]
    pub(super) fn is_watched(&self) -> bool {
        self.parameters.watch.is_some()
    }

    /// Records how many boards wait, if the task is watched.
    #[inline(always)]
    pub(super) fn note_waiting(&mut self, waiting: usize) {
        if self.is_watched() {
            self.note_frontier(waiting);
        }
    }

    #[cold]
    pub(super) fn note_frontier(&mut self, waiting: usize) {
        let extent = self.meter.counts.extent.get_or_insert_default();
        extent.frontier = waiting as u64;
        extent.max_frontier = extent.max_frontier.max(extent.frontier);
    }

    /// A board has been generated this many edges deep.
    pub(super) fn note_depth(&mut self, depth: u32) {
        let extent = self.meter.counts.extent.get_or_insert_default();
        extent.max_depth = extent.max_depth.max(depth);
    }

    /// For a search in which every move costs 1.
    #[cold]
    pub(super) fn note_expansion(
        &mut self,
        tile_at: &dyn Fn(usize) -> Tile,
        last: Option<Move>,
        g: u32,
        h: Option<u32>,
        f: u64,
    ) {
        // Every board has a child besides the way back.
        self.note_depth(g + 1);
        let last = last.map(|step| Edge { step, cells: 1 });
        self.trace(tile_at, last, g.into(), h, f);
    }

    /// Tells the tracer of the expansion of a board that was reached by the edge `last`. The figures
    /// are in ticks, and `f` is in the weight's parts of one.
    pub(super) fn trace(
        &self,
        tile_at: &dyn Fn(usize) -> Tile,
        last: Option<Edge>,
        g: u64,
        h: Option<u32>,
        f: u64,
    ) {
        let cost = self.parameters.cost;
        let tracer = self
            .parameters
            .watch
            .as_ref()
            .and_then(|it| it.tracer.as_ref());
        if let Some(tracer) = tracer.filter(|tracer| tracer.wants_more()) {
            let board = self.frame.outer_board(tile_at);
            let parent = last.map(|edge| {
                let mut tiles = Vec::from_iter((0..self.puzzle.cells()).map(tile_at));
                let back = Vec::from_iter(edge.moves().map(Move::opposite));
                self.puzzle.play(&mut tiles, &back);
                self.frame.outer_board(|cell| tiles[cell])
            });
            let frontier = self.meter.counts.extent.unwrap_or_default().frontier;
            tracer.expanding(&Expansion {
                board,
                parent,
                iteration: self.meter.counts.iterations,
                g: cost.of_ticks(g),
                h: h.map(|h| cost.of_ticks(h.into())),
                f: cost.of_ticks(f) / self.parameters.weight.parts() as f64,
                frontier,
            });
        }
    }
}

impl fmt::Debug for Watch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watch").finish_non_exhaustive()
    }
}
