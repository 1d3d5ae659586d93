//! IDA* (Korf, 1985) with an automaton that prunes duplicate paths (Taylor and Korf, 1993), and with
//! kernels of its own for pattern tables. The automaton holds only if every move costs 1.
//!
//! The heuristic must never overestimate. The path is a shortest one, but any of them.

use super::idastar;
use crate::search::{Algorithm, Buffers, Spec, Stop, Takes, Task, kernels};

pub(in crate::search) const SPEC: Spec = Spec {
    name: "fast-idastar",
    takes: &[Takes::Heuristic, Takes::Optimal, Takes::Cost],
    search,
};

pub(in crate::search) fn search(task: &mut Task<'_>, buffers: &mut Buffers) -> Result<(), Stop> {
    let evaluator = task.evaluator()?;
    idastar::search(Algorithm::FastIdaStar, task, evaluator, buffers)
}

/// The same as one search for each, but faster. The tasks share their tables, and have no deadline.
pub(crate) fn search_together(
    tasks: &mut [&mut Task<'_>],
    buffers: &mut Buffers,
) -> Vec<Result<(), Stop>> {
    let mut kernel = None;
    for task in tasks.iter_mut() {
        task.algorithm = Some(Algorithm::FastIdaStar);
        kernel = task.kernel().ok().flatten();
        if kernel.is_none() {
            break;
        }
    }
    match kernel {
        Some(kernel) => kernels::patterns::search(tasks, kernel),
        None => tasks.iter_mut().map(|task| search(task, buffers)).collect(),
    }
}
