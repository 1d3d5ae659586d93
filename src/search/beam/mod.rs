//! Beam search (Lowerre, 1976): breadth-first, keeping only the most promising boards of each layer.
//!
//! With a heuristic it is [`plain`]. Otherwise it has a [`guide`] of its own, which knows no costs,
//! and it proves only what linear conflict does. [`reduce`] then takes a board of any size through
//! [`sweep`], construction and the beam's [`mod@search`], whose inner loop is [`expand`].

mod classes;
mod cut;
mod expand;
mod formulas;
mod guide;
mod improve;
mod layer;
mod learned;
mod network;
mod places;
mod plain;
mod reduce;
mod scorer;
mod search;
mod seen;
mod stretch;
mod sweep;
#[cfg(test)]
mod tests;
mod trail;

pub(crate) use self::improve::improve;
#[cfg(feature = "train")]
pub use self::learned::training::train_beam_guide;
use self::{formulas::Formulas, guide::Guide, learned::Learned, search::Effort};
use super::{Buffers, Meter, Spec, Stop, Takes, Task, algorithms::construct};
use crate::{
    board::{Move, Puzzle, Shape, Tile, cells_of, reverse_path},
    tables::Store,
};

pub(super) const SPEC: Spec = Spec {
    name: "beam",
    takes: &[Takes::Heuristic, Takes::BeamWidth, Takes::Cost],
    search,
};

/// What rows call the beam's own guides, in place of a heuristic.
pub(crate) const GUIDES: [&str; 2] = ["learned", "formula"];

fn guide_name(puzzle: &Puzzle) -> &'static str {
    GUIDES[usize::from(!Learned::serves(puzzle.shape))]
}

fn search(task: &mut Task<'_>, _: &mut Buffers) -> Result<(), Stop> {
    let parameters = task.parameters;
    // The default method promises a path, which a plain beam cannot.
    let is_plain = parameters.heuristic.is_some() && !parameters.takes_any_path;
    if let Some(width) = parameters.beam_width.filter(|_| is_plain) {
        return plain::search(task, width);
    }
    task.heuristic = guide_name(task.puzzle);
    task.prove_plain_bound();
    let _memory = construct::room_for_the_path(task)?;
    let _busy = task.store.cores.occupy();
    let result = match &task.puzzle.target {
        Some(target) => classes::search(task, target),
        None => reduce::search(task),
    };
    match result {
        Err(stop @ (Stop::Nodes | Stop::Memory)) if !task.parameters.takes_any_path => Err(stop),
        _ => Ok(()),
    }
}

/// The scorer's tables grow with the square of this.
pub(crate) const MAX_CELLS: usize = 1024;

/// How far a beam got.
pub(crate) struct BeamResult {
    /// To the goal, or else to the best board that it met.
    pub moves: Vec<Move>,
    /// `Ok(false)` if it stopped making progress.
    pub is_goal: Result<bool, Stop>,
}

impl BeamResult {
    /// The same way, walked from its other end.
    fn reversed(mut self) -> Self {
        reverse_path(&mut self.moves);
        self
    }
}

/// About the length of a random board's path.
pub(crate) fn expected_depth(shape: Shape) -> usize {
    shape.cells() * (shape.rows() + shape.cols()) * 2 / 5
}

/// The learned guide if there is one, and else one of two sets of formulas.
fn guide_for(puzzle: &Puzzle, variant: usize) -> Box<dyn Guide + '_> {
    match Learned::for_puzzle(puzzle) {
        Some(learned) => Box::new(learned),
        None => Box::new(Formulas::new(puzzle, variant)),
    }
}

/// `puzzle` must try its moves in the order of [`Move::ALL`].
pub(crate) fn forwards(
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
fn other_end(puzzle: &Puzzle, tiles: &[Tile]) -> (Puzzle, Vec<Tile>) {
    let home = puzzle.blank(tiles) as Tile;
    (Puzzle::new(puzzle.shape, home, Move::ALL), cells_of(tiles))
}
