//! What the bidirectional heuristic searches share: a graph from each end, and the cheapest path on
//! which the two have met. A first meeting need not be the cheapest, so a search goes on until its
//! lower bound reaches that path's cost.

use std::sync::Arc;

use super::{Graph, Id};
use crate::{
    board::{Frame, Metric, Puzzle, Slide, Tile},
    heuristic::{Context, Estimator, Evaluator, Parent},
    search::{Stop, Task},
};

pub(in crate::search) const FORWARDS: usize = 0;
pub(in crate::search) const BACKWARDS: usize = 1;

pub(in crate::search) struct TwoEnded<'a> {
    pub graphs: [Graph<'a>; 2],
    /// The cheapest path's cost, and its meeting board in each graph.
    best: Option<(u64, [Id; 2])>,
}

impl<'a> TwoEnded<'a> {
    pub fn new<'t: 'a>(task: &mut Task<'t>, estimators: [&'a dyn Estimator; 2]) -> Self {
        let graphs = [
            Graph::new(task, estimators[FORWARDS], task.tiles),
            Graph::new(task, estimators[BACKWARDS], &task.puzzle.goal()),
        ];
        task.begin_graph_search(graphs[FORWARDS][Graph::ROOT].h);
        let mut this = Self { graphs, best: None };
        this.look_for_meeting(FORWARDS, Graph::ROOT);
        this
    }

    /// Like [`Graph::expand`].
    pub fn expand(
        &mut self,
        side: usize,
        id: Id,
        rank: u64,
        task: &mut Task<'_>,
    ) -> Result<Vec<Id>, Stop> {
        let children = self.graphs[side].expand(id, rank, task)?;
        for &child in &children {
            self.look_for_meeting(side, child);
        }
        Ok(children)
    }

    fn look_for_meeting(&mut self, side: usize, id: Id) {
        let (own, other) = (&self.graphs[side], &self.graphs[1 - side]);
        let Some(twin) = other.find(own.tiles(id)) else {
            return;
        };
        let cost = own[id].g + other[twin].g;
        if self.best.is_none_or(|(known, _)| cost < known) {
            let mut ids = [twin; 2];
            ids[side] = id;
            self.best = Some((cost, ids));
        }
    }

    /// Leaves the path in the task, once one side has no open board left.
    pub fn finish(&self, task: &mut Task<'_>) {
        let has_met = self.is_done(u64::MAX, task);
        debug_assert!(has_met, "that side has met the other's root");
    }

    /// Takes a bound on every path that has yet to be found. Returns true, with the path in the
    /// task, once none of those could be cheaper.
    pub fn is_done(&self, bound: u64, task: &mut Task<'_>) -> bool {
        let [forwards, backwards] = &self.graphs;
        task.note_waiting(forwards.waiting() + backwards.waiting());
        let Some((cost, ids)) = self.best.filter(|&(cost, _)| cost <= bound) else {
            task.meter.prove_ticks(bound);
            return false;
        };
        task.meter.prove_ticks(cost);
        *task.moves = forwards.path(ids[FORWARDS]);
        let way_back = backwards.path(ids[BACKWARDS]);
        task.moves
            .extend(way_back.iter().rev().map(|step| step.opposite()));
        true
    }
}

/// The task's heuristic, aimed at its start. With each tile named after the cell that it starts in,
/// the start is an ordinary goal. It gets a standard frame too, so that few tables serve all starts.
pub(in crate::search) struct Towards {
    evaluator: Evaluator,
    /// What that frame calls each tile, and each cell.
    names: Vec<Tile>,
    cells: Vec<usize>,
}

impl Towards {
    pub fn start(task: &mut Task<'_>) -> Result<Self, Stop> {
        let frame = Frame::standard(&task.frame.outer_board(|cell| task.tiles[cell]));
        let mut names = vec![0; task.tiles.len()];
        for tile in 0..names.len() as Tile {
            names[usize::from(task.frame.inner_tile(tile))] = frame.inner_tile(tile);
        }
        let context = Context {
            puzzle: &Arc::new(Puzzle::new(frame.shape(), frame.home(), task.puzzle.order)),
            metric: &Metric::new(task.parameters.cost, &frame),
            // A user's groups then keep their cells, and need no new tables for each start.
            frame: task.frame,
            store: task.store,
        };
        let heuristic = task.heuristic_in_use();
        let prepare = || (context.store.budget.retry).watch(|| heuristic.prepare(&context));
        let (evaluator, _) = match task.meter.off_the_clock(prepare) {
            (Err(_), true) => return Err(Stop::Memory),
            (prepared, _) => prepared.map_err(Stop::Unable)?,
        };
        let cell = |&tile: &Tile| usize::from(names[usize::from(tile)]);
        Ok(Self {
            evaluator,
            cells: task.tiles.iter().map(cell).collect(),
            names,
        })
    }

    fn renamed(&self, tiles: &[Tile]) -> Vec<Tile> {
        let mut renamed = vec![0; tiles.len()];
        for (&cell, &tile) in self.cells.iter().zip(tiles) {
            renamed[cell] = self.names[usize::from(tile)];
        }
        renamed
    }
}

impl Estimator for Towards {
    fn memo_words(&self) -> usize {
        self.evaluator.as_dyn().memo_words()
    }

    fn start(&self, tiles: &[Tile], memo: &mut [u64]) -> u32 {
        self.evaluator.as_dyn().start(&self.renamed(tiles), memo)
    }

    fn step(&self, parent: Parent<'_>, slide: Slide, memo: &mut [u64]) -> u32 {
        let tiles = &self.renamed(parent.tiles);
        let slide = Slide {
            tile: self.names[usize::from(slide.tile)],
            from: self.cells[slide.from],
            to: self.cells[slide.to],
        };
        (self.evaluator.as_dyn()).step(Parent { tiles, ..parent }, slide, memo)
    }
}
