//! Every first move of a shortest path, and all such paths, from the length of one.
//!
//! A move begins a shortest path exactly if a search from the board after it, with a bound of one
//! move less, finds a path. Asking that layer by layer gives the graph of all shortest paths:
//!
//! ```text
//! moves left   boards
//!     3        start
//!     2        A, B
//!     1        C          from both A and B
//!     0        goal
//! ```
//!
//! Each question needs just one path, so the search may prune duplicates as usual. Where few tiles
//! matter, a depth-first search meets the same boards without end, so [`Walk::breadth_first`] serves.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    ShortestPaths, Stop, Task,
    kernels::patterns::{self, Kernel},
    space::Cursor,
};
use crate::{
    board::{Move, Tile},
    system::Lease,
};

/// What a dataset wants to know of a board beside one path.
pub(crate) struct Labels {
    pub best_moves: Vec<Move>,
    /// `None` if they were not wanted.
    pub paths: Option<ShortestPaths>,
}

/// A board that may lie on a shortest path.
pub(super) struct Candidate {
    pub tiles: Vec<Tile>,
    pub memo: Vec<u64>,
    h: u32,
    /// Its last move. The way back is never part of a shortest path.
    pub last: Option<Move>,
    /// Its number in the graph, once it is there.
    number: usize,
}

/// A parent's number, its move, and the child's place in its layer.
type Link = (usize, Move, usize);

struct Walk<'a, 't> {
    task: &'a mut Task<'t>,
    cursor: Cursor<'a>,
    kernel: Option<&'t Kernel>,
    /// The boards of the shortest paths found so far, each with the moves that it has left.
    known: FxHashSet<(Vec<Tile>, u32)>,
    graph: ShortestPaths,
    memory: Lease,
}

/// `path` must be a shortest one. A proof that needed no tables gets none here either.
pub(crate) fn search(
    task: &mut Task<'_>,
    path: &[Move],
    uses_tables: bool,
    is_breadth_first: bool,
    wants_paths: bool,
) -> Result<Labels, Stop> {
    let (estimator, kernel) = match uses_tables {
        true => (task.evaluator()?.as_dyn(), task.kernel()?),
        false => (task.tables.plain_estimator().0, None),
    };
    let cursor = Cursor::new(task, estimator, task.tiles);
    let mut layer = vec![Candidate::at(&cursor)];
    let mut walk = Walk {
        memory: task.store.budget.lease(),
        task,
        cursor,
        kernel,
        known: FxHashSet::default(),
        graph: ShortestPaths::new(),
    };
    if is_breadth_first {
        return walk.breadth_first(layer, path.len() as u32, wants_paths);
    }
    walk.learn(&layer[0].tiles, path);

    let mut best_moves = Vec::new();
    for left in (0..path.len() as u32).rev() {
        layer = walk.next_layer(&layer, left)?;
        if best_moves.is_empty() {
            best_moves.extend(layer.iter().filter_map(|board| board.last));
            if !wants_paths {
                break;
            }
        }
    }
    let paths = wants_paths.then_some(walk.graph);
    Ok(Labels { best_moves, paths })
}

impl Candidate {
    fn at(cursor: &Cursor<'_>) -> Self {
        Self {
            tiles: cursor.tiles().to_vec(),
            memo: cursor.memo().to_vec(),
            h: cursor.h(),
            last: cursor.moves().last().copied(),
            number: 0,
        }
    }
}

impl Walk<'_, '_> {
    /// Visits once each board that the heuristic does not rule out, and keeps those that lead to a goal.
    fn breadth_first(
        mut self,
        mut layer: Vec<Candidate>,
        length: u32,
        wants_paths: bool,
    ) -> Result<Labels, Stop> {
        let (mut links, mut boards, mut before) = (Vec::new(), 1, FxHashSet::default());
        for left in (0..length).rev() {
            layer.iter().try_for_each(|_| self.task.meter.expand())?;
            let (mut children, new_links) = self.children(&layer, left, links.len())?;
            // A move leads to the layer before or to the next.
            for child in children.iter_mut().filter(|it| !before.contains(&it.tiles)) {
                (child.number, boards) = (boards, boards + 1);
            }
            let numbered = |(parent, step, place): Link| (parent, step, children[place].number);
            links.extend(new_links.into_iter().map(numbered).filter(|it| it.2 > 0));
            children.retain(|child| child.number > 0);
            before = layer.into_iter().map(|it| it.tiles).collect();
            layer = children;
        }
        let mut leads_to_a_goal = vec![false; boards];
        for board in layer {
            self.cursor.jump_to(&board.tiles, 0, board.h, &board.memo);
            leads_to_a_goal[board.number] = self.cursor.is_goal();
        }
        for &(parent, _, child) in links.iter().rev() {
            leads_to_a_goal[parent] |= leads_to_a_goal[child];
        }
        links.retain(|&(.., child)| leads_to_a_goal[child]);
        let mut numbers = vec![0; boards];
        for board in (1..boards).filter(|&board| leads_to_a_goal[board]) {
            self.cover(0, links.capacity() + boards)?;
            numbers[board] = self.graph.add_board();
        }
        for &(parent, step, child) in &links {
            self.graph.add_move(numbers[parent], step, numbers[child]);
        }
        Ok(Labels {
            best_moves: (links.iter().take_while(|it| it.0 == 0).map(|it| it.1)).collect(),
            paths: wants_paths.then_some(self.graph),
        })
    }

    /// The children of `layer` that are `left` moves from the goal.
    fn next_layer(&mut self, layer: &[Candidate], left: u32) -> Result<Vec<Candidate>, Stop> {
        let (mut children, links) = self.children(layer, left, 0)?;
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
        for child in &mut children {
            if self.is_known(child, left) {
                child.number = self.graph.add_board();
            }
        }
        for (parent, step, place) in links.into_iter().filter(|it| children[it.2].number > 0) {
            self.graph.add_move(parent, step, children[place].number);
        }
        children.retain(|child| child.number > 0);
        Ok(children)
    }

    /// Those that the heuristic does not rule out, each once, in move order, and the links to them.
    fn children(
        &mut self,
        layer: &[Candidate],
        left: u32,
        earlier_links: usize,
    ) -> Result<(Vec<Candidate>, Vec<Link>), Stop> {
        let (mut children, mut links) = (Vec::new(), Vec::new());
        let mut places = FxHashMap::default();
        for parent in layer {
            // The layer before this one is still held too.
            self.cover(
                2 * layer.len() + children.len(),
                earlier_links + links.len(),
            )?;
            let cursor = &mut self.cursor;
            cursor.jump_to(&parent.tiles, 0, parent.h, &parent.memo);
            for edge in cursor.edges_after(parent.last) {
                cursor.advance(edge);
                if cursor.h() <= left {
                    let place = *places
                        .entry(cursor.tiles().to_vec())
                        .or_insert(children.len());
                    if place == children.len() {
                        children.push(Candidate::at(cursor));
                    }
                    links.push((parent.number, edge.step, place));
                }
                cursor.retreat();
            }
        }
        Ok((children, links))
    }

    /// Leases room for so many candidates and links, beside the known boards and the graph.
    fn cover(&mut self, candidates: usize, links: usize) -> Result<(), Stop> {
        /// A list or a hash table may have as much spare room as it uses, and a copy while it grows.
        const SLACK: usize = 3;
        const STEP: u64 = 256 << 10;
        let tiles = size_of_val(self.cursor.tiles()).next_multiple_of(16) + 16;
        let key = tiles + SLACK * size_of::<(Vec<Tile>, usize)>();
        let candidate = tiles + size_of_val(self.cursor.memo()) + SLACK * size_of::<Candidate>();
        let bytes = candidates * (candidate + key)
            + links * SLACK * size_of::<Link>()
            + self.known.len() * key
            + 2 * self.graph.bytes();
        // The lease only grows, and in steps, so that it seldom changes.
        let bytes = bytes as u64 / STEP * STEP;
        let is_covered = bytes <= self.memory.bytes() || self.memory.resize(bytes);
        is_covered.then_some(()).ok_or(Stop::Memory)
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
