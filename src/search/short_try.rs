//! A short IDA* with linear conflict. It spares a shallow board the wait for tables, or gets a
//! large one a proof.

use super::{Algorithm, Buffers, Task, tuned};
use crate::heuristic::evaluate;

/// Returns whether it found a path. If not, only the bound that it proved is kept.
pub(crate) fn succeeds(task: &mut Task<'_>, buffers: &mut Buffers) -> bool {
    let estimator = &task.tables.linear_conflict;
    let nodes = nodes_worth_spending(task.puzzle.cells(), evaluate(estimator, task.tiles));
    let automaton = task.without_reversals();
    let part = task.meter.part(nodes);
    let whole = std::mem::replace(&mut task.meter, part);
    if tuned::idastar::search_with(task, estimator, automaton, &mut buffers.stack).is_ok() {
        task.algorithm = Some(Algorithm::IdaStar);
        task.heuristic = "linear-conflict";
        return true;
    }
    let failed = std::mem::replace(&mut task.meter, whole);
    task.meter.prove(failed.counts.bound);
    false
}

/// The higher the estimate, the slimmer the chance, and the less it is worth.
fn nodes_worth_spending(cells: usize, estimate: u32) -> u64 {
    match cells {
        ..=16 => 100_000 >> (estimate.saturating_sub(18) * 2 / 3).min(10),
        _ if estimate as usize <= cells.max(50) => 4_000_000 / cells.isqrt() as u64 * 5,
        _ => 50_000,
    }
}
