//! How the beam ranks boards. It is no lower bound, and means only which board is the more promising.
//!
//! Three terms add up. A tile's distance from home counts nearly squared, because the farthest
//! tiles decide how long a path is. Neighbours pay for not being neighbours in the goal, since
//! tiles that travel together share the blank's trips. Two tiles reversed in their own line pay
//! as in linear conflict.

use super::weights::Weights;
use crate::board::{Move, Puzzle, Shape};

/// Scores are whole numbers of this fraction.
const UNIT: f64 = 32.0;

/// `N` is a power of two, and no less than the number of cells. Masking an index by it replaces a check.
pub(super) struct Guide<const N: usize> {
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

/// By an offset of rows and columns. The powers are taken once for each, not for each pair of cells.
fn by_offset(puzzle: &Puzzle, value: impl Fn(f64, f64) -> f64) -> impl Fn(usize, usize) -> f64 {
    let (rows, cols) = (puzzle.shape.rows() as i32, puzzle.shape.cols() as i32);
    let offsets = (-rows..rows).flat_map(|down| (-cols..cols).map(move |right| (down, right)));
    let values: Vec<f64> = offsets
        .map(|(down, right)| value(down.into(), right.into()))
        .collect();
    move |from, to| {
        let [down, right] = [0, 1]
            .map(|axis| i32::from(puzzle.place(to)[axis]) - i32::from(puzzle.place(from)[axis]));
        values[((down + rows) * 2 * cols + right + cols) as usize]
    }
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

impl<const N: usize> Guide<N> {
    pub fn bytes(cells: usize) -> usize {
        (cells * cells + N) * size_of::<Terms>()
    }

    pub fn new(puzzle: &Puzzle, weights: &Weights) -> Self {
        let (shape, cells, home) = (puzzle.shape, puzzle.cells(), usize::from(puzzle.home));
        let edges: Vec<f64> = (0..cells)
            .map(|cell| (4 - puzzle.exits(cell).count()) as f64)
            .collect();
        let reach = by_offset(puzzle, |down, right| weights.reach(down, right));
        let in_column = by_offset(puzzle, |down, right| weights.strangeness(down, right));
        let in_row = by_offset(puzzle, |down, right| weights.strangeness(right, down));
        let mut terms = vec![Terms::default(); cells * cells + N];
        for tile in (0..cells).filter(|&tile| tile != home) {
            let farness =
                f64::from(puzzle.distance(tile, home)) / (shape.rows() + shape.cols() - 2) as f64;
            let weight =
                1.0 + weights.far_home * (farness - 0.5) + weights.edge_home * edges[tile].min(1.0);
            for other in (0..cells).filter(|&other| other != tile) {
                let terms = &mut terms[tile * cells + other];
                terms.placement =
                    (UNIT * (weight * reach(tile, other) + weights.on_edge * edges[other])) as i32;
                if other != home {
                    let company = [
                        in_column(other, tile),
                        in_row(other, tile),
                        in_row(tile, other),
                        in_column(tile, other),
                    ];
                    terms.company = company.map(|score| (UNIT * score) as i16);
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
        }
        let links = |blank: usize| {
            Move::ALL.map(|step| Link::new(shape, blank % cells, step).unwrap_or_default())
        };
        let bias =
            |cell| (UNIT * weights.blank_away * f64::from(puzzle.distance(cell, home))) as i32;
        Self {
            cells,
            terms,
            links: Box::new(std::array::from_fn(links)),
            homes: Box::new(std::array::from_fn(|tile| puzzle.place(tile % cells))),
            conflict: (UNIT * weights.conflict) as i32,
            percent_local: Weights::percent_local(shape),
            blank_bias: (0..cells).map(bias).collect(),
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
