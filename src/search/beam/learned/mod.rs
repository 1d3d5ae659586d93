//! Guides that were learned, for boards from 4x4 to 12x12 whose blank belongs in a corner.
//!
//! Such a scorer has the terms of the [`scorer`](super::scorer), each with weights of its own, and a
//! small network on top. As in a chess engine's NNUE, a board carries the sums that its tiles put
//! into the hidden units, and a move only swaps one tile's share:
//!
//! ```text
//! sums    = parent's sums - inputs[tile][from] + inputs[tile][to]
//! outlook = outputs[blank] · max(0, sums + thresholds[blank])
//! ```
//!
//! The blank's cell picks the last layer, so the network can tell whether the blank is where there
//! is work to do. All is in whole numbers, which wrap, so every processor agrees. `training/` makes
//! the files of weights.

mod features;
#[cfg(any(test, feature = "train"))]
#[cfg_attr(not(feature = "train"), allow(dead_code))]
pub(super) mod training;

use self::features::{Facts, View};
use super::scorer::Scores;
use crate::board::{Puzzle, Shape};

/// The number of hidden units.
const HIDDEN: usize = 32;

/// A weight is a whole number of this fraction.
const SCALE: i32 = 128;

/// By the longest side that each serves. They are 16-bit little-endian numbers, in the order in
/// which [`Learned::new`] takes them.
const FILES: [(usize, &[u8]); 4] = [
    (5, include_bytes!("side-5.weights")),
    (6, include_bytes!("side-6.weights")),
    (7, include_bytes!("side-7.weights")),
    (12, include_bytes!("side-12.weights")),
];

/// A number for each hidden unit.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Sums([i16; HIDDEN]);

/// The weights of each feature.
pub(super) struct Learned {
    view: View,
    placement: Vec<[i16; 1]>,
    inputs: Vec<[i16; HIDDEN]>,
    company: Vec<[i16; 1]>,
    conflict: Vec<[i16; 1]>,
    blank: Vec<[i16; 1]>,
    thresholds: Vec<[i16; HIDDEN]>,
    outputs: Vec<[i16; HIDDEN]>,
}

/// The weights of the network, summed for one shape.
pub(super) struct Network {
    cells: usize,
    /// By a tile, then its cell.
    inputs: Vec<Sums>,
    /// The thresholds and the outputs, by the blank's cell.
    last_layers: Vec<[Sums; 2]>,
}

impl Learned {
    pub fn serves(puzzle: &Puzzle) -> bool {
        file_for(puzzle).is_some()
    }

    pub fn for_puzzle(puzzle: &Puzzle) -> Option<Self> {
        let (longest, bytes) = file_for(puzzle)?;
        Some(Self::new(longest, puzzle.shape, bytes))
    }

    fn new(longest: usize, shape: Shape, mut bytes: &[u8]) -> Self {
        let view = View::new(longest, shape);
        let [tiles, pairs, blanks] = view.feature_counts();
        Self {
            view,
            placement: take(&mut bytes, tiles),
            inputs: take(&mut bytes, tiles),
            company: take(&mut bytes, pairs),
            conflict: take(&mut bytes, 1),
            blank: take(&mut bytes, blanks),
            thresholds: take(&mut bytes, blanks),
            outputs: take(&mut bytes, blanks),
        }
    }
}

/// Up to 16 cells there are proofs to be had, and two columns make a puzzle of another kind.
fn file_for(puzzle: &Puzzle) -> Option<(usize, &'static [u8])> {
    let (rows, cols) = (puzzle.shape.rows(), puzzle.shape.cols());
    let is_served = puzzle.home == 0 && puzzle.cells() >= 16 && (3..=rows).contains(&cols);
    let mut files = FILES.into_iter().filter(|_| is_served);
    files.find(|(longest, _)| rows <= *longest)
}

fn take<const W: usize>(bytes: &mut &[u8], features: usize) -> Vec<[i16; W]> {
    let own = bytes.split_off(..2 * W * features);
    let (numbers, _) = own.expect("the file is whole").as_chunks();
    let (rows, _) = numbers.as_chunks::<W>();
    rows.iter().map(|row| row.map(i16::from_le_bytes)).collect()
}

fn sum<const W: usize, const K: usize>(weights: &[[i16; W]], facts: Facts<K>) -> [i16; W] {
    let add = |sum: [i16; W], feature: usize| {
        std::array::from_fn(|unit| sum[unit].wrapping_add(weights[feature][unit]))
    };
    facts.features().into_iter().fold([0; W], add)
}

impl Scores for Learned {
    fn placement(&self, tile: usize, cell: usize) -> i32 {
        sum(&self.placement, self.view.tile(tile, cell))[0].into()
    }

    fn company(&self, axis: usize, first: usize, second: usize) -> i16 {
        sum(&self.company, self.view.pair(axis, first, second))[0]
    }

    fn conflict(&self) -> i32 {
        self.conflict[0][0].into()
    }

    fn blank(&self, cell: usize) -> i32 {
        sum(&self.blank, self.view.blank(cell))[0].into()
    }

    /// The network knows what the blank's cell is worth.
    fn percent_local(&self) -> i64 {
        0
    }

    fn network(&self) -> Option<Network> {
        let cells = self.view.cells();
        let inputs = |row| Sums(sum(&self.inputs, self.view.tile(row / cells, row % cells)));
        let last_layer = |cell| {
            let weights = [&self.thresholds, &self.outputs];
            weights.map(|weights| Sums(sum(weights, self.view.blank(cell))))
        };
        Some(Network {
            cells,
            inputs: (0..cells * cells).map(inputs).collect(),
            last_layers: (0..cells).map(last_layer).collect(),
        })
    }
}

impl Network {
    pub fn bytes(cells: usize) -> usize {
        cells * (cells + 2) * size_of::<Sums>()
    }

    pub fn sums(&self, tiles: impl Iterator<Item = usize>) -> Sums {
        let mut sums = Sums::default();
        for (cell, tile) in tiles.enumerate().filter(|(_, tile)| *tile != 0) {
            let inputs = &self.inputs[tile * self.cells + cell];
            sums.0 = std::array::from_fn(|unit| sums.0[unit].wrapping_add(inputs.0[unit]));
        }
        sums
    }

    /// The sums once `tile` has moved.
    #[inline(always)]
    pub fn after(&self, sums: &Sums, tile: usize, from: usize, to: usize) -> Sums {
        let Sums(left) = &self.inputs[tile * self.cells + from];
        let Sums(entered) = &self.inputs[tile * self.cells + to];
        let mut after = *sums;
        for (unit, sum) in after.0.iter_mut().enumerate() {
            *sum = sum.wrapping_add(entered[unit]).wrapping_sub(left[unit]);
        }
        after
    }

    /// What the network adds to a board's score.
    #[inline(always)]
    pub fn outlook(&self, sums: &Sums, blank: usize) -> i32 {
        let [Sums(thresholds), Sums(outputs)] = &self.last_layers[blank];
        let mut outlook = 0i32;
        for unit in 0..HIDDEN {
            let active = sums.0[unit].wrapping_add(thresholds[unit]).max(0);
            outlook = outlook.wrapping_add(i32::from(active) * i32::from(outputs[unit]));
        }
        outlook >> SCALE.ilog2()
    }
}
