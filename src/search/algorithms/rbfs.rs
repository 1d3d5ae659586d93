//! Recursive best-first search (Korf, 1993): A*'s order in the memory of one path. A subtree is left
//! once its boards cost more than the best alternative, and its root keeps the least of their costs.
//!
//! The heuristic must never overestimate. Where few boards share a cost, as under `sqrt`, the search
//! changes its mind after nearly every new board, and is very slow.

use crate::search::{Buffers, Spec, Stop, Takes, Task, space::Cursor};

pub(in crate::search) const SPEC: Spec = Spec {
    name: "rbfs",
    takes: &[Takes::Heuristic, Takes::Optimal, Takes::Cost, Takes::Trace],
    search,
};

fn search(task: &mut Task<'_>, _: &mut Buffers) -> Result<(), Stop> {
    let estimator = task.evaluator()?.as_dyn();
    let mut cursor = Cursor::new(task, estimator, task.tiles);
    task.meter.begin(cursor.h());
    task.meter.counts.iterations = 1;
    let stored = cursor.f();
    rbfs(task, &mut cursor, stored, u64::MAX)?;
    task.moves.extend_from_slice(cursor.moves());
    Ok(())
}

/// Searches below the cursor's board, whose stored value is within `bound`. Returns its new stored
/// value, or `None` with the cursor on the goal.
fn rbfs(
    task: &mut Task<'_>,
    cursor: &mut Cursor<'_>,
    stored: u64,
    bound: u64,
) -> Result<Option<u64>, Stop> {
    // No branch has a lower stored value, and one of them holds a cheapest path.
    task.meter.prove_ticks(stored);
    cursor.visit(task);
    if cursor.is_goal() {
        return Ok(None);
    }
    // Only a board that was expanded before has more than its own f, and its children inherit that.
    let inherited = if cursor.f() < stored { stored } else { 0 };
    let mut children = Vec::new();
    for edge in cursor.expand(task, stored)? {
        task.meter.counts.generated += 1;
        cursor.advance(edge);
        children.push((cursor.f().max(inherited), edge));
        cursor.retreat();
    }
    loop {
        children.sort_by_key(|&(value, _)| value);
        let (value, edge) = children[0];
        if value > bound {
            return Ok(Some(value));
        }
        let alternative = children.get(1).map_or(u64::MAX, |&(value, _)| value);
        cursor.advance(edge);
        let Some(value) = rbfs(task, cursor, value, bound.min(alternative))? else {
            return Ok(None);
        };
        cursor.retreat();
        children[0].0 = value;
    }
}
