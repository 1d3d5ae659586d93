//! The algorithms, one to a file. Each works on a solvable board inside a frame.

mod beam;
pub(crate) mod construct;
pub(crate) mod fast_idastar;
pub(crate) mod graph;
pub(crate) mod idastar;
pub(crate) mod lookup;
mod meter;
pub(crate) mod reduce;

pub(crate) use self::meter::{Counts, Meter, Stop};
use crate::board::{Move, Puzzle, Tile};

/// One board to solve. A search that returns `Ok` has left its path in `moves`.
pub(crate) struct Task<'a> {
    pub puzzle: &'a Puzzle,
    pub tiles: &'a [Tile],
    pub meter: Meter<'a>,
    pub moves: &'a mut Vec<Move>,
}

/// A factor of at least 1 on the heuristic, in fixed point and rounded down so that its promise holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Weight(u64);

impl Weight {
    pub const ONE: Self = Self(1 << 16);
    pub const MAX: f64 = 1000.0;

    pub fn new(factor: f64) -> Option<Self> {
        (1.0..=Self::MAX)
            .contains(&factor)
            .then_some(Self((factor * Self::ONE.0 as f64) as u64))
    }

    #[inline(always)]
    pub fn inflate(self, h: u32) -> u32 {
        ((u64::from(h) * self.0) >> 16) as u32
    }

    /// The least that the shortest path can be, if a weighted search has come as far as `cost`.
    pub fn deflate(self, cost: u32) -> u32 {
        (u64::from(cost) << 16).div_ceil(self.0) as u32
    }
}
