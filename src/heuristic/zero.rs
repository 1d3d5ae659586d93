//! No knowledge at all: A* becomes uniform-cost search, and IDA* iterative deepening.

use super::{Estimator, Parent};
use crate::board::{Slide, Tile};

pub(crate) struct Zero;

impl Estimator for Zero {
    fn start(&self, _: &[Tile], _: &mut [u64]) -> u32 {
        0
    }

    fn step(&self, _: Parent<'_>, _: Slide, _: &mut [u64]) -> u32 {
        0
    }
}
