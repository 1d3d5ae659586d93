//! The constants of the [`guide`](super::guide). Stochastic searches chose them, on seeded boards.

use crate::board::Shape;

#[derive(Clone, Copy)]
pub(super) struct Weights {
    pub distance_power: f64,
    /// Between 1, which adds rows and columns, and 2, which measures as the crow flies.
    pub norm: f64,
    pub misplaced: f64,
    /// Tiles weigh more the farther their home is from the blank's, and if it is on the edge.
    pub far_home: f64,
    pub edge_home: f64,
    /// For each edge that a misplaced tile touches.
    pub on_edge: f64,
    pub conflict: f64,
    pub strangers: f64,
    pub strangers_per_cell: f64,
    pub strangers_power: f64,
    /// What a cell of offset across a pair counts, beside one along it.
    pub across: f64,
    pub reversed: f64,
    /// For each cell between the blank and its home. The blank is best spent far away first.
    pub blank_away: f64,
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

    /// Tuned on 20x20.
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
    pub fn for_shape(shape: Shape) -> [Self; 2] {
        let is_large = shape.cols() > 2 && shape.rows() > 2 && shape.rows().max(shape.cols()) >= 14;
        if is_large {
            [Self::LARGE; 2]
        } else {
            [Self::FORWARDS, Self::BACKWARDS]
        }
    }

    /// How far a board competes only with those whose blank is in the same cell.
    pub fn percent_local(shape: Shape) -> i64 {
        match shape.rows().max(shape.cols()) as i64 {
            longest @ ..=13 => (10 * longest - 50).max(10),
            14..=22 => 88,
            _ => 97,
        }
    }

    /// For a tile this far from its home.
    pub fn reach(&self, down: f64, right: f64) -> f64 {
        power(
            power(down.abs(), self.norm) + power(right.abs(), self.norm),
            self.distance_power / self.norm,
        ) + self.misplaced
    }

    /// For a pair whose second tile belongs this far from the first.
    pub fn strangeness(&self, along: f64, across: f64) -> f64 {
        let apart = (along - 1.0).abs() + self.across * across.abs();
        let reversed = self.reversed * f64::from(along < 0.0 && across == 0.0);
        if apart == 0.0 {
            0.0
        } else {
            self.strangers + self.strangers_per_cell * power(apart, self.strangers_power) + reversed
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
