//! A beam under its own guide, from the start or from both ends.

use super::{
    choose::guide_for,
    search::{self, BeamResult, Effort, Ending},
};
use crate::{
    board::{Move, Puzzle, Tile, cells_of},
    search::Meter,
    tables::Store,
};

/// `puzzle` must try its moves in the order of [`Move::ALL`].
pub(super) fn forwards(
    puzzle: &Puzzle,
    tiles: &[Tile],
    width: usize,
    meter: &mut Meter<'_>,
    store: &Store,
) -> BeamResult {
    let effort = Effort {
        guide: &*guide_for(puzzle, 0),
        width,
        most_moves: usize::MAX,
    };
    search::search(puzzle, tiles, &effort, meter, store)
}

/// A beam's excess over the shortest path is largely luck. So the better of two, one from each end,
/// beats one beam as wide as both.
pub(crate) fn from_both_ends(
    puzzle: &Puzzle,
    tiles: &[Tile],
    width: usize,
    meter: &mut Meter<'_>,
    store: &Store,
) -> BeamResult {
    let forwards = forwards(puzzle, tiles, width, meter, store);
    if forwards.ending.is_err() {
        return forwards;
    }
    let (mirror, mirrored) = other_end(puzzle, tiles);
    let effort = Effort {
        guide: &*guide_for(&mirror, 1),
        width,
        most_moves: if forwards.ending == Ok(Ending::Goal) {
            forwards.moves.len().saturating_sub(2)
        } else {
            usize::MAX
        },
    };
    let backwards = search::search(&mirror, &mirrored, &effort, meter, store);
    match backwards.ending {
        Ok(Ending::Goal) => backwards.reversed(),
        Err(_) if forwards.ending == Ok(Ending::Stalled) => BeamResult {
            ending: backwards.ending,
            ..forwards
        },
        _ => forwards,
    }
}

/// The same problem from its other end: the goal is the start, and each tile is named after the
/// cell that it starts in.
pub(super) fn other_end(puzzle: &Puzzle, tiles: &[Tile]) -> (Puzzle, Vec<Tile>) {
    let home = puzzle.blank(tiles) as Tile;
    (Puzzle::new(puzzle.shape, home, Move::ALL), cells_of(tiles))
}
