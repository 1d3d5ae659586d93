//! Turns any goal into a standard one, by reflecting the board and renaming its tiles.

use super::{Board, Move, Shape, Symmetry, Target, Tile};

/// The change of view between a user's board and the [`Puzzle`](super::Puzzle) that is searched.
///
/// Inside the frame each tile, the blank too, is named after its goal cell, so the goal is
/// 0, 1, 2, ... and only the shape and the blank's home tell one puzzle from another.
/// If many boards meet the goal, each tile is named after its class instead.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    outer_shape: Shape,
    symmetry: Symmetry,
    /// For each inner cell, the outer one.
    outer_cell: Vec<Tile>,
    /// For each outer tile, its inner name.
    inner_name: Vec<Tile>,
    outer_name: Vec<Tile>,
    outer_move: [Move; 4],
}

impl Frame {
    /// The frame in which goals that are mirror images look the same, and so share their tables.
    pub fn standard(goal: &Board) -> Self {
        Self::new(goal, Symmetry::standard(goal.shape, goal.blank()))
    }

    pub fn new(goal: &Board, symmetry: Symmetry) -> Self {
        let mut frame = Self {
            outer_shape: goal.shape,
            symmetry,
            outer_cell: vec![0; goal.tiles.len()],
            inner_name: vec![0; goal.tiles.len()],
            outer_name: vec![0; goal.tiles.len()],
            outer_move: Move::ALL,
        };
        for (outer, &tile) in goal.tiles.iter().enumerate() {
            let inner = symmetry.cell(goal.shape, outer);
            frame.outer_cell[inner] = outer as Tile;
            frame.inner_name[usize::from(tile)] = inner as Tile;
            frame.outer_name[inner] = tile;
        }
        for step in Move::ALL {
            frame.outer_move[symmetry.step(step) as usize] = step;
        }
        frame
    }

    pub fn of_classes(target: &Target) -> Self {
        let in_order = Vec::from_iter(0..target.shape.cells() as Tile);
        let in_order = Board::of_distinct(target.shape, in_order);
        Self {
            inner_name: target.classes(&in_order),
            ..Self::new(&in_order, Symmetry::default())
        }
    }

    pub fn outer_shape(&self) -> Shape {
        self.outer_shape
    }

    pub fn shape(&self) -> Shape {
        self.symmetry.shape(self.outer_shape)
    }

    /// The blank's name, which for a plain goal is its goal cell.
    pub fn home(&self) -> Tile {
        self.inner_name[0]
    }

    pub fn inner_tile(&self, tile: Tile) -> Tile {
        self.inner_name[usize::from(tile)]
    }

    pub fn inner_move(&self, step: Move) -> Move {
        self.symmetry.step(step)
    }

    /// Replaces `tiles` by the board as seen from inside.
    #[inline]
    pub fn enter(&self, board: &Board, tiles: &mut Vec<Tile>) {
        tiles.clear();
        self.append_inside(&board.tiles, tiles);
    }

    /// Appends the user's tiles as seen from inside.
    #[inline]
    pub fn append_inside(&self, outer: &[Tile], tiles: &mut Vec<Tile>) {
        let inside = |&cell: &Tile| self.inner_tile(outer[usize::from(cell)]);
        tiles.extend(self.outer_cell.iter().map(inside));
    }

    /// The user's board for the inner one that has `tile_at(cell)` in each cell.
    pub fn outer_board(&self, tile_at: impl Fn(usize) -> Tile) -> Board {
        let mut tiles = vec![0; self.outer_cell.len()];
        for (inner, &outer) in self.outer_cell.iter().enumerate() {
            tiles[usize::from(outer)] = self.outer_name[usize::from(tile_at(inner))];
        }
        Board::of_distinct(self.outer_shape, tiles)
    }

    /// Turns inner moves into the user's.
    #[inline]
    pub fn leave(&self, moves: &mut [Move]) {
        if self.symmetry != Symmetry::default() {
            moves
                .iter_mut()
                .for_each(|step| *step = self.outer_move[*step as usize]);
        }
    }
}
