//! IDA* (Korf, 1985) with an automaton that prunes duplicate paths (Taylor and Korf, 1993), and with
//! a kernel of its own for pattern tables.
//!
//! The heuristic must never overestimate. The path is a shortest one, but any of them.

use super::{Buffers, Spec, Stop, Takes, Task, tuned};
use crate::heuristic::Evaluator;

pub(super) const SPEC: Spec = Spec {
    name: "fast-idastar",
    takes: &[Takes::Heuristic, Takes::Optimal],
    search,
};

fn search(task: &mut Task<'_>, buffers: &mut Buffers) -> Result<(), Stop> {
    let evaluator = task.evaluator()?;
    let automaton = task.without_duplicates()?;
    match evaluator {
        Evaluator::Pdb(pdb) => tuned::patterns::search(task, pdb, automaton),
        _ => tuned::idastar::search(task, evaluator, automaton, &mut buffers.stack),
    }
}
