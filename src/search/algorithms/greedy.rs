//! Greedy best-first search (Doran and Michie, 1966): always the board that looks nearest to the
//! goal, and of equals the shallower.
//!
//! Any heuristic will do, and the path is seldom the shortest. Only the start's value bounds it.

use super::best_first::{self, Priority};
use crate::search::{Buffers, Spec, Stop, Takes, Task};

pub(in crate::search) const SPEC: Spec = Spec {
    name: "greedy",
    takes: &[Takes::Heuristic, Takes::Cost, Takes::TieBreak, Takes::Trace],
    search,
};

fn search(task: &mut Task<'_>, buffers: &mut Buffers) -> Result<(), Stop> {
    let evaluator = task.evaluator()?;
    best_first::search(task, evaluator, Priority::Greedy, buffers)
}
