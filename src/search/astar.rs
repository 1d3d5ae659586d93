//! A* (Hart, Nilsson and Raphael, 1968): best-first search on f = g + h. Weighted A* (Pohl, 1970)
//! takes f = g + w * h, and finds a path at most w times the shortest.
//!
//! The heuristic must never overestimate. It need not be consistent, since a board is opened again
//! whenever a shorter way to it is found.

use super::{
    Buffers, Spec, Stop, Takes, Task, Weight,
    graph::{Priority, best_first},
    space::{self, Order, TieBreak},
    tuned::eight,
};
use crate::heuristic::Evaluator;

pub(super) const SPEC: Spec = Spec {
    name: "astar",
    takes: &[
        Takes::Heuristic,
        Takes::Weight,
        Takes::Optimal,
        Takes::Cost,
        Takes::TieBreak,
        Takes::Trace,
    ],
    search,
};

fn search(task: &mut Task<'_>, buffers: &mut Buffers) -> Result<(), Stop> {
    match (task.parameters.weight, task.evaluator()?) {
        (weight, evaluator) if task.needs_general_order() => space::best_first(
            task,
            evaluator.as_dyn(),
            Order::CostAndEstimate(weight),
            TieBreak::Deep,
        ),
        (Weight::ONE, Evaluator::Pdb(pdb)) if eight::serves(task) && !task.is_watched() => {
            eight::search(task, pdb, &mut buffers.eight)
        }
        (Weight::ONE, _) => best_first(Plain, task, buffers),
        (weight, _) => best_first(Weighted(weight), task, buffers),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Plain;

impl Priority for Plain {
    const IS_DENSE: bool = true;

    #[inline(always)]
    fn rank(self, g: u32, h: u32) -> (u32, u32) {
        (g + h, 0)
    }

    /// Some board of a shortest path is always open, and none that is open has a lower f.
    #[inline(always)]
    fn proves(self, g: u32, h: u32) -> u32 {
        g + h
    }
}

#[derive(Clone, Copy)]
struct Weighted(Weight);

impl Priority for Weighted {
    fn rank(self, g: u32, h: u32) -> (u32, u32) {
        (g + self.0.inflate(h), h)
    }

    fn proves(self, g: u32, h: u32) -> u32 {
        self.0.deflate(g + self.0.inflate(h))
    }
}
