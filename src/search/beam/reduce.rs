//! Short paths on boards of any size: the board is shrunk until a beam can take over.
//!
//! A huge board is first swept, and construction then solves its outer lines. Where the beam
//! stalls, construction takes the best board that it met and shrinks that further.

use super::{
    choose::{GUIDES, guide_name},
    ends,
    learned::Learned,
    search::{Ending, MAX_CELLS, expected_depth},
    sweep,
};
use crate::{
    board::{Move, Shape},
    search::{Stop, Task, algorithms::construct::PartialSolution},
};

/// The core that the beam gets of a board which is too large for it.
const CORE_OF_A_HUGE_BOARD: usize = 256;

/// Up to this many cells, even the formulas seldom stall, so a second beam is a second chance.
pub(super) const SMALL_CORE: usize = 64;

/// Whether the default searches a core [`from_both_ends`](ends::from_both_ends).
fn has_two_beams(core: Shape) -> bool {
    core.cells() <= SMALL_CORE || Learned::serves(core)
}

/// How large the beams of one try are.
#[derive(Clone, Copy)]
pub(super) enum BeamSize {
    /// The usual number of nodes for the size, times this.
    Times(f64),
    Width(usize),
}

/// The nodes of each beam. They grow up to 7x7, and then fall so that a board takes a few seconds at most.
pub(super) fn usual_nodes(core: Shape, whole: Shape) -> usize {
    match core.cells() {
        ..=16 => 100_000,
        _ if whole.cells() > MAX_CELLS => 1_000_000,
        // Its path is twice as long as expected, and its beam gains little from width.
        cells if core.cols() == 2 => 30_000 * cells.min(200),
        cells @ ..=SMALL_CORE => 9 * cells.min(37).pow(4),
        cells if has_two_beams(core) => 7_000_000 / (400 + cells) * 1_000,
        cells => 12_000_000 / (400 + cells) * 1_000,
    }
}

/// So that the largest boards take under a second.
pub(super) const USUAL_SWEEP_NODES: usize = 5_000_000;

impl BeamSize {
    fn width(self, core: Shape, whole: Shape) -> usize {
        match self {
            Self::Width(width) => width,
            Self::Times(factor) => {
                let nodes = (factor * usual_nodes(core, whole) as f64) as usize;
                (nodes / expected_depth(core)).max(core.cells() / 2)
            }
        }
    }

    /// The sweep's width, and its nodes.
    fn sweep(self, shape: Shape) -> (usize, u64) {
        match self {
            Self::Width(width) => (width.max(sweep::LEAST_WIDTH), u64::MAX),
            Self::Times(factor) => {
                let nodes = (factor * USUAL_SWEEP_NODES as f64) as usize;
                let moves = expected_depth(shape) * 3 / 2;
                ((nodes / moves).max(sweep::LEAST_WIDTH), nodes as u64)
            }
        }
    }
}

/// The width that was asked for, or else the usual one.
pub(super) fn width_for_one_beam(task: &Task<'_>) -> usize {
    let size = task
        .parameters
        .beam_width
        .map_or(BeamSize::Times(1.0), BeamSize::Width);
    size.width(task.puzzle.shape, task.puzzle.shape)
}

/// Always leaves a path in the task. An error says why the beam had to stop early.
pub(super) fn search(task: &mut Task<'_>) -> Result<(), Stop> {
    const NARROWING: usize = 64;
    *task.moves = PartialSolution::new(task.puzzle, task.tiles).finish();
    let (size, narrow) = match task.parameters.beam_width {
        Some(width) => (
            BeamSize::Width(width),
            BeamSize::Width(width.div_ceil(NARROWING)),
        ),
        None => (
            BeamSize::Times(1.0),
            BeamSize::Times(1.0 / NARROWING as f64),
        ),
    };
    // Under a limit, a narrow beam first puts a good path in hand.
    let shape = task.puzzle.shape;
    let is_limited = task.meter.deadline.is_some() || task.meter.max_nodes < u64::MAX;
    let is_wide = shape.cells() <= MAX_CELLS && size.width(shape, shape) > 4 * shape.cells();
    let mut tries = (is_limited && is_wide)
        .then_some(narrow)
        .into_iter()
        .chain([size]);
    tries.try_for_each(|size| {
        let (moves, result) = attempt(task, size);
        if moves.len() < task.moves.len() + usize::from(result.is_ok()) {
            *task.moves = moves;
        }
        result
    })
}

/// A whole path, and why the beam had to leave the rest to construction, if it had to.
pub(super) fn attempt(task: &mut Task<'_>, size: BeamSize) -> (Vec<Move>, Result<(), Stop>) {
    let mut partial = PartialSolution::new(task.puzzle, task.tiles);
    partial.trim_to(49);
    let whole = partial.core_shape();
    let result =
        shrink(task, &mut partial, size).and_then(|()| descend(task, &mut partial, whole, size));
    (partial.finish(), result)
}

fn shrink(
    task: &mut Task<'_>,
    partial: &mut PartialSolution<'_>,
    size: BeamSize,
) -> Result<(), Stop> {
    if partial.core_shape().cells() <= MAX_CELLS {
        return Ok(());
    }
    let (core, tiles) = partial.core();
    let (width, nodes) = size.sweep(core.shape);
    let mut meter = task.meter.part(nodes);
    let ending = sweep::search(&core, &tiles, width, &mut meter, |step| partial.step(step));
    task.meter.add(meter.counts);
    partial.reduce_to(CORE_OF_A_HUGE_BOARD);
    match ending {
        // Its own share of the nodes is spent, and construction has done the rest.
        Err(Stop::Nodes) if task.meter.nodes_left() > 0 => Ok(()),
        ending => ending,
    }
}

fn descend(
    task: &mut Task<'_>,
    partial: &mut PartialSolution<'_>,
    whole: Shape,
    size: BeamSize,
) -> Result<(), Stop> {
    let mut narrowing = 1;
    loop {
        let (core, tiles) = partial.core();
        let search = match size {
            BeamSize::Times(_) if has_two_beams(core.shape) => ends::from_both_ends,
            _ => ends::forwards,
        };
        // The first core may have another guide than the whole board would.
        if task.meter.counts.iterations == 0 && GUIDES.contains(&task.heuristic) {
            task.heuristic = guide_name(&core);
        }
        task.meter.begin_iteration();
        let width = size.width(core.shape, whole).div_ceil(narrowing);
        let reach = search(&core, &tiles, width, &mut task.meter, task.store);
        reach.moves.into_iter().for_each(|step| partial.step(step));
        match reach.ending {
            Ok(Ending::Stalled) if core.cells() > 4 => partial.reduce_to(core.cells() / 2),
            end => return end.map(drop),
        }
        // What a stalled beam leaves is mostly a few stray tiles, which need little width.
        narrowing = 8;
        partial.trim_to(25);
    }
}
