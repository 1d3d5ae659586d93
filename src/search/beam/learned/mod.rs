//! Guides that were learned, for boards from 4x4 to 12x12 and any goal.
//!
//! Each has weights of its own for the terms of a [`Guide`], and a [`Network`] on top. `training/`
//! makes the files of weights.

mod features;
#[cfg(any(test, feature = "train"))]
#[cfg_attr(not(feature = "train"), allow(dead_code))]
pub(super) mod training;

use self::features::{Facts, View};
use super::{
    guide::{Guide, Offset},
    network::{HIDDEN, Network, Sums},
};
use crate::board::{Puzzle, Shape};

/// By the longest side that each serves. They are 16-bit little-endian numbers, in the order in
/// which [`Learned::new`] takes them.
const FILES: [(usize, &[u8]); 4] = [
    (5, include_bytes!("side-5.weights")),
    (6, include_bytes!("side-6.weights")),
    (7, include_bytes!("side-7.weights")),
    (12, include_bytes!("side-12.weights")),
];

/// `W` weights for each feature of one kind, as they are in the file.
struct Weights<'a, const W: usize>(&'a [[[u8; 2]; W]]);

pub(super) struct Learned<'a> {
    view: View,
    placement: Weights<'a, 1>,
    adjacency: Weights<'a, 1>,
    conflict: Weights<'a, 1>,
    blank: Weights<'a, 1>,
    inputs: Weights<'a, HIDDEN>,
    thresholds: Weights<'a, HIDDEN>,
    outputs: Weights<'a, HIDDEN>,
}

impl<'a> Learned<'a> {
    pub fn serves(shape: Shape) -> bool {
        file_for(shape).is_some()
    }

    pub fn for_puzzle(puzzle: &Puzzle) -> Option<Self> {
        let (longest, bytes) = file_for(puzzle.shape)?;
        Some(Self::new(longest, puzzle, bytes))
    }

    fn new(longest: usize, puzzle: &Puzzle, mut bytes: &'a [u8]) -> Self {
        let view = View::new(longest, puzzle);
        let counts = view.feature_counts();
        Self {
            view,
            placement: Weights::take(&mut bytes, counts.placement),
            adjacency: Weights::take(&mut bytes, counts.adjacency),
            conflict: Weights::take(&mut bytes, counts.conflict),
            blank: Weights::take(&mut bytes, counts.blank),
            inputs: Weights::take(&mut bytes, counts.inputs),
            thresholds: Weights::take(&mut bytes, counts.blank),
            outputs: Weights::take(&mut bytes, counts.blank),
        }
    }
}

/// Under 16 cells there are proofs to be had, and two columns make a puzzle of another kind.
fn file_for(shape: Shape) -> Option<(usize, &'static [u8])> {
    let (rows, cols) = (shape.rows(), shape.cols());
    let is_served = shape.cells() >= 16 && rows.min(cols) >= 3;
    let mut files = FILES.into_iter().filter(|_| is_served);
    files.find(|(longest, _)| rows.max(cols) <= *longest)
}

impl<'a, const W: usize> Weights<'a, W> {
    fn take(bytes: &mut &'a [u8], features: usize) -> Self {
        let own = bytes.split_off(..2 * W * features);
        let (numbers, _) = own.expect("the file is whole").as_chunks();
        Self(numbers.as_chunks().0)
    }

    #[inline(always)]
    fn sum<const K: usize>(&self, facts: Facts<K>) -> [i16; W] {
        let mut sums = [0i16; W];
        for feature in facts.features() {
            for (sum, &weight) in sums.iter_mut().zip(&self.0[feature]) {
                *sum = sum.wrapping_add(i16::from_le_bytes(weight));
            }
        }
        sums
    }
}

impl Guide for Learned<'_> {
    fn placement(&self, stage: usize, tile: usize, cell: usize) -> i32 {
        self.placement.sum(self.view.placement(stage, tile, cell))[0].into()
    }

    fn adjacency(&self, stage: usize, offset: Offset, first: usize, second: usize) -> i16 {
        self.adjacency
            .sum(self.view.adjacency(stage, offset, first, second))[0]
    }

    fn conflict(&self, stage: usize, first: usize, second: usize) -> i16 {
        self.conflict.sum(self.view.conflict(stage, first, second))[0]
    }

    fn blank(&self, stage: usize, cell: usize) -> i32 {
        self.blank.sum(self.view.blank(stage, cell))[0].into()
    }

    /// The network knows what the blank's cell is worth.
    fn percent_local(&self) -> i64 {
        0
    }

    fn counts_corners(&self) -> bool {
        true
    }

    fn stage(&self, distance: usize) -> usize {
        self.view.stage(distance)
    }

    fn network(&self, stage: usize) -> Option<Network> {
        let cells = self.view.cells();
        let inputs = |row| match (row % cells, row / cells) {
            (tile, _) if tile == self.view.home => Sums([0; HIDDEN]),
            (tile, cell) => Sums(self.inputs.sum(self.view.inputs(tile, cell))),
        };
        let last_layer = |cell| {
            let weights = [&self.thresholds, &self.outputs];
            weights.map(|weights| Sums(weights.sum(self.view.blank(stage, cell))))
        };
        Some(Network {
            inputs: (0..cells * cells).map(inputs).collect(),
            last_layers: (0..cells).map(last_layer).collect(),
        })
    }
}
