//! IDA* for costs other than 1, with controlled re-expansion (Sarkar and others, 1991). Its bounds
//! come from [`deepen`].
//!
//! The heuristic must never overestimate. With a weight w, the path costs at most w times the cheapest.

use super::{
    Stop, Task,
    space::{Contour, Cursor, deepen},
};
use crate::heuristic::Estimator;

pub(super) fn search(task: &mut Task<'_>, estimator: &dyn Estimator) -> Result<(), Stop> {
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
    let f = cursor.g() + task.parameters.weight.inflate_ticks(cursor.h().into());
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
