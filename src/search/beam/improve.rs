//! Spends spare time on a path that has no proof.
//!
//! | Cells | Where the time goes |
//! | --- | --- |
//! | up to 25 | A proof, after a few [`stretch`](super::stretch)es |
//! | up to 64 | About half to wider beams if their guide is learned, and the rest to stretches |
//! | more | About half to a wider beam over the whole board, and the rest to stretches |
//!
//! Idle cores share the layers of a wide beam. Afterwards each tries stretches of the best path so
//! far, with a seed of its own.

use std::time::{Duration, Instant};

use super::{
    learned::Learned,
    polish::polish,
    reduce::{self, BeamSize, SMALL_CORE, USUAL_SWEEP_NODES},
    search::{self, MAX_CELLS, expected_depth},
};
use crate::{
    search::{
        Algorithm, Buffers, Task,
        algorithms::{construct, fast_idastar},
    },
    tables::Pattern,
};

/// A guess at one core's speed, by which the time is divided. The deadline holds whatever it is.
const NODES_PER_SECOND: f64 = 12e6;
/// Each try gets this share of the time, since one that the deadline cuts short is lost.
const TRIES: f64 = 40.0;

/// A stop is noticed only between layers, so one must take no more than about 50 ms.
const MOST_WIDTH: f64 = 500_000.0;

/// Replaces the task's path by any cheaper one that it finds within `time`.
pub(crate) fn improve(task: &mut Task<'_>, time: Duration, buffers: &mut Buffers) {
    let metric = &task.tables.metric;
    if metric.of_path(task.puzzle, task.tiles, task.moves) <= task.meter.counts.bound.into() {
        return;
    }
    let Ok(_memory) = construct::room_for_the_path(task) else {
        return;
    };
    let timeout = task.meter.deadline;
    let cells = task.puzzle.cells();
    let has_one_goal = task.puzzle.target.is_none();
    let can_prove =
        cells <= if has_one_goal { Pattern::MAX_CELLS } else { 16 } && task.counts_moves();
    // The proof's own beam does better than more stretches would.
    let polishing = match can_prove {
        true => (time / 4).min(Duration::from_millis(cells.pow(2) as u64)),
        false => time,
    };
    let nodes = NODES_PER_SECOND * polishing.as_secs_f64();
    let began = Instant::now();
    task.meter.end_by(began.checked_add(polishing));
    if has_one_goal && Learned::serves(task.puzzle.shape) {
        // That is for each end.
        widen(task, nodes / 4.0);
    } else if has_one_goal && cells > SMALL_CORE {
        widen(task, nodes / 2.0);
    }
    polish(task, (nodes / TRIES).clamp(1e5, 3e7) as u64);
    if can_prove {
        task.meter.deadline = timeout;
        task.meter.end_by(began.checked_add(time));
        prove(task, buffers);
    }
}

fn widen(task: &mut Task<'_>, nodes: f64) {
    let shape = task.puzzle.shape;
    let usual = match shape.cells() {
        ..=MAX_CELLS => reduce::usual_nodes(shape, shape),
        _ => USUAL_SWEEP_NODES,
    };
    let _busy = task.store.cores.occupy();
    let width = nodes / expected_depth(shape) as f64;
    // The sweep over a huge board is one blank's walk, which no second core can share.
    let helpers = match shape.cells() {
        ..=MAX_CELLS => search::useful_helpers(width as usize).min(task.store.cores.idle()),
        _ => 0,
    };
    let width = MOST_WIDTH.min(width * (1.0 + helpers as f64 / 2.0));
    let factor = width * expected_depth(shape) as f64 / usual as f64;
    if factor > 1.5 {
        // One that is cut short still ends in a path, though seldom a shorter one.
        let (moves, _) = reduce::attempt(task, BeamSize::Times(factor));
        let cost = |moves| task.tables.metric.of_path(task.puzzle, task.tiles, moves);
        if cost(&moves) < cost(task.moves) {
            *task.moves = moves;
        }
    }
}

/// The path in hand ends the search as soon as the bound reaches it.
fn prove(task: &mut Task<'_>, buffers: &mut Buffers) {
    if task.meter.check_stop().is_err() || task.meter.counts.bound as usize >= task.moves.len() {
        return;
    }
    let (known, guide) = (task.moves.clone(), task.heuristic);
    task.length_in_hand = Some(known.len() as u32);
    task.moves.clear();
    let is_proven = fast_idastar::search(task, buffers).is_ok();
    // The row must not pass for that of a plain beam on the proof's tables.
    match is_proven {
        true => task.algorithm = Some(Algorithm::FastIdaStar),
        false => task.heuristic = guide,
    }
    if !is_proven || task.moves.is_empty() {
        *task.moves = known;
    }
}
