//! The eight reflections and rotations of a rectangle.

use super::{Move, Shape};

/// Flip the rows, flip the columns, then transpose: each or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Symmetry {
    flip_rows: bool,
    flip_cols: bool,
    transpose: bool,
}

impl Symmetry {
    /// All eight, the identity first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self {
            flip_rows: bits & 1 != 0,
            flip_cols: bits & 2 != 0,
            transpose: bits & 4 != 0,
        })
    }

    /// Those that map `shape` onto itself.
    pub fn of(shape: Shape) -> impl Iterator<Item = Self> {
        Self::all().filter(move |turn| turn.shape(shape) == shape)
    }

    /// The one that stands `shape` upright (no wider than tall), with `home` as near the first cell
    /// as can be.
    pub fn standard(shape: Shape, home: usize) -> Self {
        let key = |turn: &Self| (turn.shape(shape).cols(), turn.cell(shape, home));
        Self::all().min_by_key(key).unwrap_or_default()
    }

    pub fn shape(self, shape: Shape) -> Shape {
        if self.transpose {
            shape.transposed()
        } else {
            shape
        }
    }

    /// Where a cell of `shape` lands.
    pub fn cell(self, shape: Shape, cell: usize) -> usize {
        let (row, col) = shape.place(cell);
        let flip = |is_flipped, at, side| if is_flipped { side - 1 - at } else { at };
        let row = flip(self.flip_rows, row, shape.rows());
        let col = flip(self.flip_cols, col, shape.cols());
        if self.transpose {
            col * shape.rows() + row
        } else {
            row * shape.cols() + col
        }
    }

    /// What a move becomes.
    pub fn step(self, step: Move) -> Move {
        let flipped = if step.is_vertical() {
            self.flip_rows
        } else {
            self.flip_cols
        };
        let step = if flipped { step.opposite() } else { step };
        // Up and left are numbered 0 and 1, right and down 2 and 3.
        Move::from_bits(step as u64 ^ u64::from(self.transpose))
    }
}
