//! What a move costs, as a user names it.

use super::{Board, Move, Tile};
use crate::named::spelt_by_name;

/// What makes one path cheaper than another.
///
/// ```
/// use tilesolve::{Cost, Solver, Workspace};
///
/// let solver = Solver::builder().cost("heavy".parse::<Cost>()?).build()?;
/// let outcome = solver.solve(&"1 2 3/4 5 6/0 7 8".parse()?, &mut Workspace::new())?;
/// assert_eq!(outcome.path_cost(), Some(7.0 + 8.0));
/// # Ok::<(), tilesolve::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cost {
    /// Each move costs 1.
    #[default]
    Unit,
    /// Moving tile t costs t.
    Heavy,
    /// Moving tile t costs 1/t.
    Inverse,
    /// Moving tile t costs the square root of t.
    Sqrt,
    /// A whole line of tiles slid at once costs 1. Its name is `mtm`.
    MultiTile,
}

spelt_by_name!(Cost, "cost");

/// Costs are given to six decimals, which hides the rounding of their sums.
const MILLIONTHS: f64 = 1e6;

impl Cost {
    pub(crate) const ALL: [Self; 5] = [
        Self::Unit,
        Self::Heavy,
        Self::Inverse,
        Self::Sqrt,
        Self::MultiTile,
    ];

    pub(crate) fn name(self) -> &'static str {
        ["unit", "heavy", "inverse", "sqrt", "mtm"][self as usize]
    }

    /// Whether some tiles cost more than others.
    pub(crate) fn has_prices(self) -> bool {
        matches!(self, Self::Heavy | Self::Inverse | Self::Sqrt)
    }

    pub(crate) fn has_fractions(self) -> bool {
        self.ticks() > 1
    }

    /// Whether one amount is more than another, and not just through their rounding.
    pub(crate) fn exceeds(self, amount: f64, other: f64) -> bool {
        match self.has_fractions() {
            true => amount - other > 1.5 / MILLIONTHS,
            false => amount > other,
        }
    }

    /// Searches count in whole *ticks*, so that sums are exact. This many make a cost of 1.
    pub(crate) fn ticks(self) -> u32 {
        match self {
            Self::Unit | Self::Heavy | Self::MultiTile => 1,
            // Every number up to 16 divides it.
            Self::Inverse => 720_720,
            Self::Sqrt => 1 << 20,
        }
    }

    /// The cost of so many ticks, rounded down to six decimals.
    pub(crate) fn of_ticks(self, ticks: u64) -> f64 {
        let millionths = u128::from(ticks) * MILLIONTHS as u128 / u128::from(self.ticks());
        millionths as f64 / MILLIONTHS
    }

    /// The price of a tile, times `scale`.
    pub(super) fn price(self, tile: Tile, scale: f64) -> f64 {
        let tile = f64::from(tile);
        match self {
            Self::Unit | Self::MultiTile => scale,
            Self::Heavy => scale * tile,
            Self::Inverse => scale / tile,
            Self::Sqrt => scale * tile.sqrt(),
        }
    }

    /// The cost of legal moves.
    pub(crate) fn of_path(self, board: &Board, moves: &[Move]) -> f64 {
        if self == Self::Unit {
            return moves.len() as f64;
        }
        let (mut board, mut bill) = (board.clone(), Bill::new(self));
        let played = board.play_on(0, moves, |step, slide| bill.add(step, slide.tile));
        debug_assert!(played.is_ok());
        bill.total()
    }

    /// To the six decimals that costs are given in.
    pub(crate) fn rounded(amount: f64) -> f64 {
        (amount * MILLIONTHS).round() / MILLIONTHS
    }
}

/// The cost of a path that comes a move at a time.
pub(crate) struct Bill {
    cost: Cost,
    sum: f64,
    last: Option<Move>,
}

impl Bill {
    pub fn new(cost: Cost) -> Self {
        Self {
            cost,
            sum: 0.0,
            last: None,
        }
    }

    /// Adds a move, which slides this tile.
    #[inline]
    pub fn add(&mut self, step: Move, tile: Tile) {
        let extends_a_line = self.cost == Cost::MultiTile && self.last == Some(step);
        if !extends_a_line {
            self.sum += self.cost.price(tile, 1.0);
        }
        self.last = Some(step);
    }

    pub fn total(&self) -> f64 {
        Cost::rounded(self.sum)
    }
}
