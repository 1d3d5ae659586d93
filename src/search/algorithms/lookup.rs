//! Answers read from a complete table of distances (after Reinefeld, 1993). There is one for up to
//! 12 cells, and for some goals that many boards meet. The path is the first shortest in move order.

use rustc_hash::FxHashMap;

use super::best_first::{self, Priority};
use crate::{
    board::{Move, Puzzle, Slide, Tile},
    heuristic::complete_table_size,
    search::{
        Buffers, Spec, Stop, Takes, Task, labels::Labels, shortest_paths::ShortestPaths,
        space::Cursor,
    },
    tables::{CheapestCosts, ClassPattern, PatternState, PatternTable},
};

pub(in crate::search) const SPEC: Spec = Spec {
    name: "lookup",
    takes: &[Takes::Optimal, Takes::Cost],
    search: |task, buffers| match task.counts_moves() {
        _ if task.puzzle.target.is_some() => descend_classes(task, buffers),
        true => Distances::of(task).map(|distances| distances.search(task)),
        false => cheapest_path(task),
    },
};

/// For a goal that many boards meet, whose default heuristic is then exact.
fn descend_classes(task: &mut Task<'_>, buffers: &mut Buffers) -> Result<(), Stop> {
    let target = task.puzzle.target.as_ref();
    if target
        .and_then(|it| complete_table_size(it, &task.store.budget))
        .is_none()
    {
        return Err(Stop::Unable(
            "a complete table for this goal would be too large; name no algorithm".into(),
        ));
    }
    let table = task.evaluator()?;
    let (mut cursor, mut cost) = (Cursor::new(task, table.as_dyn(), task.tiles), 0);
    if cursor.h() == ClassPattern::MOST_DISTANCE {
        // So far away, the table gives only a bound.
        return best_first::search(task, table, Priority::Plain, buffers);
    }
    task.heuristic = "";
    while !cursor.is_goal() {
        let nearer = cursor.h() - 1;
        let mut edges = cursor.edges_after(cursor.moves().last().copied());
        loop {
            cursor.advance(edges.next().expect("some move leads nearer"));
            if cursor.h() == nearer {
                break;
            }
            cursor.retreat();
        }
        cost += 1;
    }
    task.meter.prove(cost);
    task.moves.extend(cursor.moves());
    Ok(())
}

fn cheapest_path(task: &mut Task<'_>) -> Result<(), Stop> {
    let metric = &task.tables.metric;
    if task.puzzle.cells() > CheapestCosts::MAX_CELLS {
        return Err(Stop::Unable(format!(
            "under the cost {}, lookup serves up to {} cells; use fast-idastar, or name no algorithm",
            metric.cost,
            CheapestCosts::MAX_CELLS
        )));
    }
    let cost = task
        .cheapest_costs()
        .path(task.puzzle, metric, task.tiles, task.moves);
    task.meter.prove(cost);
    Ok(())
}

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

    pub fn labels(&self, tiles: &[Tile], wants_paths: bool) -> Labels {
        let at = self.locate(tiles);
        Labels {
            best_moves: self.descents(at).map(|(step, _)| step).collect(),
            paths: wants_paths.then(|| self.shortest_paths(at)),
        }
    }

    fn shortest_paths(&self, start: Position) -> ShortestPaths {
        let (mut paths, mut boards) = (ShortestPaths::new(), vec![start]);
        let mut numbers = FxHashMap::default();
        let mut parent = 0;
        while let Some(&at) = boards.get(parent) {
            for (step, child) in self.descents(at) {
                let number = *numbers.entry(child).or_insert_with(|| {
                    boards.push(child);
                    paths.add_board()
                });
                paths.add_move(parent, step, number);
            }
            parent += 1;
        }
        paths
    }
}
