//! Answers read from a complete table of distances, for up to 12 cells (after Reinefeld, 1993).
//! It uses no heuristic, and finds the first shortest path in move order.

use rustc_hash::FxHashMap;

use super::{Spec, Stop, Takes, Task};
use crate::{
    board::{Move, Puzzle, Slide, Tile},
    tables::{PatternState, PatternTable},
};

pub(super) const SPEC: Spec = Spec {
    name: "lookup",
    takes: &[Takes::Optimal],
    search: |task, _| Distances::of(task).map(|distances| distances.search(task)),
};

pub(crate) const MAX_CELLS: usize = 12;

/// The table of the pattern that holds every tile.
pub(crate) struct Distances<'a> {
    puzzle: &'a Puzzle,
    table: &'a PatternTable,
}

/// A board on its way down.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position {
    tiles: [Tile; MAX_CELLS],
    blank: usize,
    state: PatternState,
}

impl<'a> Distances<'a> {
    pub fn of(task: &mut Task<'a>) -> Result<Self, Stop> {
        if task.puzzle.cells() > MAX_CELLS {
            return Err(Stop::Unable(format!(
                "lookup serves up to {MAX_CELLS} cells; use fast-idastar, or name no algorithm"
            )));
        }
        Ok(Self {
            puzzle: task.puzzle,
            table: task.complete_table()?,
        })
    }

    fn locate(&self, board: &[Tile]) -> Position {
        let blank = self.puzzle.blank(board);
        let mut tiles = [0; MAX_CELLS];
        tiles[..board.len()].copy_from_slice(board);
        Position {
            tiles,
            blank,
            state: self.table.locate(board, blank),
        }
    }

    /// The moves that lead nearer to the goal, in move order, with where each leads.
    fn descents(&self, at: Position) -> impl Iterator<Item = (Move, Position)> {
        self.puzzle.exits(at.blank).filter_map(move |(step, from)| {
            let mut tiles = at.tiles;
            let slide = Slide {
                tile: tiles[from],
                from,
                to: at.blank,
            };
            let state = self.table.step(at.state, slide, |cell| tiles[cell]);
            tiles.swap(from, at.blank);
            (state.value() < at.state.value()).then_some((
                step,
                Position {
                    tiles,
                    blank: from,
                    state,
                },
            ))
        })
    }

    /// Finds the first shortest path in move order.
    fn search(&self, task: &mut Task<'_>) {
        let mut at = self.locate(task.tiles);
        task.meter.prove(at.state.value().into());
        while let Some((step, next)) = self.descents(at).next() {
            task.moves.push(step);
            at = next;
        }
    }

    /// Every first move of a shortest path.
    pub fn best_moves(&self, tiles: &[Tile]) -> Vec<Move> {
        self.descents(self.locate(tiles))
            .map(|(step, _)| step)
            .collect()
    }

    /// The number of shortest paths, which is 1 for the goal itself.
    pub fn solution_count(&self, tiles: &[Tile]) -> u64 {
        let mut layer = vec![(self.locate(tiles), 1)];
        let mut next = FxHashMap::default();
        loop {
            for &(at, paths) in &layer {
                self.descents(at)
                    .for_each(|(_, child)| *next.entry(child).or_insert(0) += paths);
            }
            if next.is_empty() {
                return layer[0].1;
            }
            layer.clear();
            layer.extend(next.drain());
        }
    }
}
