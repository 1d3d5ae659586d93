//! A short IDA* that needs no tables. It spares a shallow board the wait for tables, or gets a
//! large one a proof.

use super::{Algorithm, Buffers, Task, algorithms::idastar, kernels};

/// Returns whether it found a path. If not, its nodes and the bound that it proved are kept.
pub(crate) fn succeeds(task: &mut Task<'_>, buffers: &mut Buffers) -> bool {
    let estimate = task.tables.least_moves(task.tiles);
    let mut nodes = nodes_worth_spending(task.puzzle.cells(), estimate, task.meter.nodes_left());
    if task.puzzle.target.is_some() {
        // Its heuristic is far weaker, and a table then answers in microseconds.
        nodes = nodes.div_ceil(50);
    } else if !task.counts_moves() {
        // Its heuristic reads the whole board for each child.
        nodes = nodes.div_ceil(task.puzzle.cells() as u64);
    }
    let part = task.meter.part(nodes);
    let whole = std::mem::replace(&mut task.meter, part);
    if let Some(heuristic) = prove(task, buffers) {
        task.algorithm = Some(Algorithm::IdaStar);
        task.heuristic = heuristic;
        return true;
    }
    let failed = std::mem::replace(&mut task.meter, whole);
    task.meter.add(failed.counts);
    task.meter.prove(failed.counts.bound);
    false
}

/// The name of the heuristic, if it has found a cheapest path.
fn prove(task: &mut Task<'_>, buffers: &mut Buffers) -> Option<&'static str> {
    if task.counts_moves() && task.puzzle.target.is_none() {
        return (kernels::run_without_tables(task, buffers).is_ok()).then_some("linear-conflict");
    }
    let (estimator, name) = task.tables.plain_estimator();
    // A search that is cut short may leave a path without a proof.
    let is_proven = idastar::plain(task, estimator).is_ok() && task.meter.nodes_left() > 0;
    if !is_proven {
        task.moves.clear();
    }
    is_proven.then_some(name)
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
