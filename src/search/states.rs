//! What a best-first search asks of the boards that it has visited.

use super::{Stop, Task, open_list::Entry};

/// Which known boards a search opens again, when it finds a cheaper way to them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reopening {
    Never,
    UntilExpanded,
    Always,
}

/// The boards that a search has visited, each with the cheapest known way to it.
pub(super) trait States {
    /// What an open list holds of a board.
    type Node;

    /// The cost of the path to the entry's board, or `None` if a cheaper one has been found since.
    fn g(&self, entry: &Entry<Self::Node>) -> Option<u64>;

    /// Takes a board off the frontier. Returns true, with the path in the task, if it is the goal.
    fn visit(&mut self, entry: &Entry<Self::Node>, task: &mut Task<'_>) -> bool;

    /// Counts and traces the expansion, and calls `open` with the g of each child that it opens.
    fn expand(
        &mut self,
        entry: &Entry<Self::Node>,
        priority: u64,
        task: &mut Task<'_>,
        open: impl FnMut(u64, Entry<Self::Node>),
    ) -> Result<(), Stop>;
}
