//! Greedy best-first search (Doran and Michie, 1966): always the board that looks nearest to the
//! goal, and of equals the shallower.
//!
//! Any heuristic will do, and the path is seldom the shortest. Only the start's value bounds it.

use super::{
    Spec, Takes,
    graph::{Priority, best_first},
};

pub(super) const SPEC: Spec = Spec {
    name: "greedy",
    takes: &[Takes::Heuristic, Takes::Trace],
    search: |task, buffers| best_first(Greedy, task, buffers),
};

#[derive(Clone, Copy)]
struct Greedy;

impl Priority for Greedy {
    const REOPENS: bool = false;

    fn rank(self, g: u32, h: u32) -> (u32, u32) {
        (h, g)
    }
}
