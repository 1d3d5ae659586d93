//! The order among boards of equal priority.

use std::{fmt, str::FromStr};

use crate::error::Error;

/// Which of the boards of equal priority a best-first search expands first.
///
/// ```
/// use tilesolve::{Algorithm, Solver, TieBreak};
///
/// let oldest_first: TieBreak = "fifo".parse()?;
/// Solver::builder().algorithm(Algorithm::AStar).tie_break(oldest_first).build()?;
/// # Ok::<(), tilesolve::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TieBreak {
    /// The one whose path has cost most, and of those the newest.
    Deep,
    /// The one whose path has cost least, and of those the oldest.
    Shallow,
    /// The oldest.
    Fifo,
    /// The newest.
    Lifo,
}

impl TieBreak {
    pub(crate) const ALL: [Self; 4] = [Self::Deep, Self::Shallow, Self::Fifo, Self::Lifo];

    pub(crate) fn name(self) -> &'static str {
        ["deep", "shallow", "fifo", "lifo"][self as usize]
    }
}

impl fmt::Display for TieBreak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for TieBreak {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let named = Self::ALL
            .into_iter()
            .find(|rule| rule.name() == text.trim());
        named.ok_or_else(|| Error::unknown("tie-break", text, Self::ALL.map(Self::name)))
    }
}

/// A tie-break as two comparisons: first by the path's cost, and then by age.
#[derive(Clone, Copy, Default)]
pub(super) struct Ties {
    pub by_cost: bool,
    pub costliest_first: bool,
    pub newest_first: bool,
}

impl From<TieBreak> for Ties {
    fn from(rule: TieBreak) -> Self {
        Self {
            by_cost: matches!(rule, TieBreak::Deep | TieBreak::Shallow),
            costliest_first: rule == TieBreak::Deep,
            newest_first: matches!(rule, TieBreak::Deep | TieBreak::Lifo),
        }
    }
}
