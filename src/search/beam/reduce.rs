//! Short paths on boards of any size: construction shrinks the board until a beam can take over.
//!
//! Where the beam stalls, construction takes the best board that it met and shrinks that further.

use std::sync::Arc;

use crate::{
    board::{Move, Shape},
    search::{Algorithm, Meter, Stop, Task, beam, construct::PartialSolution},
    system::Budget,
};

/// The largest core that the beam starts on. A huge board gains little from a large one.
fn first_core(shape: Shape) -> usize {
    match shape.rows().min(shape.cols()) {
        // Tiles cannot pass each other here without a long detour, which no guide sees the point of.
        2 => 16,
        _ if shape.cells() > 4 * beam::MAX_CELLS => 256,
        _ => beam::MAX_CELLS,
    }
}

/// Up to this many cells, a core is searched from both ends.
const MOST_CELLS_FOR_BOTH: usize = 64;

/// The effort grows up to 7x7, and then falls so that a board takes a few seconds at most.
fn default_width(core: Shape, whole: Shape) -> usize {
    let expanded = match core.cells() {
        ..=16 => 100_000,
        _ if whole.cells() > 4 * beam::MAX_CELLS => 1_500_000,
        cells @ 17..=MOST_CELLS_FOR_BOTH => 9 * cells.min(37).pow(4),
        cells => 12_000_000 / (400 + cells) * 500,
    };
    (expanded / beam::expected_depth(core)).max(core.cells() / 2)
}

/// Always leaves a path in the task. Returns which method took the board first, and why the beam
/// had to stop early, if it had to.
pub(super) fn search(task: &mut Task<'_>) -> (Algorithm, Result<(), Stop>) {
    let width = task.parameters.beam_width;
    let budget = &task.store.budget;
    let shape = task.puzzle.shape;
    let mut partial = PartialSolution::new(task.puzzle, task.tiles);
    partial.trim_to(49);
    partial.reduce_to(first_core(shape));
    *task.moves = partial.clone().finish();
    let beam_opens = partial.moves().is_empty();
    let mut is_the_beams = false;
    let width_for = |core| width.unwrap_or_else(|| default_width(core, shape));
    let narrow = |core: Shape| (width_for(core) / 64).max(core.cells() / 2);
    // Under a limit, a narrow beam first puts a good path in hand.
    let is_limited = task.meter.deadline.is_some() || task.meter.max_nodes < u64::MAX;
    let is_wide = width_for(partial.core_shape()) > 8 * narrow(partial.core_shape());
    let passes: [&dyn Fn(Shape) -> usize; 2] = [&narrow, &width_for];
    let result = passes[usize::from(!(is_limited && is_wide))..]
        .iter()
        .try_for_each(|width_for| {
            let (moves, result) = descend(partial.clone(), &mut task.meter, width_for, budget);
            if moves.len() < task.moves.len() + usize::from(result.is_ok()) {
                (*task.moves, is_the_beams) = (moves, true);
            }
            result
        });
    (
        if beam_opens && is_the_beams {
            Algorithm::Beam
        } else {
            Algorithm::Construct
        },
        result,
    )
}

/// The whole path, and why the beam had to leave the rest to construction, if it had to.
fn descend(
    mut partial: PartialSolution<'_>,
    meter: &mut Meter<'_>,
    width_for: &dyn Fn(Shape) -> usize,
    budget: &Arc<Budget>,
) -> (Vec<Move>, Result<(), Stop>) {
    let mut thrift = 1;
    let result = loop {
        let (core, tiles) = partial.core();
        let search = if core.cells() <= MOST_CELLS_FOR_BOTH {
            beam::from_both_ends
        } else {
            beam::forwards
        };
        meter.counts.iterations += 1;
        let reach = search(
            &core,
            &tiles,
            width_for(core.shape).div_ceil(thrift),
            meter,
            budget,
        );
        reach.moves.into_iter().for_each(|step| partial.step(step));
        match reach.is_goal {
            Ok(false) if core.cells() > 4 => partial.reduce_to(core.cells() / 2),
            end => break end.map(drop),
        }
        // What a stalled beam leaves is mostly a few stray tiles, which need little width.
        thrift = 8;
        partial.trim_to(25);
    };
    (partial.finish(), result)
}
