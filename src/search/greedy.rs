//! Greedy best-first search (Doran and Michie, 1966): always the board that looks nearest to the
//! goal, and of equals the shallower.
//!
//! Any heuristic will do, and the path is seldom the shortest. Only the start's value bounds it.

use super::{
    Buffers, Spec, Stop, Takes, Task,
    graph::{Priority, best_first},
    space::{self, Order, TieBreak},
};

pub(super) const SPEC: Spec = Spec {
    name: "greedy",
    takes: &[Takes::Heuristic, Takes::Cost, Takes::TieBreak, Takes::Trace],
    search,
};

fn search(task: &mut Task<'_>, buffers: &mut Buffers) -> Result<(), Stop> {
    if task.needs_general_order() {
        let estimator = task.evaluator()?.as_dyn();
        return space::best_first(task, estimator, Order::Estimate, TieBreak::Shallow);
    }
    best_first(Greedy, task, buffers)
}

#[derive(Clone, Copy)]
struct Greedy;

impl Priority for Greedy {
    const REOPENS: bool = false;

    fn rank(self, g: u32, h: u32) -> (u32, u32) {
        (h, g)
    }
}
