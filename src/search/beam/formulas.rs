//! A [`Guide`] made of formulas, which serves any puzzle. Stochastic searches chose
//! its constants, on seeded boards.

use super::guide::{Guide, Offset};
use crate::board::{Puzzle, Shape};

/// Scores are whole numbers of this fraction.
const UNIT: f64 = 32.0;

#[derive(Clone, Copy)]
struct Weights {
    distance_power: f64,
    /// Between 1, which adds rows and columns, and 2, which measures as the crow flies.
    norm: f64,
    misplaced: f64,
    /// Tiles weigh more the farther their home is from the blank's, and if it is on the edge.
    far_home: f64,
    edge_home: f64,
    /// For each edge that a misplaced tile touches.
    on_edge: f64,
    conflict: f64,
    strangers: f64,
    strangers_per_cell: f64,
    strangers_power: f64,
    /// What a cell of offset across a pair counts, beside one along it.
    across: f64,
    reversed: f64,
    /// For each cell between the blank and its home. The blank is best spent far away first.
    blank_away: f64,
}

impl Weights {
    /// Tuned on 7x7.
    const FORWARDS: Self = Self {
        distance_power: 1.97,
        norm: 1.44,
        misplaced: -0.9,
        far_home: 0.15,
        edge_home: 0.32,
        on_edge: 0.62,
        conflict: 5.6,
        strangers: 0.73,
        strangers_per_cell: 0.62,
        strangers_power: 1.03,
        across: 0.02,
        reversed: 0.12,
        blank_away: -0.47,
    };
    /// Tuned on 6x6. They are as good as the others, and go wrong on different boards.
    const BACKWARDS: Self = Self {
        distance_power: 1.84,
        norm: 1.48,
        misplaced: -0.89,
        far_home: 0.11,
        edge_home: 0.28,
        on_edge: 0.66,
        conflict: 3.2,
        strangers: 0.44,
        strangers_per_cell: 0.3,
        strangers_power: 1.17,
        across: 0.58,
        reversed: 0.61,
        blank_away: -0.13,
    };

    /// Tuned on 20x20. On larger boards they stall more often than the others.
    const LARGE: Self = Self {
        distance_power: 1.94,
        norm: 1.27,
        misplaced: -0.87,
        far_home: -0.51,
        edge_home: 0.32,
        on_edge: 0.87,
        conflict: 12.01,
        strangers: 1.8,
        strangers_per_cell: 0.75,
        strangers_power: 1.11,
        across: 0.01,
        reversed: 1.39,
        blank_away: 0.13,
    };

    /// For a search forwards, and for one backwards.
    fn for_shape(shape: Shape) -> [Self; 2] {
        let (shortest, longest) = (
            shape.rows().min(shape.cols()),
            shape.rows().max(shape.cols()),
        );
        let is_large = shortest > 2 && (14..=20).contains(&longest);
        if is_large {
            [Self::LARGE; 2]
        } else {
            [Self::FORWARDS, Self::BACKWARDS]
        }
    }

    /// For a tile this far from its home.
    fn reach(&self, down: f64, right: f64) -> f64 {
        power(
            power(down.abs(), self.norm) + power(right.abs(), self.norm),
            self.distance_power / self.norm,
        ) + self.misplaced
    }

    /// For a pair whose second tile belongs this far from the first.
    fn strangeness(&self, along: f64, across: f64) -> f64 {
        let apart = (along - 1.0).abs() + self.across * across.abs();
        let reversed = self.reversed * f64::from(along < 0.0 && across == 0.0);
        if apart == 0.0 {
            0.0
        } else {
            self.strangers + self.strangers_per_cell * power(apart, self.strangers_power) + reversed
        }
    }
}

/// A value for each offset of rows and columns, so that powers are not taken for each pair of cells.
struct ByOffset(Vec<f64>);

impl ByOffset {
    fn new(shape: Shape, value: impl Fn(f64, f64) -> f64) -> Self {
        let (rows, cols) = (shape.rows() as i32, shape.cols() as i32);
        let offsets = (-rows..rows).flat_map(|down| (-cols..cols).map(move |right| (down, right)));
        Self(
            offsets
                .map(|(down, right)| value(down.into(), right.into()))
                .collect(),
        )
    }

    fn between(&self, puzzle: &Puzzle, from: usize, to: usize) -> f64 {
        let (rows, cols) = (puzzle.shape.rows() as i32, puzzle.shape.cols() as i32);
        let [down, right] = [0, 1]
            .map(|axis| i32::from(puzzle.place(to)[axis]) - i32::from(puzzle.place(from)[axis]));
        self.0[((down + rows) * 2 * cols + right + cols) as usize]
    }
}

/// One set of [`Weights`], made ready for a puzzle.
pub(super) struct Formulas<'a> {
    puzzle: &'a Puzzle,
    weights: Weights,
    /// How many edges each cell touches.
    edges: Vec<f64>,
    reach: ByOffset,
    /// For a pair in a column, and in a row.
    strangeness: [ByOffset; 2],
}

impl<'a> Formulas<'a> {
    /// The two `variant`s, 0 and 1, go wrong on different boards.
    pub fn new(puzzle: &'a Puzzle, variant: usize) -> Self {
        let shape = puzzle.shape;
        let weights = Weights::for_shape(shape)[variant];
        let edges = |cell| (4 - puzzle.exits(cell).count()) as f64;
        Self {
            puzzle,
            weights,
            edges: (0..shape.cells()).map(edges).collect(),
            reach: ByOffset::new(shape, |down, right| weights.reach(down, right)),
            strangeness: [
                ByOffset::new(shape, |down, right| weights.strangeness(down, right)),
                ByOffset::new(shape, |down, right| weights.strangeness(right, down)),
            ],
        }
    }

    fn distance_from_the_blanks_home(&self, cell: usize) -> f64 {
        self.puzzle.distance(cell, self.puzzle.home.into()).into()
    }
}

impl Guide for Formulas<'_> {
    fn placement(&self, _: usize, tile: usize, cell: usize) -> i32 {
        if tile == cell {
            return 0;
        }
        let (shape, weights) = (self.puzzle.shape, &self.weights);
        let farthest = (shape.rows() + shape.cols() - 2) as f64;
        let farness = self.distance_from_the_blanks_home(tile) / farthest;
        let weight = 1.0
            + weights.far_home * (farness - 0.5)
            + weights.edge_home * self.edges[tile].min(1.0);
        let reach = self.reach.between(self.puzzle, tile, cell);
        (UNIT * (weight * reach + weights.on_edge * self.edges[cell])) as i32
    }

    fn adjacency(&self, _: usize, offset: Offset, first: usize, second: usize) -> i16 {
        let strangeness = &self.strangeness[usize::from(offset == [0, 1])];
        (UNIT * strangeness.between(self.puzzle, first, second)) as i16
    }

    fn conflict(&self, _: usize, first: usize, second: usize) -> i16 {
        i16::from(second < first) * (UNIT * self.weights.conflict) as i16
    }

    fn blank(&self, _: usize, cell: usize) -> i32 {
        (UNIT * self.weights.blank_away * self.distance_from_the_blanks_home(cell)) as i32
    }

    fn percent_local(&self) -> i64 {
        let shape = self.puzzle.shape;
        match shape.rows().max(shape.cols()) as i64 {
            longest @ ..=13 => (10 * longest - 50).max(10),
            14..=22 => 88,
            _ => 97,
        }
    }
}

/// `x` to the power `exponent`, by square roots alone. Unlike `powf`, they round alike on every platform.
fn power(mut x: f64, exponent: f64) -> f64 {
    let (mut result, mut left) = (
        (0..exponent as u32).fold(1.0, |product, _| product * x),
        exponent.fract(),
    );
    for _ in 0..10 {
        (x, left) = (x.sqrt(), 2.0 * left);
        if left >= 1.0 {
            (result, left) = (result * x, left - 1.0);
        }
    }
    result
}
