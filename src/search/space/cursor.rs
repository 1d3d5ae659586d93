//! One board that moves along edges and back, with its cost and its estimate kept up to date.

use crate::{
    board::{Edge, Metric, Move, Puzzle, Slide, Tile},
    heuristic::{Estimator, Parent},
    search::{Stop, Task},
};

pub(in crate::search) struct Cursor<'a> {
    pub(super) puzzle: &'a Puzzle,
    metric: &'a Metric,
    estimator: &'a dyn Estimator,
    tiles: Vec<Tile>,
    blank: usize,
    g: u64,
    moves: Vec<Move>,
    edges: Vec<Edge>,
    /// The estimate and the memo of the first board, and after each move.
    values: Vec<u32>,
    memos: Vec<u64>,
}

impl<'a> Cursor<'a> {
    /// A recursion this deep fits a worker's stack.
    const MOST_DEPTH: usize = 2_000;

    pub fn new<'t: 'a>(task: &Task<'t>, estimator: &'a dyn Estimator, tiles: &[Tile]) -> Self {
        let mut memos = vec![0; estimator.memo_words()];
        Self {
            puzzle: task.puzzle,
            metric: &task.tables.metric,
            estimator,
            tiles: tiles.to_vec(),
            blank: task.puzzle.blank(tiles),
            g: 0,
            moves: Vec::new(),
            edges: Vec::new(),
            values: vec![estimator.start(tiles, &mut memos)],
            memos,
        }
    }

    /// Moves to a board that was seen before. The cursor must be back where it began.
    pub fn jump_to(&mut self, tiles: &[Tile], g: u64, h: u32, memo: &[u64]) {
        self.tiles.copy_from_slice(tiles);
        self.blank = self.puzzle.blank(tiles);
        self.g = g;
        self.values[0] = h;
        self.memos.copy_from_slice(memo);
    }

    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The single moves since the first board.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn g(&self) -> u64 {
        self.g
    }

    pub fn h(&self) -> u32 {
        self.values[self.moves.len()]
    }

    pub fn f(&self) -> u64 {
        self.g + u64::from(self.h())
    }

    pub fn memo(&self) -> &[u64] {
        &self.memos[self.memos.len() - self.estimator.memo_words()..]
    }

    pub fn is_goal(&self) -> bool {
        self.h() == 0 && self.puzzle.is_goal(&self.tiles)
    }

    /// The edges worth taking after a move in the direction `last`.
    pub fn edges_after(&self, last: Option<Move>) -> impl Iterator<Item = Edge> + use<'a> {
        self.metric.edges(self.puzzle, self.blank, last)
    }

    /// Tells a watched task that a depth-first search has come here.
    pub fn visit(&self, task: &mut Task<'_>) {
        task.note_waiting(self.edges.len() + 1);
    }

    /// Counts this board as expanded by a depth-first search, and lists its edges.
    pub fn expand(
        &self,
        task: &mut Task<'_>,
        f: u64,
    ) -> Result<impl Iterator<Item = Edge> + use<'a>, Stop> {
        if self.edges.len() == Self::MOST_DEPTH {
            return Err(Stop::Unable(format!(
                "this search serves paths of up to {} moves; use astar, or name no algorithm",
                Self::MOST_DEPTH
            )));
        }
        task.meter.expand()?;
        if task.is_watched() {
            task.note_depth(self.edges.len() as u32 + 1);
            let last = self.edges.last().copied();
            task.trace(&|cell| self.tiles[cell], last, self.g, Some(self.h()), f);
        }
        Ok(self.edges_after(self.moves.last().copied()))
    }

    pub fn advance(&mut self, edge: Edge) {
        let first_tile = self.tiles[self.puzzle.after(self.blank, edge.step)];
        self.g += u64::from(self.metric.price(first_tile));
        edge.moves().for_each(|step| self.slide(step));
        self.edges.push(edge);
    }

    fn slide(&mut self, step: Move) {
        let from = self.puzzle.after(self.blank, step);
        let slide = Slide {
            tile: self.tiles[from],
            from,
            to: self.blank,
        };
        let value = self.h();
        let words = self.estimator.memo_words();
        let known = self.memos.len();
        self.memos.resize(known + words, 0);
        let (earlier, memo) = self.memos.split_at_mut(known);
        let parent = Parent {
            tiles: &self.tiles,
            value,
            memo: &earlier[known - words..],
        };
        self.values.push(self.estimator.step(parent, slide, memo));
        self.moves.push(step);
        self.tiles.swap(from, self.blank);
        self.blank = from;
    }

    /// Undoes the last edge.
    pub fn retreat(&mut self) {
        let edge = self.edges.pop().expect("an edge was taken");
        let mut first_tile = 0;
        for step in edge.moves() {
            let back = self.puzzle.after(self.blank, step.opposite());
            first_tile = self.tiles[back];
            self.tiles.swap(back, self.blank);
            self.blank = back;
        }
        self.g -= u64::from(self.metric.price(first_tile));
        self.moves
            .truncate(self.moves.len() - usize::from(edge.cells));
        self.values.truncate(self.moves.len() + 1);
        self.memos
            .truncate(self.values.len() * self.estimator.memo_words());
    }
}
