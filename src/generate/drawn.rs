//! A generated board, and how it was found.

use crate::{board::Board, solver::Outcome};

/// How a board was found, which says how near to uniform the boards of its depth are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sampling {
    List,
    Uniform,
    Walk,
    Climb,
}

pub(crate) struct Drawn {
    pub board: Board,
    pub sampling: Sampling,
    /// The search that showed its depth, if there was one and it has been kept.
    pub outcome: Option<Box<Outcome>>,
}

impl Drawn {
    pub fn new(board: Board, sampling: Sampling) -> Self {
        Self {
            board,
            sampling,
            outcome: None,
        }
    }
}
