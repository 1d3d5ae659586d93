//! How the beam ranks boards. It is no lower bound, and means only which board is the more promising.
//!
//! Three terms add up. A tile's distance from home counts nearly squared, because the farthest
//! tiles decide how long a path is. Neighbours pay for not being neighbours in the goal, since
//! tiles that travel together share the blank's trips. Two tiles reversed in their own line pay
//! as in linear conflict.
//!
//! The terms' [`Scores`] come from the formulas of [`weights`](super::weights), or are
//! [`learned`](super::learned).

use super::learned::Network;
use crate::board::{Move, Puzzle, Shape};

/// What each term counts, for one puzzle.
pub(super) trait Scores {
    fn placement(&self, tile: usize, cell: usize) -> i32;
    /// For `second` below `first` if `axis` is 0, and to its right if it is 1.
    fn company(&self, axis: usize, first: usize, second: usize) -> i16;
    fn conflict(&self) -> i32;
    fn blank(&self, cell: usize) -> i32;
    /// How far a board competes only with those whose blank is in the same cell.
    fn percent_local(&self) -> i64;

    fn network(&self) -> Option<Network> {
        None
    }
}

/// `N` is a power of two, and no less than the number of cells. Masking an index by it replaces a check.
pub(super) struct Scorer<const N: usize> {
    cells: usize,
    /// By a tile, then by a cell or another tile; padded so that every tile has `N`.
    terms: Vec<Terms>,
    /// By the blank's cell, then the move.
    links: Box<[[Link; 4]; N]>,
    /// Each tile's home row and column.
    homes: Box<[[u8; 2]; N]>,
    conflict: i32,
    pub percent_local: i64,
    /// A part of the score that depends on the blank's cell alone, and is kept apart.
    pub blank_bias: Vec<i32>,
    pub network: Option<Network>,
}

#[derive(Clone, Copy, Default)]
struct Terms {
    /// For standing in that cell.
    placement: i32,
    /// For having that tile on each side, in the order of [`Move::ALL`].
    company: [i16; 4],
    /// Whether that tile shares its home line, and must not be on that side of it.
    reversed: [u8; 4],
}

/// What a move touches.
#[derive(Clone, Copy, Default)]
struct Link {
    /// The cells round the tile. A missing neighbour, and the tile itself, are given as the blank's cell.
    before: [u16; 4],
    after: [u16; 4],
    /// A slide keeps the order along its own direction. These are the lines across it that the tile leaves and enters.
    lines: [Crossing; 2],
    axis: u8,
    /// The tile's place along both lines, their length, and the step from cell to cell.
    position: u8,
    length: u8,
    stride: u8,
}

#[derive(Clone, Copy, Default)]
struct Crossing {
    number: u8,
    first_cell: u16,
}

impl Link {
    fn new(shape: Shape, blank: usize, step: Move) -> Option<Self> {
        let from = shape.neighbour(blank, step)?;
        let round = |cell| {
            Move::ALL.map(|side| {
                shape
                    .neighbour(cell, side)
                    .filter(|&other| other != from)
                    .unwrap_or(blank) as u16
            })
        };
        let (axis, strides) = (usize::from(!step.is_vertical()), [shape.cols(), 1]);
        let along = |cell, axis: usize| <[usize; 2]>::from(shape.place(cell))[axis];
        let line = |cell| Crossing {
            number: along(cell, axis) as u8,
            first_cell: (along(cell, axis) * strides[axis]) as u16,
        };
        Some(Self {
            before: round(from),
            after: round(blank),
            lines: [line(from), line(blank)],
            axis: axis as u8,
            position: along(blank, 1 - axis) as u8,
            length: [shape.cols(), shape.rows()][axis] as u8,
            stride: strides[1 - axis] as u8,
        })
    }
}

impl<const N: usize> Scorer<N> {
    pub fn bytes(&self) -> usize {
        let network = self.network.as_ref().map(|_| Network::bytes(self.cells));
        self.terms.len() * size_of::<Terms>() + network.unwrap_or(0)
    }

    pub fn new(puzzle: &Puzzle, scores: &dyn Scores) -> Self {
        let (shape, cells, home) = (puzzle.shape, puzzle.cells(), usize::from(puzzle.home));
        let mut terms = vec![Terms::default(); cells * cells + N];
        for tile in (0..cells).filter(|&tile| tile != home) {
            for (other, terms) in terms[tile * cells..][..cells].iter_mut().enumerate() {
                terms.placement = scores.placement(tile, other);
                if other == home || other == tile {
                    continue;
                }
                terms.company = [
                    scores.company(0, other, tile),
                    scores.company(1, other, tile),
                    scores.company(1, tile, other),
                    scores.company(0, tile, other),
                ];
                let [same_row, same_column] =
                    [0, 1].map(|axis| puzzle.place(tile)[axis] == puzzle.place(other)[axis]);
                let is_later = other > tile;
                terms.reversed = [
                    same_column && is_later,
                    same_row && is_later,
                    same_row && !is_later,
                    same_column && !is_later,
                ]
                .map(u8::from);
            }
        }
        let links = |blank: usize| {
            Move::ALL.map(|step| Link::new(shape, blank % cells, step).unwrap_or_default())
        };
        Self {
            cells,
            terms,
            links: Box::new(std::array::from_fn(links)),
            homes: Box::new(std::array::from_fn(|tile| puzzle.place(tile % cells))),
            conflict: scores.conflict(),
            percent_local: scores.percent_local(),
            blank_bias: (0..cells).map(|cell| scores.blank(cell)).collect(),
            network: scores.network(),
        }
    }

    /// How the score changes when the blank makes `step`, which brings a tile `from` its cell.
    #[inline(always)]
    pub fn change<T: Copy + Into<usize>>(
        &self,
        tiles: &[T; N],
        blank: usize,
        step: Move,
        from: usize,
    ) -> i32 {
        let tile_at = |cell: usize| tiles[cell % N].into() % N;
        let (tile, link) = (tile_at(from), &self.links[blank % N][step as usize]);
        let terms = &self.terms[tile * self.cells..][..N];
        let mut change = terms[blank % N].placement - terms[from % N].placement;
        for side in 0..4 {
            let company =
                |round: &[u16; 4]| i32::from(terms[tile_at(round[side].into())].company[side]);
            change += company(&link.after) - company(&link.before);
        }
        let (axis, [left, entered]) = (usize::from(link.axis % 2), link.lines);
        let own = self.homes[tile][axis];
        if (own != left.number) & (own != entered.number) {
            return change;
        }
        let (line, weight) = if own == left.number {
            (left, -self.conflict)
        } else {
            (entered, self.conflict)
        };
        let (mut cell, mut reversed) = (usize::from(line.first_cell), 0);
        for along in 0..link.length {
            // Left and right for a row, up and down for a column.
            let side = if along < link.position {
                1 - axis
            } else {
                2 + axis
            };
            reversed += i32::from(terms[tile_at(cell)].reversed[side]);
            cell += usize::from(link.stride);
        }
        change + weight * reversed
    }
}
