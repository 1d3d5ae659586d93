//! A [`Cost`] as the searches see it: the edges that leave a board, and their prices in ticks.
//!
//! Under `mtm` an edge slides several tiles. So every cost is a plain weighted graph of boards:
//!
//! ```text
//! 0 7 8     heavy     r  costs 7
//!           mtm       r  costs 1, and so does rr
//! ```

use super::{Cost, Frame, Move, Puzzle, Tile};

#[derive(Clone, Debug)]
pub(crate) struct Metric {
    pub cost: Cost,
    /// By the tile's name inside the frame. Empty if all cost 1.
    prices: Vec<u32>,
}

/// The blank goes `cells` far in one direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edge {
    pub step: Move,
    pub cells: u8,
}

impl Edge {
    pub fn moves(self) -> impl Iterator<Item = Move> {
        std::iter::repeat_n(self.step, self.cells.into())
    }
}

impl Metric {
    /// Prices are rounded down, so that a bound in ticks holds for the true cost too.
    pub fn new(cost: Cost, frame: &Frame) -> Self {
        let mut prices = Vec::new();
        if cost.has_prices() {
            prices.resize(frame.shape().cells(), 0);
            for tile in 1..prices.len() as Tile {
                let price = cost.price(tile, cost.ticks().into());
                prices[usize::from(frame.inner_tile(tile))] = price as u32;
            }
        }
        Self { cost, prices }
    }

    /// The cost of an edge that begins by sliding this tile.
    #[inline(always)]
    pub fn price(&self, tile: Tile) -> u32 {
        self.prices.get(usize::from(tile)).copied().unwrap_or(1)
    }

    /// The cost of the cheapest edge.
    pub fn least_price(&self) -> u32 {
        let of_tiles = self.prices.iter().copied().filter(|&price| price > 0);
        of_tiles.min().unwrap_or(1)
    }

    /// The edges worth taking after one in the direction `last`, in move order. Two slides along
    /// one line could be made as one, so under `mtm` the axes take turns.
    pub fn edges<'p>(
        &self,
        puzzle: &'p Puzzle,
        blank: usize,
        last: Option<Move>,
    ) -> impl Iterator<Item = Edge> + use<'p> {
        let slides_lines = self.cost == Cost::MultiTile;
        let is_useless = move |step: Move| match last {
            Some(last) if slides_lines => last.is_vertical() == step.is_vertical(),
            _ => last == Some(step.opposite()),
        };
        let steps = puzzle
            .exits(blank)
            .filter(move |&(step, _)| !is_useless(step));
        steps.flat_map(move |(step, _)| {
            let reach = if slides_lines {
                puzzle.room(blank, step)
            } else {
                1
            };
            (1..=reach).map(move |cells| Edge { step, cells })
        })
    }

    /// The ticks of legal moves.
    pub fn of_path(&self, puzzle: &Puzzle, tiles: &[Tile], moves: &[Move]) -> u64 {
        if self.cost == Cost::MultiTile {
            return moves.chunk_by(Move::eq).count() as u64;
        }
        let mut blank = puzzle.blank(tiles);
        let mut tiles = tiles.to_vec();
        let mut total = 0;
        for &step in moves {
            let next = puzzle.after(blank, step);
            total += u64::from(self.price(tiles[next]));
            tiles.swap(blank, next);
            blank = next;
        }
        total
    }
}
