//! Which guide serves a puzzle.

use super::{formulas::Formulas, guide::Guide, learned::Learned};
use crate::board::Puzzle;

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
