//! The size of a board, and the geometry that follows from it.

use std::{fmt, str::FromStr};

use super::Move;
use crate::error::{Error, excerpt};

/// Rows by columns, each from 2 to 128.
///
/// ```
/// use tilesolve::Shape;
///
/// let shape: Shape = "3x4".parse()?;
/// assert_eq!((shape.rows(), shape.cols(), shape.cells()), (3, 4, 12));
/// # Ok::<(), tilesolve::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    rows: u8,
    cols: u8,
}

impl Shape {
    pub(crate) const MAX_SIDE: usize = 128;
    pub(crate) const MAX_CELLS: usize = Self::MAX_SIDE * Self::MAX_SIDE;
    pub(crate) const EIGHT_PUZZLE: Self = Self { rows: 3, cols: 3 };

    /// The shape with this many rows and columns, if both are in range.
    pub fn new(rows: usize, cols: usize) -> Result<Self, Error> {
        if rows.min(cols) < 2 || rows.max(cols) > Self::MAX_SIDE {
            return Err(Error::Shape(format!(
                "a board cannot be {rows}x{cols}: each side is from 2 to {}",
                Self::MAX_SIDE
            )));
        }
        let (rows, cols) = (rows as u8, cols as u8);
        Ok(Self { rows, cols })
    }

    /// The height.
    pub fn rows(self) -> usize {
        self.rows.into()
    }

    /// The width.
    pub fn cols(self) -> usize {
        self.cols.into()
    }

    /// The number of tiles, the blank included.
    pub fn cells(self) -> usize {
        self.rows() * self.cols()
    }

    pub(crate) fn square(cells: usize) -> Option<Self> {
        let side = cells.isqrt();
        (side * side == cells)
            .then(|| Self::new(side, side).ok())
            .flatten()
    }

    pub(crate) fn transposed(self) -> Self {
        Self {
            rows: self.cols,
            cols: self.rows,
        }
    }

    /// The row and column of a cell. Cells are numbered in reading order.
    pub(crate) fn place(self, cell: usize) -> (usize, usize) {
        (cell / self.cols(), cell % self.cols())
    }

    pub(crate) fn distance(self, a: usize, b: usize) -> usize {
        let (a, b) = (self.place(a), self.place(b));
        a.0.abs_diff(b.0) + a.1.abs_diff(b.1)
    }

    /// The cell one step from `cell`, unless that is off the board.
    pub(crate) fn neighbour(self, cell: usize, step: Move) -> Option<usize> {
        let (row, col) = self.place(cell);
        match step {
            Move::Up => (row > 0).then(|| cell - self.cols()),
            Move::Left => (col > 0).then(|| cell - 1),
            Move::Right => (col + 1 < self.cols()).then(|| cell + 1),
            Move::Down => (row + 1 < self.rows()).then(|| cell + self.cols()),
        }
    }

    /// The moves from `cell` that stay on the board, each with the cell that it leads to.
    pub(crate) fn exits(self, cell: usize) -> impl Iterator<Item = (Move, usize)> {
        let exit = move |step| Some((step, self.neighbour(cell, step)?));
        Move::ALL.into_iter().filter_map(exit)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}

/// Reads `3x4`, or `4` for a square.
impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (rows.trim().parse(), cols.trim().parse()) {
            (Ok(rows), Ok(cols)) => Self::new(rows, cols),
            _ => Err(Error::Syntax(format!(
                "'{}' is not a size: write rows by columns, as 3x4",
                excerpt(text, 20)
            ))),
        }
    }
}
