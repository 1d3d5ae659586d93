//! Boards at an exact distance from the goal.
//!
//! Breadth-first search lists whole layers while they are small, and a draw from such a layer is
//! uniform. Beyond, a board climbs from the last whole layer. Every choice rests on true
//! distances alone, never on the path that a search returns, so a seed outlives any change of search.

use super::{Generator, layers::Layer};
use crate::{
    board::{Board, Shape},
    error::Error,
    solver::{Outcome, Solver, Workspace},
};

/// The greatest distances, where they are known and a layer can be too large to list: sides, then moves.
const DIAMETERS: [([usize; 2], usize); 6] = [
    ([2, 6], 80),
    ([2, 7], 108),
    ([2, 8], 140),
    ([3, 4], 53),
    ([3, 5], 84),
    ([4, 4], 80),
];
/// Every 24-puzzle is known to need no more moves.
const BOUND_ON_5X5: usize = 205;
/// On any shape. Each step of a climb needs a proof, and no search gives one for such a board.
const MOST_DEPTH: usize = 1000;
/// How often a climb may fall back before it gives up.
const MOST_FALLS: u64 = 20_000;

fn neighbours(board: &Board) -> impl Iterator<Item = Board> {
    board.shape().exits(board.blank()).map(|(step, _)| {
        let mut next = board.clone();
        next.play(&[step]).expect("the move stays on the board");
        next
    })
}

fn too_deep(shape: Shape, depth: usize, most: usize) -> Error {
    Error::Options(format!(
        "no {shape} board is {depth} moves from the goal; the most is {most}"
    ))
}

/// Refuses a depth that a climb would search for without end.
pub(super) fn check_is_within_reach(shape: Shape, depth: usize) -> Result<(), Error> {
    /// Up to this many cells every layer is listed, which shows the greatest distance itself.
    const MOST_CELLS_LISTED: usize = 10;
    let mut sides = [shape.rows(), shape.cols()];
    sides.sort_unstable();
    let limit = match DIAMETERS.iter().find(|(known, _)| *known == sides) {
        Some(&(_, most)) if depth > most => return Err(too_deep(shape, depth, most)),
        None if sides == [5, 5] => BOUND_ON_5X5,
        // This lies above every diameter that is known.
        None if shape.cells() > MOST_CELLS_LISTED => {
            MOST_DEPTH.min(shape.cells() * (shape.rows() + shape.cols()))
        }
        _ => return Ok(()),
    };
    if depth > limit {
        return Err(Error::Options(format!(
            "a depth of {depth} is out of reach on {shape}; the most is {limit}"
        )));
    }
    Ok(())
}

/// Refuses a depth that is known to have no boards.
pub(crate) fn check_has_boards(goal: &Board, depth: usize, solver: &Solver) -> Result<(), Error> {
    check_is_within_reach(goal.shape(), depth)?;
    let layer = Layer::towards(goal, depth, solver.budget())?;
    if layer.depth < depth && layer.is_small() {
        return Err(too_deep(goal.shape(), depth, layer.depth));
    }
    Ok(())
}

/// The length of the path that was found, or why there is none.
pub(crate) fn depth_of(outcome: &Outcome) -> Result<usize, Error> {
    let reason = || Error::Options(outcome.reason().unwrap_or_default().into());
    outcome.moves().map(<[_]>::len).ok_or_else(reason)
}

/// Goes from a random board of the `layer` to one at `depth`. `solver` must find shortest paths to
/// the layer's goal.
pub(super) fn climb(
    layer: &Layer,
    depth: usize,
    solver: &Solver,
    workspace: &mut Workspace,
    mut generator: Generator,
) -> Result<Board, Error> {
    // A random one of the neighbours that are `distance` from the goal.
    let mut neighbour_at = |board: &Board, distance, generator: &mut Generator| {
        let mut untried: Vec<Board> = neighbours(board).collect();
        while !untried.is_empty() {
            let next = untried.remove(generator.below(untried.len() as u64) as usize);
            if depth_of(&solver.solve(&next, workspace)?)? == distance {
                return Ok(Some(next));
            }
        }
        Ok::<_, Error>(None)
    };
    let mut board = layer.board(generator.below(layer.len() as u64) as usize);
    let (mut distance, mut falls) = (layer.depth, 0);
    while distance < depth {
        if let Some(farther) = neighbour_at(&board, distance + 1, &mut generator)? {
            (board, distance) = (farther, distance + 1);
            continue;
        }
        // Every move leads nearer. Go down some way, and climb another slope.
        falls += 1;
        if falls > MOST_FALLS {
            let why = format!("boards {depth} moves from the goal are too rare to find");
            return Err(Error::Options(why));
        }
        for _ in 0..=generator.below(distance.min(16) as u64) {
            distance -= 1;
            let nearer = neighbour_at(&board, distance, &mut generator)?;
            board = nearer.expect("a shortest path has a first move");
        }
    }
    Ok(board)
}
