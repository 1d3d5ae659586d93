//! Random goals that many boards meet, and a breadth-first search that knows nothing of classes.

use std::collections::HashMap;

use proptest::prelude::*;

use crate::oracle::{self, Tiles};

/// A board, and what each cell of its goal holds. `None` is `?`.
#[derive(Clone, Debug)]
pub struct Problem {
    pub cols: usize,
    pub board: Tiles,
    pub goal: Vec<Option<u16>>,
}

/// Boards of up to 8 cells, whose tiles are all different or of a few kinds.
pub fn any_problem() -> impl Strategy<Value = Problem> {
    let shapes = prop::sample::select(vec![(2, 2), (2, 3), (3, 2), (2, 4), (4, 2)]);
    shapes.prop_flat_map(|(rows, cols): (usize, usize)| {
        let cells = rows * cols;
        let kinds = prop::collection::vec(1..4u16, cells - 1);
        let tiles = prop_oneof![Just(Vec::from_iter(1..cells as u16)), kinds];
        let shuffles = tiles.prop_flat_map(|tiles| {
            let all = Just([vec![0], tiles].concat());
            (all.clone().prop_shuffle(), all.prop_shuffle())
        });
        let open = (0.0..0.8)
            .prop_flat_map(move |share| prop::collection::vec(prop::bool::weighted(share), cells));
        (shuffles, open).prop_map(move |((board, solved), open)| {
            let cell = |(tile, is_open): (u16, bool)| (!is_open).then_some(tile);
            let goal = solved.into_iter().zip(open).map(cell).collect();
            Problem { cols, board, goal }
        })
    })
}

fn has_equals(tiles: &[u16]) -> bool {
    (1..tiles.len()).any(|at| tiles[..at].contains(&tiles[at]))
}

impl Problem {
    /// Only a goal with equal tiles takes a board that has some.
    pub fn is_valid(&self) -> bool {
        let named = Vec::from_iter(self.goal.iter().copied().flatten());
        has_equals(&self.board) == has_equals(&named)
    }

    /// The board and the goal.
    pub fn texts(&self) -> [String; 2] {
        let board = Vec::from_iter(self.board.iter().copied().map(Some));
        [&board, &self.goal].map(|cells| {
            let cell = |cell: &Option<u16>| cell.map_or("?".into(), |tile| tile.to_string());
            let row = |row: &[Option<u16>]| Vec::from_iter(row.iter().map(cell)).join(" ");
            Vec::from_iter(cells.chunks(self.cols).map(row)).join("/")
        })
    }

    pub fn is_met_by(&self, board: &[u16]) -> bool {
        let mut cells = self.goal.iter().zip(board);
        cells.all(|(wanted, tile)| wanted.is_none_or(|wanted| wanted == *tile))
    }

    /// The least number of steps and every path that has so few, or `None` if there is no path. A
    /// step is a move, or with `slides_lines` a run of equal moves.
    pub fn shortest_paths(&self, slides_lines: bool) -> Option<(usize, Vec<String>)> {
        let mut depths = HashMap::from([(self.board.clone(), 0)]);
        let mut layer = vec![(self.board.clone(), String::new())];
        for depth in 0.. {
            let met = layer.iter().filter(|(board, _)| self.is_met_by(board));
            let paths = Vec::from_iter(met.map(|(_, path)| path.clone()));
            if layer.is_empty() || !paths.is_empty() {
                return (!paths.is_empty()).then_some((depth, paths));
            }
            let lengths = 1..=if slides_lines { 3 } else { 1 };
            for (board, path) in std::mem::take(&mut layer) {
                for letter in ["u", "l", "r", "d"] {
                    for step in lengths.clone().map(|length| letter.repeat(length)) {
                        if let Some(child) = oracle::replay(&board, self.cols, &step)
                            && *depths.entry(child.clone()).or_insert(depth + 1) > depth
                        {
                            layer.push((child, path.clone() + &step));
                        }
                    }
                }
            }
        }
        None
    }
}
