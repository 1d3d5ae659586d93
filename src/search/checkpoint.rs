//! How far the search of a hard board has come, so that a later run can go on from there.

use std::{fmt, time::Duration};

use crate::tables::TableSet;

/// The state of `fast-idastar` within a large iteration. It is part of the run record's format.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Checkpoint {
    /// No path is shorter.
    pub bound: u32,
    pub iterations: u32,
    #[cfg_attr(feature = "cli", serde(default))]
    pub iteration_starts: Vec<u64>,
    /// The expansions of the iteration before, and those predicted for this one.
    pub previous: u64,
    pub predicted: u64,
    /// The nodes expanded and generated before this iteration was cut into subtrees.
    pub counts: [u64; 2],
    pub time: Duration,
    /// The shortest path known, as the numbers of its moves.
    pub shortest: Vec<u8>,
    /// The tables of the pool that this board may choose among, once it has looked.
    pub tables: Option<TableSet>,
    /// `None` stands for the heuristic's own tables, from the start's end.
    pub choice: Option<Choice>,
    pub finished: FinishedSubtrees,
}

/// The end to search from, and the numbers of the pool's partitions to search with.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Choice {
    pub is_backwards: bool,
    pub partitions: Vec<usize>,
}

/// The first subtrees of an iteration, none of which holds a path.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct FinishedSubtrees {
    /// A sum over the roots of all the subtrees. A release that cuts them otherwise starts again.
    pub fingerprint: u64,
    pub count: usize,
    pub expanded: u64,
    pub generated: u64,
}

/// Keeps the checkpoints of one run, each under a sum of its board.
pub(crate) trait Checkpoints: fmt::Debug + Send + Sync {
    /// The last one that an earlier run saved.
    fn load(&self, board: u64) -> Option<Checkpoint>;

    fn save(&self, board: u64, checkpoint: &Checkpoint);
}
