//! The method that the options give for each shape and goal. No other place chooses one.

use super::options::Options;
use crate::{
    board::{Cost, Shape, Target},
    heuristic::{Heuristic, complete_table_size},
    search::{Algorithm, Parameters, Weight},
    system::Budget,
    tables::PathTable,
};

/// How the boards of one shape are solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    /// Read the whole path from a table.
    StoredPath,
    Search(Algorithm),
    /// First a short try that needs no tables.
    ShortTryThen(Algorithm),
}

impl Method {
    pub fn algorithm(self) -> Algorithm {
        match self {
            Self::StoredPath => Algorithm::Lookup,
            Self::Search(algorithm) | Self::ShortTryThen(algorithm) => algorithm,
        }
    }
}

/// Up to this many cells, every path is proven shortest by default.
const MOST_CELLS_PROVEN: usize = 16;

impl Options {
    pub fn method(&self, shape: Shape) -> Method {
        let is_small = shape.cells() <= PathTable::MAX_CELLS;
        let needs_proof = shape.cells() <= MOST_CELLS_PROVEN || self.optimal;
        let Parameters {
            heuristic, weight, ..
        } = &self.parameters;
        match self.algorithm {
            Some(Algorithm::Lookup) if is_small && self.counts_moves() => Method::StoredPath,
            Some(algorithm) => Method::Search(algorithm),
            None if is_small || *weight != Weight::ONE => Method::Search(Algorithm::AStar),
            None if !needs_proof => Method::ShortTryThen(Algorithm::Beam),
            None if heuristic.is_some() || self.has_one_heuristic => {
                Method::Search(Algorithm::FastIdaStar)
            }
            None => Method::ShortTryThen(Algorithm::FastIdaStar),
        }
    }

    /// How boards are solved for a goal that many boards meet.
    pub fn method_for_classes(&self, target: &Target, budget: &Budget) -> Method {
        /// A table of this size is built in about a second.
        const WORTH_A_TRY: u64 = 8_000_000;
        /// A* can hold so many tiles, in all its boards together.
        const MOST_TILES_HELD: f64 = 3e8;
        let cells = target.shape.cells();
        let wants_a_heuristic = self.parameters.heuristic.is_some() || self.has_one_heuristic;
        let tiles = target
            .named_classes()
            .map(|class| target.count(class) as i32)
            .sum::<i32>();
        let has_few_boards = (cells as f64).powi(tiles + 2) <= MOST_TILES_HELD;
        match (self.algorithm, complete_table_size(target, budget)) {
            (Some(algorithm), _) => Method::Search(algorithm),
            _ if self.parameters.weight != Weight::ONE => Method::Search(Algorithm::AStar),
            (_, Some(..=WORTH_A_TRY)) if !wants_a_heuristic => Method::Search(Algorithm::Lookup),
            (_, Some(_)) if !wants_a_heuristic => Method::ShortTryThen(Algorithm::Lookup),
            _ if has_few_boards || cells <= PathTable::MAX_CELLS => {
                Method::Search(Algorithm::AStar)
            }
            (_, Some(_)) => Method::Search(Algorithm::FastIdaStar),
            (_, None) => self.method(target.shape),
        }
    }

    fn counts_moves(&self) -> bool {
        self.parameters.cost == Cost::Unit
    }

    /// Whether the IDA* searches of this shape are best run several at a time. A board with a
    /// deadline has the thread to itself, and a slow one would keep the others waiting.
    pub fn is_interleaved(&self, shape: Shape) -> bool {
        let heuristic = self.parameters.heuristic.as_ref();
        self.searches
            && self.counts_moves()
            && self.method(shape).algorithm() == Algorithm::FastIdaStar
            && heuristic.is_none_or(Heuristic::is_strong)
            && shape.cells() <= MOST_CELLS_PROVEN
            && self.timeout.is_none()
    }

    /// Whether a board of this shape takes microseconds, or as a rule no more than milliseconds.
    #[inline]
    pub fn is_quick(&self, shape: Shape) -> bool {
        let is_small = shape.cells() <= PathTable::MAX_CELLS;
        match self.algorithm {
            _ if !self.searches => true,
            Some(Algorithm::Lookup) => true,
            _ if self.improve.is_some() && self.parameters.weight != Weight::ONE => false,
            None if is_small => self.parameters.heuristic.is_none(),
            _ => self.is_interleaved(shape),
        }
    }
}
