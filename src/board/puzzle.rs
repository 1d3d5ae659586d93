//! The puzzle as the searches see it.

use std::sync::Arc;

use super::{Move, Shape, Target, Tile, cell_of, is_odd};
use crate::system::{AlignedVec, aligned};

/// A shape in which every tile is named after its goal cell, with its geometry in small tables.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct Puzzle {
    pub shape: Shape,
    /// The blank's goal cell, which is also its name.
    pub home: Tile,
    /// Set if many boards meet the goal. Tiles are then named after their classes, and `home` is
    /// only the blank's name.
    pub target: Option<Arc<Target>>,
    /// The order in which moves are tried.
    pub order: [Move; 4],
    places: AlignedVec<[u8; 2]>,
    /// For each cell: every move, then those that do not undo each move in turn.
    exits: AlignedVec<[Neighbours; 5]>,
}

/// The moves that the blank has from one cell, each with the cell that it leads to.
#[derive(Clone, Copy, Debug)]
struct Neighbours {
    count: u8,
    list: [(Move, Tile); 4],
}

/// A move from the tile's side: it goes `from` its cell `to` the blank's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slide {
    pub tile: Tile,
    pub from: usize,
    pub to: usize,
}

impl Slide {
    /// What `cell` holds once the slide is made on `before`.
    pub fn tile_after(self, before: &[Tile], cell: usize) -> Tile {
        match cell {
            _ if cell == self.to => self.tile,
            _ if cell == self.from => before[self.to],
            _ => before[cell],
        }
    }
}

impl Puzzle {
    pub fn new(shape: Shape, home: Tile, order: [Move; 4]) -> Self {
        let exits_of = |cell, last: Option<Move>| {
            let mut exits = Neighbours {
                count: 0,
                list: [(Move::Up, 0); 4],
            };
            for step in order
                .into_iter()
                .filter(|step| Some(step.opposite()) != last)
            {
                if let Some(next) = shape.neighbour(cell, step) {
                    exits.list[usize::from(exits.count)] = (step, next as Tile);
                    exits.count += 1;
                }
            }
            exits
        };
        let cells = 0..shape.cells();
        let places = cells
            .clone()
            .map(|cell| shape.place(cell))
            .map(|(row, col)| [row as u8, col as u8]);
        let exits = cells.map(|cell| {
            std::array::from_fn(|last| {
                exits_of(cell, last.checked_sub(1).map(|last| Move::ALL[last]))
            })
        });
        Self {
            shape,
            home,
            target: None,
            order,
            places: aligned(places),
            exits: aligned(exits),
        }
    }

    /// What one of this shape takes.
    pub fn bytes(shape: Shape) -> u64 {
        (shape.cells() * size_of::<([u8; 2], [Neighbours; 5])>()) as u64
    }

    pub fn cells(&self) -> usize {
        self.places.len()
    }

    pub fn goal(&self) -> Vec<Tile> {
        (0..self.cells() as Tile).collect()
    }

    /// The row and column of a cell, and so of a tile's goal.
    #[inline]
    pub fn place(&self, cell: usize) -> [u8; 2] {
        self.places[cell]
    }

    #[inline]
    pub fn distance(&self, a: usize, b: usize) -> u32 {
        let (a, b) = (self.places[a], self.places[b]);
        u32::from(a[0].abs_diff(b[0])) + u32::from(a[1].abs_diff(b[1]))
    }

    /// The blank's moves from `cell` in move order, each with the cell that it leads to.
    #[inline]
    pub fn exits(&self, cell: usize) -> impl Iterator<Item = (Move, usize)> + '_ {
        self.exits_after(cell, 0)
    }

    /// The same but for the way straight back. `last` is 1 more than the last move's number, or 0 for none.
    #[inline(always)]
    pub fn exits_after(
        &self,
        cell: usize,
        last: usize,
    ) -> impl Iterator<Item = (Move, usize)> + '_ {
        let exits = &self.exits[cell][last];
        exits.list[..usize::from(exits.count)]
            .iter()
            .map(|&(step, next)| (step, usize::from(next)))
    }

    /// Where a legal move takes the blank.
    #[inline]
    pub fn after(&self, cell: usize, step: Move) -> usize {
        let cols = self.shape.cols() as isize;
        cell.wrapping_add_signed([-cols, -1, 1, cols][step as usize])
    }

    /// How many cells lie beyond `cell` in a direction.
    #[inline]
    pub fn room(&self, cell: usize, step: Move) -> u8 {
        let [row, col] = self.places[cell];
        let [last_row, last_col] = self.places[self.cells() - 1];
        [row, col, last_col - col, last_row - row][step as usize]
    }

    /// Makes legal moves.
    pub fn play(&self, tiles: &mut [Tile], moves: &[Move]) {
        moves.iter().fold(self.blank(tiles), |blank, &step| {
            tiles.swap(blank, self.after(blank, step));
            self.after(blank, step)
        });
    }

    #[inline]
    pub fn blank(&self, tiles: &[Tile]) -> usize {
        cell_of(tiles, self.home)
    }

    /// Every tile but the blank, with its cell.
    pub fn placed<'a>(&self, tiles: &'a [Tile]) -> impl Iterator<Item = (usize, usize)> + 'a {
        let home = self.home;
        tiles
            .iter()
            .enumerate()
            .filter(move |(_, tile)| **tile != home)
            .map(|(cell, &tile)| (tile.into(), cell))
    }

    pub fn is_goal(&self, tiles: &[Tile]) -> bool {
        match &self.target {
            Some(target) => target.is_met(|cell| tiles[cell]),
            None => tiles.iter().zip(0..).all(|(&tile, cell)| tile == cell),
        }
    }

    /// The parity of every path from `tiles` to the goal, if they all have one.
    #[inline]
    pub fn path_parity(&self, tiles: &[Tile]) -> Option<u32> {
        match &self.target {
            Some(target) => target.path_parity(self.blank(tiles)),
            None => Some(self.distance(self.blank(tiles), self.home.into()) % 2),
        }
    }

    #[inline]
    pub fn is_solvable(&self, tiles: &[Tile]) -> bool {
        match &self.target {
            Some(target) => target.is_reachable(tiles),
            None => Some(is_odd(tiles).into()) == self.path_parity(tiles),
        }
    }
}
