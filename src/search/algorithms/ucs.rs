//! Uniform-cost search (Dijkstra, 1959): always the board that was cheapest to reach, and of equals
//! the oldest. It uses no heuristic.

use super::best_first::{self, Priority};
use crate::{
    heuristic::{Evaluator, Zero},
    search::{Spec, Takes, TieBreak},
};

pub(in crate::search) const SPEC: Spec = Spec {
    name: "ucs",
    takes: &[Takes::Optimal, Takes::Cost, Takes::TieBreak, Takes::Trace],
    search: |task, buffers| {
        let (zero, ties) = (Evaluator::other(Zero), task.parameters.tie_break);
        let ties = ties.or(Some(TieBreak::Fifo));
        best_first::search(task, &zero, Priority::Plain, ties, buffers)
    },
};
