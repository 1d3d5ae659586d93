//! Iterative-deepening A* (Korf, 1985): depth-first searches under a rising bound on f = g + h.
//! With a weight w, f = g + w * h, and the path costs at most w times the cheapest. [`deepen`]
//! chooses the bounds.
//!
//! The heuristic must never overestimate. If every move costs 1, the path is the first shortest one
//! in move order.

use crate::{
    heuristic::{Estimator, Evaluator},
    search::{
        Algorithm, Buffers, Spec, Stop, Takes, Task, kernels,
        space::{Contour, Cursor, deepen},
    },
};

pub(in crate::search) const SPEC: Spec = Spec {
    name: "idastar",
    takes: &[
        Takes::Heuristic,
        Takes::Weight,
        Takes::Optimal,
        Takes::Cost,
        Takes::Trace,
    ],
    search: |task, buffers| {
        let evaluator = task.evaluator()?;
        search(Algorithm::IdaStar, task, evaluator, buffers)
    },
};

/// Runs a variant of IDA* on its kernel, or plainly if no kernel serves the task.
pub(in crate::search) fn search(
    variant: Algorithm,
    task: &mut Task<'_>,
    evaluator: &Evaluator,
    buffers: &mut Buffers,
) -> Result<(), Stop> {
    if kernels::run(variant, task, evaluator, buffers)? {
        return Ok(());
    }
    plain(task, evaluator.as_dyn())
}

pub(in crate::search) fn plain(task: &mut Task<'_>, estimator: &dyn Estimator) -> Result<(), Stop> {
    let mut cursor = Cursor::new(task, estimator, task.tiles);
    deepen(task, cursor.h(), |task, contour| {
        descend(task, &mut cursor, contour)
    })
}

fn descend(
    task: &mut Task<'_>,
    cursor: &mut Cursor<'_>,
    contour: &mut Contour,
) -> Result<(), Stop> {
    let f = task.parameters.weight.priority(cursor.g(), cursor.h());
    if !contour.admits(f) {
        return Ok(());
    }
    cursor.visit(task);
    if cursor.is_goal() {
        contour.found(f, cursor.moves().to_vec());
        return Ok(());
    }
    for edge in cursor.expand(task, f)? {
        task.meter.counts.generated += 1;
        cursor.advance(edge);
        descend(task, cursor, contour)?;
        cursor.retreat();
        if contour.is_settled() {
            break;
        }
    }
    Ok(())
}
