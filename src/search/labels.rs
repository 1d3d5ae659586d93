//! Every first move of a shortest path, and the number of such paths, from the length of one.
//!
//! A move begins a shortest path exactly if a search from the board after it, with a bound of one
//! move less, finds a path. Asking that layer by layer gives the graph of all shortest paths:
//!
//! ```text
//! moves left   boards     paths to each
//!     3        start      1
//!     2        A, B       1, 1
//!     1        C          2          from both A and B
//!     0        goal       2
//! ```
//!
//! Each question needs just one path, so the search may prune duplicates as usual.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Stop, Task,
    kernels::patterns::{self, Kernel},
    space::Cursor,
};
use crate::{
    board::{Move, Tile},
    heuristic::Estimator,
};

/// What a dataset wants to know of a board beside one path.
pub(crate) struct Labels {
    pub best_moves: Vec<Move>,
    /// `None` if it was not wanted.
    pub solution_count: Option<u64>,
}

/// A board that may lie on a shortest path.
pub(super) struct Candidate {
    pub tiles: Vec<Tile>,
    pub memo: Vec<u64>,
    h: u32,
    /// Its last move. The way back is never part of a shortest path.
    pub last: Option<Move>,
    /// The number of shortest paths from the start to here.
    paths: u64,
}

struct Walk<'a, 't> {
    task: &'a mut Task<'t>,
    cursor: Cursor<'t>,
    kernel: Option<&'t Kernel>,
    /// The boards of the shortest paths found so far, each with the moves that it has left.
    known: FxHashSet<(Vec<Tile>, u32)>,
}

/// `path` must be a shortest one. A proof that needed no tables gets none here either.
pub(crate) fn search(
    task: &mut Task<'_>,
    path: &[Move],
    uses_tables: bool,
    wants_count: bool,
) -> Result<Labels, Stop> {
    let (estimator, kernel): (&dyn Estimator, _) = if uses_tables {
        (task.evaluator()?.as_dyn(), task.kernel()?)
    } else {
        (&task.tables.linear_conflict, None)
    };
    let cursor = Cursor::new(task, estimator, task.tiles);
    let mut layer = vec![Candidate::at(&cursor, 1)];
    let mut walk = Walk {
        task,
        cursor,
        kernel,
        known: FxHashSet::default(),
    };
    walk.learn(&layer[0].tiles, path);

    let mut best_moves = Vec::new();
    for left in (0..path.len() as u32).rev() {
        layer = walk.next_layer(&layer, left)?;
        if best_moves.is_empty() {
            best_moves.extend(layer.iter().filter_map(|board| board.last));
            if !wants_count {
                break;
            }
        }
    }
    let solution_count = wants_count.then_some(layer[0].paths);
    Ok(Labels {
        best_moves,
        solution_count,
    })
}

impl Candidate {
    fn at(cursor: &Cursor<'_>, paths: u64) -> Self {
        Self {
            tiles: cursor.tiles().to_vec(),
            memo: cursor.memo().to_vec(),
            h: cursor.h(),
            last: cursor.moves().last().copied(),
            paths,
        }
    }
}

impl Walk<'_, '_> {
    /// The children of `layer` that are `left` moves from the goal.
    fn next_layer(&mut self, layer: &[Candidate], left: u32) -> Result<Vec<Candidate>, Stop> {
        let mut children = self.children(layer, left);
        let doubtful: Vec<&Candidate> = children
            .iter()
            .filter(|it| !self.is_known(it, left))
            .collect();
        let paths = match self.kernel {
            Some(kernel) => patterns::paths_within(&mut self.task.meter, kernel, &doubtful, left)?,
            None => doubtful
                .iter()
                .map(|it| self.path_within(it, left))
                .collect::<Result<_, _>>()?,
        };
        for (child, path) in doubtful.into_iter().zip(paths) {
            if let Some(path) = path {
                self.learn(&child.tiles, &path);
            }
        }
        children.retain(|child| self.is_known(child, left));
        Ok(children)
    }

    /// Those that the heuristic does not rule out, each once, in move order.
    fn children(&mut self, layer: &[Candidate], left: u32) -> Vec<Candidate> {
        let cursor = &mut self.cursor;
        let mut children: Vec<Candidate> = Vec::new();
        let mut places = FxHashMap::default();
        for parent in layer {
            cursor.jump_to(&parent.tiles, 0, parent.h, &parent.memo);
            for edge in cursor.edges_after(parent.last) {
                cursor.advance(edge);
                if cursor.h() <= left {
                    let place = *places
                        .entry(cursor.tiles().to_vec())
                        .or_insert(children.len());
                    match children.get_mut(place) {
                        Some(twin) => twin.paths = twin.paths.saturating_add(parent.paths),
                        None => children.push(Candidate::at(cursor, parent.paths)),
                    }
                }
                cursor.retreat();
            }
        }
        children
    }

    fn is_known(&self, board: &Candidate, left: u32) -> bool {
        self.known.contains(&(board.tiles.clone(), left))
    }

    /// Remembers each board along the rest of a shortest path.
    fn learn(&mut self, start: &[Tile], path: &[Move]) {
        let mut tiles = start.to_vec();
        self.known.insert((tiles.clone(), path.len() as u32));
        for (&step, left) in path.iter().zip((0..path.len() as u32).rev()) {
            self.task.puzzle.play(&mut tiles, &[step]);
            self.known.insert((tiles.clone(), left));
        }
    }

    fn path_within(&mut self, board: &Candidate, bound: u32) -> Result<Option<Vec<Move>>, Stop> {
        self.cursor.jump_to(&board.tiles, 0, board.h, &board.memo);
        self.descend(board.last, bound.into())
    }

    fn descend(&mut self, last: Option<Move>, bound: u64) -> Result<Option<Vec<Move>>, Stop> {
        if self.cursor.f() > bound {
            return Ok(None);
        }
        if self.cursor.is_goal() {
            return Ok(Some(self.cursor.moves().to_vec()));
        }
        self.task.meter.expand()?;
        for edge in self.cursor.edges_after(last) {
            self.cursor.advance(edge);
            let path = self.descend(Some(edge.step), bound)?;
            self.cursor.retreat();
            if path.is_some() {
                return Ok(path);
            }
        }
        Ok(None)
    }
}
