//! How the beam ranks boards. It is no lower bound, and means only which board is the more promising.
//!
//! Three terms add up. A tile's distance from home counts nearly squared, because the farthest
//! tiles decide how long a path is. Neighbours pay for not being neighbours in the goal, since
//! tiles that travel together share the blank's trips. Two tiles reversed in their own line pay
//! as in linear conflict. An evolution strategy chose the constants, on seeded 6x6 and 7x7 boards.

use crate::board::{Move, Puzzle};

const DISTANCE_POWER: f64 = 1.85;
/// Between 1, which adds rows and columns, and 2, which measures as the crow flies.
const NORM: f64 = 1.5;
const MISPLACED: f64 = -0.85;
/// Tiles weigh more the farther their home is from the blank's, and if it is on the edge.
const FAR_HOME: f64 = 0.1;
const EDGE_HOME: f64 = 0.28;
/// For each edge that a misplaced tile touches.
const ON_EDGE: f64 = 0.5;
const CONFLICT: f64 = 4.0;
const STRANGERS: f64 = 0.6;
const STRANGERS_PER_CELL: f64 = 0.35;
const STRANGERS_POWER: f64 = 1.15;
/// What a cell of offset across a pair counts, beside one along it.
const ACROSS: f64 = 0.1;
const REVERSED: f64 = 0.45;
/// For each cell between the blank and its home. The blank is best spent far away first.
const BLANK_AWAY: f64 = -0.35;

/// Scores are whole numbers of this fraction.
const UNIT: f64 = 32.0;

pub(super) struct Guide<'a> {
    puzzle: &'a Puzzle,
    /// By tile, then cell.
    placement: Vec<i32>,
    /// For the pairs of a column, then of a row: by the first tile, then the second. The blank's are 0.
    pairs: Vec<i16>,
    /// For rows, then columns: each tile's home line times 256, plus its place along it.
    line_keys: Vec<[u32; 2]>,
    /// By the blank's cell, then the move.
    links: Vec<[Link; 4]>,
}

/// What a move touches: the cells round the tile before and after, in the order of [`Move::ALL`].
/// A missing neighbour, and the tile itself, are given as the blank's cell.
#[derive(Clone, Copy, Default)]
struct Link {
    before: [u16; 4],
    after: [u16; 4],
}

/// By an offset of rows and columns. The powers are taken once for each, not for each pair of cells.
fn by_offset(puzzle: &Puzzle, value: impl Fn(f64, f64) -> f64) -> impl Fn(usize, usize) -> f64 {
    let (rows, cols) = (puzzle.shape.rows() as i32, puzzle.shape.cols() as i32);
    let offsets = (-rows..rows).flat_map(|down| (-cols..cols).map(move |right| (down, right)));
    let values: Vec<f64> = offsets.map(|(down, right)| value(down.into(), right.into())).collect();
    move |from, to| {
        let [down, right] = [0, 1].map(|axis| i32::from(puzzle.place(to)[axis]) - i32::from(puzzle.place(from)[axis]));
        values[((down + rows) * 2 * cols + right + cols) as usize]
    }
}

/// `x` to the power `exponent`, by square roots alone. Unlike `powf`, they round alike on every platform.
fn power(mut x: f64, exponent: f64) -> f64 {
    let (mut result, mut left) = ((0..exponent as u32).fold(1.0, |product, _| product * x), exponent.fract());
    for _ in 0..10 {
        (x, left) = (x.sqrt(), 2.0 * left);
        if left >= 1.0 {
            (result, left) = (result * x, left - 1.0);
        }
    }
    result
}

impl<'a> Guide<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        let (shape, cells, home) = (puzzle.shape, puzzle.cells(), usize::from(puzzle.home));
        let edges: Vec<f64> = (0..cells).map(|cell| (4 - puzzle.exits(cell).count()) as f64).collect();
        let reach = by_offset(puzzle, |down, right| {
            power(power(down.abs(), NORM) + power(right.abs(), NORM), DISTANCE_POWER / NORM)
        });
        let mut placement = vec![0; cells * cells];
        for (tile, row) in placement.chunks_mut(cells).enumerate().filter(|(tile, _)| *tile != home) {
            let farness = f64::from(puzzle.distance(tile, home)) / (shape.rows() + shape.cols() - 2) as f64;
            let weight = 1.0 + FAR_HOME * (farness - 0.5) + EDGE_HOME * edges[tile].min(1.0);
            for (cell, score) in row.iter_mut().enumerate().filter(|(cell, _)| *cell != tile) {
                *score = (UNIT * (weight * (reach(tile, cell) + MISPLACED) + ON_EDGE * edges[cell])) as i32;
            }
        }
        let strangeness = |along: f64, across: f64| match (along - 1.0).abs() + ACROSS * across.abs() {
            0.0 => 0.0,
            apart => {
                STRANGERS
                    + STRANGERS_PER_CELL * power(apart, STRANGERS_POWER)
                    + REVERSED * f64::from(along < 0.0 && across == 0.0)
            }
        };
        let mut pairs = vec![0; 2 * cells * cells];
        for (axis, table) in pairs.chunks_mut(cells * cells).enumerate() {
            let pair = by_offset(
                puzzle,
                |down, right| if axis == 0 { strangeness(down, right) } else { strangeness(right, down) },
            );
            for (first, row) in table.chunks_mut(cells).enumerate().filter(|(first, _)| *first != home) {
                row.iter_mut().enumerate().for_each(|(second, score)| *score = (UNIT * pair(first, second)) as i16);
                row[home] = 0;
            }
        }
        let key = |tile: usize, axis: usize| match puzzle.place(tile).map(u32::from) {
            _ if tile == home => u32::MAX,
            place => place[axis] << 8 | place[1 - axis],
        };
        let link = |blank: usize, step: Move| {
            let from = shape.neighbour(blank, step)?;
            let round = |cell| {
                Move::ALL.map(|side| shape.neighbour(cell, side).filter(|&other| other != from).unwrap_or(blank) as u16)
            };
            Some(Link { before: round(from), after: round(blank) })
        };
        let links = (0..cells).map(|blank| Move::ALL.map(|step| link(blank, step).unwrap_or_default())).collect();
        Self {
            puzzle,
            placement,
            pairs,
            line_keys: (0..cells).map(|tile| [key(tile, 0), key(tile, 1)]).collect(),
            links,
        }
    }

    /// A part of the score that depends on the blank's cell alone, and is kept apart.
    pub fn blank_bias(&self, cell: usize) -> i32 {
        (UNIT * BLANK_AWAY * f64::from(self.puzzle.distance(cell, self.puzzle.home.into()))) as i32
    }

    /// How the score changes when the blank makes `step`, which brings a tile `from` its cell.
    #[inline(always)]
    pub fn change<T: Copy + Into<usize>>(&self, tiles: &[T], blank: usize, step: Move, from: usize) -> i32 {
        let (cells, tile, link) = (self.puzzle.cells(), tiles[from].into(), &self.links[blank][step as usize]);
        let company = |round: [u16; 4]| {
            let [above, left, right, below] = round.map(|cell| tiles[usize::from(cell)].into());
            let pair = |axis: usize, first: usize, second: usize| {
                i32::from(self.pairs[(axis * cells + first) * cells + second])
            };
            pair(0, above, tile) + pair(1, left, tile) + pair(1, tile, right) + pair(0, tile, below)
        };
        let placement = &self.placement[tile * cells..];
        let change = placement[blank] - placement[from] + company(link.after) - company(link.before);

        // A slide keeps the order along its own direction. Across it, only the tile's own line can change.
        let axis = usize::from(!step.is_vertical());
        let (own, [before, after]) = (self.line_keys[tile][axis], [from, blank].map(|cell| self.puzzle.place(cell)));
        let sign = i32::from(u32::from(after[axis]) == own >> 8) - i32::from(u32::from(before[axis]) == own >> 8);
        if sign == 0 {
            return change;
        }
        let (line, cols, position) = (own as usize >> 8, self.puzzle.shape.cols(), usize::from(after[1 - axis]));
        let (first, stride, length) =
            if axis == 0 { (line * cols, 1, cols) } else { (line, cols, self.puzzle.shape.rows()) };
        let is_reversed = |along: usize| {
            let other = self.line_keys[tiles[first + along * stride].into()][axis];
            (other >> 8 == own >> 8) & (other != own) & ((along < position) == (other > own))
        };
        change + sign * (UNIT * CONFLICT) as i32 * (0..length).map(|along| i32::from(is_reversed(along))).sum::<i32>()
    }
}
