//! A beam under its own guide, from the start or from both ends.

use super::{
    formulas::Formulas,
    guide::Guide,
    learned::Learned,
    search::{self, BeamResult, Effort},
};
use crate::{
    board::{Move, Puzzle, Tile, cells_of},
    search::Meter,
    tables::Store,
};

/// What rows call the beam's own guides, in place of a heuristic.
pub(crate) const GUIDES: [&str; 2] = ["learned", "formula"];

pub(super) fn guide_name(puzzle: &Puzzle) -> &'static str {
    GUIDES[usize::from(!Learned::serves(puzzle.shape))]
}

/// The learned guide if there is one, and else one of two sets of formulas.
pub(super) fn guide_for(puzzle: &Puzzle, variant: usize) -> Box<dyn Guide + '_> {
    match Learned::for_puzzle(puzzle) {
        Some(learned) => Box::new(learned),
        None => Box::new(Formulas::new(puzzle, variant)),
    }
}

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
    if forwards.is_goal.is_err() {
        return forwards;
    }
    let (mirror, mirrored) = other_end(puzzle, tiles);
    let effort = Effort {
        guide: &*guide_for(&mirror, 1),
        width,
        most_moves: if forwards.is_goal == Ok(true) {
            forwards.moves.len().saturating_sub(2)
        } else {
            usize::MAX
        },
    };
    let backwards = search::search(&mirror, &mirrored, &effort, meter, store);
    match backwards.is_goal {
        Ok(true) => backwards.reversed(),
        Err(_) if forwards.is_goal == Ok(false) => BeamResult {
            is_goal: backwards.is_goal,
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
