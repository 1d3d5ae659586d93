//! What an answer is found to be worth.

use crate::board::{Board, Cost, Notation};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Verdict {
    Optimal,
    Correct,
    Wrong,
    #[default]
    Invalid,
    Unclear,
    Unproven,
    Missing,
}

impl Verdict {
    pub const ALL: [Self; 7] = [
        Self::Optimal,
        Self::Correct,
        Self::Wrong,
        Self::Invalid,
        Self::Unclear,
        Self::Unproven,
        Self::Missing,
    ];

    pub fn name(self) -> &'static str {
        [
            "optimal", "correct", "wrong", "invalid", "unclear", "unproven", "missing",
        ][self as usize]
    }

    pub fn passes(self) -> bool {
        matches!(self, Self::Optimal | Self::Correct)
    }
}

/// Lengths count single moves. Distances and bounds are costs, which by default is the same.
#[derive(Default)]
pub struct Grade {
    pub verdict: Verdict,
    pub cost: Cost,
    pub length: Option<u64>,
    /// Of a path whose moves are all legal.
    pub path_cost: Option<f64>,
    pub multi_tile_length: Option<u64>,
    /// What a cheapest path costs.
    pub distance: Option<f64>,
    /// `None` if the board has no path.
    pub lower_bound: Option<f64>,
    /// Of the path that `solve` finds.
    pub reference_length: Option<u64>,
    pub reference_cost: Option<f64>,
    /// The moves before the first illegal one, and the distance from where they end.
    pub legal_length: Option<u64>,
    pub distance_left: Option<f64>,
    pub why: String,
    /// Another notation, in which a failed path would reach the goal.
    pub passes_in: Option<Notation>,
    /// Where a legal path ends, if not at the goal.
    pub ends_at: Option<Board>,
}

/// The verdict on an answer that does not pass, and why.
pub type Rejection = (Verdict, String);

pub(super) fn wrong<T>(why: impl Into<String>) -> Result<T, Rejection> {
    Err((Verdict::Wrong, why.into()))
}

pub(super) fn invalid<T>(why: impl Into<String>) -> Result<T, Rejection> {
    Err((Verdict::Invalid, why.into()))
}

impl Grade {
    /// The grade of a record that has no board to judge by.
    pub fn invalid(why: String) -> Self {
        Self {
            why,
            ..Self::default()
        }
    }

    /// The share of the distance that the answer covers, from 0 to 1. `None` if that is not known.
    pub fn progress(&self) -> Option<f64> {
        match self.legal_length {
            Some(_) if !self.verdict.passes() => self.progress_at(self.distance_left),
            _ => Some(f64::from(u8::from(self.verdict.passes()))),
        }
    }

    /// The same, on a board of the path from which this distance is `left`.
    pub fn progress_at(&self, left: Option<f64>) -> Option<f64> {
        match left {
            _ if self.lower_bound.is_none() => Some(0.0),
            Some(0.0) if self.verdict.passes() || self.distance != Some(0.0) => Some(1.0),
            _ => (self.distance.zip(left))
                .map(|(all, left)| if left < all { (all - left) / all } else { 0.0 }),
        }
    }

    /// Whether the answer is the best there is. `None` if the shortest length is not known.
    pub fn is_best(&self) -> Option<bool> {
        match self.lower_bound {
            None => Some(self.verdict.passes()),
            Some(_) => self.distance.map(|_| self.verdict == Verdict::Optimal),
        }
    }

    pub fn excess(&self) -> Option<f64> {
        let excess = self.path_cost? - self.distance?;
        match self.verdict {
            Verdict::Optimal => Some(0.0),
            Verdict::Correct if excess > 0.0 => Some(Cost::rounded(excess)),
            _ => None,
        }
    }
}
