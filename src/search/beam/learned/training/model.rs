//! The guide in floating point: a board's score, and its gradient.

use super::table::{Table, add};
use crate::{
    board::{Move, Puzzle, Shape},
    generate::Generator,
    search::beam::{
        guide::{AROUND, Offset},
        learned::features::View,
        network::HIDDEN,
        scorer::beside,
    },
};

type Hidden = [f32; HIDDEN];

/// The neighbours that come later in reading order, so that each pair counts once.
const LATER: [Offset; 4] = [AROUND[0][2], AROUND[0][3], AROUND[1][2], AROUND[1][3]];

const LINEAR_RATE: f32 = 0.01;
const HIDDEN_RATE: f32 = 0.0025;
const BLANK_RATE: f32 = 0.008;

/// A sum of weights must fit into 16 bits, which ends at 255.
const HEAVIEST: f32 = 200.0;

pub struct Model {
    longest: usize,
    /// The puzzle that the tables are laid out for.
    puzzle: Puzzle,
    view: View,
    /// By the blank's cell, the pairs of other cells that are neighbours. Each has the first row of
    /// its offset in `adjacency`.
    neighbours: Vec<Vec<[usize; 3]>>,
    /// By a tile, then its cell.
    placement: Table<1>,
    inputs: Table<HIDDEN>,
    /// By the offset, then two tiles.
    adjacency: Table<1>,
    /// By two tiles.
    conflict: Table<1>,
    /// By the blank's cell.
    blank: Table<1>,
    thresholds: Table<HIDDEN>,
    outputs: Table<HIDDEN>,
}

/// A board's score, and what its gradient needs.
#[derive(Default)]
pub struct Scored {
    pub score: f32,
    blank: usize,
    active: Hidden,
    /// The rows that it added up.
    placed: Vec<usize>,
    adjacency: Vec<usize>,
    conflicts: Vec<usize>,
}

impl Model {
    /// It begins as squared distances, and a price on neighbours that do not belong together.
    pub fn new(longest: usize, random: &mut Generator) -> Self {
        let puzzle = Puzzle::new(Shape::new(longest, longest).unwrap(), 0, Move::ALL);
        let view = View::new(longest, &puzzle);
        let (counts, cells) = (view.feature_counts(), view.cells());
        let mut around_zero = |reach: f32| reach * (random.below(2001) as f32 / 1000.0 - 1.0);
        let (mut placement, mut adjacency) =
            (vec![0.0; counts.placement], vec![0.0; counts.adjacency]);
        for (from, to) in (0..cells * cells).map(|both| (both / cells, both % cells)) {
            let [down, right] = view.offset(from, to).map(|along| along as f32);
            let squared = down * down + right * right + (down * right).abs() / 2.0;
            placement[view.placement(0, from, to).features()[0]] = squared.min(HEAVIEST);
            if [down, right] != [0.0, 1.0] {
                let price = 0.7 + 0.65 * (right - 1.0).abs();
                adjacency[view.adjacency(0, [0, 1], from, to).features()[0]] = price;
            }
        }
        let reversed = view.conflict(0, 1, 0).features()[0];
        let conflict = |feature| if feature == reversed { 5.0 } else { 0.0 };
        Self {
            longest,
            puzzle,
            view,
            neighbours: Vec::new(),
            placement: Table::new(counts.placement, LINEAR_RATE, |feature| placement[feature]),
            inputs: Table::new(counts.inputs, HIDDEN_RATE, |_| around_zero(0.07)),
            adjacency: Table::new(counts.adjacency, LINEAR_RATE / 2.0, |feature| {
                adjacency[feature]
            }),
            conflict: Table::new(counts.conflict, LINEAR_RATE, conflict),
            blank: Table::new(counts.blank, LINEAR_RATE, |_| 0.0),
            thresholds: Table::new(counts.blank, BLANK_RATE, |_| 0.0),
            outputs: Table::new(counts.blank, BLANK_RATE, |_| around_zero(0.1)),
        }
    }

    /// Makes it ready for the boards of one puzzle. [`Self::enter`] must follow.
    #[inline(always)]
    pub fn lay_out(&mut self, puzzle: &Puzzle) {
        let (view, cells) = (View::new(self.longest, puzzle), puzzle.cells());
        let neighbours = (0..4 * cells).filter_map(|both| {
            let (offset, cell) = (both / cells, both % cells);
            Some([
                cell,
                beside(puzzle, cell, LATER[offset])?,
                offset * cells * cells,
            ])
        });
        let all: Vec<[usize; 3]> = neighbours.collect();
        let without = |blank| {
            all.iter()
                .copied()
                .filter(|it| !it[..2].contains(&blank))
                .collect()
        };
        self.neighbours = (0..cells).map(without).collect();
        self.inputs
            .lay_out([1, cells, cells], |[_, tile, cell]| view.inputs(tile, cell));
        (self.puzzle, self.view) = (puzzle.clone(), view);
    }

    /// Makes it ready for the boards of one stage.
    #[inline(always)]
    pub fn enter(&mut self, stage: usize) {
        let (view, cells) = (&self.view, self.puzzle.cells());
        let placement = |[_, tile, cell]: [usize; 3]| view.placement(stage, tile, cell);
        self.placement.lay_out([1, cells, cells], placement);
        let adjacency =
            |[at, first, second]: [usize; 3]| view.adjacency(stage, LATER[at], first, second);
        self.adjacency.lay_out([4, cells, cells], adjacency);
        let conflict = |[_, first, second]: [usize; 3]| view.conflict(stage, first, second);
        self.conflict.lay_out([1, cells, cells], conflict);
        let blank = |[.., cell]: [usize; 3]| view.blank(stage, cell);
        self.blank.lay_out([1, 1, cells], blank);
        self.thresholds.lay_out([1, 1, cells], blank);
        self.outputs.lay_out([1, 1, cells], blank);
    }

    #[inline(always)]
    pub fn descend(&mut self, share: f32) {
        for table in [
            &mut self.placement,
            &mut self.adjacency,
            &mut self.conflict,
            &mut self.blank,
        ] {
            table.descend(share);
        }
        for table in [&mut self.inputs, &mut self.thresholds, &mut self.outputs] {
            table.descend(share);
        }
    }

    /// The file of weights.
    #[inline(always)]
    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for table in [
            &self.placement,
            &self.adjacency,
            &self.conflict,
            &self.blank,
        ] {
            table.write(&mut bytes);
        }
        for table in [&self.inputs, &self.thresholds, &self.outputs] {
            table.write(&mut bytes);
        }
        bytes
    }

    /// Finds the rows that a board adds up.
    fn find_rows(&self, tiles: &[u8], scored: &mut Scored) {
        let (puzzle, cells) = (&self.puzzle, tiles.len());
        let tile_in = |cell: usize| usize::from(tiles[cell]);
        let blank = tiles
            .iter()
            .position(|&tile| u16::from(tile) == puzzle.home);
        let blank = blank.unwrap_or(0);
        scored.blank = blank;
        scored.placed.clear();
        (scored.placed).extend((0..cells).map(|cell| tile_in(cell) * cells + cell));
        scored.placed.swap_remove(blank);
        let row = |&[a, b, rows]: &[usize; 3]| rows + tile_in(a) * cells + tile_in(b);
        scored.adjacency.clear();
        scored
            .adjacency
            .extend(self.neighbours[blank].iter().map(row));
        scored.conflicts.clear();
        for (axis, side, stride) in [(0, Move::Right, 1), (1, Move::Down, puzzle.shape.cols())] {
            let is_at_home = |&cell: &usize| {
                cell != blank && puzzle.place(tile_in(cell))[axis] == puzzle.place(cell)[axis]
            };
            for cell in (0..cells).filter(is_at_home) {
                let later =
                    (0..puzzle.room(cell, side).into()).map(|it: usize| cell + (it + 1) * stride);
                let rows = later
                    .filter(is_at_home)
                    .map(|other| tile_in(cell) * cells + tile_in(other));
                scored.conflicts.extend(rows);
            }
        }
    }

    #[inline(always)]
    pub fn score(&self, tiles: &[u8], scored: &mut Scored) {
        self.find_rows(tiles, scored);
        let mut sums = self.thresholds.rows[scored.blank];
        for &row in &scored.placed {
            add(&mut sums, &self.inputs.rows[row]);
        }
        let mut parts = self.outputs.rows[scored.blank];
        for unit in 0..HIDDEN {
            scored.active[unit] = if sums[unit] > 0.0 { sums[unit] } else { 0.0 };
            parts[unit] *= scored.active[unit];
        }
        // Summing by halves suits vectors, and keeps the order the same without them.
        for half in [8, 4, 2, 1] {
            for unit in 0..half {
                parts[unit] += parts[unit + half];
            }
        }
        let sum = |table: &Table<1>, rows: &[usize]| -> f32 {
            rows.iter().map(|&row| table.rows[row][0]).sum()
        };
        scored.score = parts[0]
            + self.blank.rows[scored.blank][0]
            + sum(&self.placement, &scored.placed)
            + sum(&self.adjacency, &scored.adjacency)
            + sum(&self.conflict, &scored.conflicts);
    }

    /// Adds `slope` times the gradient of the board's score.
    #[inline(always)]
    pub fn add_gradient(&mut self, scored: &Scored, slope: f32) {
        let blank = scored.blank;
        self.placement.add_to_rows(&scored.placed, &[slope]);
        self.adjacency.add_to_rows(&scored.adjacency, &[slope]);
        self.conflict.add_to_rows(&scored.conflicts, &[slope]);
        self.blank.add_to_rows(&[blank], &[slope]);
        let (mut by_output, mut by_input) = (scored.active, self.outputs.rows[blank]);
        for unit in 0..HIDDEN {
            by_input[unit] *= if by_output[unit] > 0.0 { slope } else { 0.0 };
            by_output[unit] *= slope;
        }
        self.outputs.add_to_rows(&[blank], &by_output);
        self.thresholds.add_to_rows(&[blank], &by_input);
        self.inputs.add_to_rows(&scored.placed, &by_input);
    }
}
