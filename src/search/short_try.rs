//! A short IDA* with linear conflict. It spares a shallow board the wait for tables, or gets a
//! large one a proof.

use super::{Algorithm, Buffers, Task, tuned};
use crate::heuristic::evaluate;

/// Returns whether it found a path. If not, its nodes and the bound that it proved are kept.
pub(crate) fn succeeds(task: &mut Task<'_>, buffers: &mut Buffers) -> bool {
    let estimator = &task.tables.linear_conflict;
    let estimate = evaluate(estimator, task.tiles);
    let nodes = nodes_worth_spending(task.puzzle.cells(), estimate, task.meter.nodes_left());
    let automaton = task.without_reversals();
    let part = task.meter.part(nodes);
    let whole = std::mem::replace(&mut task.meter, part);
    if tuned::idastar::search_with(task, estimator, automaton, &mut buffers.stack).is_ok() {
        task.algorithm = Some(Algorithm::IdaStar);
        task.heuristic = "linear-conflict";
        return true;
    }
    let failed = std::mem::replace(&mut task.meter, whole);
    task.meter.add(failed.counts);
    task.meter.prove(failed.counts.bound);
    false
}

/// The higher the estimate, the slimmer the chance, and the less it is worth.
fn nodes_worth_spending(cells: usize, estimate: u32, nodes_left: u64) -> u64 {
    if cells <= 16 {
        return 100_000 >> (estimate.saturating_sub(18) * 2 / 3).min(10);
    }
    let has_a_chance = estimate as usize <= cells.max(50);
    let nodes = match has_a_chance {
        true => 4_000_000 / cells.isqrt() as u64 * 5,
        false => 50_000,
    };
    // Without nodes of its own, the beam would leave a path several times as long.
    nodes.min(nodes_left.div_ceil(2))
}
