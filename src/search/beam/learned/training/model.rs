//! The scorer in floating point: a board's score, and its gradient.

use super::{
    super::{
        HIDDEN,
        features::{Facts, View},
    },
    table::{Table, add},
};
use crate::{board::Shape, generate::Generator};

type Hidden = [f32; HIDDEN];

const LINEAR_RATE: f32 = 0.01;
const HIDDEN_RATE: f32 = 0.0025;
const BLANK_RATE: f32 = 0.008;

/// A sum of weights must fit into 16 bits, which ends at 255.
const HEAVIEST: f32 = 200.0;

pub struct Model {
    longest: usize,
    shape: Shape,
    cells: usize,
    /// Each cell's row and column.
    places: Vec<[usize; 2]>,
    /// By a tile, then its cell.
    placement: Table<1>,
    inputs: Table<HIDDEN>,
    /// By the axis, then two tiles side by side.
    company: Table<1>,
    /// For two tiles that are reversed in their own line.
    conflict: Table<1>,
    /// By the blank's cell.
    blank: Table<1>,
    thresholds: Table<HIDDEN>,
    outputs: Table<HIDDEN>,
}

/// A row of one of the tables that simply add up.
enum Term {
    Placement(usize),
    Company(usize),
    Conflict,
}

/// A board's score, and what its gradient needs.
pub struct Scored {
    pub score: f32,
    blank: usize,
    active: Hidden,
}

impl Model {
    /// It begins as squared distances, and a price on neighbours that do not belong together.
    pub fn new(longest: usize, random: &mut Generator) -> Self {
        let shape = Shape::new(longest, longest).unwrap();
        let view = View::new(longest, shape);
        let [tiles, pairs, blanks] = view.feature_counts();
        let mut around_zero = |reach: f32| reach * (random.below(2001) as f32 / 1000.0 - 1.0);
        let (mut placement, mut company) = (vec![0.0; tiles], vec![0.0; pairs]);
        let cells = longest * longest;
        for (from, to) in (0..cells * cells).map(|both| (both / cells, both % cells)) {
            let offset = view.offset(from, to).map(|along| along as f32);
            let [down, right] = offset.map(f32::abs);
            let squared = down * down + right * right + down * right / 2.0;
            placement[view.tile(from, to).features()[0]] = squared.min(HEAVIEST);
            for axis in 0..2 {
                let is_in_order = offset[axis] == 1.0 && offset[1 - axis] == 0.0;
                let price = 0.7 + 0.65 * (offset[axis] - 1.0).abs();
                company[view.pair(axis, from, to).features()[0]] =
                    if is_in_order { 0.0 } else { price };
            }
        }
        Self {
            longest,
            shape,
            cells,
            places: Vec::new(),
            placement: Table::new(tiles, LINEAR_RATE, |feature| placement[feature]),
            inputs: Table::new(tiles, HIDDEN_RATE, |_| around_zero(0.07)),
            company: Table::new(pairs, LINEAR_RATE / 2.0, |feature| company[feature]),
            conflict: Table::new(1, LINEAR_RATE, |_| 5.0),
            blank: Table::new(blanks, LINEAR_RATE, |_| 0.0),
            thresholds: Table::new(blanks, BLANK_RATE, |_| 0.0),
            outputs: Table::new(blanks, BLANK_RATE, |_| around_zero(0.1)),
        }
    }

    pub fn lay_out(&mut self, shape: Shape) {
        let (view, cells) = (View::new(self.longest, shape), shape.cells());
        self.shape = shape;
        self.cells = cells;
        self.places = (0..cells).map(|cell| shape.place(cell).into()).collect();
        let tile = |row| view.tile(row / cells, row % cells);
        let pair = |row| view.pair(row / cells / cells, row / cells % cells, row % cells);
        self.placement.lay_out(cells * cells, tile);
        self.inputs.lay_out(cells * cells, tile);
        self.company.lay_out(2 * cells * cells, pair);
        self.conflict.lay_out(1, |_| Facts([(0, 1)]));
        self.blank.lay_out(cells, |cell| view.blank(cell));
        self.thresholds.lay_out(cells, |cell| view.blank(cell));
        self.outputs.lay_out(cells, |cell| view.blank(cell));
    }

    pub fn descend(&mut self, share: f32) {
        self.placement.descend(share);
        self.inputs.descend(share);
        self.company.descend(share);
        self.conflict.descend(share);
        self.blank.descend(share);
        self.thresholds.descend(share);
        self.outputs.descend(share);
    }

    /// The file of weights.
    pub fn bytes(&self) -> Vec<u8> {
        [
            self.placement.bytes(),
            self.inputs.bytes(),
            self.company.bytes(),
            self.conflict.bytes(),
            self.blank.bytes(),
            self.thresholds.bytes(),
            self.outputs.bytes(),
        ]
        .concat()
    }

    /// What the tiles put into the hidden units.
    fn sums(&self, tiles: &[u8]) -> Hidden {
        let mut sums = [0.0; HIDDEN];
        for (cell, &tile) in tiles.iter().enumerate().filter(|(_, tile)| **tile != 0) {
            add(&mut sums, &self.inputs.rows[self.row(tile, cell)]);
        }
        sums
    }

    /// The part of the score that depends on the blank's cell.
    fn outlook(&self, sums: &Hidden, blank: usize) -> Scored {
        let (thresholds, outputs) = (&self.thresholds.rows[blank], &self.outputs.rows[blank]);
        let (mut active, mut parts) = ([0.0; HIDDEN], [0.0; HIDDEN]);
        for unit in 0..HIDDEN {
            let input = sums[unit] + thresholds[unit];
            active[unit] = if input > 0.0 { input } else { 0.0 };
            parts[unit] = active[unit] * outputs[unit];
        }
        // Summing by halves suits vectors, and keeps the order the same without them.
        for half in [16, 8, 4, 2, 1] {
            for unit in 0..half {
                parts[unit] += parts[unit + half];
            }
        }
        Scored {
            score: self.blank.rows[blank][0] + parts[0],
            blank,
            active,
        }
    }

    pub fn score(&self, tiles: &[u8]) -> Scored {
        let blank = tiles.iter().position(|&tile| tile == 0).unwrap_or(0);
        let mut scored = self.outlook(&self.sums(tiles), blank);
        terms(self.shape, &self.places, tiles, |term| {
            scored.score += match term {
                Term::Placement(row) => self.placement.rows[row][0],
                Term::Company(row) => self.company.rows[row][0],
                Term::Conflict => self.conflict.rows[0][0],
            }
        });
        scored
    }

    /// Adds `slope` times the gradient of the board's score.
    pub fn add_gradient(&mut self, tiles: &[u8], scored: &Scored, slope: f32) {
        terms(self.shape, &self.places, tiles, |term| match term {
            Term::Placement(row) => self.placement.gradients[row][0] += slope,
            Term::Company(row) => self.company.gradients[row][0] += slope,
            Term::Conflict => self.conflict.gradients[0][0] += slope,
        });
        let Scored { blank, active, .. } = *scored;
        self.blank.gradients[blank][0] += slope;
        let by_output = active.map(|unit| slope * unit);
        add(&mut self.outputs.gradients[blank], &by_output);
        let mut by_input = self.outputs.rows[blank];
        for unit in 0..HIDDEN {
            by_input[unit] *= if active[unit] > 0.0 { slope } else { 0.0 };
        }
        add(&mut self.thresholds.gradients[blank], &by_input);
        for (cell, &tile) in tiles.iter().enumerate().filter(|(_, tile)| **tile != 0) {
            let row = self.row(tile, cell);
            add(&mut self.inputs.gradients[row], &by_input);
        }
    }

    #[inline(always)]
    fn row(&self, tile: u8, cell: usize) -> usize {
        usize::from(tile) * self.cells + cell
    }
}

#[inline(always)]
fn terms(shape: Shape, places: &[[usize; 2]], tiles: &[u8], mut each: impl FnMut(Term)) {
    let cells = tiles.len();
    for (cell, &tile) in tiles.iter().enumerate().filter(|(_, tile)| **tile != 0) {
        let tile = usize::from(tile);
        each(Term::Placement(tile * cells + cell));
        for (axis, stride, side) in [(0, shape.cols(), shape.rows()), (1, 1, shape.cols())] {
            let cells_after = side - 1 - places[cell][axis];
            let later = (1..=cells_after).map(|step| usize::from(tiles[cell + step * stride]));
            if let Some(next) = later.clone().next().filter(|&next| next != 0) {
                each(Term::Company((axis * cells + tile) * cells + next));
            }
            let is_at_home = |tile: usize| places[tile][1 - axis] == places[cell][1 - axis];
            if is_at_home(tile) {
                let is_reversed = |&other: &usize| other != 0 && other < tile && is_at_home(other);
                later.filter(is_reversed).for_each(|_| each(Term::Conflict));
            }
        }
    }
}
