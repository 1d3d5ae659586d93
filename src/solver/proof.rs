//! Sets a search's lower bound against its path. Each function returns whether the bound reaches it.

use super::{Outcome, outcome::Costs};
use crate::search::Task;

/// For a search in which every move costs 1.
#[inline]
pub(super) fn settle_length(task: &Task<'_>, has_path: bool, outcome: &mut Outcome) -> bool {
    let length = outcome.moves.len() as u32;
    let bound = &mut outcome.counts.bound;
    // If all paths from the board have one parity, a bound of the other is one too low.
    let parity = match has_path && task.puzzle.target.is_none() {
        true => Some(length % 2),
        false => task.puzzle.path_parity(task.tiles),
    };
    *bound += u32::from(parity.is_some_and(|parity| *bound % 2 != parity));
    let is_proven = has_path && *bound >= length;
    if is_proven {
        *bound = length;
    }
    is_proven
}

/// The outcome's moves must still be those inside the frame.
#[cold]
pub(super) fn settle_cost(task: &Task<'_>, has_path: bool, outcome: &mut Outcome) -> bool {
    let Task {
        puzzle,
        tiles,
        tables,
        ..
    } = *task;
    let (metric, cost) = (&tables.metric, tables.metric.cost);
    let counts = &mut outcome.counts;
    let moves = if has_path { &outcome.moves[..] } else { &[] };
    // On a large board this is more than the counts can hold.
    let bound = tables.plain_bound(tiles).max(counts.bound.into());
    let is_proven = has_path && bound >= metric.of_path(puzzle, tiles, moves);

    let mut outer_moves = moves.to_vec();
    task.frame.leave(&mut outer_moves);
    let path = cost.of_path(&task.frame.outer_board(|cell| tiles[cell]), &outer_moves);
    let costs = Costs {
        path,
        bound: if is_proven {
            path
        } else {
            cost.of_ticks(bound)
        },
        initial_h: counts.initial_h.map(|ticks| cost.of_ticks(ticks.into())),
    };
    counts.bound = costs.bound as u32;
    counts.initial_h = costs.initial_h.map(|estimate| estimate as u32);
    outcome.costs = Some(costs);
    is_proven
}
