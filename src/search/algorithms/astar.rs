//! A* (Hart, Nilsson and Raphael, 1968): best-first search on f = g + h. Weighted A* (Pohl, 1970)
//! takes f = g + w * h, and finds a path at most w times the shortest.
//!
//! The heuristic must never overestimate. It need not be consistent, since a board is opened again
//! whenever a shorter way to it is found. Without that reopening,
//! only a consistent one proves a bound.

use super::best_first::{self, Priority};
use crate::search::{Algorithm, Buffers, Spec, Stop, Takes, Task, Weight, kernels};

pub(in crate::search) const SPEC: Spec = Spec {
    name: "astar",
    takes: &[
        Takes::Heuristic,
        Takes::Weight,
        Takes::Optimal,
        Takes::Cost,
        Takes::TieBreak,
        Takes::NoReopen,
        Takes::Trace,
    ],
    search,
};

fn search(task: &mut Task<'_>, buffers: &mut Buffers) -> Result<(), Stop> {
    let evaluator = task.evaluator()?;
    if kernels::run(Algorithm::AStar, task, evaluator, buffers)? {
        return Ok(());
    }
    let weight = task.parameters.weight;
    let priority = match weight {
        Weight::ONE => Priority::Plain,
        _ => Priority::Weighted(weight),
    };
    best_first::search(task, evaluator, priority, buffers)
}
