//! How an algorithm declares its name, its options and its function.

use super::{Buffers, Stop, Task};

/// Each algorithm's file has one, as `SPEC`.
pub(super) struct Spec {
    pub name: &'static str,
    /// The options that it honours. A solver refuses the others.
    pub takes: &'static [Takes],
    pub search: fn(&mut Task<'_>, &mut Buffers) -> Result<(), Stop>,
}

/// An option that only some algorithms honour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Takes {
    Heuristic,
    Weight,
    BeamWidth,
    /// One that it aims at the start too.
    BackwardHeuristic,
    /// One other than 1 for each move.
    Cost,
    TieBreak,
    /// The wish to expand no board twice.
    NoReopen,
    /// The demand for a proof. Whether a path has one is still up to the bound that was proved.
    Optimal,
    /// The wish to hear of each expansion.
    Trace,
}
