//! Uniform-cost search (Dijkstra, 1959): always the board that was cheapest to reach, and of equals
//! the oldest. It uses no heuristic.

use super::best_first::{self, Priority};
use crate::{
    heuristic::{Evaluator, Zero},
    search::{Spec, Takes},
};

pub(in crate::search) const SPEC: Spec = Spec {
    name: "ucs",
    takes: &[Takes::Optimal, Takes::Cost, Takes::TieBreak, Takes::Trace],
    search: |task, buffers| {
        best_first::search(task, &Evaluator::other(Zero), Priority::Plain, buffers)
    },
};
