//! Beam search (Lowerre, 1976): breadth-first, keeping only the most promising boards of each layer.
//!
//! With a heuristic it is [`plain`]. Otherwise it has a [`scorer`] of its own, which knows no costs,
//! and it proves only what linear conflict does.
//! [`reduce`] takes a board of any size through [`sweep`], construction and the beam's [`layers`].

mod improve;
mod layers;
mod learned;
mod plain;
mod reduce;
mod scorer;
mod stretch;
mod sweep;
mod trail;
mod weights;
use std::sync::Arc;

pub(crate) use self::improve::improve;
#[cfg(feature = "train")]
pub use self::learned::training::train_beam_scorer;
use self::{layers::Effort, learned::Learned, scorer::Scores, weights::Formulas};
use super::{Buffers, Meter, Spec, Stop, Takes, Task, algorithms::construct};
use crate::{
    board::{Move, Puzzle, Shape, Tile, cells_of, reverse_path},
    system::Budget,
};

pub(super) const SPEC: Spec = Spec {
    name: "beam",
    takes: &[Takes::Heuristic, Takes::BeamWidth, Takes::Cost],
    search,
};

/// What rows call the beam's own scorers, in place of a heuristic.
pub(crate) const GUIDES: [&str; 2] = ["learned", "formula"];

fn guide(puzzle: &Puzzle) -> &'static str {
    GUIDES[usize::from(!Learned::serves(puzzle))]
}

fn search(task: &mut Task<'_>, _: &mut Buffers) -> Result<(), Stop> {
    let parameters = task.parameters;
    // The default method promises a path, which a plain beam cannot.
    let is_plain = parameters.heuristic.is_some() && !parameters.takes_any_path;
    if let Some(width) = parameters.beam_width.filter(|_| is_plain) {
        return plain::search(task, width);
    }
    task.heuristic = guide(task.puzzle);
    task.prove_linear_conflict();
    let _memory = construct::room_for_the_path(task)?;
    let _busy = task.store.cores.occupy();
    match reduce::search(task) {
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

/// The learned scorer if there is one, and else one of two sets of formulas.
fn scores(puzzle: &Puzzle, variant: usize) -> Box<dyn Scores + '_> {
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
    budget: &Arc<Budget>,
) -> BeamResult {
    let effort = Effort {
        scores: &*scores(puzzle, 0),
        width,
        most_moves: usize::MAX,
    };
    layers::search(puzzle, tiles, &effort, meter, budget)
}

/// The most that the time of two beams of this `width` can buy, on a small board.
pub(crate) fn thoroughly(
    puzzle: &Puzzle,
    tiles: &[Tile],
    width: usize,
    meter: &mut Meter<'_>,
    budget: &Arc<Budget>,
) -> BeamResult {
    match Learned::serves(puzzle) {
        // It knows only the way forwards, and its nodes cost half as much again.
        true => forwards(puzzle, tiles, width + width / 3, meter, budget),
        false => from_both_ends(puzzle, tiles, width, meter, budget),
    }
}

/// A beam's excess over the shortest path is largely luck. So the better of two, one from each end
/// and with different weights, beats one beam as wide as both.
fn from_both_ends(
    puzzle: &Puzzle,
    tiles: &[Tile],
    width: usize,
    meter: &mut Meter<'_>,
    budget: &Arc<Budget>,
) -> BeamResult {
    let forwards = forwards(puzzle, tiles, width, meter, budget);
    if forwards.is_goal.is_err() {
        return forwards;
    }
    // Seen from the other end, the goal is the start, and each tile is named after the cell that it starts in.
    let mirror = Puzzle::new(puzzle.shape, puzzle.blank(tiles) as Tile, Move::ALL);
    let effort = Effort {
        scores: &*scores(&mirror, 1),
        width,
        most_moves: if forwards.is_goal == Ok(true) {
            forwards.moves.len().saturating_sub(2)
        } else {
            usize::MAX
        },
    };
    let backwards = layers::search(&mirror, &cells_of(tiles), &effort, meter, budget);
    match backwards.is_goal {
        Ok(true) => backwards.reversed(),
        Err(_) if forwards.is_goal == Ok(false) => BeamResult {
            is_goal: backwards.is_goal,
            ..forwards
        },
        _ => forwards,
    }
}
