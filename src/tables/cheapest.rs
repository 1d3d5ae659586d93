//! The cheapest cost of every board of a small puzzle, by Dijkstra's algorithm from the goal.
//!
//! A path then follows the edges that lose nothing. Under `heavy`:
//!
//! ```text
//! 1 2 3
//! 4 5 6    costs 15.   r slides the 7, and leaves a board that costs 8, so it is on a cheapest path.
//! 0 7 8                u slides the 4, and leaves one that costs 19.
//! ```

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::FxHashMap;

use crate::board::{Edge, Metric, Move, Puzzle, Tile};

/// The cells beyond the puzzle's own are 0.
type Tiles = [u8; CheapestCosts::MAX_CELLS];

/// In ticks.
pub(crate) struct CheapestCosts(FxHashMap<Tiles, u32>);

impl CheapestCosts {
    pub const MAX_CELLS: usize = 9;
    /// At most.
    pub const BYTES: u64 = 5 << 20;

    pub fn build(puzzle: &Puzzle, metric: &Metric) -> Self {
        let mut costs = FxHashMap::default();
        let mut open = BinaryHeap::from([Reverse((0, narrowed(&puzzle.goal())))]);
        while let Some(Reverse((cost, tiles))) = open.pop() {
            if costs.contains_key(&tiles) {
                continue;
            }
            costs.insert(tiles, cost);
            for (_, price, child) in children(puzzle, metric, tiles) {
                if !costs.contains_key(&child) {
                    open.push(Reverse((cost + price, child)));
                }
            }
        }
        Self(costs)
    }

    /// Appends the first cheapest path in move order of a solvable board, and returns its cost.
    pub fn path(
        &self,
        puzzle: &Puzzle,
        metric: &Metric,
        start: &[Tile],
        moves: &mut Vec<Move>,
    ) -> u32 {
        let mut tiles = narrowed(start);
        let total = self.0[&tiles];
        while let Some((edge, _, child)) = children(puzzle, metric, tiles)
            .find(|(_, price, child)| price + self.0[child] == self.0[&tiles])
        {
            moves.extend(edge.moves());
            tiles = child;
        }
        total
    }
}

fn narrowed(tiles: &[Tile]) -> Tiles {
    std::array::from_fn(|cell| tiles.get(cell).map_or(0, |&tile| tile as u8))
}

/// Each edge, with its price and the board that it leads to.
fn children(
    puzzle: &Puzzle,
    metric: &Metric,
    tiles: Tiles,
) -> impl Iterator<Item = (Edge, u32, Tiles)> {
    let start = tiles
        .iter()
        .position(|&tile| Tile::from(tile) == puzzle.home);
    let start = start.expect("a board has a blank");
    metric.edges(puzzle, start, None).map(move |edge| {
        let mut child = tiles;
        let mut blank = start;
        for step in edge.moves() {
            child.swap(blank, puzzle.after(blank, step));
            blank = puzzle.after(blank, step);
        }
        (edge, metric.price(child[start].into()), child)
    })
}
